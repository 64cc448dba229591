#include "plant/scenario/events.h"

/* Takes the input from the driver, or gives it back. */
[[gnu::cold, gnu::noinline]] static void hold(const struct events *events, const struct stage *stage,
                                              size_t channel, bool held)
{
    if (events->controls[channel] != DRIVER_CONTROL_COUNT && held != (events->channels[channel].held != 0))
        driver_yield(&stage->driver, events->controls[channel], held);
    events->channels[channel].held = held;
}

static void set_moving(const struct events *events, size_t channel, uint64_t action_number)
{
    struct events_state *state = events->state;
    if (action_number && (!state->moving_channels || channel < state->first_moving))
        state->first_moving = channel;
    state->moving_channels -= events->channels[channel].action_number != 0;
    state->moving_channels += action_number != 0;
    events->channels[channel].action_number = action_number;
}

static void fire(const struct events *events, const struct stage *stage, const struct event *event,
                 int64_t tick, int64_t run_tick)
{
    const size_t end = event->first_action + event->action_count;
    event->state->fired = 1;
    stage->remark(stage->context, REMARK_EVENT, event->text);
    for (size_t i = 0; i < event->release_count; i++) {
        set_moving(events, event->released_channels[i], 0);
        hold(events, stage, event->released_channels[i], false);
    }
    /* Every level is read before the driver lets go of anything. */
    for (size_t i = event->first_action; i < end; i++) {
        const struct action *action = &events->actions[i];
        struct channel_state *channel = &events->channels[action->channel];
        set_moving(events, action->channel, i + 1);
        channel->start_tick = tick;
        channel->before = *events->inputs.items[action->channel]->value;
        channel->level = waveform_level(&action->waveform);
    }
    for (size_t i = event->first_action; i < end; i++)
        hold(events, stage, events->actions[i].channel, true);
    for (size_t i = 0; i < event->injection_count; i++)
        stage_inject(stage, &event->injections[i], run_tick);
}

static void move(const struct events *events, const struct stage *stage, const struct action *action,
                 int64_t tick)
{
    const struct channel_state *channel = &events->channels[action->channel];
    const int64_t ticks = tick - channel->start_tick;
    const double time_s = (double)ticks * stage->step_s;
    double value = waveform_value(&action->waveform, channel->level, time_s);
    if (ticks < action->ramp_ticks)
        value = channel->before + (value - channel->before) * ((double)ticks / (double)action->ramp_ticks);

    const bool expired = action->for_ticks && ticks >= action->for_ticks;
    signal_write(events->inputs.items[action->channel], expired ? channel->before : value);
    if (expired)
        hold(events, stage, action->channel, false);
    if (expired ||
        (!action->for_ticks && ticks >= action->ramp_ticks && time_s >= action->waveform.duration_s))
        set_moving(events, action->channel, 0);
}

static inline void move_all(const struct events *events, const struct stage *stage, int64_t tick)
{
    uint64_t left = events->state->moving_channels;
    for (size_t i = events->state->first_moving; left && i < events->inputs.count; i++) {
        const uint64_t number = events->channels[i].action_number;
        left -= number != 0;
        if (number != 0 && number <= events->action_count)
            move(events, stage, &events->actions[number - 1], tick);
    }
}

[[gnu::cold, gnu::noinline]] static void fire_and_move(const struct events *events, const struct stage *stage,
                                                       const struct event *event, int64_t tick,
                                                       int64_t run_tick)
{
    fire(events, stage, event, tick, run_tick);
    move_all(events, stage, tick);
}

static void fire_conditional(const struct events *events, const struct stage *stage, int64_t tick,
                             int64_t run_tick)
{
    for (const struct event *event = events->conditional, *end = event + events->conditional_count;
         event < end; event++) {
        struct event_state *state = event->state;
        if (!state->triggered) {
            if (!trigger_holds(&event->trigger, tick))
                continue;
            state->triggered = true;
            state->due_tick = tick + event->delay_ticks;
        }
        if (state->due_tick == tick) {
            events->state->conditional_fired++;
            fire_and_move(events, stage, event, tick, run_tick);
        }
    }
}

[[gnu::flatten]] void events_act(const struct events *events, const struct stage *stage, int64_t tick,
                                 int64_t run_tick)
{
    struct events_state *state = events->state;
    move_all(events, stage, tick);
    while (state->timed_fired < events->timed_count && events->timed[state->timed_fired].trigger.tick <= tick)
        fire_and_move(events, stage, &events->timed[state->timed_fired++], tick, run_tick);
    if (state->conditional_fired < events->conditional_count)
        fire_conditional(events, stage, tick, run_tick);
}

static void clear_faults(const struct event *events, size_t count)
{
    for (const struct event *event = events; event < events + count; event++)
        for (size_t i = 0; i < event->injection_count && event->state->fired != 0; i++)
            fault_arm(event->injections[i].slot, &(struct fault){}, 0);
}

void events_clear_faults(const struct events *events)
{
    clear_faults(events->timed, events->timed_count);
    clear_faults(events->conditional, events->conditional_count);
}
