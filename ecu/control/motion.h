/* The car's motion and the forces at its wheels, as far as the readings tell. Safe in a tick. */
#pragma once

#include "ecu/calibration.h"
#include "ecu/frames.h"
#include "plant/base/clamp.h"

constexpr double FREE_GRIP = 0.03; /* force per load; less than any road gives a sliding wheel */
constexpr double STEEPEST_SLOPE_MPS2 = 4.0;

/* Start with zeros. Speeds, forces and accelerations count along the direction of travel. */
struct motion {
    lanes wheel_mps, wheel_mps2;
    lanes ground_mps; /* what each wheel would read if it rolled freely */
    lanes pressure_pa, load_n;
    lanes drive_n, brake_n, road_n; /* over the last cycle, at the rim; the road's is positive if it drives */
    lanes trend_mps2, ahead_mps;    /* smoothed: each wheel's acceleration, and its lead over the ground */
    lanes free_s;                   /* how long each wheel has had next to no torque */
    lanes calm_s; /* how long each wheel has kept pace with the body, and been left to itself */
    double dt_s;
    double speed_mps, lateral_mps;
    double ax_mps2, ay_mps2; /* without what pitch and roll add; a slope's part stays in */
    double slope_mps2;       /* that part of ax, with the sensor's bias */
    double yaw_rate_radps, yaw_radps2, lateral_jerk_mps3, steer_rad;
    double shake_mps2; /* of the wheels about their trend */
    double doubt_mps;  /* how far the speed may have drifted since a wheel last confirmed it */
    bool backwards, started;
};

/* One step of a first-order lag. */
static inline double lagged(double value, double target, double lag_s, double dt_s)
{
    return value + (target - value) * dt_s / (lag_s + dt_s);
}

/* In a deep slide the wheels and the linear models say little. */
static inline bool motion_slides(const struct motion *motion)
{
    return fabs(motion->lateral_mps) > 1 + 0.2 * motion->speed_mps;
}

/* Takes the speed from the wheels alone, and forgets the slope. */
void motion_follow_wheels(struct motion *motion, const struct readings *readings);

/* `slipping` marks wheels that a controller holds at a slip, and which so say nothing about the speed. */
void motion_advance(struct motion *motion, const struct calibration *calibration,
                    const struct readings *readings, lanes_mask slipping, double interval_s);
