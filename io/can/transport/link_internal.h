/* Shared by the tick's half of a link (link.c) and the half that opens and supervises it (supervise.c). */
#pragma once

#include "io/can/transport/transport.h"

#include <stdatomic.h>

enum { LINK_LISTEN_NS = 500000000 };
constexpr int64_t LINK_NEVER = INT64_MAX;

struct link {
    struct transport *transport;

    /* Says who owns the transport: the supervisor while LINK_DOWN or LINK_MISSING, else the tick. Only the
     * owner writes it. A conflict is kept apart, since it outlasts a reopening. */
    _Atomic enum link_state state;
    atomic_bool conflict, queue_blocked;
    _Atomic canid_t conflict_id;

    /* The tick's own. */
    size_t in_flight_count, unflushed;
    struct flight {
        uint32_t tag;
        bool overtaken; /* a later frame has been confirmed */
        int64_t sent_ns;
    } in_flight[LINK_STALE_CAP]; /* oldest first */
    int64_t listen_until_ns, silent_since_ns, next_probe_ns, last_arrival_ns;
    int64_t leftovers_until_ns; /* see take_our_id; LINK_NEVER while they may yet come */
    bool draining;              /* a silence has ended, and older frames may still be leaving the queue */
    bool peer_heard;            /* since the last probe */

    /* Written by the tick alone. */
    _Atomic uint64_t sent, received, refused, lost, receive_dropped, error_frames, breaks, bus_offs;

    /* Constant. */
    struct link_config config;
    uint64_t standard_ids[(CAN_SFF_MASK + 1) / 64]; /* that we send, a bit each */
    canid_t *extended_ids;                          /* sorted */
    size_t extended_id_count;
    int64_t opened_ns; /* CLOCK_MONOTONIC */

    /* The supervisor's own. */
    enum link_state told_state;
    uint64_t told_bus_offs;
    struct problem outage;
};

static inline bool link_is_broken(enum link_state state)
{
    return state == LINK_DOWN || state == LINK_MISSING;
}
