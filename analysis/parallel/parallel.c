#include "analysis/parallel/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct crew {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t started;
};

size_t parallel_core_count(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
}

static void *take_work(void *context)
{
    struct crew *crew = context;
    for (size_t index; (index = crew->started++) < crew->count;)
        crew->work(crew->context, index);
    return nullptr;
}

void parallel_for(size_t count, size_t thread_count, void (*work)(void *context, size_t index), void *context)
{
    struct crew crew = {work, context, count, 0};
    pthread_t threads[CPU_SETSIZE];
    size_t others = 0;
    while (others + 1 < thread_count && others + 1 < count && others < CPU_SETSIZE &&
           pthread_create(&threads[others], nullptr, take_work, &crew) == 0)
        others++;
    take_work(&crew);
    while (others > 0)
        pthread_join(threads[--others], nullptr);
}
