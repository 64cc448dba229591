#include "cli/command.h"
#include "io/can/dbc/decode_log.h"
#include "io/text/output.h"

static enum exit_status run_decode(const struct arguments *arguments, struct load *load)
{
    const char *log_path = arguments->operands[1], *path = option_value(arguments, "output");
    const struct dbc *dbc = dbc_load(load, arguments->operands[0]);
    struct output output = {};
    const bool done =
        dbc && output_open(load, path ? path : "-", log_path, &output) &&
        dbc_decode_log(load, dbc, log_path, option_value(arguments, "interface"), output.file) &&
        output_commit(&output, &load->problem);
    output_abandon(&output);
    return done ? STATUS_PASS : STATUS_USAGE;
}

const struct command can_decode_command = {
    .name = "can decode",
    .operands = "DBC LOG",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Decodes a candump log into CSV, one row for each signal of each frame.",
    .details =
        "The columns are time, frame, message, signal, raw, value and unit; values are in the DBC's units.\n"
        "Frames that are unknown or too short are counted and skipped. A LOG of - is standard input.",
    .options =
        (const struct command_option[]){{"interface", "NAME", "decode only this interface's frames", 'i'},
                                        {"output", "PATH", "write here, not to standard output", 'o'},
                                        {}},
    .examples = "vplant can decode car.dbc drive.log -o drive.csv\nzcat drive.log.gz | vplant can decode "
                "car.dbc - --interface can1",
    .run = run_decode,
};
