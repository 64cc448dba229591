/* The keys of a run file's `log:` that govern its files. */
#pragma once

#include "io/config/node.h"

enum when_full { WHEN_FULL_STOP, WHEN_FULL_DELETE_OLDEST };

struct log_settings {
    double rotate_bytes, rotate_s, budget_bytes; /* infinite unless they are set */
    double keep_free_bytes;                      /* NaN unless it is set */
    int when_full;
};

/* `log` may be nullptr. */
bool log_settings_read(struct load *load, const struct node *log, struct log_settings *settings);
