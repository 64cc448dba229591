#include "io/log/writing/segments.h"

#include "rt/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

constexpr double KEEP_FREE_BYTES = 1e9;
constexpr double KEEP_FREE_SHARE = 0.1; /* of a file system so small that this is less */
constexpr double RESUME_MARGIN_BYTES = 1e8;
enum { SPACE_CHECK_NS = 500000000, SYNC_NS = 1000000000 };

struct kept_segment {
    struct kept_segment *newer;
    uint64_t bytes;
    char path[];
};

static void next_path(struct segments *segments, char path[PATH_MAX])
{
    const char *extension = strrchr(segments->name, '.');
    snprintf(path, PATH_MAX, "%.*s_%04u%s", (int)(extension - segments->name), segments->name,
             ++segments->number, extension);
}

static const char *folder_of(const char *path, char room[PATH_MAX])
{
    snprintf(room, PATH_MAX, "%s", path);
    return dirname(room);
}

static bool open_file(struct segments *segments, const char *path, const struct log_header *header,
                      struct problem *problem)
{
    segments->file = log_file_open(path, segments->real_time ? LOG_FILE_NEW : LOG_FILE_REPLACE, header,
                                   segments->also_input, problem);
    char room[PATH_MAX];
    if (segments->file && segments->syncer) /* or a power cut could take the file's name */
        syncer_take(segments->syncer, open(folder_of(path, room), O_RDONLY | O_CLOEXEC));
    return segments->file != nullptr;
}

bool segments_open(struct segments *segments, const char *path, const struct log_header *header,
                   struct problem *problem)
{
    segments->real_time = header->real_time;
    segments->rotates = !segments->single && path_has_extension(path, mdf_format.extension);
    if (!open_file(segments, path, header, problem))
        return false;
    segments->name = strdup(path);
    if (!segments->name)
        abort();
    segments->number = 1;
    const int refusal = segments->file->spool.uring_error;
    if (refusal && segments->real_time && !segments->single) {
        struct problem news;
        problem_set(&news, "io_uring is refused here (%s), so the log thread uses plain writes",
                    strerror(refusal));
        segments->tell(segments->context, &news);
    }
    return true;
}

static void fail(struct segments *segments, struct problem *problem)
{
    if (!segments->has_failed)
        segments->failure = *problem;
    segments->has_failed = true;
    segments->lost_records++;
    problem_append(problem, "; logging has stopped, and the run is invalid");
    if (segments->real_time)
        segments->tell(segments->context, problem);
}

static void keep(struct segments *segments, const char *path, uint64_t bytes)
{
    segments->kept_bytes += bytes;
    if (segments->settings->when_full != WHEN_FULL_DELETE_OLDEST)
        return;
    struct kept_segment *kept = calloc(1, sizeof *kept + strlen(path) + 1);
    if (!kept)
        abort();
    kept->bytes = bytes;
    memcpy(kept->path, path, strlen(path) + 1);
    *(segments->oldest ? &segments->newest->newer : &segments->oldest) = kept;
    segments->newest = kept;
}

void segments_adopt(struct segments *segments, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        keep(segments, path, (uint64_t)status.st_size);
}

static int duplicate_descriptor(const struct log_file *file)
{
    return fcntl(file->spool.fd, F_DUPFD_CLOEXEC, 0);
}

static void forget_oldest(struct segments *segments)
{
    struct kept_segment *oldest = segments->oldest;
    segments->oldest = oldest->newer;
    segments->kept_bytes -= oldest->bytes;
    free(oldest);
}

static void close_file(struct segments *segments)
{
    struct log_file *file = segments->file;
    if (!file)
        return;
    segments->file = nullptr;
    keep(segments, file->path, spool_position(&file->spool));
    segments->closed_bytes += spool_position(&file->spool);
    const int fd = segments->syncer ? duplicate_descriptor(file) : -1;
    struct problem problem;
    if (!log_file_close(file, &problem))
        fail(segments, &problem);
    if (segments->syncer)
        syncer_take(segments->syncer, fd);
}

void segments_write(struct segments *segments, const struct log_record *record)
{
    segments->last_tick = record->tick;
    if (segments->file)
        log_file_write(segments->file, record);
    else
        segments->lost_records++;
}

static void stop(struct segments *segments, const char *cause)
{
    struct problem news;
    problem_set(&news, "logging to %s has stopped, and the run is invalid: %s", segments->file->path, cause);
    log_file_write(segments->file,
                   &(struct log_record){RECORD_NOTE, segments->last_tick, NOTE_GAP, .text = news.text});
    close_file(segments);
    segments->tell(segments->context, &news);
}

/* Beyond what must stay free. */
static double spare_bytes(const struct segments *segments)
{
    char room[PATH_MAX];
    struct statvfs disk;
    if (statvfs(folder_of(segments->name, room), &disk) != 0 || !disk.f_blocks)
        return INFINITY;
    const double usual =
        fmin(KEEP_FREE_BYTES, KEEP_FREE_SHARE * (double)disk.f_blocks * (double)disk.f_frsize);
    const double asked = segments->settings->keep_free_bytes;
    return (double)disk.f_bavail * (double)disk.f_frsize - (isnan(asked) ? usual : asked);
}

static bool delete_oldest(struct segments *segments)
{
    if (!segments->oldest)
        return false;
    unlink(segments->oldest->path);
    forget_oldest(segments);
    return true;
}

static void watch_space(struct segments *segments)
{
    if (!segments->real_time || monotonic_ns() < segments->next_space_check_ns)
        return;
    segments->next_space_check_ns = monotonic_ns() + SPACE_CHECK_NS;
    if (spare_bytes(segments) >= (segments->short_of_space ? RESUME_MARGIN_BYTES : 0)) {
        segments->has_asked &= !segments->short_of_space;
        segments->short_of_space = false;
    } else if (!delete_oldest(segments) && segments->file) {
        segments->short_of_space = true;
        stop(segments, "the disk is nearly full; free some space, and logging goes on in a new segment");
    }
}

static void sync_when_due(struct segments *segments)
{
    struct syncer *syncer = segments->syncer;
    if (!syncer || !segments->file)
        return;
    if (!segments->file->spool.error)
        segments->file->spool.error = atomic_exchange(&syncer->error, 0);
    if (monotonic_ns() < segments->next_sync_ns || !syncer_is_idle(syncer))
        return;
    segments->next_sync_ns = monotonic_ns() + SYNC_NS;
    syncer_take(syncer, duplicate_descriptor(segments->file));
}

static bool is_over_budget(const struct segments *segments)
{
    const uint64_t open_bytes = segments->file ? spool_position(&segments->file->spool) : 0;
    return segments->rotates &&
           (double)(segments->kept_bytes + open_bytes) > segments->settings->budget_bytes;
}

bool segments_tend(struct segments *segments)
{
    sync_when_due(segments);
    if (segments->file && segments->file->spool.error) {
        segments->short_of_space = segments->real_time && segments->file->spool.error == ENOSPC;
        segments->has_asked = true;
        close_file(segments);
    }
    while (is_over_budget(segments) && delete_oldest(segments)) {
    }
    if (segments->file && is_over_budget(segments))
        stop(segments, "log.budget is used up; raise it, or set log.when_full to delete_oldest");
    watch_space(segments);
    const bool wants =
        segments->file ? (double)spool_position(&segments->file->spool) >= segments->settings->rotate_bytes
                       : !segments->short_of_space && !is_over_budget(segments);
    const bool asks = wants && segments->rotates && !segments->has_asked;
    segments->has_asked |= asks;
    return asks;
}

static bool must_stay(const struct segments *segments, const char *path)
{
    return segments->real_time ? access(path, F_OK) == 0
                               : segments->also_input && paths_are_same_file(path, segments->also_input);
}

void segments_next(struct segments *segments, const struct log_header *header)
{
    if (!segments->rotates || segments->short_of_space || (!segments->file && is_over_budget(segments)))
        return;
    close_file(segments);
    char numbered[PATH_MAX];
    do
        next_path(segments, numbered);
    while (must_stay(segments, numbered));
    struct problem problem;
    /* After a failure it asks no more, and waits for a rotation by time. */
    segments->has_asked = !open_file(segments, numbered, header, &problem);
    if (!segments->file)
        fail(segments, &problem);
}

uint64_t segments_written_bytes(const struct segments *segments)
{
    return segments->closed_bytes + (segments->file ? spool_position(&segments->file->spool) : 0);
}

void segments_abandon(struct segments *segments)
{
    if (segments->file) {
        if (segments->real_time)
            unlink(segments->file->path);
        log_file_abandon(segments->file);
    }
    while (segments->oldest)
        forget_oldest(segments);
    free(segments->name);
}

bool segments_close(struct segments *segments)
{
    close_file(segments);
    segments_abandon(segments);
    return !segments->has_failed;
}
