/* The periodic loop in a thread of its own: pinned, SCHED_FIFO, with locked memory. It is made in two steps,
 * so that the caller can look at what the host granted before the first tick. */
#pragma once

#include "rt/loop.h"
#include "rt/thread.h"

#include <semaphore.h>

/* Start with `{}`. It must not move once it is created. */
struct rt_task {
    struct rt_timing timing;
    int cpu, priority;
    int priority_error, lock_error; /* 0 if granted, else the error number */
    atomic_bool ended;
    uint64_t page_faults; /* of the thread, over all its ticks; set when it has ended */
    int ended_fd;         /* readable once it has ended */

    struct rt_loop_config loop;
    pthread_t thread;
    sem_t go;
    atomic_bool stop;
    int latency_fd;
};

/* A quiet one of the isolated CPUs or, without any, of those that this process may use. */
int rt_choose_cpu(void);

/* Returns 0, or an error number: EINVAL for a CPU that can't be used. */
int rt_task_create(struct rt_task *task, const struct rt_loop_config *loop, int priority, int cpu);

/* What the host refused and how to get it, in one sentence; false if it granted everything. */
bool rt_task_shortfall(const struct rt_task *task, char *text, size_t size);

void rt_task_start(struct rt_task *task);

/* Any thread. The loop ends after its present tick. */
void rt_task_stop(struct rt_task *task);

/* Stops the task, started or not, and waits for it. Its timing stays readable. */
void rt_task_destroy(struct rt_task *task);
