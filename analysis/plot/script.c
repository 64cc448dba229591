#include "analysis/plot/script.h"

#include "io/text/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

constexpr int LINE_BUCKETS = 1000;
constexpr int MOST_TEXT_BYTES = 400;
constexpr int TEXT_LINE_PX = 18;

/* Okabe and Ito's palette, which colour-blind readers can tell apart. */
static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                      "#E69F00", "#56B4E9", "#000000", "#999999"};

const char *plot_colour(size_t colour)
{
    return colours[(colour - 1) % COUNT_OF(colours)];
}

static size_t or_else(size_t value, size_t fallback)
{
    return value ? value : fallback;
}

/* All but letters go as octal escapes, so that gnuplot never sees a quote, backtick or macro. Digits too, as
 * it would read one into the escape before it. */
static void write_text(const char *text, bool is_format, FILE *to)
{
    json_t *valid_utf8 = json_text(text ? text : "");
    text = json_string_value(valid_utf8);
    fputc('"', to);
    for (size_t i = 0; text[i]; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (i >= MOST_TEXT_BYTES && (byte & 0xC0) != 0x80)
            break;
        if (byte < 0x80 && isalpha(byte))
            fputc(byte, to);
        else
            fprintf(to, is_format && byte == '%' ? "%%%%" : "\\%03o", byte < ' ' ? ' ' : byte);
        if (strncmp(text + i, "&#x", 3) == 0)
            fputs("\u2060", to); /* a word joiner, or gnuplot would leave this unescaped in SVG */
    }
    fputc('"', to);
    json_decref(valid_utf8);
}

static void set_text(const char *setting, const char *text, FILE *to)
{
    fprintf(to, "set %s ", setting);
    write_text(text, false, to);
    fputc('\n', to);
}

static double x_at(const struct plot_series *series, size_t i)
{
    return series->x ? series->x[i] : (double)i;
}

static bool is_drawn(const struct plot_panel *panel, const struct plot_series *series, size_t i)
{
    return isfinite(x_at(series, i)) && isfinite(series->y[i]) && !(panel->log_y && series->y[i] <= 0);
}

static void write_point(const struct plot_panel *panel, const struct plot_series *series, size_t i, FILE *to)
{
    if (is_drawn(panel, series, i))
        fprintf(to, "%.12g %.9g", x_at(series, i), series->y[i]);
    fputc('\n', to);
}

/* A bucket of a long line is drawn by its two ends and its two extremes, in their order. */
static void write_data(const struct plot_panel *panel, const struct plot_series *series, FILE *to)
{
    const size_t width =
        series->style == PLOT_LINE && series->count > 4 * LINE_BUCKETS ? series->count / LINE_BUCKETS : 1;
    for (size_t first = 0; first < series->count; first += width) {
        const size_t end = first + width < series->count ? first + width : series->count;
        size_t low = first, high = first;
        for (size_t i = first; i < end; i++) {
            low = series->y[i] < series->y[low] || isnan(series->y[low]) ? i : low;
            high = series->y[i] > series->y[high] || isnan(series->y[high]) ? i : high;
        }
        for (size_t i = first; i < end; i++)
            if (i == first || i == low || i == high || i + 1 == end)
                write_point(panel, series, i, to);
    }
    fputs("e\n", to);
}

struct range {
    double min, max;
};

static void widen(struct range *range, double value)
{
    *range = (struct range){fmin(range->min, value), fmax(range->max, value)};
}

static void widen_to(struct range *range, double width)
{
    const double missing = width - (range->max - range->min);
    if (missing > 0 && isfinite(missing))
        *range = (struct range){range->min - missing / 2, range->max + missing / 2};
}

/* gnuplot refuses a range that is empty or has no width. */
static void set_range(char axis, struct range range, double margin, bool logarithmic, FILE *to)
{
    if (range.min > range.max)
        range = (struct range){1, 1};
    const double size = fmax(fabs(range.min), fabs(range.max)), width = range.max - range.min;
    const double pad = width > 1e-8 * size ? margin * width : size > 0 ? 0.1 * size : 1;
    fprintf(to, "set %crange [%.12e:%.12e]\n", axis, logarithmic ? range.min / 2 : range.min - pad,
            logarithmic ? range.max * 2 : range.max + pad);
}

static void set_ranges(const struct plot_panel *panel, FILE *to)
{
    const bool fixed_x = panel->x_min < panel->x_max;
    struct range x = {INFINITY, -INFINITY}, y = x;
    double x_margin = 0;
    for (const struct plot_series *series = panel->series; series != panel->series + panel->series_count;
         series++) {
        for (size_t i = 0; i < series->count; i++) {
            if (!is_drawn(panel, series, i) ||
                (fixed_x && (x_at(series, i) < panel->x_min || x_at(series, i) > panel->x_max)))
                continue;
            widen(&x, x_at(series, i));
            widen(&y, series->y[i]);
        }
        if (series->style == PLOT_BARS && !panel->log_y)
            widen(&y, 0);
        if (series->style == PLOT_BARS && series->count > 1)
            x_margin = fmax(x_margin, 0.6 / (double)(series->count - 1));
        if (series->style == PLOT_POINTS || panel->equal_scales)
            x_margin = fmax(x_margin, 0.03);
    }
    widen_to(&x, panel->least_span);
    widen_to(&y, panel->least_span);
    /* A straight path would otherwise flatten the panel to a line. */
    if (panel->equal_scales) {
        widen_to(&y, 0.42 * (x.max - x.min));
        widen_to(&x, y.max - y.min);
    }
    set_range('x', fixed_x ? (struct range){panel->x_min, panel->x_max} : x, fixed_x ? 0 : x_margin, false,
              to);
    set_range('y', y, 0.06, panel->log_y, to);
    fputs(panel->log_y ? "set logscale y\n" : "", to);
}

static void write_series_style(const struct plot_series *series, size_t place, FILE *to)
{
    static const char *const styles[] = {
        [PLOT_LINE] = "lines lw 1.6", [PLOT_POINTS] = "points pt 7 ps 0.5", [PLOT_BARS] = "boxes"};
    fprintf(to, ", '-' using 1:2 with %s dt %zu lc rgb '%s' title ", styles[series->style],
            series->dash ? 2 + (series->dash - 1) % 4 : 1, plot_colour(or_else(series->colour, place + 1)));
    write_text(series->label, false, to);
}

static void write_panel(const struct plot_panel *panel, FILE *to)
{
    fputs("unset object; unset logscale; set xtics autofreq\n", to);
    fprintf(to, "set size %s; set key %s\n", panel->equal_scales ? "ratio -1" : "noratio",
            panel->legend_left     ? "top left Left reverse"
            : panel->legend_centre ? "center center Left reverse"
                                   : "top right Right noreverse");
    set_text("title", panel->title, to);
    set_text("xlabel", panel->x_label, to);
    set_text("ylabel", panel->y_label, to);
    set_ranges(panel, to);
    for (size_t i = 0; panel->categories && panel->categories[i]; i++) {
        fputs(i ? "set xtics add (" : "set xtics (", to);
        write_text(panel->categories[i], true, to);
        fprintf(to, " %zu)\n", i);
    }
    for (size_t i = 0; i < panel->span_count; i++)
        if (isfinite(panel->spans[i].from) && isfinite(panel->spans[i].to))
            fprintf(to,
                    "set object rect from %.12e, graph 0 to %.12e, graph 1 behind fc rgb '#F8DCD4' fs solid "
                    "border rgb '#F0B8A8'\n",
                    panel->spans[i].from, panel->spans[i].to);
    fputs("plot NaN notitle", to); /* which lets a panel be empty */
    for (size_t i = 0; i < panel->series_count; i++)
        write_series_style(&panel->series[i], i, to);
    fputc('\n', to);
    for (size_t i = 0; i < panel->series_count; i++)
        write_data(panel, &panel->series[i], to);
}

static size_t count_heading_lines(const struct plot_figure *figure)
{
    size_t count = 0;
    while (figure->notes && figure->notes[count])
        count++;
    return count + (figure->title != nullptr);
}

static void write_heading(const struct plot_figure *figure, double height_px, int font_size, FILE *to)
{
    size_t note = 0;
    for (size_t line = 0; line < count_heading_lines(figure); line++) {
        const bool is_title = line == 0 && figure->title;
        fputs("set label ", to);
        write_text(is_title || !figure->notes ? figure->title : figure->notes[note++], false, to);
        fprintf(to, " at screen 0.5, screen %.5f center font 'sans-serif%s,%d'\n",
                1 - ((double)line + 0.8) * TEXT_LINE_PX / height_px, is_title ? ":Bold" : "", font_size);
    }
}

void plot_script_write(const struct plot_figure *figure, bool png, FILE *to)
{
    const size_t columns = or_else(figure->columns, 1),
                 rows = or_else((figure->panel_count + columns - 1) / columns, 1);
    const size_t panel_px = or_else(figure->panel_height_px, 260),
                 height_px = rows * panel_px + count_heading_lines(figure) * TEXT_LINE_PX;
    const int font_size = png ? 9 : 12; /* the same size: one is in points, the other in pixels */
    fprintf(to,
            "set encoding utf8\nset terminal %s size %zu,%zu noenhanced background 'white' font "
            "'sans-serif,%d' %s\n",
            png ? "pngcairo" : "svg", or_else(figure->width_px, 960), height_px, font_size,
            png ? "" : "dynamic");
    fputs("set grid lt 1 lc rgb '#E4E4E4'; set border lc rgb '#606060'; set tics nomirror textcolor rgb "
          "'#303030'\n"
          "set style fill solid 0.8 noborder; set boxwidth 0.8 relative; set key samplen 2.5\n"
          "set lmargin 11; set rmargin 3; set title offset 0,-0.6; set multiplot\n"
          "set xtics offset 0,0.3; set xlabel offset 0,0.8; set ylabel offset 0.8,0\n",
          to);
    write_heading(figure, (double)height_px, font_size, to);
    const double panel_width = 1 / (double)columns, panel_height = (double)panel_px / (double)height_px;
    for (size_t i = 0; i < figure->panel_count; i++) {
        const size_t rows_below = rows - 1 - i / columns;
        fprintf(to, "set size %.5f,%.5f; set origin %.5f,%.5f\n", panel_width, panel_height,
                (double)(i % columns) * panel_width, (double)rows_below * panel_height);
        write_panel(&figure->panels[i], to);
        fputs("unset label\n", to);
    }
    fputs("unset multiplot; reset\n", to);
}
