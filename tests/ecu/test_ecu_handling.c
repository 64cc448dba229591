/* ESC and the filter, in closed loop over frames. */
#include "tests/support/closed_loop.h"

constexpr double STEER_S = 1.0;
constexpr double STEERED_S = STEER_S + 1 / 0.7 + 0.5;

struct dwell_figures {
    double ratio_1000ms, ratio_1750ms, displacement_m, friction;
};

static double logged_near(const struct simulation *simulation, const char *signal, double time_s)
{
    return logged_at(simulation, signal, round(time_s * 100) / 100);
}

static struct dwell_figures sine_with_dwell(double amplitude_deg, double friction, const char *override)
{
    const struct simulation simulation =
        drive_with_ecu(formatted(SUV "start: {speed: 81 km/h}\nroad: {friction: %g}\nduration: 5 s\n"
                                     "events: [{at: %g s, set: {input.steering_angle: {sine: %g deg, "
                                     "frequency: 0.7 Hz, cycles: 1, dwell: 0.5 s}}}]\n"
                                     "measures: {friction: {mean: " ECU_SAYS
                                     "Friction, from: 2.3 s, until: 2.6 s}}\n" STAYS_IN_CONTROL,
                                 friction, STEER_S, amplitude_deg),
                       override);
    const double side = copysign(1, amplitude_deg);
    double peak_radps = 0;
    for (int row = 0; row < 200; row++) { /* the first peak after the hand wheel has passed the middle */
        const double back_radps =
            -side * logged_near(&simulation, "body.yaw_rate", STEER_S + 0.5 / 0.7 + row * 0.01);
        if (back_radps < peak_radps && peak_radps > 0)
            break;
        peak_radps = fmax(peak_radps, back_radps);
    }
    return (struct dwell_figures){
        -side * logged_near(&simulation, "body.yaw_rate", STEERED_S + 1) / peak_radps,
        -side * logged_near(&simulation, "body.yaw_rate", STEERED_S + 1.75) / peak_radps,
        side * logged_near(&simulation, "body.y", STEER_S + 1.07), measured(&simulation, "friction")};
}

static const double amplitudes_deg[] = {150, -150, 200, -200, 270, -270, 330, -330};

/* The limits of FMVSS 126 are 35 %, 20 % and 1.83 m. */
START_TEST(the_suv_passes_sine_with_dwell_only_with_esc)
{
    const struct dwell_figures without = sine_with_dwell(amplitudes_deg[_i], 1, "ecu.esc=false");
    ck_assert_double_gt(without.ratio_1000ms, 0.35);
    ck_assert_double_gt(without.ratio_1750ms, 0.20);
    const struct dwell_figures with = sine_with_dwell(amplitudes_deg[_i], 1, nullptr);
    assert_near(with.ratio_1000ms, 0, 0.10);
    assert_near(with.ratio_1750ms, 0, 0.05);
    ck_assert_double_gt(with.displacement_m, 2.2);
}

static const double frictions[] = {1, 0.7, 0.4, 0.2};

START_TEST(friction_is_found_once_the_tires_saturate)
{
    const struct dwell_figures figures = sine_with_dwell(150, frictions[_i], nullptr);
    assert_near(figures.friction, frictions[_i], 0.15);
    assert_near(figures.ratio_1750ms, 0, 0.20);
}

static const char *const lane_changes[] = {
    SEDAN "start: {speed: 120 km/h}", SEDAN "start: {speed: 100 km/h}\nroad: {friction: 0.5}",
    SUV "start: {speed: 110 km/h}", SUV "start: {speed: 75 km/h}\nroad: {friction: 0.3}"};

START_TEST(sideslip_is_followed_through_a_lane_change)
{
    const struct simulation simulation = drive_with_ecu(
        formatted(
            "%s\n%s", lane_changes[_i],
            "duration: 10 s\nuntil: body.x > 150 m\n"
            "driver: {path: [[0, 0], [40 m, 0], [65 m, 3.5 m], [90 m, 3.5 m], [115 m, 0], [300 m, 0]]}\n"
            "measures:\n"
            "  error: {rms: " ECU_SAYS "Sideslip - body.sideslip, from: body.x > 30 m, unit: deg}\n"
            "  sideslip: {rms: body.sideslip, from: body.x > 30 m, unit: deg}\n"),
        nullptr);
    ck_assert_double_lt(measured(&simulation, "error"), 1);
    ck_assert_double_lt(measured(&simulation, "error"), measured(&simulation, "sideslip") / 3);
}

START_TEST(a_quick_weave_within_the_tires_grip_is_left_alone)
{
    drive_with_ecu(SEDAN "start: {speed: 100 km/h}\ndriver: {speed: 100 km/h}\nduration: 20 s\n"
                         "events: [{at: 0, set: {input.steering_angle: {sine: 25 deg, frequency: 0.2 Hz, "
                         "sweep_to: 3 Hz, duration: 20 s}}}]\n"
                         "checks: [{never: " ECU_SAYS "EscActive}]",
                   nullptr);
}

SUITE(ecu_handling)
{
    tcase_add_loop_test(tests, the_suv_passes_sine_with_dwell_only_with_esc, 0, COUNT_OF(amplitudes_deg));
    tcase_add_loop_test(tests, friction_is_found_once_the_tires_saturate, 0, COUNT_OF(frictions));
    tcase_add_loop_test(tests, sideslip_is_followed_through_a_lane_change, 0, COUNT_OF(lane_changes));
    tcase_add_test(tests, a_quick_weave_within_the_tires_grip_is_left_alone);
}
