#include "plant/sensor/sensors.h"

#include "plant/signal/unit.h"

PARAM_TABLE(rate_sensor_params, RATE_SENSOR_PARAMS);
PARAM_TABLE(acceleration_sensor_params, ACCELERATION_SENSOR_PARAMS);
PARAM_TABLE(angle_sensor_params, ANGLE_SENSOR_PARAMS);
PARAM_TABLE(torque_sensor_params, TORQUE_SENSOR_PARAMS);
PARAM_TABLE(pressure_sensor_params, PRESSURE_SENSOR_PARAMS);
PARAM_TABLE(wheel_sensor_params, WHEEL_SENSOR_PARAMS);
PARAM_TABLE(mounting_params, MOUNTING_PARAMS);
PARAM_TABLE(sensors_params, SENSORS_PARAMS);

struct channel {
    const char *latency_key;
    double bias, noise, resolution, latency_s;
};

#define CHANNEL(name) \
    {"sensors." #name ".latency", params->name.bias, params->name.noise, params->name.resolution, \
     params->name.latency_s}

static bool derive_channel(const struct channel *channel, double step_s, int lane, struct sensor_flaws *flaws,
                           struct problem *problem)
{
    flaws->bias[lane] = channel->bias;
    flaws->noise[lane] = channel->noise;
    flaws->resolution[lane] = channel->resolution;
    flaws->per_resolution[lane] = channel->resolution > 1e-12 ? 1 / channel->resolution : 0;
    flaws->noisy |= channel->noise > 0;
    flaws->late |= channel->latency_s > 0;
    flaws->any |= flaws->noisy || flaws->late || channel->bias != 0 || channel->resolution > 0;
    return delay_steps(channel->latency_s, step_s, channel->latency_key, &flaws->latency_steps[lane],
                       problem);
}

bool sensors_derive(const struct sensors_params *params, double step_s, struct sensors *sensors,
                    struct problem *problem)
{
    const struct channel wheel = CHANNEL(wheel_speed), pressure = CHANNEL(pressure);
    const struct channel channels[BANK_COUNT][4] = {
        [BANK_WHEEL_SPEED] = {wheel, wheel, wheel, wheel},
        [BANK_HANDLING] = {CHANNEL(yaw_rate), CHANNEL(ax), CHANNEL(ay), CHANNEL(steering_angle)},
        [BANK_PRESSURE] = {pressure, pressure, pressure, pressure},
        [BANK_OTHER] = {pressure, CHANNEL(steering_torque), CHANNEL(roll_rate), CHANNEL(az)},
    };
    const double teeth = params->wheel_speed.teeth;
    if (teeth != floor(teeth))
        return problem_at_key(problem, "sensors.wheel_speed.teeth", "expected a whole number, not %g", teeth);
    *sensors =
        (struct sensors){.pulses_per_rad = teeth / (2 * PI), .rad_per_pulse = teeth > 0 ? 2 * PI / teeth : 0};
    for (int bank = 0; bank < BANK_COUNT; bank++)
        for (int lane = 0; lane < 4; lane++)
            if (!derive_channel(&channels[bank][lane], step_s, lane, &sensors->banks[bank], problem))
                return false;
    return true;
}
