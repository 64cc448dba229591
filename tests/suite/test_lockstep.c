/* The protocol, with controllers written in sh. */
#include "plant/base/problem.h"
#include "tests/support/testing.h"

#include <string.h>

static const char braked[] = "can: vplant:bus/by-wire.yaml\nduration: 0.2 s\nstart: {speed: 20 m/s}\n"
                             "checks: [{finally: input.fl.brake_torque == 258 N*m}]";

/* Does `action` at each time $t. */
static const char *controller(const char *action)
{
    return formatted("while read word t rest; do [ $word = time ] && { %s; }; done", action);
}
#define BRAKING "echo chassis 100#0201000000000000; echo wake $((t + 10000))"

START_TEST(frames_go_both_ways_at_the_times_asked_for)
{
    const char *heard = scratch_path("heard");
    const struct outcome outcome = VPLANT(
        "sim", scratch_file("a.yaml", braked), "--controller",
        formatted(
            "tee %s | %s", heard,
            controller("printf '\\r\\nchassis 100#0201000000000000\\r\\nwake %s\\r\\n' $((t + 10500))")));
    assert_status(outcome, 0);
    ck_assert(strncmp(read_file(heard), "time 0\n(0.00", strlen("time 0\n(0.00")) == 0);
    assert_contains(read_file(heard), "\ntime 11000\n");
    assert_contains(read_file(heard), ") chassis 0B0#");
    ck_assert(!strstr(read_file(heard), "100#"));
}
END_TEST

START_TEST(a_broken_controller_is_named_and_never_passes)
{
    static const char *const faults[][2] = {
        {"sleep 60", "did not answer with `wake` within 1 s"},
        {"exit 4", "ended with status 4"},
        {"kill -9 $$", "was killed"},
        {"echo debug text", "wrote \"debug text\""},
        {"echo wake $t", "expected a whole number of microseconds after 100000"},
        {"echo wake 0.11", "expected a whole number"},
        {"echo can0 100#00", "bus \"can0\", which the run file lacks"},
        {"echo chassis 100##100", "which has no `data_bitrate`"},
        {"yes chassis 100#00", "more than bus chassis can carry"},
        {"head -c 20000 /dev/zero", "a line of more than"},
    };
    const struct outcome outcome =
        VPLANT("sim", scratch_file("a.yaml", braked), "--controller-timeout", "1s", "--controller",
               controller(formatted("[ $t = 100000 ] && %s; " BRAKING, faults[_i][0])));
    assert_status(outcome, 3);
    assert_contains(outcome.err, "at 0.100 s: the controller ");
    assert_contains(outcome.err, faults[_i][1]);
}
END_TEST

START_TEST(a_controller_that_falls_silent_fails)
{
    const struct tested silent = TESTED(scratch_file("a.yaml", braked), "--controller",
                                        controller("echo chassis 100#0201000000000000; echo wake 9000000"));
    assert_status(silent.outcome, 1);
    assert_contains(silent.outcome.out, "the ECU fell silent");
}
END_TEST

START_TEST(a_case_that_was_invalid_once_passes_and_says_so)
{
    const char *mark = scratch_path("tried");
    const struct tested flaky =
        TESTED(scratch_file("a.yaml", braked), "--controller",
               formatted("[ -e %s ] || { touch %s; exit 7; }; %s", mark, mark, controller(BRAKING)));
    assert_status(flaky.outcome, 0);
    assert_contains(flaky.outcome.err,
                    "retrying (attempt 2 of 3): at 0.000 s: the controller ended with status 7");
    assert_contains(flaky.outcome.out, "a: passed, after 1 invalid attempt");
}
END_TEST

START_TEST(a_case_is_played_as_it_was_validated)
{
    const char *path = scratch_file("a.yaml", braked);
    assert_status(TESTED(path, "--controller",
                         formatted("[ ! -s %s ] || { : >%s; exit 7; }; %s", path, path, controller(BRAKING)))
                      .outcome,
                  0);
    ck_assert_str_eq(read_file(path), "");
}
END_TEST

START_TEST(an_interruption_still_gives_the_report)
{
    const char *junit = scratch_path("out.xml");
    const struct tested stopped =
        TESTED(scratch_file("a.yaml", braked), "--set", "duration=1000s", "--junit", junit, "--controller",
               controller("[ $t = 100000 ] && kill -INT $PPID; " BRAKING));
    assert_status(stopped.outcome, 3);
    ck_assert(!strstr(stopped.outcome.err, "retrying"));
    assert_contains(stopped.outcome.out, "a: interrupted");
    assert_contains(read_file(junit), "tests=\"1\" failures=\"0\" errors=\"1\"");
    assert_contains(read_file(junit), "stopped before its end");
}
END_TEST

START_TEST(a_controller_needs_a_bus)
{
    const struct outcome outcome =
        VPLANT("sim", scratch_file("a.yaml", "duration: 1 s"), "--controller", "cat");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "a controller needs a bus");
}
END_TEST

SUITE(lockstep)
{
    tcase_add_test(tests, frames_go_both_ways_at_the_times_asked_for);
    tcase_add_loop_test(tests, a_broken_controller_is_named_and_never_passes, 0, 10);
    tcase_add_test(tests, a_controller_that_falls_silent_fails);
    tcase_add_test(tests, a_case_that_was_invalid_once_passes_and_says_so);
    tcase_add_test(tests, a_case_is_played_as_it_was_validated);
    tcase_add_test(tests, an_interruption_still_gives_the_report);
    tcase_add_test(tests, a_controller_needs_a_bus);
}
