/* A sweep's file: the cases that it stands for, and how each is run. docs/sweeps.md describes it. */
#pragma once

#include "analysis/sweep/factor.h"
#include "io/run/run.h"

struct plan {
    struct load *load;
    struct run_request request;
    struct node *run_root;
    struct factor *factors; /* the grid's, then the random ones */
    size_t factor_count;
    size_t *setting_order; /* of the factors: a whole before its parts */
    size_t sample_count, case_count;
    struct plan_measure {
        const char *name;
        struct shown_unit unit;
    } *measures;
    size_t measure_count;
    const char *fingerprint; /* of the files' contents, the overrides, and the code that gives the results */
};

/* Loads some of the cases too, so that a wrong key or file stops the sweep before it starts. Overrides that
 * start with `run.` go to the run file. */
bool plan_load(struct load *load, const char *path, const char *const *overrides, struct plan *plan);

/* Cases count from 0. The last key of the grid changes fastest, and each of its points gets the same samples.
 */
struct level plan_level(const struct plan *plan, size_t case_index, size_t factor);

/* A case that could not be loaded has one more verdict than a run. */
enum { VERDICT_REFUSED = VERDICT_INVALID + 1, VERDICT_COUNT };
const char *case_verdict_name(int verdict);

struct case_result {
    int verdict;
    const char *reason; /* the first; nullptr until the case has been run */
    double *measures;   /* SI; NaN where there is none */
};

/* Any thread. `load` starts empty, and holds the result. */
struct case_result plan_run_case(const struct plan *plan, size_t case_index, struct load *load);
