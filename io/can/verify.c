#include "io/can/verify.h"

#include "io/can/candump.h"
#include "io/can/messages/model.h"

#include <inttypes.h>

struct tally {
    struct counter_track track;
    uint64_t frames[FRAME_FLAW_COUNT];
    const char *first_flaw;
    struct jump {
        bool is_latest; /* of the message's frames */
        int64_t time_ns;
        struct canfd_frame frame;
        struct counter_track before;
    } jump;
};

/* A log need not use the run file's names, so each of its interfaces is judged by itself for each bus. */
struct log_interface {
    const char *name;
    const struct bus *bus;  /* of that name or interface; nullptr if there is none */
    struct tally **tallies; /* for each bus, and each message of its DBC */
};

struct verifier {
    struct load *load;
    const struct network *network;
    const char *path;
    struct log_interface interfaces[CANDUMP_MOST_INTERFACES];
    size_t interface_count;
};

static const struct protection *protection_of(const struct message *message)
{
    const struct protection *protection = message->sender     ? &message->sender->protection
                                          : message->receiver ? &message->receiver->protection
                                                              : nullptr;
    return protection && (protection->counter_modulus || protection->method != CHECKSUM_NONE) ? protection
                                                                                              : nullptr;
}

static struct log_interface *interface_named(struct verifier *verifier, const char *name)
{
    for (size_t i = 0; i < verifier->interface_count; i++)
        if (!strcmp(verifier->interfaces[i].name, name))
            return &verifier->interfaces[i];
    if (verifier->interface_count == CANDUMP_MOST_INTERFACES)
        return nullptr;
    struct arena *arena = &verifier->load->arena;
    const struct network *network = verifier->network;
    struct log_interface *interface = &verifier->interfaces[verifier->interface_count++];
    interface->name = arena_printf(arena, "%s", name);
    interface->tallies = ARENA_NEW(arena, struct tally *, network->bus_count);
    for (const struct bus *bus = network->buses; bus < network->buses + network->bus_count; bus++) {
        interface->tallies[bus->index] = ARENA_NEW(arena, struct tally, bus->dbc->message_count);
        if (!strcmp(bus->config.bus_name, name) || (!interface->bus && !strcmp(bus->config.interface, name)))
            interface->bus = bus;
    }
    return interface;
}

static const char *explain(struct arena *arena, const struct protection *protection,
                           const struct canfd_frame *frame, enum frame_flaw flaw,
                           const struct counter_track *before)
{
    if (flaw == FRAME_SHORT)
        return arena_printf(arena, "has %u bytes, not %u", frame->len, protection->length);
    if (flaw == FRAME_COUNTER) {
        const uint64_t counter = bit_field_get(&protection->counter, frame->data);
        if (counter >= protection->counter_modulus)
            return arena_printf(arena, "has the count %" PRIu64 ", above the counter's `max`", counter);
        return arena_printf(arena, "has the count %" PRIu64 " after %" PRIu64 "%s", counter, before->last,
                            counter == before->last
                                ? ": the counter is frozen"
                                : ": the log lacks frames, or the counter's `max` is wrong");
    }
    const uint32_t found = (uint32_t)bit_field_get(&protection->checksum, frame->data),
                   right = protection_checksum(protection, frame->data);
    return found == right ? "has another data id or length in its header"
                          : arena_printf(arena, "has the checksum 0x%02X, where %s gives 0x%02X", found,
                                         protection->scheme, right);
}

/* Loggers that read frames in batches give a batch one time stamp, and may store it in another order. True,
 * with the jump taken back, if this frame belongs just before the one that seemed to jump. */
static bool mends_jump(struct tally *tally, const struct protection *protection,
                       const struct candump_record *record)
{
    struct counter_track track = tally->jump.before;
    if (!tally->jump.is_latest || record->time_ns != tally->jump.time_ns ||
        protection_check(protection, &record->frame, &track, false) != FRAME_GOOD ||
        protection_check(protection, &tally->jump.frame, &track, false) != FRAME_GOOD)
        return false;
    tally->track = track;
    tally->jump.is_latest = false;
    tally->frames[FRAME_GOOD] += 2;
    if (!--tally->frames[FRAME_COUNTER] && !tally->frames[FRAME_CHECKSUM] && !tally->frames[FRAME_SHORT])
        tally->first_flaw = nullptr;
    return true;
}

static void judge(struct verifier *verifier, const struct log_interface *interface, const struct bus *bus,
                  const struct candump_record *record)
{
    const struct dbc_message *dbc = dbc_find_id(bus->dbc, record->frame.can_id);
    const struct protection *protection =
        dbc ? protection_of(&bus->messages[dbc - bus->dbc->messages]) : nullptr;
    if (!protection)
        return;
    struct tally *tally = &interface->tallies[bus->index][dbc - bus->dbc->messages];
    if (mends_jump(tally, protection, record))
        return;
    const struct counter_track before = tally->track;
    const enum frame_flaw flaw = protection_check(protection, &record->frame, &tally->track, false);
    struct arena *arena = &verifier->load->arena;
    tally->frames[flaw]++;
    tally->jump = (struct jump){flaw == FRAME_COUNTER, record->time_ns, record->frame, before};
    if (flaw != FRAME_GOOD && !tally->first_flaw)
        tally->first_flaw = arena_printf(arena, "%s:%zu: %s %s", verifier->path, record->line, dbc->name,
                                         explain(arena, protection, &record->frame, flaw, &before));
}

static bool read_log(struct verifier *verifier)
{
    const struct network *network = verifier->network;
    struct candump log;
    if (!candump_open(verifier->load, verifier->path, &log))
        return false;
    for (struct candump_record record; !log.failed && candump_next(&log, &record);) {
        const struct log_interface *interface = interface_named(verifier, record.interface);
        if (!interface)
            log.failed = !problem_set(&verifier->load->problem, "%s:%zu: the log has more than %d interfaces",
                                      verifier->path, record.line, CANDUMP_MOST_INTERFACES);
        for (size_t i = 0; interface && i < network->bus_count; i++)
            if (!interface->bus || interface->bus == &network->buses[i])
                judge(verifier, interface, &network->buses[i], &record);
    }
    candump_close(&log);
    return !log.failed;
}

/* From the interfaces that bear the bus's name, or, if none does, from those that bear no bus's. */
static struct tally total_of(const struct verifier *verifier, const struct message *message,
                             uint64_t *frame_count)
{
    const struct log_interface *end = verifier->interfaces + verifier->interface_count;
    const struct bus *bus = message->bus, *wanted = nullptr;
    for (const struct log_interface *interface = verifier->interfaces; interface < end; interface++)
        if (interface->bus && interface->bus->index == bus->index)
            wanted = bus;
    struct tally total = {};
    for (const struct log_interface *interface = verifier->interfaces; interface < end; interface++) {
        const struct tally *tally = &interface->tallies[bus->index][message - bus->messages];
        if (interface->bus != wanted)
            continue;
        for (int flaw = 0; flaw < FRAME_FLAW_COUNT; flaw++) {
            total.frames[flaw] += tally->frames[flaw];
            *frame_count += tally->frames[flaw];
        }
        total.first_flaw = total.first_flaw ? total.first_flaw : tally->first_flaw;
    }
    return total;
}

static void print_row(const struct message *message, const struct tally *total, uint64_t frames, FILE *to)
{
    const struct protection *protection = protection_of(message);
    fprintf(to, "%-6s  %s.%s (0x%s): ",
            !frames             ? "absent"
            : total->first_flaw ? "WRONG"
                                : "right",
            message->bus->config.bus_name, message->dbc->name, id_text(message->dbc->id).text);
    fprintf(to, "%" PRIu64 " frames", frames);
    if (frames && protection->scheme)
        fprintf(to, ", %" PRIu64 " wrong checksums (%s)", total->frames[FRAME_CHECKSUM], protection->scheme);
    if (frames && protection->counter_modulus)
        fprintf(to, ", %" PRIu64 " wrong counts", total->frames[FRAME_COUNTER]);
    if (total->frames[FRAME_SHORT])
        fprintf(to, ", %" PRIu64 " too short", total->frames[FRAME_SHORT]);
    fputc('\n', to);
    if (total->first_flaw)
        fprintf(to, "        %s\n", total->first_flaw);
}

bool network_verify(struct load *load, const struct network *network, const char *log_path, FILE *to,
                    bool *all_right)
{
    const struct message **messages =
        ARENA_NEW(&load->arena, const struct message *, network->configured_count);
    size_t count = 0, present = 0, wrong = 0;
    for (size_t i = 0; i < network->configured_count; i++)
        if (protection_of(network->configured[i]))
            messages[count++] = network->configured[i];
    if (!count)
        return problem_set(&load->problem, "no message under `send` or `receive` has a `counter` or a "
                                           "`checksum`, so there is nothing to verify");
    struct verifier verifier = {.load = load, .network = network, .path = log_path};
    if (!read_log(&verifier))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t frames = 0;
        const struct tally total = total_of(&verifier, messages[i], &frames);
        print_row(messages[i], &total, frames, to);
        present += frames > 0;
        wrong += total.first_flaw != nullptr;
    }
    if (!present)
        return problem_set(
            &load->problem,
            "%s has no frame of a protected message, so nothing was verified; is it a log of this bus?",
            log_path);
    fprintf(to, "%zu right, %zu wrong, %zu absent from the log and so unproven\n", present - wrong, wrong,
            count - present);
    *all_right = !wrong;
    return true;
}
