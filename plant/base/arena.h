/* Load-time memory with one lifetime. Not for a tick. Start with `struct arena arena = {}`. */
#pragma once

#include "plant/base/problem.h"

#include <stddef.h>

struct arena {
    struct arena_block *blocks;
    size_t used_bytes, size_bytes; /* of the first block */
    size_t total_bytes;
};

/* Zeroed, touched, and aligned for any type of that size (`lanes` too). Aborts when memory runs out. */
[[gnu::returns_nonnull]] void *arena_alloc(struct arena *arena, size_t count, size_t size);
[[gnu::returns_nonnull]] char *arena_strndup(struct arena *arena, const char *text, size_t length);
[[gnu::returns_nonnull]] char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(struct arena *arena);

/* Makes room for one more item in an array that only this function has allocated. */
[[gnu::returns_nonnull]] void *arena_grow(struct arena *arena, void *items, size_t count, size_t size);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* Appends a zeroed item and gives its address. Earlier items may move. */
#define ARENA_APPEND(arena, items, count) \
    ((items) = arena_grow(arena, items, count, sizeof *(items)), &(items)[(count)++])
