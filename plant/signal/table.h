/* The signals of one run: the one set of names for CAN mappings, logs, events, checks, ctl and FMUs.
 * Names are resolved at load, so a tick only follows pointers. */
#pragma once

#include "plant/base/arena.h"
#include "plant/base/clamp.h"
#include "plant/base/name_index.h"

enum signal_flag {
    SIGNAL_INPUT = 1 << 0,      /* CAN, events and ctl may write it, between min and max */
    SIGNAL_SENSOR = 1 << 1,     /* rewritten by every step and read by none, so a fault may alter it */
    SIGNAL_MAIN = 1 << 2,       /* in the set `main`, which a service logs */
    SIGNAL_ON_REQUEST = 1 << 3, /* logged only when named */
    SIGNAL_HOLDS = 1 << 4,      /* an input whose `on_timeout` defaults to hold */
    SIGNAL_CONSTANT = 1 << 5,   /* a name for a number, as in a DBC value table */
};

struct signal {
    const char *name, *meaning;
    const char *unit; /* SI, or "" */
    double *value;
    unsigned flags;
    double min, max;
    const char *can_owner;            /* for an input that CAN commands: "chassis.BrakeRequest" */
    struct signal_table *enumeration; /* SIGNAL_CONSTANT names for its values, or nullptr */
    double start_value;               /* of an input; the run fills it in */
};

/* Writes an input, within its limits. A value that is not finite changes nothing. */
static inline void signal_write(const struct signal *input, double value)
{
    if (__builtin_isfinite(value))
        *input->value = clamp(value, input->min, input->max);
}

/* Start with `{.arena = arena}`. */
struct signal_table {
    struct arena *arena;
    const struct signal_table *parent; /* searched next, for a scope of local names */
    const char *hint; /* where a user finds these names, if `vplant signals` doesn't list them */
    struct signal **signals;
    size_t count;
    struct name_index by_name;
};

/* Copies the struct, but not its strings. The result never moves. */
struct signal *signal_add(struct signal_table *table, struct signal signal);

/* nullptr if there is none. O(1). */
struct signal *signal_find(const struct signal_table *table, const char *name);

/* As signal_find, but explains a miss and suggests the nearest name. */
struct signal *signal_require(const struct signal_table *table, const char *name, struct problem *problem);

struct signal_list {
    struct signal **items;
    size_t count;
};

bool signal_list_has(struct signal_list list, const struct signal *signal);

/* Appends the signal unless the list has it, and gives its index. */
size_t signal_list_include(struct signal_list *list, struct arena *arena, struct signal *signal);
