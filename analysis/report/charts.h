/* Which signals a report draws, and how. */
#pragma once

#include <stddef.h>

enum { CHART_LINES_MAX = 5 };

struct chart {
    const char *section; /* that it starts; else nullptr */
    const char *title;
    const char *unit; /* as shown */
    struct chart_line {
        const char *signal, *label;
    } lines[CHART_LINES_MAX];
    /* Against time unless these are set. */
    const char *x_signal, *x_title, *x_unit;
    bool is_chosen; /* by the user, so its usual size is unknown */
    bool same_scale;
    bool only_if_used; /* left out while all its signals are zero */
};

extern const struct chart usual_charts[];
extern const size_t usual_chart_count;
