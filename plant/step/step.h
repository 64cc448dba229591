/* What the stages of a step share. The stages are inline, and step_lanes.c lists them. */
#pragma once

#include "plant/base/lanes_math.h"
#include "plant/plant.h"

LANES_DECLARE(enum plant_condition, step_planar,
              (const struct plant_model *, const struct plant_inputs *, struct plant_state *));
LANES_DECLARE(enum plant_condition, step_full,
              (const struct plant_model *, const struct plant_inputs *, struct plant_state *));

/* What one stage hands to a later one. Directions are the yawing frame's. */
struct step {
    const struct plant_model *model;
    const struct vehicle_params *params;
    const struct vehicle *vehicle;
    const struct plant_inputs *in;
    struct plant_state *state;
    double h_s;

    lanes road_slope;
    lanes downforce_n;
    double air_fx_n, air_fy_n, air_mz_nm;

    /* What the body's roll and pitch add to each contact patch's velocity. */
    lanes patch_vx_mps, patch_vy_mps;
    lanes passive_steer_rad, inclination_rad;
    lanes roll_arm_m, pitch_arm_m, height_m, travel_rate_mps;

    lanes fx_n, fy_n, mx_nm; /* of each tire */

    /* What the body's own sensors feel: force per mass without gravity, and angular accelerations. */
    double felt_x_mps2, felt_y_mps2, felt_z_mps2, roll_radps2, pitch_radps2, yaw_radps2;
};

/* Unlike fmin and fmax, these are one instruction. */
LANES_INLINE double lesser(double a, double b)
{
    return a < b ? a : b;
}

LANES_INLINE double greater(double a, double b)
{
    return a > b ? a : b;
}

LANES_INLINE double within(double value, double limit)
{
    return lesser(limit, greater(-limit, value));
}

LANES_INLINE lanes lanes_within(lanes value, lanes limit)
{
    return lanes_clamp(value, -limit, limit);
}

LANES_INLINE lanes lanes_positive(lanes value)
{
    return lanes_max(lanes_all(0), value);
}

/* The other wheel of the same axle. */
LANES_INLINE lanes lanes_across(lanes v)
{
    return (lanes){v[WHEEL_FR], v[WHEEL_FL], v[WHEEL_RR], v[WHEEL_RL]};
}

LANES_INLINE lanes lanes_round(lanes v)
{
    return (v + LANES_ROUNDER) - LANES_ROUNDER;
}

LANES_INLINE lanes lanes_floor(lanes v)
{
    const lanes nearest = lanes_round(v);
    return nearest - lanes_where(LANES_TEST(nearest, >, v), lanes_all(1));
}

LANES_INLINE lanes follow(const struct follower *follower, lanes value, lanes goal)
{
    const lanes most = lanes_all(follower->most_change);
    return lanes_clamp(goal + (value - goal) * (1 - follower->share), value - most, value + most);
}
