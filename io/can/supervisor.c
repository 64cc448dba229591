#include "io/can/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum { ROUND_MS = 50, FIRST_TICK_POLL_MS = 1 };

struct watchdog {
    int64_t interval_ns; /* 0 if there is none */
    int64_t fed_ns;
    uint64_t ticks;
};

static void answer_systemd(struct watchdog *watchdog, uint64_t ticks)
{
    if (ticks == watchdog->ticks)
        return;
    if (watchdog->ticks == 0)
        sd_notify(0, "READY=1");
    watchdog->ticks = ticks;
    const int64_t now_ns = monotonic_ns();
    if (watchdog->interval_ns && now_ns - watchdog->fed_ns >= watchdog->interval_ns) {
        sd_notify(0, "WATCHDOG=1");
        watchdog->fed_ns = now_ns;
    }
}

static void look_around(struct supervisor *supervisor)
{
    struct problem news;
    for (size_t bus = 0; bus < supervisor->config.bus_count; bus++)
        if (link_supervise(supervisor->links[bus], &news))
            voice_say(&supervisor->voice, "%s", news.text);
    if (supervisor->config.watch)
        supervisor->config.watch(supervisor->config.loop.context);
}

static void *supervise(void *argument)
{
    struct supervisor *supervisor = argument;
    struct watchdog watchdog = {};
    uint64_t timeout_us;
    if (sd_watchdog_enabled(0, &timeout_us) > 0)
        watchdog.interval_ns = (int64_t)timeout_us * NS_PER_US / 8;

    struct pollfd events[] = {{supervisor->signal_fd, POLLIN, 0}, {supervisor->task.ended_fd, POLLIN, 0}};
    while (!events[1].revents) {
        poll(events, COUNT_OF(events), watchdog.ticks ? ROUND_MS : FIRST_TICK_POLL_MS);
        struct signalfd_siginfo signal;
        if (events[0].revents && read(supervisor->signal_fd, &signal, sizeof signal) > 0) {
            supervisor->interrupted = true;
            rt_task_stop(&supervisor->task);
        }
        answer_systemd(&watchdog, supervisor->task.timing.ticks);
        look_around(supervisor);
    }
    sd_notify(0, "STOPPING=1");
    return nullptr;
}

static bool open_links(struct supervisor *supervisor, struct arena *arena, struct problem *problem)
{
    const struct supervisor_config *config = &supervisor->config;
    supervisor->links = ARENA_NEW(arena, struct link *, config->bus_count);
    for (size_t bus = 0; bus < config->bus_count; bus++) {
        supervisor->links[bus] = link_open(config->buses[bus], arena, problem);
        if (!supervisor->links[bus])
            return false;
    }
    for (size_t bus = 0; bus < config->bus_count; bus++)
        if (!link_await_clear(supervisor->links[bus], problem))
            return false;
    return true;
}

static bool refuse_start(struct problem *problem, int error)
{
    return problem_set(problem, "can't start the real-time loop: %s; see the limits that `ulimit -a` prints",
                       strerror(error));
}

static bool create_task(struct supervisor *supervisor, struct problem *problem)
{
    const struct supervisor_config *config = &supervisor->config;
    const int cpu = config->cpu == RT_CPU_ANY ? rt_choose_cpu() : config->cpu;
    int error = rt_task_create(&supervisor->task, &config->loop, config->priority, cpu);
    if (error == EINVAL)
        return problem_at_key(
            problem, "realtime.cpu",
            "this process can't run on CPU %d; name another (the host has 0 to %ld), or leave "
            "realtime.cpu out",
            cpu, sysconf(_SC_NPROCESSORS_CONF) - 1);
    if (error)
        return refuse_start(problem, error);
    supervisor->has_task = true;

    const cpu_set_t others = rt_cpus_without(cpu);
    sched_setaffinity(0, sizeof others, &others);
    error = voice_open(&supervisor->voice, cpu);
    supervisor->has_voice = error == 0;
    return supervisor->has_voice || refuse_start(problem, error);
}

static bool check_rights(struct supervisor *supervisor, struct problem *problem)
{
    char shortfall[512];
    if (!supervisor->config.required || !rt_task_shortfall(&supervisor->task, shortfall, sizeof shortfall))
        return true;
    return problem_at_key(problem, "realtime.required",
                          "real time is required, but %s. To run without, add --set realtime.required=false",
                          shortfall);
}

static bool catch_signals(struct supervisor *supervisor, struct problem *problem)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    /* A lost terminal ends the run cleanly too, unless nohup has asked otherwise. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    signal(SIGPIPE, SIG_IGN);
    supervisor->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    return supervisor->signal_fd >= 0 || refuse_start(problem, errno);
}

struct supervisor *supervisor_open(const struct supervisor_config *config, struct arena *arena,
                                   struct problem *problem)
{
    struct supervisor *supervisor = ARENA_NEW(arena, struct supervisor, 1);
    supervisor->config = *config;
    supervisor->callers_cpus = rt_cpus_without(RT_CPU_ANY);
    if (catch_signals(supervisor, problem) && create_task(supervisor, problem) &&
        check_rights(supervisor, problem) && open_links(supervisor, arena, problem))
        return supervisor;
    supervisor_close(supervisor);
    return nullptr;
}

bool supervisor_start(struct supervisor *supervisor, struct problem *problem)
{
    const struct rt_thread_config thread = {.name = "supervisor", .cpu = RT_CPU_ANY, .avoid_cpu = RT_CPU_ANY};
    /* Again, for what was allocated since the task was created. */
    supervisor->task.lock_error = rt_memory_lock();
    if (!check_rights(supervisor, problem))
        return false;
    const int error = rt_thread_start(&supervisor->thread, &thread, supervise, supervisor);
    if (error)
        return refuse_start(problem, error);
    supervisor->has_thread = true;

    char shortfall[512];
    if (rt_task_shortfall(&supervisor->task, shortfall, sizeof shortfall))
        voice_say(&supervisor->voice, "warning: going on without full real time: %s", shortfall);
    rt_task_start(&supervisor->task);
    return true;
}

void supervisor_wait(struct supervisor *supervisor)
{
    if (supervisor->has_thread)
        pthread_join(supervisor->thread, nullptr);
    supervisor->has_thread = false;
}

bool supervisor_close(struct supervisor *supervisor)
{
    rt_task_stop(&supervisor->task);
    supervisor_wait(supervisor);
    if (supervisor->has_task)
        rt_task_destroy(&supervisor->task);
    for (size_t bus = 0; supervisor->links && bus < supervisor->config.bus_count; bus++)
        link_close(supervisor->links[bus]);
    if (supervisor->signal_fd >= 0)
        close(supervisor->signal_fd);
    sched_setaffinity(0, sizeof supervisor->callers_cpus, &supervisor->callers_cpus);
    return !supervisor->has_voice || voice_close(&supervisor->voice);
}
