#include "analysis/suite/executor.h"

#include <math.h>
#include <string.h>

constexpr double LOG_PERIOD_S = 0.005;

static bool starts_with_key(const char *assignment, const char *const *keys)
{
    const size_t length = strcspn(assignment, ".=");
    for (; *keys; keys++)
        if (strlen(*keys) == length && strncmp(assignment, *keys, length) == 0)
            return true;
    return false;
}

const char **overrides_choose(struct arena *arena, const char *const *overrides, const char *const *keys,
                              bool among)
{
    const char **chosen = nullptr;
    size_t count = 0;
    for (; overrides && *overrides; overrides++)
        if (starts_with_key(*overrides, keys) == among)
            *ARENA_APPEND(arena, chosen, count) = *overrides;
    *ARENA_APPEND(arena, chosen, count) = nullptr;
    return chosen;
}

struct log_request case_log_request(const struct run *run)
{
    const struct node *settings = node_get(run->root, "log");
    return (struct log_request){
        .signals = node_get(settings, "signals") ? nullptr : "main",
        .every_s = node_get(settings, "every") ? 0 : fmax(1, round(LOG_PERIOD_S / run->step_s)) * run->step_s,
        .tick_cpu = -1,
    };
}
