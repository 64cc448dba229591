/* What others may ask of a network. messages/ loads it and runs its ticks. */
#include "io/can/messages/model.h"

size_t network_bus_count(const struct network *network)
{
    return network->bus_count;
}

const struct link_config *network_link_config(const struct network *network, size_t bus)
{
    return &network->buses[bus].config;
}

void network_attach(struct network *network, size_t bus, struct link *link)
{
    network->buses[bus].link = link;
}

void network_listen(struct network *network, frame_listener *listener, void *context)
{
    network->listener = listener;
    network->listener_context = context;
}

const struct network_health *network_health(const struct network *network)
{
    return network->health;
}

const struct reception *network_reception(const struct network *network, const char *bus, const char *message)
{
    for (size_t i = 0; i < network->configured_count; i++) {
        const struct message *known = network->configured[i];
        if (known->receiver && !strcmp(known->dbc->name, message) &&
            (!bus || !strcmp(known->bus->config.bus_name, bus)))
            return &known->receiver->state->reception;
    }
    return nullptr;
}

size_t network_message_count(const struct network *network)
{
    return network->configured_count;
}

void network_rehearse(const struct network *network, size_t index, int64_t tick)
{
    const struct message *message = network->configured[index];
    if (message->sender)
        sender_rehearse(network, message->sender, tick);
    else
        receiver_rehearse(message->receiver);
}

struct message_report network_message_report(const struct network *network, size_t index)
{
    const struct message *message = network->configured[index];
    struct message_report report = {.bus = message->bus->config.bus_name,
                                    .name = message->dbc->name,
                                    .id = message->dbc->id,
                                    .sent = message->sender != nullptr,
                                    .period_s = message->period_s,
                                    .age_s = *message->age_s};
    if (message->sender) {
        report.frames = message->sender->state->frames;
        report.unsent_frames = message->sender->state->unsent_frames;
        return report;
    }
    const struct reception *reception = &message->receiver->state->reception;
    report.heard = reception->heard;
    report.timed_out = reception->timed_out;
    report.required = message->receiver->required;
    report.stops = message->receiver->on_timeout == FALLBACK_STOP;
    report.frames = reception->frames;
    report.timeouts = reception->timeouts;
    report.checksum_errors = reception->checksum_errors;
    report.counter_errors = reception->counter_errors;
    report.short_frames = reception->short_frames;
    report.non_finite_frames = reception->non_finite_frames;
    return report;
}

double network_shortest_send_period_s(const struct network *network)
{
    double shortest_s = INFINITY;
    for (size_t i = 0; i < network->configured_count; i++)
        if (network->configured[i]->sender)
            shortest_s = fmin(shortest_s, network->configured[i]->period_s);
    return shortest_s;
}
