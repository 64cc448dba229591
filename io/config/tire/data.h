/* Operating points and forces from CSV: the input of `tire eval` and `tire fit`, and a table tire's grid. */
#pragma once

#include "io/config/load.h"
#include "plant/tire/evaluate.h"

enum tire_column {
    TIRE_FZ,
    TIRE_KAPPA,
    TIRE_ALPHA,
    TIRE_CAMBER,
    TIRE_SPEED,
    TIRE_FX,
    TIRE_FY,
    TIRE_MZ,
    TIRE_COLUMN_COUNT
};
extern const char *const tire_column_names[]; /* fz, kappa, ...; nullptr-terminated */

/* What the user says of a file, by column. Zeroed, it says nothing. */
struct tire_data_format {
    const char *heading[TIRE_COLUMN_COUNT], *unit[TIRE_COLUMN_COUNT];
    bool negate[TIRE_COLUMN_COUNT];
    bool points_only; /* leave the forces unread */
    bool force_gaps;  /* a force's cell may be empty where it was not measured */
};

/* Start with `{}`. If absent, a slip or camber is 0, the speed TIRE_USUAL_SPEED_MPS, a force NaN. */
struct tire_data {
    struct tire_point *points;
    struct tire_point_forces *forces;
    size_t count;
    /* Of the file that was read last: */
    size_t *lines;
    bool has[TIRE_COLUMN_COUNT], states_kappa_unit;
};

/* Appends the file's rows. */
bool tire_data_load(struct load *load, const char *path, const struct tire_data_format *format,
                    struct tire_data *data);
void tire_data_append(struct arena *arena, struct tire_data *data, struct tire_point point,
                      struct tire_point_forces forces);

/* The rising values that the member of struct tire_point at `offset` takes. */
struct param_series tire_data_distinct(struct arena *arena, const struct tire_data *data, size_t offset);

/* Where one of them stands. */
size_t tire_data_place(const struct param_series *distinct, double value);
