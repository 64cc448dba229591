/* Durations from a nanosecond to a minute, to 3 %. One thread adds; any thread may read meanwhile.
 * Start with `{}`. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { HISTOGRAM_OCTAVE_BITS = 5, HISTOGRAM_BUCKETS = 32 << HISTOGRAM_OCTAVE_BITS };

struct histogram {
    _Atomic int64_t max_ns;
    _Atomic uint64_t buckets[HISTOGRAM_BUCKETS];
};

/* For a counter with one writer: no locked instruction. */
static inline void counter_add(_Atomic uint64_t *counter, uint64_t amount)
{
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

/* O(1). A negative duration counts as zero. */
void histogram_add(struct histogram *histogram, int64_t duration_ns);

/* How many samples were shorter than `limit_ns`, which is rounded down to a bucket's edge. */
uint64_t histogram_count_below(const struct histogram *histogram, int64_t limit_ns);
uint64_t histogram_count(const struct histogram *histogram);

/* The duration that `share` of the samples don't exceed, never understated; 0 without samples. */
int64_t histogram_quantile_ns(const struct histogram *histogram, double share);

/* The longest duration that falls in this bucket. */
int64_t histogram_bucket_top_ns(size_t bucket);
