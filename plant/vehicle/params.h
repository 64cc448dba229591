/* A vehicle file. An effect that it doesn't mention is off. A default outside a row's limits means "not
 * given". */
#pragma once

#include "plant/sensor/params.h"
#include "plant/tire/tire.h"

enum vehicle_model { VEHICLE_PLANAR, VEHICLE_FULL };
enum brake_circuits { CIRCUITS_DIAGONAL, CIRCUITS_FRONT_REAR };
enum driven_wheels { DRIVEN_FRONT, DRIVEN_REAR, DRIVEN_ALL };
extern const char *const vehicle_model_names[], *const brake_circuits_names[], *const driven_wheels_names[];

constexpr double STEER_LIMIT_RAD = 1.5;
constexpr double ENGINE_MOST_TORQUE_NM = 1e4;

/* clang-format off */
#define STOPS_PARAMS(P, T) \
    P(T, NUMBER, compression_m, "compression", "m", PARAM_REQUIRED, 0, 2, "wheel travel from the static position to the bump stop") \
    P(T, NUMBER, extension_m, "extension", "m", 2, 0, 2, "wheel travel from the static position to the rebound stop") \
    P(T, NUMBER, rate_npm, "rate", "N/m", PARAM_REQUIRED, 0, 1e8, "stiffness that a stop adds")
PARAM_STRUCT(stops_params, STOPS_PARAMS);

#define SUSPENSION_PARAMS(P, T) \
    P(T, NUMBER, unsprung_mass_kg, "unsprung_mass", "kg", PARAM_REQUIRED, 0.1, 5000, "of one wheel, with all that hops with it") \
    P(T, NUMBER, spring_rate_npm, "spring_rate", "N/m", PARAM_REQUIRED, 100, 1e7, "of one wheel, at the wheel") \
    P(T, NUMBER, damping_nspm, "damping", "N*s/m", PARAM_REQUIRED, 0, 1e6, "of one wheel, at the wheel") \
    P(T, NUMBER, rebound_damping_nspm, "rebound_damping", "N*s/m", -1, 0, 1e6, "damping while the wheel extends, if it differs") \
    P(T, GROUP, stops, "stops", stops_params, PARAM_OPTIONAL, "bump and rebound stops") \
    P(T, CURVE, anti_roll_nmprad, "anti_roll_stiffness", "rad", "N*m/rad", "of the axle's bar; points give its tangent against the roll across the suspension") \
    P(T, NUMBER, roll_center_height_m, "roll_center_height", "m", 0, -0.5, 2, "above the road") \
    P(T, NUMBER, tire_stiffness_npm, "tire_vertical_stiffness", "N/m", 0, 1000, 1e8, "tangent at the static load; without it, the .tir file's") \
    P(T, NUMBER, tire_exponent, "tire_stiffness_exponent", "", 0, 0, 0.8, "n in Kz = Kz0 (Fz/Fz_static)^n") \
    P(T, NUMBER, tire_damping_nspm, "tire_vertical_damping", "N*s/m", 0, 0, 1e5, "of one tire") \
    P(T, NUMBER, camber_gain_radpm, "camber_gain", "rad/m", 0, -3, 3, "camber against the body per compression; usually negative") \
    P(T, NUMBER, roll_steer, "roll_steer", "", 0, -1, 1, "steer to the left per roll to the right; understeer is negative in front, positive at the rear")
PARAM_STRUCT(suspension_params, SUSPENSION_PARAMS);

#define AXLE_PARAMS(P, T) \
    P(T, NUMBER, distance_m, "distance", "m", PARAM_REQUIRED, 0.05, 15, "from the centre of gravity to the axle") \
    P(T, NUMBER, track_m, "track", "m", PARAM_REQUIRED, 0.1, 5, "between the centres of the contact patches") \
    P(T, NUMBER, wheel_radius_m, "wheel_radius", "m", 0, 0.02, 2, "rolling radius and torque arm; without it, the .tir file gives the two") \
    P(T, NUMBER, wheel_inertia_kgm2, "wheel_inertia", "kg*m^2", PARAM_REQUIRED, 1e-4, 1000, "of one wheel, with all that turns with it") \
    P(T, CUSTOM, tire, "tire", tire_params, PARAM_REQUIRED, "a tire, or the path of a .yaml or .tir file") \
    P(T, NUMBER, brake_gain_nmppa, "brake_gain", "N*m/Pa", 0, 0, 0.1, "brake torque of one wheel per pressure, such as 25 N*m/bar") \
    P(T, NUMBER, toe_rad, "toe", "rad", 0, -0.1, 0.1, "static toe-in of each wheel") \
    P(T, NUMBER, camber_rad, "camber", "rad", 0, -0.2, 0.2, "static camber; negative leans the top inward") \
    P(T, NUMBER, compliance_radpn, "compliance_steer", "rad/N", 0, -1e-3, 1e-3, "steer of a wheel away from its lateral force; positive softens the axle") \
    P(T, GROUP, suspension, "suspension", suspension_params, PARAM_OPTIONAL, "needed by the full model")
PARAM_STRUCT(axle_params, AXLE_PARAMS);

#define TORSION_PARAMS(P, T) \
    P(T, NUMBER, stiffness_nmprad, "stiffness", "N*m/rad", PARAM_REQUIRED, 1000, 1e12, "between the front and the rear of the body") \
    P(T, NUMBER, damping_nmsprad, "damping", "N*m*s/rad", 0, 0, 1e9, "of the twist") \
    P(T, NUMBER, inertia_kgm2, "inertia", "kg*m^2", 0, 0.01, 1e6, "of the twist; without it, roll_inertia a b / L^2") \
    P(T, NUMBER, twist_steer, "twist_steer", "", 0, -2, 2, "twist steers the front by -twist_steer a/L and the rear by twist_steer b/L")
PARAM_STRUCT(torsion_params, TORSION_PARAMS);

#define COLUMN_PARAMS(P, T) \
    P(T, NUMBER, inertia_kgm2, "inertia", "kg*m^2", PARAM_REQUIRED, 1e-3, 10, "of all that steers, at the column") \
    P(T, NUMBER, damping_nmsprad, "damping", "N*m*s/rad", 0, 0, 100, "at the column") \
    P(T, NUMBER, friction_nm, "friction", "N*m", 0, 0, 100, "dry friction at the column") \
    P(T, NUMBER, torsion_bar_nmprad, "torsion_bar", "N*m/rad", 0, 1, 1e5, "with it, input.steering_angle twists this bar; without it, input.steering_torque turns the column")
PARAM_STRUCT(column_params, COLUMN_PARAMS);

#define STEERING_PARAMS(P, T) \
    P(T, NUMBER, ratio, "ratio", "", PARAM_REQUIRED, 1, 100, "hand-wheel angle per road-wheel angle") \
    P(T, NUMBER, ackermann, "ackermann", "", 0, -1, 1.5, "0 steers both wheels alike; 1 points both about one centre") \
    P(T, NUMBER, max_angle_rad, "max_angle", "rad", 0.9, 0.01, 0.9, "the mean road-wheel angle at full lock") \
    P(T, NUMBER, lag_s, "lag", "s", 0, 0, 10, "first-order lag of the hand wheel behind its command") \
    P(T, NUMBER, rate_limit_radps, "rate_limit", "rad/s", 0, 0.01, 1000, "of the hand wheel") \
    P(T, NUMBER, trail_m, "caster_trail", "m", 0, -0.1, 0.3, "arm of the lateral force about the steering axis") \
    P(T, NUMBER, parking_torque_nm, "parking_torque", "N*m", 0, 0, 1e5, "moment about the steering axes that scrubs both front tires round at rest") \
    P(T, NUMBER, arm_m, "arm", "m", 0, 0.01, 1, "rack travel per radian of road-wheel angle; gives steering.rack_force") \
    P(T, GROUP, column, "column", column_params, PARAM_OPTIONAL, "a column that torques turn, for power steering")
PARAM_STRUCT(steering_params, STEERING_PARAMS);

#define PUMP_PARAMS(P, T) \
    P(T, NUMBER, rate_paps, "rate", "Pa/s", PARAM_REQUIRED, 1e5, 1e10, "pressure rise when a circuit's pump feeds one wheel") \
    P(T, NUMBER, max_pressure_pa, "max_pressure", "Pa", PARAM_REQUIRED, 1e5, 1e8, "what a shut isolation valve holds above the master cylinder")
PARAM_STRUCT(pump_params, PUMP_PARAMS);

#define VALVES_PARAMS(P, T) \
    P(T, NUMBER, inlet_rate_paps, "inlet_rate", "Pa/s", PARAM_REQUIRED, 1e5, 1e11, "pressure rise through an open inlet valve with 100 bar across it") \
    P(T, NUMBER, outlet_rate_paps, "outlet_rate", "Pa/s", PARAM_REQUIRED, 1e5, 1e11, "pressure fall through an open outlet valve at 100 bar") \
    P(T, NUMBER, lag_s, "lag", "s", 0, 0, 1, "first-order lag of inlet and outlet valves") \
    P(T, GROUP, pump, "pump", pump_params, PARAM_OPTIONAL, "a pump and isolation valves, to brake without the pedal")
PARAM_STRUCT(valves_params, VALVES_PARAMS);

#define BRAKES_PARAMS(P, T) \
    P(T, NUMBER, pedal_pressure_pa, "pedal_pressure", "Pa", 0, 1e4, 1e8, "of the master cylinder at full pedal; gives input.brake_pedal") \
    P(T, NUMBER, delay_s, "delay", "s", 0, 0, 1, "dead time of the pressure behind its demand") \
    P(T, NUMBER, lag_s, "lag", "s", 0, 0, 10, "first-order lag of the pressure behind its demand") \
    P(T, NUMBER, rate_limit_paps, "rate_limit", "Pa/s", 0, 1e4, 1e12, "of the pressure, up and down") \
    P(T, CHOICE, circuits, "circuits", brake_circuits_names, CIRCUITS_DIAGONAL, "circuit 1 is fl and rr, or the front axle") \
    P(T, GROUP, valves, "valves", valves_params, PARAM_OPTIONAL, "an inlet and an outlet valve for each wheel")
PARAM_STRUCT(brakes_params, BRAKES_PARAMS);

#define DRIVELINE_PARAMS(P, T) \
    P(T, CHOICE, driven, "driven", driven_wheels_names, PARAM_REQUIRED, "the driven wheels; differentials are open") \
    P(T, NUMBER, front_share, "front_share", "", 0.5, 0, 1, "of the torque, when all wheels are driven") \
    P(T, CURVE, torque_nm, "torque", "rad/s", "N*m", "of the engine at full throttle, against its speed") \
    P(T, NUMBER, drag_torque_nm, "drag_torque", "N*m", 0, 0, 1e4, "engine braking with the throttle shut; it fades below 200 rad/s") \
    P(T, NUMBER, max_speed_radps, "max_speed", "rad/s", 0, 10, 1e4, "the engine's torque fades over the last 5 % below this") \
    P(T, NUMBER, lag_s, "lag", "s", 0, 0, 10, "first-order lag of the engine's torque") \
    P(T, SERIES, gears, "gears", "", "ratios of the forward gears, from first; without them, one of 1") \
    P(T, NUMBER, reverse, "reverse", "", 0, 0.1, 100, "ratio of the reverse gear; without it, that of first") \
    P(T, NUMBER, final_drive, "final_drive", "", 1, 0.1, 100, "ratio after the gears") \
    P(T, NUMBER, efficiency, "efficiency", "", 1, 0.1, 1, "share of the engine's torque that reaches the wheels") \
    P(T, NUMBER, shift_speed_radps, "shift_speed", "rad/s", 0, 10, 1e4, "makes the gearbox automatic: it shifts up at this engine speed")
PARAM_STRUCT(driveline_params, DRIVELINE_PARAMS);

#define AERO_PARAMS(P, T) \
    P(T, NUMBER, drag_area_m2, "drag_area", "m^2", 0, 0, 50, "drag coefficient times frontal area") \
    P(T, NUMBER, side_area_m2, "side_area", "m^2", 0, 0, 200, "side-force coefficient per radian of air slip, times its area") \
    P(T, NUMBER, side_center_m, "side_center", "m", 0, -10, 10, "where the side force acts, ahead of the centre of gravity") \
    P(T, NUMBER, front_downforce_area_m2, "front_downforce_area", "m^2", 0, -10, 20, "downforce coefficient times area, at the front axle; lift is negative") \
    P(T, NUMBER, rear_downforce_area_m2, "rear_downforce_area", "m^2", 0, -10, 20, "the same at the rear axle") \
    P(T, NUMBER, air_density_kgpm3, "air_density", "kg/m^3", 1.204, 0.1, 3, "of the air")
PARAM_STRUCT(aero_params, AERO_PARAMS);

#define VEHICLE_PARAMS(P, T) \
    P(T, CHOICE, model, "model", vehicle_model_names, PARAM_REQUIRED, "planar has 7 degrees of freedom, full has 15") \
    P(T, NUMBER, mass_kg, "mass", "kg", PARAM_REQUIRED, 1, 1e5, "of the whole car, wheels included") \
    P(T, NUMBER, yaw_inertia_kgm2, "yaw_inertia", "kg*m^2", PARAM_REQUIRED, 0.01, 1e7, "of the whole car") \
    P(T, NUMBER, roll_inertia_kgm2, "roll_inertia", "kg*m^2", 0, 0.01, 1e7, "of the sprung body about its own centre of gravity; needed by the full model") \
    P(T, NUMBER, pitch_inertia_kgm2, "pitch_inertia", "kg*m^2", 0, 0.01, 1e7, "of the sprung body about its own centre of gravity; needed by the full model") \
    P(T, NUMBER, cg_height_m, "cg_height", "m", PARAM_REQUIRED, 0, 5, "of the whole car's centre of gravity") \
    P(T, NUMBER, width_m, "width", "m", 0, 0.1, 6, "of the body, for courses between cones") \
    P(T, NUMBER, length_m, "length", "m", 0, 0.1, 40, "of the body, for courses between cones") \
    P(T, NUMBER, roll_share, "roll_share", "", -1, 0, 1, "planar model: the front axle's share of the overturning moment; without it, its share of the weight") \
    P(T, NUMBER, rolling_resistance, "rolling_resistance", "", 0, 0, 0.5, "force per load, on top of any that a .tir file gives") \
    P(T, GROUP, steering, "steering", steering_params, PARAM_REQUIRED, "the steering") \
    P(T, GROUP, front, "front", axle_params, PARAM_REQUIRED, "the front axle") \
    P(T, GROUP, rear, "rear", axle_params, PARAM_REQUIRED, "the rear axle") \
    P(T, GROUP, torsion, "torsion", torsion_params, PARAM_OPTIONAL, "full model: lets the body twist about its long axis") \
    P(T, GROUP, brakes, "brakes", brakes_params, PARAM_OPTIONAL, "the hydraulics; each axle needs a brake_gain") \
    P(T, GROUP, driveline, "driveline", driveline_params, PARAM_OPTIONAL, "engine, gears and differentials") \
    P(T, GROUP, aero, "aero", aero_params, PARAM_OPTIONAL, "forces of the air, at the height of the centre of gravity") \
    P(T, GROUP, sensors, "sensors", sensors_params, PARAM_OPTIONAL, "flaws of the sensors; a sensor left out reads the truth")
PARAM_STRUCT(vehicle_params, VEHICLE_PARAMS);
/* clang-format on */
