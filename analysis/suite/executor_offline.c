/* Each case is a fresh run with a fresh controller, so that cases can't affect each other. */
#include "analysis/closed_loop/reference.h"
#include "analysis/suite/executor.h"
#include "io/text/json.h"

enum { TICKS_BETWEEN_LOOKS = 256 };

struct offline_executor {
    struct executor executor;
    struct lockstep_program program;
};

static struct lockstep_program program_of(const struct executor *executor)
{
    return ((const struct offline_executor *)executor)->program;
}

static bool join_reference(struct offline *offline)
{
    return offline->run->bus_count == 0 || reference_ecu_join(offline);
}

static struct run *load_case(const struct executor *executor, struct load *load, struct node *root)
{
    struct run *run = run_load_tree(load, &(struct run_request){.path = root->file}, root);
    if (!run)
        return nullptr;
    if (program_of(executor).command)
        return lockstep_check(run) ? run : nullptr;
    struct offline offline = offline_new(run);
    return join_reference(&offline) ? run : nullptr;
}

static json_t *run_to_end(const struct executor *executor, const struct offline *offline)
{
    struct run *run = offline->run;
    bool unbroken = true;
    while (unbroken && run->progress->phase != PHASE_ENDED && !*executor->interrupted)
        unbroken = offline_run(offline, run->progress->tick + TICKS_BETWEEN_LOOKS);
    const struct problem breach = run->load->problem;
    enum verdict verdict;
    json_t *summary = run_finish(run, nullptr, &verdict);
    if (!unbroken)
        json_array_insert_new(json_object_get(summary, "reasons"), 0, json_text(breach.text));
    return summary;
}

static json_t *play(struct executor *executor, const struct playable *playable, struct load *load)
{
    struct run *run = run_load(load, &playable->request);
    if (!run)
        return nullptr;
    const char *log_path = arena_printf(&load->arena, "%s/%s.mf4", executor->logs_folder, playable->log_stem);
    struct log_request log = case_log_request(run);
    log.paths = NAMES(log_path);

    struct offline offline = offline_new(run);
    const struct lockstep_program program = program_of(executor);
    struct lockstep *lockstep = program.command ? lockstep_open(&offline, program) : nullptr;
    const bool ready =
        (program.command ? lockstep != nullptr : join_reference(&offline)) && run_open_log(run, &log);
    json_t *summary = ready ? run_to_end(executor, &offline) : nullptr;
    lockstep_close(lockstep);
    json_object_set_new(summary, "log", json_text(log_path));
    return summary;
}

static void close_nothing(struct executor *)
{
}

struct executor *offline_executor_new(struct load *load, struct lockstep_program program)
{
    struct offline_executor *offline = ARENA_NEW(&load->arena, struct offline_executor, 1);
    offline->program = program;
    offline->executor = (struct executor){
        .load = load_case,
        .play = play,
        .close = close_nothing,
        .retry_may_differ = program.command != nullptr, /* all else repeats bit for bit */
        .against = program.command ? arena_printf(&load->arena, "`%s`, offline", program.command)
                                   : "the reference ECU, offline",
    };
    return &offline->executor;
}
