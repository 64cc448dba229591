/* A tick of the network alone, with its frames on simulated buses: no system call is in it. */
#include "analysis/bench/bench.h"
#include "io/can/network.h"
#include "io/can/sim_bus.h"

#include <string.h>

constexpr int BUS_COUNT = 2;
constexpr int MESSAGES_PER_BUS = 100;
constexpr int SIGNALS_PER_MESSAGE = 8;
constexpr int TICK_NS = 1000000;
constexpr int TICKS_PER_CALL = 100;
constexpr int TARGET_Y = 30;

struct restbus {
    struct network *network;
    double *speed_mps;
    int64_t tick;
};

/* Synthetic, and like a chassis bus: 2.3 frames a tick fill 62 % of 500 kbit/s. */
static const char *synthetic_dbc(struct arena *arena)
{
    const char *text = "";
    for (int id = 0; id < MESSAGES_PER_BUS; id++) {
        const char *message = arena_printf(arena, "BO_ %d M%d: 8 GATEWAY\n", id, id);
        for (int i = 0; i < SIGNALS_PER_MESSAGE; i++)
            message =
                arena_printf(arena, "%s SG_ S%d : %d|8@1+ (0.5,0) [0|100] \"km/h\" ESC\n", message, i, 8 * i);
        text = arena_printf(arena, "%s%sBA_ \"GenMsgCycleTime\" BO_ %d %d;\n", text, message, id,
                            id < 10   ? 10
                            : id < 20 ? 20
                                      : 100);
    }
    return text;
}

static const char *section(struct arena *arena, bool mapped)
{
    const char *send = "", *text = "";
    for (int id = 0; mapped && id < MESSAGES_PER_BUS; id++)
        send = arena_printf(arena,
                            "%sM%d: {checksum: {scheme: e2e_p01, data_id: %d}, signals: {S2: speed, S3: "
                            "speed, S4: 2 * speed, S5: abs(speed)}},",
                            send, id, id);
    for (int bus = 0; bus < BUS_COUNT; bus++)
        text = arena_printf(
            arena,
            "%sbus%d: {interface: can%d, bitrate: 500 kbit/s, dbc: restbus.dbc, restbus: ESC, send: {%s}}\n",
            text, bus, bus, send);
    return text;
}

static void run_ticks(void *context)
{
    struct restbus *restbus = context;
    for (int i = 0; i < TICKS_PER_CALL; i++, restbus->tick++) {
        *restbus->speed_mps = 0.1 * i;
        network_receive(restbus->network, restbus->tick, restbus->tick * TICK_NS);
        network_send(restbus->network, restbus->tick, restbus->tick * TICK_NS);
    }
}

static bool measure(struct bench *bench, const char *what, bool mapped)
{
    struct load *load = bench->load;
    struct signal_table signals = {.arena = &load->arena};
    struct state_list state = {.arena = &load->arena};
    struct restbus restbus = {.speed_mps = ARENA_NEW(&load->arena, double, 1)};
    signal_add(&signals, (struct signal){.name = "speed", .unit = "m/s", .value = restbus.speed_mps});
    const char *text = section(&load->arena, mapped);
    const struct node *can = node_parse(load, "restbus.yaml", text, strlen(text));
    if (!can || !(restbus.network = network_load(load, can, TICK_NS * 1e-9, &signals, &state)))
        return false;
    for (size_t i = 0; i < BUS_COUNT; i++) {
        const struct link_config *config = network_link_config(restbus.network, i);
        network_attach(restbus.network, i, sim_bus_attach(sim_bus_new(config, &load->arena), config));
    }
    bench_report(bench, what, bench_best_ns(run_ticks, &restbus) / TICKS_PER_CALL, TARGET_Y);
    return !network_health(restbus.network)->unsent_frames ||
           problem_set(&load->problem, "the restbus case left frames unsent");
}

bool restbus_bench(struct bench *bench);
bool restbus_bench(struct bench *bench)
{
    const char *dbc = synthetic_dbc(&bench->load->arena);
    load_provide(bench->load, "restbus.dbc", dbc, strlen(dbc));
    return measure(bench, "restbus tick, 200 messages on two buses", false) &&
           measure(bench, "the same, each with 4 mappings and a CRC", true);
}
