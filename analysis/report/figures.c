/* The parts of a report that gnuplot draws. */
#include "analysis/plot/plot.h"
#include "analysis/report/page.h"
#include "plant/signal/unit.h"

#include <math.h>
#include <string.h>

constexpr int WIDTH_PX = 560;
constexpr int HEIGHT_PX = 240;
constexpr int PLANE_HEIGHT_PX = 300;
enum { PIECE_POINTS = 4000 }; /* a plot thins longer series by y alone */
constexpr int BINS_PER_DECADE = 6;
constexpr int LEAST_DECADE = -2;

/* The palette's places for a chart's lines: the fifth, which stands for the whole car, is black. */
static const size_t line_colours[CHART_LINES_MAX] = {1, 2, 3, 4, 7};

struct drawing {
    struct plot_panel panel;
    struct plot_series *series;
    const char *title;
    const char *keys;    /* markup */
    const char *section; /* that begins with it, or nullptr */
    size_t height_px;
    bool any_nonzero;
};

static void add_key(const struct page *page, struct drawing *drawing, const char *colour, size_t dash,
                    const char *markup)
{
    static const char *const patterns[] = {"none", "4,6", "1.5,4", "8,4,2,4", "9,4,1,4,1,4"};
    drawing->keys =
        arena_printf(&page->load->arena,
                     "%s<span class=\"key\"><svg viewBox=\"0 0 30 6\"><path d=\"M0 3H30\" stroke=\"%s\" "
                     "stroke-width=\"2.5\" stroke-dasharray=\"%s\"/></svg>%s</span>",
                     drawing->keys, colour, patterns[dash], markup);
}

static void add_series(const struct page *page, struct drawing *drawing, struct plot_series series)
{
    *ARENA_APPEND(&page->load->arena, drawing->series, drawing->panel.series_count) = series;
    drawing->panel.series = drawing->series;
}

static void open_section(const struct page *page, const char *title, bool has_marks)
{
    fprintf(page->to, "<h2>%s</h2>\n%s<div class=\"figures\">\n", title,
            has_marks ? "<p class=\"soft\">Red bands mark the injected faults, failed checks and gaps in the "
                        "<a href=\"#timeline\">timeline</a>.</p>\n"
                      : "");
}

/* The first begins a section. */
static bool write_drawings(const struct page *page, const struct drawing *drawings, size_t count)
{
    struct plot_figure *figures = ARENA_NEW(&page->load->arena, struct plot_figure, count);
    for (size_t i = 0; i < count; i++)
        figures[i] = (struct plot_figure){.panels = &drawings[i].panel,
                                          .panel_count = 1,
                                          .width_px = WIDTH_PX,
                                          .panel_height_px = drawings[i].height_px};
    const char **svgs = plot_svgs(page->load, figures, count);
    if (!svgs)
        return false;
    bool marks_explained = false;
    for (size_t i = 0; i < count; i++) {
        const struct drawing *drawing = &drawings[i];
        if (drawing->section) {
            fputs(i ? "</div>\n" : "", page->to);
            open_section(page, drawing->section, drawing->panel.span_count && !marks_explained);
            marks_explained |= drawing->panel.span_count > 0;
        }
        fprintf(page->to, "<figure><figcaption><b>%s</b>%s</figcaption>\n%s</figure>\n",
                page_text(page, drawing->title), drawing->keys, svgs[i]);
    }
    fputs("</div>\n", page->to);
    return true;
}

static double size_of_unit(const char *text)
{
    struct unit unit;
    struct problem unknown;
    return text && unit_parse(text, &unit, &unknown) ? unit.to_si : 1;
}

static const char *spelled(const char *unit)
{
    return strcmp(unit, "m/s^2") == 0 ? "m/s\u00B2" : strcmp(unit, "N*m") == 0 ? "N\u00B7m" : unit;
}

static void add_curve(const struct page *page, struct drawing *drawing, const struct chart *chart,
                      const struct thinned *curve, size_t colour, size_t dash)
{
    const struct points points =
        thinned_points(curve, size_of_unit(chart->x_unit), size_of_unit(chart->unit), &page->load->arena);
    for (size_t i = 0; i < points.count; i++)
        drawing->any_nonzero |= points.y[i] != 0;
    for (size_t first = 0; first < points.count; first += PIECE_POINTS - 1)
        add_series(page, drawing,
                   (struct plot_series){.x = points.x + first,
                                        .y = points.y + first,
                                        .count = points.count - first < PIECE_POINTS ? points.count - first
                                                                                     : PIECE_POINTS,
                                        .colour = colour,
                                        .dash = dash});
}

/* Colours tell the lines apart, and dashes the logs. Where there is one line, the logs get the colours. */
static void add_lines(const struct page *page, struct drawing *drawing, size_t index)
{
    const struct chart *chart = &page->scope.charts[index];
    const bool colour_by_log = page->log_count > 1 && !chart->lines[1].signal;
    for (size_t line = 0; line < CHART_LINES_MAX; line++) {
        const size_t before = drawing->panel.series_count;
        for (size_t log = 0; log < page->log_count; log++)
            add_curve(page, drawing, chart, &page->logs[log].curves[index][line],
                      line_colours[colour_by_log ? log : line], colour_by_log ? 0 : log);
        if (!colour_by_log && !chart->x_signal && drawing->panel.series_count > before)
            add_key(page, drawing, plot_colour(line_colours[line]), 0,
                    page_text(page, chart->lines[line].label));
    }
    if (page->log_count > 1 && !colour_by_log)
        drawing->keys = arena_printf(&page->load->arena, "%s<hr>", drawing->keys);
    for (size_t log = 0; page->log_count > 1 && log < page->log_count; log++)
        add_key(page, drawing, colour_by_log ? plot_colour(line_colours[log]) : "#777",
                colour_by_log ? 0 : log, page->labels[log]);
}

/* As its text states it: a fault's `, for 0.5 s`, or a gap's ` to 9.5 s:`. Else 0. */
static double duration_s(const struct digest_note *note)
{
    const bool is_gap = note->kind == NOTE_GAP;
    const char *key = is_gap ? " s to " : ", for ";
    const char *place = is_gap || note->kind == NOTE_FAULT ? strstr(note->text, key) : nullptr;
    char text[64] = "";
    if (place)
        sscanf(place + strlen(key), "%63[^,:]", text);
    double seconds;
    struct problem none;
    return quantity_parse(text, "s", &seconds, &none) ? seconds - (is_gap ? note->time_s : 0) : 0;
}

/* The time axis that all charts share, with faults, gaps and failed checks marked. */
static struct plot_panel time_axis(const struct page *page)
{
    struct plot_panel axis = {.x_label = "time (s)", .x_min = INFINITY, .x_max = -INFINITY};
    struct plot_span *marks = nullptr;
    for (const struct digest *log = page->logs; log < page->logs + page->log_count; log++) {
        axis.x_min = fmin(axis.x_min, log->first_s);
        axis.x_max = fmax(axis.x_max, log->last_s);
        for (const struct digest_note *note = log->notes; note < log->notes + log->note_count; note++)
            if (digest_note_is_marked(note))
                *ARENA_APPEND(&page->load->arena, marks, axis.span_count) =
                    (struct plot_span){note->time_s, note->time_s + duration_s(note)};
    }
    for (size_t i = 0; i < axis.span_count; i++) {
        const double least_s = 3 * (axis.x_max - axis.x_min) / WIDTH_PX;
        marks[i].from = fmin(marks[i].from, axis.x_max - least_s);
        marks[i].to = fmin(fmax(marks[i].to, marks[i].from + least_s), axis.x_max);
    }
    axis.spans = marks;
    return axis;
}

bool page_charts(const struct page *page)
{
    const struct plot_panel axis = time_axis(page);
    const char *due_section = nullptr;
    struct drawing *drawings = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < page->scope.chart_count; i++) {
        const struct chart *chart = &page->scope.charts[i];
        struct drawing drawing = {.panel = axis,
                                  .title = chart->title,
                                  .keys = "",
                                  .height_px = chart->x_signal ? PLANE_HEIGHT_PX : HEIGHT_PX};
        if (chart->x_signal)
            drawing.panel = (struct plot_panel){
                .x_label = arena_printf(&page->load->arena, "%s (%s)", chart->x_title, chart->x_unit),
                .equal_scales = chart->same_scale};
        drawing.panel.y_label =
            chart->x_signal ? arena_printf(&page->load->arena, "%s (%s)", chart->lines[0].label, chart->unit)
                            : spelled(chart->unit);
        drawing.panel.least_span = chart->is_chosen ? 0 : 1;
        add_lines(page, &drawing, i);
        due_section = chart->section ? chart->section : due_section;
        if (!drawing.panel.series_count || (chart->only_if_used && !drawing.any_nonzero))
            continue;
        drawing.section = due_section;
        due_section = nullptr;
        *ARENA_APPEND(&page->load->arena, drawings, count) = drawing;
    }
    if (count)
        return write_drawings(page, drawings, count);
    fputs("<p>The log holds none of the signals that a report draws. Name others with "
          "<code>--signals</code>, or recover them with <code>vplant replay --log</code>.</p>\n",
          page->to);
    return true;
}

/* The x axis is logarithmic by its labels: one for each decade. */
static struct drawing histogram_of(const struct page *page, const char *key, const char *title)
{
    static const char *const decades[] = {"10 ns", "100 ns", "1 \u00B5s", "10 \u00B5s", "100 \u00B5s",
                                          "1 ms",  "10 ms",  "100 ms",    nullptr};
    enum { BINS = (COUNT_OF(decades) - 2) * BINS_PER_DECADE };
    struct drawing drawing = {.panel = {.y_label = "ticks",
                                        .x_label = "the end bars hold all beyond them",
                                        .categories = decades,
                                        .x_max = (double)BINS / BINS_PER_DECADE,
                                        .log_y = true},
                              .title = title,
                              .keys = "",
                              .height_px = HEIGHT_PX};
    for (size_t log = 0; log < page->log_count; log++) {
        const json_t *buckets = json_object_get(
            json_object_get(json_object_get(page->logs[log].summary, "timing"), key), "histogram");
        double *x = ARENA_NEW(&page->load->arena, double, 5 * BINS);
        double *y = ARENA_NEW(&page->load->arena, double, 5 * BINS);
        double counts[BINS] = {};
        for (size_t i = 0; i < json_array_size(buckets); i++) {
            const json_t *bucket = json_array_get(buckets, i);
            const double bin =
                (log10(json_number_value(json_array_get(bucket, 0))) - LEAST_DECADE) * BINS_PER_DECADE;
            counts[(size_t)fmin(fmax(bin, 0), BINS - 1)] += json_number_value(json_array_get(bucket, 1));
        }
        /* Each bar is an outline, so that the logs don't hide each other. */
        for (size_t i = 0; i < 5 * BINS; i++) {
            const size_t bin = i / 5;
            const size_t corner = i % 5;
            x[i] = ((double)bin + (corner < 2 ? 0.1 : 0.9)) / BINS_PER_DECADE;
            y[i] = corner == 4 || counts[bin] <= 0 ? NAN : corner == 0 || corner == 3 ? 0.5 : counts[bin];
        }
        add_series(page, &drawing,
                   (struct plot_series){.x = x, .y = y, .count = 5 * BINS, .colour = line_colours[log]});
        if (page->log_count > 1 && buckets)
            add_key(page, &drawing, plot_colour(line_colours[log]), 0, page->labels[log]);
    }
    return drawing;
}

bool page_timing(const struct page *page)
{
    bool any = false;
    for (size_t log = 0; log < page->log_count; log++)
        any |= json_object_get(page->logs[log].summary, "timing") != nullptr;
    if (!any)
        return true;
    struct drawing drawings[] = {histogram_of(page, "release_jitter_us", "How late each tick began"),
                                 histogram_of(page, "tick_us", "How long each tick took")};
    drawings[0].section = "Real time";
    const bool drawn = write_drawings(page, drawings, COUNT_OF(drawings));
    page_timing_table(page);
    return drawn;
}
