/* A tick's first half: from frames to signals and inputs. */
#include "io/can/messages/model.h"
#include "rt/cache.h"

static void decode(const struct message *message, const uint8_t *payload)
{
    const struct channel *end = message->channels + message->dbc->signal_count;
    for (const struct channel *channel = message->channels; channel < end; channel++)
        if (codec_is_carried(channel->dbc, payload))
            channel_decode(channel, payload);
}

static void fall_back(const struct receiver *receiver, enum fallback fallback)
{
    for (size_t i = 0; i < receiver->mapping_count; i++) {
        const struct command_mapping *mapping = &receiver->mappings[i];
        const bool holds =
            fallback == FALLBACK_HOLD || (fallback != FALLBACK_RESET && mapping->input->flags & SIGNAL_HOLDS);
        if (!holds)
            *mapping->input->value = mapping->start_value;
    }
}

static bool acts_on(const struct command_mapping *mapping, const uint8_t *payload)
{
    for (size_t i = 0; i < mapping->multiplexed_count; i++)
        if (codec_is_carried(mapping->multiplexed[i], payload))
            return true;
    return !mapping->multiplexed_count;
}

/* All of the frame's commands, or, if one is not finite, none. */
static bool command(const struct receiver *receiver, const uint8_t *payload)
{
    const double enable = receiver->enable.result ? expr_value(&receiver->enable) : 1;
    if (!isfinite(enable))
        return false;
    if (enable == 0) {
        fall_back(receiver, receiver->on_disable);
        return true;
    }
    const struct command_mapping *end = receiver->mappings + receiver->mapping_count;
    for (const struct command_mapping *mapping = receiver->mappings; mapping < end; mapping++)
        if (acts_on(mapping, payload) && !isfinite(expr_value(&mapping->expr)))
            return false;
    for (const struct command_mapping *mapping = receiver->mappings; mapping < end; mapping++)
        if (acts_on(mapping, payload))
            signal_write(mapping->input, *mapping->expr.result);
    return true;
}

static bool accept_command(struct network_health *health, const struct receiver *receiver,
                           const struct canfd_frame *frame)
{
    struct reception *reception = &receiver->state->reception;
    const enum frame_flaw flaw =
        protection_check(&receiver->protection, frame, &receiver->state->track, reception->timed_out);
    if (flaw == FRAME_GOOD)
        decode(receiver->message, frame->data);
    reception->rejected = flaw != FRAME_GOOD || !command(receiver, frame->data);
    if (reception->rejected) {
        reception->short_frames += flaw == FRAME_SHORT;
        reception->checksum_errors += flaw == FRAME_CHECKSUM;
        reception->counter_errors += flaw == FRAME_COUNTER;
        reception->non_finite_frames += flaw == FRAME_GOOD;
        return false;
    }
    health->unheard_messages -= receiver->required && !reception->heard;
    health->timed_out_messages -= reception->timed_out;
    reception->heard = true;
    reception->timed_out = false;
    reception->frames++;
    return true;
}

static void take_frame(struct network *network, const struct bus *bus, const struct canfd_frame *frame,
                       int64_t tick)
{
    const struct dbc_message *dbc = dbc_find_id(bus->dbc, frame->can_id);
    if (!dbc)
        return;
    const struct message *message = &bus->messages[dbc - bus->dbc->messages];
    if (message->receiver) {
        if (!accept_command(network->health, message->receiver, frame))
            return;
    } else if (message->sender || frame->len < dbc->length) {
        return;
    } else {
        decode(message, frame->data);
    }
    *message->last_tick = (double)tick;
}

static void watch_for_silence(struct network_health *health, const struct receiver *receiver, int64_t tick)
{
    struct reception *reception = &receiver->state->reception;
    if (!reception->heard || reception->timed_out ||
        (double)tick - *receiver->message->last_tick <= receiver->timeout_ticks)
        return;
    reception->timed_out = true;
    reception->timeouts++;
    health->timed_out_messages++;
    fall_back(receiver, receiver->on_timeout);
}

static void age_messages(const struct bus *bus, double tick, double step_s)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < bus->age_pair_count; i++)
        bus->ages_s[i] = (tick - bus->last_ticks[i]) * step_s;
}

void network_receive(struct network *network, int64_t tick, int64_t now_ns)
{
    bool stop_requested = false;
    for (const struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++) {
        const size_t count = link_receive(bus->link, now_ns, network->batch, RECEIVE_BATCH);
        for (struct timed_frame *timed = network->batch; timed < network->batch + count; timed++) {
            timed->tick = tick;
            timed->bus = bus->index;
            timed->sent = false;
            if (network->listener)
                network->listener(network->listener_context, timed);
            take_frame(network, bus, &timed->frame, tick);
        }
        for (size_t i = 0; i < bus->receiver_count; i++) {
            const struct receiver *receiver = &bus->receivers[i];
            watch_for_silence(network->health, receiver, tick);
            stop_requested |= receiver->on_timeout == FALLBACK_STOP && receiver->state->reception.timed_out;
        }
        age_messages(bus, (double)tick, network->step_s);
    }
    network->health->stop_requested = stop_requested;
}

void receiver_rehearse(const struct receiver *receiver)
{
    const struct message *message = receiver->message;
    struct counter_track track = receiver->state->track;
    cache_fetch(dbc_find_id(message->bus->dbc, message->dbc->id), sizeof *message->dbc);
    protection_check(&receiver->protection, &(struct canfd_frame){.len = CANFD_MAX_DLEN}, &track, false);
    for (size_t i = 0; i < message->dbc->signal_count; i++) {
        cache_fetch(message->channels[i].dbc, offsetof(struct dbc_signal, ranges));
        cache_fetch(message->channels[i].value, sizeof(double));
    }
    for (size_t i = 0; i < receiver->mapping_count; i++) {
        expr_value(&receiver->mappings[i].expr);
        cache_fetch(receiver->mappings[i].input, sizeof(struct signal));
    }
}
