/* Checks and measured figures, each over a window of the scenario. */
#pragma once

#include "plant/scenario/stage.h"

/* From the start to the end, unless triggers say otherwise. Both of its ends count. */
struct window {
    struct trigger from, until;
};

enum window_phase { WINDOW_WAITING, WINDOW_OPEN, WINDOW_CLOSED };

enum measure_kind {
    MEASURE_PEAK,
    MEASURE_MAX,
    MEASURE_MIN,
    MEASURE_MEAN,
    MEASURE_RMS,
    MEASURE_FINAL,
    MEASURE_CHANGE,
    MEASURE_CHANGE_TO
};

struct measure {
    const char *name, *unit; /* the unit to show it in */
    enum measure_kind kind;
    struct expr expr;
    struct window window; /* MEASURE_CHANGE_TO has a value only once `until` has come */
    struct measure_state {
        double value; /* the signal `measure.NAME`; NaN while there is none */
        double total;
        int64_t phase, samples;
    } *state;
};

enum check_kind { CHECK_ALWAYS, CHECK_NEVER, CHECK_FINALLY, CHECK_EVENTUALLY };
enum { CHECK_WITNESSES = 4 };

struct check {
    const char *text;
    enum check_kind kind;
    struct expr condition;
    struct window window;
    int64_t within_ticks; /* CHECK_EVENTUALLY: negative for no limit */
    /* Each time that it begins to hold, the clock starts; without one, as the window opens. */
    struct trigger cause;
    struct check_state {
        int64_t phase, failed, failed_tick;
        int64_t caused, cause_holds, awaiting, caused_tick, longest_wait_ticks;
        double witnesses[CHECK_WITNESSES]; /* the first signals that the condition reads, when it failed */
    } *state;
};

struct checks {
    struct measure *measures;
    size_t measure_count;
    struct check *items;
    size_t count;
};

/* On zeroed state. */
void checks_start(const struct checks *checks);
void checks_judge(const struct checks *checks, int64_t tick, bool is_last_tick);

/* For a scenario that was stopped after `tick` without having known it for its last. */
void checks_conclude(const struct checks *checks, int64_t tick);

/* The text of a trigger that the check needed and that never came, or nullptr. After the last tick. */
const char *check_missing_trigger(const struct checks *checks, const struct check *check);
