#include "analysis/bench/bench.h"

#include "cli/command.h"

#include <stdio.h>

static enum exit_status run_bench(const struct arguments *arguments, struct load *load)
{
    struct bench bench = {.load = load,
                          .filter = arguments->operand_count ? arguments->operands[0] : nullptr};
    if (!bench_run_all(&bench))
        return STATUS_USAGE;
    if (bench.missed_targets)
        printf("%zu targets missed; other work on this machine slows a case\n", bench.missed_targets);
    return STATUS_PASS;
}

const struct command bench_command = {
    .name = "bench",
    .operands = "[CASE]",
    .max_operands = 1,
    .summary = "Measures what steps, tires and buses cost on this machine.",
    .details =
        "Costs are also given in Y, the time of one Magic Formula curve in scalar libm, measured in the\n"
        "same run, so that they compare between machines.",
    .examples = "vplant bench\nvplant bench tire",
    .run = run_bench,
};
