#include "analysis/closed_loop/reference.h"
#include "io/can/transport/transport.h"
#include "rt/clock.h"
#include "tests/support/support.h"

#include <string.h>

enum { TICKS = 1500 };

struct bench {
    struct load load;
    struct run *run;
    struct offline offline;
    struct plant_state *understudy;
};

/* ABS at work, on noisy sensors, with faults on a signal and on a message. */
static void open_bench(struct bench *bench)
{
    const char *const overrides[] = {
        "events=[{at: 0.2 s, set: {input.brake_pedal: 1, input.steering_angle: 30 deg}},"
        " {at: 0.6 s, fault: {target: can.chassis.Inertial.YawRate, kind: noise, amount: 0.01 rad/s}},"
        " {at: 0.9 s, fault: {target: can.chassis.Driver, kind: delay, amount: 15 ms}}]",
        nullptr};
    bench->run = run_load(&bench->load, &(struct run_request){SHIPPED_PREFIX "demo-service.yaml", overrides});
    ck_assert_msg(bench->run, "%s", bench->load.problem.text);
    bench->offline = offline_new(bench->run);
    ck_assert(reference_ecu_join(&bench->offline));
    bench->understudy = ARENA_NEW(&bench->load.arena, struct plant_state, 1);
}

START_TEST(a_rehearsed_run_is_the_same_run)
{
    static struct bench plain, rehearsed;
    open_bench(&plain);
    open_bench(&rehearsed);
    const struct state_list *ours = &rehearsed.run->state, *theirs = &plain.run->state;
    char *before = arena_alloc(&plain.load.arena, ours->total_bytes, 1);
    char *after = arena_alloc(&plain.load.arena, theirs->total_bytes, 1);
    for (int64_t tick = 0; tick < TICKS; tick++) {
        state_save(ours, before);
        run_rehearse(rehearsed.run, rehearsed.understudy, INT64_MAX);
        state_save(ours, after);
        ck_assert_msg(memcmp(before, after, ours->total_bytes) == 0, "changed before tick %d", (int)tick);
        offline_run(&plain.offline, tick);
        offline_run(&rehearsed.offline, tick);
    }
    for (size_t i = 0; i < plain.run->signals.count; i++)
        ck_assert_mem_eq(plain.run->signals.signals[i]->value, rehearsed.run->signals.signals[i]->value,
                         sizeof(double));
    ck_assert_uint_eq(rehearsed.understudy->tick, rehearsed.run->plant->tick);
    ck_assert_double_lt(rehearsed.run->plant->body.speed_mps, 22);
}
END_TEST

static int link_warm_ups;

static void count_warm_up(struct transport *)
{
    link_warm_ups++;
}

START_TEST(what_might_delay_the_tick_is_left_out)
{
    static struct bench bench;
    static const struct transport_ops ops = {.warm_up = count_warm_up};
    static struct transport transport = {.ops = &ops};
    open_bench(&bench);
    run_attach(bench.run, 0, link_new(&(struct link_config){}, &transport, &bench.load.arena));
    run_rehearse(bench.run, bench.understudy, monotonic_ns() + 8 * NS_PER_US);
    ck_assert_uint_eq(bench.understudy->tick, 0);
    run_rehearse(bench.run, bench.understudy, monotonic_ns() + 40 * NS_PER_US);
    ck_assert_int_eq(link_warm_ups, 0);
    run_rehearse(bench.run, bench.understudy, INT64_MAX);
    ck_assert_int_eq(link_warm_ups, 1);
}
END_TEST

SUITE(rehearse)
{
    tcase_add_test(tests, a_rehearsed_run_is_the_same_run);
    tcase_add_test(tests, what_might_delay_the_tick_is_left_out);
}
