/* Turns what the ticks noted into a verdict, with its reasons in words. */
#include "io/run/phase.h"
#include "io/text/json.h"
#include "io/text/shown_unit.h"

#include <math.h>
#include <string.h>

struct judgement {
    const struct run *run;
    struct arena arena;
    enum verdict verdict;
    json_t *reasons[VERDICT_INVALID + 1];
};

const char *verdict_name(enum verdict verdict)
{
    return verdict == VERDICT_PASS ? "pass" : verdict == VERDICT_FAIL ? "fail" : "invalid";
}

static void add_reason(struct judgement *judgement, enum verdict verdict, const char *reason)
{
    if (!judgement->reasons[verdict])
        judgement->reasons[verdict] = json_array();
    json_array_append_new(judgement->reasons[verdict], json_text(reason));
    judgement->verdict = verdict > judgement->verdict ? verdict : judgement->verdict;
}

/* The bench's faults come first. */
static json_t *conclude(struct judgement *judgement)
{
    json_t *reasons = json_array();
    for (int verdict = VERDICT_INVALID; verdict > VERDICT_PASS; verdict--) {
        json_array_extend(reasons, judgement->reasons[verdict]);
        json_decref(judgement->reasons[verdict]);
    }
    arena_free(&judgement->arena);
    return reasons;
}

static const char *explain(struct judgement *judgement, enum finding_kind kind, const struct finding *finding)
{
    const struct run *run = judgement->run;
    struct arena *arena = &judgement->arena;
    const size_t index = finding->value >= 0 && finding->value < 1e9 ? (size_t)finding->value : 0;
    const char *message = index < network_message_count(run->network) ? run->message_names[index] : "";
    const char *bus = index < run->bus_count ? network_link_config(run->network, index)->bus_name : "";
    switch (kind) {
    case FINDING_ROLLED_OVER:
        return "the car rolled over";
    case FINDING_ECU_SILENT:
        return arena_printf(arena, "the ECU fell silent: %s timed out", message);
    case FINDING_TIMEOUT_STOP:
        return arena_printf(arena, "%s timed out, which stops the run", message);
    case FINDING_DIVERGED:
        return "the model diverged; check the car with `vplant check`, or shorten `step`";
    case FINDING_STALL:
        return arena_printf(
            arena,
            "the host stalled past realtime.max_lateness (%llu times, up to %.3g ms); see `vplant doctor`",
            (unsigned long long)finding->count, finding->value * 1e3);
    case FINDING_NEVER_HEARD:
        return arena_printf(
            arena, "the ECU was not heard: %s is missing; check its power, wiring and bit rate", message);
    case FINDING_NOT_PREPARED:
        return "the car could not be driven to the case's start speed";
    case FINDING_STOPPED_EARLY:
        return "the run was stopped before its end";
    case FINDING_ID_CONFLICT:
        return arena_printf(arena, "another node sent one of our ids on bus %s, so the plant fell silent",
                            bus);
    case FINDING_BUS_FAULT:
        return arena_printf(arena, "bus %s was down, missing or bus-off", bus);
    case FINDING_DROPPED_FRAMES:
        return arena_printf(arena, "frames on bus %s came faster than they were read, and some were dropped",
                            bus);
    case FINDING_UNSENT_FRAMES:
        return "frames that were due never reached the bus; check its load and wiring";
    case FINDING_LOG_GAP:
        return "the log has a gap: the disk was full or too slow";
    default:
        return "a live request changed the run while it was being judged";
    }
}

static void judge_findings(struct judgement *judgement, const struct findings *findings, bool expects_silence)
{
    const bool silent = findings->of[FINDING_ECU_SILENT].count || findings->of[FINDING_TIMEOUT_STOP].count;
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        const struct finding *finding = &findings->of[kind];
        /* An ECU that is off acknowledges nothing: that is its failure, not the bench's. */
        const bool excused =
            (kind == FINDING_ECU_SILENT && expects_silence) || (kind == FINDING_UNSENT_FRAMES && silent);
        if (finding->count && !excused)
            add_reason(judgement, kind < FINDING_DIVERGED ? VERDICT_FAIL : VERDICT_INVALID,
                       arena_printf(&judgement->arena, "at %.3f s: %s",
                                    (double)finding->first_tick * judgement->run->step_s,
                                    explain(judgement, kind, finding)));
    }
}

json_t *run_explain(const struct run *run, const struct findings *findings)
{
    struct judgement judgement = {.run = run};
    judge_findings(&judgement, findings, false);
    return conclude(&judgement);
}

static const char *describe_failure(struct arena *arena, const struct check *check, double time_s)
{
    const char *text = arena_printf(arena, "at %.3f s: failed %s", time_s, check->text);
    for (size_t i = 0; i < check->condition.reads.count && i < CHECK_WITNESSES; i++) {
        const struct signal *signal = check->condition.reads.items[i];
        const double value = check->state->witnesses[i];
        const struct shown_unit shown = unit_shown_for(signal->unit);
        text = isnan(value) ? arena_printf(arena, "%s; %s has no value", text, signal->name)
                            : arena_printf(arena, "%s; %s = %.6g%s%s", text, signal->name,
                                           value / shown.to_si, *shown.text ? " " : "", shown.text);
    }
    return text;
}

static json_t *judge_check(struct judgement *judgement, const struct scenario *scenario,
                           const struct check *check, const struct trial *trial)
{
    const double step_s = judgement->run->step_s;
    const struct check_state *state = check->state;
    const char *missing = check_missing_trigger(&scenario->checks, check), *reason = nullptr;
    json_t *result = json_pack("{so}", "check", json_text(check->text));
    enum verdict verdict = VERDICT_INVALID;
    if (missing) {
        reason = arena_printf(&judgement->arena, "\"%s\" never came, so this was not tested: %s", missing,
                              check->text);
    } else if (state->failed) {
        const double time_s = (double)(trial->start_tick + state->failed_tick) * step_s;
        verdict = VERDICT_FAIL;
        reason = describe_failure(&judgement->arena, check, time_s);
        json_object_set_new(result, "time_s", json_real(time_s));
    } else if (state->awaiting) {
        reason =
            arena_printf(&judgement->arena, "the scenario ended before the time allowed by %s", check->text);
    } else if (trial->completed || state->phase == WINDOW_CLOSED) {
        verdict = VERDICT_PASS;
    }
    if (verdict == VERDICT_PASS && check->kind == CHECK_EVENTUALLY)
        json_object_set_new(result, "took_s", json_real((double)state->longest_wait_ticks * step_s));
    /* What cut a scenario short is the reason, not the checks that it left open. */
    if (reason && (trial->completed || verdict == VERDICT_FAIL)) {
        add_reason(judgement, verdict, reason);
        json_object_set_new(result, "reason", json_text(reason));
    }
    json_object_set_new(result, "verdict", json_string(verdict_name(verdict)));
    return result;
}

static json_t *list_measures(const struct checks *checks)
{
    json_t *measures = json_object();
    for (const struct measure *measure = checks->measures; measure < checks->measures + checks->measure_count;
         measure++)
        json_object_set_new(measures, measure->name, json_figure(measure->state->value, measure->unit));
    return measures;
}

static bool was_cut_short_for_a_reason(const struct findings *findings)
{
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (findings->of[kind].count && finding_ends_trial(kind))
            return true;
    return false;
}

static json_t *summarise(const struct run *run, const struct scenario *scenario, struct trial trial,
                         bool began, enum verdict *verdict)
{
    struct judgement judgement = {.run = run};
    json_t *checks = json_array();
    judge_findings(&judgement, &trial.findings, scenario->expects_silence);
    for (size_t i = 0; began && i < scenario->checks.count; i++)
        json_array_append_new(checks, judge_check(&judgement, scenario, &scenario->checks.items[i], &trial));
    *verdict = judgement.verdict;
    return json_pack("{ss so sI sf sf sf so* so so ss}", "verdict", verdict_name(*verdict), "reasons",
                     conclude(&judgement), "steps", (json_int_t)(trial.end_tick - trial.start_tick), "step_s",
                     run->step_s, "start_s", (double)trial.start_tick * run->step_s, "end_s",
                     (double)trial.end_tick * run->step_s, "name",
                     scenario->name ? json_text(scenario->name) : nullptr, "checks", checks, "measures",
                     began ? list_measures(&scenario->checks) : json_object(), "version", VPLANT_VERSION);
}

/* A log that can't be finished makes the run invalid after all. */
static void close_log(const struct run *run, bool (*close)(struct recorder *, const char *, struct problem *),
                      json_t *summary, enum verdict *verdict)
{
    struct problem problem;
    char *text = json_dumps(summary, JSON_COMPACT);
    if (!close(run->recorder, text, &problem)) {
        *verdict = VERDICT_INVALID;
        json_object_set_new(summary, "verdict", json_string(verdict_name(*verdict)));
        json_array_insert_new(json_object_get(summary, "reasons"), 0, json_text(problem.text));
    }
    free(text);
}

json_t *run_case_summary(const struct run *run, enum verdict *verdict)
{
    if (atomic_load(&run->case_running) || !run->played.scenario)
        return nullptr;
    struct trial trial = run->progress->played;
    const bool began = trial.start_tick > 0;
    if (!began)
        trial.start_tick = trial.end_tick;
    if (!trial.completed && !was_cut_short_for_a_reason(&trial.findings))
        trial.findings.of[FINDING_STOPPED_EARLY] = (struct finding){.count = 1, .first_tick = trial.end_tick};
    json_t *summary = summarise(run, run->played.scenario, trial, began, verdict);
    if (began && run->recorder && run->played.log_path)
        close_log(run, recorder_close_case, summary, verdict);
    return summary;
}

static json_t *list_messages(const struct run *run, const char *bus)
{
    json_t *messages = json_array();
    for (size_t i = 0; i < network_message_count(run->network); i++) {
        const struct message_report message = network_message_report(run->network, i);
        if (strcmp(message.bus, bus) == 0)
            json_array_append_new(
                messages, json_pack("{so sI sb sI sI sI sI sI sI sI}", "name", json_text(message.name), "id",
                                    (json_int_t)(message.id & CAN_EFF_MASK), "sent", message.sent, "frames",
                                    (json_int_t)message.frames, "timeouts", (json_int_t)message.timeouts,
                                    "checksum_errors", (json_int_t)message.checksum_errors, "counter_errors",
                                    (json_int_t)message.counter_errors, "short_frames",
                                    (json_int_t)message.short_frames, "non_finite_frames",
                                    (json_int_t)message.non_finite_frames, "unsent_frames",
                                    (json_int_t)message.unsent_frames));
    }
    return messages;
}

static json_t *list_buses(const struct run *run)
{
    json_t *buses = json_array();
    for (size_t i = 0; i < run->bus_count; i++) {
        const struct link_config *config = network_link_config(run->network, i);
        const char *name = config->bus_name;
        const struct link_status status = run->buses[i].seen;
        json_array_append_new(
            buses, json_pack("{so sf sf ss sI sI sI sI sI sI so}", "name", json_text(name), "bitrate_bps",
                             config->bitrate_bps, "data_bitrate_bps", config->data_bitrate_bps, "state",
                             link_state_name(status.state), "sent", (json_int_t)status.sent, "received",
                             (json_int_t)status.received, "lost", (json_int_t)status.lost, "receive_dropped",
                             (json_int_t)status.receive_dropped, "error_frames",
                             (json_int_t)status.error_frames, "interruptions",
                             (json_int_t)status.interruptions, "messages", list_messages(run, name)));
    }
    return buses;
}

/* A run without a `duration` ends by being stopped, and that is when its `finally` checks are due. */
static void stop(struct run *run)
{
    struct trial *trial = &run->progress->whole;
    const struct scenario *own = run->own_scenario;
    const bool has_end = own->duration_ticks != INT64_MAX || own->until.text;
    if (trial->findings.of[FINDING_STOPPED_EARLY].count)
        return;
    if (run->progress->phase == PHASE_WAITING && own->checks.count) {
        run_report(run, FINDING_NEVER_HEARD, phase_silent_message(run, FINDING_NEVER_HEARD));
    } else if (run->progress->phase == PHASE_SCENARIO && !has_end) {
        checks_conclude(&own->checks, own->clock->tick - 1);
        trial->completed = true;
    } else if (!trial->completed && (has_end || own->checks.count) &&
               !was_cut_short_for_a_reason(&trial->findings)) {
        run_report(run, FINDING_STOPPED_EARLY, 0);
    }
}

json_t *run_finish(struct run *run, json_t *timing, enum verdict *verdict)
{
    struct trial *trial = &run->progress->whole;
    stop(run);
    if (run->recorder)
        recorder_drain(run->recorder);
    phase_inspect_bench(run);
    trial->end_tick = run->progress->tick > 0 ? run->progress->tick - 1 : 0;
    const bool began = run->own_scenario->clock->tick > 0 || trial->completed;
    json_t *summary = summarise(run, run->own_scenario, *trial, began, verdict);
    json_object_set_new(summary, "steps", json_integer(trial->end_tick));
    json_object_set_new(summary, "buses", list_buses(run));
    if (timing)
        json_object_set_new(summary, "timing", timing);
    if (run->recorder)
        close_log(run, recorder_close, summary, verdict);
    run->recorder = nullptr;
    return summary;
}
