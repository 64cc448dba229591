#include "rt/host.h"
#include "tests/support/support.h"

#include <string.h>
#include <sys/stat.h>

#define CPUS "sys/devices/system/cpu/"

static void put(const char *path, const char *line)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(scratch_path(formatted("%.*s", (int)(slash - path), path)), 0700);
    scratch_file(path, formatted("%s\n", line));
}

START_TEST(each_flaw_gets_a_remedy_and_a_tuned_host_none)
{
    const bool tuned = _i;
    put("proc/sys/kernel/version", tuned ? "#1 SMP PREEMPT_RT Debian" : "#1 SMP PREEMPT_DYNAMIC Debian");
    put(CPUS "isolated", tuned ? "1,3-7" : "");
    put(CPUS "cpu3/topology/thread_siblings_list", "3,7");
    put("proc/irq/9/effective_affinity_list", tuned ? "0" : "2-3");
    put("sys/devices/virtual/workqueue/cpumask", tuned ? "ff,00000005" : "00,0000000f");
    put(CPUS "cpu3/cpufreq/scaling_governor", tuned ? "performance" : "powersave");
    put(CPUS "cpu3/cpuidle/state0/latency", "0");
    put(CPUS "cpu3/cpuidle/state1/latency", "133");
    if (tuned)
        put("dev/cpu_dma_latency", "");
    put("sys/devices/system/clocksource/clocksource0/current_clocksource", tuned ? "tsc" : "hpet");
    put("proc/sys/kernel/sched_rt_runtime_us", tuned ? "-1" : "500000");
    put("proc/sys/kernel/sched_rt_period_us", "1000000");

    struct host_finding findings[HOST_FINDINGS];
    host_inspect(scratch_path("."), 3, findings);
    for (size_t i = 0; i < HOST_FINDINGS; i++)
        ck_assert_msg((findings[i].remedy == nullptr) == tuned, "%s: %s", findings[i].topic,
                      findings[i].fact);
    const cpu_set_t isolated = host_isolated_cpus(scratch_path("."));
    ck_assert_int_eq(CPU_COUNT(&isolated), tuned ? 6 : 0);
}
END_TEST

START_TEST(work_queues_are_found_on_any_cpu)
{
    put("sys/devices/virtual/workqueue/cpumask", "02,80000000,00000001");
    for (int cpu = 0; cpu < 100; cpu++) {
        struct host_finding findings[HOST_FINDINGS];
        host_inspect(scratch_path("."), cpu, findings);
        ck_assert_str_eq(findings[4].topic, "workers");
        ck_assert_int_eq(findings[4].remedy != nullptr, cpu == 0 || cpu == 63 || cpu == 65);
    }
}
END_TEST

static const struct {
    const char *disk, *network;
    unsigned allowed;
    int chosen;
} loads[] = {
    {"0,0,0,0", "0,0,0,0", 0b1111, 3},
    {"0,0,0,900", "0,0,0,0", 0b1111, 3},
    {"0,0,0,90000", "0,0,0,0", 0b1111, 2},
    {"0,0,0,90000", "0,0,5000000000,0", 0b1111, 1},
    {"50000,60000,70000,90000", "0,0,0,0", 0b1111, 3},
    {"0,0,80000,90000", "0,0,0,0", 0b1100, 3},
    {"0,90000,0,0", "0,0,0,0", 0b0011, 0},
};

START_TEST(the_tick_avoids_a_cpu_that_devices_interrupt)
{
    put("sys/kernel/irq/36/per_cpu_count", loads[_i].disk);
    put("sys/kernel/irq/41/per_cpu_count", loads[_i].network);
    cpu_set_t cpus = {};
    for (size_t cpu = 0; cpu < 4; cpu++)
        if (loads[_i].allowed >> cpu & 1)
            CPU_SET(cpu, &cpus);
    ck_assert_int_eq(host_quiet_cpu(scratch_path("."), &cpus), loads[_i].chosen);
}
END_TEST

SUITE(host)
{
    tcase_add_loop_test(tests, the_tick_avoids_a_cpu_that_devices_interrupt, 0, sizeof loads / sizeof *loads);
    tcase_add_loop_test(tests, each_flaw_gets_a_remedy_and_a_tuned_host_none, 0, 2);
    tcase_add_test(tests, work_queues_are_found_on_any_cpu);
}
