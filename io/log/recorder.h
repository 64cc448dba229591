/* Records a run: signals, frames and notes on one time axis, into one or more files. */
#pragma once

#include "io/config/node.h"
#include "io/log/record.h"
#include "plant/base/state_list.h"
#include "plant/signal/table.h"

struct recorder_config {
    const char *const *paths; /* nullptr-terminated; the extension gives the format */
    /* Logs of earlier runs, oldest first, that share the first path's budget and may be deleted for it.
     * nullptr, or nullptr-terminated. */
    const char *const *earlier_paths;
    const char *also_input; /* a file that no log may replace, beside load->sources; may be nullptr */
    /* Real time: MF4 only, never overwrites, and drops and counts what the disk can't take in time.
     * Otherwise the tick waits for the writer, and an older file is replaced once the new one is whole. */
    bool real_time;
    int tick_cpu; /* for the writer to keep away from; -1 for none */
    double step_s;
    int64_t every_ticks;
    int64_t first_tick; /* if it isn't 0, the log starts with a snapshot */
    struct signal_list signals;
    const struct signal_table *all_signals; /* hashed at each tick, for replay; may be nullptr */
    const char *const *bus_names;
    size_t bus_count;
    const struct node *settings; /* the run file's `log:` mapping (rotation, disk budget), or nullptr */
    /* With load->sources, what it takes to load the same run again. */
    const char *run_path;
    const char *const *overrides;   /* each --set; nullptr, or nullptr-terminated */
    const struct node *resolved;    /* the run file after them */
    const struct state_list *state; /* each segment starts with a snapshot of it */
    /* Stored with each snapshot. The tick's thread may change the array; nullptr, or nullptr-terminated. */
    const char *const *standing_changes;
};

struct recorder;

/* Checks the keys of `log:` that are the recorder's, for commands that open no log. */
bool recorder_check_settings(struct load *load, const struct node *settings);

struct recorder *recorder_open(struct load *load, const struct recorder_config *config);

/* The tick's thread only. In real time none blocks, locks or allocates. */
void recorder_warm_up(const struct recorder *recorder); /* ahead of a tick; records nothing */
void recorder_frame(struct recorder *recorder, const struct timed_frame *frame);
void recorder_note(struct recorder *recorder, int64_t tick, enum note_kind kind, const char *text);
void recorder_end_tick(struct recorder *recorder, int64_t tick); /* last in a tick: it may take a snapshot */

/* The tick's thread. From the next tick to the one that ends the case, all is also written to an MF4 file of
 * its own, which starts with a snapshot. `path` must last until the case ends. */
void recorder_begin_case(struct recorder *recorder, const char *path);
void recorder_end_case(struct recorder *recorder);

/* An ordinary thread, once the case has ended; without real time, the tick's. Stores the summary (may be
 * nullptr) in the case's log and closes it, which otherwise waits for the next case. False unless whole. */
bool recorder_close_case(struct recorder *recorder, const char *summary_json, struct problem *problem);

/* Any thread. */
struct recorder_status {
    uint64_t lost_records; /* any makes the run invalid */
    uint64_t written_bytes;
    bool stopped; /* for a write error or for want of space */
};
struct recorder_status recorder_status(const struct recorder *recorder);

/* An ordinary thread. True, once each, for things to tell the user: io_uring refused, disk nearly full. */
bool recorder_news(struct recorder *recorder, struct problem *news);

/* Waits until all that was recorded is written, so that recorder_status is final. After the last tick. */
void recorder_drain(struct recorder *recorder);

/* Without real time: ends the recording, and leaves older files of the same names alone. */
void recorder_abandon(struct recorder *recorder);

/* Stores the summary (JSON) in the log, finalises it, and frees what the arena doesn't own. */
bool recorder_close(struct recorder *recorder, const char *summary_json, struct problem *problem);
