/* Speed as ratios within one run. File cases/NAME.c defines `bool NAME_bench(struct bench *)`. */
#pragma once

#include "io/config/load.h"

struct bench {
    struct load *load;
    double yardstick_ns; /* Y: one Magic Formula curve in scalar libm, each evaluation waiting for the last */
    const char *filter;  /* run only the files whose name contains this; nullptr for all */
    size_t missed_targets;
};

/* Thread CPU time of one call of `work`: the best of several. */
double bench_best_ns(void (*work)(void *context), void *context);

/* Prints one row, in nanoseconds and in Y. A `target_y` of 0 means that there is none. */
void bench_report(struct bench *bench, const char *what, double ns, double target_y);

bool bench_run_all(struct bench *bench);
