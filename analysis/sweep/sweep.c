#include "analysis/sweep/sweep.h"

#include "analysis/parallel/parallel.h"
#include "rt/clock.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct sweep {
    struct journal journal;
    size_t *waiting, waiting_count, done_before;
    FILE *progress;
    bool is_terminal;
    int64_t start_ns;
    _Atomic int64_t told_ns;
    atomic_size_t done, not_passed;
    atomic_int write_error;
};

static void tell_progress(const struct sweep *sweep, size_t done, int64_t now_ns)
{
    const double elapsed_s = (double)(now_ns - sweep->start_ns) / NS_PER_S;
    const bool is_last = done == sweep->waiting_count;
    fprintf(sweep->progress, "%s%zu of %zu cases done, %zu did not pass, %s %.1f s%s",
            sweep->is_terminal ? "\r\033[K" : "", sweep->done_before + done,
            sweep->done_before + sweep->waiting_count, (size_t)sweep->not_passed,
            is_last ? "in" : "left: about",
            is_last ? elapsed_s : elapsed_s * (double)(sweep->waiting_count - done) / (double)done,
            is_last || !sweep->is_terminal ? "\n" : "");
}

static void run_case(void *context, size_t index)
{
    struct sweep *sweep = context;
    if (sweep->write_error)
        return;
    struct load load = {};
    const struct case_result result = plan_run_case(sweep->journal.plan, sweep->waiting[index], &load);
    const int error = journal_add(&sweep->journal, sweep->waiting[index], &result);
    load_free(&load);
    if (error)
        sweep->write_error = error;
    sweep->not_passed += result.verdict != VERDICT_PASS;
    const size_t done = ++sweep->done;
    const int64_t now_ns = monotonic_ns(), period_ns = sweep->is_terminal ? NS_PER_S / 4 : 5 * NS_PER_S;
    int64_t told_ns = sweep->told_ns;
    if (done < sweep->waiting_count && now_ns - told_ns > period_ns &&
        atomic_compare_exchange_strong(&sweep->told_ns, &told_ns, now_ns))
        tell_progress(sweep, done, now_ns);
}

static bool run_waiting(struct sweep *sweep, struct shard shard, const struct case_result *results,
                        size_t thread_count)
{
    const struct plan *plan = sweep->journal.plan;
    sweep->waiting = ARENA_NEW(&plan->load->arena, size_t, plan->case_count / shard.count + 1);
    for (size_t i = shard.number - 1; i < plan->case_count; i += shard.count) {
        if (!results[i].reason)
            sweep->waiting[sweep->waiting_count++] = i;
        sweep->done_before += results[i].reason != nullptr;
        sweep->not_passed += results[i].verdict != VERDICT_PASS;
    }
    if (sweep->done_before)
        fprintf(sweep->progress, "resuming: %zu cases are done, %zu are left\n", sweep->done_before,
                sweep->waiting_count);
    sweep->told_ns = sweep->start_ns = monotonic_ns();
    parallel_for(sweep->waiting_count, thread_count, run_case, sweep);
    if (sweep->write_error)
        return problem_set(&plan->load->problem,
                           "can't write %s: %s; mend that, and run the same command to resume",
                           sweep->journal.path, strerror(sweep->write_error));
    tell_progress(sweep, sweep->waiting_count, monotonic_ns());
    return true;
}

/* Tables that no journal accounts for are somebody's own. */
static bool spares_tables(const struct plan *plan, const char *folder, const struct case_result *results)
{
    struct load *load = plan->load;
    for (size_t i = 0; i < plan->case_count; i++)
        if (results[i].reason)
            return true;
    for (const char *const *name = NAMES("cases.csv", "sensitivity.csv", "sensitivity.svg"); *name; name++)
        if (access(arena_printf(&load->arena, "%s/%s", folder, *name), F_OK) == 0)
            return problem_set(&load->problem,
                               "%s already has a %s that is not from this sweep; choose a new folder with -o",
                               folder, *name);
    return true;
}

bool sweep_perform(const struct plan *plan, const char *folder, struct shard shard, size_t thread_count,
                   FILE *progress)
{
    struct load *load = plan->load;
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return problem_set(&load->problem, "can't make the folder %s: %s", folder, strerror(errno));
    struct case_result *results = ARENA_NEW(&load->arena, struct case_result, plan->case_count);
    struct sweep sweep = {
        .journal.descriptor = -1, .progress = progress, .is_terminal = isatty(fileno(progress))};
    const bool done = journals_read(plan, folder, shard, results) && spares_tables(plan, folder, results) &&
                      journal_open(plan, folder, shard, &sweep.journal) &&
                      run_waiting(&sweep, shard, results, thread_count);
    journal_close(&sweep.journal);
    return done;
}

const struct case_result *sweep_collect(const struct plan *plan, const char *folder)
{
    struct case_result *results = ARENA_NEW(&plan->load->arena, struct case_result, plan->case_count);
    if (!journals_read(plan, folder, (struct shard){1, 1}, results))
        return nullptr;
    size_t missing_count = 0, first_missing = 0;
    for (size_t i = 0; i < plan->case_count; i++)
        if (!results[i].reason && !missing_count++)
            first_missing = i;
    if (missing_count)
        problem_set(
            &plan->load->problem,
            "%s lacks %zu of %zu cases, from case %zu on; run the shards that did not finish again, or leave "
            "out --merge to run those cases here",
            folder, missing_count, plan->case_count, first_missing + 1);
    return missing_count ? nullptr : results;
}
