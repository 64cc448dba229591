/* Threads for a process whose memory is locked: small stacks, explicit scheduling, no signals. */
#pragma once

#include <pthread.h>
#include <sched.h>

enum { RT_CPU_ANY = -1 };

struct rt_thread_config {
    const char *name; /* at most 15 characters */
    int cpu;          /* to run on, or RT_CPU_ANY */
    int avoid_cpu;    /* with RT_CPU_ANY: one to keep away from if there is another, or RT_CPU_ANY */
};

/* Starts a SCHED_OTHER thread, whatever the caller's policy. Returns 0 or an error number. */
int rt_thread_start(pthread_t *thread, const struct rt_thread_config *config, void *(*function)(void *),
                    void *argument);

/* Touches the calling thread's stack, far deeper than a tick goes. */
void rt_thread_touch_stack(void);

/* The CPUs that the calling thread may use, less `cpu` if that leaves any. */
cpu_set_t rt_cpus_without(int cpu);

/* Locks all memory, and returns 0. Otherwise it maps in the program and its libraries, so that only memory
 * pressure can bring page faults, and returns the error number. */
int rt_memory_lock(void);
