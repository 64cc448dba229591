#include "plant/base/name_index.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

struct name_entry {
    const char *name;
    size_t number;
};

/* Open addressing on an FNV-1a hash: the entry that holds the name, or the empty one where it belongs. */
static struct name_entry *entry_of(const struct name_index *index, const char *name)
{
    uint32_t hash = 2166136261U;
    for (const char *letter = name; *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * 16777619U;
    for (;; hash++) {
        struct name_entry *entry = &index->entries[hash & (index->capacity - 1)];
        if (!entry->name || strcmp(entry->name, name) == 0)
            return entry;
    }
}

size_t name_index_find(const struct name_index *index, const char *name)
{
    return index->count ? entry_of(index, name)->number : 0;
}

static void grow(struct name_index *index, struct arena *arena)
{
    const struct name_index old = *index;
    index->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    index->entries = ARENA_NEW(arena, struct name_entry, index->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].name)
            *entry_of(index, old.entries[i].name) = old.entries[i];
}

size_t *name_index_slot(struct name_index *index, struct arena *arena, const char *name)
{
    if (2 * index->count >= index->capacity)
        grow(index, arena);
    struct name_entry *entry = entry_of(index, name);
    if (!entry->name) {
        entry->name = name;
        index->count++;
    }
    return &entry->number;
}
