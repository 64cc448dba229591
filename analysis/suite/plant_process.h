/* A `vplant run --service` that is our child, and ends with us. Start with `{}`. */
#pragma once

#include "io/run/run.h"

#include <sys/types.h>

struct plant_process {
    pid_t pid;        /* 0 unless it runs */
    int fatal_signal; /* that ended it; 0 if it ended by itself, as it does when it is asked to */
};

/* On the bench's file and overrides. Call it from a thread that lasts. */
bool plant_process_start(struct plant_process *plant, const struct run *bench, const char *log_path,
                         struct problem *problem);

bool plant_process_has_ended(struct plant_process *plant);

/* Kills it if it hasn't ended after some seconds. */
void plant_process_await_end(struct plant_process *plant);

/* Asks it to end, and awaits that. */
void plant_process_stop(struct plant_process *plant);
