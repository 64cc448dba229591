#include "analysis/suite/report.h"

#include "analysis/suite/result.h"

#include <ctype.h>
#include <string.h>

enum { LINE_COLUMNS = 110, WIDEST_NAME = 40, MOST_REASONS = 6, VERDICT_COLUMNS = 11 };

static const char *verdict_words(const json_t *test)
{
    static const char *const words[] = {"passed", "ECU failed", "bench fault"};
    return json_object_get(test, "interrupted") ? "interrupted" : words[result_verdict(test)];
}

struct figure_text figure_text(const json_t *figure)
{
    struct figure_text shown = {"none"};
    const json_t *value = json_object_get(figure, "value");
    const char *unit = result_text(figure, "unit");
    if (json_is_number(value))
        snprintf(shown.text, sizeof shown.text, "%.4g%s%.80s", json_number_value(value), *unit ? " " : "",
                 unit);
    return shown;
}

/* A user's text must not steer the terminal. */
static void print_plain(FILE *to, const char *text)
{
    for (; text && *text; text++)
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text, to);
}

static void print_names(FILE *to, const char *test_name, const char *run_name)
{
    print_plain(to, test_name);
    if (run_name)
        fprintf(to, ", %s", run_name);
}

void report_retry(FILE *to, const char *test_name, const char *run_name, const json_t *invalid,
                  int next_attempt, int most_attempts)
{
    flockfile(to);
    print_names(to, test_name, run_name);
    fprintf(to, ": invalid, so retrying (attempt %d of %d): ", next_attempt, most_attempts);
    print_plain(to, result_first_reason(invalid));
    fputc('\n', to);
    funlockfile(to);
}

void report_played(FILE *to, const char *test_name, const char *run_name)
{
    fputs("  played ", to);
    print_names(to, test_name, run_name);
    fputc('\n', to);
}

void report_progress(FILE *to, const json_t *test, size_t finished, size_t count)
{
    flockfile(to);
    fprintf(to, "[%zu/%zu] ", finished, count);
    print_plain(to, result_text(test, "name"));
    fprintf(to, ": %s\n", verdict_words(test));
    funlockfile(to);
}

static void print_figures(FILE *to, const json_t *test, size_t indent)
{
    size_t column = indent;
    const char *name;
    json_t *figure;
    json_object_foreach(json_object_get(test, "measures"), name, figure)
    {
        const struct figure_text value = figure_text(figure);
        const size_t width = strlen(name) + 1 + strlen(value.text);
        if (column > indent && column + 2 + width > LINE_COLUMNS) {
            fprintf(to, ",\n%*s", (int)indent, "");
            column = indent;
        }
        fputs(column > indent ? ", " : "", to);
        column += (column > indent ? 2 : 0) + width;
        print_plain(to, name);
        fprintf(to, " %s", value.text);
    }
    fputc('\n', to);
}

static void print_row(FILE *to, const json_t *test, size_t name_columns)
{
    const char *name = result_text(test, "name");
    const size_t padding = strlen(name) < name_columns ? name_columns - strlen(name) : 0;
    print_plain(to, name);
    fprintf(to, "%*s  %-*s  ", (int)padding, "", VERDICT_COLUMNS, verdict_words(test));
    print_figures(to, test, name_columns + VERDICT_COLUMNS + 4);
}

static size_t count_retries(const json_t *test)
{
    size_t index, count = 0;
    json_t *run;
    json_array_foreach(json_object_get(test, "runs"), index, run)
    {
        count += json_array_size(json_object_get(run, "invalid_attempts"));
    }
    return count;
}

static void print_reasons(FILE *to, const json_t *test)
{
    const json_t *reasons = json_object_get(test, "reasons"), *runs = json_object_get(test, "runs");
    const size_t retries = count_retries(test);
    if ((result_verdict(test) == VERDICT_PASS && retries == 0) ||
        (json_object_get(test, "interrupted") && json_array_size(runs) == 0))
        return;
    fputc('\n', to);
    print_plain(to, result_text(test, "name"));
    fprintf(to, ": %s", verdict_words(test));
    if (retries)
        fprintf(to, ", after %zu invalid attempt%s", retries, retries == 1 ? "" : "s");
    for (size_t i = 0; i < json_array_size(reasons) && i < MOST_REASONS; i++) {
        fputs("\n  ", to);
        print_plain(to, json_string_value(json_array_get(reasons, i)));
    }
    if (json_array_size(reasons) > MOST_REASONS)
        fprintf(to, "\n  and %zu more", json_array_size(reasons) - MOST_REASONS);
    size_t worst = 0;
    for (size_t i = 0; i < json_array_size(runs); i++)
        worst =
            result_verdict(json_array_get(runs, i)) > result_verdict(json_array_get(runs, worst)) ? i : worst;
    if (*result_text(json_array_get(runs, worst), "log")) {
        fputs("\n  log: ", to);
        print_plain(to, result_text(json_array_get(runs, worst), "log"));
    }
    fputc('\n', to);
}

void report_table(FILE *to, const json_t *report)
{
    const json_t *tests = json_object_get(report, "tests");
    size_t index, name_columns = strlen("test"), counts[VERDICT_INVALID + 1] = {}, run_count = 0;
    json_t *test;
    json_array_foreach(tests, index, test)
    {
        const size_t length = strnlen(result_text(test, "name"), WIDEST_NAME);
        name_columns = length > name_columns ? length : name_columns;
        counts[result_verdict(test)]++;
        run_count += json_array_size(json_object_get(test, "runs"));
    }
    fprintf(to, "%-*s  %-*s  figures\n", (int)name_columns, "test", VERDICT_COLUMNS, "verdict");
    json_array_foreach(tests, index, test)
    {
        print_row(to, test, name_columns);
    }
    json_array_foreach(tests, index, test)
    {
        print_reasons(to, test);
    }
    fprintf(to, "\n%s: %zu passed, %zu failed by the ECU, %zu invalid; %zu run%s in %.1f s\n",
            result_text(report, "verdict"), counts[VERDICT_PASS], counts[VERDICT_FAIL],
            counts[VERDICT_INVALID], run_count, run_count == 1 ? "" : "s",
            json_number_value(json_object_get(report, "wall_s")));
}
