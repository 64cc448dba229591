#include "plant/vehicle/params.h"

const char *const vehicle_model_names[] = {"planar", "full", nullptr};
const char *const brake_circuits_names[] = {"diagonal", "front_rear", nullptr};
const char *const driven_wheels_names[] = {"front", "rear", "all", nullptr};

PARAM_TABLE(stops_params, STOPS_PARAMS);
PARAM_TABLE(suspension_params, SUSPENSION_PARAMS);
PARAM_TABLE(axle_params, AXLE_PARAMS);
PARAM_TABLE(torsion_params, TORSION_PARAMS);
PARAM_TABLE(column_params, COLUMN_PARAMS);
PARAM_TABLE(steering_params, STEERING_PARAMS);
PARAM_TABLE(pump_params, PUMP_PARAMS);
PARAM_TABLE(valves_params, VALVES_PARAMS);
PARAM_TABLE(brakes_params, BRAKES_PARAMS);
PARAM_TABLE(driveline_params, DRIVELINE_PARAMS);
PARAM_TABLE(aero_params, AERO_PARAMS);
PARAM_TABLE(vehicle_params, VEHICLE_PARAMS);
