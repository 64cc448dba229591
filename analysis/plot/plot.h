/* Figures, drawn by gnuplot as a separate program. Every text here is drawn as it is, and may be nullptr. A
 * figure takes some tens of milliseconds. Zeroed members give sensible defaults. */
#pragma once

#include "io/config/load.h"

enum plot_style { PLOT_LINE, PLOT_POINTS, PLOT_BARS };

/* A point that is not finite leaves a gap. A long line is thinned, keeping its extremes. */
struct plot_series {
    enum plot_style style;
    const char *label;   /* nullptr keeps it out of the legend */
    const double *x, *y; /* without x, the points stand at 0, 1, ... */
    size_t count;
    size_t colour; /* from 1; 0 for the series' place in its panel */
    size_t dash;   /* 0 for a solid line, else one of four patterns */
};

/* A shaded range of x, such as a time in which a check failed. */
struct plot_span {
    double from, to;
};

struct plot_panel {
    const char *title, *x_label, *y_label;
    const struct plot_series *series;
    size_t series_count;
    const struct plot_span *spans;
    size_t span_count;
    const char *const *categories; /* nullptr-terminated names for x = 0, 1, ... */
    double x_min, x_max;           /* equal to fit the data */
    double least_span; /* of each axis that fits the data, so that rounding noise doesn't fill the panel */
    bool log_y, equal_scales, legend_left, legend_centre;
};

struct plot_figure {
    const char *title;
    const char *const *notes; /* nullptr-terminated lines under the title */
    const struct plot_panel *panels;
    size_t panel_count;
    size_t columns; /* panels in one column share their left margin, so that time axes line up */
    size_t width_px, panel_height_px;
};

/* Checks that `path` ends in .svg or .png, for callers that want to know before they start work. */
bool plot_check_path(struct load *load, const char *path);

/* Writes through io/text/output.h. */
bool plot_write(struct load *load, const struct plot_figure *figure, const char *path);

/* An <svg> element of each, for an HTML page, in load->arena; nullptr on failure. They are drawn together,
 * since gnuplot takes longer to start than to draw. */
const char **plot_svgs(struct load *load, const struct plot_figure *figures, size_t count);

/* `#RRGGBB` for a series' colour, from 1, for legends outside the figure. */
const char *plot_colour(size_t colour);
