#include "cli/command.h"
#include "io/can/dbc/draft.h"
#include "io/text/output.h"

static enum exit_status run_init(const struct arguments *arguments, struct load *load)
{
    const char *ecu = option_value(arguments, "ecu");
    const struct dbc *dbc = dbc_load(load, arguments->operands[0]);
    if (dbc && !ecu) {
        problem_set(&load->problem, "name the ECU under test with --ecu");
        dbc_list_nodes(dbc, &load->problem);
    }
    struct output output = {};
    const bool done = dbc && ecu && output_open(load, "-", nullptr, &output) &&
                      dbc_draft_bench(load, dbc, ecu, output.file) && output_commit(&output, &load->problem);
    output_abandon(&output);
    return done ? STATUS_PASS : STATUS_USAGE;
}

const struct command can_init_command = {
    .name = "can init",
    .operands = "DBC",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Drafts a bench file for one ECU of a DBC.",
    .details = "The draft sends all that the ECU receives, and listens to all that it sends. Likely wheel "
               "speeds, yaw\n"
               "rates, accelerations, steering angles, counters and checksums are commented suggestions.",
    .options =
        (const struct command_option[]){{"ecu", "NAME", "the ECU under test: a node of the DBC", 0}, {}},
    .examples = "vplant can init car.dbc --ecu ESC > bench.yaml",
    .run = run_init,
};
