#include "io/config/tire.h"

#include "io/config/params.h"
#include "io/config/tire/grid.h"
#include "io/config/tire/tir.h"
#include "plant/tire/sample.h"

#include <string.h>

#define COMMON_KEYS "model", "side", "relaxation_length"

/* Files may name files; a loop must end. */
enum { DEEPEST_FILE = 8 };

static bool read_nested(struct load *load, const struct node *node, int depth, struct tire_params *tire);

static bool is_sound(struct load *load, const struct tire_params *tire)
{
    struct tire_set set;
    return tire_set_derive_alone(tire, &set, &load->problem);
}

static bool load_nested(struct load *load, const char *path, int depth, struct tire_params *tire)
{
    if (path_has_extension(path, ".tir")) {
        if (!tir_load(load, path, tire, &(struct tir_ignored){}))
            return false;
    } else if (path_has_extension(path, ".csv")) {
        if (!tire_grid_load(load, path, tire))
            return false;
    } else {
        const struct node *root = node_load(load, path);
        return root && node_expect(load, root, NODE_MAP) && read_nested(load, root, depth + 1, tire);
    }
    return is_sound(load, tire) || problem_prefix(&load->problem, "%s: ", path);
}

static bool read_common(struct load *load, const struct node *map, struct tire_params *tire)
{
    const struct param *row;
    double *length_m = params_find(&tire_params_table, tire, "relaxation_length", &row);
    return node_choice(load, node_get(map, "side"), tire_side_names, &tire->side) &&
           node_quantity(load, node_get(map, row->key), row->unit, row->min, row->max, length_m);
}

/* Single values in the mapping replace those that its file gave. */
static bool read_changes(struct load *load, const struct node *map, struct tire_params *tire)
{
    const struct tire_model_params own = tire_model_params(tire);
    const char **keys = ARENA_NEW(&load->arena, const char *, own.table->count + 5);
    memcpy(keys, NAMES(COMMON_KEYS, "file"), 4 * sizeof *keys);
    size_t key_count = 4;
    for (const struct param *row = own.table->rows; row < own.table->rows + own.table->count; row++) {
        const struct node *node = node_get(map, row->key);
        if (row->kind != PARAM_NUMBER && row->kind != PARAM_FLAG && row->kind != PARAM_CHOICE)
            continue;
        keys[key_count++] = row->key;
        if (node && !param_read(load, node, row, own.params))
            return false;
    }
    return node_expect_keys(load, map, keys);
}

static bool read_from_file(struct load *load, const struct node *map, int depth, struct tire_params *tire)
{
    if (!node_expect(load, node_get(map, "file"), NODE_SCALAR) ||
        !read_nested(load, node_get(map, "file"), depth, tire))
        return false;
    int model = tire->model;
    if (!node_choice(load, node_get(map, "model"), tire_model_names, &model))
        return false;
    if (model != tire->model)
        return node_fail(
            load, node_get(map, "model"),
            "the file holds a tire of model \"%s\"; to tabulate a tire, name it under \"source\"",
            tire_model_names[tire->model]);
    return read_changes(load, map, tire);
}

static bool read_sampled(struct load *load, const struct node *map, int depth, struct tire_params *tire)
{
    struct sampling_params sampling;
    struct tire_params source;
    struct tire_set set;
    if (!params_read(load, map, &sampling_params_table, &sampling, NAMES(COMMON_KEYS, "source")) ||
        !read_nested(load, node_get(map, "source"), depth + 1, &source) ||
        !tire_set_derive_alone(&source, &set, &load->problem))
        return false;
    tire_sample(&load->arena, &set, tire_nominal_load_n(&source), &sampling, &tire->table);
    tire->side = source.side;
    tire->relaxation_length_m = source.relaxation_length_m;
    return true;
}

static bool read_model(struct load *load, const struct node *map, int depth, struct tire_params *tire)
{
    int model = 0;
    if (!node_require(load, map, "model") ||
        !node_choice(load, node_get(map, "model"), tire_model_names, &model))
        return false;
    tire_params_start(tire, (enum tire_model)model);
    if (model == TIRE_TABLE && node_get(map, "source"))
        return read_sampled(load, map, depth, tire);
    if (model == TIRE_TABLE && !node_get(map, "loads"))
        return node_fail(load, map, "a table needs \"file\" (a CSV grid) or \"source\" (a tire to sample)");
    const struct tire_model_params own = tire_model_params(tire);
    return params_read(load, map, own.table, own.params, NAMES(COMMON_KEYS));
}

static bool read_nested(struct load *load, const struct node *node, int depth, struct tire_params *tire)
{
    const char *path = nullptr;
    if (depth > DEEPEST_FILE)
        return node_fail(load, node, "tire files name each other more than %d deep; break the loop",
                         DEEPEST_FILE);
    if (node->kind == NODE_SCALAR)
        return node_path(load, node, &path) && load_nested(load, path, depth, tire);
    return node_expect(load, node, NODE_MAP) &&
           (node_get(node, "file") ? read_from_file : read_model)(load, node, depth, tire) &&
           read_common(load, node, tire) && (is_sound(load, tire) || node_blame(load, node));
}

bool tire_read(struct load *load, const struct node *mapping_or_path, struct tire_params *tire)
{
    return read_nested(load, mapping_or_path, 0, tire);
}

bool tire_load(struct load *load, const char *path, struct tire_params *tire)
{
    return load_nested(load, path, 0, tire);
}

bool tire_is_described_by(const struct node *root)
{
    const struct node *model = node_get(root, "model");
    return (model && name_is_among(model->text, tire_model_names)) || node_get(root, "file");
}
