/* Parameter tables (plant/base/param.h) to and from YAML. */
#pragma once

#include "io/config/node.h"
#include "plant/base/param.h"

/* Fills `params` with defaults, then from the mapping; a nullptr node gives the defaults. CUSTOM rows and
 * `other_keys` (nullptr, or nullptr-terminated) are allowed in the mapping, and left to the caller. */
bool params_read(struct load *load, const struct node *map, const struct param_table *table, void *params,
                 const char *const *other_keys);

/* One row of them, leaving the others alone. */
bool param_read(struct load *load, const struct node *node, const struct param *row, void *params);

/* Gives a problem_at_key from plant/ the file and line of that key under `root`. Returns false. */
bool params_blame(struct load *load, const struct node *root);

/* Writes a Markdown table of every key, with its unit, default, limits and meaning. */
void params_describe(const struct param_table *table, FILE *to);
