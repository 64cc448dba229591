#include "io/log/writing/syncer.h"

#include "rt/thread.h"

#include <errno.h>
#include <unistd.h>

static void *serve(void *argument)
{
    struct syncer *syncer = argument;
    for (;;) {
        while (sem_wait(&syncer->posted) != 0) {
        }
        if (syncer_is_idle(syncer))
            return nullptr;
        const int fd = syncer->fds[syncer->done % SYNCER_QUEUE];
        if (fdatasync(fd) != 0 && errno != EINVAL) /* a file system that can't sync */
            syncer->error = errno;
        close(fd);
        syncer->done++;
    }
}

int syncer_start(struct syncer *syncer)
{
    sem_init(&syncer->posted, 0, 0);
    return rt_thread_start(&syncer->thread, &(struct rt_thread_config){"sync", RT_CPU_ANY, RT_CPU_ANY}, serve,
                           syncer);
}

void syncer_take(struct syncer *syncer, int fd)
{
    if (fd < 0)
        return;
    if (syncer->given - syncer->done == SYNCER_QUEUE) {
        close(fd);
        return;
    }
    syncer->fds[syncer->given % SYNCER_QUEUE] = fd;
    syncer->given++;
    sem_post(&syncer->posted);
}

bool syncer_is_idle(const struct syncer *syncer)
{
    return syncer->given == syncer->done;
}

void syncer_stop(struct syncer *syncer)
{
    sem_post(&syncer->posted);
    pthread_join(syncer->thread, nullptr);
}
