#include "ecu/control/hydraulics.h"

constexpr double VALVE_RATING_PA = 100 * PA_PER_BAR;
constexpr double PUMPING_FROM_PA = 0.5 * PA_PER_BAR; /* above the master cylinder */
constexpr double LINE_MARGIN_PA = 25 * PA_PER_BAR;   /* drives the flow through the inlet */
/* The pressures were read a little before the last duties end, so part of each error is already on its way.
 */
constexpr double ERROR_SHARE = 0.75;

static lanes opening(lanes change_pa, lanes drop_pa, double rate_paps)
{
    const lanes full_pa =
        rate_paps * CYCLE_S * lanes_sqrt(lanes_max(drop_pa, lanes_all(1e4)) / VALVE_RATING_PA);
    return lanes_clamp(change_pa / full_pa, lanes_all(0), lanes_all(1));
}

void hydraulics_drive(const struct ecu_valve_params *valves, const struct readings *readings, lanes wanted_pa,
                      struct actuation *actuation)
{
    const lanes extra_pa = wanted_pa - readings->master_pa;
    const lanes circuit_extra_pa = lanes_max(
        extra_pa, (lanes){extra_pa[WHEEL_RR], extra_pa[WHEEL_RL], extra_pa[WHEEL_FR], extra_pa[WHEEL_FL]});
    const lanes_mask pumped = circuit_extra_pa > PUMPING_FROM_PA;
    const lanes held_pa = lanes_where(
        pumped, lanes_min(circuit_extra_pa + LINE_MARGIN_PA, lanes_all(valves->pump_pressure_pa)));
    const lanes change_pa = ERROR_SHARE * (wanted_pa - readings->pressure_pa);
    const lanes_mask powered = pumped | (extra_pa < 0);
    const lanes inlet_drop_pa = readings->master_pa + held_pa - readings->pressure_pa;
    actuation->inlet = lanes_where(powered, 1 - opening(change_pa, inlet_drop_pa, valves->inlet_rate_paps));
    actuation->outlet =
        lanes_where(powered, opening(-change_pa, readings->pressure_pa, valves->outlet_rate_paps));
    actuation->pump = lanes_any(pumped);
    actuation->isolation[0] = held_pa[WHEEL_FL] / valves->pump_pressure_pa;
    actuation->isolation[1] = held_pa[WHEEL_FR] / valves->pump_pressure_pa;
}
