/* pedal or pressure demand -> supply -> isolation valve -> line (fed by the pump) -> inlet -> wheel -> outlet
 * Flows are written as the change of one wheel's pressure in a step. */
#pragma once

#include "plant/step/step.h"

/* The fluid that a circuit's line takes per pressure, against a wheel's. */
constexpr double LINE_CAPACITY = 0.25;

LANES_INLINE lanes by_circuit(const struct vehicle_brakes *model, const double value[2])
{
    return lanes_select(LANES_TEST(model->in_circuit_1, >, 0), lanes_all(value[0]), lanes_all(value[1]));
}

/* Flow grows with the root of the drop, but never by more in a step than `most_share` of the drop. */
LANES_INLINE lanes orifice_flow_pa(lanes drop_pa, double gain, double most_share)
{
    const lanes size_pa = lanes_abs(drop_pa);
    return lanes_copysign(lanes_min(gain * lanes_sqrt(size_pa), most_share * size_pa), drop_pa);
}

/* An isolation valve holds the line above the supply, by up to its duty's share of the greatest pressure. */
LANES_INLINE void line_advance(struct step *step, lanes inflow_pa, lanes working)
{
    const struct pump_params *pump = &step->params->brakes.valves.pump;
    struct brake_state *brakes = &step->state->brakes;
    const lanes partner_pa =
        step->params->brakes.circuits == CIRCUITS_DIAGONAL
            ? (lanes){inflow_pa[WHEEL_RR], inflow_pa[WHEEL_RL], inflow_pa[WHEEL_FR], inflow_pa[WHEEL_FL]}
            : lanes_across(inflow_pa);
    const lanes gain_pa = step->in->pump * pump->rate_paps * step->h_s - (inflow_pa + partner_pa);
    const lanes held_pa =
        by_circuit(&step->vehicle->brakes, step->in->isolation_valve) * pump->max_pressure_pa * working;
    brakes->line_pa = lanes_clamp(brakes->line_pa + gain_pa * (1 / LINE_CAPACITY), brakes->supply_pa,
                                  brakes->supply_pa + held_pa);
}

/* A check valve beside each inlet lets fluid back whenever the line's pressure is the lower. */
LANES_INLINE void valves_advance(struct step *step, lanes working)
{
    const struct vehicle_brakes *model = &step->vehicle->brakes;
    const struct plant_inputs *in = step->in;
    struct brake_state *brakes = &step->state->brakes;
    const bool has_pump = step->params->brakes.valves.pump.given;
    brakes->inlet += lanes_where(LANES_TEST(in->inlet_stuck, <, 0.5),
                                 model->valve_share * (in->inlet_valve - brakes->inlet));
    brakes->outlet += lanes_where(LANES_TEST(in->outlet_stuck, <, 0.5),
                                  model->valve_share * (in->outlet_valve - brakes->outlet));

    const lanes drop_pa =
        (has_pump ? lanes_max(brakes->line_pa, brakes->supply_pa) : brakes->supply_pa) - brakes->pressure_pa;
    const lanes opening = 1 - lanes_where(LANES_TEST(drop_pa, >, 0), brakes->inlet);
    const lanes inflow_pa =
        opening * orifice_flow_pa(drop_pa, model->inlet_gain, LINE_CAPACITY / (2 + LINE_CAPACITY));
    const lanes outflow_pa = brakes->outlet * orifice_flow_pa(brakes->pressure_pa, model->outlet_gain, 0.5);
    brakes->pressure_pa += inflow_pa - outflow_pa;
    if (has_pump)
        line_advance(step, inflow_pa, working);
}

LANES_INLINE void brakes_advance(struct step *step)
{
    const struct vehicle_brakes *model = &step->vehicle->brakes;
    struct plant_state *state = step->state;
    struct brake_state *brakes = &state->brakes;
    if (!model->hydraulic) {
        state->wheel.brake_torque_nm = step->in->brake_torque_nm;
        return;
    }
    lanes pedal_pa = lanes_all(step->in->brake_pedal * step->params->brakes.pedal_pressure_pa);
    lanes demand_pa = lanes_max(step->in->brake_pressure_pa, pedal_pa);
    if (model->delay_steps[0] > 0) {
        pedal_pa = delay_pass(&state->master_delay, state->tick, model->delay_steps, pedal_pa);
        demand_pa = delay_pass(&state->brake_delay, state->tick, model->delay_steps, demand_pa);
    }
    const lanes working = 1 - by_circuit(model, step->in->circuit_failed);
    brakes->master_pa = follow(&model->supply, lanes_all(brakes->master_pa), pedal_pa)[0];
    brakes->supply_pa = follow(&model->supply, brakes->supply_pa, demand_pa * working);
    if (step->params->brakes.valves.given)
        valves_advance(step, working);
    else
        brakes->pressure_pa = brakes->supply_pa;
    state->wheel.brake_torque_nm =
        lanes_max(step->in->brake_torque_nm, model->gain_nmppa * brakes->pressure_pa);
}
