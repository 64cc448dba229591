#include "io/run/phase.h"

constexpr double LONGEST_WAIT_S = 10;

const char *run_phase_name(int64_t phase)
{
    static const char *const names[] = {"waiting for the ECU", "running", "approaching a case",
                                        "playing a case",      "idle",    "ended"};
    return names[phase];
}

static void note(struct run *run, const char *text)
{
    if (run->recorder)
        recorder_note(run->recorder, run->progress->tick, NOTE_EVENT, text);
}

static void add_finding(struct findings *findings, enum finding_kind kind, int64_t tick, double value)
{
    struct finding *finding = &findings->of[kind];
    if (finding->count++ == 0)
        *finding = (struct finding){1, tick, value};
    if (kind == FINDING_STALL && value > finding->value)
        finding->value = value;
}

void run_report(struct run *run, enum finding_kind kind, double value)
{
    struct run_progress *progress = run->progress;
    add_finding(&progress->whole.findings, kind, progress->tick, value);
    /* What the bench suffers on the approach does not count against the case. */
    if (progress->phase == PHASE_CASE || (progress->phase == PHASE_APPROACH && finding_ends_trial(kind)))
        add_finding(&progress->played.findings, kind, progress->tick, value);
}

bool phase_is_judged(const struct run *run)
{
    return run->progress->phase == PHASE_CASE ||
           (run->progress->phase == PHASE_SCENARIO && run->own_scenario->checks.count > 0);
}

void phase_inspect_bench(struct run *run)
{
    const bool judged = phase_is_judged(run);
    for (size_t i = 0; i < run->bus_count; i++) {
        struct run_bus *bus = &run->buses[i];
        const struct link_status now = link_status(bus->link);
        if (now.state == LINK_CONFLICT)
            run_report(run, FINDING_ID_CONFLICT, (double)i);
        if (now.receive_dropped > bus->seen.receive_dropped)
            run_report(run, FINDING_DROPPED_FRAMES, (double)i);
        if (now.interruptions > bus->seen.interruptions ||
            (judged && (now.state == LINK_DOWN || now.state == LINK_MISSING)))
            run_report(run, FINDING_BUS_FAULT, (double)i);
        if (judged && now.lost > bus->seen.lost)
            run_report(run, FINDING_UNSENT_FRAMES, 0);
        bus->seen = now;
    }
    if (judged && run->health->unsent_frames > run->seen_unsent_frames)
        run_report(run, FINDING_UNSENT_FRAMES, 0);
    run->seen_unsent_frames = run->health->unsent_frames;

    const uint64_t lost_records = run->recorder ? recorder_status(run->recorder).lost_records : 0;
    if (lost_records > run->seen_lost_records)
        run_report(run, FINDING_LOG_GAP, 0);
    run->seen_lost_records = lost_records;
}

double phase_silent_message(const struct run *run, enum finding_kind kind)
{
    for (size_t i = 0; i < network_message_count(run->network); i++) {
        const struct message_report message = network_message_report(run->network, i);
        if (kind == FINDING_TIMEOUT_STOP ? message.timed_out && message.stops
                                         : message.timed_out || (message.required && !message.heard))
            return (double)i;
    }
    return 0;
}

void phase_select(struct run *run)
{
    const int64_t phase = run->progress->phase;
    run->model = phase == PHASE_CASE ? run->played.model : run->bench_model;
    run->scenario = phase == PHASE_SCENARIO   ? run->own_scenario
                    : phase == PHASE_APPROACH ? run->played.approach
                    : phase == PHASE_CASE     ? run->played.scenario
                                              : nullptr;
    /* Last, since it tells other threads that the case's results are whole. */
    atomic_store(&run->case_running, phase == PHASE_APPROACH || phase == PHASE_CASE);
}

/* So that the next scenario doesn't inherit this one's faults, pedals and steering. */
static void tidy_after(struct run *run, const struct scenario *scenario)
{
    events_clear_faults(&scenario->events);
    overrides_lift(&run->overrides);
    for (size_t i = 0; i < scenario->commanded.count; i++)
        *scenario->commanded.items[i]->value = scenario->commanded.items[i]->start_value;
    overrides_impose(&run->overrides);
    lead_start(&run->stage.lead, (struct lead_start){});
}

static void enter(struct run *run, enum run_phase phase)
{
    struct run_progress *progress = run->progress;
    phase_inspect_bench(run);
    if (progress->phase == PHASE_APPROACH || progress->phase == PHASE_CASE)
        progress->played.end_tick = progress->tick;
    if (run->recorder && run->played.log_path && progress->phase == PHASE_CASE)
        recorder_end_case(run->recorder);
    if (run->recorder && run->played.log_path && phase == PHASE_CASE)
        recorder_begin_case(run->recorder, run->played.log_path);
    if (run->scenario && (phase != PHASE_ENDED || progress->phase != PHASE_SCENARIO))
        tidy_after(run, run->scenario);
    progress->phase = phase;
    progress->waited_ticks = 0;
    phase_select(run);
    if (run->scenario)
        scenario_start(run->scenario, &run->stage);
    if (run->overrides.list->count && phase_is_judged(run))
        run_report(run, FINDING_OVERRIDDEN, 0);
}

static void restart_plant(struct run *run, const struct plant_state *fresh)
{
    signal_faults_clear(&run->stage.faults);
    overrides_lift(&run->overrides);
    plant_inputs_reset(run->inputs);
    *run->plant = *fresh;
    overrides_impose(&run->overrides);
    run->progress->at_start = true;
}

static bool ecu_is_alive(const struct run *run)
{
    return run->health->unheard_messages == 0 && run->health->timed_out_messages == 0;
}

void phase_restart(struct run *run, const struct plant_state *fresh)
{
    if (run->progress->phase == PHASE_ENDED)
        tidy_after(run, run->own_scenario);
    enter(run, PHASE_WAITING);
    overrides_release_all(&run->overrides);
    restart_plant(run, fresh);
    run->progress->whole =
        (struct trial){.findings.of[FINDING_LOG_GAP] = run->progress->whole.findings.of[FINDING_LOG_GAP]};
}

/* True once the wait is too long. */
static bool wait_on(struct run *run)
{
    return (double)run->progress->waited_ticks++ * run->step_s >= LONGEST_WAIT_S;
}

void phase_await_ecu(struct run *run)
{
    if (run->own_scenario->checks.count == 0 || ecu_is_alive(run)) {
        run->progress->whole.start_tick = run->progress->tick;
        enter(run, PHASE_SCENARIO);
    } else if (wait_on(run)) {
        phase_end_run(run, FINDING_NEVER_HEARD, phase_silent_message(run, FINDING_NEVER_HEARD));
    }
}

void phase_play(struct run *run, const struct played_case *played)
{
    const bool revives = run->progress->phase == PHASE_ENDED;
    if (revives)
        tidy_after(run, run->own_scenario);
    phase_abandon(run);
    if (revives)
        restart_plant(run, played->fresh);
    run->played = *played;
    run->progress->played = (struct trial){};
    enter(run, PHASE_APPROACH);
}

static void complete_approach(struct run *run)
{
    const struct scenario *approach = run->played.approach;
    if (!ecu_is_alive(run)) {
        if (!wait_on(run))
            return;
        run_report(run, FINDING_NEVER_HEARD, phase_silent_message(run, FINDING_NEVER_HEARD));
        enter(run, PHASE_IDLE);
    } else if (approach->clock->tick >= approach->duration_ticks) {
        run_report(run, FINDING_NOT_PREPARED, 0);
        enter(run, PHASE_IDLE);
    } else {
        plant_rebase(run->played.model, run->plant);
        run->progress->played.start_tick = run->progress->tick + 1;
        enter(run, PHASE_CASE);
        note(run, run->played.scenario->name ? run->played.scenario->name : "a case begins");
    }
}

void phase_complete(struct run *run)
{
    if (run->progress->phase == PHASE_APPROACH) {
        complete_approach(run);
    } else if (run->progress->phase == PHASE_CASE) {
        run->progress->played.completed = true;
        note(run, "the case ends");
        enter(run, PHASE_IDLE);
    } else {
        run->progress->whole.completed = true;
        enter(run, PHASE_ENDED);
    }
}

void phase_abandon(struct run *run)
{
    enter(run, PHASE_IDLE);
}

void phase_end_run(struct run *run, enum finding_kind why, double value)
{
    run_report(run, why, value);
    enter(run, PHASE_ENDED);
}
