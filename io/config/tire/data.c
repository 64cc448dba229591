#include "io/config/tire/data.h"

#include "io/text/csv_table.h"
#include "plant/signal/unit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const tire_column_names[] = {"fz", "kappa", "alpha", "gamma", "vx", "fx", "fy", "mz", nullptr};

/* A right angle rounded up, as in 1.571, is still one. */
constexpr double RIGHT_ANGLE_RAD = 1.572;

static const struct column_kind {
    const char *headings[7]; /* in lower case; a space stands for any separator or none */
    const char *unit;
    double absent, limit;
} kinds[TIRE_COLUMN_COUNT] = {
    [TIRE_FZ] = {{"fz", "load", "vertical load", "normal load", "vertical force", "normal force"},
                 "N",
                 NAN,
                 1e8},
    [TIRE_KAPPA] = {{"kappa", "slip ratio", "longitudinal slip", "slip", "sr", "sl"}, "", 0, 1e6},
    [TIRE_ALPHA] = {{"alpha", "slip angle", "sa"}, "rad", 0, RIGHT_ANGLE_RAD},
    [TIRE_CAMBER] = {{"gamma", "camber", "camber angle", "inclination", "inclination angle", "ia"},
                     "rad",
                     0,
                     RIGHT_ANGLE_RAD},
    [TIRE_SPEED] = {{"vx", "speed", "v"}, "m/s", TIRE_USUAL_SPEED_MPS, 1000},
    [TIRE_FX] = {{"fx", "longitudinal force"}, "N", NAN, 1e9},
    [TIRE_FY] = {{"fy", "lateral force", "side force"}, "N", NAN, 1e9},
    [TIRE_MZ] = {{"mz", "aligning torque", "aligning moment"}, "N*m", NAN, 1e9},
};

/* Whether `name` is the heading, alone or followed by a unit as in `alpha_deg`. */
static bool is_heading(const char *name, const char *heading)
{
    for (; *heading; heading++) {
        if (*heading == ' ')
            name += strspn(name, " _-");
        else if (tolower((unsigned char)*name++) != *heading)
            return false;
    }
    struct unit unit;
    return !*name || (strchr("_ ", *name) && !*unit_scan(name + 1, &unit));
}

static bool is_of_kind(const char *name, const struct column_kind *kind)
{
    for (const char *const *heading = kind->headings; *heading; heading++)
        if (is_heading(name, *heading))
            return true;
    return false;
}

static bool find_heading(struct load *load, const struct csv_table *table, int column, const char **found)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        if (!is_of_kind(name, &kinds[column]))
            continue;
        if (*found)
            return problem_set(&load->problem,
                               "%s:%zu: both \"%s\" and \"%s\" could be %s; choose one with --column "
                               "%s=NAME, or rename the other",
                               table->path, table->header_line, *found, name, tire_column_names[column],
                               tire_column_names[column]);
        *found = name;
    }
    return true;
}

/* The unit in a heading like `kappa_pct`, where a ratio's own lack of a unit would hide it. */
static bool states_unit(const struct csv_column *column)
{
    const char *word = csv_last_word(column->name);
    struct unit unit;
    return column->unit || (word && !*unit_scan(word, &unit));
}

static void allow_gaps(struct load *load, const struct csv_table *table, const char *heading)
{
    const struct csv_column *column = csv_table_find(table, heading);
    if (!column || !column->first_bad_line || *column->first_bad_cell)
        return;
    size_t gaps = 0;
    for (size_t row = 0; row < table->row_count; row++)
        gaps += isnan(column->values[row]) != 0;
    load_warn(load, "%s:%zu: column \"%s\" has no number in %zu rows, which count as not measured",
              table->path, column->first_bad_line, column->name, gaps);
    table->columns[column - table->columns].first_bad_line = 0;
}

static bool read_column(struct load *load, const struct csv_table *table,
                        const struct tire_data_format *format, int column, struct tire_data *data,
                        const double **values)
{
    const char *heading = format->heading[column];
    if (!heading && !find_heading(load, table, column, &heading))
        return false;
    if (!heading && column != TIRE_FZ)
        return true;
    heading = heading ? heading : "fz_n";
    if (column >= TIRE_FX && format->force_gaps)
        allow_gaps(load, table, heading);
    *values = csv_table_si(load, table, heading, kinds[column].unit, format->unit[column]);
    if (!*values)
        return false;
    data->has[column] = true;
    if (column == TIRE_KAPPA)
        data->states_kappa_unit = format->unit[column] || states_unit(csv_table_find(table, heading));
    for (size_t row = 0; row < table->row_count; row++)
        if (fabs((*values)[row]) > kinds[column].limit)
            return problem_set(&load->problem,
                               "%s:%zu: column \"%s\": %g %s is beyond +-%.3g; check the column's unit",
                               table->path, table->lines[row], heading, (*values)[row], kinds[column].unit,
                               kinds[column].limit);
    return true;
}

void tire_data_append(struct arena *arena, struct tire_data *data, struct tire_point point,
                      struct tire_point_forces forces)
{
    data->forces = arena_grow(arena, data->forces, data->count, sizeof forces);
    data->forces[data->count] = forces;
    *ARENA_APPEND(arena, data->points, data->count) = point;
}

/* A misspelt heading would otherwise pass for a slip or camber of zero. */
static void warn_of_unread_columns(struct load *load, const struct csv_table *table,
                                   const struct tire_data_format *format, const struct tire_data *data)
{
    const char *unread = "", *assumed = "";
    for (size_t i = 0; i < table->column_count && strlen(unread) < 200; i++) {
        bool known = !*table->columns[i].name;
        for (int column = 0; column < TIRE_COLUMN_COUNT; column++)
            known |= format->heading[column]
                         ? csv_table_find(table, format->heading[column]) == &table->columns[i]
                         : is_of_kind(table->columns[i].name, &kinds[column]);
        if (!known)
            unread = arena_printf(&load->arena, "%s \"%s\"", unread, table->columns[i].name);
    }
    for (int column = TIRE_KAPPA; column < (format->points_only ? TIRE_FX : TIRE_COLUMN_COUNT); column++)
        if (!data->has[column])
            assumed = arena_printf(&load->arena, "%s %s", assumed, tire_column_names[column]);
    if (*unread && *assumed)
        load_warn(load, "%s:%zu: columns not understood:%s; not found:%s", table->path, table->header_line,
                  unread, assumed);
}

bool tire_data_load(struct load *load, const char *path, const struct tire_data_format *format,
                    struct tire_data *data)
{
    struct csv_table table;
    const double *columns[TIRE_COLUMN_COUNT] = {};
    if (!csv_table_load(load, path, &table))
        return false;
    if (format->force_gaps) /* allow_gaps changes them */
        table.columns = memcpy(ARENA_NEW(&load->arena, struct csv_column, table.column_count), table.columns,
                               table.column_count * sizeof *table.columns);
    memset(data->has, 0, sizeof data->has);
    data->lines = table.lines;
    for (int column = 0; column < (format->points_only ? TIRE_FX : TIRE_COLUMN_COUNT); column++)
        if (!read_column(load, &table, format, column, data, &columns[column]))
            return false;
    if (!data->has[TIRE_KAPPA] && !data->has[TIRE_ALPHA])
        return problem_set(&load->problem,
                           "%s:%zu: no column holds a slip; name them like kappa and alpha_deg", path,
                           table.header_line);
    warn_of_unread_columns(load, &table, format, data);
    for (size_t row = 0; row < table.row_count; row++) {
        double v[TIRE_COLUMN_COUNT];
        for (int column = 0; column < TIRE_COLUMN_COUNT; column++)
            v[column] = !columns[column]         ? kinds[column].absent
                        : format->negate[column] ? 0 - columns[column][row]
                                                 : columns[column][row];
        tire_data_append(
            &load->arena, data,
            (struct tire_point){v[TIRE_FZ], v[TIRE_KAPPA], v[TIRE_ALPHA], v[TIRE_CAMBER], v[TIRE_SPEED], 1},
            (struct tire_point_forces){.fx_n = v[TIRE_FX], .fy_n = v[TIRE_FY], .mz_nm = v[TIRE_MZ]});
    }
    return true;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double member_of(const struct tire_point *point, size_t offset)
{
    return *(const double *)((const char *)point + offset);
}

struct param_series tire_data_distinct(struct arena *arena, const struct tire_data *data, size_t offset)
{
    double *values = ARENA_NEW(arena, double, data->count);
    size_t count = 0;
    for (size_t i = 0; i < data->count; i++)
        values[i] = member_of(&data->points[i], offset);
    qsort(values, data->count, sizeof *values, compare_doubles);
    for (size_t i = 0; i < data->count; i++)
        if (count == 0 || values[i] != values[count - 1])
            values[count++] = values[i];
    return (struct param_series){values, count};
}

size_t tire_data_place(const struct param_series *distinct, double value)
{
    const double *found = bsearch(&value, distinct->values, distinct->count, sizeof value, compare_doubles);
    return (size_t)(found - distinct->values);
}
