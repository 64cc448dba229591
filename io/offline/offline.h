/* A run on simulated buses, as fast as it will go. */
#pragma once

#include "io/can/sim_bus.h"
#include "io/run/run.h"

/* Another party on the buses, in lockstep: a controller, or a recording. It acts before each tick, and
 * returns false, with run->load->problem, if it can't go on. */
struct peer {
    bool (*act)(void *context, int64_t now_ns);
    void *context;
};

struct offline {
    struct run *run;
    struct sim_bus **buses; /* in the run file's order */
    struct peer *peers;
    size_t peer_count;
};

struct offline offline_new(struct run *run);
void offline_add_peer(struct offline *offline, struct peer peer);

/* Ticks until the run ends, or through `last_tick`. False if a peer broke off; the run is told. */
bool offline_run(const struct offline *offline, int64_t last_tick);
