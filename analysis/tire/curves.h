/* Plots of tires' steady-state curves. */
#pragma once

#include "analysis/tire/measurements.h"

struct tire_comparison {
    const struct tire_set *sets; /* from tire_set_derive_alone */
    const char *const *names;
    size_t tire_count;
    const double *loads_n;
    size_t load_count;
    struct tire_point at; /* camber, speed and friction */
};

/* One line for each tire but the first, with its difference from the first; nullptr-terminated. */
const char **tire_differences(struct arena *arena, const struct tire_comparison *comparison);

/* Fx against kappa, Fy and Mz against alpha, and the friction ellipse at the middle load. */
bool tire_plot_comparison(struct load *load, const struct tire_comparison *comparison, const char *path);

/* Pure-slip data with the tire's curves at their loads, and the errors in combined slip. */
bool tire_plot_fit(struct load *load, const struct tire_set *alone, const struct tire_data *data,
                   const char *title, const char *path);
