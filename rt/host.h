/* What in this host's set-up bears on real time. `root` goes before /proc and /sys: "" for the host. */
#pragma once

#include <sched.h>
#include <stddef.h>

struct host_finding {
    const char *topic;
    char fact[160];
    const char *remedy; /* nullptr if all is well */
};

enum { HOST_FINDINGS = 9 };

/* For a loop on `cpu`. */
void host_inspect(const char *root, int cpu, struct host_finding findings[HOST_FINDINGS]);

cpu_set_t host_isolated_cpus(const char *root);

/* The last of `cpus` that devices don't interrupt much more than the others. An ordinary kernel finishes a
 * disk's writes on the CPU that the disk interrupts, for milliseconds on end. */
int host_quiet_cpu(const char *root, const cpu_set_t *cpus);
