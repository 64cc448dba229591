#include "analysis/report/digest.h"

#include "io/can/link.h"
#include "io/log/reader.h"

#include <math.h>
#include <stdlib.h>

enum { TIME_STRETCHES = 700, PLANE_STRETCHES = 4000, NOTE_LENGTH_MAX = 300 };

struct tap {
    struct thinned *curve;
    long x_column, y_column; /* x is -1 for the time */
};

struct taps {
    struct tap *items;
    size_t count;
};

static struct taps tap_signals(struct arena *arena, const struct digest_scope *scope, struct digest *digest)
{
    struct taps taps = {};
    digest->curves = arena_alloc(arena, scope->chart_count, sizeof *digest->curves);
    for (size_t i = 0; i < scope->chart_count; i++) {
        const struct chart *chart = &scope->charts[i];
        const long x_column = chart->x_signal ? log_channel_index(&digest->header, chart->x_signal) : -1;
        for (size_t line = 0; line < CHART_LINES_MAX && chart->lines[line].signal; line++) {
            const long y_column = log_channel_index(&digest->header, chart->lines[line].signal);
            if (y_column < 0 || (chart->x_signal && x_column < 0))
                continue;
            digest->curves[i][line] = thinned_new(arena, chart->x_signal ? PLANE_STRETCHES : TIME_STRETCHES);
            *ARENA_APPEND(arena, taps.items, taps.count) =
                (struct tap){&digest->curves[i][line], x_column, y_column};
        }
    }
    return taps;
}

static void take_note(struct arena *arena, struct digest *digest, const struct log_record *record,
                      double time_s)
{
    const bool is_event = record->note_kind == NOTE_EVENT;
    if ((is_event ? digest->event_count : digest->note_count - digest->event_count) == DIGEST_NOTES_MAX) {
        digest->omitted_notes++;
        return;
    }
    digest->event_count += is_event;
    *ARENA_APPEND(arena, digest->notes, digest->note_count) = (struct digest_note){
        time_s, record->note_kind, arena_printf(arena, "%.*s", NOTE_LENGTH_MAX, record->text), false};
}

/* They are known only from the summary, at the end, so each is moved to its place in time. */
static void note_failed_checks(struct arena *arena, struct digest *digest)
{
    const json_t *checks = json_object_get(digest->summary, "checks");
    for (size_t i = 0; i < json_array_size(checks) && i < DIGEST_NOTES_MAX; i++) {
        const json_t *time = json_object_get(json_array_get(checks, i), "time_s");
        const struct digest_note note = {
            json_number_value(time), NOTE_EVENT,
            json_string_value(json_object_get(json_array_get(checks, i), "check")), true};
        if (!time || !(note.time_s >= digest->first_s && note.time_s <= digest->last_s))
            continue;
        struct digest_note *place = ARENA_APPEND(arena, digest->notes, digest->note_count);
        for (; place > digest->notes && place[-1].time_s > note.time_s; place--)
            *place = place[-1];
        *place = note;
    }
}

static void count_bits(struct digest_traffic *traffic, const struct canfd_frame *frame)
{
    static const struct link_config only_nominal = {.bitrate_bps = 1, .data_bitrate_bps = INFINITY};
    static const struct link_config only_data_phase = {.bitrate_bps = INFINITY, .data_bitrate_bps = 1};
    traffic->bits += link_frame_time_s(&only_nominal, frame);
    traffic->data_phase_bits += link_frame_time_s(&only_data_phase, frame);
}

double digest_bus_load(const struct digest *digest, size_t bus)
{
    const json_t *rates = json_array_get(json_object_get(digest->summary, "buses"), bus);
    const double bitrate_bps = json_number_value(json_object_get(rates, "bitrate_bps"));
    const double data_bitrate_bps = json_number_value(json_object_get(rates, "data_bitrate_bps"));
    const double busy_s = digest->traffic[bus].bits / bitrate_bps +
                          digest->traffic[bus].data_phase_bits / fmax(bitrate_bps, data_bitrate_bps);
    return busy_s / (digest->last_s - digest->first_s + log_time_s(&digest->header, 1));
}

static void take_frame(struct digest *digest, const struct timed_frame *frame)
{
    count_bits(&digest->traffic[frame->bus], &frame->frame);
    const canid_t id = frame->frame.can_id;
    struct digest_message *message;
    for (size_t slot = (id + 4099U * frame->bus) * 2654435761U >> 16;; slot++) {
        message = &digest->messages[slot % DIGEST_MESSAGE_SLOTS];
        if (!message->frames ||
            (message->id == id && message->bus == frame->bus && message->sent == frame->sent))
            break;
    }
    if (message->frames) {
        const int64_t interval_ns = frame->time_ns - message->last_ns;
        message->shortest_ns = interval_ns < message->shortest_ns ? interval_ns : message->shortest_ns;
        message->longest_ns = interval_ns > message->longest_ns ? interval_ns : message->longest_ns;
        message->last_ns = frame->time_ns;
        message->frames++;
    } else if (digest->message_count < DIGEST_MESSAGE_SLOTS / 2) {
        *message = (struct digest_message){
            id, frame->bus, frame->sent, 1, frame->time_ns, frame->time_ns, INT64_MAX, 0};
        digest->message_count++;
    } else {
        digest->omitted_frames++;
    }
}

static int by_bus_and_id(const void *first, const void *second)
{
    const struct digest_message *a = first;
    const struct digest_message *b = second;
    if (!a->frames != !b->frames)
        return a->frames ? -1 : 1;
    return a->bus != b->bus ? a->bus - b->bus : (a->id > b->id) - (a->id < b->id);
}

bool digest_log(struct load *load, const char *path, const struct digest_scope *scope, struct digest *digest)
{
    *digest = (struct digest){.path = path, .first_s = NAN, .last_s = NAN};
    struct log_reader *reader = log_open(load, path);
    if (!reader)
        return false;
    digest->header = *log_header_of(reader);
    digest->messages = ARENA_NEW(&load->arena, struct digest_message, DIGEST_MESSAGE_SLOTS);
    const struct taps taps = tap_signals(&load->arena, scope, digest);
    for (struct log_record record; log_next(reader, &record);) {
        const double time_s = log_time_s(&digest->header, record.tick);
        if (record.kind == RECORD_NOTE && record.note_kind == NOTE_SUMMARY) {
            json_decref(digest->summary);
            digest->summary = json_loads(record.text, 0, nullptr);
            continue;
        }
        if (time_s < scope->from_s || time_s > scope->to_s)
            continue;
        digest->first_s = isnan(digest->first_s) ? time_s : digest->first_s;
        digest->last_s = time_s;
        if (record.kind == RECORD_NOTE)
            take_note(&load->arena, digest, &record, time_s);
        else if (record.kind == RECORD_FRAME)
            take_frame(digest, record.frame);
        else if (record.kind == RECORD_ROW)
            for (const struct tap *tap = taps.items; tap < taps.items + taps.count; tap++)
                thinned_add(tap->curve, tap->x_column < 0 ? time_s : record.values[tap->x_column],
                            record.values[tap->y_column]);
    }
    note_failed_checks(&load->arena, digest);
    qsort(digest->messages, DIGEST_MESSAGE_SLOTS, sizeof *digest->messages, by_bus_and_id);
    const bool read = log_check_end(reader);
    log_close(reader);
    return read;
}
