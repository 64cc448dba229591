/* A user's controller program on a run's simulated buses. docs/lockstep.md has the protocol. */
#pragma once

#include "io/offline/offline.h"

struct lockstep_program {
    const char *command; /* for /bin/sh */
    double patience_s;   /* for each answer, by the wall clock */
};

/* Whether a controller could join this run. These two set run->load->problem when they fail. */
bool lockstep_check(const struct run *run);

/* Starts the program and adds it as a peer, which breaks off if it hangs, ends or breaks the protocol. */
struct lockstep *lockstep_open(struct offline *offline, struct lockstep_program program);

/* Closes its input, gives it a second to end, and kills what is left of it. Accepts nullptr. */
void lockstep_close(struct lockstep *lockstep);
