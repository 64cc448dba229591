#include "io/config/plant.h"

#include "io/config/params.h"
#include "io/config/tire.h"
#include "io/text/csv_table.h"

#include <string.h>
#include <strings.h>

bool vehicle_read(struct load *load, const struct node *mapping_or_path, struct vehicle_params *vehicle)
{
    const struct node *map = node_mapping_or_file(load, mapping_or_path);
    return map && params_read(load, map, &vehicle_params_table, vehicle, nullptr) &&
           tire_read(load, node_get(node_get(map, "front"), "tire"), &vehicle->front.tire) &&
           tire_read(load, node_get(node_get(map, "rear"), "tire"), &vehicle->rear.tire);
}

static bool read_friction(struct load *load, const struct node *node, struct friction_params *friction)
{
    const struct param *row = friction_params_table.rows;
    const bool is_number = node && node->kind == NODE_SCALAR;
    if (!params_read(load, is_number ? nullptr : node, &friction_params_table, friction, nullptr))
        return false;
    friction->given = true;
    return !is_number || (node_quantity(load, node, row->unit, row->min, row->max, &friction->left) &&
                          node_quantity(load, node, row->unit, row->min, row->max, &friction->right));
}

/* A column's name may end in its unit, as in `left_mm`. */
static const char *column_named(const struct csv_table *table, const char *stem)
{
    const size_t length = strlen(stem);
    if (csv_table_find(table, stem))
        return stem;
    for (size_t i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        if (strncasecmp(name, stem, length) == 0 && csv_last_word(name) == name + length + 1)
            return name;
    }
    return stem;
}

static bool read_column(struct load *load, const struct csv_table *table, const char *name,
                        struct param_series *series)
{
    *series = (struct param_series){csv_table_si(load, table, column_named(table, name), "m", nullptr),
                                    table->row_count};
    return series->values != nullptr;
}

static bool read_profile(struct load *load, const struct node *node, struct profile_params *profile)
{
    if (!node || node->kind == NODE_MAP)
        return params_read(load, node, &profile_params_table, profile, nullptr);
    const char *path = nullptr;
    struct csv_table table;
    if (!node_path(load, node, &path))
        return false;
    if (!csv_table_load(load, path, &table))
        return false;
    const bool has_tracks = csv_table_find(&table, column_named(&table, "left")) ||
                            csv_table_find(&table, column_named(&table, "right"));
    profile->given = true;
    return read_column(load, &table, "distance", &profile->distance_m) &&
           read_column(load, &table, has_tracks ? "left" : "height", &profile->left_m) &&
           read_column(load, &table, has_tracks ? "right" : "height", &profile->right_m);
}

bool road_read(struct load *load, const struct node *map, struct road_params *road)
{
    return params_read(load, map, &road_params_table, road, nullptr) &&
           read_friction(load, node_get(map, "friction"), &road->friction) &&
           read_profile(load, node_get(map, "profile"), &road->profile);
}

bool plant_read(struct load *load, const struct node *run_file_root, struct plant_params *params,
                struct plant_model *model)
{
    const struct node *named = node_get(run_file_root, "vehicle");
    const struct node *vehicle = named ? node_mapping_or_file(load, named) : node_load(load, DEFAULT_VEHICLE);
    const struct param *step = nullptr;
    params_default(&plant_params_table, params);
    params->given = true;
    double *step_s = params_find(&plant_params_table, params, "step", &step);
    if (!vehicle || !vehicle_read(load, vehicle, &params->vehicle) ||
        !road_read(load, node_get(run_file_root, "road"), &params->road) ||
        !params_read(load, node_get(run_file_root, "start"), &start_params_table, &params->start, nullptr) ||
        !node_quantity(load, node_get(run_file_root, "step"), step->unit, step->min, step->max, step_s))
        return false;
    if (plant_model_derive(params, model, &load->problem))
        return true;
    /* The vehicle may lie in a file of its own, which then takes the blame for its keys. */
    const char *key = load->problem.key, *dot = strchr(key, '.');
    if (strncmp(key, "vehicle", strlen("vehicle")) != 0)
        return params_blame(load, run_file_root);
    return node_blame(load, dot ? node_nearest(vehicle, dot + 1) : vehicle);
}
