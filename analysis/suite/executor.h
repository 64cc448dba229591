/* Plays scenarios against an ECU: offline in lockstep, or in real time on a bench. */
#pragma once

#include "io/offline/lockstep.h"

#include <stdatomic.h>

struct playable {
    const char *name;
    struct run_request request;
    struct source text; /* as it was generated or validated, whatever the disk holds by now */
    const char *log_stem;
};

struct executor {
    /* Loads a case's tree with the car and buses that it would be played on. Any thread. */
    struct run *(*load)(const struct executor *executor, struct load *load, struct node *root);

    /* A summary, with the path of the case's `log`; nullptr with a problem if the case could not be played.
     * `load` is empty but for the scenario's text. Several threads at once, unless `is_bench`. */
    json_t *(*play)(struct executor *executor, const struct playable *playable, struct load *load);

    void (*close)(struct executor *executor);

    bool is_bench;
    bool retry_may_differ;
    const char *against; /* for reports */

    /* The caller sets these. */
    const atomic_bool *interrupted;
    const char *logs_folder;
    FILE *progress;
};

/* Against the program, if it has a command; else against the reference ECU. */
struct executor *offline_executor_new(struct load *load, struct lockstep_program program);

/* Only reads and validates the bench's file. nullptr with a problem. */
struct executor *bench_executor_new(struct load *load, const struct run_request *request);

/* Connects to the plant that runs the bench's file, or starts one that lasts until `close`, and another if
 * that crashes or hangs. A running plant keeps its logs, which are copied to `logs_folder`. Sets
 * load->problem if it fails. */
bool bench_executor_open(struct executor *executor);

/* The keys of a run file that describe the bench, not the case. */
#define BENCH_KEYS "vehicle", "step", "can", "ecu", "realtime", "log"

/* Those overrides whose first key is among `keys`, or those whose first key is not. nullptr-terminated. */
const char **overrides_choose(struct arena *arena, const char *const *overrides, const char *const *keys,
                              bool among);

/* The log of a case, unless its file says otherwise: the main signals at about 200 Hz. With its frames, that
 * is enough for `vplant replay` to recompute the rest. */
struct log_request case_log_request(const struct run *run);
