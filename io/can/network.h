/* The `can:` section at work: all buses of a run, with their mappings, schedules, protection and faults. */
#pragma once

#include "io/can/link.h"
#include "io/config/node.h"
#include "plant/base/state_list.h"
#include "plant/scenario/fault.h"
#include "plant/signal/table.h"

struct network;

/* `can` may be nullptr. Adds the signals `can.BUS.MESSAGE.SIGNAL` and `.age` (SIGNAL_ON_REQUEST), and sets
 * `can_owner` on each input that it commands. Inputs must hold their start values. Sent signals that have no
 * mapping, and the switches `can.BUS.enabled` and `can.BUS.MESSAGE.enabled`, are SIGNAL_INPUT, so events and
 * ctl set them like any input. All that ticks change comes from `state`. */
struct network *network_load(struct load *load, const struct node *can, double step_s,
                             struct signal_table *signals, struct state_list *state);

size_t network_bus_count(const struct network *network);
const struct link_config *network_link_config(const struct network *network, size_t bus);

/* Before the first tick. The caller opens, supervises and closes the links. */
void network_attach(struct network *network, size_t bus, struct link *link);

/* The listener hears every frame received or accepted for sending, in the tick's thread. */
void network_listen(struct network *network, frame_listener *listener, void *context);

/* The tick's thread only; neither blocks, locks or allocates. `now_ns` is the run's time as the clock has it,
 * for links and time stamps; what happens to inputs depends only on `tick` and the frames.
 * network_send skips what fell due while ticks were not sending: each message goes once, never in a burst. */
void network_receive(struct network *network, int64_t tick, int64_t now_ns);
void network_send(struct network *network, int64_t tick, int64_t now_ns);

/* In place of network_send, in a tick that must not send. It computes the frames that are due, so that the
 * `can.*` signals and faults go on just as in a replay, and leaves them for the next network_send. */
void network_defer(struct network *network, int64_t tick);

/* For state from a snapshot: whether each delayed frame belongs to a sender. */
bool network_delays_are_sound(const struct network *network);

/* What verdicts need. The pointer stays valid; the tick's thread keeps it current. */
struct network_health {
    size_t unheard_messages;   /* required under `receive`, and never yet heard whole */
    size_t timed_out_messages; /* at present */
    bool stop_requested;       /* while a message with `on_timeout: stop` is timed out */
    uint64_t unsent_frames; /* due, and never taken by the link, or left out for a value that is not finite */
};
const struct network_health *network_health(const struct network *network);

/* A message under `receive`. The pointer stays valid; the tick's thread keeps it current. */
struct reception {
    bool heard;     /* whole, at least once */
    bool timed_out; /* at present */
    bool rejected;  /* its latest frame */
    uint64_t frames, timeouts, checksum_errors, counter_errors, short_frames, non_finite_frames;
};

/* nullptr if no such message is under `receive`. A nullptr `bus` stands for any. Not for a tick. */
const struct reception *network_reception(const struct network *network, const char *bus,
                                          const char *message);

/* A configured message, for status and summaries. The tick's thread, or any once it has stopped. */
struct message_report {
    const char *bus, *name;
    canid_t id;
    bool sent; /* by us */
    bool heard, timed_out;
    bool required, stops; /* counted while unheard; has `on_timeout: stop` */
    double period_s, age_s;
    uint64_t frames, timeouts, checksum_errors, counter_errors, short_frames, non_finite_frames,
        unsent_frames;
};
size_t network_message_count(const struct network *network);
struct message_report network_message_report(const struct network *network, size_t index);

/* The tick's thread, ahead of `tick`: goes through one such message's work, and changes nothing. */
void network_rehearse(const struct network *network, size_t index, int64_t tick);

/* INFINITY if nothing is sent. */
double network_shortest_send_period_s(const struct network *network);

/* The slot of a sent message (`can.BUS.MESSAGE`) or one of its signals, if this fault suits it; else nullptr
 * with a problem. Any thread. The tick's thread then calls fault_arm on it. */
struct fault_slot *network_fault_slot(const struct network *network, const char *target,
                                      const struct fault *fault, struct problem *problem);

/* The tick's thread. Ends every fault on messages and signals. */
void network_clear_faults(struct network *network);

/* For `vplant check`: messages, bus load and unmapped signals. */
void network_describe(const struct network *network, FILE *to);
