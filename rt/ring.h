/* A queue of variable-size records from one thread to one other, written and read in place.
 * Every call is O(1), and none blocks, locks or allocates. */
#pragma once

#include "rt/cache.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct ring {
    unsigned char *bytes;
    size_t capacity;
    /* Each side keeps to its own cache line, and looks at the other's only when its last view is used up. */
    struct ring_side {
        alignas(CACHE_LINE_BYTES) _Atomic uint64_t published;
        uint64_t pending, seen_of_other;
    } producer, consumer;
};

/* `memory` is aligned to 8 bytes and outlives the ring. `capacity` is a power of two, at least 32. A record
 * takes 8 bytes more than its size rounded up to 8; one of up to half the capacity always fits an empty ring.
 */
void ring_init(struct ring *ring, void *memory, size_t capacity);

/* Producer. Room for a record, aligned to 8 bytes, or nullptr when the ring is full. The consumer sees it
 * after ring_commit. */
void *ring_reserve(struct ring *ring, size_t size);
void ring_commit(struct ring *ring);

/* Producer. Fetches the memory for the next `size` bytes, up to the ring's end, into the cache. */
void ring_warm_up(const struct ring *ring, size_t size);

/* Consumer. The oldest record, or nullptr when there is none. It stays valid until ring_release. */
const void *ring_peek(struct ring *ring, size_t *size);
void ring_release(struct ring *ring);
