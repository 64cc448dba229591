/* Runs `vplant test` as a user would. */
#pragma once

#include "tests/support/support.h"

#include <jansson.h>

struct tested {
    struct outcome outcome;
    json_t *report; /* nullptr after exit 2 */
};

/* Logs go to the scratch folder "logs". */
struct tested run_tests(const char *const *words);
#define TESTED(...) run_tests((const char *const[]){__VA_ARGS__, nullptr})

/* A figure of the first test, in SI. */
double tested_figure(struct tested tested, const char *name);
