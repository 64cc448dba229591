#include "plant/scenario/checks.h"

#include <math.h>
#include <string.h>

enum window_tick { TICK_OUTSIDE, TICK_INSIDE, TICK_CLOSING };

static inline enum window_tick window_advance(const struct window *window, int64_t *phase, int64_t tick)
{
    if (*phase != WINDOW_OPEN) {
        if (*phase != WINDOW_WAITING || (window->from.text && !trigger_holds(&window->from, tick)))
            return TICK_OUTSIDE;
        *phase = WINDOW_OPEN;
    }
    if (!window->until.text || !trigger_holds(&window->until, tick))
        return TICK_INSIDE;
    *phase = WINDOW_CLOSED;
    return TICK_CLOSING;
}

void checks_start(const struct checks *checks)
{
    for (size_t i = 0; i < checks->measure_count; i++)
        checks->measures[i].state->value = NAN;
}

static double measured(const struct measure *measure, double sample, bool closing)
{
    struct measure_state *state = measure->state;
    const bool is_first = state->samples++ == 0;
    switch (measure->kind) {
    case MEASURE_PEAK:
        return is_first || fabs(sample) > state->value ? fabs(sample) : state->value;
    case MEASURE_MAX:
        return is_first || sample > state->value ? sample : state->value;
    case MEASURE_MIN:
        return is_first || sample < state->value ? sample : state->value;
    case MEASURE_MEAN:
        return (state->total += sample) / (double)state->samples;
    case MEASURE_RMS:
        return sqrt((state->total += sample * sample) / (double)state->samples);
    case MEASURE_FINAL:
        return sample;
    default:
        state->total = is_first ? sample : state->total;
        return measure->kind == MEASURE_CHANGE || closing ? sample - state->total : NAN;
    }
}

[[gnu::cold]] static void fail(const struct check *check, int64_t tick)
{
    check->state->failed = true;
    check->state->failed_tick = tick;
    check->state->phase = WINDOW_CLOSED;
    for (size_t i = 0; i < check->condition.reads.count && i < CHECK_WITNESSES; i++)
        check->state->witnesses[i] = *check->condition.reads.items[i]->value;
}

/* False once the time is up. */
[[gnu::noinline]] static bool await_response(const struct check *check, int64_t tick, bool closing)
{
    struct check_state *state = check->state;
    const bool cause_holds = !check->cause.text || trigger_holds(&check->cause, tick);
    if (cause_holds && !state->cause_holds && !state->awaiting) {
        state->caused = state->awaiting = true;
        state->caused_tick = tick;
    }
    state->cause_holds = cause_holds;
    if (!state->awaiting)
        return true;
    const int64_t waited_ticks = tick - state->caused_tick;
    if (!expr_holds(&check->condition))
        return check->within_ticks < 0 ? !closing : waited_ticks < check->within_ticks;
    state->awaiting = false;
    if (waited_ticks > state->longest_wait_ticks)
        state->longest_wait_ticks = waited_ticks;
    return true;
}

static inline bool holds(const struct check *check, int64_t tick, bool closing)
{
    if (check->kind == CHECK_EVENTUALLY)
        return await_response(check, tick, closing);
    if (check->kind == CHECK_FINALLY && !closing)
        return true;
    return expr_holds(&check->condition) != (check->kind == CHECK_NEVER);
}

void checks_judge(const struct checks *checks, int64_t tick, bool is_last_tick)
{
    for (const struct measure *measure = checks->measures, *end = measure + checks->measure_count;
         measure < end; measure++) {
        const enum window_tick where = window_advance(&measure->window, &measure->state->phase, tick);
        if (where != TICK_OUTSIDE)
            measure->state->value = measured(measure, expr_value(&measure->expr), where == TICK_CLOSING);
    }
    for (const struct check *check = checks->items, *end = check + checks->count; check < end; check++) {
        const enum window_tick where = window_advance(&check->window, &check->state->phase, tick);
        if (where != TICK_OUTSIDE && !holds(check, tick, where == TICK_CLOSING || is_last_tick))
            fail(check, tick);
    }
}

void checks_conclude(const struct checks *checks, int64_t tick)
{
    for (const struct check *check = checks->items; check < checks->items + checks->count; check++)
        if (check->state->phase == WINDOW_OPEN && !holds(check, tick, true))
            fail(check, tick);
}

const char *check_missing_trigger(const struct checks *checks, const struct check *check)
{
    if (check->state->phase == WINDOW_WAITING)
        return check->window.from.text;
    if (check->kind == CHECK_EVENTUALLY && !check->state->caused)
        return check->cause.text;
    for (size_t i = 0; i < check->condition.reads.count; i++) {
        const struct signal *signal = check->condition.reads.items[i];
        const double *value = signal->value;
        /* A measure that still waits has no value. Other signals are the tick's, which may be running. */
        const bool may_wait = strncmp(signal->name, "measure.", strlen("measure.")) == 0 && isnan(*value);
        for (size_t k = 0; may_wait && k < checks->measure_count; k++) {
            const struct measure *measure = &checks->measures[k];
            if (value != &measure->state->value)
                continue;
            if (measure->state->phase == WINDOW_WAITING)
                return measure->window.from.text;
            /* `never: measure.stop > 50 m` must not pass because the car never stopped. */
            if (measure->kind == MEASURE_CHANGE_TO && measure->state->phase == WINDOW_OPEN &&
                !check->state->failed)
                return measure->window.until.text;
        }
    }
    return nullptr;
}
