/* Plays a candump log to a run's simulated buses, its first frame at time 0. */
#pragma once

#include "io/can/candump.h"
#include "io/offline/offline.h"

struct recording {
    const struct offline *offline;
    struct candump log;
    struct candump_record next;
    bool has_next;
    int64_t first_ns, length_ns;
    struct recorded_bus {
        char interface[CANDUMP_NAME_SIZE];
        size_t bus; /* the run's bus_count if it plays to none */
    } *interfaces;
    size_t interface_count;
    size_t played_frames, own_frames; /* the second were skipped, since the plant sends their ids */
};

/* Reads the log through once, so that a flaw is refused before the run, and adds it as a peer. */
bool recording_open(struct recording *recording, struct offline *offline, const char *path);

/* Harmless after a failed open. */
void recording_close(struct recording *recording);
