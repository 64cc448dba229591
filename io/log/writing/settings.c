#include "io/log/writing/settings.h"

#include <math.h>

constexpr double SMALLEST_FILE_BYTES = 1e6;
constexpr int SEGMENTS_PER_BUDGET = 4;

static bool read_bytes(struct load *load, const struct node *node, double min_bytes, double *bytes)
{
    double bits = *bytes * 8;
    const bool read = node_quantity(load, node, "bit", 0, INFINITY, &bits);
    *bytes = bits / 8;
    return read && (!node || *bytes >= min_bytes ||
                    node_fail(load, node, "\"%s\" must be at least %g MB", node->key, min_bytes / 1e6));
}

bool log_settings_read(struct load *load, const struct node *log, struct log_settings *settings)
{
    *settings = (struct log_settings){INFINITY, INFINITY, INFINITY, NAN, WHEN_FULL_STOP};
    if (!log)
        return true;
    if (!node_expect_keys(
            load, log,
            NAMES("signals", "every", "rotate_size", "rotate_time", "budget", "keep_free", "when_full")) ||
        !read_bytes(load, node_get(log, "rotate_size"), SMALLEST_FILE_BYTES, &settings->rotate_bytes) ||
        !node_quantity(load, node_get(log, "rotate_time"), "s", 1, 1e9, &settings->rotate_s) ||
        !read_bytes(load, node_get(log, "budget"), SEGMENTS_PER_BUDGET * SMALLEST_FILE_BYTES,
                    &settings->budget_bytes) ||
        !read_bytes(load, node_get(log, "keep_free"), 0, &settings->keep_free_bytes) ||
        !node_choice(load, node_get(log, "when_full"), NAMES("stop", "delete_oldest"), &settings->when_full))
        return false;
    /* Only whole segments can be deleted. */
    if (settings->when_full == WHEN_FULL_DELETE_OLDEST)
        settings->rotate_bytes = fmin(settings->rotate_bytes, settings->budget_bytes / SEGMENTS_PER_BUDGET);
    return true;
}
