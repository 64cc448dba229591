#include "io/scenario/reader.h"

#include <stdlib.h>

enum { MOST_EVENTS = 100000 };

static bool read_channel(struct scenario_reader *reader, const struct node *node, const char *name,
                         size_t *channel)
{
    struct load *load = reader->load;
    struct signal *input = signal_require(reader->setting->signals, name, &load->problem);
    if (!input)
        return node_blame(load, node);
    *channel = include_input(&load->arena, &reader->scenario->events.inputs, &reader->channels, input);
    return claim_input(reader, node, input);
}

/* `timing` holds the ramp and the duration that the event's actions share. */
static bool read_actions(struct scenario_reader *reader, const struct node *value, const char *name,
                         struct action timing, struct event *event)
{
    struct events *events = &reader->scenario->events;
    const char *const *names = for_each_wheel(&reader->load->arena, name);
    for (int wheel = 0; names[wheel]; wheel++) {
        struct action action = timing;
        if (!read_channel(reader, value, names[wheel], &action.channel) ||
            !read_waveform(reader, value, events->inputs.items[action.channel], names[1] ? wheel : NO_WHEEL,
                           &action.waveform))
            return false;
        size_t *latest = name_index_slot(&reader->latest_actions, &reader->load->arena, names[wheel]);
        if (*latest > event->first_action)
            return node_fail(reader->load, value, "this event sets %s twice; remove one", names[wheel]);
        *ARENA_APPEND(&reader->load->arena, events->actions, events->action_count) = action;
        *latest = events->action_count;
        event->action_count++;
    }
    return true;
}

static bool read_set(struct scenario_reader *reader, const struct node *node, struct event *event)
{
    struct load *load = reader->load;
    const double step_s = reader->setting->stage->step_s;
    const struct node *set = node_get(node, "set"), *over = node_get(node, "over"),
                      *lasts = node_get(node, "for");
    struct action timing = {};
    if (!set && (over || lasts))
        return node_fail(load, over ? over : lasts,
                         "this belongs to a `set`, which the event lacks; a fault has its own `for`");
    if (!node_expect(load, set, NODE_MAP) || !read_ticks(load, over, step_s, &timing.ramp_ticks) ||
        !read_ticks(load, lasts, step_s, &timing.for_ticks))
        return false;
    if (lasts && timing.for_ticks == 0)
        return node_fail(load, lasts, "expected at least one step; leave it out to keep the value");
    for (size_t i = 0; set && i < set->count; i++)
        if (!read_actions(reader, set->items[i], set->items[i]->key, timing, event))
            return false;
    return true;
}

static bool read_release(struct scenario_reader *reader, const struct node *node, struct event *event)
{
    struct arena *arena = &reader->load->arena;
    for (size_t i = 0; i < node_count_of_one_or_list(node); i++) {
        const struct node *item = node_one_or_list(node, i);
        const char *text = nullptr;
        if (!node_text(reader->load, item, &text))
            return false;
        for (const char *const *name = for_each_wheel(arena, text); *name; name++)
            if (!read_channel(reader, item, *name,
                              ARENA_APPEND(arena, event->released_channels, event->release_count)))
                return false;
    }
    return true;
}

static bool read_faults(struct scenario_reader *reader, const struct node *node, struct event *event)
{
    event->injection_count = node_count_of_one_or_list(node);
    event->injections = ARENA_NEW(&reader->load->arena, struct injection, event->injection_count);
    for (size_t i = 0; i < event->injection_count; i++)
        if (!injection_read(reader->load, node_one_or_list(node, i), reader->setting, &event->injections[i]))
            return false;
    return true;
}

static bool read_event(struct scenario_reader *reader, const struct node *node, struct event *event)
{
    struct load *load = reader->load;
    const double step_s = reader->setting->stage->step_s;
    const struct node *at = node_get(node, "at"), *when = node_get(node, "when"),
                      *name = node_get(node, "name");
    if (!at == !when)
        return node_fail(load, node, "an event needs either `at` (a time) or `when` (a condition)");
    if (!name && !node_get(node, "set") && !node_get(node, "release") && !node_get(node, "fault"))
        return node_fail(load, node, "this event does nothing; add `set`, `release` or `fault`");
    if (!read_ticks(load, at, step_s, &event->trigger.tick) || !read_trigger(reader, when, &event->trigger) ||
        !read_ticks(load, node_get(node, "delay"), step_s, &event->delay_ticks))
        return false;
    if (event->trigger.tick >= 0)
        event->trigger.tick += event->delay_ticks;
    event->text =
        name ? name->text : arena_printf(&load->arena, "%s %s", at ? "at" : "when", (at ? at : when)->text);
    return read_set(reader, node, event) && read_release(reader, node_get(node, "release"), event) &&
           read_faults(reader, node_get(node, "fault"), event);
}

bool name_events(struct scenario_reader *reader, const struct node *list, struct event_state **states)
{
    if (!node_expect(reader->load, list, NODE_LIST))
        return false;
    const size_t count = list ? list->count : 0;
    if (count > MOST_EVENTS)
        return node_fail(reader->load, list, "there are more than %d; move an input from a table instead",
                         MOST_EVENTS);
    *states = STATE_NEW(&reader->scenario->state, struct event_state, count + 1);
    for (size_t i = 0; i < count; i++) {
        const struct node *node = list->items[i];
        const char *name = nullptr;
        if (!node_expect_keys(
                reader->load, node,
                NAMES("name", "at", "when", "delay", "set", "over", "for", "release", "fault")) ||
            !node_text(reader->load, node_get(node, "name"), &name) ||
            (name &&
             !add_named_signal(reader, node_get(node, "name"), "event", name, "", &(*states)[i + 1].fired)))
            return false;
    }
    return true;
}

/* Events at one time keep the order of the file, which is that of their states. */
static int by_tick(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->trigger.tick != b->trigger.tick)
        return a->trigger.tick < b->trigger.tick ? -1 : 1;
    return a->state < b->state ? -1 : a->state > b->state;
}

static void bind_channels(struct scenario_reader *reader)
{
    struct scenario *scenario = reader->scenario;
    struct events *events = &scenario->events;
    events->state = STATE_NEW(&scenario->state, struct events_state, 1);
    events->channels = STATE_NEW(&scenario->state, struct channel_state, events->inputs.count);
    events->controls = ARENA_NEW(&reader->load->arena, enum driver_control, events->inputs.count);
    for (size_t i = 0; i < events->inputs.count; i++) {
        const enum driver_control control =
            driver_control_of(&reader->setting->stage->driver, events->inputs.items[i]);
        events->controls[i] =
            control != DRIVER_CONTROL_COUNT && scenario->task.works[control] ? control : DRIVER_CONTROL_COUNT;
    }
}

bool read_events(struct scenario_reader *reader, const struct node *list, struct event_state *states,
                 const struct node *driver_speed)
{
    struct events *events = &reader->scenario->events;
    struct arena *arena = &reader->load->arena;
    if (driver_speed) {
        struct event *event = ARENA_APPEND(arena, events->timed, events->timed_count);
        *event = (struct event){.text = "the driver takes up the speed", .state = &states[0]};
        if (!read_actions(reader, driver_speed, "driver.speed", (struct action){}, event))
            return false;
    }
    for (size_t i = 0; list && i < list->count; i++) {
        struct event event = {.first_action = events->action_count, .state = &states[i + 1]};
        if (!read_event(reader, list->items[i], &event))
            return false;
        if (event.trigger.tick >= 0)
            *ARENA_APPEND(arena, events->timed, events->timed_count) = event;
        else
            *ARENA_APPEND(arena, events->conditional, events->conditional_count) = event;
    }
    if (events->timed_count)
        qsort(events->timed, events->timed_count, sizeof *events->timed, by_tick);
    bind_channels(reader);
    return true;
}
