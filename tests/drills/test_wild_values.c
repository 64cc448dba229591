/* A bus of IEEE floats, which can carry what no integer signal can. */
#include "io/run/run.h"
#include "tests/support/drill.h"
#include "tests/support/simulation.h"

#include <string.h>

static const char dbc[] = "BU_: ECU PLANT\n"
                          "BO_ 16 Command: 8 ECU\n"
                          " SG_ Torque : 0|32@1- (1,0) [0|0] \"Nm\" PLANT\n"
                          " SG_ Angle : 32|32@1- (1,0) [0|0] \"rad\" PLANT\n"
                          "BO_ 32 Motion: 8 PLANT\n"
                          " SG_ Speed : 0|32@1- (0.001,0) [0|0] \"m/s\" ECU\n"
                          " SG_ YawRate : 32|32@1- (1,0) [0|0] \"rad/s\" ECU\n"
                          "SIG_VALTYPE_ 16 Torque : 1;\nSIG_VALTYPE_ 16 Angle : 1;\n"
                          "SIG_VALTYPE_ 32 Speed : 1;\nSIG_VALTYPE_ 32 YawRate : 1;\n";

/* A sound command at 0 s, and the given payload at 0.1 s. */
static struct simulation drive(const char *payload, const char *speed, const char *events)
{
    scratch_file("floats.dbc", dbc);
    const char *frames =
        scratch_file("ecu.log", formatted("(0.0) bus 010#0000C84200000000\n(0.1) bus 010#%s\n", payload));
    return simulate(
        formatted("duration: 0.5 s\nstart: {speed: 20 m/s}\nevents: [%s]\n"
                  "can: {bus: {interface: vcan0, bitrate: 500 kbit/s, dbc: floats.dbc,\n"
                  "  receive: {Command: {timeout: 1 s, signals: {Torque: input.fl.brake_torque, Angle: "
                  "input.steering_angle}}},\n"
                  "  send: {Motion: {period: 10 ms, signals: {Speed: %s, YawRate: sensor.yaw_rate}}}}}",
                  events, speed),
        NAMES("--can-in", frames, "--log", scratch_path("run.mf4")));
}

static int count_sent_frames_all_finite(void)
{
    struct load load = {};
    struct log_reader *reader = log_open(&load, scratch_path("run.mf4"));
    ck_assert_msg(reader, "%s", load.problem.text);
    int count = 0;
    for (struct log_record record; log_next(reader, &record);) {
        if (record.kind != RECORD_FRAME || !record.frame->sent)
            continue;
        float values[2];
        memcpy(values, record.frame->frame.data, sizeof values);
        ck_assert(isfinite(values[0]) && isfinite(values[1]));
        count++;
    }
    log_close(reader);
    load_free(&load);
    return count;
}

/* Each holds 200 N*m or 1 rad beside NaN, signalling NaN, and both infinities. */
static const char *const not_finite[] = {"0000C07F0000803F", "000048430100807F", "0000807F0000803F",
                                         "00004843000080FF"};

START_TEST(a_command_that_is_not_finite_is_counted_and_changes_no_input)
{
    const struct simulation run = drive(not_finite[_i], "body.vx", "");
    assert_status(run.outcome, 0);
    assert_near(logged_at(&run, "input.fl.brake_torque", 0.2), 100, 0);
    assert_near(logged_at(&run, "input.steering_angle", 0.2), 0, 0);
    const json_t *messages = json_at(run.summary, "buses.0.messages");
    ck_assert_int_eq(json_integer_value(json_at(messages, "0.non_finite_frames")) +
                         json_integer_value(json_at(messages, "1.non_finite_frames")),
                     1);
    ck_assert_int_eq(count_sent_frames_all_finite(), 51);
}
END_TEST

START_TEST(the_greatest_command_stops_at_the_limits_and_the_car_stays_sound)
{
    const struct simulation run = drive(_i ? "FFFF7FFFFFFF7FFF" : "FFFF7F7FFFFF7F7F", "body.vx", "");
    assert_status(run.outcome, 0);
    assert_near(logged_at(&run, "input.fl.brake_torque", 0.2), _i ? 0 : 1e6, 0);
    assert_near(logged_at(&run, "input.steering_angle", 0.2), _i ? -100 : 100, 0);
    /* No tire brakes harder than its friction of 0.9 allows. */
    const double speed_mps = logged_at(&run, "body.speed", 0.5);
    ck_assert(speed_mps < 20 && speed_mps > 20 - 0.5 * 0.9 * 9.81);
    ck_assert_int_eq(count_sent_frames_all_finite(), 51);
}
END_TEST

static const struct {
    const char *speed, *events;
    int frames;
} overflows[] = {
    {"body.vx * 1e300", "", 51},
    {"body.vx * 1e306", "", 51},
    {"body.vx * 1e308", "", 0},
    {"body.vx * sqrt(-1 - body.yaw_rate / 1 rad/s)", "", 0},
    {"body.vx * 1e300", "{at: 0.205 s, fault: {target: can.bus.Motion.Speed, kind: gain, amount: 1e12}}", 21},
};

START_TEST(a_value_is_held_to_what_the_frame_can_carry_or_stays_off_the_bus)
{
    assert_status(drive("0000000000000000", overflows[_i].speed, overflows[_i].events).outcome, 0);
    ck_assert_int_eq(count_sent_frames_all_finite(), overflows[_i].frames);
}
END_TEST

/* Each input of the shipped car alone, thrown from one limit to the other. A divergence would blame the bench
 * for what the ECU did. */
START_TEST(no_input_within_its_limits_makes_the_car_diverge)
{
    struct load load = {};
    struct run *run = run_load_default(&load, NAMES("start.speed=30 m/s"));
    ck_assert_msg(run, "%s", load.problem.text);
    void *start = arena_alloc(&load.arena, run->state.total_bytes, 1);
    run_tick(run, 0, true);
    state_save(&run->state, start);
    for (size_t i = 0; i < run->signals.count; i++) {
        const struct signal *input = run->signals.signals[i];
        if (!(input->flags & SIGNAL_INPUT))
            continue;
        state_restore(&run->state, start);
        for (int tick = 0; tick < 2000 && run_tick(run, 0, true); tick++)
            signal_write(input, (tick / 500 + _i) % 2 ? -1e300 : 1e300);
        ck_assert_msg(!run->progress->whole.findings.of[FINDING_DIVERGED].count, "%s makes it diverge",
                      input->name);
    }
    load_free(&load);
}
END_TEST

SUITE(wild_values)
{
    tcase_add_loop_test(tests, no_input_within_its_limits_makes_the_car_diverge, 0, 2);
    tcase_add_loop_test(tests, a_command_that_is_not_finite_is_counted_and_changes_no_input, 0,
                        COUNT_OF(not_finite));
    tcase_add_loop_test(tests, the_greatest_command_stops_at_the_limits_and_the_car_stays_sound, 0, 2);
    tcase_add_loop_test(tests, a_value_is_held_to_what_the_frame_can_carry_or_stays_off_the_bus, 0,
                        COUNT_OF(overflows));
}
