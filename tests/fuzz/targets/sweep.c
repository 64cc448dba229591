/* A sweep file; after `#run` the file run.yaml; after `#journal` the journal of a sweep with the fingerprint
 * "fuzzed". No case is run: the tables are made of what the journal holds. */
#include "analysis/sweep/journal.h"
#include "analysis/sweep/sensitivity.h"
#include "analysis/sweep/table.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/parts.h"

enum { MOST_CASES_TABULATED = 200 };

static bool tabulate(const struct plan *plan, struct source journal)
{
    struct arena *arena = &plan->load->arena;
    struct case_result *results = ARENA_NEW(arena, struct case_result, plan->case_count);
    double *zeros = ARENA_NEW(arena, double, plan->measure_count);
    for (size_t i = 0; i < plan->case_count; i++)
        results[i] = (struct case_result){VERDICT_REFUSED, "", zeros};
    FILE *file = fmemopen((char *)journal.bytes, journal.size, "r");
    FUZZ_REQUIRE(file);
    const bool ours = journal_take(plan, file, true, results);
    fclose(file);
    table_write(plan, results, fuzz_sink());
    const struct sensitivities sensitivities = sensitivities_find(plan, results);
    sensitivities_write(sensitivities, arena, fuzz_sink());
    sensitivities_print(sensitivities, fuzz_sink());
    return ours;
}

FUZZ_TARGET(sweep)
{
    struct source text = {.bytes = bytes, .size = size};
    const struct source journal = cut_off_part(&text, "#journal\n"), run = cut_off_part(&text, "#run\n");
    load_provide(load, "sweep.yaml", text.bytes, text.size);
    load_provide(load, "run.yaml", run.bytes, run.size);
    struct plan plan;
    if (!plan_load(load, "sweep.yaml", NAMES(nullptr), &plan))
        return false;
    plan.fingerprint = "fuzzed";
    return plan.case_count > MOST_CASES_TABULATED || tabulate(&plan, journal);
}
