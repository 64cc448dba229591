#include "io/live/session.h"

#include "io/live/timing.h"
#include "io/text/number.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum {
    CALL_PATIENCE_S = 2,
    CALL_POLL_US = 200,
    OUTPUT_PATIENCE_MS = 1000,
    TICKS_PER_BUS_MARK = 8,
    MARKED_NAME_BYTES = 100
};

struct session_request {
    void (*function)(struct run *run, void *context);
    void *context;
    atomic_bool done;
};

static void answer_request(struct session *session)
{
    if (!atomic_load_explicit(&session->request, memory_order_relaxed))
        return;
    struct session_request *request = atomic_exchange(&session->request, nullptr);
    if (!request)
        return;
    request->function(session->run, request->context);
    request->done = true;
}

static void mark_stall(struct run *run, int64_t stall_ns)
{
    run_report(run, FINDING_STALL, (double)stall_ns / NS_PER_S);
    char text[64 + NUMBER_TEXT_MAX];
    stpcpy(number_write_signed(stpcpy(text, "the host stalled for "), stall_ns / NS_PER_US),
           " us before this tick");
    if (run->recorder)
        recorder_note(run->recorder, run->progress->tick, NOTE_BENCH, text);
}

static void mark_bus_changes(struct session *session)
{
    struct run *run = session->run;
    for (size_t bus = 0; bus < run->bus_count; bus++) {
        const enum link_state state = link_status(session->supervisor->links[bus]).state;
        if (state == session->logged_states[bus])
            continue;
        session->logged_states[bus] = state;
        const char *name = session->supervisor->config.buses[bus]->bus_name;
        char text[2 * MARKED_NAME_BYTES];
        char *end = mempcpy(stpcpy(text, "bus "), name, strnlen(name, MARKED_NAME_BYTES));
        stpcpy(stpcpy(end, ": "), link_state_name(state));
        recorder_note(run->recorder, run->progress->tick, NOTE_BENCH, text);
    }
}

static bool tick_session(void *context, const struct rt_tick *tick)
{
    struct session *session = context;
    struct run *run = session->run;
    if (tick->stall_ns)
        mark_stall(run, tick->stall_ns);
    if (run->recorder && tick->index % TICKS_PER_BUS_MARK == 0)
        mark_bus_changes(session);
    const bool going = run_tick(run, tick->now_ns, tick->send);
    if (!going && !session->stays_up)
        return false;
    if (!going && !session->faulted && !session->has_ending) {
        session->ending = run->progress->whole.findings;
        session->has_ending = true;
    }
    atomic_store_explicit(&session->faulted, !going, memory_order_relaxed);
    answer_request(session);
    return true;
}

static void warm_up_session(void *context, int64_t deadline_ns)
{
    const struct session *session = context;
    run_rehearse(session->run, session->understudy, deadline_ns);
}

static void say_stalls(struct session *session)
{
    const struct rt_timing *timing = &session->supervisor->task.timing;
    const uint64_t stalls = timing->stalls;
    const int64_t now_ns = monotonic_ns();
    /* A host that stalls all the time must not flood the journal. */
    if (stalls == session->said_stalls ||
        (session->said_stalls && now_ns - session->said_stall_at_ns < 10 * NS_PER_S))
        return;
    voice_say(&session->supervisor->voice,
              "warning: the loop stalled for %.1f ms, past realtime.max_lateness of %g ms (stall %llu); "
              "`vplant doctor` says how to tune this host",
              (double)timing->last_stall_ns / NS_PER_MS, 1e3 * session->run->realtime.max_lateness_s,
              (unsigned long long)stalls);
    session->said_stalls = stalls;
    session->said_stall_at_ns = now_ns;
}

static void say_faults(struct session *session)
{
    struct voice *voice = &session->supervisor->voice;
    if (session->has_ending) {
        json_t *reasons = run_explain(session->run, &session->ending);
        for (size_t i = 0; i < json_array_size(reasons); i++)
            voice_say(voice, "%s", json_string_value(json_array_get(reasons, i)));
        json_decref(reasons);
        voice_say(voice, "the run has ended, and nothing is sent until `vplant ctl reset`");
        sd_notify(0, "STATUS=Ended; silent until `vplant ctl reset`");
        session->said_faulted = true;
        session->has_ending = false;
    } else if (session->said_faulted && !session->faulted) {
        voice_say(voice, "the run has started again");
        sd_notify(0, "STATUS=");
        session->said_faulted = false;
    }
}

static void watch_session(void *context)
{
    struct session *session = context;
    struct voice *voice = &session->supervisor->voice;
    struct problem news;
    while (session->run->recorder && recorder_news(session->run->recorder, &news))
        voice_say(voice, "%s", news.text);
    say_stalls(session);
    say_faults(session);
}

static bool blame_setting(struct run *run)
{
    return run->load->problem.key[0] &&
           node_blame(run->load, node_nearest(run->root, run->load->problem.key));
}

struct session *session_open(struct run *run, bool stays_up)
{
    struct arena *arena = &run->load->arena;
    struct session *session = ARENA_NEW(arena, struct session, 1);
    session->run = run;
    session->stays_up = stays_up;
    session->understudy = ARENA_NEW(arena, struct plant_state, 1);
    session->logged_states = ARENA_NEW(arena, enum link_state, run->bus_count);

    const size_t bus_count = run->bus_count;
    const struct link_config **buses = ARENA_NEW(arena, const struct link_config *, bus_count);
    struct link_config *copies = ARENA_NEW(arena, struct link_config, bus_count);
    for (size_t bus = 0; bus < bus_count; bus++) {
        copies[bus] = *network_link_config(run->network, bus);
        copies[bus].may_start_down = stays_up;
        buses[bus] = &copies[bus];
    }
    const struct supervisor_config config = {
        .buses = buses,
        .bus_count = bus_count,
        .loop = {.period_ns = run->step_ns,
                 .max_lateness_ns = seconds_to_ns(run->realtime.max_lateness_s),
                 .tick = tick_session,
                 .context = session,
                 .warm_up = warm_up_session,
                 .spin_ns = seconds_to_ns(run->realtime.spin_s)},
        .priority = run->realtime.priority,
        .cpu = run->realtime.cpu,
        .required = run->realtime.required,
        .watch = watch_session,
    };
    session->supervisor = supervisor_open(&config, arena, &run->load->problem);
    if (!session->supervisor) {
        blame_setting(run);
        return nullptr;
    }
    for (size_t bus = 0; bus < bus_count; bus++)
        run_attach(run, bus, session->supervisor->links[bus]);
    return session;
}

bool session_start(struct session *session)
{
    if (supervisor_start(session->supervisor, &session->run->load->problem))
        return true;
    session_abandon(session);
    return blame_setting(session->run);
}

void session_abandon(struct session *session)
{
    supervisor_close(session->supervisor);
}

int session_cpu(const struct session *session)
{
    return session->supervisor->task.cpu;
}

int session_ended_fd(const struct session *session)
{
    return session->supervisor->task.ended_fd;
}

bool session_call(struct session *session, void (*function)(struct run *run, void *context), void *context,
                  struct problem *problem)
{
    struct session_request request = {function, context, false};
    const int64_t limit_ns = monotonic_ns() + CALL_PATIENCE_S * NS_PER_S;
    session->request = &request;
    /* Polled, because waking this thread would cost the tick a system call. */
    while (!request.done) {
        const int64_t now_ns = monotonic_ns();
        const bool hopeless = session->supervisor->task.ended || now_ns > limit_ns;
        if (hopeless && atomic_exchange(&session->request, nullptr))
            return problem_set(problem, "the real-time loop has ended or stands still");
        sleep_until_ns(now_ns + CALL_POLL_US * NS_PER_US);
    }
    return true; // NOLINT(clang-analyzer-core.StackAddressEscape): the tick took the pointer out
}

struct application {
    struct change *change;
    bool accepted;
};

static void apply(struct run *run, void *context)
{
    struct application *application = context;
    application->accepted = change_apply(run, application->change);
}

bool session_change(struct session *session, struct changes *changes, const json_t *request,
                    struct problem *problem)
{
    struct application application = {change_prepare(changes, request, problem), false};
    return application.change && session_call(session, apply, &application, problem) &&
           (application.accepted ||
            problem_set(problem, "at most %d inputs can be overridden; release some", MOST_OVERRIDES));
}

void session_stop(struct session *session)
{
    rt_task_stop(&session->supervisor->task);
}

/* If nobody reads standard error, the closing words would keep the summary from being written. */
static void give_up_blocked_output(void)
{
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, OUTPUT_PATIENCE_MS) != 0)
        return;
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return;
    struct stat out, error;
    if (fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 && out.st_dev == error.st_dev &&
        out.st_ino == error.st_ino)
        dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

json_t *session_close(struct session *session)
{
    supervisor_wait(session->supervisor);
    supervisor_close(session->supervisor);
    give_up_blocked_output();
    return timing_json(&session->supervisor->task, true);
}
