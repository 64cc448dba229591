/* Laws that hold for any input, tried on seeded random ones. Those of bit fields, rings and energy are in the
 * suites dbc, ring and random_cars. */
#include "io/can/dbc/codec.h"
#include "plant/base/random.h"
#include "plant/signal/expr.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

#include <string.h>

static uint64_t dice = 1;

static size_t below(size_t count)
{
    return random_bits(&dice) % count;
}

static struct dbc_signal draw_signal(void)
{
    struct dbc_signal signal = {.type = below(2) ? DBC_SIGNED : DBC_UNSIGNED,
                                .factor = (below(4) ? 1 : -1) * pow(10, random_uniform(&dice, -3, 2)),
                                .offset = random_uniform(&dice, -1000, 1000)};
    while (!bit_field_place(&signal.bits, below(512), 1 + below(32), below(2), CANFD_MAX_DLEN))
        continue;
    return signal;
}

START_TEST(a_value_decodes_to_the_nearest_that_its_signal_can_hold)
{
    for (int trial = 0; trial < 50000; trial++) {
        const struct dbc_signal signal = draw_signal();
        const double count = ldexp(1, signal.bits.length),
                     lowest = signal.type == DBC_SIGNED ? -count / 2 : 0;
        const double raw = lowest + count * random_uniform(&dice, -0.5, 1.5);
        const double held = fmin(fmax(raw, lowest), lowest + count - 1);
        uint8_t payload[CANFD_MAX_DLEN];
        memset(payload, (int)below(256), sizeof payload);
        bit_field_put(
            &signal.bits, payload,
            codec_bits_of_raw(&signal, codec_raw_of_value(&signal, raw * signal.factor + signal.offset)));
        assert_near(codec_decode(&signal, payload), held * signal.factor + signal.offset,
                    0.50001 * fabs(signal.factor));
    }
}
END_TEST

/* By their definitions, as powers of metre, kilogram, second and radian. */
static const struct defined_unit {
    const char *name;
    double to_si;
    int powers[4];
} units[] = {
    {"mm", 1e-3, {1, 0, 0, 0}},
    {"km", 1e3, {1, 0, 0, 0}},
    {"kg", 1, {0, 1, 0, 0}},
    {"ms", 1e-3, {0, 0, 1, 0}},
    {"h", 3600, {0, 0, 1, 0}},
    {"deg", M_PI / 180, {0, 0, 0, 1}},
    {"rpm", 2 * M_PI / 60, {0, 0, -1, 1}},
    {"mph", 1609.344 / 3600, {1, 0, -1, 0}},
    {"kN", 1e3, {1, 1, -2, 0}},
    {"bar", 1e5, {-1, 1, -2, 0}},
    {"lbf", 0.45359237 * 9.80665, {1, 1, -2, 0}},
    {"%", 0.01, {}},
};

START_TEST(a_product_of_units_reads_as_the_product_of_their_definitions)
{
    struct arena arena = {};
    for (int trial = 0; trial < 2000; trial++) {
        double expected = random_uniform(&dice, -1000, 1000);
        const char *text = arena_printf(&arena, "%.17g ", expected);
        int powers[4] = {};
        for (size_t i = 0, count = 1 + below(3); i < count; i++) {
            const struct defined_unit *unit = &units[below(COUNT_OF(units))];
            const int power = i == 0 ? 1 + (int)below(2) : below(2) ? 1 : -1;
            text = arena_printf(&arena, "%s%s%s%s", text,
                                i == 0      ? ""
                                : power < 0 ? "/"
                                            : "*",
                                unit->name, power == 2 ? "^2" : "");
            expected *= pow(unit->to_si, power);
            for (size_t base = 0; base < COUNT_OF(powers); base++)
                powers[base] += power * unit->powers[base];
        }
        const char *si =
            arena_printf(&arena, "m^%d*kg^%d*s^%d*rad^%d", powers[0], powers[1], powers[2], powers[3]);
        struct problem problem;
        struct expr expr;
        double value = 0;
        if (!quantity_parse(text, si, &value, &problem) ||
            !expr_compile(text, nullptr, nullptr, si, &arena, &expr, &problem))
            ck_abort_msg("%s: %s", text, problem.text);
        assert_within_share(value, expected, 1e-14);
        assert_within_share(expr_value(&expr), expected, 1e-14);
        if (quantity_parse(text, arena_printf(&arena, "%s*A", si), &value, &problem))
            ck_abort_msg("%s passes for another dimension", text);
    }
    arena_free(&arena);
}
END_TEST

static void command_mirrored(struct plant_inputs *in, struct plant_inputs *mirror)
{
    static const int other_side[] = {
        [WHEEL_FL] = WHEEL_FR, [WHEEL_FR] = WHEEL_FL, [WHEEL_RL] = WHEEL_RR, [WHEEL_RR] = WHEEL_RL};
    in->steering_angle_rad = random_uniform(&dice, -2, 2);
    mirror->steering_angle_rad = -in->steering_angle_rad;
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++)
        in->brake_torque_nm[wheel] = mirror->brake_torque_nm[other_side[wheel]] =
            below(3) ? 0 : random_uniform(&dice, 0, 2000);
}

START_TEST(mirrored_commands_give_the_mirrored_drive)
{
    static const char *const cars[] = {PLANAR_CAR, FULL_CAR, "vehicle: vplant:vehicles/sedan.yaml\n"};
    dice = (uint64_t)_i;
    const char *car_text = cars[(size_t)_i % COUNT_OF(cars)];
    const char *speed = formatted("start.speed=%g m/s", random_uniform(&dice, 10, 35));
    const double left = random_uniform(&dice, 0.2, 0.9), right = random_uniform(&dice, 0.2, 0.9);
    struct car *car = CAR(car_text, speed, formatted("road.friction={left: %g, right: %g}", left, right));
    struct car *mirror = CAR(car_text, speed, formatted("road.friction={left: %g, right: %g}", right, left));
    for (int turn = 0; turn < 12; turn++) {
        command_mirrored(&car->in, &mirror->in);
        car_run(car, 0.25);
        car_run(mirror, 0.25);
        ck_assert(car->state.body.yaw_rad != 0);
        assert_near(car->state.body.yaw_rad, -mirror->state.body.yaw_rad, 0);
        assert_near(car->state.body.roll_rate_radps, -mirror->state.body.roll_rate_radps, 0);
        assert_near(car->state.wheel.spin_radps[WHEEL_RL], mirror->state.wheel.spin_radps[WHEEL_RR], 0);
    }
}
END_TEST

SUITE(properties)
{
    tcase_add_test(tests, a_value_decodes_to_the_nearest_that_its_signal_can_hold);
    tcase_add_test(tests, a_product_of_units_reads_as_the_product_of_their_definitions);
    tcase_add_loop_test(tests, mirrored_commands_give_the_mirrored_drive, 0, 9);
}
