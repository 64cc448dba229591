/* The reference ECU as a node on the default bus. `vplant-ecu` runs it in real time, and `vplant sim` in
 * lockstep. */
#pragma once

#include "ecu/frames.h"
#include "io/can/network.h"

constexpr int ECU_TICK_NS = 1000000;

struct ecu;

/* `settings` is a run file's `ecu:`, and `wiring` is as for ecu_bus_load; either may be nullptr. It lives in
 * `load`, and fails with load->problem. */
struct ecu *ecu_load(struct load *load, const struct node *settings, const struct node *wiring);

/* The bus in a run file's `can:` that the ECU joins: `chassis`, or the only one. nullptr with load->problem.
 */
const struct node *ecu_find_wiring(struct load *load, const struct node *root);

/* It has one bus. Attach a link before the first tick. */
struct network *ecu_network(const struct ecu *ecu);

/* About every ECU_TICK_NS. Never blocks, locks or allocates. */
void ecu_tick(struct ecu *ecu, int64_t now_ns);

/* Any thread: the mode in words, with its cause. Equal states give equal texts. */
void ecu_describe_mode(const struct ecu *ecu, char *text, size_t size);
