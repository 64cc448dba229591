#include "io/replay/replay.h"

#include "io/can/transport/playback.h"
#include "io/log/tick_hash.h"
#include "io/run/change.h"

#include <string.h>

enum { FRAMES_PER_TICK_MAX = 8192 };

struct replay {
    struct load *load;
    struct log_reader *reader;
    const struct log_header *header;
    struct run *run;
    struct changes *changes;
    struct playback **playbacks;
    struct timed_frame *frames; /* that the next tick receives */
    size_t frame_count;
    const struct signal **columns; /* for each of the log's channels; nullptr where it is not compared */
    struct tick_hash hash;
    uint64_t recent_hashes[LOG_HASH_TICKS]; /* by tick */
    struct replay_outcome outcome;
};

bool replay_is_of_this_model(const struct log_header *header)
{
    return strcmp(header->model, log_model_id()) == 0;
}

/* The strings of a list, then those of `more`; nullptr-terminated. */
static const char **list_items(struct arena *arena, struct log_bytes list, const char *const *more)
{
    const char **items = nullptr;
    size_t count = 0;
    for (size_t at = 0; at < list.size; at += strlen(list.bytes + at) + 1)
        *ARENA_APPEND(arena, items, count) = list.bytes + at;
    for (; more && *more; more++)
        *ARENA_APPEND(arena, items, count) = *more;
    *ARENA_APPEND(arena, items, count) = nullptr;
    return items;
}

static struct run *load_with(struct load *load, const struct log_header *header, const char *const *what_if)
{
    const char **words = list_items(&load->arena, header->arguments, what_if);
    return run_load(load, &(struct run_request){words[0], words + 1});
}

static struct run *load_run(struct load *load, const struct log_header *header, const char *const *what_if)
{
    if (!header->arguments.size) {
        problem_set(&load->problem, "the log doesn't hold the run file that it was made from");
        return nullptr;
    }
    for (size_t i = 0; i < header->source_count; i++)
        load_provide(load, header->sources[i].path, header->sources[i].bytes, header->sources[i].size);
    /* The log must load without the disk before the user's changes may use it. */
    load->sources_only = true;
    struct run *run = load_with(load, header, nullptr);
    if (!run || !*what_if)
        return run;
    load->sources_only = false;
    run = load_with(load, header, what_if);
    load->sources_only = true;
    return run;
}

static bool attach_buses(struct replay *replay)
{
    struct run *run = replay->run;
    bool fits = run->step_ns == replay->header->step_ns && run->bus_count == replay->header->bus_count;
    replay->playbacks = ARENA_NEW(&replay->load->arena, struct playback *, run->bus_count);
    for (size_t bus = 0; fits && bus < run->bus_count; bus++) {
        const struct link_config *config = network_link_config(run->network, bus);
        fits = strcmp(config->bus_name, replay->header->bus_names[bus]) == 0;
        replay->playbacks[bus] = playback_new(config, bus, run->step_ns, &replay->load->arena);
        run_attach(run, bus, playback_link(replay->playbacks[bus]));
    }
    return fits ||
           problem_set(&replay->load->problem, "a replay needs the step and the buses of the recorded run");
}

static bool resume(struct replay *replay)
{
    const struct log_header *header = replay->header;
    struct problem *problem = &replay->load->problem;
    if (!header->snapshot.bytes)
        return header->first_tick == 0 || problem_set(problem, "the segment has no snapshot");
    if (!replay_is_of_this_model(header))
        return problem_set(problem,
                           "a later segment starts from a snapshot, which only its own model can read");
    if (header->snapshot.size != replay->run->state.total_bytes)
        return problem_set(problem, "the segment's snapshot is damaged, or --set changed what the state "
                                    "holds; replay the run's first segment");
    return changes_resume(replay->changes, list_items(&replay->load->arena, header->changes, nullptr),
                          header->snapshot.bytes, problem) &&
           (replay->run->progress->tick == header->first_tick ||
            problem_set(problem, "the snapshot is of another tick"));
}

struct replay *replay_new(struct load *load, struct log_reader *reader, const char *const *what_if)
{
    const struct log_header *header = log_header_of(reader);
    struct run *run = load_run(load, header, what_if);
    if (!run)
        return nullptr;
    struct replay *replay = ARENA_NEW(&load->arena, struct replay, 1);
    *replay = (struct replay){
        .load = load,
        .reader = reader,
        .header = header,
        .run = run,
        .changes = changes_new(run),
        .frames = ARENA_NEW(&load->arena, struct timed_frame, FRAMES_PER_TICK_MAX),
        .columns = ARENA_NEW(&load->arena, const struct signal *, header->channel_count),
        .hash = tick_hash_of(&run->signals, &load->arena),
    };
    /* What was sent also depends on the bus and the clock, so the bus's own signals are left out. */
    for (size_t i = 0; i < header->channel_count; i++) {
        const struct signal *signal = signal_find(&run->signals, header->channels[i].name);
        replay->columns[i] = signal && tick_hash_covers(signal) ? signal : nullptr;
    }
    if (attach_buses(replay) && resume(replay))
        return replay;
    replay_free(replay);
    return nullptr;
}

struct run *replay_run(const struct replay *replay)
{
    return replay->run;
}

void replay_free(struct replay *replay)
{
    changes_free(replay->changes);
}

static void run_ticks_before(struct replay *replay, int64_t end_tick)
{
    struct run *run = replay->run;
    for (int64_t tick = run->progress->tick; tick < end_tick; tick++) {
        for (size_t bus = 0; bus < run->bus_count; bus++)
            playback_feed(replay->playbacks[bus], replay->frames, replay->frame_count);
        run_tick(run, tick * run->step_ns, true);
        replay->frame_count = 0;
        replay->recent_hashes[tick % LOG_HASH_TICKS] = tick_hash_now(&replay->hash);
    }
}

static void note_difference(struct replay_outcome *outcome, int64_t tick)
{
    if (outcome->result == REPLAY_SAME || tick < outcome->first_different_tick)
        outcome->first_different_tick = tick;
    outcome->result = REPLAY_DIFFERENT;
}

static bool same_bits(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t)) == 0;
}

static void compare_row(struct replay *replay, const struct log_record *row)
{
    struct replay_outcome *outcome = &replay->outcome;
    for (size_t i = 0; i < replay->header->channel_count && !outcome->witness.signal; i++) {
        const struct signal *signal = replay->columns[i];
        if (signal && !same_bits(signal->value, &row->values[i])) {
            outcome->witness = (struct replay_witness){signal, row->tick, row->values[i], *signal->value};
            note_difference(outcome, row->tick);
        }
    }
}

static void compare_hashes(struct replay *replay, const struct log_record *record)
{
    const struct log_hashes *logged = record->hashes;
    struct log_hashes replayed = {};
    for (int64_t tick = record->tick + 1 - logged->count; tick >= 0 && tick <= record->tick; tick++) {
        log_hashes_add(&replayed, replay->recent_hashes[tick % LOG_HASH_TICKS]);
        if (replayed.low_bits[replayed.count - 1] != logged->low_bits[replayed.count - 1])
            note_difference(&replay->outcome, tick);
    }
    if (replayed.last != logged->last)
        note_difference(&replay->outcome, record->tick);
    replay->outcome.compared_ticks += logged->count;
}

static bool take_record(struct replay *replay, const struct log_record *record)
{
    struct problem *problem = &replay->load->problem;
    const int64_t next_tick = replay->run->progress->tick;
    if (record->kind == RECORD_NOTE && record->note_kind != NOTE_CHANGE) {
        replay->outcome.met_gap = record->note_kind == NOTE_GAP;
        if (record->note_kind == NOTE_SUMMARY && !replay->outcome.summary)
            replay->outcome.summary = arena_printf(&replay->load->arena, "%s", record->text);
        return true;
    }
    /* Hashes come every few ticks, so nothing lies further ahead. */
    const bool ends_tick = record->kind == RECORD_ROW || record->kind == RECORD_HASHES;
    if (record->tick + ends_tick < next_tick || record->tick > next_tick + LOG_HASH_TICKS ||
        replay->frame_count == FRAMES_PER_TICK_MAX)
        return problem_set(problem, "the log is damaged at tick %lld", (long long)next_tick);
    run_ticks_before(replay, record->tick + ends_tick);
    if (record->kind == RECORD_NOTE)
        return change_replay(replay->changes, record->text, problem) ||
               problem_prefix(problem, "the live change at tick %lld: ", (long long)record->tick);
    if (record->kind == RECORD_ROW)
        compare_row(replay, record);
    else if (record->kind == RECORD_HASHES)
        compare_hashes(replay, record);
    else if (!record->frame->sent)
        replay->frames[replay->frame_count++] = *record->frame;
    return true;
}

bool replay_play(struct replay *replay, struct replay_outcome *outcome)
{
    bool sound = true;
    for (struct log_record record; sound && !replay->outcome.met_gap && log_next(replay->reader, &record);)
        sound = take_record(replay, &record);
    *outcome = replay->outcome;
    if (outcome->result == REPLAY_DIFFERENT && !replay_is_of_this_model(replay->header))
        outcome->result = REPLAY_NOT_COMPARABLE;
    return sound && log_check_end(replay->reader);
}
