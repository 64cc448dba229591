#include "io/scenario/reader.h"

#include <math.h>

constexpr double USUAL_PREVIEW_S = 0.8;

static bool read_takes(struct scenario_reader *reader, const struct node *list)
{
    struct load *load = reader->load;
    for (size_t i = 0; i < node_count_of_one_or_list(list); i++) {
        const struct node *node = node_one_or_list(list, i);
        const char *text = nullptr;
        if (!node_text(load, node, &text))
            return false;
        for (const char *const *name = for_each_wheel(&load->arena, text); *name; name++) {
            struct signal *input = signal_require(reader->setting->signals, *name, &load->problem);
            if (!input)
                return node_blame(load, node);
            take_input(reader, input);
            if (!claim_input(reader, node, input))
                return false;
        }
    }
    return true;
}

static bool read_path(struct load *load, const struct node *node, struct path *path)
{
    int straight = 0;
    double radius_m = 0;
    struct series points = {(const double[]){0, 1}, (const double[]){0, 0}, 2};
    if (node_get(node, "radius")) {
        if (!node_expect_keys(load, node, NAMES("radius")) ||
            !node_quantity(load, node_get(node, "radius"), "m", -1e5, 1e5, &radius_m))
            return false;
        if (fabs(radius_m) < 3)
            return node_fail(load, node_get(node, "radius"),
                             "expected at least 3 m to the left, or -3 m to the right");
        *path = path_circle(&load->arena, radius_m);
        return true;
    }
    if (node->kind == NODE_SCALAR ? !node_choice(load, node, NAMES("straight"), &straight)
                                  : !read_series(load, node, (struct series_column){"x", "x", "m"},
                                                 (struct series_column){"y", "y", "m"}, false, &points))
        return false;
    for (size_t i = 0; i < points.count; i++)
        path_add(path, &load->arena, points.x[i], points.y[i]);
    return path->count >= 2 || node_fail(load, node, "expected at least two different points");
}

static bool claim_all(struct scenario_reader *reader, const struct node *node, struct signal_list inputs)
{
    for (size_t i = 0; i < inputs.count; i++)
        if (!claim_input(reader, node, inputs.items[i]))
            return false;
    return true;
}

static bool read_driver(struct scenario_reader *reader, const struct node *map)
{
    struct load *load = reader->load;
    const struct driver *driver = &reader->setting->stage->driver;
    const struct node *speed = node_get(map, "speed"), *path = node_get(map, "path");
    struct driver_task *task = &reader->scenario->task;
    *task = (struct driver_task){.works = {[DRIVER_STEERING] = path, [DRIVER_PEDALS] = speed},
                                 .preview_s = USUAL_PREVIEW_S};
    if (!node_expect_keys(load, map, NAMES("speed", "path", "preview")) ||
        !node_quantity(load, node_get(map, "preview"), "s", 0.2, 5, &task->preview_s))
        return false;
    if (path && !driver->steering)
        return node_fail(load, path, "the driver steers by angle, and this car's column is driven by torque");
    return (!speed || (claim_all(reader, speed, driver->drive) && claim_all(reader, speed, driver->brake))) &&
           (!path || (claim_input(reader, path, driver->steering) && read_path(load, path, &task->path)));
}

static bool read_lead(struct load *load, const struct node *map, struct lead_start *lead)
{
    lead->present = map;
    return !map || (node_expect_keys(load, map, NAMES("range", "speed")) &&
                    node_require(load, map, "range") && node_require(load, map, "speed") &&
                    node_quantity(load, node_get(map, "range"), "m", 0, 1e5, &lead->range_m) &&
                    node_quantity(load, node_get(map, "speed"), "m/s", -100, 200, &lead->speed_mps));
}

/* Else the events would move a signal that nothing heeds. */
static bool check_listeners(struct scenario_reader *reader, const struct node *events)
{
    const struct scenario *scenario = reader->scenario;
    if (!scenario->task.works[DRIVER_PEDALS] && name_index_find(&reader->channels, "driver.speed"))
        return node_fail(reader->load, events,
                         "driver.speed is set, but no driver holds a speed; add `driver: {speed: ...}`");
    if (!scenario->lead.present && name_index_find(&reader->channels, "lead.speed"))
        return node_fail(
            reader->load, events,
            "lead.speed is set, but there is no lead vehicle; add `lead: {range: ..., speed: ...}`");
    return true;
}

struct scenario *scenario_read(struct load *load, const struct node *root,
                               const struct scenario_setting *setting)
{
    struct scenario *scenario = ARENA_NEW(&load->arena, struct scenario, 1);
    struct scenario_reader reader = {.load = load, .setting = setting, .scenario = scenario};
    *scenario = (struct scenario){.duration_ticks = INT64_MAX,
                                  .signals = {.arena = &load->arena, .parent = setting->signals},
                                  .state = {.arena = &load->arena, .pool = setting->pool}};
    scenario->clock = STATE_NEW(&scenario->state, struct scenario_clock, 1);
    signal_add(&scenario->signals, (struct signal){"time", "time since the scenario began", "s",
                                                   .value = &scenario->clock->time_s});

    const struct node *events = node_get(root, "events"), *driver = node_get(root, "driver");
    struct event_state *event_states = nullptr;
    if (!node_text(load, node_get(root, "name"), &scenario->name) ||
        !read_ticks(load, node_get(root, "duration"), setting->stage->step_s, &scenario->duration_ticks) ||
        !node_flag(load, node_get(root, "expect_silence"), &scenario->expects_silence) ||
        !read_takes(&reader, node_get(root, "takes")) || !read_driver(&reader, driver) ||
        !read_lead(load, node_get(root, "lead"), &scenario->lead) ||
        !name_events(&reader, events, &event_states) || !read_measures(&reader, node_get(root, "measures")) ||
        !read_events(&reader, events, event_states, node_get(driver, "speed")) ||
        !check_listeners(&reader, events) || !read_checks(&reader, node_get(root, "checks")) ||
        !read_trigger(&reader, node_get(root, "until"), &scenario->until))
        return nullptr;
    if (setting->pool.bytes && scenario->state.total_bytes > setting->pool.size) {
        node_fail(load, root,
                  "this scenario has too many events and checks to be played on a running bench; split it");
        return nullptr;
    }
    scenario->taken_values = ARENA_NEW(&load->arena, double, scenario->taken.count);
    return scenario;
}
