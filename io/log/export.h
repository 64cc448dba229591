/* Converts a log to another format, or to fewer signals and rows. */
#pragma once

#include "io/config/load.h"

struct export_request {
    const char *log_path, *out_path;
    const char *signals; /* patterns; nullptr for all */
    double every_s;      /* 0 for every row */
};

/* Streams in constant memory; MAT holds a few whole channels at a time. Links matio. */
bool log_export(struct load *load, const struct export_request *request);
