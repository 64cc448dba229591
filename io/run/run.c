/* Loads a run file and wires its parts together. */
#include "io/run/run.h"

#include "io/config/plant.h"
#include "io/scenario/read.h"
#include "plant/figures.h"
#include "plant/signal/select.h"

#include <math.h>
#include <sched.h>
#include <string.h>

constexpr double MOST_SPIN_SHARE = 0.85; /* the kernel throttles a real-time thread at 95 % */
constexpr int USUAL_PRIORITY = 80;
constexpr int PLAYED_STATE_BYTES = 16 * 1024;
constexpr int USUAL_LATENESS_STEPS = 10;

bool describes_vehicle(const struct node *root)
{
    return node_get(root, "mass") || node_get(root, "front") || node_get(root, "rear");
}

struct node *run_read_tree(struct load *load, const struct run_request *request)
{
    struct node *root = node_load(load, request->path);
    if (!root || !node_expect(load, root, NODE_MAP))
        return nullptr;
    node_default(load, root, "vehicle", DEFAULT_VEHICLE); /* so that an override can reach inside it */
    if (!node_override_all(load, root, request->overrides))
        return nullptr;
    if (node_get(root, "procedure"))
        node_fail(load, node_get(root, "procedure"), "a procedure is a series of runs; use `vplant test`");
    else if (describes_vehicle(root) || node_get(root, "model"))
        node_fail(
            load, root,
            "this describes a vehicle or a tire, not a run; write a run file that names it under `vehicle:`");
    else if (node_expect_keys(
                 load, root,
                 NAMES("vehicle", "road", "start", "step", "realtime", "can", "ecu", "log", SCENARIO_KEYS)))
        return root;
    return nullptr;
}

static bool read_realtime(struct run *run, const struct node *map)
{
    struct load *load = run->load;
    const double period_s = network_shortest_send_period_s(run->network);
    int64_t priority = USUAL_PRIORITY, cpu = -1;
    run->realtime.max_lateness_s = isfinite(period_s) ? period_s : USUAL_LATENESS_STEPS * run->step_s;
    if (!node_expect_keys(load, map, NAMES("priority", "cpu", "required", "max_lateness", "spin")) ||
        !node_quantity(load, node_get(map, "spin"), "s", 0, MOST_SPIN_SHARE * run->step_s,
                       &run->realtime.spin_s) ||
        !node_integer(load, node_get(map, "priority"), 1, 99, &priority) ||
        !node_integer(load, node_get(map, "cpu"), 0, CPU_SETSIZE - 1, &cpu) ||
        !node_flag(load, node_get(map, "required"), &run->realtime.required) ||
        !node_quantity(load, node_get(map, "max_lateness"), "s", run->step_s, 3600,
                       &run->realtime.max_lateness_s))
        return false;
    run->realtime.priority = (int)priority;
    run->realtime.cpu = (int)cpu;
    return true;
}

static const char *joined_by_commas(struct arena *arena, const struct node *one_or_list)
{
    const size_t count = node_count_of_one_or_list(one_or_list);
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(node_one_or_list(one_or_list, i)->text) + 1;
    char *text = arena_alloc(arena, size, 1), *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, ","), node_one_or_list(one_or_list, i)->text);
    return text;
}

static bool read_log_choice(struct run *run, const struct log_request *request,
                            struct recorder_config *config)
{
    struct load *load = run->load;
    const struct node *settings = node_get(run->root, "log"), *signals = node_get(settings, "signals");
    const char *patterns = signals ? joined_by_commas(&load->arena, signals) : "all";
    double every_s = run->step_s;
    if (!node_quantity(load, node_get(settings, "every"), "s", 0, 1e6, &every_s))
        return false;
    if (!signal_select(&run->signals, request->signals ? request->signals : patterns, &load->arena,
                       &config->signals, &load->problem))
        return request->signals ? problem_prefix(&load->problem, "--signals: ") : node_blame(load, signals);

    const double steps = (request->every_s != 0 ? request->every_s : every_s) / run->step_s;
    if (steps > 0.5 && steps < 1e12 && fabs(steps - round(steps)) < 1e-6) {
        config->every_ticks = llround(steps);
        return true;
    }
    problem_set(&load->problem, "expected a multiple of the step, %g ms", run->step_s * 1e3);
    return request->every_s != 0 ? problem_prefix(&load->problem, "--every: ")
                                 : node_blame(load, node_get(settings, "every"));
}

static void record_remark(void *context, enum remark kind, const char *text)
{
    struct run *run = context;
    if (run->recorder)
        recorder_note(run->recorder, run->progress->tick, kind == REMARK_FAULT ? NOTE_FAULT : NOTE_EVENT,
                      text);
}

static bool load_plant(struct run *run)
{
    struct arena *arena = &run->load->arena;
    struct plant_model *model = ARENA_NEW(arena, struct plant_model, 1);
    run->params = ARENA_NEW(arena, struct plant_params, 1);
    if (!plant_read(run->load, run->root, run->params, model))
        return false;
    run->model = run->bench_model = model;
    run->step_s = run->params->step_s;
    run->step_ns = llround(run->step_s * 1e9);
    run->inputs = STATE_NEW(&run->state, struct plant_inputs, 1);
    run->plant = STATE_NEW(&run->state, struct plant_state, 1);
    plant_start(model, run->inputs, run->plant);
    plant_signals_bind(model, run->inputs, run->plant, &run->signals);
    run->plant_signal_count = run->signals.count;

    struct stage *stage = &run->stage;
    *stage = (struct stage){.step_s = run->step_s, .remark = record_remark, .context = run};
    driver_bind(&stage->driver, plant_outline(model), run->step_s, &run->signals, &run->state);
    lead_bind(&stage->lead, &run->signals, &run->state);
    lead_start(&stage->lead, (struct lead_start){});
    signal_faults_bind(&stage->faults, &run->signals, &run->state);
    return true;
}

static bool load_buses(struct run *run)
{
    struct arena *arena = &run->load->arena;
    const struct node *can = node_get(run->root, "can");
    if (can && !node_is_empty(can) && !(can = node_mapping_or_file(run->load, can)))
        return false;
    run->network = network_load(run->load, can, run->step_s, &run->signals, &run->state);
    if (!run->network)
        return false;
    run->health = network_health(run->network);
    run->bus_count = network_bus_count(run->network);
    run->buses = ARENA_NEW(arena, struct run_bus, run->bus_count);
    run->message_names = ARENA_NEW(arena, const char *, network_message_count(run->network));
    for (size_t i = 0; i < network_message_count(run->network); i++) {
        const struct message_report message = network_message_report(run->network, i);
        run->message_names[i] = arena_printf(arena, "%s.%s", message.bus, message.name);
    }
    return true;
}

static bool load_scenario(struct run *run)
{
    for (size_t i = 0; i < run->signals.count; i++)
        if (run->signals.signals[i]->flags & SIGNAL_INPUT)
            run->signals.signals[i]->start_value = *run->signals.signals[i]->value;
    run->own_scenario = scenario_read(
        run->load, run->root,
        &(struct scenario_setting){.stage = &run->stage, .signals = &run->signals, .network = run->network});
    if (!run->own_scenario)
        return false;
    state_include(&run->state, &run->own_scenario->state);
    run->played_state =
        (struct state_block){state_alloc(&run->state, PLAYED_STATE_BYTES, 1), PLAYED_STATE_BYTES};
    return true;
}

struct run *run_load_tree(struct load *load, const struct run_request *request, struct node *root)
{
    struct run *run = ARENA_NEW(&load->arena, struct run, 1);
    run->load = load;
    run->request = *request;
    run->root = root;
    run->signals.arena = run->state.arena = &load->arena;
    run->progress = STATE_NEW(&run->state, struct run_progress, 1);
    run->progress->at_start = true;
    run->overrides = (struct overrides){&run->signals, STATE_NEW(&run->state, struct override_list, 1)};
    const bool loaded = load_plant(run) && load_buses(run) && load_scenario(run) &&
                        read_realtime(run, node_get(root, "realtime")) &&
                        recorder_check_settings(load, node_get(root, "log")) &&
                        (!node_get(root, "log") ||
                         read_log_choice(run, &(struct log_request){}, &(struct recorder_config){}));
    return loaded ? run : nullptr;
}

struct run *run_load(struct load *load, const struct run_request *request)
{
    struct node *root = run_read_tree(load, request);
    return root ? run_load_tree(load, request, root) : nullptr;
}

struct run *run_load_default(struct load *load, const char *const *overrides)
{
    const struct run_request request = {"the default run", overrides};
    load_provide(load, request.path, "{}", 2);
    return run_load(load, &request);
}

struct run *run_load_vehicle(struct load *load, const struct run_request *request, struct node *vehicle)
{
    if (!node_override_all(load, vehicle, request->overrides))
        return nullptr;
    struct node *root = node_combine(load, &(struct node){}, vehicle, NAMES(nullptr));
    vehicle->key = "vehicle";
    node_add(load, root, vehicle);
    return run_load_tree(load, request, root);
}

void run_attach(struct run *run, size_t bus, struct link *link)
{
    run->buses[bus] = (struct run_bus){link, link_status(link)};
    network_attach(run->network, bus, link);
}

static void record_frame(void *recorder, const struct timed_frame *frame)
{
    recorder_frame(recorder, frame);
}

bool run_open_log(struct run *run, const struct log_request *request)
{
    const char **bus_names = ARENA_NEW(&run->load->arena, const char *, run->bus_count);
    for (size_t i = 0; i < run->bus_count; i++)
        bus_names[i] = network_link_config(run->network, i)->bus_name;
    struct recorder_config config = {
        .paths = request->paths,
        .earlier_paths = request->earlier_paths,
        .also_input = request->also_input,
        .real_time = request->real_time,
        .tick_cpu = request->tick_cpu,
        .step_s = run->step_s,
        .bus_names = bus_names,
        .bus_count = run->bus_count,
        .settings = node_get(run->root, "log"),
        .run_path = run->request.path,
        .overrides = run->request.overrides,
        .resolved = run->root,
        .first_tick = run->progress->tick,
        .state = &run->state,
        .all_signals = &run->signals,
        .standing_changes = run->standing_changes,
    };
    if (!read_log_choice(run, request, &config))
        return false;
    if (!request->paths || !request->paths[0])
        return true;
    run->recorder = recorder_open(run->load, &config);
    if (run->recorder)
        network_listen(run->network, record_frame, run->recorder);
    return run->recorder;
}
