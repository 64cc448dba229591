/* A scenario: driver, lead vehicle, events and checks, on a clock of its own. */
#pragma once

#include "plant/scenario/checks.h"
#include "plant/scenario/events.h"

struct scenario {
    const char *name;
    int64_t duration_ticks; /* INT64_MAX without a `duration` */
    struct trigger until;   /* ends it sooner */
    bool expects_silence;
    struct signal_list commanded; /* by events or the driver */
    struct signal_list taken;     /* inputs mapped to CAN that this scenario commands */
    double *taken_values;         /* scratch, for one tick */
    struct driver_task task;
    struct lead_start lead;
    struct events events;
    struct checks checks;
    struct signal_table signals; /* `time`, `event.*` and `measure.*`, over the run's */
    struct state_list state;     /* zeroed at each start */
    struct scenario_clock {
        double time_s;
        int64_t tick;
    } *clock;
};

/* The tick's thread only. */
void scenario_start(const struct scenario *scenario, const struct stage *stage);

/* After a step: moves the lead vehicle, fires events, and lets the driver act. */
static inline void scenario_act(const struct scenario *scenario, const struct stage *stage, int64_t run_tick)
{
    const int64_t tick = scenario->clock->tick;
    scenario->clock->time_s = (double)tick * stage->step_s;
    if (scenario->lead.present && tick > 0)
        lead_advance(&stage->lead, stage->step_s);
    events_act(&scenario->events, stage, tick, run_tick);
    if (scenario->task.works[DRIVER_STEERING] || scenario->task.works[DRIVER_PEDALS])
        driver_act(&stage->driver, &scenario->task);
}

/* Then, with faults applied: measures and checks. False when this was the scenario's last tick. */
static inline bool scenario_judge(const struct scenario *scenario)
{
    const int64_t tick = scenario->clock->tick;
    const bool is_last =
        tick >= scenario->duration_ticks || (scenario->until.text && trigger_holds(&scenario->until, tick));
    checks_judge(&scenario->checks, tick, is_last);
    scenario->clock->tick += !is_last;
    return !is_last;
}
