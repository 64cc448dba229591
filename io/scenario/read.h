/* Reads the scenario keys of a run file (docs/scenarios.md). */
#pragma once

#include "io/can/network.h"
#include "plant/scenario/scenario.h"

#define SCENARIO_KEYS \
    "name", "duration", "until", "takes", "expect_silence", "driver", "lead", "events", "measures", "checks"

/* What a scenario is read against. Reading changes none of it. */
struct scenario_setting {
    const struct stage *stage;
    const struct signal_table *signals;
    const struct network *network;
    struct state_block pool; /* optional: where its state must live */
    bool takes_what_it_needs;
};

struct scenario *scenario_read(struct load *load, const struct node *root,
                               const struct scenario_setting *setting);

/* A `fault:` mapping. `kind: none` clears the target's fault. */
bool injection_read(struct load *load, const struct node *node, const struct scenario_setting *setting,
                    struct injection *injection);

/* The names that a name with `.*.` stands for, one for each wheel; else just the name. nullptr-terminated. */
const char *const *for_each_wheel(struct arena *arena, const char *text);
