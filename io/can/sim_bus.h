/* A simulated bus with bit rate, arbitration, transmit queues, ACK and bus-off. It has no clock: its time is
 * the latest that one of its nodes has passed in. One thread only. */
#pragma once

#include "io/can/link.h"

struct sim_bus;

struct sim_bus *sim_bus_new(const struct link_config *config, struct arena *arena);

/* A node on the bus: the plant, or a controller in lockstep. There is no listening period. */
struct link *sim_bus_attach(struct sim_bus *bus, const struct link_config *config);

/* A recorded frame, which every node receives at once: it has already had its time on a wire. False if a
 * receive buffer was full. */
bool sim_bus_inject(struct sim_bus *bus, int64_t time_ns, const struct canfd_frame *frame);

/* Frames are acknowledged unless this says otherwise, even with one node. */
void sim_bus_set_ack(struct sim_bus *bus, bool acknowledged);
void sim_bus_set_bus_off(struct sim_bus *bus, struct link *node, bool off);
