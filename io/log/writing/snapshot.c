#include "io/log/writing/snapshot.h"

#include <string.h>

size_t snapshot_size(const struct snapshot_source *source, const char *case_path)
{
    size_t size =
        sizeof(struct log_start) + source->state->total_bytes + (case_path ? strlen(case_path) + 1 : 0);
    for (const char *const *change = source->standing_changes; change && *change; change++)
        size += strlen(*change) + 1;
    return size;
}

const struct log_start *snapshot_take(const struct snapshot_source *source, int64_t tick,
                                      const char *case_path, void *memory)
{
    struct log_start *start = memory;
    char *state = (char *)(start + 1);
    state_save(source->state, state);
    char *changes = state + source->state->total_bytes;
    char *end = changes;
    for (const char *const *change = source->standing_changes; change && *change; change++)
        end = stpcpy(end, *change) + 1;
    *start = (struct log_start){
        .tick = tick,
        .case_path = case_path ? memcpy(end, case_path, strlen(case_path) + 1) : nullptr,
        .changes = {end > changes ? changes : nullptr, (size_t)(end - changes)},
        .snapshot = {state, source->state->total_bytes},
    };
    return start;
}
