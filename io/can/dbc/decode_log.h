/* A candump log as CSV, one row for each signal of each frame. */
#pragma once

#include "io/can/dbc/dbc.h"

/* `interface` picks one of the log's, or is nullptr for all. Warns of the frames that it skips. The caller
 * checks `to` for write errors. */
bool dbc_decode_log(struct load *load, const struct dbc *dbc, const char *log_path, const char *interface,
                    FILE *to);
