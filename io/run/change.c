/* Applies changes and keeps track of their lives; change_prepare.c reads requests. */
#include "io/run/change_parts.h"
#include "io/run/phase.h"

#include <stdlib.h>

struct changes *changes_new(struct run *run)
{
    struct changes *changes = ARENA_NEW(&run->load->arena, struct changes, 1);
    *changes = (struct changes){.run = run, .first_model = run->bench_model, .parameters = json_object()};
    return changes;
}

void change_free(struct change *change)
{
    json_decref(change->parameters);
    struct load load = change->load; /* the change lives in its own arena */
    load_free(&load);
}

static void keep(struct change **slot, struct change *change)
{
    if (*slot)
        change_free(*slot);
    *slot = change;
}

/* By now the last change has been applied, so the tick no longer uses the one that it replaced. */
void changes_settle(struct changes *changes)
{
    struct change *last = changes->last;
    changes->last = nullptr;
    if (last && last->kind == CHANGE_PARAMETER && last->applied) {
        json_decref(changes->parameters);
        changes->parameters = json_incref(last->parameters);
        keep(&changes->model, last);
    } else if (last && last->kind == CHANGE_PLAY && last->applied) {
        keep(&changes->play, last);
    } else if (last) {
        change_free(last);
    }
}

void changes_free(struct changes *changes)
{
    changes_settle(changes);
    keep(&changes->model, nullptr);
    keep(&changes->play, nullptr);
    json_decref(changes->parameters);
}

json_t *changes_parameters(struct changes *changes)
{
    changes_settle(changes);
    return changes->parameters;
}

const struct plant_model *changes_model(struct changes *changes)
{
    changes_settle(changes);
    return changes->model ? changes->model->model : changes->first_model;
}

/* What a segment's snapshot can't hold, since it isn't plain state. */
static void stand(struct run *run, const struct change *change)
{
    const struct changes *changes = change->owner;
    const struct change *model = change->kind == CHANGE_PARAMETER ? change : changes->model;
    const struct change *play = change->kind == CHANGE_PLAY ? change : changes->play;
    run->standing_changes[0] = model ? model->text : play->text;
    run->standing_changes[1] = model && play ? play->text : nullptr;
    if (change == model)
        run->bench_model = change->model;
}

static void reset(struct run *run, const struct plant_state *fresh)
{
    for (size_t i = 0; i < run->bus_count; i++)
        link_reset(run->buses[i].link);
    network_clear_faults(run->network);
    phase_restart(run, fresh);
}

bool change_apply(struct run *run, struct change *change)
{
    if (!overrides_set(&run->overrides, change->inputs, change->input_count))
        return false;
    if (run->recorder)
        recorder_note(run->recorder, run->progress->tick, NOTE_CHANGE, change->text);
    if (phase_is_judged(run) && change->kind != CHANGE_RESET && change->kind != CHANGE_RELEASE)
        run_report(run, FINDING_OVERRIDDEN, 0);
    change->applied = true;
    switch (change->kind) {
    case CHANGE_INPUT:
        break;
    case CHANGE_RELEASE:
        if (change->signal_index == EVERY_SIGNAL)
            overrides_release_all(&run->overrides);
        else
            overrides_release(&run->overrides, change->signal_index);
        break;
    case CHANGE_PARAMETER:
        stand(run, change);
        if (run->progress->phase == PHASE_CASE || run->progress->phase == PHASE_APPROACH)
            phase_abandon(run); /* its model was made from the parameters before */
        phase_select(run);
        break;
    case CHANGE_FAULT:
        stage_inject(&run->stage, &change->injection, run->progress->tick);
        break;
    case CHANGE_PLAY:
        stand(run, change);
        phase_play(run, &change->played);
        break;
    case CHANGE_RESET:
        reset(run, change->played.fresh);
        break;
    }
    return true;
}

static struct change *prepare_text(struct changes *changes, const char *text, struct problem *problem)
{
    json_error_t error;
    json_t *request = json_loads(text, 0, &error);
    if (!request) {
        problem_set(problem, "a logged change is not JSON: %s", error.text);
        return nullptr;
    }
    struct change *change = change_prepare(changes, request, problem);
    json_decref(request);
    if (change)
        change->played.log_path = nullptr; /* a replay writes only the files that its user names */
    return change;
}

bool change_replay(struct changes *changes, const char *text, struct problem *problem)
{
    struct change *change = prepare_text(changes, text, problem);
    if (change)
        change_apply(changes->run, change);
    return change;
}

static bool is_sound(const struct run *run)
{
    const struct override_list *overrides = run->overrides.list;
    const int64_t phase = run->progress->phase;
    if (overrides->count > MOST_OVERRIDES || phase < 0 || phase > PHASE_ENDED || run->progress->tick < 0 ||
        ((phase == PHASE_APPROACH || phase == PHASE_CASE) && !run->played.scenario))
        return false;
    for (size_t i = 0; i < overrides->count; i++)
        if (overrides->items[i].signal_index >= run->signals.count)
            return false;
    return network_delays_are_sound(run->network);
}

bool changes_resume(struct changes *changes, const char *const *standing, const void *snapshot,
                    struct problem *problem)
{
    struct run *run = changes->run;
    for (; *standing; standing++) {
        struct change *change = prepare_text(changes, *standing, problem);
        if (!change)
            return false;
        if (change->kind != CHANGE_PARAMETER && change->kind != CHANGE_PLAY)
            return problem_set(problem, "the snapshot comes with a change that can't stand");
        change->applied = true;
        stand(run, change);
        if (change->kind == CHANGE_PLAY)
            run->played = change->played;
    }
    state_restore(&run->state, snapshot);
    if (!is_sound(run))
        return problem_set(problem, "the snapshot is damaged");
    phase_select(run);
    return true;
}
