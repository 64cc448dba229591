#include "io/control/reading.h"

#include "io/live/timing.h"
#include "io/text/json.h"
#include "plant/signal/select.h"

#include <string.h>

/* Copying takes the tick's thread a few microseconds at most. */
enum { MOST_VALUES = 2048, MOST_NAMES_BYTES = 64 * 1024 };

struct snapshot {
    struct run_progress progress;
    struct override_list overrides;
    struct message_report *messages;
};

static void take_snapshot(struct run *run, void *context)
{
    struct snapshot *snapshot = context;
    snapshot->progress = *run->progress;
    snapshot->overrides = *run->overrides.list;
    for (size_t i = 0; i < network_message_count(run->network); i++)
        snapshot->messages[i] = network_message_report(run->network, i);
}

static json_t *overrides_json(const struct run *run, const struct override_list *list,
                              struct changes *changes, struct arena *arena)
{
    json_t *overrides = json_deep_copy(changes_parameters(changes));
    for (size_t i = 0; i < list->count; i++) {
        const struct signal *input = run->signals.signals[list->items[i].signal_index];
        json_object_set_new(overrides, input->name,
                            json_text(arena_printf(arena, "%g%s%s", list->items[i].value,
                                                   *input->unit ? " " : "", input->unit)));
    }
    return overrides;
}

static json_t *buses_json(const struct session *session)
{
    json_t *buses = json_array();
    for (size_t i = 0; i < session->run->bus_count; i++) {
        const struct link_config *config = network_link_config(session->run->network, i);
        const struct link_status link = link_status(session->supervisor->links[i]);
        json_array_append_new(buses, json_pack("{so so ss sI sI sI sI}", "name", json_text(config->bus_name),
                                               "interface", json_text(config->interface), "state",
                                               link_state_name(link.state), "sent", (json_int_t)link.sent,
                                               "received", (json_int_t)link.received, "lost",
                                               (json_int_t)link.lost + (json_int_t)link.receive_dropped,
                                               "error_frames", (json_int_t)link.error_frames));
    }
    return buses;
}

static json_t *received_json(const struct message_report *reports, size_t count)
{
    json_t *messages = json_array();
    for (const struct message_report *report = reports; report < reports + count; report++)
        if (!report->sent)
            json_array_append_new(
                messages, json_pack("{so so ss so sI sI sI sI sI}", "bus", json_text(report->bus), "name",
                                    json_text(report->name), "state",
                                    !report->heard      ? "never heard"
                                    : report->timed_out ? "timed out"
                                                        : "ok",
                                    "age_s", json_finite(report->age_s), "frames", (json_int_t)report->frames,
                                    "checksum_errors", (json_int_t)report->checksum_errors, "counter_errors",
                                    (json_int_t)report->counter_errors, "short_frames",
                                    (json_int_t)report->short_frames, "non_finite_frames",
                                    (json_int_t)report->non_finite_frames));
    return messages;
}

json_t *control_read_status(struct session *session, struct changes *changes, struct problem *problem)
{
    const struct run *run = session->run;
    struct arena arena = {};
    struct snapshot snapshot = {
        .messages = ARENA_NEW(&arena, struct message_report, network_message_count(run->network))};
    json_t *status = nullptr;
    if (session_call(session, take_snapshot, &snapshot, problem)) {
        status =
            json_pack("{ss sf so so so so so}", "state", run_phase_name(snapshot.progress.phase), "time_s",
                      (double)(snapshot.progress.tick - 1) * run->step_s, "reasons",
                      run_explain(run, &snapshot.progress.whole.findings), "overrides",
                      overrides_json(run, &snapshot.overrides, changes, &arena), "buses", buses_json(session),
                      "received", received_json(snapshot.messages, network_message_count(run->network)),
                      "timing", timing_json(&session->supervisor->task, false));
    }
    arena_free(&arena);
    return status;
}

struct sample {
    struct signal_list signals;
    double *values;
    int64_t tick;
};

static void take_sample(struct run *run, void *context)
{
    struct sample *sample = context;
    sample->tick = run->progress->tick - 1;
    for (size_t i = 0; i < sample->signals.count; i++)
        sample->values[i] = *sample->signals.items[i]->value;
}

static void add_value(json_t *reply, const char *name, double value, const char *unit)
{
    json_object_set_new(json_object_get(reply, "values"), name, json_finite(value));
    json_object_set_new(json_object_get(reply, "units"), name, json_text(unit));
}

struct parameter_search {
    const char *name;
    json_t *reply;
    bool found;
};

static bool offer_parameter(void *context, const char *path, const struct param *row, void *member)
{
    struct parameter_search *search = context;
    const size_t length = strlen(search->name);
    if (row->kind == PARAM_NUMBER && strncmp(path, search->name, length) == 0 &&
        (!path[length] || path[length] == '.')) {
        add_value(search->reply, path, *(double *)member, strcmp(row->unit, "%") == 0 ? "" : row->unit);
        search->found = true;
    }
    return true;
}

/* A group's name stands for every number in it. */
static bool add_parameters(json_t *reply, struct changes *changes, const char *name)
{
    struct parameter_search search = {name, reply, false};
    params_visit(&plant_params_table, (void *)&changes_model(changes)->params, offer_parameter, &search);
    return search.found;
}

static bool add_signals(json_t *reply, struct session *session, const char *patterns, struct arena *arena,
                        struct problem *problem)
{
    struct sample sample = {};
    if (*patterns && !signal_select(&session->run->signals, patterns, arena, &sample.signals, problem))
        return false;
    if (sample.signals.count > MOST_VALUES)
        return problem_set(problem, "these are %zu signals; ask for at most %d at a time",
                           sample.signals.count, MOST_VALUES);
    sample.values = ARENA_NEW(arena, double, sample.signals.count);
    if (!session_call(session, take_sample, &sample, problem))
        return false;
    json_object_set_new(reply, "time_s", json_real((double)sample.tick * session->run->step_s));
    for (size_t i = 0; i < sample.signals.count; i++)
        add_value(reply, sample.signals.items[i]->name, sample.values[i], sample.signals.items[i]->unit);
    return true;
}

json_t *control_read_values(struct session *session, struct changes *changes, const json_t *names,
                            struct problem *problem)
{
    struct arena arena = {};
    json_t *reply = json_pack("{s{} s{}}", "values", "units");
    char *patterns = arena_alloc(&arena, MOST_NAMES_BYTES, 1), *end = patterns;
    bool sound = json_array_size(names) > 0;
    for (size_t i = 0; sound && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        sound = name && *name && (size_t)(end - patterns) + strlen(name) + 2 <= MOST_NAMES_BYTES;
        if (sound && (signal_find(&session->run->signals, name) || !add_parameters(reply, changes, name)))
            end = stpcpy(stpcpy(end, end == patterns ? "" : ","), name);
    }
    sound =
        sound ? add_signals(reply, session, patterns, &arena, problem)
              : problem_set(problem,
                            "get needs \"names\": a list of signals, patterns or parameters, 64 kB at most");
    arena_free(&arena);
    if (sound)
        return reply;
    json_decref(reply);
    return nullptr;
}
