#include "plant/base/arena.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees an overrun only if the bytes between allocations are marked. */
#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ // NOLINT(bugprone-reserved-identifier): GCC's name for it
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
enum { GUARD_BYTES = 0 };
#endif

enum { BLOCK_BYTES = 32 * 1024, LARGEST_ALIGNMENT = 64, FIRST_CAPACITY = 4 };

struct arena_block {
    struct arena_block *next;
};

static void add_block(struct arena *arena, size_t least_bytes)
{
    const size_t size = sizeof(struct arena_block) + (least_bytes > BLOCK_BYTES ? least_bytes : BLOCK_BYTES);
    struct arena_block *block = malloc(size);
    if (!block) {
        fputs("vplant: out of memory\n", stderr);
        abort();
    }
    block->next = arena->blocks;
    ASAN_POISON_MEMORY_REGION(block, size);
    ASAN_UNPOISON_MEMORY_REGION(block, sizeof *block);
    *arena = (struct arena){.blocks = block,
                            .used_bytes = sizeof *block,
                            .size_bytes = size,
                            .total_bytes = arena->total_bytes + size};
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2)
        abort();
    if (arena->size_bytes - arena->used_bytes < bytes + LARGEST_ALIGNMENT + GUARD_BYTES)
        add_block(arena, bytes + LARGEST_ALIGNMENT + GUARD_BYTES);

    /* A type's alignment divides its size. Byte buffers get that of a double. */
    const size_t lowest_bit = (size | LARGEST_ALIGNMENT) & -(size | LARGEST_ALIGNMENT);
    const size_t alignment = lowest_bit > sizeof(double) ? lowest_bit : sizeof(double);
    char *free_space = (char *)arena->blocks + arena->used_bytes;
    const size_t padding = -(uintptr_t)free_space & (alignment - 1);
    arena->used_bytes += padding + bytes + GUARD_BYTES;
    ASAN_UNPOISON_MEMORY_REGION(free_space + padding, bytes);
    return memset(free_space + padding, 0, bytes);
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = arena_alloc(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if (count == 0)
        return arena_alloc(arena, FIRST_CAPACITY, size);
    const bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return full ? memcpy(arena_alloc(arena, 2 * count, size), items, count * size) : items;
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (struct arena){};
}
