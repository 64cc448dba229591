/* The value side of `set:`: an expression, a sine, or a table. */
#include "io/scenario/reader.h"
#include "io/text/csv_table.h"

#include <float.h>
#include <math.h>

static bool read_points(struct load *load, const struct node *list, const char *x_unit, const char *y_unit,
                        bool x_rises, struct series *series)
{
    double *x = ARENA_NEW(&load->arena, double, list->count),
           *y = ARENA_NEW(&load->arena, double, list->count);
    *series = (struct series){x, y, list->count};
    for (size_t i = 0; i < list->count; i++) {
        const struct node *point = list->items[i];
        if (!node_point(load, point, x_unit, y_unit, &x[i], &y[i]))
            return false;
        if (x_rises && i > 0 && x[i] <= x[i - 1])
            return node_fail(load, point, "the time must rise from point to point");
    }
    return list->count > 0 || node_fail(load, list, "expected at least one point");
}

static const double *read_column(struct load *load, const struct node *map, const struct csv_table *table,
                                 struct series_column column, const char *unstated_unit)
{
    const char *name = column.usual_name;
    return node_text(load, node_get(map, column.key), &name)
               ? csv_table_si(load, table, name, column.unit, unstated_unit)
               : nullptr;
}

static bool read_csv(struct load *load, const struct node *map, struct series_column x,
                     struct series_column y, bool x_rises, struct series *series)
{
    const char *path = nullptr, *unit = nullptr;
    struct csv_table table;
    if (!node_expect_keys(load, map, NAMES("csv", x.key, y.key, "unit")) || !node_require(load, map, "csv") ||
        !node_path(load, node_get(map, "csv"), &path) || !node_text(load, node_get(map, "unit"), &unit) ||
        !csv_table_load(load, path, &table))
        return false;
    /* Logs of ours state no units and are in SI; they are known by the signal's own name as a heading. */
    const bool is_our_log = x_rises && !node_get(map, y.key);
    series->x = read_column(load, map, &table, x, x_rises ? "s" : unit);
    series->y = series->x ? read_column(load, map, &table, y, !unit && is_our_log ? y.unit : unit) : nullptr;
    series->count = table.row_count;
    for (size_t i = 1; series->y && x_rises && i < series->count; i++)
        if (series->x[i] <= series->x[i - 1])
            return problem_set(
                &load->problem,
                "%s:%zu: the time must rise from row to row; sort the rows, or remove the repeat", path,
                table.lines[i]);
    return series->y && (series->count > 0 || problem_set(&load->problem, "%s has no rows of numbers", path));
}

bool read_series(struct load *load, const struct node *node, struct series_column x, struct series_column y,
                 bool x_rises, struct series *series)
{
    return node->kind == NODE_LIST ? read_points(load, node, x.unit, y.unit, x_rises, series)
                                   : read_csv(load, node, x, y, x_rises, series);
}

static bool read_table(struct load *load, const struct node *node, const struct signal *input,
                       struct waveform *table)
{
    struct series series = {};
    if (!read_series(load, node, (struct series_column){"time", "time", "s"},
                     (struct series_column){"column", input->name, input->unit}, true, &series))
        return false;
    *table = (struct waveform){.kind = WAVEFORM_TABLE,
                               .times_s = series.x,
                               .values = series.y,
                               .point_count = series.count,
                               .duration_s = series.count ? series.x[series.count - 1] : 0};
    return true;
}

static bool read_level(struct scenario_reader *reader, const struct node *node, const struct signal *input,
                       int wheel, struct expr *expr)
{
    struct load *load = reader->load;
    const char *text = nullptr;
    if (!node_text(load, node, &text))
        return false;
    if (!expr_compile(with_wheel(&load->arena, text, wheel), &reader->scenario->signals, input->enumeration,
                      input->unit, &load->arena, expr, &load->problem))
        return node_blame(load, node);
    const double value = *expr->result, slack = 1e-12 * fabs(value);
    return !expr->is_constant || (value >= input->min - slack && value <= input->max + slack) ||
           node_fail(load, node, "%.80s is out of range; expected %g to %g %s", text, input->min, input->max,
                     input->unit);
}

static bool read_sine(struct scenario_reader *reader, const struct node *map, const struct signal *input,
                      int wheel, struct waveform *sine)
{
    struct load *load = reader->load;
    const double fastest_hz = 0.25 / reader->setting->stage->step_s;
    const struct node *about = node_get(map, "about"), *cycles_node = node_get(map, "cycles"),
                      *sweep = node_get(map, "sweep_to");
    double cycles = INFINITY, final_hz = 0;
    *sine = (struct waveform){.kind = WAVEFORM_SINE, .duration_s = INFINITY};
    if (!node_expect_keys(load, map,
                          NAMES("sine", "frequency", "about", "cycles", "duration", "dwell", "sweep_to")) ||
        !node_require(load, map, "frequency") || (sweep && !node_require(load, map, "duration")) ||
        !node_quantity(load, node_get(map, "sine"), input->unit, -DBL_MAX, DBL_MAX, &sine->amplitude) ||
        !node_quantity(load, node_get(map, "frequency"), "Hz", 1e-6, fastest_hz, &sine->frequency_hz) ||
        !node_quantity(load, sweep, "Hz", 1e-6, fastest_hz, &final_hz) ||
        !node_quantity(load, cycles_node, "", 0.25, 1e9, &cycles) ||
        !node_quantity(load, node_get(map, "duration"), "s", 1e-3, 1e9, &sine->duration_s) ||
        !node_quantity(load, node_get(map, "dwell"), "s", 0, 1e9, &sine->dwell_s) ||
        (about && !read_level(reader, about, input, wheel, &sine->expr)))
        return false;
    if (cycles_node && node_get(map, "duration"))
        return node_fail(load, cycles_node, "give either `cycles` or `duration`");
    if (cycles_node)
        sine->duration_s = cycles / sine->frequency_hz + sine->dwell_s;
    if (sweep)
        sine->sweep_hzps = (final_hz - sine->frequency_hz) / sine->duration_s;
    return true;
}

bool read_waveform(struct scenario_reader *reader, const struct node *node, const struct signal *input,
                   int wheel, struct waveform *waveform)
{
    if (node->kind == NODE_SCALAR)
        return read_level(reader, node, input, wheel, &waveform->expr);
    if (node->kind == NODE_LIST || node_get(node, "csv"))
        return read_table(reader->load, node, input, waveform);
    if (node_get(node, "sine"))
        return read_sine(reader, node, input, wheel, waveform);
    if (!node_get(node, "follow"))
        return node_fail(
            reader->load, node,
            "expected a value, a list of [time, value], or a mapping with `sine`, `csv` or `follow`");
    *waveform = (struct waveform){.kind = WAVEFORM_FOLLOW, .duration_s = INFINITY};
    return node_expect_keys(reader->load, node, NAMES("follow")) &&
           read_level(reader, node_get(node, "follow"), input, wheel, &waveform->expr);
}
