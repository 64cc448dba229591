#include "io/config/params.h"

#include <float.h>
#include <string.h>

static bool read_curve(struct load *load, const struct node *node, const struct param *row,
                       struct param_curve *curve)
{
    if (node->kind == NODE_SCALAR) {
        curve->count = 1;
        return node_quantity(load, node, row->unit, -DBL_MAX, DBL_MAX, &curve->y[0]);
    }
    if (node->kind != NODE_LIST || node->count == 0 || node->count > PARAM_CURVE_POINTS)
        return node_fail(load, node, "expected one value, or a list of 1 to %d points [x, y]",
                         PARAM_CURVE_POINTS);
    curve->count = node->count;
    for (size_t i = 0; i < node->count; i++) {
        const struct node *point = node->items[i];
        if (!node_point(load, point, row->x_unit, row->unit, &curve->x[i], &curve->y[i]))
            return false;
        if (i > 0 && curve->x[i] <= curve->x[i - 1])
            return node_fail(load, point, "the first value must rise from point to point");
    }
    return true;
}

static bool read_series(struct load *load, const struct node *node, const struct param *row,
                        struct param_series *series)
{
    if (!node_expect(load, node, NODE_LIST))
        return false;
    double *values = ARENA_NEW(&load->arena, double, node->count);
    *series = (struct param_series){values, node->count};
    for (size_t i = 0; i < node->count; i++)
        if (!node_quantity(load, node->items[i], row->unit, -DBL_MAX, DBL_MAX, &values[i]))
            return false;
    return true;
}

static bool read_list(struct load *load, const struct node *node, const struct param *row, char *params)
{
    if (!node_expect(load, node, NODE_LIST))
        return false;
    if (node->count > row->capacity)
        return node_fail(load, node, "expected at most %zu items, not %zu", row->capacity, node->count);
    *(size_t *)(params + row->count_offset) = node->count;
    for (size_t i = 0; i < node->count; i++)
        if (!params_read(load, node->items[i], row->table, params + row->offset + i * row->table->struct_size,
                         nullptr))
            return false;
    return true;
}

bool param_read(struct load *load, const struct node *node, const struct param *row, void *params)
{
    void *member = (char *)params + row->offset;
    switch (row->kind) {
    case PARAM_NUMBER:
        return node_quantity(load, node, row->unit, row->min, row->max, member);
    case PARAM_CHOICE:
        return node_choice(load, node, row->choices, member);
    case PARAM_FLAG:
        return node_flag(load, node, member);
    case PARAM_CURVE:
        return read_curve(load, node, row, member);
    case PARAM_SERIES:
        return read_series(load, node, row, member);
    case PARAM_GROUP:
        return params_read(load, node, row->table, member, nullptr);
    case PARAM_LIST:
        return read_list(load, node, row, params);
    case PARAM_CUSTOM:
        break;
    }
    return true;
}

static bool expect_keys(struct load *load, const struct node *map, const struct param_table *table,
                        const char *const *other_keys)
{
    const char **keys = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++)
        if (*table->rows[i].key)
            *ARENA_APPEND(&load->arena, keys, count) = table->rows[i].key;
    for (; other_keys && *other_keys; other_keys++)
        *ARENA_APPEND(&load->arena, keys, count) = *other_keys;
    *ARENA_APPEND(&load->arena, keys, count) = nullptr;
    return node_expect_keys(load, map, keys);
}

bool params_read(struct load *load, const struct node *map, const struct param_table *table, void *params,
                 const char *const *other_keys)
{
    params_default(table, params);
    if (!map)
        return true;
    *(bool *)params = true;
    if (!expect_keys(load, map, table, other_keys))
        return false;
    for (const struct param *row = table->rows; row < table->rows + table->count; row++) {
        const struct node *node = node_get(map, row->key);
        if (!node && isnan(row->fallback))
            return node_fail(load, map, "\"%s\" is missing: %s%s%s", row->key, row->meaning,
                             row->unit && *row->unit ? ", in " : "", row->unit ? row->unit : "");
        if (node && !param_read(load, node, row, params))
            return false;
    }
    return true;
}

bool params_blame(struct load *load, const struct node *root)
{
    return node_blame(load, node_nearest(root, load->problem.key));
}

static void describe_values(const struct param *row, FILE *to)
{
    const char *unit = row->unit && *row->unit ? row->unit : "-";
    const double scale = strcmp(unit, "%") == 0 ? 100 : 1;
    if (row->kind == PARAM_NUMBER)
        fprintf(to, "%g to %g `%s`", row->min * scale, row->max * scale, unit);
    for (const char *const *name = row->choices; name && *name; name++)
        fprintf(to, "%s`%s`", name == row->choices ? "" : ", ", *name);
    if (row->kind == PARAM_FLAG)
        fputs("`true`, `false`", to);
    if (row->kind == PARAM_CURVE)
        fprintf(to, "`%s`, or points against `%s`", unit, *row->x_unit ? row->x_unit : "-");
    if (row->kind == PARAM_SERIES)
        fprintf(to, "list of `%s`", unit);
    if (row->kind == PARAM_LIST)
        fprintf(to, "list of up to %zu", row->capacity);

    fputs(" | ", to);
    if (isnan(row->fallback))
        fputs("required", to);
    else if (row->kind == PARAM_NUMBER && row->fallback >= row->min && row->fallback <= row->max)
        fprintf(to, "%g", row->fallback * scale);
    else if (row->choices)
        fprintf(to, "`%s`", row->choices[(int)row->fallback]);
    else if (row->kind == PARAM_FLAG)
        fputs(row->fallback != 0 ? "`true`" : "`false`", to);
}

static void describe_rows(const struct param_table *table, const char *prefix, FILE *to)
{
    for (const struct param *row = table->rows; row < table->rows + table->count; row++) {
        fprintf(to, "| `%s%s` | ", prefix, row->key);
        describe_values(row, to);
        const struct param *twin = table->rows;
        while (twin->table != row->table)
            twin++;
        const bool repeats = row->table && twin != row;
        fprintf(to, " | %s%s%s%s |\n", row->meaning, repeats ? "; keys as in `" : "",
                repeats ? twin->key : "", repeats ? "`" : "");
        if (row->table && !repeats && row->kind != PARAM_CUSTOM) {
            char inner[128];
            snprintf(inner, sizeof inner, "%.80s%.40s%s", prefix, row->key,
                     row->kind == PARAM_LIST ? ".N." : ".");
            describe_rows(row->table, inner, to);
        }
    }
}

void params_describe(const struct param_table *table, FILE *to)
{
    fputs("| key | values | default | meaning |\n|---|---|---|---|\n", to);
    describe_rows(table, "", to);
}
