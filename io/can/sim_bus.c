#include "io/can/sim_bus.h"

#include "io/can/transport/transport.h"

enum {
    QUEUE_FRAMES = 10,    /* Linux's default txqueuelen */
    QUEUE_SLOTS = 16,     /* a power of two above it */
    RECEIVE_FRAMES = 512, /* about what a socket's buffer holds */
};

struct queued_frame {
    int64_t ready_ns, duration_ns;
    uint32_t rank; /* the lowest wins arbitration */
    struct canfd_frame frame;
};

struct node {
    struct transport transport;
    struct sim_bus *bus;
    struct node *next;
    struct link *link;
    bool off, has_news; /* news: frames to read, or anything in `report` */
    struct transport_report report;
    size_t queue_first, queue_count;
    size_t received_first, received_count;
    struct queued_frame queue[QUEUE_SLOTS];
    struct arrival {
        int64_t time_ns;
        struct canfd_frame frame;
    } received[RECEIVE_FRAMES];
};

struct sim_bus {
    struct link_config config;
    struct arena *arena;
    struct node *nodes;
    int64_t now_ns, free_ns; /* the second is when the last frame ended */
    size_t queued;           /* in all nodes */
    bool acknowledged;
};

struct sim_bus *sim_bus_new(const struct link_config *config, struct arena *arena)
{
    struct sim_bus *bus = ARENA_NEW(arena, struct sim_bus, 1);
    *bus = (struct sim_bus){.config = *config, .arena = arena, .acknowledged = true};
    return bus;
}

/* To all but the sender. False if a receive buffer was full. */
static bool deliver(struct sim_bus *bus, const struct node *sender, int64_t time_ns,
                    const struct canfd_frame *frame)
{
    bool to_all = true;
    for (struct node *node = bus->nodes; node; node = node->next) {
        if (node == sender || node->off)
            continue;
        node->has_news = true;
        if (frame->can_id & CAN_ERR_FLAG) {
            node->report.error_frames++;
        } else if (node->received_count == RECEIVE_FRAMES) {
            node->report.dropped++;
            to_all = false;
        } else {
            struct arrival *arrival =
                &node->received[(node->received_first + node->received_count++) % RECEIVE_FRAMES];
            arrival->time_ns = time_ns;
            arrival->frame = *frame;
        }
    }
    return to_all;
}

/* As in Linux, each node offers its oldest frame. The first to start wins; in a tie, the lowest rank. */
static struct node *arbitrate(const struct sim_bus *bus, int64_t *start_ns)
{
    struct node *winner = nullptr;
    uint32_t best_rank = 0;
    for (struct node *node = bus->nodes; node; node = node->next) {
        if (!node->queue_count)
            continue;
        const struct queued_frame *offer = &node->queue[node->queue_first];
        const int64_t offer_ns = offer->ready_ns > bus->free_ns ? offer->ready_ns : bus->free_ns;
        if (!winner || offer_ns < *start_ns || (offer_ns == *start_ns && offer->rank < best_rank)) {
            winner = node;
            best_rank = offer->rank;
            *start_ns = offer_ns;
        }
    }
    return winner;
}

static void transmit_until_now(struct sim_bus *bus)
{
    int64_t start_ns = 0;
    for (struct node *sender; bus->queued && (sender = arbitrate(bus, &start_ns));) {
        const struct queued_frame *offer = &sender->queue[sender->queue_first];
        if (start_ns + offer->duration_ns > bus->now_ns)
            return;
        bus->free_ns = start_ns + offer->duration_ns;
        deliver(bus, sender, bus->free_ns, &offer->frame);
        transport_confirm(&sender->report, &offer->frame);
        sender->has_news = true;
        sender->queue_first = (sender->queue_first + 1) % QUEUE_SLOTS;
        sender->queue_count--;
        bus->queued--;
    }
}

static size_t read_news(struct node *node, struct timed_frame *frames, size_t capacity,
                        struct transport_report *report)
{
    const size_t count = node->received_count < capacity ? node->received_count : capacity;
    for (size_t i = 0; i < count; i++) {
        const struct arrival *arrival = &node->received[(node->received_first + i) % RECEIVE_FRAMES];
        frames[i].time_ns = arrival->time_ns;
        frames[i].frame = arrival->frame;
    }
    node->received_count -= count;
    /* Starting over when empty keeps to the same few cache lines. */
    node->received_first = node->received_count ? (node->received_first + count) % RECEIVE_FRAMES : 0;
    *report = node->report;
    node->report = (struct transport_report){};
    node->has_news = report->backlog = node->received_count > 0;
    return count;
}

static size_t node_receive(struct transport *transport, int64_t now_ns, struct timed_frame *frames,
                           size_t capacity, struct transport_report *report)
{
    struct node *node = (struct node *)transport;
    struct sim_bus *bus = node->bus;
    if (now_ns > bus->now_ns)
        bus->now_ns = now_ns;
    if (bus->queued && bus->acknowledged)
        transmit_until_now(bus);
    return node->has_news ? read_news(node, frames, capacity, report) : 0;
}

static enum link_send_result node_send(struct transport *transport, int64_t now_ns,
                                       const struct canfd_frame *frame)
{
    struct node *node = (struct node *)transport;
    struct sim_bus *bus = node->bus;
    if (now_ns > bus->now_ns)
        bus->now_ns = now_ns;
    if (node->off) /* as in Linux, the write succeeds and the frame vanishes */
        return LINK_ACCEPTED;
    if (node->queue_count == QUEUE_FRAMES)
        return LINK_BUSY;
    struct queued_frame *queued = &node->queue[(node->queue_first + node->queue_count++) % QUEUE_SLOTS];
    queued->ready_ns = bus->now_ns;
    queued->duration_ns =
        (int64_t)(link_frame_time_s(&bus->config, frame) * 1e9 + 0.5); // NOLINT(*-roundings)
    queued->rank = arbitration_rank(frame->can_id);
    queued->frame = *frame;
    bus->queued++;
    return LINK_ACCEPTED;
}

struct link *sim_bus_attach(struct sim_bus *bus, const struct link_config *config)
{
    static const struct transport_ops ops = {.receive = node_receive, .send = node_send, .confirms = true};
    struct node *node = ARENA_NEW(bus->arena, struct node, 1);
    node->transport.ops = &ops;
    node->bus = bus;
    node->next = bus->nodes;
    node->link = link_new(config, &node->transport, bus->arena);
    bus->nodes = node;
    return node->link;
}

bool sim_bus_inject(struct sim_bus *bus, int64_t time_ns, const struct canfd_frame *frame)
{
    return deliver(bus, nullptr, time_ns, frame);
}

void sim_bus_set_ack(struct sim_bus *bus, bool acknowledged)
{
    if (acknowledged && !bus->acknowledged)
        bus->free_ns = bus->now_ns;
    bus->acknowledged = acknowledged;
}

void sim_bus_set_bus_off(struct sim_bus *bus, struct link *node, bool off)
{
    for (struct node *each = bus->nodes; each; each = each->next) {
        if (each->link != node || each->off == off)
            continue;
        bus->queued -= each->queue_count;
        each->queue_count = 0;
        each->off = off;
        each->has_news = true;
        each->report.error_frames++;
        each->report.went_bus_off |= off;
        each->report.last_event = off ? TRANSPORT_BUS_OFF : TRANSPORT_RESTARTED;
    }
}
