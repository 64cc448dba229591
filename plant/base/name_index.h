/* A hash table from names to numbers, in an arena. Start with `{}`. Numbers count from 1, and 0 is none. */
#pragma once

#include "plant/base/arena.h"

struct name_index {
    struct name_entry *entries;
    size_t count, capacity;
};

size_t name_index_find(const struct name_index *index, const char *name);

/* Where the name's number is kept, until the next call. A new name is added, with 0, and is not copied. */
size_t *name_index_slot(struct name_index *index, struct arena *arena, const char *name);
