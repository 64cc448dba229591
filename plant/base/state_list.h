/* All that a tick changes and a later tick reads lives in blocks from this list, and holds no pointers.
 * A snapshot, a reset and the start of a log segment are then plain copies. */
#pragma once

#include "plant/base/arena.h"

/* Start with `{.arena = arena}`. */
struct state_list {
    struct arena *arena;
    struct state_block {
        void *bytes;
        size_t size;
    } *blocks;
    size_t count;
    size_t total_bytes;
    /* Optional: a block of another list to carve from, so that its snapshots hold this list too. It was
     * large enough if total_bytes ends up within it. For types that need no more alignment than a double. */
    struct state_block pool;
};

/* Zeroed and aligned as by arena_alloc, unless it comes from the pool. */
[[gnu::returns_nonnull]] void *state_alloc(struct state_list *list, size_t count, size_t size);
#define STATE_NEW(list, type, count) ((type *)state_alloc(list, count, sizeof(type)))

/* Makes the blocks of `other` part of this list too. */
void state_include(struct state_list *list, const struct state_list *other);

/* `snapshot` has total_bytes. Safe in a tick. */
void state_save(const struct state_list *list, void *snapshot);
void state_restore(const struct state_list *list, const void *snapshot);
