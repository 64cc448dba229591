#include "tests/support/bench_rig.h"

static void change(struct bench_rig *rig, const char *request)
{
    ck_assert_str_eq(rig_change(rig, request), "");
}

START_TEST(an_override_outranks_can_until_it_is_released)
{
    struct bench_rig *rig = rig_new("", nullptr);
    change(rig, "{'command': 'set', 'name': 'input.fl.brake_torque', 'value': '0.2 kN*m'}");
    rig->torque_nm = 500;
    rig_run(rig, 0.1);
    assert_near(rig_signal(rig, "input.fl.brake_torque"), 200, 0);
    change(rig, "{'command': 'release', 'name': 'input.fl.brake_torque'}");
    assert_near(rig_signal(rig, "input.fl.brake_torque"), 500, 0);
}
END_TEST

START_TEST(parameters_add_up_and_survive_a_reset)
{
    struct bench_rig *rig = rig_new("start: {speed: 10 m/s}", nullptr);
    rig_run(rig, 0.1);
    change(rig, "{'command': 'set', 'name': 'vehicle.mass', 'value': 3000}");
    change(rig, "{'command': 'set', 'name': 'vehicle.front.distance', 'value': '1.5 m'}");
    change(rig, "{'command': 'reset'}");
    rig_run(rig, 0.011);
    assert_within_share(rig_signal(rig, "tire.fl.fz"), 3000 * GRAVITY_MPS2 / 4, 1e-9);
    assert_near(rig_signal(rig, "body.x"), 0.1, 1e-9);
    change(rig, "{'command': 'release', 'name': 'vehicle.mass'}");
    rig_run(rig, 0.01);
    assert_within_share(rig_signal(rig, "tire.fl.fz"), 1500 * GRAVITY_MPS2 / 4, 1e-9);
}
END_TEST

START_TEST(several_values_act_at_once)
{
    struct bench_rig *rig = rig_new("", nullptr);
    change(rig, "{'command': 'set', 'values': {'input.fl.brake_torque': 1, 'input.fr.brake_torque': 2}}");
    change(rig, "{'command': 'set', 'values': {'input.rl.brake_torque': 3, 'vehicle.mass': '3 t', "
                "'input.fl.brake_torque': 4, 'vehicle.front.distance': 1.5}}");
    assert_near(rig_signal(rig, "input.fl.brake_torque"), 4, 0);
    assert_near(rig_signal(rig, "input.fr.brake_torque"), 2, 0);
    assert_near(rig_signal(rig, "input.rl.brake_torque"), 3, 0);
    rig_run(rig, 0.002);
    assert_within_share(rig_signal(rig, "tire.fl.fz"), 3000 * GRAVITY_MPS2 / 4, 1e-9);
    change(rig, "{'command': 'release'}");
    assert_near(rig_signal(rig, "input.fl.brake_torque"), 0, 0);
}
END_TEST

static const struct {
    const char *request, *cause;
} refusals[] = {
    {"{'command': 'set', 'name': 'body.vx', 'value': 1}", "no input"},
    {"{'command': 'set', 'name': 'input.steering_angle', 'value': '30'}", "converts to rad"},
    {"{'command': 'set', 'name': 'input.fl.brake_torque', 'value': -1}", "out of range"},
    {"{'command': 'set', 'name': 'vehicle.mas', 'value': '1 t'}", "did you mean \"mass\""},
    {"{'command': 'set', 'name': 'vehicle.front.tire', 'value': '/etc/passwd'}", "not among the files"},
    {"{'command': 'set', 'name': 'vehicle.driveline', 'value': '{driven: rear, torque: 100 N*m}'}",
     "which parts"},
    {"{'command': 'fault', 'target': 'can.bus.Brake', 'kind': 'drop'}", "Brake"},
    {"{'command': 'set', 'values': {'input.fl.brake_torque': 1, 'vehicle.mass': 2000, 'body.x': 0}}",
     "no input"},
    {"{'command': 'set', 'values': {}}", "needs"},
    {"{'command': 'play'}", "needs"},
    {"{}", "none of"},
};

START_TEST(a_bad_request_changes_nothing)
{
    struct bench_rig *rig = rig_new("", nullptr);
    assert_contains(rig_change(rig, refusals[_i].request), refusals[_i].cause);
    ck_assert_uint_eq(json_object_size(changes_parameters(rig->changes)), 0);
    ck_assert_uint_eq(rig->run->overrides.list->count, 0);
}
END_TEST

START_TEST(a_reset_ends_faults_and_revives_the_run)
{
    struct bench_rig *rig = rig_new("duration: 1 s", nullptr);
    change(rig, "{'command': 'fault', 'target': 'can.bus.Speed', 'kind': 'drop'}");
    rig_run(rig, 2);
    ck_assert_uint_eq(rig->heard_frames, 0);
    change(rig, "{'command': 'reset'}");
    rig_run(rig, 2);
    assert_near((double)rig->heard_frames, 100, 1);
    ck_assert_str_eq(rig_verdict(rig), "pass");
}
END_TEST

START_TEST(cases_are_driven_to_and_judged_alone)
{
    struct bench_rig *rig = rig_new("start: {speed: 5 m/s}", nullptr);
    const char *turn = "duration: 2 s\nstart: {speed: 20 m/s}\nevents: [{at: 0, set: {input.steering_angle: "
                       "{csv: steer.csv}}}]\n"
                       "checks: [{always: abs(body.y) < 1 m}]";
    const char *climb = "duration: 1 s\nstart: {speed: 10 m/s}\nroad: {grade: 10 %}\n"
                        "checks: [{finally: abs(body.x - 9.53 m) < 0.05 m and abs(body.y) < 0.01 m}]";
    scratch_file("steer.csv", "time,input.steering_angle\n0,0\n0.5,0.5\n");
    ck_assert_str_eq(rig_play(rig, turn), "");
    assert_contains(rig_play(rig, climb), "a case is playing");
    assert_contains(rig_case_verdict(rig), "fail | ");
    ck_assert_str_eq(rig_play(rig, climb), "");
    run_report(rig->run, FINDING_STALL, 1);
    ck_assert_str_eq(rig_case_verdict(rig), "pass");
    ck_assert_int_eq(json_integer_value(json_object_get(rig->summary, "steps")), 1000);
    ck_assert_double_lt(rig->heard_step_mps, 2);
    assert_near((double)rig->heard_frames, (double)rig->run->progress->tick / 10, 1);
}
END_TEST

START_TEST(a_disturbed_case_is_invalid)
{
    static const char *const requests[] = {"{'command': 'reset'}",
                                           "{'command': 'set', 'name': 'vehicle.mass', 'value': 1600}",
                                           "{'command': 'fault', 'target': 'sensor.ay', 'kind': 'stuck'}"};
    struct bench_rig *rig = rig_new("", nullptr);
    ck_assert_str_eq(rig_play(rig, "duration: 5 s"), "");
    rig_run(rig, 3);
    change(rig, requests[_i]);
    assert_contains(rig_case_verdict(rig), "invalid | ");
}
END_TEST

START_TEST(a_case_without_its_ecu_is_invalid)
{
    struct bench_rig *rig = rig_new("", nullptr);
    rig->ecu_on = false;
    ck_assert_str_eq(rig_play(rig, "duration: 1 s"), "");
    assert_contains(rig_case_verdict(rig), "the ECU was not heard");
}
END_TEST

START_TEST(the_default_car_takes_overrides)
{
    const struct outcome outcome =
        VPLANT("check", scratch_file("run.yaml", "duration: 1 s"), "--set", "vehicle.front.distance=1.4m",
               "--set", "vehicle.rear.distance=1.4m", "--set", "vehicle.mass=2t");
    assert_contains(outcome.out, "9806.");
}
END_TEST

START_TEST(check_applies_an_override_to_each_of_its_files)
{
    const struct outcome outcome = VPLANT("check", scratch_file("a.yaml", "duration: 1 s"),
                                          scratch_file("b.yaml", "duration: 1 s"), "--set", "duration=1m");
    assert_status(outcome, 2);
    const char *first = strstr(outcome.err, "--set duration");
    ck_assert(first && strstr(first + 1, "--set duration"));
}
END_TEST

SUITE(changes)
{
    tcase_add_test(tests, the_default_car_takes_overrides);
    tcase_add_test(tests, an_override_outranks_can_until_it_is_released);
    tcase_add_test(tests, parameters_add_up_and_survive_a_reset);
    tcase_add_test(tests, several_values_act_at_once);
    tcase_add_loop_test(tests, a_bad_request_changes_nothing, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_reset_ends_faults_and_revives_the_run);
    tcase_add_test(tests, cases_are_driven_to_and_judged_alone);
    tcase_add_loop_test(tests, a_disturbed_case_is_invalid, 0, 3);
    tcase_add_test(tests, a_case_without_its_ecu_is_invalid);
    tcase_add_test(tests, check_applies_an_override_to_each_of_its_files);
}
