#include "plant/signal/select.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PATTERNS = 4096, LONGEST_PATTERN = 1024 };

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

struct choice {
    const struct signal_table *table;
    struct arena *arena;
    bool *chosen;
    struct entry {
        const char *name;
        size_t index;
    } *sorted; /* once a pattern needs them */
};

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

/* The first that does not sort before these letters. */
static const struct entry *first_from(struct choice *choice, const char *start, size_t length)
{
    size_t low = 0, high = choice->table->count;
    if (!choice->sorted) {
        choice->sorted = ARENA_NEW(choice->arena, struct entry, high);
        for (size_t i = 0; i < high; i++)
            choice->sorted[i] = (struct entry){choice->table->signals[i]->name, i};
        qsort(choice->sorted, high, sizeof *choice->sorted, compare_entries);
    }
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strncmp(choice->sorted[middle].name, start, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return choice->sorted + low;
}

/* Looks only at the names that begin as the pattern does. This and the next are false if they mark none. */
static bool mark_matches(struct choice *choice, const char *pattern)
{
    const size_t length = strcspn(pattern, "*");
    const struct entry *entry = first_from(choice, pattern, length);
    bool any = false;
    for (; entry < choice->sorted + choice->table->count && strncmp(entry->name, pattern, length) == 0;
         entry++)
        if (name_matches(entry->name + length, pattern + length))
            any = choice->chosen[entry->index] = true;
    return any;
}

static bool mark(struct choice *choice, const char *pattern)
{
    const bool is_all = strcmp(pattern, "all") == 0;
    if (!is_all && strcmp(pattern, "main") != 0)
        return mark_matches(choice, pattern);
    bool any = false;
    for (size_t i = 0; i < choice->table->count; i++) {
        const unsigned flags = choice->table->signals[i]->flags;
        if (is_all ? !(flags & SIGNAL_ON_REQUEST) : flags & SIGNAL_MAIN)
            any = choice->chosen[i] = true;
    }
    return any;
}

bool signal_select(const struct signal_table *table, const char *patterns, struct arena *arena,
                   struct signal_list *selected, struct problem *problem)
{
    struct choice choice = {.table = table, .arena = arena, .chosen = ARENA_NEW(arena, bool, table->count)};
    size_t pattern_count = 0;
    for (patterns += strspn(patterns, ", "); *patterns; patterns += strspn(patterns, ", ")) {
        const char *pattern = arena_strndup(arena, patterns, strcspn(patterns, ", "));
        if (++pattern_count > MOST_PATTERNS || strlen(pattern) > LONGEST_PATTERN)
            return problem_set(problem,
                               "expected at most %d patterns of up to %d letters; use `*`, as in body.*",
                               MOST_PATTERNS, LONGEST_PATTERN);
        if (!mark(&choice, pattern) && !signal_require(table, pattern, problem))
            return false;
        patterns += strlen(pattern);
    }
    *selected = (struct signal_list){};
    for (size_t i = 0; i < table->count; i++)
        if (choice.chosen[i])
            *ARENA_APPEND(arena, selected->items, selected->count) = table->signals[i];
    return selected->count > 0 ||
           problem_set(problem, "no signal is named; give patterns such as body.*,wheel.*.spin");
}
