/* The runs of one test file: played by its executor, retried, and listed in its result. */
#pragma once

#include "analysis/suite/test_file.h"

/* A procedure file hands these on to each scenario: the first as they are, the second after its own. */
#define SETTING_KEYS BENCH_KEYS, "road"
#define ADDED_KEYS "takes", "events", "measures", "checks"

/* The result is borrowed from the file's `runs`. */
const json_t *performance_of_scenario(struct test_file *file);

/* With `only_loads` it goes as far as the first scenario, which becomes file->first_run and is not played. */
void performance_of_procedure(struct test_file *file, const struct run *car, bool only_loads);
