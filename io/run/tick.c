#include "io/run/phase.h"

enum { TICKS_PER_INSPECTION = 64 };

[[gnu::noinline]] static void receive(struct run *run, int64_t now_ns)
{
    const struct scenario *scenario = run->scenario;
    const size_t taken_count = scenario ? scenario->taken.count : 0;
    const bool overridden = run->overrides.list->count;
    if (overridden)
        overrides_lift(&run->overrides);
    for (size_t i = 0; i < taken_count; i++)
        scenario->taken_values[i] = *scenario->taken.items[i]->value;
    network_receive(run->network, run->progress->tick, now_ns);
    for (size_t i = 0; i < taken_count; i++)
        *scenario->taken.items[i]->value = scenario->taken_values[i];
    if (overridden)
        overrides_impose(&run->overrides);

    if (run->health->timed_out_messages == 0 || run->progress->phase == PHASE_ENDED)
        return;
    const struct trial *trial =
        run->progress->phase == PHASE_CASE ? &run->progress->played : &run->progress->whole;
    if (run->health->stop_requested && run->progress->phase != PHASE_WAITING)
        phase_end_run(run, FINDING_TIMEOUT_STOP, phase_silent_message(run, FINDING_TIMEOUT_STOP));
    else if (phase_is_judged(run) && !trial->findings.of[FINDING_ECU_SILENT].count)
        run_report(run, FINDING_ECU_SILENT, phase_silent_message(run, FINDING_ECU_SILENT));
}

static void step(struct run *run)
{
    if (run->progress->at_start) {
        run->progress->at_start = false;
        return;
    }
    if (*run->stage.faults.awake)
        signal_faults_lift(&run->stage.faults);
    const enum plant_condition condition = plant_step(run->model, run->inputs, run->plant);
    if (condition != PLANT_SOUND)
        phase_end_run(run, condition == PLANT_DIVERGED ? FINDING_DIVERGED : FINDING_ROLLED_OVER, 0);
}

/* False after the scenario's last tick. */
static bool play(struct run *run)
{
    const struct scenario *scenario = run->scenario;
    const bool overridden = run->overrides.list->count;
    if (overridden)
        overrides_lift(&run->overrides);
    if (scenario)
        scenario_act(scenario, &run->stage, run->progress->tick);
    if (overridden)
        overrides_impose(&run->overrides);
    if (*run->stage.faults.awake)
        signal_faults_apply(&run->stage.faults, run->progress->tick, run->step_s);
    return !scenario || scenario_judge(scenario);
}

bool run_tick(struct run *run, int64_t now_ns, bool send)
{
    struct run_progress *progress = run->progress;
    if (run->bus_count)
        receive(run, now_ns);
    if (progress->phase == PHASE_WAITING)
        phase_await_ecu(run);
    if (progress->phase != PHASE_WAITING && progress->phase != PHASE_ENDED)
        step(run);
    const bool completes = !play(run);
    if (run->bus_count && progress->phase != PHASE_ENDED) {
        if (send)
            network_send(run->network, progress->tick, now_ns);
        else
            network_defer(run->network, progress->tick);
    }
    if (completes)
        phase_complete(run);
    if (progress->tick % TICKS_PER_INSPECTION == 0)
        phase_inspect_bench(run);
    progress->tick++;
    if (run->recorder) /* last, since it may take a snapshot */
        recorder_end_tick(run->recorder, progress->tick - 1);
    return progress->phase != PHASE_ENDED;
}
