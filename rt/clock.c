#include "rt/clock.h"

#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <time.h>

int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t seconds_to_ns(double seconds)
{
    return llround(fmin(seconds, 1e9) * NS_PER_S);
}

void sleep_until_ns(int64_t monotonic_time_ns)
{
    const struct timespec until = {monotonic_time_ns / NS_PER_S, monotonic_time_ns % NS_PER_S};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr) == EINTR)
        continue;
}

static int64_t read_monotonic(void *)
{
    return monotonic_ns();
}

static void sleep_monotonic(void *, int64_t time_ns)
{
    sleep_until_ns(time_ns);
}

const struct rt_clock rt_monotonic_clock = {read_monotonic, sleep_monotonic, nullptr};
