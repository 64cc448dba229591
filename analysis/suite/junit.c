/* A file is a <testsuite>, and each run a <testcase>; a procedure has one more for the whole. The ECU's
 * failure is a <failure>, and the bench's an <error>. */
#include "analysis/suite/report.h"
#include "analysis/suite/result.h"
#include "io/text/markup.h"

struct tally {
    size_t of[VERDICT_INVALID + 1];
};

static void print_escaped(FILE *to, const char *text)
{
    struct arena arena = {};
    fputs(markup_text(&arena, text), to);
    arena_free(&arena);
}

static void print_attribute(FILE *to, const char *name, const char *value)
{
    fprintf(to, " %s=\"", name);
    print_escaped(to, value);
    fputc('"', to);
}

static const json_t *whole_of(const json_t *test)
{
    return json_object_get(test, "procedure") || json_array_size(json_object_get(test, "runs")) == 0
               ? test
               : nullptr;
}

static void count_cases(const json_t *test, struct tally *tally)
{
    const json_t *runs = json_object_get(test, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++)
        tally->of[result_verdict(json_array_get(runs, i))]++;
    if (whole_of(test))
        tally->of[result_verdict(test)]++;
}

static void print_tally(FILE *to, struct tally tally, const json_t *timed)
{
    fprintf(to, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
            tally.of[VERDICT_PASS] + tally.of[VERDICT_FAIL] + tally.of[VERDICT_INVALID],
            tally.of[VERDICT_FAIL], tally.of[VERDICT_INVALID],
            json_number_value(json_object_get(timed, "wall_s")));
}

static void print_reasons(FILE *to, const char *before, const json_t *result)
{
    const json_t *reasons = json_object_get(result, "reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        fputs(before, to);
        print_escaped(to, json_string_value(json_array_get(reasons, i)));
        fputc('\n', to);
    }
}

static void print_output(FILE *to, const json_t *result)
{
    const char *name;
    size_t index;
    json_t *item;
    fputs("      <system-out>", to);
    json_object_foreach(json_object_get(result, "measures"), name, item)
    {
        print_escaped(to, name);
        fputs(": ", to);
        print_escaped(to, figure_text(item).text);
        fputc('\n', to);
    }
    json_array_foreach(json_object_get(result, "invalid_attempts"), index, item)
    {
        print_reasons(to, "retried after: ", item);
    }
    if (*result_text(result, "log")) {
        fputs("log: ", to);
        print_escaped(to, result_text(result, "log"));
    }
    fputs("</system-out>\n", to);
}

static void print_case(FILE *to, const json_t *test, const json_t *result)
{
    const enum verdict verdict = result_verdict(result);
    const char *element = verdict == VERDICT_FAIL ? "failure" : "error", *title = result_text(test, "title");
    const bool stands_for_file = result == test || !whole_of(test);
    fputs("    <testcase", to);
    print_attribute(to, "classname", result_text(test, "name"));
    print_attribute(to, "name", stands_for_file && *title ? title : result_text(result, "name"));
    fprintf(to, " time=\"%.3f\">\n",
            result == test ? 0 : json_number_value(json_object_get(result, "wall_s")));
    if (verdict != VERDICT_PASS) {
        fprintf(to, "      <%s type=\"%s\"", element, verdict_name(verdict));
        print_attribute(to, "message", result_first_reason(result));
        fputc('>', to);
        print_reasons(to, "", result);
        fprintf(to, "</%s>\n", element);
    }
    print_output(to, result);
    fputs("    </testcase>\n", to);
}

static void print_suite(FILE *to, const json_t *test)
{
    const json_t *runs = json_object_get(test, "runs");
    struct tally tally = {};
    count_cases(test, &tally);
    fputs("  <testsuite", to);
    print_attribute(to, "name", result_text(test, "name"));
    print_attribute(to, "file", result_text(test, "file"));
    print_tally(to, tally, test);
    if (whole_of(test))
        print_case(to, test, test);
    for (size_t i = 0; i < json_array_size(runs); i++)
        print_case(to, test, json_array_get(runs, i));
    fputs("  </testsuite>\n", to);
}

void report_junit(FILE *to, const json_t *report)
{
    const json_t *tests = json_object_get(report, "tests");
    struct tally tally = {};
    for (size_t i = 0; i < json_array_size(tests); i++)
        count_cases(json_array_get(tests, i), &tally);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"vplant against ", to);
    print_escaped(to, result_text(report, "against"));
    fputc('"', to);
    print_tally(to, tally, report);
    for (size_t i = 0; i < json_array_size(tests); i++)
        print_suite(to, json_array_get(tests, i));
    fputs("</testsuites>\n", to);
}
