#include "plant/signal/unit.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

#include <string.h>

START_TEST(each_impossible_car_is_refused_with_a_remedy)
{
    static const char *const cases[][3] = {
        {PLANAR_CAR, "vehicle.model=full", "\"roll_inertia\""},
        {PLANAR_CAR, "vehicle.yaw_inertia=25kg*m^2", "yaw is too fast for a step of 1 ms; raise the inertia"},
        {PLANAR_CAR, "vehicle.front.compliance_steer=1deg/kN", "keep it within 0.73 deg/kN"},
        {PLANAR_CAR, "vehicle.brakes={lag: 1 ms}", "brake_gain"},
        {PLANAR_CAR, "vehicle.driveline={driven: all}", "\"torque\" is missing"},
        {PLANAR_CAR, "vehicle.driveline={driven: all, torque: 100 N*m, gears: [1, 2]}",
         "fall from first gear"},
        {PLANAR_CAR, "vehicle.sensors.ay.latency=300ms", "more than 255 steps"},
        {PLANAR_CAR, "vehicle.sensors.wheel_speed.teeth=47.5", "whole number"},
        {PLANAR_CAR "road:\n  roughness: {class: B}", "step=1ms", "run.yaml:3:"},
        {PLANAR_CAR, "road.wind.y=5m/s", "\"aero\""},
        {PLANAR_CAR, "road.patches=[{from: 5 m, to: 1 m, friction: 1}]", "greater than \"from\""},
        {FULL_CAR, "step=15ms", "too fast for a step of 15 ms"},
        {FULL_CAR, "vehicle.front.suspension.unsprung_mass=1kg", "full.yaml:15:"},
        {FULL_CAR, "vehicle.rear.suspension.unsprung_mass=300kg", "for one wheel"},
        {FULL_CAR, "vehicle.rear.suspension.anti_roll_stiffness=-1N*m/rad", "negative"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(CAR_REFUSAL(cases[i][0], cases[i][1]), cases[i][2]);
}
END_TEST

START_TEST(the_step_that_a_refusal_suggests_works)
{
    const char *light = "vehicle.front.suspension.unsprung_mass=1kg", *advice = "set \"step\" to ";
    const char *said = strstr(CAR_REFUSAL(FULL_CAR, light), advice);
    ck_assert_ptr_nonnull(said);
    struct car *car =
        CAR(FULL_CAR, light, formatted("step=%.4sms", said + strlen(advice)), "start.speed=3m/s",
            "road.bumps=[{at: 2 m, length: 1 m, height: 0.1 m, side: left}]");
    car_run(car, 10);
    assert_within_share(car->state.tire.fz_n[WHEEL_FL], 375 * GRAVITY_MPS2, 1e-4);
}
END_TEST

static struct signal_table signals_of(struct car *car, struct arena *arena)
{
    struct signal_table table = {.arena = arena};
    plant_signals_bind(&car->model, &car->in, &car->state, &table);
    return table;
}

START_TEST(a_car_has_only_the_signals_that_mean_something_on_it)
{
    struct arena arena = {};
    struct car *sedan = CAR("start: {speed: 20 m/s}", "step=1ms");
    const struct signal_table few = signals_of(CAR(PLANAR_CAR, "step=1ms"), &arena),
                              many = signals_of(sedan, &arena);
    const char *const names[] = {"input.brake_pedal", "input.rr.inlet_valve", "input.throttle", "body.roll",
                                 "sensor.fl.wheel_pulses"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(!signal_find(&few, names[i]) && signal_find(&many, names[i]), "%s", names[i]);
    for (size_t i = 0; i < many.count; i++) {
        const struct signal *signal = many.signals[i];
        struct unit unit;
        struct problem problem;
        ck_assert_msg(unit_parse(signal->unit, &unit, &problem) && unit.to_si == 1, "%s", signal->name);
        ck_assert_msg(*signal->value >= signal->min && *signal->value <= signal->max, "%s", signal->name);
    }
    assert_near(*signal_find(&many, "sensor.rr.wheel_speed")->value, 20, 0.1);
    assert_near(*signal_find(&many, "tire.rl.fz")->value, sedan->state.tire.fz_n[WHEEL_RL], 0);
    arena_free(&arena);
}
END_TEST

START_TEST(every_shipped_car_starts_settled)
{
    const char *const names[] = {"sedan", "suv", "sedan-7dof", "compact-15dof", "rav4"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct car *car = CAR("road: {grade: 5 %}", formatted("vehicle=configs/vehicles/%s.yaml", names[i]),
                              "start.speed=30m/s");
        const lanes start_n = car->state.tire.fz_n;
        car_run(car, 0.2);
        assert_near(lanes_sum(lanes_abs(car->state.tire.fz_n - start_n)), 0, 2);
    }
}
END_TEST

SUITE(vehicle_files)
{
    tcase_add_test(tests, each_impossible_car_is_refused_with_a_remedy);
    tcase_add_test(tests, the_step_that_a_refusal_suggests_works);
    tcase_add_test(tests, a_car_has_only_the_signals_that_mean_something_on_it);
    tcase_add_test(tests, every_shipped_car_starts_settled);
}
