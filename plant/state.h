/* All that goes into a step and all that it changes. No pointers: both copy by assignment.
 * plant/signals.c gives the public name and the meaning of each member that is a signal. */
#pragma once

#include "plant/sensor/sensors.h"

enum plant_condition { PLANT_SOUND, PLANT_ROLLED_OVER, PLANT_DIVERGED };

struct plant_inputs {
    lanes brake_torque_nm, brake_pressure_pa, drive_torque_nm, friction;
    lanes inlet_valve, outlet_valve, inlet_stuck, outlet_stuck;
    double steering_angle_rad, steering_torque_nm, assist_torque_nm, front_steer_rad, rear_steer_rad;
    double brake_pedal, pump, isolation_valve[2], circuit_failed[2];
    double throttle, gear, torque_limit_nm;
    double wind_x_mps, wind_y_mps;
};

struct body_state {
    double x_m, y_m, yaw_rad, cos_yaw, sin_yaw;
    double vx_mps, vy_mps, yaw_rate_radps, ax_mps2, ay_mps2, sideslip_rad, speed_mps, distance_m;
    double tire_fx_n, tire_fy_n; /* totals of the last step, which shift the planar model's loads */
    double z_m, roll_rad, pitch_rad, twist_rad;
    double vz_mps, roll_rate_radps, pitch_rate_radps, twist_rate_radps;
};

struct wheel_state {
    lanes spin_radps, steer_rad, brake_torque_nm, drive_torque_nm;
    lanes z_m, vz_mps, travel_m, inclination_rad;
};

struct tire_state {
    lanes fx_n, fy_n, fz_n, mz_nm, slip_ratio, slip_angle_rad;
    lanes held_kappa, held_tan_alpha; /* the slip that the carcass's deflection stores */
    lanes saturation;                 /* that slip's linear force over the grip, squared */
};

struct steering_state {
    double angle_rad, column_rad, column_rate_radps, torque_nm, rack_force_n;
    double front_rad;       /* the front wheels' mean angle */
    double tread_twist_rad; /* how far their treads lag behind it */
    double kingpin_nm;      /* of both front tires about their steering axes */
};

struct brake_state {
    lanes supply_pa, line_pa, pressure_pa, inlet, outlet;
    double master_pa;
};

struct engine_state {
    double speed_radps, torque_nm, demand_nm, gear;
    double fired_nm; /* the torque before drag */
};

struct road_state {
    lanes friction, height_m;
    /* Roughness: the cell that a wheel is in, and the height at its start and over it. */
    lanes cell, walk, next_rise;
    lanes profile_index;
    lanes seam_m; /* what a change of road left between the old and the new heights */
    double heights_id;
    double seam_share;
    double station_m; /* of the centre of gravity, along its path */
};

struct sensor_state {
    lanes readings[BANK_COUNT], wheel_direction, wheel_pulses;
    lanes tooth_phase, pulse_age_s, pulse_count, timed_radps;
};

struct plant_state {
    /* Doubles only, down to `tick`. */
    struct body_state body;
    struct wheel_state wheel;
    struct tire_state tire;
    struct steering_state steering;
    struct brake_state brakes;
    struct engine_state engine;
    struct road_state road;
    struct sensor_state sensor;

    alignas(lanes) unsigned tick; /* wraps */
    enum plant_condition condition;
    uint64_t noise;
    struct delay_line brake_delay, master_delay, sensor_delays[BANK_COUNT];
};
