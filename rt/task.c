#include "rt/task.h"

#include "rt/host.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

int rt_choose_cpu(void)
{
    /* No process starts on an isolated CPU, and only trying shows whether a container allows it. */
    const cpu_set_t before = rt_cpus_without(RT_CPU_ANY), isolated = host_isolated_cpus("");
    sched_setaffinity(0, sizeof isolated, &isolated);
    const cpu_set_t cpus = rt_cpus_without(RT_CPU_ANY);
    sched_setaffinity(0, sizeof before, &before);
    return host_quiet_cpu("", &cpus);
}

static uint64_t thread_page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}

static void *run_task(void *argument)
{
    struct rt_task *task = argument;
    /* Without SCHED_FIFO the kernel would otherwise add up to 50 us to each sleep. */
    prctl(PR_SET_TIMERSLACK, 1UL);
    rt_thread_touch_stack();
    monotonic_ns(); /* maps the kernel's time page, which can't be locked */
    while (sem_wait(&task->go) != 0)
        continue;

    const uint64_t faults_before = thread_page_faults();
    rt_loop_run(&task->loop, &task->timing, &task->stop);
    task->page_faults = thread_page_faults() - faults_before;
    task->ended = true;
    eventfd_write(task->ended_fd, 1);
    return nullptr;
}

/* Keeps the CPUs out of deep sleep for as long as the descriptor is open. -1 without the right to. */
static int hold_cpus_awake(void)
{
    const int32_t latency_us = 0;
    const int fd = open("/dev/cpu_dma_latency", O_WRONLY | O_CLOEXEC);
    if (fd < 0 || write(fd, &latency_us, sizeof latency_us) == sizeof latency_us)
        return fd;
    close(fd);
    return -1;
}

int rt_task_create(struct rt_task *task, const struct rt_loop_config *loop, int priority, int cpu)
{
    task->loop = *loop;
    task->priority = priority;
    task->cpu = cpu;
    task->ended_fd = eventfd(0, EFD_CLOEXEC);
    if (task->ended_fd < 0)
        return errno;
    sem_init(&task->go, 0, 0);
    const struct rt_thread_config thread = {.name = "tick", .cpu = cpu, .avoid_cpu = RT_CPU_ANY};
    const int error = rt_thread_start(&task->thread, &thread, run_task, task);
    if (error) {
        close(task->ended_fd);
        return error;
    }
    task->priority_error =
        pthread_setschedparam(task->thread, SCHED_FIFO, &(struct sched_param){.sched_priority = priority});
    /* Each further heap would reserve 64 MB, which counts against the limit on locked memory. */
    mallopt(M_ARENA_MAX, 1);
    /* A heap that shrinks after a live change would interrupt the tick's CPU to flush its TLB, and grow
     * again. */
    mallopt(M_TRIM_THRESHOLD, -1);
    task->lock_error = rt_memory_lock();
    task->latency_fd = hold_cpus_awake();
    return 0;
}

bool rt_task_shortfall(const struct rt_task *task, char *text, size_t size)
{
    const char *what = !task->priority_error ? "lock memory"
                       : task->lock_error    ? "use SCHED_FIFO or lock memory"
                                             : "use SCHED_FIFO";
    snprintf(text, size,
             "this user may not %s; run as a service, or put \"USER - rtprio %d\" and \"USER - memlock "
             "unlimited\" in /etc/security/limits.d/vplant.conf and log in again",
             what, task->priority);
    return task->priority_error || task->lock_error;
}

void rt_task_start(struct rt_task *task)
{
    sem_post(&task->go);
}

void rt_task_stop(struct rt_task *task)
{
    task->stop = true;
}

void rt_task_destroy(struct rt_task *task)
{
    rt_task_stop(task);
    rt_task_start(task);
    pthread_join(task->thread, nullptr);
    sem_destroy(&task->go);
    close(task->ended_fd);
    if (task->latency_fd >= 0)
        close(task->latency_fd);
}
