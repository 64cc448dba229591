/* How well a fitted tire meets its data. */
#pragma once

#include "analysis/tire/measurements.h"

#include <stdio.h>

struct fit_report {
    const struct tire_data *data;
    const struct tire_set *set;
    enum tire_model model;
    /* A second fit, made without one load, shows how well the first carries over to loads in between. */
    struct held_out {
        const char *label; /* nullptr if there is none */
        struct tire_data rows;
        struct tire_set set;
    } held;
};

/* Makes the second fit, if the data allow one. */
void fit_report_hold_out(struct load *load, struct fit_report *report);

/* Each line starts with `margin`. */
void fit_report_print(struct arena *arena, const struct fit_report *report, const char *margin, FILE *to);
