#include "rt/loop.h"
#include "tests/support/support.h"

enum { TICKS = 200, STALLED_TICK = 100, READ_NS = 20 };

/* A host on which each reading of the clock, each wake-up and each tick takes a set time. */
struct host {
    int64_t period_ns, max_lateness_ns, spin_ns;
    int64_t wake_latency_ns, tick_ns, stall_ns;
    int64_t tick_count, warm_ups;
    int64_t now_ns, slept_ns;
    struct rt_tick seen[TICKS];
    int64_t released_ns[TICKS];
    struct rt_timing timing;
};

static int64_t host_now(void *context)
{
    struct host *host = context;
    return host->now_ns += READ_NS;
}

static void host_sleep(void *context, int64_t time_ns)
{
    struct host *host = context;
    ck_assert(time_ns >= host->now_ns);
    host->slept_ns += time_ns + host->wake_latency_ns - host->now_ns;
    host->now_ns = time_ns + host->wake_latency_ns;
    if (host->stall_ns && host->timing.ticks == STALLED_TICK)
        host->now_ns = host->released_ns[STALLED_TICK - 1] + host->period_ns + host->stall_ns + 2 * READ_NS;
}

static bool host_tick(void *context, const struct rt_tick *tick)
{
    struct host *host = context;
    host->seen[tick->index % TICKS] = *tick;
    host->released_ns[tick->index % TICKS] = host->now_ns;
    host->now_ns += host->tick_ns;
    return tick->index + 1 < host->tick_count;
}

static void host_warm_up(void *context, int64_t deadline_ns)
{
    struct host *host = context;
    ck_assert(deadline_ns > host->now_ns);
    host->now_ns = deadline_ns - READ_NS;
    host->warm_ups++;
}

static void run_on(struct host *host)
{
    host->period_ns = host->period_ns ? host->period_ns : NS_PER_MS;
    host->max_lateness_ns = 10 * NS_PER_MS;
    host->tick_count = host->tick_count ? host->tick_count : TICKS;
    const struct rt_clock clock = {host_now, host_sleep, host};
    const struct rt_loop_config config = {host->period_ns, host->max_lateness_ns, host_tick,    host,
                                          &clock,          host_warm_up,          host->spin_ns};
    const atomic_bool stop = false;
    rt_loop_run(&config, &host->timing, &stop);
}

static int count_silent(const struct host *host)
{
    int count = 0;
    for (size_t i = 0; i < TICKS; i++)
        count += !host->seen[i].send;
    return count;
}

START_TEST(spinning_hides_the_wake_up_latency)
{
    struct host host = {.wake_latency_ns = 70 * NS_PER_US, .tick_ns = 10 * NS_PER_US};
    run_on(&host);
    ck_assert(host.timing.ticks == TICKS && host.timing.late_ticks == 0 && count_silent(&host) == 0);
    ck_assert(host.timing.release_jitter.max_ns < READ_NS);
    assert_near((double)(host.released_ns[TICKS - 1] - host.released_ns[0]), (TICKS - 1) * 1e6, READ_NS);
    assert_near((double)host.timing.tick_time.max_ns, 10e3, READ_NS);
}
END_TEST

START_TEST(warming_up_never_delays_a_tick)
{
    struct host host = {.wake_latency_ns = _i * 10 * NS_PER_US};
    run_on(&host);
    ck_assert(host.timing.release_jitter.max_ns < READ_NS);
    ck_assert_int_eq(host.warm_ups, TICKS);
}
END_TEST

START_TEST(a_late_wake_up_brings_no_warming_up)
{
    struct host host = {.wake_latency_ns = rt_loop_margin_limit_ns(NS_PER_MS)};
    run_on(&host);
    ck_assert(host.timing.ticks == TICKS && host.warm_ups == 0);
}
END_TEST

static const struct {
    int64_t stall_us;
    unsigned late_ticks, stalls;
    int silent_ticks;
} drills[] = {{500, 0, 0, 0}, {3000, 3, 0, 3}, {9500, 9, 0, 9}, {50000, 1, 1, 0}, {5000000, 1, 1, 0}};

START_TEST(a_stall_is_counted_and_brings_no_burst)
{
    struct host host = {.tick_ns = 5 * NS_PER_US, .stall_ns = drills[_i].stall_us * NS_PER_US};
    run_on(&host);
    ck_assert_uint_eq(host.timing.late_ticks, drills[_i].late_ticks);
    ck_assert_uint_eq(host.timing.stalls, drills[_i].stalls);
    ck_assert_int_eq(count_silent(&host), drills[_i].silent_ticks);
    ck_assert_int_eq(host.seen[STALLED_TICK].stall_ns > 0, drills[_i].stalls);

    int64_t last_sent_ns = -NS_PER_S;
    for (int64_t i = 0; i < TICKS; i++) {
        ck_assert(host.seen[i].index == i && host.seen[i].now_ns >= i * NS_PER_MS);
        ck_assert(i == 0 || host.seen[i].now_ns > host.seen[i - 1].now_ns);
        if (!host.seen[i].send)
            continue;
        ck_assert(host.released_ns[i] - last_sent_ns > NS_PER_MS / 3);
        last_sent_ns = host.released_ns[i];
    }
    /* Only a long stall moves the deadlines. */
    assert_near((double)(host.released_ns[TICKS - 1] - host.released_ns[0]),
                (TICKS - 1) * 1e6 + (drills[_i].stalls ? (double)host.stall_ns : 0), 5 * READ_NS);
}
END_TEST

START_TEST(a_host_that_never_catches_up_still_sends_and_stalls)
{
    struct host host = {.tick_ns = 1500 * NS_PER_US};
    run_on(&host);
    ck_assert(host.timing.stalls > 0);
    int silent_in_a_row = 0;
    for (size_t i = 1; i < TICKS; i++) {
        silent_in_a_row = host.seen[i].send ? 0 : silent_in_a_row + 1;
        ck_assert(silent_in_a_row <= 10 && host.seen[i].now_ns >= host.seen[i - 1].now_ns);
    }
}
END_TEST

START_TEST(the_margin_follows_the_latency)
{
    struct host host = {.wake_latency_ns = 20 * NS_PER_US, .tick_count = 40000};
    run_on(&host);
    assert_near((double)host.timing.margin_ns, 25e3, 6e3);
    ck_assert(histogram_quantile_ns(&host.timing.release_jitter, 0.999) < READ_NS);
}
END_TEST

START_TEST(a_fixed_spin_hides_a_long_latency)
{
    struct host host = {.spin_ns = 800 * NS_PER_US, .wake_latency_ns = 700 * NS_PER_US};
    run_on(&host);
    ck_assert(host.timing.margin_ns == host.spin_ns && host.timing.release_jitter.max_ns < READ_NS);
}
END_TEST

START_TEST(the_margin_is_bounded_at_ten_kilohertz)
{
    struct host host = {.period_ns = 100 * NS_PER_US, .tick_ns = 10 * NS_PER_US};
    run_on(&host);
    ck_assert((double)host.slept_ns > 0.25 * (double)host.now_ns);

    struct host slow = {.period_ns = 100 * NS_PER_US, .wake_latency_ns = 80 * NS_PER_US};
    run_on(&slow);
    ck_assert(slow.timing.margin_ns == 60 * NS_PER_US);
}
END_TEST

START_TEST(quantiles_are_never_understated_and_good_to_three_percent)
{
    static struct histogram histogram;
    ck_assert(histogram_quantile_ns(&histogram, 0.5) == 0);
    for (int64_t ns = 1; ns <= 100000; ns++)
        histogram_add(&histogram, ns);
    for (int permille = 1; permille <= 1000; permille++) {
        const int64_t got_ns = histogram_quantile_ns(&histogram, permille / 1000.0);
        ck_assert(got_ns >= permille * 100 && got_ns <= permille * 100 + permille * 100 / 32 + 1);
    }
    ck_assert(histogram_count_below(&histogram, 1024) == 1023);
    histogram_add(&histogram, 3600 * NS_PER_S);
    ck_assert(histogram_quantile_ns(&histogram, 1) == 3600 * NS_PER_S);
}
END_TEST

SUITE(loop)
{
    tcase_add_test(tests, spinning_hides_the_wake_up_latency);
    tcase_add_loop_test(tests, warming_up_never_delays_a_tick, 0, 12);
    tcase_add_test(tests, a_late_wake_up_brings_no_warming_up);
    tcase_add_loop_test(tests, a_stall_is_counted_and_brings_no_burst, 0, sizeof drills / sizeof *drills);
    tcase_add_test(tests, a_host_that_never_catches_up_still_sends_and_stalls);
    tcase_add_test(tests, the_margin_follows_the_latency);
    tcase_add_test(tests, a_fixed_spin_hides_a_long_latency);
    tcase_add_test(tests, the_margin_is_bounded_at_ten_kilohertz);
    tcase_add_test(tests, quantiles_are_never_understated_and_good_to_three_percent);
}
