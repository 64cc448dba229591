/* The run file's `ecu:` section: all that the ECU knows of its car. The defaults suit the shipped sedan. */
#pragma once

#include "io/config/node.h"
#include "plant/signal/unit.h"
#include "plant/tire/tire.h"

#define DEG_PER_G(value) ((value) * RAD_PER_DEG / GRAVITY_MPS2)
constexpr double PA_PER_BAR = 1e5;

/* clang-format off */
#define ECU_CAR_PARAMS(P, T) \
    P(T, NUMBER, mass_kg, "mass", "kg", 1550, 100, 5e4, "mass of the whole car") \
    P(T, NUMBER, yaw_inertia_kgm2, "yaw_inertia", "kg*m^2", 2650, 10, 1e6, "about the vertical axis") \
    P(T, NUMBER, cg_height_m, "cg_height", "m", 0.52, 0, 3, "height of the centre of gravity") \
    P(T, NUMBER, track_m, "track", "m", 1.575, 0.5, 3, "mean of the two axles") \
    P(T, NUMBER, front_distance_m, "front_distance", "m", 1.22, 0.1, 10, "from the centre of gravity to the front axle") \
    P(T, NUMBER, rear_distance_m, "rear_distance", "m", 1.56, 0.1, 10, "from the centre of gravity to the rear axle") \
    P(T, NUMBER, steering_ratio, "steering_ratio", "", 15.5, 1, 100, "hand-wheel angle per road-wheel angle") \
    P(T, NUMBER, understeer_radpmps2, "understeer_gradient", "rad*s^2/m", DEG_PER_G(1.7), 0, 0.05, "of the yaw rate that the driver expects") \
    P(T, NUMBER, rear_slip_radpmps2, "rear_slip_gradient", "rad*s^2/m", DEG_PER_G(2.8), 0.002, 0.05, "the rear axle's slip angle in a gentle turn") \
    P(T, NUMBER, compliance_radpmps2, "steer_compliance", "rad*s^2/m", DEG_PER_G(1), 0, 0.05, "front steer that the suspension gives away in a turn") \
    P(T, NUMBER, roll_radpmps2, "roll_gradient", "rad*s^2/m", DEG_PER_G(4.4), 0, 0.05, "to take gravity out of the lateral acceleration") \
    P(T, NUMBER, pitch_radpmps2, "pitch_gradient", "rad*s^2/m", DEG_PER_G(2.4), 0, 0.05, "to take gravity out of the forward acceleration") \
    P(T, NUMBER, front_roll_share, "front_roll_share", "", 0.6, 0, 1, "the front axle's share of lateral load transfer") \
    P(T, NUMBER, front_drive_share, "front_drive_share", "", 1, 0, 1, "the front axle's share of drive torque") \
    P(T, NUMBER, wheel_radius_m, "wheel_radius", "m", 0.3, 0.1, 1, "arm of brake and drive torque") \
    P(T, NUMBER, front_wheel_inertia_kgm2, "front_wheel_inertia", "kg*m^2", 1.4, 0.05, 100, "of one wheel") \
    P(T, NUMBER, rear_wheel_inertia_kgm2, "rear_wheel_inertia", "kg*m^2", 1.2, 0.05, 100, "of one wheel") \
    P(T, NUMBER, front_brake_gain_nmppa, "front_brake_gain", "N*m/Pa", 24 / PA_PER_BAR, 1e-6, 1e-2, "torque of one brake per pressure") \
    P(T, NUMBER, rear_brake_gain_nmppa, "rear_brake_gain", "N*m/Pa", 8 / PA_PER_BAR, 1e-6, 1e-2, "torque of one brake per pressure")
#define ECU_VALVE_PARAMS(P, T) \
    P(T, NUMBER, inlet_rate_paps, "inlet_rate", "Pa/s", 1000 * PA_PER_BAR, 1e6, 1e10, "through an open inlet, at a drop of 100 bar") \
    P(T, NUMBER, outlet_rate_paps, "outlet_rate", "Pa/s", 1500 * PA_PER_BAR, 1e6, 1e10, "through an open outlet, at 100 bar") \
    P(T, NUMBER, pump_pressure_pa, "pump_pressure", "Pa", 160 * PA_PER_BAR, 1e6, 1e8, "what an isolation valve holds at full duty")
#define ECU_PARAMS(P, T) \
    P(T, FLAG, abs, "abs", true, "keep braked wheels from locking") \
    P(T, FLAG, esc, "esc", true, "control the yaw rate by single brakes and engine torque") \
    P(T, FLAG, traction, "traction", true, "keep driven wheels from spinning") \
    P(T, FLAG, aeb, "aeb", true, "brake for the vehicle ahead") \
    P(T, NUMBER, peak_slip, "peak_slip", "", 0.12, 0.02, 0.3, "the slip to hold at a friction of 1; it falls with the friction") \
    P(T, NUMBER, yaw_threshold_radps, "yaw_threshold", "rad/s", 3 * RAD_PER_DEG, 0.01, 1, "error in yaw rate that ESC leaves alone") \
    P(T, NUMBER, yaw_gain_ps, "yaw_gain", "1/s", 10, 0, 50, "yaw acceleration asked for, per error beyond that") \
    P(T, NUMBER, time_to_collision_s, "time_to_collision", "s", 2.5, 0.2, 10, "at which emergency braking starts") \
    P(T, NUMBER, timeout_s, "timeout", "s", 0.05, 0.03, 10, "silence of a message that is a fault") \
    P(T, NUMBER, recovery_s, "recovery", "s", 0.5, 0.05, 3600, "how long a fault must be gone") \
    P(T, GROUP, car, "car", ecu_car_params, PARAM_OPTIONAL, "the car") \
    P(T, GROUP, valves, "valves", ecu_valve_params, PARAM_OPTIONAL, "its hydraulic unit, with diagonal circuits") \
    P(T, CUSTOM, tire, "tire", tire_params, PARAM_OPTIONAL, "the filter's tire, of any model; default: vplant:ecu/tire.yaml")
/* clang-format on */
PARAM_STRUCT(ecu_car_params, ECU_CAR_PARAMS);
PARAM_STRUCT(ecu_valve_params, ECU_VALVE_PARAMS);
PARAM_STRUCT(ecu_params, ECU_PARAMS);

/* The parameters, and what follows from them for each wheel. */
struct calibration {
    struct ecu_params params;
    double wheelbase_m;
    lanes x_m, y_m; /* from the centre of gravity */
    lanes static_load_n, load_per_ax_kg, load_per_ay_kg;
    lanes drive_share;
    lanes brake_npa;     /* force at the road per pressure */
    lanes wheel_mass_kg; /* the wheel's inertia, as a mass at its rim */
    struct tire_set tires;
};

/* `section` is a mapping, the name of a file, or nullptr for the defaults. Fails with load->problem. */
bool calibration_read(struct load *load, const struct node *section, struct calibration *calibration);
