/* The files of one `vplant test`. */
#pragma once

#include "analysis/suite/test_file.h"

struct suite {
    struct load *load;
    struct executor *executor;
    struct test_file **files;
    size_t file_count;
    atomic_size_t finished;
};

/* Adds a file, or the tests in and below a folder in the order of their names. Sets load->problem if it
 * fails. */
bool suite_add(struct suite *suite, const char *path);

/* Validates every file, and prints each problem to the executor's `progress`. */
bool suite_load(struct suite *suite, const char *const *overrides);

/* Offline on every core, on a bench one by one. The caller releases the report (docs/testing.md). */
json_t *suite_perform(struct suite *suite);

/* Deletes the logs of the runs that passed, and takes them out of the report. */
void suite_discard_passed_logs(json_t *report);

void suite_free(struct suite *suite);
