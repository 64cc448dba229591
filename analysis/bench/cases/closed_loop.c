/* A whole tick of `sim` with the shipped sedan in a turn: alone, and with the default bus and the reference
 * ECU. */
#include "analysis/bench/bench.h"
#include "analysis/closed_loop/reference.h"

constexpr int TICKS = 2000;

static void run_ticks(void *context)
{
    const struct offline *offline = context;
    offline_run(offline, offline->run->progress->tick + TICKS - 1);
}

static bool time_tick(struct load *load, bool with_ecu, double *ns)
{
    const struct run_request request = {
        SHIPPED_PREFIX "demo-service.yaml",
        NAMES("driver={speed: 100 km/h, path: {radius: 200 m}}", with_ecu ? nullptr : "can=")};
    struct run *run = run_load(load, &request);
    if (!run)
        return false;
    struct offline offline = offline_new(run);
    if (with_ecu && !reference_ecu_join(&offline))
        return false;
    *ns = bench_best_ns(run_ticks, &offline) / TICKS;
    return true;
}

bool closed_loop_bench(struct bench *bench);
bool closed_loop_bench(struct bench *bench)
{
    double alone_ns, closed_ns;
    if (!time_tick(bench->load, false, &alone_ns) || !time_tick(bench->load, true, &closed_ns))
        return false;
    bench_report(bench, "tick of the sedan, its driver, the bus and the reference ECU", closed_ns, 0);
    bench_report(bench, "of that, the ECU and both ends of its frames", closed_ns - alone_ns, 0);
    return true;
}
