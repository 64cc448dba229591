/* What a signal is likely to be, by its name, size and unit. */
#pragma once

#include "io/can/dbc/dbc.h"

enum signal_role { SIGNAL_IS_UNKNOWN, SIGNAL_IS_SENSOR, SIGNAL_IS_COUNTER, SIGNAL_IS_CHECKSUM };

struct guess {
    enum signal_role role;
    const char *sensor;       /* the plant's signal */
    const char *missing_unit; /* the usual one, if the DBC's is missing or unknown; else nullptr */
};

/* One for each signal of each message. A message gets no guess twice, and none for signals that overlap. */
struct guess **dbc_guess(const struct dbc *dbc, struct arena *arena);
