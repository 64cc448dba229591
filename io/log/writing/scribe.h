/* The writing half of the recorder: hands each record to every --log. It belongs to one thread, which is the
 * log thread in real time and the tick's otherwise. */
#pragma once

#include "io/log/writing/segments.h"

#include <pthread.h>

enum { SCRIBE_NEWS_MAX = 4 };

struct scribe {
    /* Set these, and zero the rest. */
    struct log_header header;
    struct log_settings settings;
    const char *const *earlier_paths; /* as in recorder_config */
    const char *also_input;           /* likewise */

    struct syncer syncer; /* runs in real time only */
    struct segments *logs;
    size_t log_count;
    struct segments case_log;
    enum { CASE_NONE, CASE_RUNNING, CASE_ENDED } case_phase;

    /* For any thread. */
    _Atomic bool wants_segment, stopped;
    _Atomic uint64_t lost_records, written_bytes;
    pthread_mutex_t news_lock;
    struct problem news[SCRIBE_NEWS_MAX];
    size_t news_told, news_taken;
};

/* Opens all of the nullptr-terminated paths, or none. */
bool scribe_open(struct scribe *scribe, const char *const *paths, struct load *load);

void scribe_write(struct scribe *scribe, const struct log_record *record);

/* The point between two ticks at which a file starts. */
struct log_start {
    int64_t tick;
    const char *case_path; /* nullptr to go on with every log in its next segment */
    struct log_bytes changes, snapshot;
};
void log_header_start_at(struct log_header *header, const struct log_start *start);
void scribe_start(struct scribe *scribe, const struct log_start *start);

void scribe_end_case(struct scribe *scribe);
bool scribe_close_case(struct scribe *scribe, const char *summary, struct problem *problem);

/* For real-time logs. */
void scribe_set_start(struct scribe *scribe, int64_t start_utc_ns);

/* Keeps the limits and updates the counts, after `hand_over` (may be nullptr): spool_flush or spool_drain. */
void scribe_tend(struct scribe *scribe, void (*hand_over)(struct spool *spool));

/* Any ordinary thread. */
bool scribe_news(struct scribe *scribe, struct problem *news);

void scribe_abandon(struct scribe *scribe);

/* A summary may be nullptr. */
bool scribe_close(struct scribe *scribe, const char *summary, struct problem *problem);
