/* A DBC file as real ones come. What cannot be read is skipped, with one warning, and marks its message as
 * flawed, so that a run can be strict about the messages that it uses. */
#pragma once

#include "io/can/dbc/bit_field.h"
#include "io/can/frame.h"
#include "io/config/load.h"
#include "plant/base/name_index.h"

#include <stdio.h>

enum dbc_type { DBC_UNSIGNED, DBC_SIGNED, DBC_FLOAT, DBC_DOUBLE };

struct dbc_names {
    const char **items;
    size_t count;
};

struct dbc_signal {
    struct bit_field bits;
    enum dbc_type type;
    bool is_selector; /* a multiplexer */
    double factor, offset;
    const struct dbc_signal *selector; /* that says whether a frame carries this signal; nullptr if all do */
    struct dbc_range {
        uint64_t low, high;
    } *ranges; /* of the selector's values for which it is carried, by their low ends */
    size_t range_count;
    double min, max;
    uint64_t start_bits;
    const char *name, *short_name; /* they differ where an attribute gives a long name */
    const char *unit;              /* UTF-8 */
    struct dbc_names receivers;
    struct dbc_choice {
        double raw;
        const char *name;
    } *choices; /* its value table */
    size_t choice_count;
    size_t line;
};

struct dbc_message {
    canid_t id; /* with CAN_EFF_FLAG if it is extended */
    uint8_t length;
    bool is_fd, switches_bitrate;
    double cycle_time_s; /* 0 if unknown */
    const char *name, *short_name;
    struct dbc_names senders;
    struct dbc_signal *signals;
    size_t signal_count;
    struct name_index signals_by_name;
    size_t range_count; /* that SG_MUL_VAL_ gives its signals */
    size_t line;
    const char *flaw; /* "file:line: cause" if some of it was skipped; else nullptr */
};

struct dbc {
    const char *path;
    struct dbc_message *messages;
    size_t message_count;
    struct dbc_names nodes;
    uint16_t *slots;                               /* a hash table from id to index + 1 */
    struct name_index messages_by_name, namesakes; /* the latter has a second message of the name */
};

enum { DBC_SLOT_BITS = 14, DBC_MOST_MESSAGES = 1 << (DBC_SLOT_BITS - 1), DBC_MOST_SIGNALS = 2048 };

/* nullptr, with a problem, if the file cannot be read or holds no message. */
const struct dbc *dbc_load(struct load *load, const char *path);

/* One line, for `vplant check`. */
void dbc_describe(const struct dbc *dbc, FILE *to);

static inline uint16_t *dbc_slot(const struct dbc *dbc, canid_t id)
{
    uint32_t slot = id * 0x9E3779B1U >> (32 - DBC_SLOT_BITS);
    while (dbc->slots[slot] && dbc->messages[dbc->slots[slot] - 1].id != id)
        slot = (slot + 1) % (1U << DBC_SLOT_BITS);
    return &dbc->slots[slot];
}

/* nullptr if there is none, as for remote and error frames. O(1), and safe in a tick. */
static inline const struct dbc_message *dbc_find_id(const struct dbc *dbc, canid_t id)
{
    const uint16_t entry = *dbc_slot(dbc, id);
    return entry ? &dbc->messages[entry - 1] : nullptr;
}

/* Whether a later message of the file has taken its id. */
static inline bool dbc_is_replaced(const struct dbc *dbc, const struct dbc_message *message)
{
    return dbc_find_id(dbc, message->id) != message;
}

/* By long or short name; nullptr if there is none. */
struct dbc_signal *dbc_find_signal(const struct dbc_message *message, const char *name);

/* These explain a miss, and suggest the nearest name. */
const struct dbc_message *dbc_require_message(const struct dbc *dbc, const char *name,
                                              struct problem *problem);
const struct dbc_signal *dbc_require_signal(const struct dbc_message *message, const char *name,
                                            struct problem *problem);
bool dbc_require_node(const struct dbc *dbc, const char *name, struct problem *problem);

/* Appends their names. Returns false. */
bool dbc_list_nodes(const struct dbc *dbc, struct problem *problem);

bool dbc_is_sent_by(const struct dbc_message *message, const char *node);

/* Whether the node reads one of the message's signals, and is not among its senders. */
bool dbc_is_received_by(const struct dbc_message *message, const char *node);

/* As candump writes it: 3 hex digits, or 8 for an extended id. */
struct id_text {
    char text[12];
};
struct id_text id_text(canid_t id);
