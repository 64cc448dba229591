#include "ecu/bus.h"

#include <math.h>
#include <string.h>

const char *const source_names[SOURCE_COUNT] = {"Driver",      "Inertial",  "BrakePressures",
                                                "WheelSpeeds", "Driveline", "Radar"};

struct row {
    const char *name;
    size_t offset;
    enum ecu_source source; /* of a reading */
};

struct wire {
    double *value;
    double invalid; /* NAN if the signal has no such code */
};

/* clang-format off */
#define READING(member) offsetof(struct readings, member)
#define COMMAND(member) .offset = offsetof(struct commands, member)
#define EACH_WHEEL(name, offset, ...) \
    {name "FL", offset, __VA_ARGS__}, {name "FR", offset + sizeof(double), __VA_ARGS__}, \
    {name "RL", offset + 2 * sizeof(double), __VA_ARGS__}, {name "RR", offset + 3 * sizeof(double), __VA_ARGS__}

static const struct row input_rows[] = {
    {"Driver.SteeringAngle", READING(steering_rad), FROM_DRIVER},
    {"Driver.MasterPressure", READING(master_pa), FROM_DRIVER},
    {"Driver.Throttle", READING(throttle), FROM_DRIVER},
    {"Inertial.YawRate", READING(yaw_rate_radps), FROM_INERTIAL},
    {"Inertial.AccelX", READING(ax_mps2), FROM_INERTIAL},
    {"Inertial.AccelY", READING(ay_mps2), FROM_INERTIAL},
    EACH_WHEEL("BrakePressures.Pressure", READING(pressure_pa), FROM_PRESSURES),
    EACH_WHEEL("WheelSpeeds.Speed", READING(wheel_mps), FROM_WHEELS),
    {"Driveline.EngineTorque", READING(engine_nm), FROM_DRIVELINE},
    {"Driveline.TorqueDemand", READING(demand_nm), FROM_DRIVELINE},
    {"Driveline.WheelTorque", READING(wheel_torque_nm), FROM_DRIVELINE},
    {"Driveline.Direction", READING(direction), FROM_DRIVELINE},
    {"Radar.Range", READING(range_m), FROM_RADAR},
    {"Radar.RangeRate", READING(range_rate_mps), FROM_RADAR},
    {"Radar.Detected", READING(lead_detected), FROM_RADAR},
};

static const struct row output_rows[] = {
    EACH_WHEEL("BrakeValves.Inlet", COMMAND(actuation.inlet)),
    EACH_WHEEL("BrakeValves.Outlet", COMMAND(actuation.outlet)),
    {"Intervention.Pump", COMMAND(actuation.pump)},
    {"Intervention.Isolation1", COMMAND(actuation.isolation[0])},
    {"Intervention.Isolation2", COMMAND(actuation.isolation[1])},
    {"Intervention.TorqueLimit", COMMAND(actuation.torque_limit_nm)},
    {"Status.Mode", COMMAND(mode)},
    {"Status.AbsActive", COMMAND(active.abs)},
    {"Status.EscActive", COMMAND(active.esc)},
    {"Status.TractionActive", COMMAND(active.traction)},
    {"Status.AebActive", COMMAND(active.aeb)},
    {"Status.Fault", COMMAND(fault)},
    {"Status.FaultSource", COMMAND(fault_source)},
    {"Status.Sideslip", COMMAND(sideslip_rad)},
    {"Status.Friction", COMMAND(friction)},
    {"Status.Speed", COMMAND(speed_mps)},
};
/* clang-format on */

static struct wire *connect_rows(struct load *load, const struct signal_table *signals,
                                 const struct row *rows, size_t count)
{
    struct wire *wires = ARENA_NEW(&load->arena, struct wire, count);
    for (size_t i = 0; i < count; i++) {
        const struct signal *signal = signal_require(
            signals, arena_printf(&load->arena, "can.chassis.%s", rows[i].name), &load->problem);
        if (!signal)
            return nullptr;
        const struct signal *invalid =
            signal->enumeration ? signal_find(signal->enumeration, "Invalid") : nullptr;
        wires[i] = (struct wire){signal->value, invalid ? *invalid->value : NAN};
    }
    return wires;
}

static struct node *read_section(struct load *load, const struct node *wiring, double timeout_s)
{
    struct node *section = node_load(load, SHIPPED_PREFIX "ecu/bus.yaml");
    struct node *own = section ? node_require(load, section, "chassis") : nullptr;
    if (!own)
        return nullptr;
    if (wiring) {
        *own = *node_combine(load, own, wiring, NAMES("interface", "bitrate", "data_bitrate"));
        own->key = "chassis";
    }
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (!node_override(load, own,
                           arena_printf(&load->arena, "receive.%s.timeout=%g s", source_names[i], timeout_s)))
            return nullptr;
    return section;
}

bool ecu_bus_load(struct load *load, const struct node *wiring, double step_s, double timeout_s,
                  struct ecu_bus *bus)
{
    struct signal_table *signals = ARENA_NEW(&load->arena, struct signal_table, 1);
    struct state_list *state = ARENA_NEW(&load->arena, struct state_list, 1);
    signals->arena = state->arena = &load->arena;
    const struct node *section = read_section(load, wiring, timeout_s);
    const size_t warning_count = load->warning_count;
    bus->network = section ? network_load(load, section, step_s, signals, state) : nullptr;
    load->warning_count = warning_count; /* the plant warns of the same bus */
    if (!bus->network)
        return false;
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        bus->receptions[i] = network_reception(bus->network, nullptr, source_names[i]);
    bus->inputs = connect_rows(load, signals, input_rows, COUNT_OF(input_rows));
    bus->outputs = connect_rows(load, signals, output_rows, COUNT_OF(output_rows));
    return bus->inputs && bus->outputs;
}

void ecu_bus_read(const struct ecu_bus *bus, struct readings *readings, bool invalid[SOURCE_COUNT])
{
    memset(invalid, 0, SOURCE_COUNT * sizeof *invalid);
    for (size_t i = 0; i < COUNT_OF(input_rows); i++) {
        if (*bus->inputs[i].value == bus->inputs[i].invalid)
            invalid[input_rows[i].source] = true;
        else
            memcpy((char *)readings + input_rows[i].offset, bus->inputs[i].value, sizeof(double));
    }
}

void ecu_bus_write(const struct ecu_bus *bus, const struct commands *commands)
{
    for (size_t i = 0; i < COUNT_OF(output_rows); i++)
        memcpy(bus->outputs[i].value, (const char *)commands + output_rows[i].offset, sizeof(double));
}
