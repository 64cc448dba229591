/* An engine without inertia, tied to the driven wheels by fixed ratios and open differentials. */
#pragma once

#include "plant/step/step.h"

constexpr double ENGINE_DRAG_FADE_RADPS = 200.0;
constexpr double DOWNSHIFT_SHARE = 0.75; /* of the shift speed, which the lower gear must stay under */

/* At most one shift a step. */
LANES_INLINE int gear_chosen(const struct step *step, double axle_radps)
{
    const struct vehicle_driveline *model = &step->vehicle->driveline;
    const double *ratio_of_gear = &model->ratios[1], shift_radps = step->params->driveline.shift_speed_radps;
    const int asked = (int)(lesser(greater(step->in->gear, -1), model->top_gear) + 1.5) - 1;
    if (asked < 1 || shift_radps == 0)
        return asked;
    const int gear = (int)lesser(greater(step->state->engine.gear, 1), model->top_gear);
    if (gear < model->top_gear && axle_radps * ratio_of_gear[gear] > shift_radps)
        return gear + 1;
    return gear > 1 && axle_radps * ratio_of_gear[gear - 1] < DOWNSHIFT_SHARE * shift_radps ? gear - 1 : gear;
}

LANES_INLINE void driveline_advance(struct step *step)
{
    const struct driveline_params *params = &step->params->driveline;
    const struct vehicle_driveline *model = &step->vehicle->driveline;
    struct engine_state *engine = &step->state->engine;
    struct wheel_state *wheel = &step->state->wheel;
    if (!params->given) {
        wheel->drive_torque_nm = step->in->drive_torque_nm;
        return;
    }
    const double axle_radps = lanes_sum(model->share * wheel->spin_radps), throttle = step->in->throttle;
    const int gear = gear_chosen(step, axle_radps);
    const double ratio = model->ratios[gear + 1], speed_radps = axle_radps * ratio;
    double full_nm = throttle > 0 ? param_curve_at(&params->torque_nm, speed_radps) : 0;
    if (params->max_speed_radps > 0)
        full_nm *= lesser(1, greater(0, (params->max_speed_radps - speed_radps) * model->per_fade_radps));

    /* Drag takes no part in the lag, so that it can never push a wheel that has stopped. */
    const double drag_nm =
        (1 - throttle) * params->drag_torque_nm * within(speed_radps * (1 / ENGINE_DRAG_FADE_RADPS), 1);
    engine->fired_nm +=
        model->torque_share *
        (lesser(throttle * full_nm, step->in->torque_limit_nm + greater(drag_nm, 0)) - engine->fired_nm);
    engine->gear = gear;
    engine->speed_radps = speed_radps;
    engine->demand_nm = throttle * full_nm - drag_nm;
    engine->torque_nm = engine->fired_nm - drag_nm;
    wheel->drive_torque_nm =
        step->in->drive_torque_nm + model->share * (engine->torque_nm * ratio * params->efficiency);
}
