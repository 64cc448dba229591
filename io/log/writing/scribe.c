#include "io/log/writing/scribe.h"

#include <string.h>

static void tell(void *context, const struct problem *news)
{
    struct scribe *scribe = context;
    pthread_mutex_lock(&scribe->news_lock);
    if (scribe->news_told - scribe->news_taken < SCRIBE_NEWS_MAX)
        scribe->news[scribe->news_told++ % SCRIBE_NEWS_MAX] = *news;
    pthread_mutex_unlock(&scribe->news_lock);
}

bool scribe_news(struct scribe *scribe, struct problem *news)
{
    pthread_mutex_lock(&scribe->news_lock);
    const bool any = scribe->news_taken < scribe->news_told;
    if (any)
        *news = scribe->news[scribe->news_taken++ % SCRIBE_NEWS_MAX];
    pthread_mutex_unlock(&scribe->news_lock);
    return any;
}

void scribe_abandon(struct scribe *scribe)
{
    while (scribe->log_count)
        segments_abandon(&scribe->logs[--scribe->log_count]);
    if (scribe->header.real_time)
        syncer_stop(&scribe->syncer);
}

static struct segments blank_log(struct scribe *scribe, bool single)
{
    return (struct segments){.settings = &scribe->settings,
                             .syncer = scribe->header.real_time ? &scribe->syncer : nullptr,
                             .also_input = scribe->also_input,
                             .single = single,
                             .tell = tell,
                             .context = scribe};
}

bool scribe_open(struct scribe *scribe, const char *const *paths, struct load *load)
{
    pthread_mutex_init(&scribe->news_lock, nullptr);
    const int error = scribe->header.real_time ? syncer_start(&scribe->syncer) : 0;
    if (error)
        return problem_set(&load->problem, "can't start the thread that syncs the log: %s; see `ulimit -a`",
                           strerror(error));
    size_t count = 0;
    while (paths[count])
        count++;
    scribe->logs = ARENA_NEW(&load->arena, struct segments, count);
    for (; scribe->log_count < count; scribe->log_count++) {
        struct segments *log = &scribe->logs[scribe->log_count];
        *log = blank_log(scribe, false);
        if (!segments_open(log, paths[scribe->log_count], &scribe->header, &load->problem)) {
            scribe_abandon(scribe);
            return false;
        }
    }
    for (const char *const *path = scribe->earlier_paths; path && *path; path++)
        segments_adopt(&scribe->logs[0], *path);
    return true;
}

void scribe_write(struct scribe *scribe, const struct log_record *record)
{
    for (size_t i = 0; i < scribe->log_count; i++)
        segments_write(&scribe->logs[i], record);
    if (scribe->case_phase == CASE_RUNNING)
        segments_write(&scribe->case_log, record);
}

static bool close_log(struct segments *log, const char *summary, struct problem *problem)
{
    if (summary)
        segments_write(log, &(struct log_record){RECORD_NOTE, log->last_tick, NOTE_SUMMARY, .text = summary});
    const bool whole = segments_close(log);
    if (!whole)
        *problem = log->failure;
    return whole;
}

bool scribe_close_case(struct scribe *scribe, const char *summary, struct problem *problem)
{
    if (scribe->case_phase == CASE_NONE)
        return problem_set(problem, "the case has no log, since it never began");
    scribe->case_phase = CASE_NONE;
    return close_log(&scribe->case_log, summary, problem) &&
           (!scribe->case_log.lost_records ||
            problem_set(problem, "the case's log was stopped, since the disk is nearly full"));
}

void log_header_start_at(struct log_header *header, const struct log_start *start)
{
    header->first_tick = start->tick;
    header->changes = start->changes;
    header->snapshot = start->snapshot;
}

void scribe_start(struct scribe *scribe, const struct log_start *start)
{
    struct log_header header = scribe->header;
    log_header_start_at(&header, start);
    if (!start->case_path) {
        for (size_t i = 0; i < scribe->log_count; i++)
            segments_next(&scribe->logs[i], &header);
        return;
    }
    struct segments *log = &scribe->case_log;
    scribe_close_case(scribe, nullptr, &log->failure);
    *log = blank_log(scribe, true);
    log->has_failed = !segments_open(log, start->case_path, &header, &log->failure);
    scribe->case_phase = log->has_failed ? CASE_ENDED : CASE_RUNNING;
}

void scribe_end_case(struct scribe *scribe)
{
    if (scribe->case_phase == CASE_RUNNING)
        scribe->case_phase = CASE_ENDED;
}

void scribe_set_start(struct scribe *scribe, int64_t start_utc_ns)
{
    scribe->header.start_utc_ns = start_utc_ns;
    for (size_t i = 0; i < scribe->log_count; i++)
        if (scribe->logs[i].file)
            mdf_set_start(scribe->logs[i].file, start_utc_ns);
}

void scribe_tend(struct scribe *scribe, void (*hand_over)(struct spool *spool))
{
    uint64_t lost_records = 0;
    uint64_t written_bytes = 0;
    bool stopped = false;
    for (struct segments *log = scribe->logs; log < scribe->logs + scribe->log_count; log++) {
        if (log->file && hand_over)
            hand_over(&log->file->spool);
        if (segments_tend(log))
            scribe->wants_segment = true;
        lost_records += log->lost_records;
        written_bytes += segments_written_bytes(log);
        stopped |= !log->file;
    }
    if (scribe->case_log.file && hand_over)
        hand_over(&scribe->case_log.file->spool);
    if (scribe->case_log.file)
        segments_tend(&scribe->case_log);
    scribe->lost_records = lost_records;
    scribe->written_bytes = written_bytes;
    scribe->stopped = stopped;
}

bool scribe_close(struct scribe *scribe, const char *summary, struct problem *problem)
{
    struct problem unasked;
    scribe_close_case(scribe, nullptr, &unasked);
    bool whole = true;
    for (size_t i = 0; i < scribe->log_count; i++)
        whole &= close_log(&scribe->logs[i], summary, problem);
    if (scribe->header.real_time)
        syncer_stop(&scribe->syncer);
    return whole && (!scribe->syncer.error || problem_set(problem, "the log's end did not reach the disk: %s",
                                                          strerror(scribe->syncer.error)));
}
