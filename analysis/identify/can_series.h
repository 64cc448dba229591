/* Signals of a candump log as time series. */
#pragma once

#include "analysis/compare/likeness.h"
#include "io/can/dbc/dbc.h"

struct can_series {
    const struct dbc_message *message;
    const struct dbc_signal *signal;
    double to_si;
    struct series *series; /* the result, with time 0 at the log's first frame */
};

/* Reads the log once, and keeps only what is wanted. `interface` may be nullptr if that leaves no doubt. */
bool can_series_read(struct load *load, const char *path, const char *interface,
                     const struct can_series *wanted, size_t wanted_count);
