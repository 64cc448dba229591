/* Asking the CPU for memory that will soon be used. It never faults, and doesn't wait. */
#pragma once

#include <stddef.h>

constexpr size_t CACHE_LINE_BYTES = 64;

static inline void cache_fetch(const void *memory, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)memory + at);
    __builtin_prefetch((const char *)memory + size - 1);
}
