/* The tick's half of a link: the cap on frames in flight, probes, listening and conflicts. */
#include "io/can/transport/link_internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Far longer than a full queue needs on a slow bus, or an echo on a USB adapter. */
    CONFIRM_TIMEOUT_NS = 100000000,
    PROBE_INTERVAL_NS = 250000000,
};

#define PEEK(atomic) atomic_load_explicit(&(atomic), memory_order_relaxed)
#define POKE(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_relaxed)

/* One writer, so no locked instruction is needed. */
static void add(_Atomic uint64_t *counter, uint64_t amount)
{
    POKE(*counter, PEEK(*counter) + amount);
}

static enum link_state state_of(const struct link *link)
{
    return atomic_load_explicit(&link->state, memory_order_acquire);
}

static void enter(struct link *link, enum link_state state)
{
    atomic_store_explicit(&link->state, state, memory_order_release);
}

static int compare_ids(const void *left, const void *right)
{
    const canid_t a = *(const canid_t *)left, b = *(const canid_t *)right;
    return (a > b) - (a < b);
}

struct link *link_new(const struct link_config *config, struct transport *transport, struct arena *arena)
{
    struct link *link = ARENA_NEW(arena, struct link, 1);
    link->transport = transport;
    link->config = *config;
    link->listen_until_ns = link->silent_since_ns = LINK_NEVER;
    link->extended_ids = ARENA_NEW(arena, canid_t, config->sent_id_count + 1);
    for (size_t i = 0; i < config->sent_id_count; i++) {
        const canid_t id = config->sent_ids[i];
        if (id <= CAN_SFF_MASK)
            link->standard_ids[id / 64] |= UINT64_C(1) << (id % 64);
        else
            link->extended_ids[link->extended_id_count++] = id;
    }
    qsort(link->extended_ids, link->extended_id_count, sizeof(canid_t), compare_ids);
    return link;
}

/* A remote frame only asks for data, and its flag keeps it from matching. */
bool link_sends_id(const struct link *link, canid_t id)
{
    if (id <= CAN_SFF_MASK)
        return link->standard_ids[id / 64] >> (id % 64) & 1;
    return bsearch(&id, link->extended_ids, link->extended_id_count, sizeof id, compare_ids) != nullptr;
}

static void forget_flights(struct link *link)
{
    link->in_flight_count = link->unflushed = 0;
    link->draining = false;
    link->silent_since_ns = LINK_NEVER;
    POKE(link->queue_blocked, false);
}

static void lose_flights(struct link *link)
{
    add(&link->lost, link->in_flight_count + link->unflushed);
    forget_flights(link);
}

static void remove_flight(struct link *link, size_t index)
{
    link->in_flight_count--;
    if (index < link->in_flight_count)
        memmove(&link->in_flight[index], &link->in_flight[index + 1],
                (link->in_flight_count - index) * sizeof link->in_flight[0]);
}

/* From here on the transport is the supervisor's. */
static void hand_over(struct link *link)
{
    lose_flights(link);
    link->listen_until_ns = LINK_NEVER;
    link->leftovers_until_ns = 0;
    add(&link->breaks, 1);
    enter(link, LINK_DOWN);
}

/* A run that ended while the ECU was off leaves its frames in the kernel's queue. They go out ahead of our
 * first, and look like another node's. Only a real node goes on sending, so let them pass and listen anew. */
static void take_our_id(struct link *link, int64_t now_ns, canid_t id)
{
    if (link->leftovers_until_ns == LINK_NEVER) {
        link->leftovers_until_ns = now_ns + CONFIRM_TIMEOUT_NS;
        link->listen_until_ns = link->leftovers_until_ns + LINK_LISTEN_NS;
        link->draining = false;
        link->silent_since_ns = LINK_NEVER;
        enter(link, LINK_LISTENING);
    } else if (now_ns >= link->leftovers_until_ns && !PEEK(link->conflict)) {
        POKE(link->conflict_id, id);
        atomic_store_explicit(&link->conflict, true, memory_order_release);
    }
}

static void hear(struct link *link, int64_t now_ns, struct timed_frame *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (link_sends_id(link, frames[i].frame.can_id))
            take_our_id(link, now_ns, frames[i].frame.can_id);
        /* Kernel stamps follow the wall clock, which can be stepped. */
        if (link->transport->ops->open) {
            if (frames[i].time_ns < link->last_arrival_ns)
                frames[i].time_ns = link->last_arrival_ns;
            link->last_arrival_ns = frames[i].time_ns;
        }
    }
    add(&link->received, count);
    link->peer_heard = true;
    if (PEEK(link->state) == LINK_BUS_OFF) { /* a controller that is off the bus hears nothing */
        lose_flights(link);
        enter(link, LINK_UP);
    }
}

/* The oldest frame with this tag, but one that is overtaken only if there is no other. */
static size_t find_flight(const struct link *link, uint32_t tag)
{
    size_t found = link->in_flight_count;
    for (size_t i = 0; i < link->in_flight_count; i++) {
        if (link->in_flight[i].tag != tag)
            continue;
        found = i;
        if (!link->in_flight[i].overtaken)
            break;
    }
    return found;
}

/* Controllers with several mailboxes reorder frames, so one that is overtaken is lost only after a while. */
static void take_confirmations(struct link *link, int64_t now_ns, const struct transport_report *report)
{
    for (size_t i = 0; i < report->confirmed_count; i++) {
        const size_t index = find_flight(link, report->confirmed[i]);
        if (index == link->in_flight_count)
            continue;
        for (size_t earlier = 0; earlier < index; earlier++)
            link->in_flight[earlier].overtaken = true;
        remove_flight(link, index);
    }
    while (link->in_flight_count && link->in_flight[0].overtaken &&
           now_ns - link->in_flight[0].sent_ns >= CONFIRM_TIMEOUT_NS) {
        remove_flight(link, 0);
        add(&link->lost, 1);
    }
    add(&link->sent, report->confirmed_count);
    link->silent_since_ns = LINK_NEVER;

    if (PEEK(link->state) == LINK_NO_ACK || PEEK(link->state) == LINK_BUS_OFF) {
        link->draining = link->in_flight_count > 0;
        if (!link->draining)
            enter(link, LINK_UP);
    }
}

static void take_trouble(struct link *link, int64_t now_ns, const struct transport_report *report)
{
    add(&link->error_frames, report->error_frames);
    add(&link->receive_dropped, report->dropped);
    if (report->dropped) { /* echoes may be among them, or one of our ids */
        forget_flights(link);
        link->listen_until_ns = LINK_NEVER;
    }
    if (report->went_bus_off)
        add(&link->bus_offs, 1);

    if (report->last_event == TRANSPORT_BROKEN) {
        hand_over(link);
    } else if (report->last_event != TRANSPORT_NO_EVENT) {
        lose_flights(link); /* the kernel discards the queue and the pending echoes */
        link->next_probe_ns = now_ns + PROBE_INTERVAL_NS;
        link->listen_until_ns = LINK_NEVER; /* a deaf controller has not been listening */
        if (PEEK(link->state) != LINK_LISTENING)
            enter(link, report->last_event == TRANSPORT_BUS_OFF ? LINK_BUS_OFF : LINK_UP);
    }
}

/* The wait counts from the first tick that misses the echo, so our own stall is never blamed on the bus. */
static void watch_for_silence(struct link *link, int64_t now_ns)
{
    if (link->silent_since_ns == LINK_NEVER)
        link->silent_since_ns = now_ns;
    if (now_ns - link->silent_since_ns < CONFIRM_TIMEOUT_NS)
        return;
    if (link->draining) { /* the bus works, so what is left was never in the queue */
        lose_flights(link);
        enter(link, LINK_UP);
    } else {
        link->next_probe_ns = now_ns;
        link->peer_heard = false;
        if (link->transport->ops->open && !PEEK(link->sent) && !link->leftovers_until_ns)
            link->leftovers_until_ns = LINK_NEVER;
        enter(link, LINK_NO_ACK);
    }
}

static void keep_listening(struct link *link, int64_t now_ns)
{
    if (link->listen_until_ns == LINK_NEVER)
        link->listen_until_ns = now_ns + LINK_LISTEN_NS;
    else if (now_ns >= link->listen_until_ns)
        enter(link, LINK_UP);
}

size_t link_receive(struct link *link, int64_t now_ns, struct timed_frame *frames, size_t capacity)
{
    if (link_is_broken(state_of(link)))
        return 0;
    struct transport_report report = {};
    const size_t count = link->transport->ops->receive(link->transport, now_ns, frames, capacity, &report);
    if (report.confirmed_count)
        take_confirmations(link, now_ns, &report);
    if (count)
        hear(link, now_ns, frames, count);
    if (report.confirmed_count && link->leftovers_until_ns == LINK_NEVER)
        link->leftovers_until_ns = 0;
    if (report.dropped || report.error_frames || report.last_event != TRANSPORT_NO_EVENT) {
        take_trouble(link, now_ns, &report);
        return count;
    }

    const enum link_state state = PEEK(link->state);
    if (report.backlog) /* an echo, or a conflict, may be waiting unread */
        return count;
    if (state == LINK_LISTENING)
        keep_listening(link, now_ns);
    else if (state == LINK_UP ? link->in_flight_count || PEEK(link->queue_blocked) : link->draining)
        watch_for_silence(link, now_ns);
    return count;
}

/* In a silence, frames either wait in the queue or have vanished. Only a probe tells which, and each one that
 * waits will be stale. A node that we hear would acknowledge, so then the oldest frame has vanished. */
static bool take_probe_turn(struct link *link, int64_t now_ns)
{
    if (link->draining || now_ns < link->next_probe_ns)
        return false;
    link->next_probe_ns = now_ns + PROBE_INTERVAL_NS;
    if (link->in_flight_count == LINK_STALE_CAP && link->peer_heard) {
        remove_flight(link, 0);
        add(&link->lost, 1);
    }
    link->peer_heard = false;
    return link->in_flight_count < LINK_STALE_CAP;
}

enum link_send_result link_send(struct link *link, int64_t now_ns, const struct canfd_frame *frame)
{
    const enum link_state state = state_of(link);
    if (link_is_broken(state) || state == LINK_LISTENING || PEEK(link->conflict))
        return LINK_UNAVAILABLE;
    if (state == LINK_UP ? link->in_flight_count >= LINK_IN_FLIGHT_CAP : !take_probe_turn(link, now_ns)) {
        add(&link->refused, 1);
        return LINK_BUSY;
    }

    const struct transport_ops *ops = link->transport->ops;
    const enum link_send_result result = ops->send(link->transport, now_ns, frame);
    POKE(link->queue_blocked, result == LINK_BUSY && ops->confirms);
    if (result == LINK_UNAVAILABLE)
        hand_over(link);
    else if (result == LINK_BUSY)
        add(&link->refused, 1);
    else if (ops->confirms)
        link->in_flight[link->in_flight_count++] =
            (struct flight){.tag = transport_tag(frame), .sent_ns = now_ns};
    else
        link->unflushed++;
    return result;
}

void link_flush(struct link *link)
{
    if (!link->unflushed)
        return;
    const struct transport_ops *ops = link->transport->ops;
    const enum link_send_result result = ops->flush ? ops->flush(link->transport) : LINK_ACCEPTED;
    add(result == LINK_ACCEPTED ? &link->sent : &link->lost, link->unflushed);
    link->unflushed = 0;
    if (result == LINK_UNAVAILABLE)
        hand_over(link);
}

void link_warm_up(struct link *link)
{
    if (link->transport->ops->warm_up && !link_is_broken(state_of(link)))
        link->transport->ops->warm_up(link->transport);
}

void link_reset(struct link *link)
{
    link->listen_until_ns = link->silent_since_ns = LINK_NEVER;
    link->next_probe_ns = link->last_arrival_ns = 0;
    if (link->leftovers_until_ns != LINK_NEVER)
        link->leftovers_until_ns = 0;
    for (size_t i = 0; i < link->in_flight_count; i++)
        link->in_flight[i].sent_ns = 0;
    if (PEEK(link->conflict) && link->transport->ops->open && !link_is_broken(state_of(link)))
        enter(link, LINK_LISTENING);
    POKE(link->conflict, false);
}

struct link_status link_status(const struct link *link)
{
    const bool conflict = atomic_load_explicit(&link->conflict, memory_order_acquire);
    return (struct link_status){
        .state = conflict ? LINK_CONFLICT : state_of(link),
        .conflict_id = PEEK(link->conflict_id),
        .sent = PEEK(link->sent),
        .received = PEEK(link->received),
        .refused = PEEK(link->refused),
        .lost = PEEK(link->lost),
        .receive_dropped = PEEK(link->receive_dropped),
        .error_frames = PEEK(link->error_frames),
        .interruptions = PEEK(link->breaks) + PEEK(link->bus_offs),
    };
}

const char *link_state_name(enum link_state state)
{
    static const char *const names[] = {
        [LINK_UP] = "up",
        [LINK_LISTENING] = "listening",
        [LINK_NO_ACK] = "no ACK",
        [LINK_BUS_OFF] = "bus-off",
        [LINK_DOWN] = "down",
        [LINK_MISSING] = "missing",
        [LINK_CONFLICT] = "conflict",
    };
    return names[state];
}

/* Stuffing adds at most one bit to every four, so a byte takes ten. The gap between frames is included. */
double link_frame_time_s(const struct link_config *config, const struct canfd_frame *frame)
{
    const bool extended = frame->can_id & CAN_EFF_FLAG;
    const int payload_bits = frame->can_id & CAN_RTR_FLAG ? 0 : 10 * frame->len;
    if (!(frame->flags & CANFD_FDF))
        return ((extended ? 80 : 55) + payload_bits) / config->bitrate_bps;

    /* The data phase runs from ESI to the CRC, which has 17 bits up to 16 bytes and 21 beyond. */
    const int data_bits = (extended ? 34 : 33) + (frame->len > 16 ? 5 : 0) + payload_bits;
    const bool switches = frame->flags & CANFD_BRS && config->data_bitrate_bps > 0;
    return (extended ? 57 : 34) / config->bitrate_bps +
           data_bits / (switches ? config->data_bitrate_bps : config->bitrate_bps);
}
