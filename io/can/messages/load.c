/* The `can:` section: its buses, and which messages are sent and received on each. */
#include "io/can/messages/loader.h"

#include <stdlib.h>

enum { MOST_BUSES = 16 };
constexpr double BUSY_SHARE = 0.7;

enum role { ROLE_NONE, ROLE_SEND, ROLE_RECEIVE, ROLE_EXCEPTED };

static bool read_link(struct network_loader *loader, struct bus *bus)
{
    struct load *load = loader->load;
    struct link_config *config = &bus->config;
    const struct node *node = bus->node, *interface, *bitrate;
    config->bus_name = node->key;
    if (!name_is_one_word(node->key))
        return node_fail(load, node,
                         "a bus's name is part of signal names, so use only letters, digits and _");
    if (!node_expect_keys(load, node,
                          NAMES("interface", "bitrate", "data_bitrate", "dbc", "fd", "enabled", "restbus",
                                "receive", "send")) ||
        !(interface = node_require(load, node, "interface")) ||
        !node_text(load, interface, &config->interface) || !(bitrate = node_require(load, node, "bitrate")) ||
        !node_quantity(load, bitrate, "kbit/s", 5e3, 1e6, &config->bitrate_bps) ||
        !node_quantity(load, node_get(node, "data_bitrate"), "kbit/s", config->bitrate_bps, 20e6,
                       &config->data_bitrate_bps))
        return false;
    if (!link_config_check(config, &load->problem))
        return node_blame(load, interface);
    for (const struct bus *other = loader->network->buses; other < bus; other++)
        if (!strcmp(other->config.interface, config->interface))
            return node_fail(load, interface, "bus %s already uses %s; give each bus its own interface",
                             other->config.bus_name, config->interface);
    return true;
}

static bool read_dbc(struct network_loader *loader, struct bus *bus)
{
    const struct node *node = node_require(loader->load, bus->node, "dbc");
    const char *path = nullptr;
    if (!node || !node_path(loader->load, node, &path))
        return false;
    for (const struct bus *other = loader->network->buses; other < bus; other++)
        if (!strcmp(other->dbc->path, path))
            bus->dbc = other->dbc;
    if (!bus->dbc && !(bus->dbc = dbc_load(loader->load, path)))
        return false;
    bus->messages = ARENA_NEW(loader->arena, struct message, bus->dbc->message_count);
    for (size_t i = 0; i < bus->dbc->message_count; i++) {
        const struct dbc_message *dbc = &bus->dbc->messages[i];
        bus->messages[i] =
            (struct message){.dbc = dbc, .bus = bus, .period_s = dbc->cycle_time_s, .is_fd = dbc->is_fd};
    }
    return true;
}

/* Gives the role to each message that `list` names, by its keys or by its items. */
static bool cast(struct load *load, struct bus *bus, const struct node *list, enum role role,
                 enum role *roles)
{
    if (!node_expect(load, list, role == ROLE_EXCEPTED ? NODE_LIST : NODE_MAP))
        return false;
    for (size_t i = 0; list && i < list->count; i++) {
        const struct node *node = list->items[i];
        const struct dbc_message *dbc =
            dbc_require_message(bus->dbc, role == ROLE_EXCEPTED ? node->text : node->key, &load->problem);
        if (!dbc)
            return node_blame(load, node);
        const size_t index = (size_t)(dbc - bus->dbc->messages);
        if (roles[index] != ROLE_NONE)
            return node_fail(load, node,
                             "%s is named twice on this bus; a message is sent, received or excepted",
                             dbc->name);
        roles[index] = role;
        if (role == ROLE_EXCEPTED)
            continue;
        if (dbc->flaw)
            return node_fail(load, node, "this message cannot be used until the DBC is mended: %s",
                             dbc->flaw);
        bus->messages[index].node = node;
    }
    return true;
}

static bool join_restbus(struct load *load, const struct node *restbus, struct message *message,
                         double usual_period_s)
{
    const struct dbc_message *dbc = message->dbc;
    if (dbc->flaw)
        return node_fail(
            load, restbus,
            "%s cannot be sent until the DBC is mended, so mend it or list it under `except`: %s", dbc->name,
            dbc->flaw);
    if (message->period_s == 0)
        message->period_s = usual_period_s;
    return message->period_s > 0 || message->node ||
           node_fail(load, restbus,
                     "%s has no cycle time in the DBC; give all such messages one by `restbus: {ecu: %s, "
                     "period: 100 ms}`, give it a `period` under `send`, or list it under `except`",
                     dbc->name, message->bus->restbus_ecu);
}

static bool cast_restbus(struct load *load, struct bus *bus, enum role *roles)
{
    const struct node *restbus = node_get(bus->node, "restbus"), *ecu = restbus;
    if (!restbus)
        return true;
    double usual_period_s = 0;
    if (restbus->kind == NODE_MAP &&
        (!node_expect_keys(load, restbus, NAMES("ecu", "period", "except")) ||
         !(ecu = node_require(load, restbus, "ecu")) ||
         !node_quantity(load, node_get(restbus, "period"), "ms", 1e-6, LONGEST_PERIOD_S, &usual_period_s) ||
         !cast(load, bus, node_get(restbus, "except"), ROLE_EXCEPTED, roles)))
        return false;
    if (!node_text(load, ecu, &bus->restbus_ecu))
        return false;
    if (!dbc_require_node(bus->dbc, bus->restbus_ecu, &load->problem))
        return node_blame(load, ecu);
    bool any = false;
    for (size_t i = 0; i < bus->dbc->message_count; i++) {
        if (dbc_is_replaced(bus->dbc, bus->messages[i].dbc) ||
            !dbc_is_received_by(bus->messages[i].dbc, bus->restbus_ecu))
            continue;
        any = true;
        if (roles[i] == ROLE_NONE)
            roles[i] = ROLE_SEND;
        if (roles[i] == ROLE_SEND && !join_restbus(load, restbus, &bus->messages[i], usual_period_s))
            return false;
    }
    return any ||
           node_fail(load, ecu,
                     "the DBC names %s as the receiver of no signal; list its messages under `send` instead",
                     bus->restbus_ecu);
}

static bool read_format(struct network_loader *loader, struct message *message, bool is_sent)
{
    struct load *load = loader->load;
    const struct bus *bus = message->bus;
    const struct node *place = message->node ? message->node : node_get(bus->node, "restbus");
    const char *name = message->dbc->name;
    if (!node_flag(load, node_get(bus->node, "fd"), &message->is_fd) ||
        !node_flag(load, node_get(message->node, "fd"), &message->is_fd) ||
        !node_quantity(load, node_get(message->node, "period"), "ms", 1e-6, LONGEST_PERIOD_S,
                       &message->period_s))
        return false;
    const bool is_long = message->dbc->length > CAN_MAX_DLEN;
    message->is_fd |= is_long;
    if (bus->config.data_bitrate_bps == 0 && (is_long || (message->is_fd && is_sent)))
        return node_fail(load, place, "%s is a CAN FD message; give the bus a `data_bitrate`%s", name,
                         is_long ? "" : ", or send classic frames with `fd: false`");
    if (is_sent && message->period_s == 0)
        return node_fail(load, place, "%s has no cycle time in the DBC; add one, like `period: 10 ms`", name);
    if (is_sent && llround(message->period_s * 1e9) < loader->network->step_ns)
        return node_fail(load, place, "the period of %s, %g ms, is shorter than the step, %g ms", name,
                         message->period_s * 1e3, loader->network->step_s * 1e3);
    return true;
}

static int by_priority(const void *a, const void *b)
{
    const uint32_t first = arbitration_rank(((const struct sender *)a)->message->dbc->id);
    const uint32_t second = arbitration_rank(((const struct sender *)b)->message->dbc->id);
    return (first > second) - (first < second);
}

static bool gather(struct network_loader *loader, struct bus *bus, const enum role *roles)
{
    struct network *network = loader->network;
    for (size_t i = 0; i < bus->dbc->message_count; i++) {
        struct message *message = &bus->messages[i];
        if (roles[i] == ROLE_SEND)
            ARENA_APPEND(loader->arena, bus->senders, bus->sender_count)->message = message;
        else if (roles[i] == ROLE_RECEIVE)
            ARENA_APPEND(loader->arena, bus->receivers, bus->receiver_count)->message = message;
        else
            continue;
        *ARENA_APPEND(loader->arena, network->configured, network->configured_count) = message;
        if (!read_format(loader, message, roles[i] == ROLE_SEND))
            return false;
    }
    if (bus->sender_count)
        qsort(bus->senders, bus->sender_count, sizeof *bus->senders, by_priority);
    canid_t *sent_ids = ARENA_NEW(loader->arena, canid_t, bus->sender_count);
    struct sender_state *states = STATE_NEW(loader->state, struct sender_state, bus->sender_count);
    for (size_t i = 0; i < bus->sender_count; i++) {
        bus->senders[i].message->sender = &bus->senders[i];
        bus->senders[i].state = &states[i];
        sent_ids[i] = bus->senders[i].message->dbc->id;
    }
    for (size_t i = 0; i < bus->receiver_count; i++)
        bus->receivers[i].message->receiver = &bus->receivers[i];
    bus->config.sent_ids = sent_ids;
    bus->config.sent_id_count = bus->sender_count;
    bus->due_ns = STATE_NEW(loader->state, int64_t, bus->sender_count);
    bus->is_waiting = STATE_NEW(loader->state, bool, bus->sender_count);
    return true;
}

static bool check_load(struct load *load, const struct bus *bus)
{
    const double share = bus_load_share(bus);
    if (share > 1 + 1e-9)
        return node_fail(load, bus->node,
                         "the messages need %.0f %% of the bus at %g kbit/s; lengthen their periods, send "
                         "fewer, or raise the bit rate",
                         100 * share, bus->config.bitrate_bps / 1e3);
    if (share > BUSY_SHARE)
        load_warn(load, "bus %s is loaded to %.0f %%; above %.0f %%, frames with high ids come late",
                  bus->config.bus_name, 100 * share, 100 * BUSY_SHARE);
    return true;
}

static bool read_bus(struct network_loader *loader, struct bus *bus)
{
    struct load *load = loader->load;
    if (!read_link(loader, bus) || !read_dbc(loader, bus))
        return false;
    enum role *roles = ARENA_NEW(loader->arena, enum role, bus->dbc->message_count);
    bus->enabled = STATE_NEW(loader->state, double, 1);
    return cast(load, bus, node_get(bus->node, "receive"), ROLE_RECEIVE, roles) &&
           cast(load, bus, node_get(bus->node, "send"), ROLE_SEND, roles) && cast_restbus(load, bus, roles) &&
           gather(loader, bus, roles) && check_load(load, bus) &&
           switch_load(loader, bus->node, bus, nullptr, bus->enabled) && channels_load(loader, bus);
}

/* Once every bus has its signals, and senders first: a gateway maps one bus's signals to another's inputs. */
static bool read_mappings(struct network_loader *loader)
{
    struct network *network = loader->network;
    for (struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++) {
        for (size_t i = 0; i < bus->sender_count; i++)
            if (!sender_load(loader, &bus->senders[i]))
                return false;
        schedule_stagger(loader->arena, bus, network->step_ns);
        if (bus->sender_count && !network->delay_line)
            network->delay_line = STATE_NEW(loader->state, struct delay_queue, 1);
    }
    for (struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++)
        for (size_t i = 0; i < bus->receiver_count; i++)
            if (!receiver_load(loader, &bus->receivers[i]))
                return false;
    return true;
}

struct network *network_load(struct load *load, const struct node *can, double step_s,
                             struct signal_table *signals, struct state_list *state)
{
    if (!node_expect(load, can, NODE_MAP))
        return nullptr;
    const size_t bus_count = can ? can->count : 0;
    if (bus_count > MOST_BUSES) {
        node_fail(load, can, "there are more than %d buses", MOST_BUSES);
        return nullptr;
    }
    struct network *network = ARENA_NEW(&load->arena, struct network, 1);
    *network =
        (struct network){.buses = ARENA_NEW(&load->arena, struct bus, bus_count),
                         .bus_count = bus_count,
                         .step_s = step_s,
                         .step_ns = llround(step_s * 1e9),
                         .batch = ARENA_NEW(&load->arena, struct timed_frame, bus_count ? RECEIVE_BATCH : 0),
                         .health = STATE_NEW(state, struct network_health, 1)};
    struct network_loader loader = {
        .load = load, .arena = &load->arena, .network = network, .signals = signals, .state = state};
    for (size_t i = 0; i < bus_count; i++) {
        network->buses[i] = (struct bus){.index = (uint8_t)i, .node = can->items[i]};
        if (!read_bus(&loader, &network->buses[i]))
            return nullptr;
    }
    return read_mappings(&loader) ? network : nullptr;
}
