#include "rt/host.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CPU_FOLDER "%s/sys/devices/system/cpu/"

struct line {
    char text[4096]; /* a file of /sys holds one page at most */
};

/* A file's first line; empty if there is no such file. */
[[gnu::format(printf, 1, 2)]] static struct line first_line(const char *path_format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);

    struct line line = {""};
    FILE *file = fopen(path, "re");
    if (!file)
        return line;
    if (fgets(line.text, sizeof line.text, file))
        *strchrnul(line.text, '\n') = '\0';
    fclose(file);
    return line;
}

/* The kernel's `0-2,5`. */
static cpu_set_t parse_cpu_list(struct line list)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (char *at = list.text; *at >= '0' && *at <= '9'; at += *at == ',') {
        const size_t first = strtoul(at, &at, 10);
        const size_t last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
        for (size_t cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, &cpus);
    }
    return cpus;
}

cpu_set_t host_isolated_cpus(const char *root)
{
    return parse_cpu_list(first_line(CPU_FOLDER "isolated", root));
}

static glob_t paths_of_interrupts(const char *root, const char *folder, const char *name)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s%s/*/%s", root, folder, name);
    glob_t paths = {};
    glob(pattern, 0, nullptr, &paths);
    return paths;
}

static void count_interrupts(const char *root, double counts[CPU_SETSIZE])
{
    glob_t paths = paths_of_interrupts(root, "/sys/kernel/irq", "per_cpu_count");
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct line line = first_line("%s", paths.gl_pathv[i]);
        char *rest = line.text;
        for (size_t cpu = 0; rest && cpu < CPU_SETSIZE; cpu++)
            counts[cpu] += strtod(strsep(&rest, ","), nullptr);
    }
    globfree(&paths);
}

int host_quiet_cpu(const char *root, const cpu_set_t *cpus)
{
    /* Only a clear difference counts, so that programs started one after another choose alike. */
    constexpr double BUSY_RATIO = 2;
    constexpr double FEW = 1000;
    double counts[CPU_SETSIZE] = {}, fewest = INFINITY;
    count_interrupts(root, counts);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, cpus))
            fewest = fmin(fewest, counts[cpu]);
    size_t cpu = CPU_SETSIZE - 1;
    while (cpu > 0 && (!CPU_ISSET(cpu, cpus) || counts[cpu] > BUSY_RATIO * fewest + FEW))
        cpu--;
    return (int)cpu;
}

[[gnu::format(printf, 4, 5)]] static struct host_finding
finding(const char *topic, bool good, const char *remedy, const char *fact_format, ...)
{
    struct host_finding result = {.topic = topic, .remedy = good ? nullptr : remedy};
    va_list arguments;
    va_start(arguments, fact_format);
    vsnprintf(result.fact, sizeof result.fact, fact_format, arguments);
    va_end(arguments);
    return result;
}

static struct host_finding inspect_kernel(const char *root)
{
    const bool preempt_rt = strstr(first_line("%s/proc/sys/kernel/version", root).text, "PREEMPT_RT");
    return finding("kernel", preempt_rt, "install a PREEMPT_RT kernel (Debian: linux-image-rt-amd64)",
                   "%s, %s PREEMPT_RT", first_line("%s/proc/sys/kernel/osrelease", root).text,
                   preempt_rt ? "with" : "without");
}

static struct host_finding inspect_isolation(const char *root, int cpu)
{
    const cpu_set_t cpus = host_isolated_cpus(root);
    const bool isolated = CPU_ISSET((size_t)cpu, &cpus);
    return finding("isolation", isolated,
                   "name a CPU other than 0 under isolcpus= on the kernel's command line, and run on that",
                   "CPU %d is %s", cpu, isolated ? "isolated" : "shared with other programs");
}

static struct host_finding inspect_siblings(const char *root, int cpu)
{
    const struct line list = first_line(CPU_FOLDER "cpu%d/topology/thread_siblings_list", root, cpu);
    cpu_set_t siblings = parse_cpu_list(list);
    const cpu_set_t isolated = host_isolated_cpus(root);
    CPU_OR(&siblings, &siblings, &isolated);
    CPU_CLR((size_t)cpu, &siblings);
    const bool alone =
        CPU_COUNT(&siblings) == CPU_COUNT(&isolated) - (CPU_ISSET((size_t)cpu, &isolated) != 0);
    return finding("core", alone, "boot with nosmt, or isolate both CPUs", "%s%s",
                   alone ? "no busy hyper-thread beside it" : "one core carries CPUs ",
                   alone ? "" : list.text);
}

static struct host_finding inspect_interrupts(const char *root, int cpu)
{
    glob_t paths = paths_of_interrupts(root, "/proc/irq", "effective_affinity_list");
    size_t count = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        const cpu_set_t cpus = parse_cpu_list(first_line("%s", paths.gl_pathv[i]));
        count += CPU_ISSET((size_t)cpu, &cpus) != 0;
    }
    globfree(&paths);
    return finding("interrupts", count == 0, "list the other CPUs under irqaffinity=, and stop irqbalance",
                   "%zu routed to CPU %d", count, cpu);
}

/* The kernel's `ff,00000008`. */
static bool mask_has_cpu(struct line mask, int cpu)
{
    for (int word = 0; word < cpu / 32; word++) {
        char *comma = strrchr(mask.text, ',');
        *(comma ? comma : mask.text) = '\0';
    }
    const char *comma = strrchr(mask.text, ',');
    return strtoul(comma ? comma + 1 : mask.text, nullptr, 16) >> cpu % 32 & 1;
}

/* Without PREEMPT_RT, those that finish a disk's writes keep a CPU for milliseconds. */
static struct host_finding inspect_workers(const char *root, int cpu)
{
    const bool allowed = mask_has_cpu(first_line("%s/sys/devices/virtual/workqueue/cpumask", root), cpu);
    return finding("workers", !allowed,
                   "isolate it, or write the other CPUs' mask to /sys/devices/virtual/workqueue/cpumask",
                   "the kernel's work queues %s CPU %d", allowed ? "may use" : "keep off", cpu);
}

static struct host_finding inspect_governor(const char *root, int cpu)
{
    const struct line governor = first_line(CPU_FOLDER "cpu%d/cpufreq/scaling_governor", root, cpu);
    const bool scaled = governor.text[0];
    return finding("frequency", !scaled || strcmp(governor.text, "performance") == 0,
                   "boot with cpufreq.default_governor=performance", "%s%s",
                   scaled ? "governor " : "not scaled by this kernel", governor.text);
}

static struct host_finding inspect_sleep(const char *root, int cpu)
{
    enum { HARMLESS_US = 10 };
    long deepest_us = 0;
    for (int state = 0;; state++) {
        const struct line latency = first_line(CPU_FOLDER "cpu%d/cpuidle/state%d/latency", root, cpu, state);
        if (!latency.text[0])
            break;
        deepest_us = strtol(latency.text, nullptr, 10);
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/dev/cpu_dma_latency", root);
    const bool held = access(path, W_OK) == 0;
    return finding("idle states", held || deepest_us <= HARMLESS_US,
                   "join the group vplant, which may write /dev/cpu_dma_latency, or run as a service",
                   "the deepest takes %ld us to leave%s", deepest_us, held ? "; held off during a run" : "");
}

static struct host_finding inspect_clock(const char *root)
{
    const struct line source =
        first_line("%s/sys/devices/system/clocksource/clocksource0/current_clocksource", root);
    const bool slow = strcmp(source.text, "hpet") == 0 || strcmp(source.text, "acpi_pm") == 0 ||
                      strcmp(source.text, "jiffies") == 0;
    return finding("clock", !slow, "this source is slow to read; dmesg says why the kernel gave up the TSC",
                   "%s", source.text[0] ? source.text : "unknown");
}

static struct host_finding inspect_throttling(const char *root)
{
    const double runtime_us =
        strtod(first_line("%s/proc/sys/kernel/sched_rt_runtime_us", root).text, nullptr);
    const double period_us = strtod(first_line("%s/proc/sys/kernel/sched_rt_period_us", root).text, nullptr);
    const double share = runtime_us < 0 || period_us <= 0 ? 1 : runtime_us / period_us;
    return finding("throttling", share >= 0.9, "sysctl kernel.sched_rt_runtime_us=950000",
                   "real-time threads may use %.0f %% of a CPU", 100 * share);
}

void host_inspect(const char *root, int cpu, struct host_finding findings[HOST_FINDINGS])
{
    const struct host_finding all[HOST_FINDINGS] = {
        inspect_kernel(root),          inspect_isolation(root, cpu), inspect_siblings(root, cpu),
        inspect_interrupts(root, cpu), inspect_workers(root, cpu),   inspect_governor(root, cpu),
        inspect_sleep(root, cpu),      inspect_clock(root),          inspect_throttling(root),
    };
    memcpy(findings, all, sizeof all);
}
