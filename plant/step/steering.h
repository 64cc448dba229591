/* From the hand wheel to each road wheel's angle, and the tires' moments back. */
#pragma once

#include "plant/step/step.h"

constexpr double TREAD_TWIST_RAD = 0.05; /* at which a standing tire starts to scrub round */
constexpr double TREAD_LENGTH_M = 0.15;

/* Friction sticks, and so does the column at full lock. */
LANES_INLINE void column_advance(struct step *step)
{
    const struct column_params *column = &step->params->steering.column;
    const struct vehicle_steering *model = &step->vehicle->steering;
    struct steering_state *steering = &step->state->steering;
    const bool has_bar = column->torsion_bar_nmprad > 0;
    steering->torque_nm = has_bar ? column->torsion_bar_nmprad * (steering->angle_rad - steering->column_rad)
                                  : step->in->steering_torque_nm;
    const double torque_nm = steering->torque_nm + step->in->assist_torque_nm +
                             steering->kingpin_nm * model->per_ratio -
                             column->damping_nmsprad * steering->column_rate_radps;
    const double free_radps = steering->column_rate_radps + model->column_gain * torque_nm;
    const double rate_radps = free_radps - within(free_radps, model->column_gain * column->friction_nm);
    const double angle_rad = steering->column_rad + step->h_s * rate_radps;
    steering->column_rad = within(angle_rad, model->lock_rad);
    steering->column_rate_radps = steering->column_rad == angle_rad ? rate_radps : 0;
    if (!has_bar)
        steering->angle_rad = steering->column_rad;
}

/* What ideal geometry, cot(wheel) = cot(mean) - y/L, adds to the mean angle. */
LANES_INLINE lanes ackermann_rad(lanes y_per_length, double mean_rad)
{
    const lanes sin = lanes_sin_acute(lanes_all(mean_rad)), cos = lanes_cos_acute(lanes_all(mean_rad));
    return lanes_atan_ratio_often_small(y_per_length * sin * sin,
                                        lanes_max(1 - y_per_length * sin * cos, lanes_all(0.1)));
}

/* Steering twists the treads until they slide, and rolling lays down fresh ones. */
LANES_INLINE void treads_twist(struct step *step, double front_rad)
{
    struct steering_state *steering = &step->state->steering;
    const double kept = greater(0, 1 - step->state->body.speed_mps * step->h_s * (1 / TREAD_LENGTH_M));
    steering->tread_twist_rad =
        within(steering->tread_twist_rad * kept + (front_rad - steering->front_rad),
               TREAD_TWIST_RAD * (lanes_sum(FRONT_WHEELS * step->state->road.friction) / 2));
}

LANES_INLINE void steering_advance(struct step *step)
{
    const struct steering_params *params = &step->params->steering;
    const struct vehicle_steering *model = &step->vehicle->steering;
    const struct vehicle_wheels *wheels = &step->vehicle->wheels;
    struct steering_state *steering = &step->state->steering;
    const double goal_rad = within(step->in->steering_angle_rad, model->lock_rad);
    steering->angle_rad = model->follows_at_once ? goal_rad
                                                 : follow(&model->hand_wheel, lanes_all(steering->angle_rad),
                                                          lanes_all(goal_rad))[0];
    if (params->column.given)
        column_advance(step);
    else
        steering->column_rad = steering->angle_rad;

    const double front_rad =
        within(steering->column_rad * model->per_ratio + step->in->front_steer_rad, params->max_angle_rad);
    if (params->parking_torque_nm > 0)
        treads_twist(step, front_rad);
    steering->front_rad = front_rad;
    lanes steer_rad = lanes_by_axle(front_rad, step->in->rear_steer_rad) + wheels->toe_rad;
    if (params->ackermann != 0)
        steer_rad += params->ackermann * ackermann_rad(wheels->ackermann, front_rad);
    if (wheels->complies)
        steer_rad -= wheels->compliance_radpn * step->state->tire.fy_n;
    step->state->wheel.steer_rad =
        lanes_within(steer_rad + step->passive_steer_rad, lanes_all(STEER_LIMIT_RAD));
}

LANES_INLINE void steering_react(struct step *step)
{
    const struct tire_state *tire = &step->state->tire;
    struct steering_state *steering = &step->state->steering;
    const lanes moment_nm = tire->mz_nm - step->params->steering.trail_m * tire->fy_n;
    steering->kingpin_nm =
        (moment_nm[WHEEL_FL] + moment_nm[WHEEL_FR]) -
        step->params->steering.parking_torque_nm * (1 / TREAD_TWIST_RAD) * steering->tread_twist_rad;
    steering->rack_force_n = -steering->kingpin_nm * step->vehicle->steering.per_arm_pm;
    if (!step->params->steering.column.given)
        steering->torque_nm = -steering->kingpin_nm * step->vehicle->steering.per_ratio;
}
