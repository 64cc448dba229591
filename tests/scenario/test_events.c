#include "tests/support/simulation.h"

constexpr double deg = M_PI / 180;

START_TEST(steps_ramps_and_returns)
{
    const struct simulation run =
        simulate("duration: 3 s\nevents:\n"
                 "- {at: 2 s, set: {input.*.brake_torque: 100 N*m}, for: 0.5 s}\n"
                 "- {name: turn, at: 1 s, set: {input.steering_angle: 30 deg}, over: 0.2 s}\n"
                 "- {when: event.turn, delay: 0.1 s, set: {input.rr.brake_torque: 7 N*m}}\n",
                 nullptr);
    assert_near(logged_at(&run, "input.steering_angle", 1), 0, 0);
    assert_near(logged_at(&run, "input.steering_angle", 1.05), 7.5 * deg, 1e-12);
    assert_near(logged_at(&run, "input.steering_angle", 3), 30 * deg, 1e-12);
    assert_near(logged_at(&run, "input.rr.brake_torque", 1.099), 0, 0);
    assert_near(logged_at(&run, "input.rr.brake_torque", 1.1), 7, 0);
    assert_near(logged_at(&run, "input.rr.brake_torque", 2.499), 100, 0);
    assert_near(logged_at(&run, "input.rr.brake_torque", 2.5), 7, 0);
    assert_near(logged_at(&run, "input.fl.brake_torque", 2.5), 0, 0);
}
END_TEST

START_TEST(inputs_move_on_whichever_began_first)
{
    const struct simulation run =
        simulate("duration: 3 s\nevents:\n"
                 "- {at: 0 s, set: {input.fl.brake_torque: 0 N*m, input.rr.brake_torque: 0 N*m}}\n"
                 "- {at: 1 s, set: {input.rr.brake_torque: 100 N*m}, over: 1 s}\n"
                 "- {at: 1.2 s, set: {input.fl.brake_torque: 10 N*m}, over: 0.2 s}\n",
                 nullptr);
    assert_near(logged_at(&run, "input.fl.brake_torque", 1.3), 5, 1e-9);
    assert_near(logged_at(&run, "input.rr.brake_torque", 1.3), 30, 1e-9);
    assert_near(logged_at(&run, "input.rr.brake_torque", 1.9), 90, 1e-9);
}
END_TEST

static const struct {
    const char *value;
    double time_s, degrees;
} waveforms[] = {
    {"{sine: 10 deg, frequency: 0.5 Hz, about: 2 deg}", 0.5, 12},
    {"{sine: 10 deg, frequency: 1 Hz, cycles: 1, dwell: 0.5 s}", 1.2, -10},
    {"{sine: 10 deg, frequency: 1 Hz, cycles: 1, dwell: 0.5 s}", 1.375, -10 * M_SQRT1_2},
    {"{sine: 10 deg, frequency: 1 Hz, cycles: 1, dwell: 0.5 s}", 1.7, 0},
    {"{sine: 10 deg, frequency: 1 Hz, sweep_to: 2 Hz, duration: 2 s}", 1, 10}, /* 1.25 cycles */
    {"[[0, 0], [1 s, 20 deg], [1.5 s, -20 deg]]", 1.125, 10},
    {"{csv: steer.csv, column: Hand wheel}", 1.5, 6},
    {"{follow: time * 3 deg/s}", 1, 6},
};

START_TEST(follows_a_waveform)
{
    scratch_file("steer.csv", "Time;Hand wheel [deg]\n0;0\n0,5;2\n2;8\n");
    const struct simulation run = simulate(
        formatted("duration: 3 s\nevents: [{at: 1 s, set: {input.steering_angle: %s}}]", waveforms[_i].value),
        nullptr);
    assert_near(logged_at(&run, "input.steering_angle", 1 + waveforms[_i].time_s),
                waveforms[_i].degrees * deg, 1e-7);
}
END_TEST

static const struct {
    const char *fault;
    double mps;
} sensor_faults[] = {{"stuck, amount: 3 m/s", 3},
                     {"stuck", 20},
                     {"offset, amount: 3.6 km/h", 21},
                     {"gain, amount: 0.5", 10},
                     {"drift, amount: 2 m/s^2", 21}};

START_TEST(a_sensor_fault_lasts_its_time_and_spares_the_truth)
{
    const struct simulation run =
        simulate(formatted("duration: 3 s\nstart: {speed: 20 m/s}\n"
                           "events: [{at: 1 s, fault: {target: sensor.fl.wheel_speed, for: 1 s, kind: %s}}]",
                           sensor_faults[_i].fault),
                 nullptr);
    assert_near(logged_at(&run, "sensor.fl.wheel_speed", 0.999), 20, 1e-6);
    assert_near(logged_at(&run, "sensor.fl.wheel_speed", 1.5), sensor_faults[_i].mps, 1e-6);
    assert_near(logged_at(&run, "sensor.fl.wheel_speed", 2), 20, 1e-6);
    assert_near(logged_at(&run, "body.vx", 3), 20, 1e-6);
}
END_TEST

START_TEST(noise_has_its_deviation)
{
    const struct simulation run =
        simulate("duration: 10 s\nmeasures: {rms: {rms: sensor.ay}, mean: {mean: sensor.ay}}\n"
                 "events: [{at: 0, fault: {target: sensor.ay, kind: noise, amount: 2 m/s^2}}]",
                 nullptr);
    assert_near(measured(&run, "rms"), 2, 0.06);
    assert_near(measured(&run, "mean"), 0, 0.08);
}
END_TEST

static const struct {
    const char *scenario, *message;
} mistakes[] = {
    {"events: [{at: 1 s, set: {body.vx: 0}}]", "is no input"},
    {"events: [{at: 1 s, set: {input.steering_angle: 30}}]", "converts to rad"},
    {"events: [{at: 1 s, set: {input.fl.brake_torque: -5 N*m}}]", "out of range"},
    {"events: [{at: 1, set: {input.steering_angle: 0}}]", "has no unit"},
    {"events: [{set: {input.steering_angle: 0}}]", "either `at`"},
    {"events: [{at: 0, set: {input.*.brake_torque: 0, input.fl.brake_torque: 0}}]", "twice"},
    {"events: [{when: body.vx, set: {input.steering_angle: 0}}]", "is no condition"},
    {"events: [{at: 0, set: {driver.speed: 0}}]", "no driver"},
    {"events: [{at: 0, fault: {target: body.vx, kind: stuck}}]", "takes no fault"},
    {"events: [{at: 0, fault: {target: sensor.ay, kind: drop}}]", "does not suit"},
    {"checks: [{always: body.vx > 0, within: 1 s}]", "goes with `eventually`"},
    {"checks: [{allways: body.vx > 0}]", "did you mean \"always\""},
    {"measures: {top: {max: body.vx, unit: kg}}", "does not convert"},
};

START_TEST(names_the_mistake_and_its_line)
{
    const struct outcome outcome =
        simulate(formatted("duration: 1 s\n%s", mistakes[_i].scenario), nullptr).outcome;
    assert_status(outcome, 2);
    assert_contains(outcome.err, "run.yaml:2:");
    assert_contains(outcome.err, mistakes[_i].message);
}
END_TEST

SUITE(events)
{
    tcase_add_test(tests, steps_ramps_and_returns);
    tcase_add_test(tests, inputs_move_on_whichever_began_first);
    tcase_add_loop_test(tests, follows_a_waveform, 0, COUNT_OF(waveforms));
    tcase_add_loop_test(tests, a_sensor_fault_lasts_its_time_and_spares_the_truth, 0,
                        COUNT_OF(sensor_faults));
    tcase_add_test(tests, noise_has_its_deviation);
    tcase_add_loop_test(tests, names_the_mistake_and_its_line, 0, COUNT_OF(mistakes));
}
