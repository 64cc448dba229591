/* Events: each fires once, and sets inputs, gives them back, or injects faults. */
#pragma once

#include "plant/scenario/stage.h"
#include "plant/scenario/waveform.h"

/* One input under one event's `set`. */
struct action {
    size_t channel; /* the input's index in events.inputs */
    struct waveform waveform;
    int64_t ramp_ticks; /* blends from the value before */
    int64_t for_ticks;  /* then the value before returns; 0 for never */
};

struct event {
    struct trigger trigger;
    int64_t delay_ticks;
    size_t first_action, action_count;
    size_t *released_channels, release_count;
    struct injection *injections;
    size_t injection_count;
    const char *text;
    struct event_state {
        double fired; /* the signal `event.NAME` */
        int64_t triggered, due_tick;
    } *state;
};

struct events {
    struct event *timed, *conditional; /* the timed ones by tick */
    size_t timed_count, conditional_count;
    struct action *actions;
    size_t action_count;
    struct signal_list inputs;
    /* By channel; DRIVER_CONTROL_COUNT where the driver doesn't work the input. */
    enum driver_control *controls;
    struct channel_state {
        uint64_t action_number; /* from 1, while one moves the input */
        int64_t start_tick, held;
        double before, level;
    } *channels;
    struct events_state {
        uint64_t timed_fired, conditional_fired, moving_channels;
        uint64_t first_moving; /* no channel before it moves */
    } *state;
};

/* `tick` counts from the scenario's start and `run_tick` from the run's. */
void events_act(const struct events *events, const struct stage *stage, int64_t tick, int64_t run_tick);

/* Ends the faults that these events injected. */
void events_clear_faults(const struct events *events);
