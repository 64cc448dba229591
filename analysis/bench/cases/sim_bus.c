/* What the simulated bus adds to each tick of `sim`. */
#include "io/can/sim_bus.h"

#include "analysis/bench/bench.h"
#include "rt/clock.h"

constexpr int TICKS = 1000;
constexpr int FRAMES_PER_TICK = 3;

struct wire {
    struct link *plant, *ecu;
    int64_t now_ns;
    struct timed_frame heard[FRAMES_PER_TICK];
};

static void idle_ticks(void *context)
{
    struct wire *wire = context;
    for (int tick = 0; tick < TICKS; tick++, wire->now_ns += NS_PER_MS) {
        link_receive(wire->plant, wire->now_ns, wire->heard, FRAMES_PER_TICK);
        link_flush(wire->plant);
    }
}

static void busy_ticks(void *context)
{
    static const struct canfd_frame frames[FRAMES_PER_TICK] = {
        {.can_id = 0x200, .len = 8}, {.can_id = 0x201, .len = 8}, {.can_id = 0x202, .len = 8}};
    struct wire *wire = context;
    for (int tick = 0; tick < TICKS; tick++, wire->now_ns += NS_PER_MS) {
        link_receive(wire->plant, wire->now_ns, wire->heard, FRAMES_PER_TICK);
        for (size_t i = 0; i < FRAMES_PER_TICK; i++)
            link_send(wire->plant, wire->now_ns, &frames[i]);
        link_flush(wire->plant);
        link_receive(wire->ecu, wire->now_ns, wire->heard, FRAMES_PER_TICK);
    }
}

bool sim_bus_bench(struct bench *bench);
bool sim_bus_bench(struct bench *bench)
{
    const struct link_config config = {.bus_name = "bench", .bitrate_bps = 500e3};
    struct arena arena = {};
    struct sim_bus *bus = sim_bus_new(&config, &arena);
    struct wire wire = {.plant = sim_bus_attach(bus, &config), .ecu = sim_bus_attach(bus, &config)};
    bench_report(bench, "simulated bus, idle tick", bench_best_ns(idle_ticks, &wire) / TICKS, 0);
    bench_report(bench, "simulated bus, a frame sent, confirmed and received",
                 bench_best_ns(busy_ticks, &wire) / (TICKS * FRAMES_PER_TICK), 0);
    arena_free(&arena);
    return true;
}
