/* What carries a link's frames. A transport only moves frames and reports what it saw; link.c judges. */
#pragma once

#include "io/can/link.h"

#include <string.h>

enum transport_event {
    TRANSPORT_NO_EVENT,
    TRANSPORT_BUS_OFF,
    TRANSPORT_RESTARTED, /* after bus-off */
    TRANSPORT_BROKEN,    /* must be reopened */
};

/* What one receive saw, beside other nodes' frames. It arrives zeroed. */
struct transport_report {
    uint32_t dropped, error_frames;
    uint8_t confirmed_count;
    bool backlog;                       /* more may be waiting */
    bool went_bus_off;                  /* even if a restart followed */
    uint8_t last_event;                 /* enum transport_event */
    uint32_t confirmed[LINK_STALE_CAP]; /* tags */
};

struct transport;

struct transport_ops {
    /* The tick's thread. LINK_UNAVAILABLE from `send` or `flush` means that it must be reopened. */
    size_t (*receive)(struct transport *transport, int64_t now_ns, struct timed_frame *frames,
                      size_t capacity, struct transport_report *report);
    enum link_send_result (*send)(struct transport *transport, int64_t now_ns,
                                  const struct canfd_frame *frame);
    enum link_send_result (*flush)(struct transport *transport); /* optional */
    void (*warm_up)(struct transport *transport);                /* optional; changes nothing on the bus */

    /* Real transports only, and never while the tick uses them. `open` gives LINK_LISTENING, or else
     * LINK_DOWN or LINK_MISSING with a problem. `close` may be called on a closed transport. */
    enum link_state (*open)(struct transport *transport, struct problem *problem);
    void (*close)(struct transport *transport);

    /* Optional; any thread. True if it has appended why frames go unconfirmed, and the remedy. */
    bool (*explain_silence)(const struct transport *transport, struct problem *news);

    bool confirms; /* each frame that got onto the bus comes back in a report */
};

/* The first member of each transport's own struct. */
struct transport {
    const struct transport_ops *ops;
};

/* A link over a transport that needs no opening. It is up at once. */
struct link *link_new(const struct link_config *config, struct transport *transport, struct arena *arena);

/* Pairs an echo with its frame. Frames that begin alike share a tag. */
static inline uint32_t transport_tag(const struct canfd_frame *frame)
{
    uint64_t head;
    memcpy(&head, frame->data, sizeof head);
    return frame->can_id ^ (uint32_t)((head ^ head >> 32) * 0x9E3779B97F4A7C15U >> 32);
}

static inline void transport_confirm(struct transport_report *report, const struct canfd_frame *frame)
{
    if (report->confirmed_count < COUNT_OF(report->confirmed))
        report->confirmed[report->confirmed_count++] = transport_tag(frame);
}
