#include "io/config/plant.h"
#include "io/run/change_parts.h"
#include "io/scenario/read.h"
#include "io/text/json.h"

#include <string.h>

enum { LONGEST_REQUEST_BYTES = 1 << 20 };

/* Straight and steady at the start speed, by the pedals: a jump in wheel speed sets fault codes. */
static const char approach_format[] =
    "{duration: 120 s, driver: {speed: %.17g m/s}, %s"
    " until: time > 1.5 s and abs(body.vx - driver.speed) < 0.03 m/s and abs(body.ax) < 0.05 m/s^2 and"
    " abs(body.yaw_rate) < 0.3 deg/s and abs(body.vy) < 0.1 m/s}";

static const char *string_of(const json_t *request, const char *key)
{
    return json_string_value(json_object_get(request, key));
}

static const char *dump(struct arena *arena, const json_t *json)
{
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY, size = json_dumpb(json, nullptr, 0, flags);
    char *text = arena_alloc(arena, size + 1, 1);
    json_dumpb(json, text, size, flags);
    return text;
}

static bool find_input(struct change *change, const char *name)
{
    const struct signal_table *signals = &change->owner->run->signals;
    const struct signal *input = signal_require(signals, name, &change->load.problem);
    change->signal_index = 0;
    while (input && signals->signals[change->signal_index] != input)
        change->signal_index++;
    return input &&
           ((input->flags & SIGNAL_INPUT) ||
            problem_set(&change->load.problem, "%s is no input, so it can't be set or released", name));
}

static bool prepare_input(struct change *change, const char *name, const json_t *value)
{
    struct load *load = &change->load;
    if (!find_input(change, name))
        return false;
    const struct signal *input = change->owner->run->signals.signals[change->signal_index];
    struct expr expr;
    double number = json_is_true(value) ? 1 : json_number_value(value);
    if (json_is_string(value)) {
        if (!expr_compile(json_string_value(value), nullptr, input->enumeration, input->unit, &load->arena,
                          &expr, &load->problem))
            return problem_prefix(&load->problem, "%s: ", name);
        number = expr_value(&expr);
    }
    *ARENA_APPEND(&load->arena, change->inputs, change->input_count) =
        (struct override){.signal_index = change->signal_index, .value = number};
    return (number >= input->min && number <= input->max) ||
           problem_set(&load->problem, "%s: %g is out of range; expected %g to %g %s", name, number,
                       input->min, input->max, input->unit);
}

/* The run file again, with the parameters that have been set since. */
static struct node *bench_tree(struct change *change, json_t *parameters)
{
    const struct run *run = change->owner->run;
    struct load *load = &change->load;
    struct node *root = run_read_tree(load, &run->request);
    const char *name;
    json_t *value;
    json_object_foreach(parameters, name, value)
    {
        if (root && !node_set(load, root, name, json_is_string(value) ? json_string_value(value) : ""))
            return nullptr;
    }
    return root;
}

/* The run's signals and state were laid out for its own car, and must fit this one too. */
static bool derive_model(struct change *change, const struct node *root, struct plant_params *params)
{
    struct load *load = &change->load;
    const struct run *run = change->owner->run;
    struct plant_model *model = ARENA_NEW(&load->arena, struct plant_model, 1);
    struct signal_table signals = {.arena = &load->arena};
    if (!plant_read(load, root, params, model))
        return false;
    plant_signals_bind(model, run->inputs, run->plant, &signals);
    bool fits = signals.count == run->plant_signal_count;
    for (size_t i = 0; fits && i < signals.count; i++)
        fits = signals.signals[i]->value == run->signals.signals[i]->value;
    change->model = model;
    return fits || problem_set(&load->problem,
                               "this changes which parts the car has; put it in the file and start again");
}

static const char *parameter_text(struct change *change, const char *name, const json_t *value)
{
    const struct param *row = nullptr;
    if (json_is_string(value))
        return json_string_value(value);
    const bool has_unit = json_is_number(value) &&
                          params_find(&plant_params_table, change->owner->run->params, name, &row) &&
                          row->unit;
    const bool is_percent = has_unit && strcmp(row->unit, "%") == 0;
    return has_unit ? arena_printf(&change->load.arena, "%.17g %s",
                                   json_number_value(value) * (is_percent ? 100 : 1), row->unit)
                    : dump(&change->load.arena, value);
}

/* Without a value, the file's holds again. */
static void put_parameter(struct change *change, json_t *parameters, const char *name, const json_t *value)
{
    change->kind = CHANGE_PARAMETER;
    json_object_del(parameters, name); /* so that the newest is applied last */
    if (value)
        json_object_set_new(parameters, name, json_text(parameter_text(change, name, value)));
}

static bool prepare_parameters(struct change *change, json_t *parameters)
{
    const struct node *root = bench_tree(change, parameters);
    return root && derive_model(change, root, ARENA_NEW(&change->load.arena, struct plant_params, 1));
}

static struct scenario_setting setting_of(const struct run *run)
{
    return (struct scenario_setting){
        .stage = &run->stage, .signals = &run->signals, .network = run->network, .pool = run->played_state};
}

static bool prepare_fault(struct change *change, json_t *request)
{
    struct load *load = &change->load;
    const struct scenario_setting setting = setting_of(change->owner->run);
    json_t *fault = json_copy(request);
    json_object_del(fault, "command");
    const char *text = dump(&load->arena, fault);
    json_decref(fault);
    const struct node *node = node_parse(load, nullptr, text, strlen(text));
    change->kind = CHANGE_FAULT;
    return node && injection_read(load, node, &setting, &change->injection);
}

static struct node *case_tree(struct change *change, json_t *request)
{
    struct load *load = &change->load;
    const char *path, **overrides = ARENA_NEW(&load->arena, const char *,
                                              json_array_size(json_object_get(request, "set")) + 1);
    json_t *item;
    size_t index;
    if (!string_of(request, "path")) {
        problem_set(&load->problem, "play needs \"path\" and \"files\"");
        return nullptr;
    }
    json_object_foreach(json_object_get(request, "files"), path, item)
    {
        load_provide(load, path, json_is_string(item) ? json_string_value(item) : "",
                     json_string_length(item));
    }
    json_array_foreach(json_object_get(request, "set"), index, item)
    {
        overrides[index] = json_is_string(item) ? json_string_value(item) : "";
    }
    return run_read_tree(load, &(struct run_request){string_of(request, "path"), overrides});
}

static const struct plant_state *fresh_state(struct change *change)
{
    struct plant_inputs *inputs = ARENA_NEW(&change->load.arena, struct plant_inputs, 1);
    struct plant_state *state = ARENA_NEW(&change->load.arena, struct plant_state, 1);
    plant_start(change->model ? change->model : changes_model(change->owner), inputs, state);
    return state;
}

static bool prepare_play(struct change *change, json_t *request, json_t *parameters)
{
    struct load *load = &change->load;
    const struct run *run = change->owner->run;
    struct plant_params *params = ARENA_NEW(&load->arena, struct plant_params, 1);
    struct scenario_setting setting = setting_of(run);
    change->kind = CHANGE_PLAY;
    if (atomic_load(&run->case_running))
        return problem_set(&load->problem, "a case is playing; wait for its end, or reset");
    struct node *bench = bench_tree(change, parameters), *root = bench ? case_tree(change, request) : nullptr;
    if (!root || !node_require(load, root, "duration"))
        return false;
    if (!derive_model(change, node_combine(load, bench, root, NAMES("road", "start")), params))
        return false;
    if (params->start.speed_mps < 0)
        return node_fail(
            load, node_nearest(root, "start.speed"),
            "a running bench can't be brought to a speed in reverse; start at rest, and reverse by events");
    change->played = (struct played_case){.model = change->model,
                                          .fresh = fresh_state(change),
                                          .scenario = scenario_read(load, root, &setting)};
    if (!change->played.scenario)
        return false;

    const char *text =
        arena_printf(&load->arena, approach_format, params->start.speed_mps,
                     run->stage.driver.steering ? "events: [{at: 0, set: {input.steering_angle: 0}}]," : "");
    setting.takes_what_it_needs = true;
    change->played.approach = scenario_read(load, node_parse(load, "approach", text, strlen(text)), &setting);
    if (string_of(request, "log"))
        change->played.log_path = arena_printf(&load->arena, "%s", string_of(request, "log"));
    return change->played.approach;
}

static bool is_parameter(const char *name)
{
    return name && (strncmp(name, "vehicle.", strlen("vehicle.")) == 0 ||
                    strncmp(name, "road.", strlen("road.")) == 0);
}

static bool put_value(struct change *change, json_t *parameters, const char *name, const json_t *value)
{
    if (!name || !(json_is_string(value) || json_is_number(value) || json_is_boolean(value)))
        return problem_set(
            &change->load.problem,
            "set needs a \"name\" and a \"value\" that is text or a number, or else \"values\" by name");
    if (!is_parameter(name))
        return prepare_input(change, name, value);
    put_parameter(change, parameters, name, value);
    return true;
}

static bool prepare_set(struct change *change, json_t *request, json_t *parameters)
{
    json_t *values = json_object_get(request, "values"), *value = json_object_get(request, "value");
    const char *name = string_of(request, "name");
    if (values && (name || value))
        return problem_set(&change->load.problem,
                           "set takes \"values\", or \"name\" and \"value\", but not both");
    if (json_object_size(values) == 0 && !put_value(change, parameters, name, value))
        return false;
    json_object_foreach(values, name, value)
    {
        if (!put_value(change, parameters, name, value))
            return false;
    }
    return change->kind == CHANGE_INPUT || prepare_parameters(change, parameters);
}

static bool prepare_release(struct change *change, const char *name, json_t *parameters)
{
    change->kind = CHANGE_RELEASE;
    change->signal_index = EVERY_SIGNAL;
    if (!is_parameter(name))
        return !name || find_input(change, name);
    put_parameter(change, parameters, name, nullptr);
    return prepare_parameters(change, parameters);
}

static bool prepare(struct change *change, json_t *request, json_t *parameters)
{
    const char *command = string_of(request, "command") ? string_of(request, "command") : "";
    if (strcmp(command, "set") == 0)
        return prepare_set(change, request, parameters);
    if (strcmp(command, "release") == 0)
        return prepare_release(change, string_of(request, "name"), parameters);
    if (strcmp(command, "fault") == 0)
        return prepare_fault(change, request);
    if (strcmp(command, "play") == 0)
        return prepare_play(change, request, parameters);
    change->kind = CHANGE_RESET;
    change->played.fresh = fresh_state(change);
    return strcmp(command, "reset") == 0 ||
           problem_set(&change->load.problem, "\"%.80s\" is none of set, release, fault, play and reset",
                       command);
}

static struct change *change_new(struct changes *changes)
{
    struct load load = {.sources_only = true};
    struct change *change = ARENA_NEW(&load.arena, struct change, 1);
    *change = (struct change){.load = load, .owner = changes};
    load_share(&change->load, changes->run->load);
    return change;
}

struct change *change_prepare(struct changes *changes, const json_t *request, struct problem *problem)
{
    changes_settle(changes);
    struct change *change = change_new(changes);
    /* The logged text carries every parameter set so far, so that it can stand alone at a segment's start. */
    json_t *whole = json_deep_copy(request), *logged = json_object_get(whole, "parameters");
    json_t *parameters = json_copy(json_is_object(logged) ? logged : changes->parameters);
    bool prepared = prepare(change, whole, parameters);
    if (change->kind == CHANGE_PARAMETER || change->kind == CHANGE_PLAY)
        json_object_set(whole, "parameters", parameters);
    change->text = dump(&change->load.arena, whole);
    prepared = prepared && (strlen(change->text) <= LONGEST_REQUEST_BYTES ||
                            problem_set(&change->load.problem,
                                        "the request and its files exceed %d bytes; thin the tables",
                                        LONGEST_REQUEST_BYTES));
    change->parameters = parameters;
    json_decref(whole);
    if (prepared)
        return changes->last = change;
    *problem = change->load.problem;
    change_free(change);
    return nullptr;
}
