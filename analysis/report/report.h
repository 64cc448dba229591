/* One self-contained HTML page about one or more logs. */
#pragma once

#include "io/config/load.h"

enum { REPORT_LOGS_MAX = 5 }; /* as many as line patterns can tell apart */

struct report_request {
    const char *const *log_paths;
    size_t log_count;
    const char *out_path;
    const char *title;   /* nullptr: the run's name */
    const char *signals; /* patterns for further charts, or nullptr */
    double from_s, to_s;
};

bool report_write(struct load *load, const struct report_request *request);
