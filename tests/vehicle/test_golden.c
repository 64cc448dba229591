/* The same bits on every CPU, instruction set and compiler. A change to a model, or to a shipped car or tire,
 * changes a hash: check that the other suites agree with the change, then write the new one here. */
#include "plant/base/random.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *run;
    uint64_t hash;
} manoeuvres[] = {
    {PLANAR_CAR "road: {grade: 4 %, friction: {left: 1, right: 0.6}}", 0x7B879E59FB7BC62EU},
    {"vehicle: configs/vehicles/compact-15dof.yaml\nroad: {bumps: [{at: 40 m, length: 1 m, height: 50 mm, "
     "side: left}]}",
     0x5C0E42AA381B0AE9U},
    {"vehicle: configs/vehicles/sedan.yaml\nroad: {roughness: {class: B}, bank: 3 %, wind: {y: 5 m/s}}",
     0x4D7B28551D1415D9U},
};

static void command(uint64_t *random, struct plant_inputs *in)
{
    const bool brakes = random_bits(random) % 3 == 0;
    in->steering_angle_rad = random_uniform(random, -2, 2);
    in->throttle = brakes ? 0 : random_uniform(random, 0, 1);
    in->brake_pedal = brakes ? random_uniform(random, 0, 1) : 0;
    in->pump = in->isolation_valve[1] = random_bits(random) % 8 == 0;
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++) {
        in->brake_torque_nm[wheel] = brakes ? random_uniform(random, 0, 2000) : 0;
        in->drive_torque_nm[wheel] = random_uniform(random, -50, 300);
        in->inlet_valve[wheel] = random_uniform(random, 0, 1);
        in->outlet_valve[wheel] = random_uniform(random, 0, 0.2);
    }
}

/* Of every signal, at every tenth step of a minute. */
static uint64_t hash_of(const char *run)
{
    struct car *car = CAR(run, "start.speed=30m/s");
    struct arena arena = {};
    struct signal_table table = {.arena = &arena};
    uint64_t random = 1, hash = 0;
    plant_signals_bind(&car->model, &car->in, &car->state, &table);
    for (int sample = 0; sample < 6000; sample++) {
        if (sample % 150 == 0)
            command(&random, &car->in);
        car_run(car, 0.01);
        for (size_t i = 0; i < table.count; i++) {
            uint64_t bits;
            memcpy(&bits, table.signals[i]->value, sizeof bits);
            bits ^= hash;
            hash = random_bits(&bits);
        }
    }
    arena_free(&arena);
    return hash;
}

START_TEST(a_long_manoeuvre_has_its_hash_with_and_without_avx2)
{
    setenv("VPLANT_ISA", _i % 2 ? "baseline" : "", 1);
    ck_assert(_i % 2 == 0 || !lanes_use_avx2());
    const uint64_t hash = hash_of(manoeuvres[_i / 2].run);
    ck_assert_msg(hash == manoeuvres[_i / 2].hash, "manoeuvre %d now has the hash 0x%016" PRIX64 "U", _i / 2,
                  hash);
}
END_TEST

SUITE(golden)
{
    tcase_add_loop_test(tests, a_long_manoeuvre_has_its_hash_with_and_without_avx2, 0,
                        2 * COUNT_OF(manoeuvres));
}
