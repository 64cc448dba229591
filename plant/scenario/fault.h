/* An injected fault, as an event or `vplant ctl fault` describes it. */
#pragma once

#include <stdint.h>

enum fault_kind {
    FAULT_NONE,
    /* On a sensor or a sent CAN signal; `amount` is SI. The frame's checksum stays valid. */
    FAULT_STUCK, /* at `amount`, or, if that is NaN, at the value it had */
    FAULT_OFFSET,
    FAULT_GAIN,
    FAULT_DRIFT,   /* `amount` per second */
    FAULT_NOISE,   /* `amount` is the standard deviation */
    FAULT_INVALID, /* a sent CAN signal only: the raw code `amount`, or, if that is NaN, all bits set */
    /* On a sent message. */
    FAULT_DROP,
    FAULT_DELAY,  /* by `amount` seconds */
    FAULT_FREEZE, /* the last frame repeats, counter and all */
    FAULT_LENGTH, /* `amount` bytes */
    FAULT_CHECKSUM,
    FAULT_COUNTER_FROZEN,
    FAULT_COUNTER_JUMP, /* by `amount` counts more than is right */
    FAULT_KIND_COUNT,
};

struct fault {
    enum fault_kind kind;
    double amount;
    int64_t ticks;  /* how long it lasts; 0 until it is cleared */
    int64_t frames; /* or for how many frames; 0 for no limit */
    uint64_t seed;  /* so that the noise on two targets differs */
};

/* A place where one fault can act. It lives in the state list. */
struct fault_slot {
    struct fault fault; /* FAULT_NONE when idle */
    int64_t start_tick;
    int64_t frames_hit;
    uint64_t noise_state;
};

/* Replaces the slot's fault; FAULT_NONE clears it. It acts from `tick` on. */
void fault_arm(struct fault_slot *slot, const struct fault *fault, int64_t tick);

/* Whether the fault acts at this tick; clears one whose time or frames are used up. A caller that acts on a
 * frame then adds one to `frames_hit`. */
bool fault_acts(struct fault_slot *slot, int64_t tick);

/* A value under an acting fault of the kinds FAULT_STUCK to FAULT_NOISE. */
double fault_distort(struct fault_slot *slot, double value, int64_t tick, double step_s);
