/* The files of one --log: rotation, the disk budget, and what happens when a write fails. One thread only. */
#pragma once

#include "io/log/writing/log_file.h"
#include "io/log/writing/settings.h"
#include "io/log/writing/syncer.h"

struct segments {
    /* Set these, and zero the rest. */
    const struct log_settings *settings;
    struct syncer *syncer;  /* in real time; else nullptr */
    const char *also_input; /* is never replaced; may be nullptr */
    bool single;            /* never rotates */
    void (*tell)(void *context, const struct problem *news);
    void *context;

    struct log_file *file; /* nullptr while logging is stopped */
    bool real_time, rotates, has_asked, short_of_space, has_failed;
    char *name; /* as given, without a number */
    unsigned number;
    int64_t last_tick, next_space_check_ns, next_sync_ns;
    uint64_t closed_bytes, kept_bytes, lost_records;
    struct kept_segment *oldest, *newest;
    struct problem failure; /* the first */
};

bool segments_open(struct segments *segments, const char *path, const struct log_header *header,
                   struct problem *problem);

/* Counts a log of an earlier run as a closed segment. Give the oldest first, before any rotation. */
void segments_adopt(struct segments *segments, const char *path);

void segments_write(struct segments *segments, const struct log_record *record);

/* Call often. Keeps the limits. True, once, when it wants segments_next. */
bool segments_tend(struct segments *segments);

/* Goes on in the file with the next number. Formats other than MF4 stay in one file. */
void segments_next(struct segments *segments, const struct log_header *header);

uint64_t segments_written_bytes(const struct segments *segments);

/* False, with `failure` set, if any file could not be written. */
bool segments_close(struct segments *segments);
void segments_abandon(struct segments *segments);
