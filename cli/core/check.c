#include "analysis/closed_loop/reference.h"
#include "analysis/suite/test_file.h"
#include "cli/run_options.h"
#include "io/can/dbc/dbc.h"
#include "io/config/tire.h"
#include "plant/figures.h"

static void print_car(const struct run *run)
{
    const struct vehicle_params *vehicle = &run->params->vehicle;
    const struct figures figures = plant_figures(run->model);
    printf("  %-36s %s, at a step of %g ms\n", "model", vehicle_model_names[vehicle->model],
           run->step_s * 1e3);
    printf("  %-36s %s\n", "front tires", tire_summary(run->load, &vehicle->front.tire));
    printf("  %-36s %s\n", "rear tires", tire_summary(run->load, &vehicle->rear.tire));
    for (size_t i = 0; i < figures.count; i++)
        printf("  %-36s %.5g %s\n", figures.items[i].name, figures.items[i].value, figures.items[i].unit);
}

static void print_owners(const struct run *run)
{
    const struct signal_list commanded = run->own_scenario->commanded;
    struct name_index by_scenario = {};
    for (size_t i = 0; i < commanded.count; i++)
        *name_index_slot(&by_scenario, &run->load->arena, commanded.items[i]->name) = i + 1;
    for (size_t i = 0; i < run->signals.count; i++) {
        const struct signal *input = run->signals.signals[i];
        const bool is_commanded = name_index_find(&by_scenario, input->name);
        if (is_commanded && input->can_owner)
            printf("  %-36s scenario, taken from CAN (%s)\n", input->name, input->can_owner);
        else if (is_commanded)
            printf("  %-36s scenario\n", input->name);
        else if (input->can_owner)
            printf("  %-36s CAN (%s)\n", input->name, input->can_owner);
    }
}

static bool check_run(struct load *load, const struct run_request *request)
{
    struct run *run = run_load(load, request);
    if (!run)
        return false;
    struct offline offline = offline_new(run);
    if (!reference_ecu_join(&offline))
        return false;
    const struct scenario *scenario = run->own_scenario;
    printf("%s: a valid run; events %zu, measures %zu, checks %zu\n", request->path,
           scenario->events.timed_count + scenario->events.conditional_count, scenario->checks.measure_count,
           scenario->checks.count);
    print_car(run);
    print_owners(run);
    network_describe(run->network, stdout);
    return true;
}

static bool check_file(struct load *load, const struct run_request *request)
{
    if (path_has_extension(request->path, ".dbc")) {
        const struct dbc *dbc = dbc_load(load, request->path);
        if (dbc)
            dbc_describe(dbc, stdout);
        return dbc;
    }
    if (path_has_extension(request->path, ".tir") || path_has_extension(request->path, ".csv"))
        return tire_describe_file(load, request->path, stdout);
    struct node *root = node_load(load, request->path);
    if (!root)
        return false;
    if (node_is_empty(root))
        return node_fail(load, root, "the file is empty");
    if (node_get(root, "procedure"))
        return procedure_file_describe(load, request, stdout);
    if (!describes_vehicle(root))
        return tire_is_described_by(root) || node_get(root, "model")
                   ? tire_describe_file(load, request->path, stdout)
                   : check_run(load, request);
    const struct run *run = run_load_vehicle(load, request, root);
    if (run) {
        printf("%s: a valid vehicle\n", request->path);
        print_car(run);
    }
    return run;
}

static enum exit_status check(const struct arguments *arguments, struct load *load)
{
    enum exit_status status = STATUS_PASS;
    const char **overrides = option_values(arguments, "set", load);
    for (size_t i = 0; i < arguments->operand_count; i++) {
        struct load file = {};
        const bool valid = check_file(&file, &(struct run_request){arguments->operands[i], overrides});
        fflush(stdout);
        print_warnings(&file);
        if (!valid) {
            fprintf(stderr, "%s\n", file.problem.text);
            status = STATUS_USAGE;
        }
        load_free(&file);
    }
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = OPERANDS_UNLIMITED,
    .summary = "Validates run, procedure, vehicle, tire, .tir and .dbc files.",
    .details =
        "For a car it prints the derived figures; for a run also who commands each input, and the bus load.\n"
        "YAML files are told apart by their keys. It needs no CAN interface and no privilege.",
    .options = (const struct command_option[]){SET_OPTION, {}},
    .examples = "vplant check bench.yaml\nvplant check car.yaml front.tir chassis.dbc\nvplant check car.yaml "
                "--set mass=1800kg",
    .run = check,
};
