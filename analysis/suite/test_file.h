/* One file given to `vplant test`: a scenario, or a procedure that generates a series of them. */
#pragma once

#include "analysis/procedure/procedure.h"
#include "analysis/suite/executor.h"

struct test_file {
    /* The caller sets these, and frees `load`. */
    struct load load;
    const char *path, *name, *log_stem;
    struct executor *executor;

    const char *const *overrides;
    struct node *root;
    const struct procedure *procedure; /* nullptr for a scenario */
    void *settings;
    double *figures_si; /* one for each of the procedure's */
    struct expr *limits;
    struct run *first_run; /* loaded, and never ticked; may be nullptr after an interruption */
    json_t *result;
};

/* Whether a YAML file that was found in a folder is meant as a test. */
bool describes_test(const struct node *root);

/* Reads and validates, and plays nothing. Sets file->load.problem if it fails. */
bool test_file_load(struct test_file *file, const char *const *overrides);

/* Sets `result`, which docs/testing.md describes and the caller releases. One thread for each file. */
void test_file_perform(struct test_file *file);

/* For `vplant check`: validates a procedure file, and says what it holds. */
bool procedure_file_describe(struct load *load, const struct run_request *request, FILE *to);
