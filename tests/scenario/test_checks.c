#include "tests/support/simulation.h"

static const struct {
    const char *check;
    int status;
    const char *reason;
} verdicts[] = {
    {"always: body.x < 31 m", 0, ""},
    {"always: body.x < 15.005 m", 1, "at 1.501 s: failed always: body.x < 15.005 m; body.x = 15.01 m"},
    {"always: body.x < 15 m, until: 1 s", 0, ""},
    {"always: tire.*.fz > 3500 N", 1, "tire.rr.fz"},
    {"never: body.x < 15 m, from: 2 s", 0, ""},
    {"never: body.x > 29 m", 1, "at 2.90"},
    {"finally: body.x > 29 m", 0, ""},
    {"finally: body.x > 29 m, until: 2 s", 1, "at 2.000 s"},
    {"eventually: body.x > 29 m", 0, ""},
    {"eventually: body.x > 31 m", 1, "at 3.000 s"},
    {"eventually: body.x > 11.9 m, within: 200 ms of 1 s", 0, ""},
    {"eventually: body.x > 12.1 m, within: 200 ms of 1 s", 1, "at 1.200 s"},
    {"eventually: time < 1 s, within: 'x'", 2, "expected a number"},
    {"eventually: time < 2 s, within: '0.1 s of mod(time, 1 s) > 0.5 s'", 1, "at 2.60"},
    {"eventually: body.x > 40 m, within: 1 s of 2.5 s", 3, "ended before the time allowed"},
    {"eventually: body.x > 0, within: 1 s of body.y > 1 m", 3, "\"body.y > 1 m\" never came"},
    {"always: body.x > 0, from: body.y > 1 m", 3, "never came"},
    {"finally: measure.unopened < 1 m", 3, "never came"},
    {"finally: measure.unreached < 1 s", 1, "has no value"},
    {"never: measure.unreached > 1 s", 3, "\"body.x > 99 m\" never came"},
};

START_TEST(gives_the_verdict)
{
    const struct outcome outcome =
        simulate(
            formatted("duration: 3 s\nstart: {speed: 10 m/s}\nchecks: [{%s}]\n"
                      "measures: {unopened: {max: body.x, from: 9 s}, unreached: {time_to: body.x > 99 m}}",
                      verdicts[_i].check),
            nullptr)
            .outcome;
    assert_status(outcome, verdicts[_i].status);
    assert_contains(outcome.err, verdicts[_i].reason);
}
END_TEST

START_TEST(measures_match_closed_forms)
{
    const struct simulation run =
        simulate("duration: 9 s\nuntil: time >= 2 s\nstart: {speed: 10 m/s}\nmeasures:\n"
                 "  peak: {peak: 3 m - body.x}\n  max: {max: 3 m - body.x}\n  min: {min: body.x, from: 1 s}\n"
                 "  mean: {mean: body.x}\n  rms: {rms: body.x}\n  final: {final: body.vx, unit: km/h}\n"
                 "  change: {change: body.x, from: 0.5 s, until: 1 s}\n  time: {time_to: body.x > 14.995 m, "
                 "from: 1 s, unit: ms}\n"
                 "  distance: {distance_to: 1.5 s}\n",
                 nullptr);
    const char *const names[] = {"peak", "max", "min", "mean", "rms", "final", "change", "time", "distance"};
    const double values[] = {17, 3, 10, 10, 20 / sqrt(3), 36, 5, 500, 15};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_within_share(measured(&run, names[i]), values[i], 2e-4);
    ck_assert_int_eq(json_integer_value(json_object_get(run.summary, "steps")), 2000);
}
END_TEST

SUITE(checks)
{
    tcase_add_loop_test(tests, gives_the_verdict, 0, COUNT_OF(verdicts));
    tcase_add_test(tests, measures_match_closed_forms);
}
