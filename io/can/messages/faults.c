/* Which faults suit which sent message or signal. send.c carries them out. */
#include "io/can/messages/model.h"

static bool is_whole_between(double amount, double min, double max)
{
    return amount >= min && amount <= max && amount == floor(amount);
}

static bool suits_message(const struct sender *sender, const struct fault *fault, struct problem *problem)
{
    const char *name = sender->message->dbc->name;
    const bool is_fd = sender->shape.flags & CANFD_FDF;
    const double longest_delay_s = (MOST_DELAYED_FRAMES - 1) * sender->message->period_s;
    if (fault->kind != FAULT_NONE && fault->kind <= FAULT_INVALID)
        return problem_set(problem, "this fault acts on a signal; name one, like can.%s.%s.SIGNAL",
                           sender->message->bus->config.bus_name, name);
    switch (fault->kind) {
    case FAULT_DELAY:
        return (fault->amount >= 0 && fault->amount <= longest_delay_s) ||
               problem_set(problem, "%s can be delayed by 0 to %g s; for longer, drop it", name,
                           longest_delay_s);
    case FAULT_LENGTH:
        return (is_whole_between(fault->amount, 0, is_fd ? CANFD_MAX_DLEN : CAN_MAX_DLEN) &&
                frame_padded_length((uint8_t)fault->amount) == fault->amount) ||
               problem_set(problem, "a frame of %s has 0 to 8%s bytes", name,
                           is_fd ? ", 12, 16, 20, 24, 32, 48 or 64" : "");
    case FAULT_CHECKSUM:
        return sender->protection.method != CHECKSUM_NONE ||
               problem_set(problem, "%s has no `checksum` under `send`, so there is none to spoil", name);
    case FAULT_COUNTER_FROZEN:
    case FAULT_COUNTER_JUMP:
        if (!sender->protection.counter_modulus)
            return problem_set(problem, "%s has no `counter` under `send`, so there is none to spoil", name);
        const double most = (double)sender->protection.counter_modulus - 1;
        return fault->kind == FAULT_COUNTER_FROZEN || is_whole_between(fault->amount, 1, most) ||
               problem_set(problem, "the counter of %s can jump by 1 to %.0f counts", name, most);
    default:
        return true;
    }
}

static struct fault_slot *signal_slot(const struct sender *sender, const char *name,
                                      const struct fault *fault, struct problem *problem)
{
    const struct dbc_signal *signal = dbc_require_signal(sender->message->dbc, name, problem);
    if (!signal)
        return nullptr;
    const struct field *field = sender->fields, *end = field + sender->field_count;
    while (field < end && field->channel->dbc != signal)
        field++;
    const double lowest = signal->type == DBC_SIGNED ? codec_bit_limits(signal).low : 0;
    if (field == end)
        problem_set(problem, "%s is a counter, checksum or multiplexer; put the fault on its message", name);
    else if (fault->kind > FAULT_INVALID)
        problem_set(problem, "this fault acts on a whole message; leave \".%s\" out", name);
    else if (fault->kind == FAULT_INVALID && !isnan(fault->amount) &&
             !is_whole_between(fault->amount, lowest, (double)signal->bits.mask))
        problem_set(problem, "a raw code of %s is a whole number from %.0f to %.0f", name, lowest,
                    (double)signal->bits.mask);
    else
        return field->fault;
    return nullptr;
}

/* What follows `name` and a dot at the start of `text`; "" if it is all of `text`; else nullptr. */
static const char *past_part(const char *text, const char *name)
{
    const size_t length = strlen(name);
    if (!text || strncmp(text, name, length) != 0 || (text[length] && text[length] != '.'))
        return nullptr;
    return text + length + (text[length] == '.');
}

struct fault_slot *network_fault_slot(const struct network *network, const char *target,
                                      const struct fault *fault, struct problem *problem)
{
    for (const struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++) {
        const char *on_bus = past_part(past_part(target, "can"), bus->config.bus_name);
        if (!on_bus)
            continue;
        char name[256];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(on_bus, "."), on_bus);
        const struct dbc_message *dbc = dbc_require_message(bus->dbc, name, problem);
        if (!dbc)
            return nullptr;
        const struct sender *sender = bus->messages[dbc - bus->dbc->messages].sender;
        const char *signal = past_part(on_bus, name);
        if (!sender) {
            problem_set(problem, "%s is not sent by the plant, and only what it sends can be faulted", name);
            return nullptr;
        }
        if (signal && *signal)
            return signal_slot(sender, signal, fault, problem);
        return suits_message(sender, fault, problem) ? &sender->state->fault : nullptr;
    }
    problem_set(problem,
                "\"%.200s\" is on no bus of this run; expected can.BUS.MESSAGE or can.BUS.MESSAGE.SIGNAL",
                target);
    for (size_t i = 0; i < network->bus_count; i++)
        problem_append(problem, "%s %s",
                       i ? "," : ", where BUS is one of:", network->buses[i].config.bus_name);
    return nullptr;
}

void network_clear_faults(struct network *network)
{
    for (const struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++)
        for (const struct sender *sender = bus->senders; sender < bus->senders + bus->sender_count;
             sender++) {
            sender->state->fault.fault.kind = FAULT_NONE;
            for (size_t i = 0; i < sender->field_count; i++)
                sender->fields[i].fault->fault.kind = FAULT_NONE;
        }
}
