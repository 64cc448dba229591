/* All that a real-time CAN node needs around its tick function: it opens the links and listens before
 * sending, runs the loop, and on an ordinary thread reopens links, says each change once, ends the loop on
 * SIGINT or SIGTERM, and answers systemd (ready after the first tick; the watchdog only while ticks advance).
 *
 *     supervisor_open -> (take the links, allocate what ticks need) -> supervisor_start -> supervisor_wait
 *     -> supervisor_close
 */
#pragma once

#include "io/can/link.h"
#include "rt/task.h"
#include "rt/voice.h"

struct supervisor_config {
    const struct link_config *const *buses;
    size_t bus_count;
    struct rt_loop_config loop;
    int priority;
    int cpu;       /* RT_CPU_ANY to choose one */
    bool required; /* refuse to run without SCHED_FIFO and locked memory; otherwise say so and go on */
    /* Optional. Called with loop.context on the supervising thread, every 50 ms or so. */
    void (*watch)(void *context);
};

struct supervisor {
    struct link **links; /* one for each bus */
    struct rt_task task;
    struct voice voice;
    atomic_bool interrupted; /* by a signal */

    struct supervisor_config config;
    pthread_t thread;
    int signal_fd;
    cpu_set_t callers_cpus;
    bool has_voice, has_task, has_thread;
};

/* Takes half a second if there is a bus. Moves the calling thread off the loop's CPU. SIGINT and SIGTERM stay
 * blocked in it from then on, so that nothing cuts the closing of a log short. nullptr, with nothing left
 * open, for a wrong interface or CPU, a right that is required and missing, or another node that sends our
 * ids. */
struct supervisor *supervisor_open(const struct supervisor_config *config, struct arena *arena,
                                   struct problem *problem);

/* After a failure, only supervisor_close remains to be called. */
bool supervisor_start(struct supervisor *supervisor, struct problem *problem);

/* Until the loop has ended: by its tick function, by a signal, or by rt_task_stop. */
void supervisor_wait(struct supervisor *supervisor);

/* Stops the loop if it runs. The task's timing stays readable. False if standard error is blocked. */
bool supervisor_close(struct supervisor *supervisor);
