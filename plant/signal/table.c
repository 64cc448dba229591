#include "plant/signal/table.h"

struct signal *signal_add(struct signal_table *table, struct signal signal)
{
    struct signal *added = ARENA_NEW(table->arena, struct signal, 1);
    *added = signal;
    *ARENA_APPEND(table->arena, table->signals, table->count) = added;
    *name_index_slot(&table->by_name, table->arena, added->name) = table->count;
    return added;
}

struct signal *signal_find(const struct signal_table *table, const char *name)
{
    for (; table; table = table->parent) {
        const size_t number = name_index_find(&table->by_name, name);
        if (number)
            return table->signals[number - 1];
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
