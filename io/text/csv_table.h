/* Numeric CSV as rigs and spreadsheets save it: comma, semicolon or tab; decimal commas where the separator
 * allows; title rows above the header; units in a row of their own or in the header (`Fz [kN]`, `Fz (kN)`);
 * empty rows. What is ambiguous is refused, with its line. */
#pragma once

#include "io/config/load.h"

struct csv_column {
    const char *name;
    const char *unit; /* as written; nullptr if the file states none */
    double *values;   /* as written; NaN for a cell that is empty or no number */
    const char *first_bad_cell;
    size_t first_bad_line; /* 0 if every cell is a number */
    bool has_namesake;
};

struct csv_table {
    const char *path;
    const char *bytes; /* of its source */
    struct csv_column *columns;
    size_t column_count, row_count;
    struct csv_heading *headings; /* each name once, sorted */
    size_t heading_count;
    size_t header_line;
    size_t *lines; /* of each row */
};

/* A file is parsed once for each `load`. Its columns are shared, so leave them as they are. */
bool csv_table_load(struct load *load, const char *path, struct csv_table *table);

/* By name, in any letter case; nullptr if there is none. */
const struct csv_column *csv_table_find(const struct csv_table *table, const char *name);

/* Where a name may state its unit: the `mm` of `left_mm` or `Left mm`. nullptr for a name of one word. */
const char *csv_last_word(const char *name);

/* That word, if it is a unit that converts to `si_unit`; else nullptr. The `a` of `wheel_a` is no ampere. */
const char *csv_unit_in_name(const char *name, const char *si_unit);

/* A column's values in SI, or nullptr with a problem. Its unit is the one that the file states, else the one
 * that ends its name (`fz_n`, `alpha_deg`, `vx_kph`), else `unstated_unit`; with none of them (nullptr), only
 * a plain number passes. The unit must be convertible to `si_unit`, and every cell a number. */
const double *csv_table_si(struct load *load, const struct csv_table *table, const char *name,
                           const char *si_unit, const char *unstated_unit);
