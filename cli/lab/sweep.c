#include "analysis/sweep/sweep.h"
#include "analysis/parallel/parallel.h"
#include "analysis/sweep/sensitivity.h"
#include "analysis/sweep/table.h"
#include "cli/command.h"
#include "io/text/output.h"

#include <malloc.h>
#include <stdlib.h>

enum { KEPT_HEAP_BYTES = 32 << 20 };

static bool read_shard(const char *text, struct shard *shard, struct load *load)
{
    if (!text)
        return true;
    char *end;
    shard->number = strtoul(text, &end, 10);
    shard->count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    return (!*end && shard->number >= 1 && shard->number <= shard->count && shard->count <= MOST_CASES) ||
           problem_set(&load->problem, "--shard %.40s: expected K/N, with K from 1 to N, such as 3/8", text);
}

static enum exit_status print_verdicts(const struct plan *plan, const struct case_result *results)
{
    size_t counts[VERDICT_COUNT] = {}, firsts[VERDICT_COUNT] = {};
    for (size_t i = 0; i < plan->case_count; i++)
        if (!counts[results[i].verdict]++)
            firsts[results[i].verdict] = i;
    printf("%zu of %zu cases pass\n", counts[VERDICT_PASS], plan->case_count);
    for (int verdict = VERDICT_FAIL; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            printf("%zu %s, such as case %zu: %s\n", counts[verdict], case_verdict_name(verdict),
                   firsts[verdict] + 1, results[firsts[verdict]].reason);
    return counts[VERDICT_INVALID] || counts[VERDICT_REFUSED] ? STATUS_INVALID
           : counts[VERDICT_FAIL]                             ? STATUS_FAIL
                                                              : STATUS_PASS;
}

static enum exit_status merge(const struct plan *plan, const char *folder)
{
    struct load *load = plan->load;
    struct arena *arena = &load->arena;
    const struct case_result *results = sweep_collect(plan, folder);
    struct output output;
    if (!results || !output_open(load, arena_printf(arena, "%s/cases.csv", folder), nullptr, &output))
        return STATUS_USAGE;
    table_write(plan, results, output.file);
    if (!output_commit(&output, &load->problem) ||
        !output_open(load, arena_printf(arena, "%s/sensitivity.csv", folder), nullptr, &output))
        return STATUS_USAGE;
    const struct sensitivities sensitivities = sensitivities_find(plan, results);
    sensitivities_write(sensitivities, arena, output.file);
    if (!output_commit(&output, &load->problem))
        return STATUS_USAGE;
    /* A compute node may lack gnuplot, and the tables are what must not be lost. */
    if (!sensitivities_plot(sensitivities, load, arena_printf(arena, "%s/sensitivity.svg", folder)))
        load_warn(load, "the sensitivities were not drawn: %s", load->problem.text);
    sensitivities_print(sensitivities, stdout);
    return print_verdicts(plan, results);
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    const char *folder = option_value(arguments, "output"), *shard_text = option_value(arguments, "shard");
    const bool only_merges = option_value(arguments, "merge") != nullptr;
    long thread_count = (long)parallel_core_count();
    struct shard shard = {1, 1};
    struct plan plan;
    if (!folder || (only_merges && shard_text)) {
        problem_set(&load->problem, "%s",
                    folder ? "--merge joins all shards; leave out --shard"
                           : "name a folder for the results, such as -o results");
        return STATUS_USAGE;
    }
    if (!read_shard(shard_text, &shard, load) ||
        !option_integer(arguments, "jobs", 1, 1024, &thread_count, load) ||
        !plan_load(load, arguments->operands[0], option_values(arguments, "set", load), &plan))
        return STATUS_USAGE;
    print_warnings(load);
    /* Giving each case's memory back to the kernel would interrupt the other cores. */
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    if (!only_merges && !sweep_perform(&plan, folder, shard, (size_t)thread_count, stderr))
        return STATUS_USAGE;
    return shard_text ? STATUS_PASS : merge(&plan, folder);
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Simulates a run over a grid or random samples of any of its keys.",
    .details =
        "The folder gets cases.csv, with a row for each case, and the keys ranked by their effect. After an\n"
        "interruption, the same command resumes. docs/sweeps.md describes FILE.\n"
        "Exit status: 0 every case passed (or the shard is complete), 1 one failed, 2 bad usage or input,\n"
        "3 one was invalid or refused.",
    .options =
        (const struct command_option[]){
            {.name = "output", .letter = 'o', .value_name = "FOLDER", .help = "keep the results here"},
            {.name = "set",
             .value_name = "KEY=VALUE",
             .help = "override a key of FILE, or with `run.` one of its run (repeatable)"},
            {.name = "jobs", .letter = 'j', .value_name = "N", .help = "use this many cores (default: all)"},
            {.name = "shard", .value_name = "K/N", .help = "run only the K-th of N shares, K from 1"},
            {.name = "merge", .help = "run nothing; join what the shards have done"},
            {},
        },
    .examples = "vplant sweep vplant:sweep/abs-grid.yaml -o results\n"
                "vplant sweep tolerances.yaml -o results --set samples=5000 --shard 3/8\n"
                "vplant sweep tolerances.yaml -o results --set samples=5000 --merge",
    .run = run,
};
