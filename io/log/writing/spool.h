/* Buffered writing to a descriptor through io_uring: one buffer fills while the other is written. With only
 * one write in flight, a file cut short has no holes. All calls belong to the thread that opened it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SPOOL_BUFFER_BYTES = 256 * 1024 };

struct spool {
    char *next, *end; /* the free part of the buffer that fills */
    int error;        /* the first errno; nothing is written after it */
    int uring_error;  /* why io_uring was refused, so that plain writes do the work; else 0 */
    int fd;
    bool seekable;
    char *memory, *filling;
    const char *in_flight;
    size_t in_flight_bytes;
    uint64_t flushed_bytes;
    struct io_uring *uring;
};

/* The kernel's workers get the caller's CPUs. */
void spool_open(struct spool *spool, int fd);

/* Starts to write what is buffered, after waiting for the write before. */
void spool_flush(struct spool *spool);

/* Where to put up to `size` bytes (a few thousand at most); then set `next` to their end. */
static inline char *spool_room(struct spool *spool, size_t size)
{
    if ((size_t)(spool->end - spool->next) < size)
        spool_flush(spool);
    return spool->next;
}

static inline uint64_t spool_position(const struct spool *spool)
{
    return spool->flushed_bytes + (uint64_t)(spool->next - spool->filling);
}

void spool_write(struct spool *spool, const void *bytes, size_t size);
void spool_text(struct spool *spool, const char *text);

/* Flushes, and waits until the kernel has it all. */
void spool_drain(struct spool *spool);

/* Drains, then overwrites earlier bytes. */
void spool_patch(struct spool *spool, uint64_t position, const void *bytes, size_t size);

/* Drains and frees; `error` stays valid, and the descriptor open. */
void spool_close(struct spool *spool);
