/* One step inside the real loop, whose sleep lets the caches go cold. The clock's two readings are in it. */
#include "rt/loop.h"

#include "analysis/bench/bench.h"
#include "io/run/run.h"

constexpr int TICKS = 2000;

static bool step(void *context, const struct rt_tick *tick)
{
    const struct run *run = context;
    run->inputs->steering_angle_rad = (double)tick->index / TICKS;
    plant_step(run->model, run->inputs, run->plant);
    return tick->index + 1 < TICKS;
}

static bool time_car(struct bench *bench, const char *car)
{
    struct arena *arena = &bench->load->arena;
    const char *vehicle = arena_printf(arena, "vehicle=" SHIPPED_PREFIX "vehicles/%s.yaml", car);
    struct run *run = run_load_default(bench->load, NAMES(vehicle, "start.speed=100km/h"));
    if (!run)
        return false;
    struct rt_timing *timing = ARENA_NEW(arena, struct rt_timing, 1);
    const struct rt_loop_config loop = {
        .period_ns = run->step_ns, .max_lateness_ns = NS_PER_S, .tick = step, .context = run};
    const atomic_bool stop = false;
    rt_loop_run(&loop, timing, &stop);
    bench_report(bench, arena_printf(arena, "%s: step in the 1 ms loop, median", car),
                 (double)histogram_quantile_ns(&timing->tick_time, 0.5), 0);
    bench_report(bench, arena_printf(arena, "%s: step in the 1 ms loop, p99", car),
                 (double)histogram_quantile_ns(&timing->tick_time, 0.99), 0);
    return true;
}

bool loop_bench(struct bench *bench);
bool loop_bench(struct bench *bench)
{
    return time_car(bench, "sedan-7dof") && time_car(bench, "sedan");
}
