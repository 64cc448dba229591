/* Recomputes a run from its log alone, and compares it with the log tick by tick. */
#pragma once

#include "io/log/reader.h"
#include "io/run/run.h"

enum replay_result {
    REPLAY_SAME,
    REPLAY_DIFFERENT,
    REPLAY_NOT_COMPARABLE, /* it differs or can't start, and the log is of another version of the model */
};

struct replay_outcome {
    enum replay_result result;
    int64_t compared_ticks;
    const char *summary; /* the log's; nullptr if it has none */
    bool met_gap;        /* and ended there */
    /* With REPLAY_DIFFERENT. */
    int64_t first_different_tick;
    struct replay_witness {
        const struct signal *signal; /* the first in the log that differs; nullptr if none does */
        int64_t tick;
        double logged, replayed;
    } witness;
};

struct replay;

/* Makes the log's run, at the log's first tick. `what_if` (nullptr-terminated) holds further --set; only the
 * files that these name are read from the disk. nullptr with a problem. */
struct replay *replay_new(struct load *load, struct log_reader *reader, const char *const *what_if);

/* For the caller to open a log on, and to finish. */
struct run *replay_run(const struct replay *replay);

/* Plays to the log's end or first gap, also past a difference. False with a problem. */
bool replay_play(struct replay *replay, struct replay_outcome *outcome);

/* After run_finish. */
void replay_free(struct replay *replay);

bool replay_is_of_this_model(const struct log_header *header);
