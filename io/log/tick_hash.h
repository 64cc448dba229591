/* The hash by which a replay is compared with its log. Logs store it, so it must never change. */
#pragma once

#include "io/log/record.h"
#include "plant/signal/table.h"

/* The signals that are hashed: those of the set `all`. */
static inline bool tick_hash_covers(const struct signal *signal)
{
    return !(signal->flags & (SIGNAL_ON_REQUEST | SIGNAL_CONSTANT));
}

struct tick_hash {
    const double **values;
    size_t count;
};

/* `table` may be nullptr. */
struct tick_hash tick_hash_of(const struct signal_table *table, struct arena *arena);

/* Of the signals as they are now. Safe in a tick; about half a nanosecond for each. */
uint64_t tick_hash_now(const struct tick_hash *hash);

/* Adds one tick to hashes that start zeroed and are not yet full. */
void log_hashes_add(struct log_hashes *hashes, uint64_t tick_hash);
