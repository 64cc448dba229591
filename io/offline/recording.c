#include "io/offline/recording.h"

#include <string.h>

static struct recorded_bus *find_interface(const struct recording *recording, const char *name)
{
    for (size_t i = 0; i < recording->interface_count; i++)
        if (strcmp(recording->interfaces[i].interface, name) == 0)
            return &recording->interfaces[i];
    return nullptr;
}

static bool survey(struct recording *recording, struct load *load)
{
    struct candump_record record;
    while (candump_next(&recording->log, &record)) {
        if (recording->interface_count == 0)
            recording->first_ns = record.time_ns;
        if (record.time_ns - recording->first_ns > recording->length_ns)
            recording->length_ns = record.time_ns - recording->first_ns;
        if (find_interface(recording, record.interface))
            continue;
        if (recording->interface_count == CANDUMP_MOST_INTERFACES)
            return problem_set(&load->problem, "%s:%zu: more than %d interfaces; keep those of the run",
                               recording->log.path, record.line, CANDUMP_MOST_INTERFACES);
        memcpy(ARENA_APPEND(&load->arena, recording->interfaces, recording->interface_count)->interface,
               record.interface, sizeof record.interface);
    }
    return !recording->log.failed &&
           (recording->interface_count > 0 ||
            problem_set(&load->problem, "%s holds no frame; record one with `candump -L`",
                        recording->log.path));
}

static size_t bus_named(const struct run *run, const char *name)
{
    size_t bus = 0;
    while (bus < run->bus_count && strcmp(network_link_config(run->network, bus)->bus_name, name) != 0 &&
           strcmp(network_link_config(run->network, bus)->interface, name) != 0)
        bus++;
    return bus;
}

static bool route(struct recording *recording, const struct run *run)
{
    size_t routed = 0;
    for (struct recorded_bus *recorded = recording->interfaces;
         recorded < recording->interfaces + recording->interface_count; recorded++) {
        recorded->bus =
            run->bus_count == 1 && recording->interface_count == 1 ? 0 : bus_named(run, recorded->interface);
        routed += recorded->bus < run->bus_count;
        if (recorded->bus == run->bus_count)
            load_warn(run->load, "%s: frames on %s are skipped, since no bus has that name or interface",
                      recording->log.path, recorded->interface);
    }
    if (routed == 0)
        run->load->warning_count = 0;
    return routed > 0 ||
           problem_set(&run->load->problem, "%s: which bus is %s? Say so with --set can.%s.interface=%s",
                       recording->log.path, recording->interfaces[0].interface,
                       network_link_config(run->network, 0)->bus_name, recording->interfaces[0].interface);
}

static bool play_due_frames(void *context, int64_t now_ns)
{
    struct recording *recording = context;
    const struct run *run = recording->offline->run;
    struct candump_record *record = &recording->next;
    for (; recording->has_next && record->time_ns - recording->first_ns <= now_ns;
         recording->has_next = candump_next(&recording->log, record)) {
        const struct recorded_bus *recorded = find_interface(recording, record->interface);
        if (!recorded || recorded->bus == run->bus_count || (record->frame.can_id & CAN_ERR_FLAG))
            continue;
        const bool own = link_sends_id(run->buses[recorded->bus].link, record->frame.can_id);
        ++*(own ? &recording->own_frames : &recording->played_frames);
        if (!own)
            sim_bus_inject(recording->offline->buses[recorded->bus], record->time_ns - recording->first_ns,
                           &record->frame);
    }
    return !recording->log.failed;
}

bool recording_open(struct recording *recording, struct offline *offline, const char *path)
{
    struct load *load = offline->run->load;
    *recording = (struct recording){.offline = offline};
    if (offline->run->bus_count == 0)
        return problem_set(&load->problem, "%s has no bus to play %s to; add a `can:` section",
                           offline->run->request.path, path);
    if (!candump_open(load, path, &recording->log) || !survey(recording, load) ||
        !route(recording, offline->run) || !candump_rewind(&recording->log))
        return false;
    recording->has_next = candump_next(&recording->log, &recording->next);
    offline_add_peer(offline, (struct peer){play_due_frames, recording});
    return true;
}

void recording_close(struct recording *recording)
{
    candump_close(&recording->log);
}
