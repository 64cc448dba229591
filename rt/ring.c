#include "rt/ring.h"

#include <string.h>

/* A record starts with its size. In place of a size, this says that the next one is at the memory's start. */
#define WRAP_MARK UINT64_MAX

static size_t footprint(size_t size)
{
    return sizeof(uint64_t) + ((size + 7) & ~(size_t)7);
}

static size_t offset_of(const struct ring *ring, uint64_t position)
{
    return (size_t)position & (ring->capacity - 1);
}

static uint64_t *header_at(const struct ring *ring, uint64_t position)
{
    return (uint64_t *)(ring->bytes + offset_of(ring, position));
}

void ring_init(struct ring *ring, void *memory, size_t capacity)
{
    memset(ring, 0, sizeof *ring);
    ring->bytes = memory;
    ring->capacity = capacity;
}

void *ring_reserve(struct ring *ring, size_t size)
{
    if (size > ring->capacity)
        return nullptr;
    struct ring_side *own = &ring->producer;
    const uint64_t head = atomic_load_explicit(&own->published, memory_order_relaxed);
    const size_t until_end = ring->capacity - offset_of(ring, head);
    const uint64_t start = footprint(size) > until_end ? head + until_end : head;
    const uint64_t end = start + footprint(size);
    if (end - own->seen_of_other > ring->capacity) {
        own->seen_of_other = atomic_load_explicit(&ring->consumer.published, memory_order_acquire);
        if (end - own->seen_of_other > ring->capacity)
            return nullptr;
    }
    if (start != head)
        *header_at(ring, head) = WRAP_MARK;
    *header_at(ring, start) = size;
    own->pending = end;
    return header_at(ring, start) + 1;
}

void ring_commit(struct ring *ring)
{
    atomic_store_explicit(&ring->producer.published, ring->producer.pending, memory_order_release);
}

void ring_warm_up(const struct ring *ring, size_t size)
{
    const uint64_t head = atomic_load_explicit(&ring->producer.published, memory_order_relaxed);
    const size_t until_end = ring->capacity - offset_of(ring, head);
    cache_fetch(header_at(ring, head), size < until_end ? size : until_end);
}

const void *ring_peek(struct ring *ring, size_t *size)
{
    struct ring_side *own = &ring->consumer;
    uint64_t tail = atomic_load_explicit(&own->published, memory_order_relaxed);
    if (tail == own->seen_of_other) {
        own->seen_of_other = atomic_load_explicit(&ring->producer.published, memory_order_acquire);
        if (tail == own->seen_of_other)
            return nullptr;
    }
    if (*header_at(ring, tail) == WRAP_MARK)
        tail += ring->capacity - offset_of(ring, tail);
    *size = (size_t)*header_at(ring, tail);
    own->pending = tail + footprint(*size);
    return header_at(ring, tail) + 1;
}

void ring_release(struct ring *ring)
{
    atomic_store_explicit(&ring->consumer.published, ring->consumer.pending, memory_order_release);
}
