/* All that a report shows of one log, gathered in one pass and in constant memory. */
#pragma once

#include "analysis/report/charts.h"
#include "analysis/report/thinned.h"
#include "io/log/record.h"

#include <jansson.h>

enum { DIGEST_NOTES_MAX = 200, DIGEST_MESSAGE_SLOTS = 1024 };

struct digest_scope {
    const struct chart *charts;
    size_t chart_count;
    double from_s, to_s;
};

struct digest {
    const char *path;
    struct log_header header;
    json_t *summary; /* nullptr if the run never ended */
    double first_s, last_s;
    struct thinned (*curves)[CHART_LINES_MAX]; /* by chart; empty for a signal that the log lacks */
    /* Plain events have a limit of their own, so that they never crowd out a fault or a gap. */
    struct digest_note {
        double time_s;
        enum note_kind kind;
        const char *text;
        bool is_failed_check;
    } *notes;
    size_t note_count, event_count, omitted_notes;
    struct digest_message {
        canid_t id;
        uint8_t bus;
        bool sent;
        uint64_t frames; /* 0 in a free slot */
        int64_t first_ns, last_ns, shortest_ns, longest_ns;
    } *messages; /* sorted by bus and id */
    size_t message_count;
    uint64_t omitted_frames;
    /* With the most stuff bits. Only the summary, at the log's end, tells the bit rates. */
    struct digest_traffic {
        double bits, data_phase_bits;
    } traffic[LOG_BUSES_MAX];
};

static inline bool digest_note_is_marked(const struct digest_note *note)
{
    return note->is_failed_check || note->kind == NOTE_FAULT || note->kind == NOTE_GAP;
}

/* The mean share of the time that frames held a bus. Not finite without a summary. */
double digest_bus_load(const struct digest *digest, size_t bus);

/* The caller releases `summary`, also after a failure. */
bool digest_log(struct load *load, const char *path, const struct digest_scope *scope, struct digest *digest);
