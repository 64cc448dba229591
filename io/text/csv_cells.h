/* The cells of a CSV file as text, and the numbers in them. For csv_table.c. */
#pragma once

#include "io/config/load.h"

struct csv_row {
    const char **cells; /* without the empty ones at the end */
    size_t count, line;
};

struct csv_cells {
    struct csv_row *rows; /* none is empty */
    size_t count;
    char separator;
};

enum { CSV_MOST_COLUMNS = 25000, CSV_MOST_CELLS = 25000000 };

bool csv_cells_split(struct load *load, struct source source, struct csv_cells *cells);

/* States the limits. Returns false. */
bool csv_refuse_size(struct load *load, const char *path);

/* '.' or ',' as the rows from `first_row` on prove it; false if they disagree or leave it open. */
bool csv_decimal_mark(struct load *load, const char *path, const struct csv_cells *cells, size_t first_row,
                      char *mark);

/* NaN unless the cell is a finite number. The other mark may group thousands. */
double csv_number(const char *cell, char decimal_mark);
