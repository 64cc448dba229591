/* Options that the tire commands share. */
#pragma once

#include "cli/command.h"
#include "io/config/tire/data.h"

/* clang-format off */
#define TIRE_FORMAT_OPTIONS \
    {"column", "NAME=HEADING", "take fz, kappa, alpha, gamma, vx, fx, fy or mz from this column; repeatable", 0}, \
    {"unit", "NAME=UNIT", "the unit of a column whose heading states none; repeatable", 0}, \
    {"negate", "NAME,...", "columns whose sign is opposite to ISO 8855", 0}
/* clang-format on */

bool option_tire_format(const struct arguments *arguments, struct tire_data_format *format,
                        struct load *load);

/* Each --load; leaves `loads_n` alone if there is none. */
bool option_loads(const struct arguments *arguments, struct param_series *loads_n, struct load *load);
