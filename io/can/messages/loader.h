/* The steps of network_load. Each that fails has set load->problem. */
#pragma once

#include "io/can/messages/model.h"

struct network_loader {
    struct load *load;
    struct arena *arena;
    struct network *network;
    struct signal_table *signals;
    struct signal_table unlisted; /* those that no name can tell apart */
    struct state_list *state;
    struct crc *crcs;
    struct unit_reading *unit_readings; /* a DBC has few units and many signals */
    size_t unit_reading_count;
    struct name_index units_by_text;
};

constexpr double LONGEST_PERIOD_S = 3600.0;

/* Adds the signals `can.BUS.*` for every message of the DBC. */
bool channels_load(struct network_loader *loader, struct bus *bus);

/* The channel that the key of `node` names. */
struct channel *channel_require(struct load *load, const struct message *message, const struct node *node);

/* Whether a mapping may use the signal only once its unit is stated, given what is on the other side. */
bool channel_lacks_unit(const struct channel *channel, struct dimension other_side);

/* Appends what is wrong with its unit, and the remedy. Returns false. */
bool channel_explain_unit(const struct channel *channel, struct problem *problem);

/* An input of 0 or 1 named `can.BUS.enabled`, or `can.BUS.MESSAGE.enabled`, that starts as `node` says. */
bool switch_load(struct network_loader *loader, const struct node *node, const struct bus *bus,
                 const struct message *message, double *value);

bool sender_load(struct network_loader *loader, struct sender *sender);
bool receiver_load(struct network_loader *loader, struct receiver *receiver);

/* Gives each sender the first tick that spreads the bus's frames most evenly. */
void schedule_stagger(struct arena *arena, struct bus *bus, int64_t step_ns);
