/* The plant's signals. A `*` in a name stands for the four wheels. */
#include "plant/plant.h"

#include <string.h>

enum need {
    ALWAYS,
    FULL,
    ANGLE_STEERED,
    TORQUE_STEERED,
    COLUMN,
    RACK,
    HYDRAULIC,
    PEDAL,
    VALVES,
    PUMP,
    DRIVELINE,
    AERO,
    TEETH,
    NEED_COUNT
};

struct row {
    const char *name;
    enum need need;
    unsigned flags;
    size_t offset;
    const char *unit, *meaning;
    double min, max;
};

#define MAIN SIGNAL_MAIN
#define IN(name, need, flags, member, unit, min, max, meaning) \
    {name, need, SIGNAL_INPUT | (flags), offsetof(struct plant_inputs, member), unit, meaning, min, max}
#define OUT(name, need, flags, member, unit, meaning) \
    {name, need, flags, offsetof(struct plant_state, member), unit, meaning, -INFINITY, INFINITY}
#define READING(name, need, bank, lane, unit, meaning) \
    {name,          need, \
     SIGNAL_SENSOR, offsetof(struct plant_state, sensor.readings[bank]) + (lane) * sizeof(double), \
     unit,          meaning, \
     -INFINITY,     INFINITY}

/* clang-format off */
static const struct row rows[] = {
    IN("input.steering_angle", ANGLE_STEERED, MAIN | SIGNAL_HOLDS, steering_angle_rad, "rad", -100, 100, "hand-wheel angle; positive steers left"),
    IN("input.steering_torque", TORQUE_STEERED, MAIN, steering_torque_nm, "N*m", -1e3, 1e3, "the driver's torque on the hand wheel"),
    IN("input.assist_torque", COLUMN, MAIN, assist_torque_nm, "N*m", -1e3, 1e3, "the power steering's torque, at the column"),
    IN("input.front_steer", ALWAYS, SIGNAL_HOLDS, front_steer_rad, "rad", -0.9, 0.9, "road-wheel angle that active steering adds in front"),
    IN("input.rear_steer", ALWAYS, SIGNAL_HOLDS, rear_steer_rad, "rad", -0.9, 0.9, "angle of the rear wheels; positive points them left"),
    IN("input.brake_pedal", PEDAL, MAIN, brake_pedal, "", 0, 1, "share of the master cylinder's greatest pressure"),
    IN("input.throttle", DRIVELINE, MAIN, throttle, "", 0, 1, "share of the engine's full torque"),
    IN("input.gear", DRIVELINE, SIGNAL_HOLDS, gear, "", -1, MOST_GEARS, "-1 reverse, 0 neutral, else the gear, or drive in an automatic; starts at 1"),
    IN("input.torque_limit", DRIVELINE, 0, torque_limit_nm, "N*m", 0, ENGINE_MOST_TORQUE_NM, "most engine torque allowed, for traction control; starts without limit"),
    IN("input.*.brake_torque", ALWAYS, 0, brake_torque_nm, "N*m", 0, 1e6, "brake torque; the greater of this and the hydraulics' acts"),
    IN("input.*.brake_pressure", HYDRAULIC, 0, brake_pressure_pa, "Pa", 0, 1e8, "pressure demand; the greater of this and the pedal's acts, before the valves"),
    IN("input.*.drive_torque", ALWAYS, 0, drive_torque_nm, "N*m", -1e6, 1e6, "drive torque, added to the driveline's"),
    IN("input.*.inlet_valve", VALVES, 0, inlet_valve, "", 0, 1, "duty of the inlet valve: 0 open, 1 shut"),
    IN("input.*.outlet_valve", VALVES, 0, outlet_valve, "", 0, 1, "duty of the outlet valve: 0 shut, 1 open"),
    IN("input.isolation_valve_1", PUMP, 0, isolation_valve[0], "", 0, 1, "duty of circuit 1's isolation valve: 0 open, 1 holds the pump's greatest pressure"),
    IN("input.isolation_valve_2", PUMP, 0, isolation_valve[1], "", 0, 1, "duty of circuit 2's isolation valve"),
    IN("input.pump", PUMP, 0, pump, "", 0, 1, "duty of the brake pump"),
    IN("input.*.friction", ALWAYS, 0, friction, "", 0, 5, "scales the road's friction under the wheel; starts at 1"),
    IN("input.wind_x", AERO, 0, wind_x_mps, "m/s", -100, 100, "gust along the road's x, added to road.wind"),
    IN("input.wind_y", AERO, 0, wind_y_mps, "m/s", -100, 100, "gust along the road's y, added to road.wind"),
    IN("fault.brake_circuit_1", HYDRAULIC, 0, circuit_failed[0], "", 0, 1, "share of circuit 1's pressure that is lost: 1 is failed"),
    IN("fault.brake_circuit_2", HYDRAULIC, 0, circuit_failed[1], "", 0, 1, "share of circuit 2's pressure that is lost: 1 is failed"),
    IN("fault.*.inlet_valve_stuck", VALVES, 0, inlet_stuck, "", 0, 1, "1 keeps the inlet valve where it is"),
    IN("fault.*.outlet_valve_stuck", VALVES, 0, outlet_stuck, "", 0, 1, "1 keeps the outlet valve where it is"),

    OUT("body.x", ALWAYS, MAIN, body.x_m, "m", "position of the centre of gravity along the road's x"),
    OUT("body.y", ALWAYS, MAIN, body.y_m, "m", "position of the centre of gravity along the road's y, to the left"),
    OUT("body.yaw", ALWAYS, MAIN, body.yaw_rad, "rad", "heading from the road's x, to the left; it does not wrap"),
    OUT("body.vx", ALWAYS, MAIN, body.vx_mps, "m/s", "forward velocity"),
    OUT("body.vy", ALWAYS, MAIN, body.vy_mps, "m/s", "velocity to the left"),
    OUT("body.yaw_rate", ALWAYS, MAIN, body.yaw_rate_radps, "rad/s", "positive turns left"),
    OUT("body.ax", ALWAYS, MAIN, body.ax_mps2, "m/s^2", "forward acceleration, without gravity"),
    OUT("body.ay", ALWAYS, MAIN, body.ay_mps2, "m/s^2", "acceleration to the left, without gravity"),
    OUT("body.sideslip", ALWAYS, MAIN, body.sideslip_rad, "rad", "atan(vy/abs(vx)); 0 below 0.5 m/s"),
    OUT("body.speed", ALWAYS, MAIN, body.speed_mps, "m/s", "size of the velocity"),
    OUT("body.distance", ALWAYS, 0, body.distance_m, "m", "length of the path travelled"),
    OUT("body.z", FULL, 0, body.z_m, "m", "rise of the body from where it rests on a road of height 0"),
    OUT("body.roll", FULL, MAIN, body.roll_rad, "rad", "positive is right side down"),
    OUT("body.pitch", FULL, MAIN, body.pitch_rad, "rad", "positive is nose down"),
    OUT("body.twist", FULL, 0, body.twist_rad, "rad", "roll of the body's front less that of its rear; 0 without torsion"),
    OUT("body.vz", FULL, 0, body.vz_mps, "m/s", "upward velocity"),
    OUT("body.roll_rate", FULL, 0, body.roll_rate_radps, "rad/s", "rate of body.roll"),
    OUT("body.pitch_rate", FULL, 0, body.pitch_rate_radps, "rad/s", "rate of body.pitch"),

    OUT("wheel.*.spin", ALWAYS, MAIN, wheel.spin_radps, "rad/s", "positive rolls forward"),
    OUT("wheel.*.steer", ALWAYS, 0, wheel.steer_rad, "rad", "road-wheel angle, to the left, with toe and compliance"),
    OUT("wheel.*.brake_torque", ALWAYS, MAIN, wheel.brake_torque_nm, "N*m", "most torque that the brake can hold"),
    OUT("wheel.*.brake_pressure", HYDRAULIC, 0, brakes.pressure_pa, "Pa", "pressure in the wheel's brake"),
    OUT("wheel.*.drive_torque", DRIVELINE, 0, wheel.drive_torque_nm, "N*m", "from the driveline and the input together"),
    OUT("wheel.*.z", FULL, 0, wheel.z_m, "m", "rise of the wheel from where it rests on a road of height 0"),
    OUT("wheel.*.travel", FULL, 0, wheel.travel_m, "m", "compression of the suspension from its static position"),
    OUT("wheel.*.inclination", FULL, 0, wheel.inclination_rad, "rad", "lean against the road; positive is top to the right"),
    OUT("tire.*.fx", ALWAYS, 0, tire.fx_n, "N", "force along the wheel"),
    OUT("tire.*.fy", ALWAYS, 0, tire.fy_n, "N", "force to the wheel's left"),
    OUT("tire.*.fz", ALWAYS, MAIN, tire.fz_n, "N", "load; 0 when the wheel has lifted"),
    OUT("tire.*.mz", ALWAYS, 0, tire.mz_nm, "N*m", "aligning moment"),
    OUT("tire.*.slip_ratio", ALWAYS, MAIN, tire.slip_ratio, "", "(spin R - Vx)/abs(Vx), after the tire's lag"),
    OUT("tire.*.slip_angle", ALWAYS, 0, tire.slip_angle_rad, "rad", "atan(Vy/abs(Vx)), after the tire's lag"),
    OUT("road.*.friction", ALWAYS, 0, road.friction, "", "friction scale under the wheel"),
    OUT("road.*.height", FULL, 0, road.height_m, "m", "height of the road under the wheel"),

    OUT("steering.angle", ALWAYS, MAIN, steering.angle_rad, "rad", "where the hand wheel is"),
    OUT("steering.torque", ALWAYS, 0, steering.torque_nm, "N*m", "column torque that the driver applies; positive to the left"),
    OUT("steering.rack_force", RACK, 0, steering.rack_force_n, "N", "force that holds the rack against the tires; positive steers left"),
    OUT("brakes.master_pressure", PEDAL, 0, brakes.master_pa, "Pa", "pressure of the master cylinder"),
    OUT("engine.speed", DRIVELINE, 0, engine.speed_radps, "rad/s", "as the driven wheels turn it; 0 in neutral"),
    OUT("engine.torque", DRIVELINE, MAIN, engine.torque_nm, "N*m", "what the engine gives"),
    OUT("engine.torque_demand", DRIVELINE, 0, engine.demand_nm, "N*m", "what the throttle asks for, before lag and torque limit"),
    OUT("engine.gear", DRIVELINE, 0, engine.gear, "", "the gear engaged: -1 reverse, 0 neutral"),

    READING("sensor.*.wheel_speed", ALWAYS, BANK_WHEEL_SPEED, 0, "m/s", "spin times rolling radius, unsigned"),
    OUT("sensor.*.wheel_direction", ALWAYS, SIGNAL_SENSOR, sensor.wheel_direction, "", "1 forward, -1 backward, 0 too slow to tell"),
    OUT("sensor.*.wheel_pulses", TEETH, SIGNAL_SENSOR, sensor.wheel_pulses, "", "teeth passed in either direction; it wraps"),
    READING("sensor.yaw_rate", ALWAYS, BANK_HANDLING, LANE_YAW_RATE, "rad/s", "about the body's vertical axis"),
    READING("sensor.ax", ALWAYS, BANK_HANDLING, LANE_AX, "m/s^2", "forward accelerometer; it sees gravity on a slope"),
    READING("sensor.ay", ALWAYS, BANK_HANDLING, LANE_AY, "m/s^2", "accelerometer to the left; it sees gravity in a roll"),
    READING("sensor.az", FULL, BANK_OTHER, LANE_AZ, "m/s^2", "upward accelerometer; 1 g at rest"),
    READING("sensor.roll_rate", FULL, BANK_OTHER, LANE_ROLL_RATE, "rad/s", "about the body's long axis"),
    READING("sensor.steering_angle", ALWAYS, BANK_HANDLING, LANE_STEERING_ANGLE, "rad", "of the hand wheel"),
    READING("sensor.steering_torque", ALWAYS, BANK_OTHER, LANE_STEERING_TORQUE, "N*m", "the driver's torque on the column"),
    READING("sensor.master_pressure", PEDAL, BANK_OTHER, LANE_MASTER_PRESSURE, "Pa", "of the master cylinder"),
    READING("sensor.*.brake_pressure", HYDRAULIC, BANK_PRESSURE, 0, "Pa", "in the wheel's brake"),
};
/* clang-format on */

static void bind_row(const struct row *row, char *base, struct signal_table *table)
{
    const char *star = strchr(row->name, '*');
    for (int wheel = 0; wheel < (star ? WHEEL_COUNT : 1); wheel++) {
        const char *name = star ? arena_printf(table->arena, "%.*s%s%s", (int)(star - row->name), row->name,
                                               wheel_names[wheel], star + 1)
                                : row->name;
        signal_add(table, (struct signal){.name = name,
                                          .meaning = row->meaning,
                                          .unit = row->unit,
                                          .value = (double *)(base + row->offset) + wheel,
                                          .flags = row->flags,
                                          .min = row->min,
                                          .max = row->max});
    }
}

void plant_signals_bind(const struct plant_model *model, struct plant_inputs *in, struct plant_state *state,
                        struct signal_table *table)
{
    const struct vehicle_params *car = &model->params.vehicle;
    const bool torque_steered = vehicle_is_steered_by_torque(car);
    const bool has[NEED_COUNT] = {
        [ALWAYS] = true,
        [FULL] = car->model == VEHICLE_FULL,
        [ANGLE_STEERED] = !torque_steered,
        [TORQUE_STEERED] = torque_steered,
        [COLUMN] = car->steering.column.given,
        [RACK] = car->steering.arm_m > 0,
        [HYDRAULIC] = model->vehicle.brakes.hydraulic,
        [PEDAL] = car->brakes.pedal_pressure_pa > 0,
        [VALVES] = car->brakes.valves.given,
        [PUMP] = car->brakes.valves.pump.given,
        [DRIVELINE] = car->driveline.given,
        [AERO] = car->aero.given,
        [TEETH] = car->sensors.wheel_speed.teeth > 0,
    };
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (has[row->need])
            bind_row(row, row->flags & SIGNAL_INPUT ? (char *)in : (char *)state, table);
}
