/* A tick's second half, in two stages. Composing depends only on ticks, so a replay repeats it. Handing over
 * depends on the link, and changes no signal. */
#include "io/can/messages/model.h"
#include "rt/cache.h"
#include "rt/clock.h"

/* A value from the value table, such as "not available", passes the limits. */
static double within_limits(const struct field *field, double si, double raw)
{
    if (raw >= field->limits.low && raw <= field->limits.high)
        return raw;
    const struct dbc_signal *signal = field->channel->dbc;
    for (size_t i = 0; i < signal->choice_count; i++)
        if (channel_value_of_raw(field->channel, signal->choices[i].raw) == si)
            return signal->choices[i].raw;
    return raw < field->limits.low ? field->limits.low : field->limits.high;
}

static uint64_t encode(const struct field *field, double si)
{
    const struct dbc_signal *signal = field->channel->dbc;
    if (si == field->start_value)
        return field->start_bits;
    return codec_bits_of_raw(
        signal, within_limits(field, si, codec_raw_of_value(signal, si / field->channel->to_si)));
}

static uint64_t invalid_code(const struct dbc_signal *signal, double code)
{
    if (isnan(code))
        return signal->bits.mask;
    return code < 0 ? codec_bits_of_raw(signal, code) : code < 0x1p64 ? (uint64_t)code : UINT64_MAX;
}

/* False if a value is not finite. Only a frame's `first` filling meets faults and sets signals. */
static bool fill(const struct network *network, const struct sender *sender, struct outgoing *frame,
                 bool first)
{
    memcpy(frame->data, sender->pages[frame->page].data, sizeof frame->data);
    for (const struct field *field = sender->fields; field < sender->fields + sender->field_count; field++) {
        const struct dbc_signal *signal = field->channel->dbc;
        struct fault_slot *slot = field->fault;
        if (*field->source == field->start_value && slot->fault.kind == FAULT_NONE &&
            !(signal->selector && field->start_bits))
            continue; /* the page holds it */
        if (!codec_is_carried(signal, frame->data))
            continue;
        double si = field->expr ? expr_value(field->expr) : *field->source;
        const bool faulted = slot->fault.kind != FAULT_NONE && first && fault_acts(slot, frame->tick);
        if (faulted && isfinite(si)) {
            si = fault_distort(slot, si, frame->tick, network->step_s);
            slot->frames_hit++;
            frame->is_faulted = true;
        }
        if (!isfinite(si))
            return false;
        const uint64_t bits = faulted && slot->fault.kind == FAULT_INVALID
                                  ? invalid_code(signal, slot->fault.amount)
                                  : encode(field, si);
        bit_field_put(&signal->bits, frame->data, bits);
        if (field->expr && first)
            *field->channel->value = channel_value_of_bits(field->channel, bits);
    }
    return true;
}

static uint64_t counted_on(const struct sender *sender, uint64_t counter, uint64_t step)
{
    const uint64_t modulus = sender->protection.counter_modulus, sum = counter + step;
    return sum < modulus ? sum : modulus ? sum % modulus : 0;
}

static void seal(const struct sender *sender, struct outgoing *frame, uint64_t counter)
{
    const struct bit_field *checksum = &sender->protection.checksum;
    frame->counter = counter;
    protection_seal(&sender->protection, frame->data, counter);
    if (frame->spoils_checksum)
        bit_field_put(checksum, frame->data, ~bit_field_get(checksum, frame->data));
}

static void count_unsent(struct network *network, const struct sender *sender)
{
    sender->state->unsent_frames++;
    network->health->unsent_frames++;
}

static bool is_enabled(const struct bus *bus, const struct sender *sender)
{
    return *bus->enabled != 0 && sender->state->enabled != 0;
}

static void enqueue(struct network *network, const struct bus *bus, size_t index,
                    const struct outgoing *frame, int64_t tick)
{
    const struct sender *sender = &bus->senders[index];
    struct sender_state *state = sender->state;
    /* What a stall has skipped is not lost: the link never had its turn. */
    if (bus->is_waiting[index] && state->was_offered)
        count_unsent(network, sender);
    state->waiting = *frame;
    state->was_offered = false;
    bus->is_waiting[index] = true;
    *sender->message->last_tick = (double)tick;
    *sender->message->age_s = 0;
}

static void hold_back(struct network *network, const struct bus *bus, size_t index, int64_t release_tick)
{
    struct delay_queue *line = network->delay_line;
    struct sender_state *state = bus->senders[index].state;
    if (line->count == MOST_DELAYED_FRAMES) {
        count_unsent(network, &bus->senders[index]);
        return;
    }
    line->frames[line->count++] =
        (struct delayed_frame){state->latest, release_tick, bus->index, (uint32_t)index};
    state->delayed_count++;
}

bool network_delays_are_sound(const struct network *network)
{
    const struct delay_queue *line = network->delay_line;
    for (size_t i = 0; line && i < line->count; i++)
        if (i == MOST_DELAYED_FRAMES || line->frames[i].bus >= network->bus_count ||
            line->frames[i].sender >= network->buses[line->frames[i].bus].sender_count)
            return false;
    return true;
}

/* A backlog leaves a frame each millisecond, which a bus can carry, but at least twice as fast as it came. */
static int64_t backlog_gap_ticks(const struct network *network, const struct sender *sender)
{
    const int64_t gap_ns = sender->period_ns < 2 * NS_PER_MS ? sender->period_ns / 2 : NS_PER_MS;
    return gap_ns > network->step_ns ? gap_ns / network->step_ns : 1;
}

/* A message's frames keep their order, and leave at most one a tick. With a frame due every tick the backlog
 * would then never clear, so there the latest wins. */
static void release_delayed(struct network *network, int64_t tick)
{
    struct delay_queue *line = network->delay_line;
    size_t kept = 0;
    for (size_t i = 0; i < line->count; i++) {
        const struct delayed_frame *delayed = &line->frames[i];
        const struct bus *bus = &network->buses[delayed->bus];
        const struct sender *sender = &bus->senders[delayed->sender];
        int64_t *blocked_tick = &sender->state->blocked_tick;
        if (delayed->release_tick > tick || *blocked_tick >= tick) {
            *blocked_tick = *blocked_tick > tick ? *blocked_tick : tick;
            line->frames[kept++] = *delayed;
            continue;
        }
        if (sender->period_ns > network->step_ns)
            *blocked_tick = tick + backlog_gap_ticks(network, sender) - 1;
        sender->state->delayed_count--;
        if (is_enabled(bus, sender))
            enqueue(network, bus, delayed->sender, &delayed->frame, tick);
    }
    line->count = kept;
}

/* Makes state->latest the next frame. False if a value is not finite. */
static bool compose(const struct network *network, const struct sender *sender, const struct fault *fault,
                    int64_t tick)
{
    struct sender_state *state = sender->state;
    struct outgoing frame = state->latest;
    const bool repeats = fault->kind == FAULT_FREEZE && state->has_latest;
    frame.tick = tick;
    frame.is_faulted = fault->kind != FAULT_NONE;
    frame.spoils_checksum = fault->kind == FAULT_CHECKSUM;
    frame.length = (uint8_t)(fault->kind == FAULT_LENGTH ? fault->amount : sender->shape.len);
    frame.counter_step = repeats || fault->kind == FAULT_COUNTER_FROZEN ? 0
                         : fault->kind == FAULT_COUNTER_JUMP            ? 1 + (uint64_t)fault->amount
                                                                        : 1;
    if (!repeats) {
        frame.page = frame.page + 1U < sender->page_count ? frame.page + 1 : 0;
        if (!fill(network, sender, &frame, true))
            return false;
    }
    seal(sender, &frame, counted_on(sender, frame.counter, frame.counter_step));
    for (size_t i = 0; i < sender->written_count; i++)
        if (codec_is_carried(sender->written[i]->dbc, frame.data))
            channel_decode(sender->written[i], frame.data);
    state->latest = frame;
    state->has_latest = true;
    return true;
}

static void serve(struct network *network, const struct bus *bus, size_t index, int64_t tick)
{
    static const struct fault no_fault = {.kind = FAULT_NONE};
    const struct sender *sender = &bus->senders[index];
    struct sender_state *state = sender->state;
    const bool faulted = state->fault.fault.kind != FAULT_NONE && fault_acts(&state->fault, tick);
    const struct fault *fault = faulted ? &state->fault.fault : &no_fault;
    if (!compose(network, sender, fault, tick)) {
        count_unsent(network, sender);
        return;
    }
    state->fault.frames_hit += faulted;
    if (fault->kind == FAULT_DROP) /* lost on the wire, so the receiver finds a gap in the count */
        state->wire_counter = counted_on(sender, state->wire_counter, 1);
    else if (fault->kind == FAULT_DELAY)
        hold_back(network, bus, index, tick + (int64_t)ceil(fault->amount / network->step_s - 1e-6));
    else if (state->delayed_count)
        hold_back(network, bus, index, tick);
    else
        enqueue(network, bus, index, &state->latest, tick);
}

void network_defer(struct network *network, int64_t tick)
{
    const int64_t time_ns = tick * network->step_ns;
    for (const struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++) {
        int64_t *due_ns = bus->due_ns;
        for (size_t i = 0, count = bus->sender_count; i < count; i++) {
            if (due_ns[i] > time_ns)
                continue;
            const int64_t period_ns = bus->senders[i].period_ns, late_ns = time_ns - due_ns[i];
            due_ns[i] += late_ns < period_ns ? period_ns : (late_ns / period_ns + 1) * period_ns;
            if (is_enabled(bus, &bus->senders[i]))
                serve(network, bus, i, tick);
        }
    }
    if (network->delay_line && network->delay_line->count)
        release_delayed(network, tick);
}

/* The count on the wire moves on only with frames that the link takes, and a frame that had to wait gets this
 * tick's values. */
static enum link_send_result hand_over(struct network *network, const struct bus *bus,
                                       const struct sender *sender, int64_t tick, int64_t now_ns)
{
    struct sender_state *state = sender->state;
    struct outgoing *frame = &state->waiting;
    const uint64_t counter = counted_on(sender, state->wire_counter, frame->counter_step);
    const bool is_stale = frame->tick != tick && !frame->is_faulted;
    if (is_stale && !fill(network, sender, frame, false))
        return LINK_UNAVAILABLE;
    if (is_stale || counter != frame->counter)
        seal(sender, frame, counter);

    struct timed_frame timed = {
        .time_ns = now_ns, .tick = tick, .bus = bus->index, .sent = true, .frame = sender->shape};
    timed.frame.len = frame->length;
    memcpy(timed.frame.data, frame->data, sizeof frame->data);
    if (frame->length < sender->shape.len)
        memset(timed.frame.data + frame->length, 0, sizeof frame->data - frame->length);
    const enum link_send_result result = link_send(bus->link, now_ns, &timed.frame);
    if (result != LINK_ACCEPTED)
        return result;
    state->wire_counter = counter;
    state->frames++;
    if (network->listener)
        network->listener(network->listener_context, &timed);
    return result;
}

static void send_waiting(struct network *network, const struct bus *bus, int64_t tick, int64_t now_ns)
{
    bool link_is_busy = false;
    const bool *end = bus->is_waiting + bus->sender_count;
    for (bool *waiting = bus->is_waiting; (waiting = memchr(waiting, true, (size_t)(end - waiting)));
         waiting++) {
        const struct sender *sender = &bus->senders[waiting - bus->is_waiting];
        sender->state->was_offered = true;
        *waiting = is_enabled(bus, sender);
        if (!*waiting || link_is_busy)
            continue;
        const enum link_send_result result = hand_over(network, bus, sender, tick, now_ns);
        *waiting = link_is_busy = result == LINK_BUSY;
        if (result == LINK_UNAVAILABLE)
            count_unsent(network, sender);
    }
}

void network_send(struct network *network, int64_t tick, int64_t now_ns)
{
    network_defer(network, tick);
    for (const struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++) {
        send_waiting(network, bus, tick, now_ns);
        link_flush(bus->link);
    }
}

void sender_rehearse(const struct network *network, const struct sender *sender, int64_t tick)
{
    const struct bus *bus = sender->message->bus;
    if (bus->due_ns[sender - bus->senders] > tick * network->step_ns)
        return;
    struct outgoing frame = sender->state->latest;
    cache_fetch(sender->state, sizeof *sender->state);
    fill(network, sender, &frame, false);
    seal(sender, &frame, frame.counter);
}
