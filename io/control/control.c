#include "io/control/control.h"

#include "io/control/reading.h"
#include "io/control/server.h"
#include "io/text/json.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct control {
    struct session *session;
    struct changes *changes;
    const char *log_path;
    char *file;
    bool playing;      /* from a `play` until its summary has been taken */
    json_t *owed;      /* the reply to a `play` that waits, so far without its summary */
    json_t *last_case; /* its summary */
    struct problem problem;
};

static json_t *status(struct control *control, json_t *)
{
    const struct run *run = control->session->run;
    json_t *reply = control_read_status(control->session, control->changes, &control->problem);
    if (!reply)
        return nullptr;
    const struct recorder_status log = recorder_status(run->recorder);
    json_object_update_new(reply, json_pack("{so si s{so sI sI sb}}", "file",
                                            json_text(control->file ? control->file : run->request.path),
                                            "pid", getpid(), "log", "path", json_text(control->log_path),
                                            "written_bytes", (json_int_t)log.written_bytes, "lost_records",
                                            (json_int_t)log.lost_records, "stopped", log.stopped));
    if (control->last_case && !control->playing)
        json_object_set(reply, "last_case", control->last_case);
    return reply;
}

static json_t *get(struct control *control, json_t *request)
{
    return control_read_values(control->session, control->changes, json_object_get(request, "names"),
                               &control->problem);
}

static json_t *change(struct control *control, json_t *request)
{
    return session_change(control->session, control->changes, request, &control->problem) ? json_object()
                                                                                          : nullptr;
}

/* Without a name, all parameters go in one change, since some values are valid only together. */
static json_t *release(struct control *control, json_t *request)
{
    const char *any = json_object_iter_key(json_object_iter(changes_parameters(control->changes)));
    if (any && !json_object_get(request, "name")) {
        json_t *all = json_pack("{ss ss s{}}", "command", "release", "name", any, "parameters");
        const bool released = session_change(control->session, control->changes, all, &control->problem);
        json_decref(all);
        if (!released)
            return nullptr;
    }
    return change(control, request);
}

/* Clients choose a log's name, but not its folder: the plant writes with rights that they may not have. */
static bool place_log(struct control *control, json_t *request)
{
    const json_t *log = json_object_get(request, "log");
    const char *name = json_string_value(log);
    if (!log)
        return true;
    if (!name || strchr(name, '/') || !path_has_extension(name, ".mf4"))
        return problem_set(
            &control->problem,
            "\"log\" is a file name that ends in .mf4, without a folder; it goes beside the plant's own log");
    json_t *path = json_sprintf("%.*s/%s", (int)(strrchr(control->log_path, '/') - control->log_path),
                                control->log_path, name);
    if (json_object_set_new(request, "log", path) != 0 || access(json_string_value(path), F_OK) == 0)
        return problem_set(&control->problem, "a log of that name exists beside %s; choose another name",
                           control->log_path);
    return true;
}

static json_t *play(struct control *control, json_t *request)
{
    if (control->playing) {
        problem_set(&control->problem, "a case is playing; wait for its end, or reset");
        return nullptr;
    }
    json_t *reply = place_log(control, request) ? change(control, request) : nullptr;
    if (!reply)
        return nullptr;
    control->playing = true;
    if (json_object_get(request, "log"))
        json_object_set(reply, "log", json_object_get(request, "log"));
    if (json_is_true(json_object_get(request, "wait")))
        control->owed = reply;
    return reply;
}

static json_t *stop(struct control *control, json_t *)
{
    session_stop(control->session);
    return json_object();
}

static const struct request_kind {
    const char *command;
    json_t *(*answer)(struct control *control, json_t *request);
    const char *const *keys; /* besides `command` and `id`; nullptr if the answer checks them */
} kinds[] = {
    {"status", status, NAMES(nullptr)},
    {"get", get, NAMES("names")},
    {"set", change, NAMES("name", "value", "values")},
    {"release", release, NAMES("name")},
    {"fault", change, nullptr},
    {"play", play, NAMES("path", "files", "set", "log", "wait")},
    {"reset", change, NAMES(nullptr)},
    {"stop", stop, NAMES(nullptr)},
};

static bool check_keys(const struct request_kind *kind, json_t *request, struct problem *problem)
{
    const char *key;
    json_t *value;
    json_object_foreach(request, key, value)
    {
        struct nearest_name nearest = {.wanted = key};
        bool known = !kind->keys || strcmp(key, "command") == 0;
        for (const char *const *allowed = kind->keys; !known && *allowed; allowed++) {
            known = strcmp(key, *allowed) == 0;
            nearest_name_offer(&nearest, *allowed);
        }
        if (!known) {
            problem_set(problem, "%s takes no \"%.80s\"", kind->command, key);
            return problem_suggest(problem, &nearest);
        }
    }
    return true;
}

static const struct request_kind *find_kind(json_t *request, struct problem *problem)
{
    const char *command = json_string_value(json_object_get(request, "command"));
    for (size_t i = 0; command && i < COUNT_OF(kinds); i++)
        if (strcmp(command, kinds[i].command) == 0)
            return check_keys(&kinds[i], request, problem) ? &kinds[i] : nullptr;
    problem_set(problem, "expected \"command\" to be one of:");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        problem_append(problem, " %s", kinds[i].command);
    return nullptr;
}

static json_t *accepted(json_t *members)
{
    json_t *reply = json_pack("{sb}", "ok", true);
    json_object_update_new(reply, members);
    return reply;
}

static json_t *answer(void *context, json_t *request)
{
    struct control *control = context;
    json_object_del(request, "id");
    const struct request_kind *kind = find_kind(request, &control->problem);
    json_t *members = kind ? kind->answer(control, request) : nullptr;
    if (!members)
        return control_refusal(control->problem.text);
    return members == control->owed ? nullptr : accepted(members);
}

static json_t *settle(void *context, bool last)
{
    struct control *control = context;
    enum verdict verdict;
    json_t *summary = control->playing ? run_case_summary(control->session->run, &verdict) : nullptr;
    if (control->playing && !summary && last)
        summary = json_pack("{ss s[s] si}", "verdict", verdict_name(VERDICT_INVALID), "reasons",
                            "the plant was stopped before the case ended", "steps", 0);
    if (!summary)
        return nullptr;
    control->playing = false;
    json_decref(control->last_case);
    control->last_case = summary;
    if (!control->owed)
        return nullptr;
    json_t *reply = accepted(control->owed);
    control->owed = nullptr;
    json_object_set(reply, "summary", summary);
    const char *log_path = json_string_value(json_object_get(reply, "log"));
    if (log_path && access(log_path, F_OK) != 0) /* the case never began */
        json_object_del(reply, "log");
    return reply;
}

void control_serve_session(struct session *session, struct changes *changes, int listening_fd,
                           const char *log_path)
{
    struct run *run = session->run;
    struct control control = {.session = session,
                              .changes = changes,
                              .log_path = log_path,
                              .file = realpath(load_disk_path(run->load, run->request.path), nullptr)};
    control_serve(listening_fd, session_ended_fd(session),
                  &(struct control_handler){answer, settle, &control});
    json_decref(control.last_case);
    free(control.file);
}
