#include "io/log/recorder.h"

#include "io/log/tick_hash.h"
#include "io/log/writing/courier.h"
#include "rt/clock.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct recorder {
    struct scribe scribe;
    struct courier *courier; /* only in real time; otherwise the tick drives the scribe itself */
    struct snapshot_source snapshot_source;
    const char *case_path; /* of a case that is about to begin */
    bool case_ends;
    atomic_bool case_is_open;
    const double **sources;
    double *row;
    size_t row_count;
    int64_t every_ticks, segment_ticks, ticks_in_segment, last_tick;
    bool started, segment_due;
    struct tick_hash hash;
    struct log_hashes hashes;
};

bool recorder_check_settings(struct load *load, const struct node *settings)
{
    struct log_settings unused;
    return log_settings_read(load, settings, &unused);
}

static void print_arguments(const struct recorder_config *config, FILE *to)
{
    fprintf(to, "%s%c", config->run_path, '\0');
    for (const char *const *word = config->overrides; word && *word; word++)
        fprintf(to, "%s%c", *word, '\0');
}

static void print_resolved(const struct recorder_config *config, FILE *to)
{
    node_write(config->resolved, to);
}

static struct log_bytes printed(struct load *load, const struct recorder_config *config,
                                void (*print)(const struct recorder_config *, FILE *))
{
    char *bytes = nullptr;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    if (!memory)
        abort();
    print(config, memory);
    fclose(memory);
    const struct log_bytes kept = {memcpy(arena_alloc(&load->arena, size + 1, 1), bytes, size), size};
    free(bytes);
    return kept;
}

static struct log_header header_of(struct load *load, const struct recorder_config *config)
{
    struct log_channel *channels = ARENA_NEW(&load->arena, struct log_channel, config->signals.count);
    for (size_t i = 0; i < config->signals.count; i++) {
        const struct signal *signal = config->signals.items[i];
        channels[i] = (struct log_channel){signal->name, signal->unit, signal->meaning};
    }
    return (struct log_header){
        .version = VPLANT_VERSION,
        .model = log_model_id(),
        .start_utc_ns = utc_now_ns(),
        .step_ns = llround(config->step_s * 1e9),
        .every_ticks = config->every_ticks,
        .real_time = config->real_time,
        .channels = channels,
        .channel_count = config->signals.count,
        .bus_names = config->bus_names,
        .bus_count = config->bus_count,
        .sources = load->sources,
        .source_count = load->source_count,
        .arguments = config->run_path ? printed(load, config, print_arguments) : (struct log_bytes){},
        .resolved = config->resolved ? printed(load, config, print_resolved) : (struct log_bytes){},
    };
}

struct recorder *recorder_open(struct load *load, const struct recorder_config *config)
{
    struct recorder *recorder = ARENA_NEW(&load->arena, struct recorder, 1);
    if (config->signals.count > LOG_CHANNELS_MAX || config->bus_count > LOG_BUSES_MAX) {
        problem_set(&load->problem, "a log holds at most %d signals and %d buses; choose fewer",
                    LOG_CHANNELS_MAX, LOG_BUSES_MAX);
        return nullptr;
    }
    if (!log_settings_read(load, config->settings, &recorder->scribe.settings))
        return nullptr;
    recorder->scribe.header = header_of(load, config);
    recorder->scribe.earlier_paths = config->earlier_paths;
    recorder->scribe.also_input = config->also_input;
    recorder->snapshot_source = (struct snapshot_source){config->state, config->standing_changes};
    if (config->first_tick) {
        void *memory = arena_alloc(&load->arena,
                                   snapshot_size(&recorder->snapshot_source, nullptr) / sizeof(uint64_t) + 1,
                                   sizeof(uint64_t));
        log_header_start_at(&recorder->scribe.header,
                            snapshot_take(&recorder->snapshot_source, config->first_tick, nullptr, memory));
    }
    recorder->every_ticks = config->every_ticks;
    recorder->segment_ticks = llround(fmin(recorder->scribe.settings.rotate_s / config->step_s, 1e18));
    recorder->hash = tick_hash_of(config->all_signals, &load->arena);
    recorder->row_count = config->signals.count;
    recorder->row = ARENA_NEW(&load->arena, double, recorder->row_count);
    recorder->sources = ARENA_NEW(&load->arena, const double *, recorder->row_count);
    for (size_t i = 0; i < recorder->row_count; i++)
        recorder->sources[i] = config->signals.items[i]->value;
    if (config->real_time) {
        recorder->courier = courier_start(&recorder->scribe, config->paths, config->state->total_bytes,
                                          config->tick_cpu, load);
        return recorder->courier ? recorder : nullptr;
    }
    return scribe_open(&recorder->scribe, config->paths, load) ? recorder : nullptr;
}

static void emit(struct recorder *recorder, const struct log_record *record)
{
    if (recorder->courier)
        courier_send(recorder->courier, record);
    else
        scribe_write(&recorder->scribe, record);
}

void recorder_frame(struct recorder *recorder, const struct timed_frame *frame)
{
    emit(recorder, &(struct log_record){RECORD_FRAME, frame->tick, .frame = frame});
}

void recorder_note(struct recorder *recorder, int64_t tick, enum note_kind kind, const char *text)
{
    emit(recorder, &(struct log_record){RECORD_NOTE, tick, kind, .text = text});
}

static void emit_hashes(struct recorder *recorder)
{
    if (recorder->hashes.count)
        emit(recorder, &(struct log_record){RECORD_HASHES, recorder->last_tick, .hashes = &recorder->hashes});
    recorder->hashes = (struct log_hashes){};
}

/* False if it must wait for room. */
static bool start_file(struct recorder *recorder, const char *case_path)
{
    emit_hashes(recorder);
    const struct snapshot_source *source = &recorder->snapshot_source;
    if (recorder->courier)
        return courier_send_start(recorder->courier, source, recorder->last_tick + 1, case_path);
    void *memory = malloc(snapshot_size(source, case_path));
    if (!memory)
        abort();
    scribe_start(&recorder->scribe, snapshot_take(source, recorder->last_tick + 1, case_path, memory));
    free(memory);
    return true;
}

void recorder_begin_case(struct recorder *recorder, const char *path)
{
    recorder->case_path = path;
    recorder->case_ends = false;
    recorder->case_is_open = true;
}

void recorder_end_case(struct recorder *recorder)
{
    recorder->case_path = nullptr;
    recorder->case_ends = recorder->case_is_open;
}

static void turn_case(struct recorder *recorder)
{
    if (recorder->case_path) {
        recorder->case_path = start_file(recorder, recorder->case_path) ? nullptr : recorder->case_path;
        return;
    }
    emit_hashes(recorder);
    if (!recorder->courier)
        scribe_end_case(&recorder->scribe);
    else if (!courier_send_case_end(recorder->courier))
        return;
    recorder->case_ends = false;
    recorder->case_is_open = false;
}

bool recorder_close_case(struct recorder *recorder, const char *summary_json, struct problem *problem)
{
    if (!recorder->courier)
        return scribe_close_case(&recorder->scribe, summary_json, problem);
    /* The case's last tick may not be over yet. The wait is bounded, since ticks may also have stopped. */
    for (int waited_ms = 0; recorder->case_is_open && waited_ms < 1000; waited_ms++)
        sleep_until_ns(monotonic_ns() + NS_PER_MS);
    return courier_close_case(recorder->courier, summary_json, problem);
}

void recorder_warm_up(const struct recorder *recorder)
{
    if (recorder->courier)
        courier_warm_up(recorder->courier);
}

void recorder_end_tick(struct recorder *recorder, int64_t tick)
{
    if (!recorder->started && recorder->courier)
        courier_mark_start(recorder->courier);
    recorder->started = true;
    if (recorder->every_ticks == 1 || tick % recorder->every_ticks == 0) {
        for (size_t i = 0; i < recorder->row_count; i++)
            recorder->row[i] = *recorder->sources[i];
        emit(recorder, &(struct log_record){RECORD_ROW, tick, .payload = recorder->row});
    }
    if (tick != recorder->last_tick + 1)
        emit_hashes(recorder);
    recorder->last_tick = tick;
    log_hashes_add(&recorder->hashes, tick_hash_now(&recorder->hash));
    if (recorder->hashes.count == LOG_HASH_TICKS) {
        emit_hashes(recorder);
        if (!recorder->courier)
            scribe_tend(&recorder->scribe, nullptr);
        recorder->segment_due |= atomic_exchange(&recorder->scribe.wants_segment, false);
    }
    if (recorder->case_path || recorder->case_ends)
        turn_case(recorder);
    if ((++recorder->ticks_in_segment >= recorder->segment_ticks || recorder->segment_due) &&
        start_file(recorder, nullptr)) {
        recorder->segment_due = false;
        recorder->ticks_in_segment = 0;
    }
}

struct recorder_status recorder_status(const struct recorder *recorder)
{
    const uint64_t dropped = recorder->courier ? courier_lost_records(recorder->courier) : 0;
    return (struct recorder_status){dropped + recorder->scribe.lost_records, recorder->scribe.written_bytes,
                                    recorder->scribe.stopped};
}

bool recorder_news(struct recorder *recorder, struct problem *news)
{
    return scribe_news(&recorder->scribe, news);
}

void recorder_drain(struct recorder *recorder)
{
    emit_hashes(recorder);
    if (recorder->courier)
        courier_drain(recorder->courier);
    else
        scribe_tend(&recorder->scribe, spool_drain);
}

void recorder_abandon(struct recorder *recorder)
{
    scribe_abandon(&recorder->scribe);
}

bool recorder_close(struct recorder *recorder, const char *summary_json, struct problem *problem)
{
    emit_hashes(recorder);
    return recorder->courier ? courier_close(recorder->courier, summary_json, problem)
                             : scribe_close(&recorder->scribe, summary_json, problem);
}
