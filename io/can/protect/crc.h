/* Table-driven CRCs of 8, 16 or 32 bits. */
#pragma once

#include "plant/base/arena.h"

#include <stdint.h>

struct crc_model {
    unsigned width;
    uint32_t polynomial, init, xor_out;
    bool reflected; /* in and out */
};

struct crc {
    struct crc_model model;
    uint32_t start; /* the register before the first byte */
    uint32_t table[256];
    struct crc *next;
};

/* One from the list `*known`, or a new one that joins it, so that messages share tables in the cache. */
const struct crc *crc_prepare(struct crc **known, const struct crc_model *model, struct arena *arena);

/* Safe in a tick. Start from crc->start. */
uint32_t crc_feed(const struct crc *crc, uint32_t state, const uint8_t *bytes, size_t count);
uint32_t crc_result(const struct crc *crc, uint32_t state);
