/* A cycle starts when the wheel speeds arrive, so the loop's delay does not depend on when the ECU was
 * switched on. Without them it runs by the clock. */
#include "ecu/ecu.h"

#include "ecu/bus.h"
#include "ecu/control/controller.h"
#include "ecu/monitor.h"

#include <stdatomic.h>

enum {
    CYCLE_TICKS = 10,
    SOONEST_CYCLE_TICKS = 4,
    OVERDUE_TICKS = 18,
    SENDING_TICKS = 4 /* for a busy link to take a cycle's frames */
};

struct ecu {
    struct calibration calibration;
    struct ecu_bus bus;
    struct readings readings;
    struct commands commands;
    struct monitor monitor;
    struct controller controller;
    int64_t tick, clock_tick; /* our own count leaves out stalls */
    int64_t cycles, cycle_tick, wheels_tick;
    uint64_t wheel_frames;
    _Atomic struct diagnosis diagnosis;
};

struct ecu *ecu_load(struct load *load, const struct node *settings, const struct node *wiring)
{
    struct ecu *ecu = ARENA_NEW(&load->arena, struct ecu, 1);
    ecu->commands.actuation = UNPOWERED;
    ecu->cycle_tick = -CYCLE_TICKS;
    return calibration_read(load, settings, &ecu->calibration) &&
                   ecu_bus_load(load, wiring, ECU_TICK_NS * 1e-9, ecu->calibration.params.timeout_s,
                                &ecu->bus)
               ? ecu
               : nullptr;
}

const struct node *ecu_find_wiring(struct load *load, const struct node *root)
{
    const struct node *can = node_get(root, "can");
    if (!can || node_is_empty(can)) {
        node_fail(load, node_nearest(root, "ecu"),
                  "the reference ECU needs a bus; add `can: " SHIPPED_PREFIX "bus/default.yaml`");
        return nullptr;
    }
    if (!(can = node_mapping_or_file(load, can)))
        return nullptr;
    const struct node *bus = can->count == 1 ? can->items[0] : node_get(can, "chassis");
    if (!bus)
        node_fail(load, can,
                  "the reference ECU joins the bus named `chassis`; give that name to one of these");
    return bus && node_expect(load, bus, NODE_MAP) && node_require(load, bus, "interface") &&
                   node_require(load, bus, "bitrate")
               ? bus
               : nullptr;
}

struct network *ecu_network(const struct ecu *ecu)
{
    return ecu->bus.network;
}

/* The time that the new wheel speeds cover. Jitter does not stretch it, but frames that never came do. */
static double sampled_interval_s(const struct ecu *ecu, uint64_t new_frames)
{
    const int64_t waited_cycles = (ecu->tick - ecu->wheels_tick + CYCLE_TICKS / 3) / CYCLE_TICKS;
    return CYCLE_S * clamp(fmax((double)new_frames, (double)waited_cycles), 1, 100);
}

static void run_cycle(struct ecu *ecu, uint64_t new_frames)
{
    const struct calibration *calibration = &ecu->calibration;
    struct controller *controller = &ecu->controller;
    struct commands *commands = &ecu->commands;
    bool invalid[SOURCE_COUNT];
    ecu_bus_read(&ecu->bus, &ecu->readings, invalid);
    const struct diagnosis diagnosis = monitor_judge(&ecu->monitor, &calibration->params, ecu->bus.receptions,
                                                     invalid, ecu->controller.plausibility.failed);
    if (diagnosis.mode == MODE_STANDBY)
        *controller = (struct controller){};
    else if (new_frames)
        controller_observe(controller, calibration, &ecu->readings, sampled_interval_s(ecu, new_frames),
                           commands);
    if (new_frames && diagnosis.mode != MODE_STANDBY && !diagnosis.blind)
        plausibility_advance(&controller->plausibility, calibration, &controller->motion, &ecu->readings,
                             &commands->actuation);

    if (diagnosis.mode == MODE_STANDBY || diagnosis.mode == MODE_FALLBACK)
        controller_release(controller, commands);
    else if (new_frames)
        controller_act(controller, calibration, &ecu->readings, diagnosis.mode == MODE_NORMAL, commands);
    else
        controller_hold(commands);
    commands->mode = diagnosis.mode;
    commands->fault = diagnosis.fault;
    commands->fault_source = diagnosis.fault == ECU_FAULT_NONE ? 0 : diagnosis.source + 1;
    ecu_bus_write(&ecu->bus, commands);
    atomic_store_explicit(&ecu->diagnosis, diagnosis, memory_order_relaxed);
}

void ecu_tick(struct ecu *ecu, int64_t now_ns)
{
    /* If the whole host has stalled, the car's frames are not overdue yet. */
    const int64_t clock_tick = now_ns / ECU_TICK_NS, passed = clock_tick - ecu->clock_tick;
    ecu->tick += passed < CYCLE_TICKS ? passed : CYCLE_TICKS;
    ecu->clock_tick = clock_tick;
    network_receive(ecu->bus.network, ecu->tick, now_ns);

    const uint64_t new_frames = ecu->bus.receptions[FROM_WHEELS]->frames - ecu->wheel_frames;
    const bool follows_wheels = ecu->wheel_frames && ecu->wheels_tick == ecu->cycle_tick;
    const int64_t wait_ticks = new_frames       ? SOONEST_CYCLE_TICKS
                               : follows_wheels ? OVERDUE_TICKS
                                                : CYCLE_TICKS;
    if (ecu->tick - ecu->cycle_tick >= wait_ticks) {
        run_cycle(ecu, new_frames);
        ecu->cycles++;
        ecu->cycle_tick = ecu->tick;
        ecu->wheel_frames += new_frames;
        ecu->wheels_tick = new_frames ? ecu->tick : ecu->wheels_tick;
    }
    /* The schedule is told the cycle's last tick, so that all of its frames are due at once. */
    if (ecu->tick - ecu->cycle_tick < SENDING_TICKS)
        network_send(ecu->bus.network, ecu->cycles * CYCLE_TICKS - 1, now_ns);
}

void ecu_describe_mode(const struct ecu *ecu, char *text, size_t size)
{
    static const char *const modes[] = {"standing by until the car's frames come", "in control",
                                        "without emergency braking", "fallen back to ordinary brakes"};
    static const char *const faults[] = {"",
                                         "has timed out",
                                         "has a wrong checksum",
                                         "has a wrong counter",
                                         "is too short",
                                         "marks a signal as invalid",
                                         "is implausible"};
    const struct diagnosis diagnosis = atomic_load_explicit(&ecu->diagnosis, memory_order_relaxed);
    if (diagnosis.fault == ECU_FAULT_NONE)
        snprintf(text, size, "%s", modes[diagnosis.mode]);
    else
        snprintf(text, size, "%s: %s %s", modes[diagnosis.mode], source_names[diagnosis.source],
                 faults[diagnosis.fault]);
}
