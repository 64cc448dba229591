/* What a tick notes about the run, without words, and the verdict that follows from it. */
#pragma once

#include <stdint.h>

/* In rank order: invalid outranks fail. */
enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_INVALID };

enum finding_kind {
    FINDING_ROLLED_OVER,
    FINDING_ECU_SILENT,   /* value: the index of a message that timed out */
    FINDING_TIMEOUT_STOP, /* likewise */
    /* From here on, the bench's fault. */
    FINDING_DIVERGED,
    FINDING_STALL,       /* value: the lateness in seconds */
    FINDING_NEVER_HEARD, /* value: the index of a message */
    FINDING_NOT_PREPARED,
    FINDING_STOPPED_EARLY,
    FINDING_ID_CONFLICT,    /* value: the bus's index */
    FINDING_BUS_FAULT,      /* likewise */
    FINDING_DROPPED_FRAMES, /* likewise */
    FINDING_UNSENT_FRAMES,
    FINDING_LOG_GAP,
    FINDING_OVERRIDDEN,
    FINDING_KIND_COUNT,
};

/* Whether it cuts a scenario short. */
static inline bool finding_ends_trial(enum finding_kind kind)
{
    return kind == FINDING_ROLLED_OVER || kind == FINDING_TIMEOUT_STOP || kind == FINDING_DIVERGED ||
           kind == FINDING_NEVER_HEARD || kind == FINDING_NOT_PREPARED;
}

struct findings {
    struct finding {
        uint64_t count;
        int64_t first_tick;
        double value; /* the first reported; of stalls, the greatest */
    } of[FINDING_KIND_COUNT];
};

const char *verdict_name(enum verdict verdict);
