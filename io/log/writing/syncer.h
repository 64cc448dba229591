/* Makes logs survive a power cut. A sync can take seconds, so it has a thread of its own, and the log's
 * thread goes on writing meanwhile. One thread makes all these calls. */
#pragma once

#include <pthread.h>
#include <semaphore.h>

enum { SYNCER_QUEUE = 16 };

struct syncer {
    _Atomic int error; /* the errno of a sync that failed, until the caller clears it */

    pthread_t thread;
    sem_t posted;
    int fds[SYNCER_QUEUE];
    _Atomic unsigned given, done;
};

/* On the caller's CPUs. Returns 0 or an error number. */
int syncer_start(struct syncer *syncer);

/* Takes over a descriptor, to sync and close it. Never waits: with the queue full, it is only closed. */
void syncer_take(struct syncer *syncer, int fd);

bool syncer_is_idle(const struct syncer *syncer);

/* Waits for all that it has taken. */
void syncer_stop(struct syncer *syncer);
