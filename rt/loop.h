/* The periodic loop: absolute deadlines, met by waking early and spinning. After a short stall it runs the
 * overdue ticks back to back; after a long one it moves its deadlines instead. */
#pragma once

#include "rt/clock.h"
#include "rt/histogram.h"

struct rt_tick {
    int64_t index;
    /* Since tick 0 was due, less the time given up in long stalls: never before index * period, and never
     * running backwards. */
    int64_t now_ns;
    int64_t stall_ns; /* this tick's lateness if that was past max_lateness_ns; else 0 */
    bool send;        /* false while catching up, so that frames never leave in a burst */
};

/* Returns false to end the loop. */
typedef bool rt_tick_function(void *context, const struct rt_tick *tick);

struct rt_loop_config {
    int64_t period_ns;
    int64_t max_lateness_ns;
    rt_tick_function *tick;
    void *context;
    const struct rt_clock *clock; /* nullptr for the monotonic clock */
    /* Optional: fills the caches in time that would be spent spinning. It must be back by the deadline. */
    void (*warm_up)(void *context, int64_t deadline_ns);
    int64_t spin_ns; /* a fixed margin; 0 for one that adapts */
};

/* Any thread may read this while the loop runs. Start with `{}`. */
struct rt_timing {
    _Atomic uint64_t ticks;
    _Atomic uint64_t late_ticks; /* by more than one period */
    _Atomic uint64_t stalls;     /* past max_lateness_ns */
    _Atomic int64_t last_stall_ns;
    _Atomic int64_t margin_ns;       /* how early the loop wakes at present */
    struct histogram release_jitter; /* from each tick's deadline to its start, overdue ticks included */
    struct histogram tick_time;
};

/* Runs in the calling thread until the tick function ends it or `stop` is set. Never allocates or locks. */
void rt_loop_run(const struct rt_loop_config *config, struct rt_timing *timing, const atomic_bool *stop);

/* The most that a margin adapts to. */
int64_t rt_loop_margin_limit_ns(int64_t period_ns);
