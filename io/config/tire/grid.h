/* A table tire from CSV. */
#pragma once

#include "io/config/load.h"
#include "plant/tire/tire.h"

/* A grid's first line may be `# ` and this, followed by the side. */
#define TIRE_GRID_TITLE "Tire table from vplant for a "

/* Rows in any order that fill a grid of load, slip ratio and slip angle. */
bool tire_grid_load(struct load *load, const char *path, struct tire_params *tire);
