/* What `vplant test` tells people and CI servers. Lines of progress may come from several threads at once. */
#pragma once

#include <jansson.h>

/* `run_name` is nullptr for a plain scenario. */
void report_retry(FILE *to, const char *test_name, const char *run_name, const json_t *invalid,
                  int next_attempt, int most_attempts);
void report_played(FILE *to, const char *test_name, const char *run_name);
void report_progress(FILE *to, const json_t *test, size_t finished, size_t count);

void report_table(FILE *to, const json_t *report);
void report_junit(FILE *to, const json_t *report);

/* An item of `measures`: "12.3 deg", or "none". */
struct figure_text {
    char text[128];
};
struct figure_text figure_text(const json_t *figure);
