#include "rt/loop.h"

enum {
    LEAST_MARGIN_NS = 5000,
    GREATEST_MARGIN_NS = 120000,
    /* The margin settles where one wake-up in RISE / FALL comes too late. */
    MARGIN_RISE_NS = 10000,
    MARGIN_FALL_NS = 5,
};

struct loop {
    const struct rt_loop_config *config;
    const struct rt_clock *clock;
    struct rt_timing *timing;
    int64_t anchor_ns; /* the clock's time at which tick 0 counts as due */
    int64_t margin_ns;
    int64_t next_sending_index;
    struct rt_tick tick;
};

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The kernel throttles a real-time thread at 95 % of a core, so a short period keeps room for the tick. */
int64_t rt_loop_margin_limit_ns(int64_t period_ns)
{
    return least(GREATEST_MARGIN_NS, period_ns * 6 / 10);
}

static int64_t read_clock(const struct loop *loop)
{
    return loop->clock->now_ns(loop->clock->context);
}

static void adapt_margin(struct loop *loop, bool woke_late)
{
    const int64_t wanted_ns = loop->margin_ns + (woke_late ? MARGIN_RISE_NS : -MARGIN_FALL_NS);
    if (!loop->config->spin_ns)
        loop->margin_ns =
            least(greatest(wanted_ns, LEAST_MARGIN_NS), rt_loop_margin_limit_ns(loop->config->period_ns));
    atomic_store_explicit(&loop->timing->margin_ns, loop->margin_ns, memory_order_relaxed);
}

/* Returns the time of release. */
static int64_t await_deadline(struct loop *loop, int64_t now_ns, int64_t deadline_ns)
{
    if (now_ns < deadline_ns - loop->margin_ns) {
        loop->clock->sleep_until(loop->clock->context, deadline_ns - loop->margin_ns);
        now_ns = read_clock(loop);
        adapt_margin(loop, now_ns > deadline_ns);
        if (loop->config->warm_up && now_ns < deadline_ns)
            loop->config->warm_up(loop->config->context, deadline_ns);
    }
    while (now_ns < deadline_ns)
        now_ns = read_clock(loop);
    return now_ns;
}

static void prepare_tick(struct loop *loop, int64_t release_ns, int64_t lateness_ns)
{
    const int64_t period_ns = loop->config->period_ns;
    struct rt_tick *tick = &loop->tick;
    tick->stall_ns = lateness_ns > loop->config->max_lateness_ns ? lateness_ns : 0;
    if (tick->stall_ns) {
        const int64_t lost_ns =
            release_ns - loop->anchor_ns - greatest(tick->index * period_ns, tick->now_ns);
        loop->anchor_ns += lost_ns - lost_ns % period_ns;
    }
    tick->now_ns = release_ns - loop->anchor_ns;

    /* The goal is fixed when a catch-up begins: a host too slow ever to reach the present still sends. */
    if (tick->index > loop->next_sending_index)
        loop->next_sending_index = tick->now_ns / period_ns;
    tick->send = tick->index == loop->next_sending_index;
}

static void record_tick(struct loop *loop, int64_t lateness_ns, int64_t duration_ns)
{
    struct rt_timing *timing = loop->timing;
    histogram_add(&timing->release_jitter, lateness_ns);
    histogram_add(&timing->tick_time, duration_ns);
    counter_add(&timing->late_ticks, lateness_ns > loop->config->period_ns);
    if (loop->tick.stall_ns) {
        timing->last_stall_ns = lateness_ns;
        timing->stalls++;
    }
    counter_add(&timing->ticks, 1);
}

/* The kernel's own timer fires near whole milliseconds, and would hit a deadline there again and again. The
 * phase still varies, so that two loops on one CPU seldom meet. */
static int64_t first_deadline_ns(int64_t now_ns, int64_t period_ns)
{
    const int64_t phase_ns = now_ns % period_ns;
    return now_ns - phase_ns + period_ns + period_ns * 3 / 10 + phase_ns / 2;
}

void rt_loop_run(const struct rt_loop_config *config, struct rt_timing *timing, const atomic_bool *stop)
{
    struct loop loop = {
        .config = config,
        .clock = config->clock ? config->clock : &rt_monotonic_clock,
        .timing = timing,
        .margin_ns = config->spin_ns ? config->spin_ns : rt_loop_margin_limit_ns(config->period_ns),
        .next_sending_index = -1,
    };
    int64_t now_ns = read_clock(&loop);
    loop.anchor_ns = first_deadline_ns(now_ns, config->period_ns);

    for (bool going = true; going && !atomic_load_explicit(stop, memory_order_relaxed); loop.tick.index++) {
        const int64_t deadline_ns = loop.anchor_ns + loop.tick.index * config->period_ns;
        const int64_t release_ns = await_deadline(&loop, now_ns, deadline_ns);
        prepare_tick(&loop, release_ns, release_ns - deadline_ns);
        going = config->tick(config->context, &loop.tick);
        now_ns = read_clock(&loop);
        record_tick(&loop, release_ns - deadline_ns, now_ns - release_ns);
    }
}
