/* Picking from tire measurements, and comparing a tire with them. */
#pragma once

#include "io/config/tire/data.h"

enum tire_channel { CHANNEL_FX, CHANNEL_FY, CHANNEL_MZ, CHANNEL_COUNT };
extern const char *const tire_channel_names[CHANNEL_COUNT];

double channel_value(enum tire_channel channel, const struct tire_point_forces *forces);

/* The slip that causes the channel's force: kappa for Fx, else alpha. */
double channel_slip(enum tire_channel channel, const struct tire_point *point);

enum slip_kind { SLIP_PURE, SLIP_COMBINED };

/* The rows that have this channel. Pure slip allows the other slip a rig's tolerance. */
struct tire_data rows_of_channel(struct arena *arena, const struct tire_data *data, enum tire_channel channel,
                                 enum slip_kind kind);

/* Loads that the rig held, or bands of a load that it swept. */
struct load_level {
    double min_n, max_n, mean_n;
};

struct load_levels {
    struct load_level *items; /* rising */
    size_t count;
};

struct load_levels load_levels_of(struct arena *arena, const struct tire_data *data);
struct tire_data rows_by_level(struct arena *arena, const struct tire_data *data, struct load_level level,
                               bool inside);

/* About `most` rows, picked at random but always the same; all of them if there are no more. */
struct tire_data rows_thinned(struct arena *arena, const struct tire_data *data, size_t most);

/* For a force as shares of load; for Mz in metres, which is N*m per N of load. */
struct tire_error {
    double rms, worst;
    size_t count;
};

struct tire_error tire_error_of(const struct tire_set *alone, const struct tire_data *data,
                                enum tire_channel channel);

/* Appends a tire's own forces: sweeps of each slip alone and, if wanted, of both together. */
struct sweep_plan {
    struct tire_point at; /* load, camber, speed and friction */
    bool longitudinal, lateral, combined;
};

void append_sweeps(struct arena *arena, const struct tire_set *alone, struct sweep_plan plan,
                   struct tire_data *data);
