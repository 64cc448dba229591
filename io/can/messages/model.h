/* What a network is made of. Only io/can/network.c and this folder look inside. */
#pragma once

#include "io/can/dbc/codec.h"
#include "io/can/network.h"
#include "io/can/protect/protection.h"
#include "plant/signal/expr.h"

#include <math.h>

/* A DBC signal as the run sees it: `can.BUS.MESSAGE.SIGNAL`. */
struct channel {
    const struct dbc_signal *dbc;
    double *value; /* SI */
    double to_si;
    bool unit_is_known; /* else the value is a plain number, as the DBC scales it */
    struct signal *signal;
};

/* There is one for each message of a bus's DBC, in the same order. */
struct message {
    const struct dbc_message *dbc;
    struct bus *bus;
    const struct node *node;  /* its entry under `send` or `receive`, or nullptr */
    struct channel *channels; /* one for each of its signals */
    double *last_tick;        /* of its latest good frame; a double, so that ages are computed in pairs */
    double *age_s;
    double period_s; /* 0 if unknown */
    bool is_fd;
    struct sender *sender;
    struct receiver *receiver;
};

enum fallback { FALLBACK_HOLD, FALLBACK_RESET, FALLBACK_STOP, FALLBACK_BY_INPUT };

struct command_mapping {
    struct signal *input;
    double start_value;
    struct expr expr;
    const struct dbc_signal **multiplexed; /* that it reads; it then acts only on frames with one of them */
    size_t multiplexed_count;
    const char *text;
};

struct receiver {
    struct message *message;
    struct protection protection;
    struct command_mapping *mappings;
    size_t mapping_count;
    struct expr enable; /* without a result if there is no condition */
    double timeout_ticks;
    enum fallback on_timeout, on_disable;
    bool required;
    struct receiver_state {
        struct reception reception;
        struct counter_track track;
    } *state;
};

/* A signal that a sender fills in: from an expression, or from its channel, which is then an input. */
struct field {
    const struct channel *channel;
    const double *source;
    double start_value; /* NaN for an expression */
    struct fault_slot *fault;
    const struct expr *expr; /* nullptr for an input */
    uint64_t start_bits;
    struct raw_limits limits;
    const char *text; /* its mapping; nullptr if it has none */
};

/* A frame between being computed and being taken by the link. */
struct outgoing {
    uint8_t data[CANFD_MAX_DLEN];
    int64_t tick;          /* that computed it */
    uint64_t counter;      /* in `data` */
    uint64_t counter_step; /* from the frame before it on the wire */
    uint16_t page;
    uint8_t length;
    bool spoils_checksum;
    bool is_faulted; /* so it is not brought up to date while it waits */
};

struct page {
    uint8_t data[CANFD_MAX_DLEN]; /* the start values, with one setting of the multiplexers */
};

struct sender {
    struct message *message;
    struct field *fields; /* multiplexers first and mappings last, which therefore win where bits overlap */
    size_t field_count;
    struct page *pages; /* sent in turn */
    size_t page_count;
    const struct channel **written; /* by the sender itself: counter, checksum and turning multiplexers */
    size_t written_count;
    int64_t period_ns;
    struct canfd_frame shape; /* id, length and flags */
    struct protection protection;
    struct sender_state {
        double enabled;
        struct fault_slot fault;
        struct outgoing latest;
        bool has_latest;
        uint32_t delayed_count;
        int64_t blocked_tick; /* up to which no more of its delayed frames may leave */
        /* Only these depend on the link, and no signal depends on them. */
        struct outgoing waiting;
        bool was_offered; /* whether a tick could have sent it */
        uint64_t wire_counter;
        uint64_t frames, unsent_frames;
    } *state;
};

/* Every tick ages every message of the DBC, two at a time. */
typedef double double_pair __attribute__((vector_size(16)));

struct bus {
    uint8_t index;
    const struct node *node;
    struct link_config config;
    struct link *link;
    const struct dbc *dbc;
    struct message *messages;
    const char *restbus_ecu;
    struct sender *senders; /* in the order of arbitration */
    size_t sender_count;
    struct receiver *receivers;
    size_t receiver_count;
    size_t age_pair_count;
    /* In the state list. */
    double *enabled;
    double_pair *last_ticks, *ages_s;
    int64_t *due_ns;  /* for each sender */
    bool *is_waiting; /* for each sender: whether it has a frame for the link */
};

enum { RECEIVE_BATCH = 256, MOST_DELAYED_FRAMES = 128 };

struct delay_queue {
    size_t count;
    struct delayed_frame {
        struct outgoing frame;
        int64_t release_tick;
        uint32_t bus, sender;
    } frames[MOST_DELAYED_FRAMES];
};

struct network {
    struct bus *buses;
    size_t bus_count;
    double step_s;
    int64_t step_ns;
    const struct message **configured;
    size_t configured_count;
    frame_listener *listener;
    void *listener_context;
    struct timed_frame *batch;
    struct network_health *health;
    struct delay_queue *delay_line;
};

static inline double channel_value_of_raw(const struct channel *channel, double raw)
{
    return codec_value_of_raw(channel->dbc, raw) * channel->to_si;
}

static inline double channel_value_of_bits(const struct channel *channel, uint64_t bits)
{
    return channel_value_of_raw(channel, codec_raw_of_bits(channel->dbc, bits));
}

static inline void channel_decode(const struct channel *channel, const uint8_t *payload)
{
    *channel->value = channel_value_of_bits(channel, bit_field_get(&channel->dbc->bits, payload));
}

void sender_rehearse(const struct network *network, const struct sender *sender, int64_t tick);
void receiver_rehearse(const struct receiver *receiver);

/* Of the bus's time, by the longest frames: what we send, and what the ECU is known to. */
double bus_load_share(const struct bus *bus);

/* A message's id, length and flags on its bus. */
struct canfd_frame message_shape(const struct message *message);
