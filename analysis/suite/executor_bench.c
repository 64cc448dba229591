/* The plant is always another process, reached through its socket: only that one locks its memory, analysis
 * can't disturb its ticks, and `vplant ctl watch` works during a test. */
#include "analysis/suite/executor.h"
#include "analysis/suite/plant_process.h"
#include "analysis/suite/result.h"
#include "io/control/client.h"
#include "io/run/change.h"
#include "io/text/json.h"
#include "io/text/output.h"
#include "rt/clock.h"

#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <time.h>
#include <unistd.h>

enum { POLL_MS = 50, START_PATIENCE_S = 20, MOST_STARTS = 10, COPY_BYTES = 1 << 26 };

struct bench_executor {
    struct executor executor;
    struct load *load;
    struct run *run;
    const char *socket_path;
    struct plant_process plant;
    int starts; /* 0 if the plant isn't ours */
};

static void pause_briefly(void)
{
    sleep_until_ns(monotonic_ns() + POLL_MS * NS_PER_MS);
}

static struct run *load_case(const struct executor *executor, struct load *load, struct node *root)
{
    const struct run *bench = ((const struct bench_executor *)executor)->run;
    struct node *combined = node_combine(load, root, bench->root, NAMES(BENCH_KEYS));
    struct run *run = run_load_tree(load, &(struct run_request){.path = root->file}, combined);
    if (!run || run->params->start.speed_mps >= 0)
        return run;
    node_fail(load, node_nearest(root, "start.speed"),
              "a bench can't be brought to a speed in reverse; start at rest, and reverse by events");
    return nullptr;
}

/* The plant's status once no case is playing; nullptr with a problem. */
static json_t *await_idle(const struct executor *executor, struct control_client *client)
{
    for (; !*executor->interrupted; pause_briefly()) {
        json_t *status = control_ask(client, json_pack("{ss}", "command", "status"));
        const char *state = result_text(status, "state");
        if (strcmp(state, run_phase_name(PHASE_APPROACH)) != 0 &&
            strcmp(state, run_phase_name(PHASE_CASE)) != 0)
            return status;
        json_decref(status);
    }
    problem_set(&client->load->problem, "the test was interrupted");
    return nullptr;
}

/* The summary comes a moment after the case's last tick, once its log is closed. */
static json_t *await_summary(const struct executor *executor, struct control_client *client, const char *name)
{
    for (json_t *status; (status = await_idle(executor, client)); pause_briefly()) {
        json_t *summary = json_incref(json_object_get(status, "last_case"));
        json_decref(status);
        if (!summary)
            continue;
        if (strcmp(result_text(summary, "name"), name) == 0)
            return summary;
        json_decref(summary);
        problem_set(&client->load->problem, "another client played a case on this bench");
        break;
    }
    return nullptr;
}

static const char *stamped_name(struct load *load, const char *stem)
{
    const time_t now = time(nullptr);
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime(&now));
    return arena_printf(&load->arena, "%s-%s.mf4", stem, stamp);
}

/* A service writes logs only into its own folder, where they count against its budget. */
static const char *fetch_log(struct load *load, const char *path, const char *wanted)
{
    if (paths_are_same_file(path, wanted))
        return wanted;
    struct output copy;
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    bool copied = from >= 0 && output_open(load, wanted, nullptr, &copy);
    if (copied) {
        ssize_t sent;
        while ((sent = sendfile(fileno(copy.file), from, nullptr, COPY_BYTES)) > 0)
            continue;
        copied = sent == 0 && output_commit(&copy, &load->problem);
        output_abandon(&copy);
    }
    if (from >= 0)
        close(from);
    return copied ? wanted : path;
}

static json_t *play_connected(const struct executor *executor, const struct playable *playable,
                              struct control_client *client)
{
    struct load *load = client->load;
    json_t *idle = await_idle(executor, client);
    json_t *request = idle ? change_request_play(load, &playable->request) : nullptr;
    json_decref(idle);
    if (!request)
        return nullptr;
    /* The name tells our case's summary from another client's. */
    const char *log_name = stamped_name(load, playable->log_stem);
    json_array_append_new(json_object_get(request, "set"), json_sprintf("name='%s'", log_name));
    json_object_set_new(request, "log", json_text(log_name));
    json_t *reply = control_ask(client, request);
    json_t *summary = reply ? await_summary(executor, client, log_name) : nullptr;
    if (json_integer_value(json_object_get(summary, "steps")) > 0) {
        const char *wanted = arena_printf(&load->arena, "%s/%s", executor->logs_folder, log_name);
        json_object_set_new(summary, "log", json_text(fetch_log(load, result_text(reply, "log"), wanted)));
    }
    json_decref(reply);
    return summary;
}

static bool find_plant(struct bench_executor *bench)
{
    struct control_client client;
    if (!control_connect_by_file(bench->load, bench->run->request.path, &client))
        return false;
    bench->socket_path = client.path;
    control_disconnect(&client);
    return true;
}

static bool await_plant(struct bench_executor *bench)
{
    const int64_t limit_ns = monotonic_ns() + START_PATIENCE_S * NS_PER_S;
    for (; !find_plant(bench); pause_briefly())
        if (monotonic_ns() > limit_ns || *bench->executor.interrupted ||
            (bench->starts && plant_process_has_ended(&bench->plant)))
            return false;
    return true;
}

static bool start_plant(struct bench_executor *bench, struct problem *problem)
{
    struct load *load = bench->load;
    const char *stem =
        ++bench->starts > 1 ? arena_printf(&load->arena, "bench.start%d", bench->starts) : "bench";
    const char *log_path =
        arena_printf(&load->arena, "%s/%s", bench->executor.logs_folder, stamped_name(load, stem));
    return plant_process_start(&bench->plant, bench->run, log_path, problem) &&
           (await_plant(bench) ||
            problem_set(problem, "%s: the bench did not start", bench->run->request.path));
}

/* A service is restarted by its manager, and awaited once. A plant of ours that has crashed or hangs is
 * replaced, but one that somebody has stopped must stay silent. */
static bool revive_plant(struct bench_executor *bench, struct problem *problem)
{
    if (find_plant(bench) || (!bench->starts && bench->executor.retry_may_differ && await_plant(bench)))
        return true;
    plant_process_await_end(&bench->plant);
    if (!bench->plant.fatal_signal)
        return problem_set(problem, "not run: the plant has stopped");
    if (bench->starts == MOST_STARTS)
        return problem_set(problem, "not run: the plant has died or hung %d times", MOST_STARTS);
    fprintf(bench->executor.progress,
            "the plant has died or hung (%s), so starting it again (start %d of %d)\n",
            strsignal(bench->plant.fatal_signal), bench->starts + 1, MOST_STARTS);
    return start_plant(bench, problem);
}

/* A connection for each case, so that one lost in a stall doesn't spoil the next. */
static json_t *play(struct executor *executor, const struct playable *playable, struct load *load)
{
    struct bench_executor *bench = (struct bench_executor *)executor;
    struct control_client client;
    executor->retry_may_differ = revive_plant(bench, &load->problem);
    if (!executor->retry_may_differ || !control_connect(load, bench->socket_path, &client))
        return nullptr;
    json_t *summary = play_connected(executor, playable, &client);
    control_disconnect(&client);
    return summary;
}

static void close_bench(struct executor *executor)
{
    plant_process_stop(&((struct bench_executor *)executor)->plant);
}

struct executor *bench_executor_new(struct load *load, const struct run_request *request)
{
    struct bench_executor *bench = ARENA_NEW(&load->arena, struct bench_executor, 1);
    bench->load = load;
    bench->run = run_load(load, request);
    bench->executor = (struct executor){
        .load = load_case,
        .play = play,
        .close = close_bench,
        .is_bench = true,
        .retry_may_differ = true,
        .against = arena_printf(&load->arena, "the ECU on the buses of %s, with its car, in real time",
                                request->path),
    };
    const bool has_bus =
        bench->run && (bench->run->bus_count ||
                       node_fail(load, bench->run->root, "a bench needs a bus to its ECU; add `can`"));
    return has_bus ? &bench->executor : nullptr;
}

/* A service would wait for a missing interface, and every case would be invalid. */
static bool links_open(const struct run *run)
{
    for (size_t bus = 0; bus < run->bus_count; bus++) {
        struct link *link =
            link_open(network_link_config(run->network, bus), &run->load->arena, &run->load->problem);
        if (!link)
            return false;
        link_close(link);
    }
    return true;
}

/* Procedures rehearse with the file's car, and the report names it. */
static bool is_as_in_file(const struct bench_executor *bench)
{
    struct control_client client;
    if (!control_connect(bench->load, bench->socket_path, &client))
        return false;
    json_t *status = control_ask(&client, json_pack("{ss}", "command", "status"));
    const char *name = json_object_iter_key(json_object_iter(json_object_get(status, "overrides")));
    const bool unchanged =
        status &&
        (!name ||
         problem_set(&bench->load->problem,
                     "%s is overridden on the running plant; undo that with `vplant ctl release`", name));
    json_decref(status);
    control_disconnect(&client);
    return unchanged;
}

bool bench_executor_open(struct executor *executor)
{
    struct bench_executor *bench = (struct bench_executor *)executor;
    const struct run_request *request = &bench->run->request;
    if (!find_plant(bench))
        return links_open(bench->run) && (start_plant(bench, &bench->load->problem) ||
                                          problem_append(&bench->load->problem, ", so nothing was tested"));
    return !request->overrides[0]
               ? is_as_in_file(bench)
               : problem_set(
                     &bench->load->problem,
                     "--set %s: a plant already runs %s, and keeps its settings; stop it, or leave this out",
                     request->overrides[0], request->path);
}
