#include "tests/support/bench_rig.h"

static const char judged[] = "duration: 1 s\nstart: {speed: 10 m/s}\nchecks: [{always: body.vx > 5 m/s}]";

START_TEST(the_car_waits_for_the_ecu)
{
    struct bench_rig *rig = rig_new(judged, nullptr);
    rig->ecu_on = false;
    rig_run(rig, 3);
    assert_near(rig_signal(rig, "body.x"), 0, 0);
    assert_near((double)rig->heard_frames, 300, 1);
    rig->ecu_on = true;
    rig_run(rig, 2);
    assert_near(rig_signal(rig, "body.x"), 10, 1e-6);
    assert_near((double)rig->heard_frames, 400, 1); /* nothing is sent after the end */
    ck_assert_str_eq(rig_verdict(rig), "pass");
}
END_TEST

START_TEST(ten_seconds_of_silence_are_invalid)
{
    struct bench_rig *rig = rig_new(judged, nullptr);
    rig->ecu_on = false;
    rig_run(rig, 11);
    assert_contains(rig_verdict(rig), "invalid | at 10.000 s: the ECU was not heard: bus.Brake");
}
END_TEST

static const struct {
    const char *setting, *verdict;
} silences[] = {
    {"name=x", "fail | at 0.39"},
    {"expect_silence=true", "pass"},
    {"checks=[]", "pass"},
    {"can.bus.receive.Brake.on_timeout=stop", "fail | at 0.39"},
};

START_TEST(an_ecu_that_is_switched_off_fails_a_test)
{
    struct bench_rig *rig = rig_new(judged, NAMES(silences[_i].setting));
    rig_run(rig, 0.3);
    rig->ecu_on = false;
    sim_bus_set_ack(rig->offline.buses[0], false);
    rig_run(rig, 1);
    assert_contains(rig_verdict(rig), silences[_i].verdict);
}
END_TEST

START_TEST(a_fault_of_the_bench_outranks_a_failed_check)
{
    static const char *const reasons[] = {"stalled",        "bus-off",      "another node",
                                          "stopped before", "live request", "dropped"};
    struct bench_rig *rig = rig_new(judged, NAMES("start.speed=1m/s"));
    rig_run(rig, 0.3);
    if (_i == 0)
        run_report(rig->run, FINDING_STALL, 0.05);
    if (_i == 1)
        sim_bus_set_bus_off(rig->offline.buses[0], rig->run->buses[0].link, true);
    if (_i == 2)
        sim_bus_inject(rig->offline.buses[0], 300000000, &(struct canfd_frame){.can_id = 0x200});
    if (_i == 4)
        rig_change(rig, "{'command': 'set', 'name': 'input.steering_angle', 'value': 0}");
    for (int frame = 0; _i == 5 && frame < 100000; frame++)
        sim_bus_inject(rig->offline.buses[0], 300000000, &(struct canfd_frame){.can_id = 0x7FF});
    rig_run(rig, _i == 3 ? 0.1 : 1);
    const char *verdict = rig_verdict(rig);
    assert_contains(verdict, "invalid | ");
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the suite bounds _i
    assert_contains(verdict, reasons[_i]);
    assert_contains(verdict, "failed always");
}
END_TEST

START_TEST(a_run_without_an_end_is_judged_when_it_is_stopped)
{
    struct bench_rig *rig = rig_new("start: {speed: 10 m/s}\nchecks: [{finally: body.x > 5 m}]", nullptr);
    rig_run(rig, _i ? 0.6 : 0.4);
    assert_contains(rig_verdict(rig), _i ? "pass" : "fail");
}
END_TEST

START_TEST(an_input_has_one_owner)
{
    struct bench_rig *rig = rig_new(
        "takes: input.*.brake_torque\nevents: [{at: 0, set: {input.fl.brake_torque: 7 N*m}}]", nullptr);
    rig->torque_nm = 500;
    rig_run(rig, 0.1);
    assert_near(rig_signal(rig, "input.fl.brake_torque"), 7, 0);
    assert_contains(VPLANT("check", scratch_path("rig.yaml")).out, "scenario, taken from CAN (bus.Brake)");
    assert_contains(VPLANT("check", scratch_path("rig.yaml"), "--set", "takes=[]").err,
                    "rig.yaml:2:24: input.fl.brake_torque has two writers");
}
END_TEST

START_TEST(a_stop_is_blamed_on_the_message_that_asks_for_it)
{
    scratch_file("two.dbc", "BO_ 1 Holds: 0 ECU\nBO_ 2 Stops: 0 ECU\n");
    const char *run = scratch_file(
        "two.yaml", "duration: 1 s\ncan: {a: {interface: can0, bitrate: 1 Mbit/s, dbc: two.dbc,\n"
                    "  receive: {Holds: {}, Stops: {on_timeout: stop}}}}");
    const struct outcome outcome =
        VPLANT("sim", run, "--can-in", scratch_file("two.log", "(1) can0 001#\n(1) can0 002#\n"));
    assert_status(outcome, 1);
    assert_contains(outcome.err, "a.Stops timed out, which stops the run");
}
END_TEST

SUITE(verdicts)
{
    tcase_add_test(tests, the_car_waits_for_the_ecu);
    tcase_add_test(tests, ten_seconds_of_silence_are_invalid);
    tcase_add_loop_test(tests, an_ecu_that_is_switched_off_fails_a_test, 0, COUNT_OF(silences));
    tcase_add_loop_test(tests, a_fault_of_the_bench_outranks_a_failed_check, 0, 6);
    tcase_add_loop_test(tests, a_run_without_an_end_is_judged_when_it_is_stopped, 0, 2);
    tcase_add_test(tests, an_input_has_one_owner);
    tcase_add_test(tests, a_stop_is_blamed_on_the_message_that_asks_for_it);
}
