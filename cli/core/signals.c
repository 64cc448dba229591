#include "cli/run_options.h"
#include "plant/signal/select.h"

static struct run *load_listed_run(const struct arguments *arguments, struct load *load)
{
    const char **overrides = option_values(arguments, "set", load);
    if (!arguments->operand_count)
        return run_load_default(load, overrides);
    const struct run_request request = {arguments->operands[0], overrides};
    struct node *root = node_load(load, request.path);
    return root && describes_vehicle(root) ? run_load_vehicle(load, &request, root)
                                           : run_load(load, &request);
}

static enum exit_status list_signals(const struct arguments *arguments, struct load *load)
{
    const struct run *run = load_listed_run(arguments, load);
    const char *patterns = option_value(arguments, "signals");
    struct signal_list list;
    if (!run || !signal_select(&run->signals, patterns ? patterns : "*", &load->arena, &list, &load->problem))
        return STATUS_USAGE;
    for (size_t i = 0; i < list.count; i++) {
        const struct signal *signal = list.items[i];
        printf("%-32s %-8s %-6s %s\n", signal->name, *signal->unit ? signal->unit : "-",
               signal->flags & SIGNAL_INPUT ? "input" : "", signal->meaning ? signal->meaning : "");
    }
    return STATUS_PASS;
}

const struct command signals_command = {
    .name = "signals",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "Lists every signal with its unit and meaning.",
    .details = "FILE is a run or a vehicle; without it, the signals are those of the default car.\n"
               "One name serves in CAN mappings, logs, events, checks and ctl. Values are SI.",
    .options =
        (const struct command_option[]){
            SET_OPTION,
            {.name = "signals", .value_name = "PATTERNS", .help = "only these, such as 'tire.*.fz' or main"},
            {},
        },
    .examples = "vplant signals\nvplant signals bench.yaml --signals 'can.*'",
    .run = list_signals,
};
