#include "io/log/export.h"
#include "cli/command.h"

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    struct export_request request = {arguments->operands[0], arguments->operands[1],
                                     option_value(arguments, "signals"), 0};
    return option_quantity(arguments, "every", "s", &request.every_s, load) && log_export(load, &request)
               ? STATUS_PASS
               : STATUS_USAGE;
}

const struct command export_command = {
    .name = "export",
    .operands = "LOG OUT",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Converts a log to CSV, MAT, candump or Vector ASC.",
    .details =
        "OUT's extension gives the format: .csv and .mat hold the signals, .log (candump) and .asc the\n"
        "frames, and .mf4 both. A log that is unfinished or cut short gives every whole record.",
    .options =
        (const struct command_option[]){
            {"signals", "PATTERNS", "only these signals, such as 'body.*,wheel.*.spin'", 0},
            {"every", "TIME", "one row in this time, such as 10ms", 0},
            {},
        },
    .examples = "vplant export run.mf4 run.csv --signals 'body.*' --every 10ms\n"
                "vplant export run.mf4 run.asc\n"
                "vplant export crashed.mf4 mended.mf4",
    .run = run,
};
