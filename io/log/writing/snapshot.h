/* Copies all that a new file must start with. Safe in a tick. */
#pragma once

#include "io/log/writing/scribe.h"
#include "plant/base/state_list.h"

struct snapshot_source {
    const struct state_list *state;
    const char *const *standing_changes; /* nullptr, or nullptr-terminated */
};

size_t snapshot_size(const struct snapshot_source *source, const char *case_path);

/* `memory` has snapshot_size bytes, aligned to 8. The result is at its start, and points only into it. */
const struct log_start *snapshot_take(const struct snapshot_source *source, int64_t tick,
                                      const char *case_path, void *memory);
