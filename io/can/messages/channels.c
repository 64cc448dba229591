/* The signals `can.BUS.MESSAGE.SIGNAL`, and their units. */
#include "io/can/messages/loader.h"

enum { MOST_COUNT_BITS = 4 };

struct unit_reading {
    const char *si;
    double to_si;
    bool is_known;
};

static struct unit_reading read_unit(struct network_loader *loader, const char *text)
{
    size_t *number = name_index_slot(&loader->units_by_text, loader->arena, text);
    if (*number)
        return loader->unit_readings[*number - 1];
    struct unit_reading reading = {.si = "", .to_si = 1};
    struct unit unit;
    if (text[strspn(text, " ")] && unit_parse(text, &unit, &loader->load->problem)) {
        reading.is_known = true;
        reading.to_si = unit.to_si;
        if (!dimension_equal(unit.dimension, (struct dimension){}))
            reading.si = arena_printf(loader->arena, "%s", dimension_name(unit.dimension).text);
    }
    *ARENA_APPEND(loader->arena, loader->unit_readings, loader->unit_reading_count) = reading;
    *number = loader->unit_reading_count;
    return reading;
}

struct channel *channel_require(struct load *load, const struct message *message, const struct node *node)
{
    const struct dbc_signal *signal = dbc_require_signal(message->dbc, node->key, &load->problem);
    if (signal)
        return &message->channels[signal - message->dbc->signals];
    node_blame(load, node);
    return nullptr;
}

bool channel_lacks_unit(const struct channel *channel, struct dimension other_side)
{
    /* A flag or a state is a plain number, but a pedal's 0 to 100 may or may not be a percentage. */
    const struct dbc_signal *signal = channel->dbc;
    const bool is_count =
        signal->factor == 1 && signal->offset == 0 &&
        (signal->bits.length <= MOST_COUNT_BITS || signal->is_selector || signal->choice_count > 1);
    return !channel->unit_is_known && (!is_count || !dimension_equal(other_side, (struct dimension){}));
}

bool channel_explain_unit(const struct channel *channel, struct problem *problem)
{
    const struct dbc_signal *signal = channel->dbc;
    if (*signal->unit)
        problem_append(problem, "the unit of %s in the DBC, \"%.60s\", is not known", signal->name,
                       signal->unit);
    else
        problem_append(problem, "%s has no unit in the DBC", signal->name);
    return problem_append(
        problem, "; state it under the message, like `units: {%s: km/h}`, with \"-\" for a plain number",
        signal->name);
}

static const char *full_name(struct arena *arena, const struct bus *bus, const struct message *message,
                             const char *last)
{
    const char *const parts[] = {"can", bus->config.bus_name, message ? message->dbc->name : nullptr, last};
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        size += parts[i] ? strlen(parts[i]) + 1 : 0;
    char *name = arena_alloc(arena, size, 1), *end = name;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            end = stpcpy(i ? stpcpy(end, ".") : end, parts[i]);
    return name;
}

/* A name that two messages share would silently stand for one of them, so neither gets it. */
static struct signal_table *table_for(struct network_loader *loader, const struct message *message)
{
    if (!message || !name_index_find(&message->bus->dbc->namesakes, message->dbc->name))
        return loader->signals;
    loader->unlisted.arena = loader->arena;
    return &loader->unlisted;
}

bool switch_load(struct network_loader *loader, const struct node *node, const struct bus *bus,
                 const struct message *message, double *value)
{
    bool enabled = true;
    if (!node_flag(loader->load, node_get(node, "enabled"), &enabled))
        return false;
    *value = enabled;
    signal_add(
        table_for(loader, message),
        (struct signal){.name = full_name(loader->arena, bus, message, "enabled"),
                        .meaning = message ? "0 stops sending this message" : "0 stops sending on this bus",
                        .unit = "",
                        .value = value,
                        .flags = SIGNAL_INPUT | SIGNAL_ON_REQUEST,
                        .max = 1});
    return true;
}

static struct signal_table *name_choices(struct arena *arena, const struct channel *channel, const char *si)
{
    const struct dbc_signal *signal = channel->dbc;
    if (!signal->choice_count)
        return nullptr;
    struct signal_table *names = ARENA_NEW(arena, struct signal_table, 1);
    double *values = ARENA_NEW(arena, double, signal->choice_count);
    names->arena = arena;
    for (size_t i = 0; i < signal->choice_count; i++) {
        values[i] = channel_value_of_raw(channel, signal->choices[i].raw);
        signal_add(names, (struct signal){.name = signal->choices[i].name,
                                          .meaning = "",
                                          .unit = si,
                                          .value = &values[i],
                                          .flags = SIGNAL_CONSTANT});
    }
    return names;
}

static void add_channel(struct network_loader *loader, const struct message *message, struct channel *channel,
                        const char *unit)
{
    const struct unit_reading reading = read_unit(loader, unit);
    channel->to_si = reading.to_si;
    channel->unit_is_known = reading.is_known;
    *channel->value = channel_value_of_bits(channel, channel->dbc->start_bits);
    channel->signal = signal_add(
        table_for(loader, message),
        (struct signal){.name = full_name(loader->arena, message->bus, message, channel->dbc->name),
                        .meaning = message->sender ? "as sent" : "as last received",
                        .unit = reading.si,
                        .value = channel->value,
                        .flags = SIGNAL_ON_REQUEST,
                        .min = -INFINITY,
                        .max = INFINITY,
                        .enumeration = name_choices(loader->arena, channel, reading.si)});
}

/* Sets `stated[i]` to the unit that the key `units` gives signal i. */
static bool read_stated_units(struct load *load, const struct message *message, const char **stated)
{
    const struct node *units = node_get(message->node, "units");
    if (!node_expect(load, units, NODE_MAP))
        return false;
    for (size_t i = 0; units && i < units->count; i++) {
        const struct node *node = units->items[i];
        const struct channel *channel = channel_require(load, message, node);
        struct unit unit;
        if (!channel || !node_expect(load, node, NODE_SCALAR))
            return false;
        if (!unit_parse(node->text, &unit, &load->problem))
            return node_blame(load, node);
        stated[channel - message->channels] = *node->text ? node->text : "-";
    }
    return true;
}

static bool add_message(struct network_loader *loader, struct message *message, double *values)
{
    const struct dbc_message *dbc = message->dbc;
    const char **stated = ARENA_NEW(loader->arena, const char *, dbc->signal_count);
    message->channels = ARENA_NEW(loader->arena, struct channel, dbc->signal_count);
    if (!read_stated_units(loader->load, message, stated))
        return false;
    if (table_for(loader, message) != loader->signals)
        load_warn(loader->load, "%s has several messages named \"%s\"; rename them to use their signals",
                  message->bus->dbc->path, dbc->name);
    for (size_t i = 0; i < dbc->signal_count; i++) {
        message->channels[i].dbc = &dbc->signals[i];
        message->channels[i].value = &values[i];
        add_channel(loader, message, &message->channels[i], stated[i] ? stated[i] : dbc->signals[i].unit);
    }
    signal_add(table_for(loader, message),
               (struct signal){.name = full_name(loader->arena, message->bus, message, "age"),
                               .meaning = "time since its last good frame, or since the start",
                               .unit = "s",
                               .value = message->age_s,
                               .flags = SIGNAL_ON_REQUEST,
                               .max = INFINITY});
    return true;
}

bool channels_load(struct network_loader *loader, struct bus *bus)
{
    size_t signal_count = 0;
    for (size_t i = 0; i < bus->dbc->message_count; i++)
        signal_count += bus->dbc->messages[i].signal_count;
    double *values = STATE_NEW(loader->state, double, signal_count);
    bus->age_pair_count = (bus->dbc->message_count + 1) / 2;
    bus->last_ticks = STATE_NEW(loader->state, double_pair, bus->age_pair_count);
    bus->ages_s = STATE_NEW(loader->state, double_pair, bus->age_pair_count);
    for (size_t i = 0; i < bus->dbc->message_count; i++) {
        struct message *message = &bus->messages[i];
        message->last_tick = (double *)bus->last_ticks + i;
        message->age_s = (double *)bus->ages_s + i;
        if (!add_message(loader, message, values))
            return false;
        values += message->dbc->signal_count;
    }
    return true;
}
