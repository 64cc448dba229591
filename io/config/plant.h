/* Vehicles and roads from YAML. A function here that fails has set load->problem, with file, line and key. */
#pragma once

#include "io/config/node.h"
#include "plant/plant.h"

#define DEFAULT_VEHICLE SHIPPED_PREFIX "vehicles/sedan.yaml"

/* Reads the keys `vehicle` (default: the shipped sedan), `road`, `start` and `step` of a run file, ignores
 * the rest, and derives the model. */
bool plant_read(struct load *load, const struct node *run_file_root, struct plant_params *params,
                struct plant_model *model);

/* These only read; plant_model_derive validates the whole. A nullptr node is the default road. */
bool vehicle_read(struct load *load, const struct node *mapping_or_path, struct vehicle_params *vehicle);
bool road_read(struct load *load, const struct node *map, struct road_params *road);
