/* Which keys matter: the share of an outcome's variance that each explains alone (its first-order Sobol
 * index). Invalid and refused cases are left out. */
#pragma once

#include "analysis/sweep/plan.h"

/* A measure, or whether a case fails. */
struct sensitivity {
    const char *name, *unit;
    size_t case_count; /* that have a value */
    double min, mean, max;
    struct effect {
        const char *key;
        size_t factor;
        double share;
        double correlation; /* with the key's value; NaN if that is no number */
    } *effects;             /* the largest first */
    size_t effect_count;    /* 0 if the outcome never changes */
};

struct sensitivities {
    struct sensitivity *items;
    size_t count;
};

/* The result lives in plan->load. */
struct sensitivities sensitivities_find(const struct plan *plan, const struct case_result *results);

void sensitivities_print(struct sensitivities all, FILE *to);

/* Every effect, as CSV. */
void sensitivities_write(struct sensitivities all, struct arena *arena, FILE *to);

/* Writes no file if no outcome changes. */
bool sensitivities_plot(struct sensitivities all, struct load *load, const char *path);
