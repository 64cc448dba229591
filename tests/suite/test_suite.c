/* `vplant test` offline: the shipped suite, verdicts, reports and bad input. */
#include "analysis/suite/result.h"
#include "tests/support/live.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CRUISE "duration: 0.2 s\nstart: {speed: 20 m/s}\n"
static const char passing[] = CRUISE "checks: [{always: body.vx > 19 m/s}]";
static const char failing[] = CRUISE "checks: [{always: body.vx > 21 m/s}]";
static const char untested[] = CRUISE "checks: [{always: body.vx > 0, from: body.vx < 1 m/s}]";

START_TEST(the_shipped_suite_passes_and_its_logs_replay)
{
    const struct tested suite = TESTED("vplant:suite");
    assert_status(suite.outcome, 0);
    size_t index, runs = 0;
    json_t *test;
    json_array_foreach(json_at(suite.report, "tests"), index, test)
    {
        runs += json_array_size(json_at(test, "runs"));
    }
    ck_assert(runs > 100);
    ck_assert_uint_eq(count_files("logs/*.mf4"), runs);
    assert_status(VPLANT("replay", scratch_path("logs/handling-sine-with-dwell-suv.left-6.5A.mf4")), 0);
}
END_TEST

START_TEST(the_ecu_stops_the_car_and_meets_a_delay_at_ten_kilohertz)
{
    assert_status(TESTED("vplant:suite/braking/stop-high-grip.yaml", "vplant:suite/faults/delay.yaml",
                         "--set", "step=0.1ms")
                      .outcome,
                  0);
}
END_TEST

START_TEST(without_esc_the_tall_car_fails_in_both_directions)
{
    const struct tested dwell = TESTED("vplant:suite/handling/sine-with-dwell-suv.yaml", "--set",
                                       "ecu.esc=false", "--set", "multiples=[1.5, 6.5]");
    assert_status(dwell.outcome, 1);
    assert_contains(dwell.outcome.out, "left 6.5A: yaw_ratio_1000ms is");
    assert_contains(dwell.outcome.out, "right 6.5A: yaw_ratio_1000ms is");
    ck_assert(!strstr(dwell.outcome.out, "1.5A:"));
}
END_TEST

START_TEST(an_ecu_that_never_falls_back_fails_and_the_bench_is_not_blamed)
{
    assert_status(TESTED("vplant:suite/faults/timeout.yaml", "--set", "ecu.timeout=5 s").outcome, 1);
}
END_TEST

START_TEST(each_case_of_a_function_fails_without_it)
{
    static const char *const cases[][2] = {
        {"braking", "abs"}, {"traction", "traction"}, {"assistance", "aeb"}};
    const struct tested off = TESTED(formatted("vplant:suite/%s", cases[_i][0]), "--set",
                                     formatted("ecu.%s=false", cases[_i][1]), "--set", "ecu.esc=false");
    assert_status(off.outcome, 1);
    assert_contains(off.outcome.out, "fail: 0 passed");
}
END_TEST

START_TEST(cases_are_judged_alone_and_invalid_outranks_fail)
{
    const char *pass = scratch_file("a.yaml", passing), *fail = scratch_file("b.yaml", failing);
    assert_status(TESTED(pass).outcome, 0);
    assert_contains(TESTED(pass, "--set", "can={}").outcome.err, "against no ECU");
    assert_status(TESTED(pass, fail).outcome, 1);
    const struct tested all = TESTED(pass, fail, scratch_file("c.yaml", untested));
    assert_status(all.outcome, 3);
    assert_contains(all.outcome.out, "a     passed");
    assert_contains(all.outcome.out, "b     ECU failed");
    assert_contains(all.outcome.out, "c     bench fault");
}
END_TEST

START_TEST(only_an_invalid_case_that_may_end_otherwise_is_retried)
{
    const char *fail = scratch_file("b.yaml", failing), *invalid = scratch_file("c.yaml", untested);
    ck_assert(!strstr(TESTED(invalid).outcome.err, "retrying"));
    ck_assert_uint_eq(count_files("logs/c*.mf4"), 1);
    const struct tested both =
        TESTED(fail, invalid, "--set", "can.chassis.receive={}", "--controller",
               "while read -r word rest; do [ $word != time ] || echo wake 1000000000; done");
    assert_contains(both.outcome.out, "b     ECU failed");
    assert_contains(both.outcome.err, "c: invalid, so retrying (attempt 3 of 3)");
    ck_assert_uint_eq(json_array_size(json_at(both.report, "tests.0.runs.0.invalid_attempts")), 0);
    ck_assert_uint_eq(json_array_size(json_at(both.report, "tests.1.runs.0.invalid_attempts")), 2);
    ck_assert_uint_eq(count_files("logs/c*.mf4"), 3);
}
END_TEST

START_TEST(one_bad_file_keeps_all_from_running)
{
    static const char *const bad[][2] = {
        {CRUISE, "needs `checks`"},
        {"checks: [{always: body.vx > 0}]", "\"duration\" is missing"},
        {"procedure: sine_with_dwel", "did you mean \"sine_with_dwell\""},
        {"procedure: step_steer\nsped: 80 km/h", "b.yaml:2:1: unknown key \"sped\""},
        {"procedure: step_steer\nchecks:\n  - always: body.vz > 1", "b.yaml:3:"},
        {"procedure: sine_with_dwell\nmultiples: [1]", "b.yaml:2:"},
        {"procedure: sine_with_dwell\necu: {escc: true}", "did you mean \"esc\""},
        {"procedure: adhesion_utilisation\nroad: {grade: 5 %}", "a level road"},
        {"procedure: step_steer\nvehicle: vplant:vehicles/sedan-7dof.yaml", "write `can: {}`"},
        {"checks: [", "b.yaml:"},
        {"", "the file is empty"},
    };
    mkdir(scratch_path("cases"), 0700);
    scratch_file("cases/a.yaml", passing);
    const char *path = scratch_file("cases/b.yaml", bad[_i][0]), *junit = scratch_file("old.xml", "old");
    const struct tested refused = TESTED(scratch_path("cases"), "--junit", junit);
    assert_status(refused.outcome, 2);
    assert_contains(refused.outcome.err, bad[_i][1]);
    ck_assert_uint_eq(count_files("logs/*"), 0);
    ck_assert_str_eq(read_file(junit), "old");
    if (strstr(bad[_i][0], "procedure"))
        assert_status(VPLANT("check", path), 2);
}
END_TEST

START_TEST(a_folder_may_hold_cars_and_twins)
{
    mkdir(scratch_path("cases"), 0700);
    assert_contains(TESTED(scratch_path("cases")).outcome.err, "holds no test");
    scratch_file("cases/car.yaml", "mass: 1 kg");
    scratch_file("cases/a b.yaml", passing);
    scratch_file("cases/a-b.YML", passing);
    const struct tested folder = TESTED(scratch_path("cases/"));
    assert_status(folder.outcome, 0);
    assert_contains(folder.outcome.err, "car.yaml is no test");
    ck_assert_uint_eq(count_files("logs/*.mf4"), 2);
}
END_TEST

START_TEST(a_test_never_shares_a_log_with_a_run_of_another)
{
    const char *stop = scratch_file("ice.yaml", "procedure: adhesion_utilisation");
    assert_status(TESTED(stop, scratch_file("ice.stop.yaml", passing)).outcome, 0);
    ck_assert_uint_eq(count_files("logs/*.mf4"), 2);
}
END_TEST

START_TEST(a_report_never_replaces_a_test)
{
    const char *path = scratch_file("a.yaml", passing);
    assert_status(TESTED(path, "--junit", path).outcome, 2);
    ck_assert_str_eq(read_file(path), passing);
}
END_TEST

START_TEST(by_default_only_the_logs_of_failures_stay)
{
    const char *pass = scratch_file("a.yaml", passing);
    setenv("TMPDIR", scratch_path("."), 1);
    assert_status(VPLANT("test", pass), 0);
    ck_assert_uint_eq(count_files("vplant-test-*"), 0);
    assert_contains(VPLANT("test", pass, scratch_file("b.yaml", failing)).out, "/b.mf4");
    ck_assert_uint_eq(count_files("vplant-test-*/*"), 1);
}
END_TEST

START_TEST(check_takes_procedures_and_sim_refers_them_to_test)
{
    const struct outcome checked = VPLANT("check", "vplant:suite/handling/steady-circle.yaml");
    assert_status(checked, 0);
    assert_contains(checked.out, "understeer_gradient");
    assert_contains(VPLANT("sim", "vplant:suite/handling/steady-circle.yaml").err, "use `vplant test`");
}
END_TEST

SUITE(suite)
{
    tcase_add_test(tests, the_shipped_suite_passes_and_its_logs_replay);
    tcase_add_test(tests, the_ecu_stops_the_car_and_meets_a_delay_at_ten_kilohertz);
    tcase_add_test(tests, without_esc_the_tall_car_fails_in_both_directions);
    tcase_add_test(tests, an_ecu_that_never_falls_back_fails_and_the_bench_is_not_blamed);
    tcase_add_loop_test(tests, each_case_of_a_function_fails_without_it, 0, 3);
    tcase_add_test(tests, cases_are_judged_alone_and_invalid_outranks_fail);
    tcase_add_test(tests, only_an_invalid_case_that_may_end_otherwise_is_retried);
    tcase_add_loop_test(tests, one_bad_file_keeps_all_from_running, 0, 11);
    tcase_add_test(tests, a_folder_may_hold_cars_and_twins);
    tcase_add_test(tests, a_test_never_shares_a_log_with_a_run_of_another);
    tcase_add_test(tests, a_report_never_replaces_a_test);
    tcase_add_test(tests, by_default_only_the_logs_of_failures_stay);
    tcase_add_test(tests, check_takes_procedures_and_sim_refers_them_to_test);
}
