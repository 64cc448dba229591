#include "analysis/report/thinned.h"
#include "tests/support/support.h"

#include <string.h>
#include <unistd.h>

START_TEST(thinning_keeps_every_peak_in_its_order)
{
    struct arena arena = {};
    struct thinned curve = thinned_new(&arena, 100);
    for (int i = 0; i < 1000000; i++)
        thinned_add(&curve, i, i == 123457 ? 7 : i == 123458 ? -9 : i == 5 ? NAN : 0);
    const struct points points = thinned_points(&curve, 1, 1, &arena);
    ck_assert(points.count <= 400 && points.x[0] == 0 && points.x[points.count - 1] == 999999);
    double moment = 0;
    for (size_t i = 1; i < points.count; i++) {
        ck_assert(points.x[i] > points.x[i - 1]);
        moment += points.x[i] * points.y[i];
    }
    assert_near(moment, 7 * 123457 - 9 * 123458, 0);
    arena_free(&arena);
}
END_TEST

START_TEST(a_report_starts_with_the_verdicts_and_keeps_text_as_text)
{
    const char *good = scratch_path("<b>good.mf4");
    const char *bad = scratch_path("bad.mf4");
    const char *out = scratch_path("both.html");
    assert_status(VPLANT("sim", "tests/log/bench.yaml", "--log", good, "--signals", "body.*", "--set",
                         "name='<script>x</script>'"),
                  0);
    assert_status(VPLANT("sim", "tests/log/bench.yaml", "--log", bad, "--signals", "body.vx", "--can-in",
                         "tests/log/brake.log", "--set", "checks=[{always: body.yaw < 1 deg}]"),
                  1);
    assert_status(VPLANT("report", good, bad, "-o", out), 0);
    const char *page = read_file(out);
    ck_assert(!strstr(page, "<script") && !strstr(page, "<b>good") && !strstr(page, " src="));
    ck_assert(strstr(page, "body.yaw &#60; 1 deg") < strstr(page, "<figure"));
    static const char *const parts[] = {"<h1>&#60;script&#62;",
                                        "badge\">pass",
                                        "badge\">fail",
                                        "Yaw rate against sideslip",
                                        "Roll and pitch",
                                        "failed check",
                                        "0.900 s<td class=\"narrow fail word\">fault",
                                        "<code>00000200</code><td>Motion<td>sent<td class=\"n\">30"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        ck_assert_msg(strstr(page, parts[i]), "%s is missing", parts[i]);
    /* 100 a second of 160 bits at 500 kbit/s, and 50 of 34 bits at that rate and 278 at 2 Mbit/s. */
    assert_contains(page, "mean load 4.2 %");
    assert_status(VPLANT("report", good, "-o", bad), 2);
    assert_contains(VPLANT("report", good, "--from", "9s").err, "no record");
}
END_TEST

START_TEST(a_log_cut_short_is_reported_without_a_verdict)
{
    const char *log = scratch_path("short.mf4");
    assert_status(VPLANT("sim", "tests/log/bench.yaml", "--log", log, "--signals", "engine.*"), 0);
    ck_assert_int_eq(truncate(log, 100000), 0);
    assert_status(VPLANT("report", log, "--signals", "engine.speed"), 0);
    const char *page = read_file(scratch_path("short.html"));
    ck_assert(strstr(page, "badge\">unfinished") && strstr(page, "<b>engine.speed</b>"));
}
END_TEST

SUITE(report)
{
    tcase_add_test(tests, thinning_keeps_every_peak_in_its_order);
    tcase_add_test(tests, a_report_starts_with_the_verdicts_and_keeps_text_as_text);
    tcase_add_test(tests, a_log_cut_short_is_reported_without_a_verdict);
}
