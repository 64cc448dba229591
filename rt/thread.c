#include "rt/thread.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STACK_BYTES = 256 * 1024 };

cpu_set_t rt_cpus_without(int cpu)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    sched_getaffinity(0, sizeof cpus, &cpus);
    if (cpu != RT_CPU_ANY && CPU_COUNT(&cpus) > 1)
        CPU_CLR((size_t)cpu, &cpus);
    return cpus;
}

int rt_thread_start(pthread_t *thread, const struct rt_thread_config *config, void *(*function)(void *),
                    void *argument)
{
    cpu_set_t cpus = rt_cpus_without(config->avoid_cpu);
    if (config->cpu != RT_CPU_ANY) {
        CPU_ZERO(&cpus);
        CPU_SET((size_t)config->cpu, &cpus);
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);
    pthread_attr_setaffinity_np(&attributes, sizeof cpus, &cpus);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(thread, &attributes, function, argument);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_attr_destroy(&attributes);
    if (!error)
        pthread_setname_np(*thread, config->name);
    return error;
}

[[gnu::noinline]] void rt_thread_touch_stack(void)
{
    char depth[STACK_BYTES / 4];
    /* Clang shrinks an array that is only stored to, even a volatile one. */
    explicit_bzero(depth, sizeof depth);
}

static int map_in_object(struct dl_phdr_info *object, size_t, void *)
{
    const uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        const uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        /* Page by page: the loader has made a part of each writable segment read-only. */
        for (uintptr_t at = start & ~(page_bytes - 1); at < start + segment->p_memsz; at += page_bytes) {
            void *page = (void *)at; // NOLINT(performance-no-int-to-ptr)
            if (!(segment->p_flags & PF_W) || madvise(page, page_bytes, MADV_POPULATE_WRITE) != 0)
                madvise(page, page_bytes, MADV_POPULATE_READ);
        }
    }
    return 0;
}

int rt_memory_lock(void)
{
    /* Under a finite limit, locking future memory would turn a later allocation into a failure. */
    const bool unlimited = setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) == 0;
    if (mlockall(MCL_CURRENT | (unlimited ? MCL_FUTURE : 0)) == 0)
        return 0;
    const int error = errno;
    dl_iterate_phdr(map_in_object, nullptr);
    return error;
}
