/* What the frames of configs/bus/default.dbc carry, in SI. The enums are its value tables. */
#pragma once

#include "plant/base/lanes_math.h"

constexpr double CYCLE_S = 0.01;
constexpr double NO_TORQUE_LIMIT_NM = 6553.5;

enum ecu_mode { MODE_STANDBY, MODE_NORMAL, MODE_DEGRADED, MODE_FALLBACK };

enum ecu_fault {
    ECU_FAULT_NONE,
    ECU_FAULT_TIMEOUT,
    ECU_FAULT_CHECKSUM,
    ECU_FAULT_COUNTER,
    ECU_FAULT_LENGTH,
    ECU_FAULT_INVALID,
    ECU_FAULT_IMPLAUSIBLE,
};

/* The received messages. FaultSource is one more than this. */
enum ecu_source {
    FROM_DRIVER,
    FROM_INERTIAL,
    FROM_PRESSURES,
    FROM_WHEELS,
    FROM_DRIVELINE,
    FROM_RADAR,
    SOURCE_COUNT
};

/* The last valid value of each signal. */
struct readings {
    lanes wheel_mps, pressure_pa;
    double steering_rad, master_pa, throttle;
    double yaw_rate_radps, ax_mps2, ay_mps2;
    double engine_nm, demand_nm, wheel_torque_nm, direction;
    double range_m, range_rate_mps, lead_detected;
};

struct actuation {
    lanes inlet, outlet;
    double pump, isolation[2], torque_limit_nm;
};

#define UNPOWERED ((struct actuation){.torque_limit_nm = NO_TORQUE_LIMIT_NM})

struct activity {
    double abs, esc, traction, aeb;
};

struct commands {
    struct actuation actuation;
    struct activity active;
    double mode, fault, fault_source;
    double sideslip_rad, friction, speed_mps;
};
