#include "analysis/report/report.h"
#include "cli/command.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *beside_log(struct load *load, const char *log_path)
{
    const size_t length = strlen(log_path) - (path_has_extension(log_path, ".mf4") ? strlen(".mf4") : 0);
    return arena_printf(&load->arena, "%.*s.html", (int)length, log_path);
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    const char *out_path = option_value(arguments, "output");
    struct report_request request = {
        .log_paths = (const char *const *)arguments->operands,
        .log_count = arguments->operand_count,
        .out_path = out_path ? out_path : beside_log(load, arguments->operands[0]),
        .title = option_value(arguments, "title"),
        .signals = option_value(arguments, "signals"),
        .from_s = -INFINITY,
        .to_s = INFINITY,
    };
    if (!option_quantity(arguments, "from", "s", &request.from_s, load) ||
        !option_quantity(arguments, "to", "s", &request.to_s, load) || !report_write(load, &request))
        return STATUS_USAGE;
    if (!out_path)
        puts(request.out_path);
    return STATUS_PASS;
}

const struct command report_command = {
    .name = "report",
    .operands = "LOG...",
    .min_operands = 1,
    .max_operands = OPERANDS_UNLIMITED,
    .summary = "Makes one HTML page of a run's verdict, plots, timing and bus statistics.",
    .details = "The page needs no other file and no network, and prints well. Up to five logs are overlaid.",
    .options =
        (const struct command_option[]){
            {"output", "PATH", "write here (default: the first log's name, with .html)", 'o'},
            {"title", "TEXT", "the page's heading (default: the run's name)", 0},
            {"signals", "PATTERNS", "also draw these", 0},
            {"from", "TIME", "start the plots here", 0},
            {"to", "TIME", "end them here", 0},
            {},
        },
    .examples = "vplant report run.mf4\n"
                "vplant report with-abs.mf4 without-abs.mf4 -o braking.html\n"
                "vplant report run.mf4 --from 12s --to 15s --signals 'input.*.outlet_valve'",
    .run = run,
};
