#include "tests/support/testing.h"

#include "analysis/suite/result.h"

static json_t *reports; /* so that they live as long as the test */

struct tested run_tests(const char *const *words)
{
    const char *summary = scratch_path("report.json");
    const char *all[32] = {"test", "--summary", summary, "--logs", scratch_path("logs")};
    for (size_t count = 5; *words && count + 1 < COUNT_OF(all); words++)
        all[count++] = *words;
    struct tested tested = {.outcome = run_program("vplant", all)};
    if (tested.outcome.status == 2)
        return tested;
    reports = reports ? reports : json_array();
    tested.report = json_load_file(summary, 0, nullptr);
    json_array_append_new(reports, tested.report);
    return tested;
}

double tested_figure(struct tested tested, const char *name)
{
    ck_assert_msg(tested.report, "%s", tested.outcome.err);
    return result_figure(json_array_get(json_object_get(tested.report, "tests"), 0), name);
}
