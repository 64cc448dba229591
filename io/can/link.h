/* One CAN bus, whatever carries it: SocketCAN, UDP in cannelloni's format, or a simulation. The link keeps
 * the cap on frames in flight, knows the bus's health, and falls silent when another node sends our ids. */
#pragma once

#include "io/can/frame.h"
#include "plant/base/arena.h"

struct link_config {
    const char *bus_name;
    const char *interface;                /* a SocketCAN interface, or udp:LOCAL_PORT:HOST:PORT */
    double bitrate_bps, data_bitrate_bps; /* the second is 0 for classic CAN */
    const canid_t *sent_ids;
    size_t sent_id_count;
    bool may_start_down; /* for a service: an interface that is down or missing is waited for, not refused */
};

enum {
    LINK_IN_FLIGHT_CAP = 8, /* frames accepted and not yet confirmed */
    /* With the probes sent into a silence. It is the most stale frames that an ECU finds at power-up, and
     * fits Linux's default transmit queue. */
    LINK_STALE_CAP = 10,
};

enum link_state {
    LINK_UP,
    LINK_LISTENING, /* the half second before sending, after a reopening */
    LINK_NO_ACK,    /* frames are taken but never confirmed: ECU off, wrong bit rate, or listen-only */
    LINK_BUS_OFF,
    LINK_DOWN,
    LINK_MISSING,  /* the interface is gone */
    LINK_CONFLICT, /* another node sent one of our ids: silent until link_reset */
};

struct link_status {
    enum link_state state;
    canid_t conflict_id;
    uint64_t sent, received;  /* a frame is sent once the bus has confirmed it */
    uint64_t refused;         /* sends that found the queue or the cap full */
    uint64_t lost;            /* accepted, and never confirmed */
    uint64_t receive_dropped; /* by a full receive buffer */
    uint64_t error_frames;    /* over UDP: datagrams that are malformed or from another host */
    uint64_t interruptions;   /* how often it went down, missing or bus-off, however briefly */
};

enum link_send_result { LINK_ACCEPTED, LINK_BUSY /* try again next tick */, LINK_UNAVAILABLE };

struct link;

/* Validates the interface's spelling without opening anything. */
bool link_config_check(const struct link_config *config, struct problem *problem);

/* Opens a real link and starts to listen; nullptr with a problem that says how to mend it. */
struct link *link_open(const struct link_config *config, struct arena *arena, struct problem *problem);

/* Waits until half a second after the opening, and fails if another node sent one of our ids. */
bool link_await_clear(struct link *link, struct problem *problem);

/* The tick's thread only; none of these blocks, locks or allocates. `now_ns` is the run's time. Each tick
 * calls link_receive once, then link_send for each frame that is due, then link_flush. link_receive gives
 * other nodes' data and remote frames with `frame` and `time_ns` set, and does a bounded amount of work. */
size_t link_receive(struct link *link, int64_t now_ns, struct timed_frame *frames, size_t capacity);
enum link_send_result link_send(struct link *link, int64_t now_ns, const struct canfd_frame *frame);
void link_flush(struct link *link);

/* The tick's thread, shortly before a tick: brings the kernel's paths for this link into the caches. */
void link_warm_up(struct link *link);

/* The tick's thread. Ends a conflict, after listening anew, and lets `now_ns` start again from 0. */
void link_reset(struct link *link);

/* Any thread. */
struct link_status link_status(const struct link *link);
bool link_sends_id(const struct link *link, canid_t id);
const char *link_state_name(enum link_state state);

/* An ordinary thread, every 50 ms or so: reopens a missing interface. True, with one sentence that names the
 * cause and the remedy, when the state has changed since the last call. */
bool link_supervise(struct link *link, struct problem *news);

/* Once the tick and link_supervise have stopped. `link` may be nullptr. */
void link_close(struct link *link);

/* The longest time that a frame can hold the bus, stuff bits included. An FD frame uses the data bit
 * rate only if it has CANFD_BRS. */
double link_frame_time_s(const struct link_config *config, const struct canfd_frame *frame);
