/* What a step needs of a vehicle beyond its parameters, by wheel. */
#pragma once

#include "plant/sensor/sensors.h"
#include "plant/vehicle/params.h"

#define WHEEL_SIDES ((lanes){1, -1, 1, -1}) /* the sign of y */
#define FRONT_WHEELS ((lanes){1, 1, 0, 0})

/* Below this speed the tires' deflection holds the car, where slip alone would be undefined. */
constexpr double WALKING_PACE_MPS = 3.0;

/* A first-order lag with a rate limit. */
struct follower {
    double share;       /* of the gap that one step closes */
    double most_change; /* in one step */
};

struct vehicle_wheels {
    lanes x_m, y_m; /* from the centre of gravity */
    lanes rolling_radius_m, torque_arm_m, inertia_kgm2;
    lanes carried_mass_kg;                                       /* static load over gravity */
    lanes resistance_arm_m;                                      /* the car's rolling moment per load */
    lanes standstill_arm_m;                                      /* the tire's own, near rest */
    lanes toe_rad, inclination_rad, compliance_radpn, ackermann; /* signed by side */
    lanes downforce_kgpm;                                        /* force per air speed squared */
    bool relaxes, complies;
};

/* Quasi-static load transfer: the load that a wheel gains per total tire force. */
struct vehicle_planar {
    lanes load_per_fx, load_per_fy;
};

struct vehicle_suspension {
    lanes unsprung_kg, step_per_unsprung_spkg;
    lanes preload_n, spring_npm, bump_damping_nspm, rebound_damping_nspm;
    lanes compression_stop_m, extension_stop_m, stop_npm;
    lanes bar_npm;       /* per difference in compression across the axle; 0 where a table gives the bar */
    lanes roll_per_m;    /* roll across the axle per that difference */
    lanes sprung_x_m;    /* from the sprung body's centre of gravity */
    lanes lean_arm_m;    /* from the roll centre up to that centre of gravity */
    lanes axle_height_m; /* of the centre of gravity of all that the axle carries */
    lanes scrub;         /* lateral travel of the contact patch per compression */
    lanes tip_npm;       /* the weight of a leaning axle, as a negative stiffness */
    lanes twist_share;   /* roll at this axle per twist */
    lanes twist_steer, roll_steer, inclination_radpm;
    lanes static_load_n, tire_npm, tire_damping_nspm, tire_power, per_tire_deflection_pm;
    double sprung_kg, sprung_height_m, per_sprung_kg, per_roll_inertia, per_pitch_inertia;
    double twist_inertia_kgm2, twist_gain; /* change of twist rate in a step, per moment */
    double tipping_roll_rad;
    bool has_bar_table, has_progressive_tire;
};

struct vehicle_steering {
    struct follower hand_wheel;
    double per_ratio, lock_rad, per_arm_pm;
    double column_gain; /* change of the column's rate in a step, per torque */
    bool follows_at_once;
};

struct vehicle_brakes {
    lanes gain_nmppa, in_circuit_1;
    struct follower supply;
    unsigned delay_steps[WHEEL_COUNT];
    double valve_share, inlet_gain, outlet_gain; /* pressure change in a step per root of a pascal */
    bool hydraulic;
};

enum { MOST_GEARS = 16 };

struct vehicle_driveline {
    lanes share;
    double ratios[MOST_GEARS + 2]; /* reverse, neutral, then forward, final drive included */
    int top_gear;
    double torque_share, per_fade_radps;
};

struct vehicle {
    struct tire_set tires;
    struct vehicle_wheels wheels;
    struct vehicle_planar planar;
    struct vehicle_suspension suspension;
    struct vehicle_steering steering;
    struct vehicle_brakes brakes;
    struct vehicle_driveline driveline;
    struct sensors sensors;
    double wheelbase_m, per_mass_kg, per_yaw_inertia;
};

#define BY_AXLE(params, member) lanes_by_axle((params)->front.member, (params)->rear.member)

/* These validate too. A problem's key is relative to the vehicle. */
bool vehicle_derive(const struct vehicle_params *params, double step_s, struct vehicle *vehicle,
                    struct problem *problem);

/* Parts of vehicle_derive; each needs `wheels` and `tires`. */
bool suspension_derive(const struct vehicle_params *params, double step_s, struct vehicle *vehicle,
                       struct problem *problem);
bool actuators_derive(const struct vehicle_params *params, double step_s, struct vehicle *vehicle,
                      struct problem *problem);
bool stability_check(const struct vehicle_params *params, double step_s, const struct vehicle *vehicle,
                     struct problem *problem);

/* Then it has input.steering_torque, and no input.steering_angle. */
static inline bool vehicle_is_steered_by_torque(const struct vehicle_params *params)
{
    return params->steering.column.given && params->steering.column.torsion_bar_nmprad == 0;
}

/* The tires rolling straight and upright at their static load. */
struct tire_contact vehicle_static_contact(const struct vehicle *vehicle);

/* Full model: each wheel's part of the roll stiffness about level, springs and bar in series with the tire.
 */
LANES_INLINE lanes vehicle_roll_stiffness_nmprad(const struct vehicle_params *params,
                                                 const struct vehicle *vehicle)
{
    const lanes y2 = vehicle->wheels.y_m * vehicle->wheels.y_m;
    const lanes bars = lanes_by_axle(param_curve_at(&params->front.suspension.anti_roll_nmprad, 0),
                                     param_curve_at(&params->rear.suspension.anti_roll_nmprad, 0));
    return 1 /
           (1 / (vehicle->suspension.spring_npm * y2 + bars / 2) + 1 / (vehicle->suspension.tire_npm * y2));
}
