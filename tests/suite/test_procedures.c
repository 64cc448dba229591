/* The procedures' arithmetic, against the single-track model's closed forms. */
#include "analysis/procedure/procedure.h"
#include "tests/support/live.h"
#include "tests/support/simulation.h"
#include "tests/support/testing.h"

#include <string.h>

/* Of small_car. */
constexpr double mass_kg = 1500;
constexpr double inertia_kgm2 = 2500;
constexpr double front_m = 1.2;
constexpr double rear_m = 1.5;
constexpr double axle_nprad = 120e3;
constexpr double ratio = 16;
constexpr double WHEELBASE_M = front_m + rear_m;
constexpr double UNDERSTEER = mass_kg / WHEELBASE_M * (rear_m - front_m) / axle_nprad;

static struct tested perform(const char *procedure)
{
    scratch_file("car.yaml", small_car);
    return TESTED(
        scratch_file("procedure.yaml", formatted("vehicle: car.yaml\ncan: {}\nprocedure: %s\n", procedure)),
        "--set", "vehicle.width=1.8m", "--set", "vehicle.length=4.5m");
}

struct response {
    double complex yaw_rate, ay;
};

/* Per hand-wheel angle. */
static struct response single_track(double speed_mps, double frequency_hz)
{
    const double complex s = 2 * PI * I * frequency_hz;
    const double coupling = axle_nprad * (front_m - rear_m) / speed_mps;
    const double complex a = mass_kg * s + 2 * axle_nprad / speed_mps, b = mass_kg * speed_mps + coupling;
    const double complex d =
        inertia_kgm2 * s + axle_nprad * (front_m * front_m + rear_m * rear_m) / speed_mps;
    const double complex scale = axle_nprad / ratio / (a * d - b * coupling);
    const double complex vy = scale * (d - b * front_m), yaw_rate = scale * (a * front_m - coupling);
    return (struct response){yaw_rate, s * vy + speed_mps * yaw_rate};
}

START_TEST(the_filter_has_twelve_poles_and_no_phase)
{
    static const double frequencies_hz[] = {1, 6, 9};
    static double values[2000];
    const struct samples samples = {values, COUNT_OF(values), 0, 0.005};
    const double turn_radps = 2 * PI * frequencies_hz[_i];
    for (size_t i = 0; i < samples.count; i++)
        values[i] = 3 + sin(turn_radps * samples_time(samples, i));
    samples_filter(samples, 6);
    const double gain = 1 / (1 + pow(tan(turn_radps * 0.0025) / tan(2 * PI * 6 * 0.0025), 12));
    for (size_t i = 900; i < 1100; i++)
        assert_near(values[i], 3 + gain * sin(turn_radps * samples_time(samples, i)), 1e-9);
}
END_TEST

START_TEST(samples_answer_only_for_times_that_they_hold)
{
    double values[] = {-1, 1, 3, 2, 2};
    const struct samples samples = {values, COUNT_OF(values), 1, 0.5};
    assert_near(samples_at(samples, 1.75), 2, 1e-12);
    assert_near(samples_crossing(samples, 0, 0, 1), 1.25, 1e-12);
    assert_near(samples_first_peak(samples, 0, 1), 2, 1e-12);
    assert_near(samples_travel(samples, 2.5, 3), 2 * 0.5 * 0.5 / 2, 1e-12);
    ck_assert(isnan(samples_at(samples, 3.1)) && isnan(samples_at(samples, NAN)) &&
              isnan(samples_mean(samples, 2, 4)));
    ck_assert(isnan(samples_crossing(samples, NAN, 0, 1)) && isnan(samples_at((struct samples){}, 0)));
}
END_TEST

START_TEST(the_circle_gives_the_understeer_and_sideslip_gradients)
{
    const struct tested circle = perform("steady_circle\nup_to: 3 m/s^2\nlinear_range: 2.5 m/s^2");
    assert_status(circle.outcome, 0);
    assert_within_share(tested_figure(circle, "understeer_gradient"), UNDERSTEER, 0.02);
    assert_within_share(tested_figure(circle, "sideslip_gradient"),
                        -mass_kg * front_m / WHEELBASE_M / axle_nprad, 0.02);
    assert_near(tested_figure(circle, "greatest_level"), 3, 0.03);
    ck_assert(isnan(tested_figure(circle, "roll_gradient")));
}
END_TEST

START_TEST(the_circle_ends_where_the_friction_does)
{
    const struct tested circle = perform("steady_circle\nroad: {friction: 0.53}\nincrement: 1 m/s^2");
    const double share = tested_figure(circle, "greatest_level") / (0.9 * 0.53 * GRAVITY_MPS2);
    ck_assert(share > 0.8 && share <= 1);
}
END_TEST

START_TEST(a_slow_ramp_gives_the_steady_angle_at_0_3_g)
{
    const struct tested ramp = perform("slowly_increasing_steer\nrate: 1 deg/s");
    const double steady_rad = 0.3 * GRAVITY_MPS2 / creal(single_track(80 * MPS_PER_KMPH, 0).ay);
    assert_near(tested_figure(ramp, "reference_angle"), steady_rad, 0.3 * RAD_PER_DEG);
}
END_TEST

/* The response to a step, from the real part of the frequency response. */
static double yaw_step_response(double speed_mps, double time_s)
{
    double total = 0;
    for (int i = 0; i < 20000; i++) {
        const double frequency_hz = 0.01 * (i + 0.5);
        total += creal(single_track(speed_mps, frequency_hz).yaw_rate) * sin(2 * PI * frequency_hz * time_s) /
                 frequency_hz;
    }
    return total * 0.01 * 2 / PI;
}

START_TEST(a_step_gives_gain_response_time_and_overshoot)
{
    const struct tested step = perform("step_steer\nspeed: 35 m/s\nlateral_acceleration: 1 m/s^2");
    const struct response steady = single_track(35, 0);
    const double gain = creal(steady.yaw_rate);
    assert_within_share(tested_figure(step, "amplitude"), 1 / creal(steady.ay), 0.005);
    assert_within_share(tested_figure(step, "yaw_gain"), gain, 0.005);
    assert_near(yaw_step_response(35, tested_figure(step, "yaw_response_time")) / gain, 0.9, 0.01);
    assert_near(yaw_step_response(35, tested_figure(step, "yaw_peak_time")) / gain,
                1 + tested_figure(step, "yaw_overshoot"), 0.005);
    ck_assert(tested_figure(step, "yaw_overshoot") > 0.05);
}
END_TEST

static void check_response(struct tested tested, const char *suffix, double frequency_hz)
{
    const struct response response = single_track(100 * MPS_PER_KMPH, frequency_hz);
    assert_within_share(tested_figure(tested, formatted("yaw_gain%s", suffix)), cabs(response.yaw_rate),
                        0.01);
    assert_within_share(tested_figure(tested, formatted("ay_gain%s", suffix)), cabs(response.ay), 0.01);
    assert_near(tested_figure(tested, formatted("yaw_phase%s", suffix)), carg(response.yaw_rate),
                0.7 * RAD_PER_DEG);
    assert_near(tested_figure(tested, formatted("ay_phase%s", suffix)), carg(response.ay), 0.7 * RAD_PER_DEG);
}

START_TEST(sine_and_sweep_give_gain_and_phase)
{
    check_response(perform("sine_steer\nfrequency: 0.7 Hz\nlateral_acceleration: 1 m/s^2"), "", 0.7);
    const struct tested sweep = perform("swept_steer\nlateral_acceleration: 1 m/s^2");
    check_response(sweep, "_1hz", 1);
    assert_within_share(cabs(single_track(100 * MPS_PER_KMPH, tested_figure(sweep, "bandwidth")).yaw_rate),
                        cabs(single_track(100 * MPS_PER_KMPH, 0.2).yaw_rate) * M_SQRT1_2, 0.015);
}
END_TEST

START_TEST(the_series_runs_from_1_5_a_to_its_last_amplitude)
{
    static const struct {
        double reference_deg, last_deg;
        size_t runs;
    } series[] = {{40, 270, 12}, {44, 286, 11}, {50, 300, 10}};
    const struct tested dwell =
        perform(formatted("sine_with_dwell\nreference_angle: %g deg", series[_i].reference_deg));
    ck_assert_uint_eq(json_array_size(json_at(dwell.report, "tests.0.runs")), 2 * series[_i].runs);
    assert_near(result_figure(json_at(dwell.report, "tests.0.runs.0"), "amplitude"),
                1.5 * series[_i].reference_deg * RAD_PER_DEG, 1e-9);
    assert_near(result_figure(json_at(dwell.report, "tests.0.runs.0"), "entry_speed"), 80 * MPS_PER_KMPH,
                1 * MPS_PER_KMPH);
    assert_near(tested_figure(dwell, "last_amplitude"), series[_i].last_deg * RAD_PER_DEG, 1e-9);
}
END_TEST

START_TEST(displacement_is_judged_from_5_a_on)
{
    const struct tested dwell = perform("sine_with_dwell\nreference_angle: 5 deg\nmultiples: [4.5, 5]");
    assert_status(dwell.outcome, 1);
    assert_contains(dwell.outcome.out, "left 5A: displacement is ");
    assert_contains(dwell.outcome.out, "right 5A: displacement is ");
    ck_assert(!strstr(dwell.outcome.out, "4.5A"));
}
END_TEST

START_TEST(cones_are_missed_slowly_and_hit_beyond_the_friction)
{
    const struct tested slow = perform("double_lane_change\nspeed: 50 km/h");
    assert_status(slow.outcome, 0);
    ck_assert(tested_figure(slow, "clearance") > 0 &&
              tested_figure(slow, "clearance") <= (0.1 * 1.8 + 0.25) / 2 + 1e-6);
    const struct tested icy = perform("obstacle_avoidance\nroad: {friction: 0.1}");
    assert_status(icy.outcome, 1);
    ck_assert(tested_figure(icy, "cones_hit") >= 2 && tested_figure(icy, "clearance") < 0);
    const char *page = VPLANT("report", scratch_path("logs/procedure.left.mf4"), "-o", "-").out;
    assert_contains(page, "<span class=\"badge\">played<");
    assert_contains(page, "only `vplant test` judges the procedure");
}
END_TEST

START_TEST(adhesion_is_the_peak_of_the_tire)
{
    const char *tire = "{model: magic_simple, reference_load: 4 kN, fx: {B: 12, C: 1.6, D: 3200 N, E: 0}, "
                       "fy: {B: 10, C: 1.3, D: 3200 N, E: 0}}";
    const struct tested stop =
        TESTED(scratch_file("stop.yaml",
                            "procedure: adhesion_utilisation\nvehicle: vplant:vehicles/sedan.yaml\ncan: {}"),
               "--set", formatted("vehicle.front.tire=%s", tire), "--set",
               formatted("vehicle.rear.tire=%s", tire), "--set", "vehicle.model=planar", "--set",
               "vehicle.aero.drag_area=0", "--set", "vehicle.front.wheel_radius=0.3m", "--set",
               "vehicle.rear.wheel_radius=0.3m", "--set", "vehicle.rolling_resistance=0.01");
    assert_status(stop.outcome, 1);
    assert_within_share(tested_figure(stop, "adhesion"), 0.8, 0.03);
    assert_within_share(tested_figure(stop, "braking_rate"), 0.8 * sin(1.6 * atan(12)), 0.02);
    assert_contains(stop.outcome.out, "below the limit of 75 %");
}
END_TEST

START_TEST(what_cannot_be_measured_never_passes)
{
    const struct tested ramp = perform("sine_with_dwell\nroad: {friction: 0.2}");
    assert_status(ramp.outcome, 3);
    assert_contains(ramp.outcome.out, "never reached 0.375 g");
    const struct tested step = perform("step_steer\nroad: {friction: 0.2}");
    assert_status(step.outcome, 2);
    assert_contains(step.outcome.err, "lower `lateral_acceleration`");
}
END_TEST

START_TEST(limits_hold_figures_with_their_units)
{
    const struct tested sine = perform("sine_steer\nlimits: [yaw_phase < 0, amplitude < 1 deg]");
    assert_status(sine.outcome, 1);
    assert_contains(sine.outcome.out, "failed amplitude < 1 deg; amplitude = ");
    ck_assert(!strstr(sine.outcome.out, "failed yaw_phase"));
    assert_contains(perform("sine_steer\nlimits: [yaw_phaze < 0]").outcome.err, "did you mean \"yaw_phase\"");
    assert_contains(perform("sine_steer\nlimits: [yaw_phase < 3]").outcome.err,
                    "procedure.yaml:4:10: limits: ");
    assert_status(perform("sine_steer\nlimits: [yaw_phase]").outcome, 2);
    const struct tested planar =
        perform("steady_circle\nup_to: 2 m/s^2\nlimits: [not roll_gradient > 1 deg/g]");
    assert_status(planar.outcome, 1);
    assert_contains(planar.outcome.out, "roll_gradient = none");
}
END_TEST

SUITE(procedures)
{
    tcase_add_loop_test(tests, the_filter_has_twelve_poles_and_no_phase, 0, 3);
    tcase_add_test(tests, samples_answer_only_for_times_that_they_hold);
    tcase_add_test(tests, the_circle_gives_the_understeer_and_sideslip_gradients);
    tcase_add_test(tests, the_circle_ends_where_the_friction_does);
    tcase_add_test(tests, a_slow_ramp_gives_the_steady_angle_at_0_3_g);
    tcase_add_test(tests, a_step_gives_gain_response_time_and_overshoot);
    tcase_add_test(tests, sine_and_sweep_give_gain_and_phase);
    tcase_add_loop_test(tests, the_series_runs_from_1_5_a_to_its_last_amplitude, 0, 3);
    tcase_add_test(tests, displacement_is_judged_from_5_a_on);
    tcase_add_test(tests, cones_are_missed_slowly_and_hit_beyond_the_friction);
    tcase_add_test(tests, adhesion_is_the_peak_of_the_tire);
    tcase_add_test(tests, what_cannot_be_measured_never_passes);
    tcase_add_test(tests, limits_hold_figures_with_their_units);
}
