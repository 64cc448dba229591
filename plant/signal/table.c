#include "plant/signal/table.h"

#include <stdint.h>
#include <string.h>

enum { FEWEST_BUCKETS = 16, MOST_PATTERNS = 4096, LONGEST_PATTERN = 1024 };

/* Open addressing on an FNV-1a hash: the bucket that holds the name, or the empty one where it belongs. */
static struct signal **bucket_of(const struct signal_table *table, const char *name)
{
    uint32_t hash = 2166136261U;
    for (const char *letter = name; *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * 16777619U;
    for (;; hash++) {
        struct signal **bucket = &table->buckets[hash & (table->bucket_count - 1)];
        if (!*bucket || strcmp((*bucket)->name, name) == 0)
            return bucket;
    }
}

struct signal *signal_add(struct signal_table *table, struct signal signal)
{
    if (2 * table->count >= table->bucket_count) {
        table->bucket_count = table->bucket_count ? 4 * table->bucket_count : FEWEST_BUCKETS;
        table->buckets = ARENA_NEW(table->arena, struct signal *, table->bucket_count);
        for (size_t i = 0; i < table->count; i++)
            *bucket_of(table, table->signals[i]->name) = table->signals[i];
    }
    struct signal *added = ARENA_NEW(table->arena, struct signal, 1);
    *added = signal;
    *ARENA_APPEND(table->arena, table->signals, table->count) = added;
    *bucket_of(table, added->name) = added;
    return added;
}

struct signal *signal_find(const struct signal_table *table, const char *name)
{
    for (; table; table = table->parent) {
        struct signal *signal = table->count ? *bucket_of(table, name) : nullptr;
        if (signal)
            return signal;
    }
    return nullptr;
}

struct signal *signal_require(const struct signal_table *table, const char *name, struct problem *problem)
{
    struct signal *signal = signal_find(table, name);
    if (signal)
        return signal;
    const char *hint =
        table && table->hint ? table->hint : "`vplant signals FILE` lists those of this car and its buses";
    struct nearest_name nearest = {.wanted = name};
    for (; table; table = table->parent)
        for (size_t i = 0; i < table->count; i++)
            nearest_name_offer(&nearest, table->signals[i]->name);
    problem_set(problem, "unknown signal \"%.200s\"", name);
    problem_suggest(problem, &nearest);
    if (!nearest.best)
        problem_append(problem, "; %s", hint);
    return nullptr;
}

static size_t index_in(struct signal_list list, const struct signal *signal)
{
    size_t index = 0;
    while (index < list.count && list.items[index] != signal)
        index++;
    return index;
}

bool signal_list_has(struct signal_list list, const struct signal *signal)
{
    return index_in(list, signal) < list.count;
}

size_t signal_list_include(struct signal_list *list, struct arena *arena, struct signal *signal)
{
    const size_t index = index_in(*list, signal);
    if (index == list->count)
        *ARENA_APPEND(arena, list->items, list->count) = signal;
    return index;
}

/* Only `*` is special, and it matches any run of characters. */
static bool name_matches(const char *name, const char *pattern)
{
    const char *after_star = nullptr, *retry = name;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++, name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* False if it matches none. */
static bool mark_matches(const struct signal_table *table, const char *pattern, bool *chosen)
{
    const bool is_all = strcmp(pattern, "all") == 0, is_main = strcmp(pattern, "main") == 0;
    const struct signal *named =
        is_all || is_main || strchr(pattern, '*') ? nullptr : signal_find(table, pattern);
    bool any = false;
    for (size_t i = 0; i < table->count; i++) {
        const struct signal *signal = table->signals[i];
        if (named     ? signal == named
            : is_all  ? !(signal->flags & SIGNAL_ON_REQUEST)
            : is_main ? signal->flags & SIGNAL_MAIN
                      : name_matches(signal->name, pattern))
            any = chosen[i] = true;
    }
    return any;
}

bool signal_select(const struct signal_table *table, const char *patterns, struct arena *arena,
                   struct signal_list *selected, struct problem *problem)
{
    bool *chosen = ARENA_NEW(arena, bool, table->count);
    size_t pattern_count = 0;
    for (patterns += strspn(patterns, ", "); *patterns; patterns += strspn(patterns, ", ")) {
        const char *pattern = arena_strndup(arena, patterns, strcspn(patterns, ", "));
        if (++pattern_count > MOST_PATTERNS || strlen(pattern) > LONGEST_PATTERN)
            return problem_set(problem,
                               "expected at most %d patterns of up to %d letters; use `*`, as in body.*",
                               MOST_PATTERNS, LONGEST_PATTERN);
        if (!mark_matches(table, pattern, chosen) && !signal_require(table, pattern, problem))
            return false;
        patterns += strlen(pattern);
    }
    *selected = (struct signal_list){};
    for (size_t i = 0; i < table->count; i++)
        if (chosen[i])
            *ARENA_APPEND(arena, selected->items, selected->count) = table->signals[i];
    return selected->count > 0 ||
           problem_set(problem, "no signal is named; give patterns such as body.*,wheel.*.spin");
}
