/* Constants of steering, brakes and driveline. */
#include "plant/base/portable_math.h"
#include "plant/vehicle/vehicle.h"

constexpr double VALVE_RATING_PA = 100e5;
constexpr double REV_LIMIT_BAND = 0.05;

static double lag_share(double lag_s, double step_s)
{
    return lag_s > 0 ? 1 - portable_exp(-step_s / lag_s) : 1;
}

static struct follower follower_of(double lag_s, double rate_limit, double step_s)
{
    return (struct follower){lag_share(lag_s, step_s), rate_limit > 0 ? rate_limit * step_s : INFINITY};
}

static void derive_steering(const struct steering_params *params, double step_s,
                            struct vehicle_steering *steering)
{
    const struct column_params *column = &params->column;
    steering->hand_wheel = follower_of(params->lag_s, params->rate_limit_radps, step_s);
    steering->follows_at_once = steering->hand_wheel.share == 1 && isinf(steering->hand_wheel.most_change);
    steering->per_ratio = 1 / params->ratio;
    steering->lock_rad = params->max_angle_rad * params->ratio;
    steering->per_arm_pm = params->arm_m > 0 ? 1 / params->arm_m : 0;
    if (column->given)
        steering->column_gain =
            step_s / (column->inertia_kgm2 +
                      step_s * (column->damping_nmsprad + step_s * column->torsion_bar_nmprad / 3));
}

static bool derive_brakes(const struct vehicle_params *car, double step_s, struct vehicle_brakes *brakes,
                          struct problem *problem)
{
    const struct brakes_params *params = &car->brakes;
    brakes->gain_nmppa = BY_AXLE(car, brake_gain_nmppa);
    brakes->hydraulic = lanes_sum(brakes->gain_nmppa) > 0;
    if (params->given && !brakes->hydraulic)
        return problem_at_key(problem, "brakes",
                              "pressure would brake no wheel; give \"front\" and \"rear\" a \"brake_gain\", "
                              "such as 25 N*m/bar");
    brakes->in_circuit_1 = params->circuits == CIRCUITS_DIAGONAL ? (lanes){1, 0, 0, 1} : FRONT_WHEELS;
    brakes->supply = follower_of(params->lag_s, params->rate_limit_paps, step_s);
    if (params->valves.given) {
        brakes->valve_share = lag_share(params->valves.lag_s, step_s);
        brakes->inlet_gain = params->valves.inlet_rate_paps * step_s / sqrt(VALVE_RATING_PA);
        brakes->outlet_gain = params->valves.outlet_rate_paps * step_s / sqrt(VALVE_RATING_PA);
    }
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++)
        if (!delay_steps(params->delay_s, step_s, "brakes.delay", &brakes->delay_steps[wheel], problem))
            return false;
    return true;
}

static bool check_driveline(const struct driveline_params *params, struct problem *problem)
{
    if (params->torque_nm.count == 0)
        return problem_at_key(problem, "driveline",
                              "\"torque\" is missing: the engine's at full throttle, as one value or as "
                              "points like [3000 rpm, 250 N*m]");
    for (size_t i = 0; i < params->torque_nm.count; i++)
        if (params->torque_nm.y[i] < 0 || params->torque_nm.y[i] > ENGINE_MOST_TORQUE_NM)
            return problem_at_key(problem, "driveline.torque", "expected 0 to %g N*m", ENGINE_MOST_TORQUE_NM);
    if (params->gears.count > MOST_GEARS)
        return problem_at_key(problem, "driveline.gears", "expected at most %d gears", MOST_GEARS);
    for (size_t i = 0; i < params->gears.count; i++)
        if (params->gears.values[i] <= 0 ||
            params->gears.values[i] >= (i > 0 ? params->gears.values[i - 1] : 100))
            return problem_at_key(
                problem, "driveline.gears",
                "expected ratios between 0 and 100 that fall from first gear on, like [3.6, 2.1, 1.4]");
    return true;
}

static void derive_driveline(const struct driveline_params *params, double step_s,
                             struct vehicle_driveline *driveline)
{
    const double front_share =
        params->driven == DRIVEN_ALL ? params->front_share : params->driven == DRIVEN_FRONT;
    double *ratio_of_gear = &driveline->ratios[1];
    driveline->share = lanes_by_axle(front_share, 1 - front_share) / 2;
    driveline->top_gear = params->gears.count > 0 ? (int)params->gears.count : 1;
    for (int gear = 1; gear <= driveline->top_gear; gear++)
        ratio_of_gear[gear] =
            params->final_drive * (params->gears.count > 0 ? params->gears.values[gear - 1] : 1);
    ratio_of_gear[-1] = params->reverse > 0 ? -params->reverse * params->final_drive : -ratio_of_gear[1];
    driveline->torque_share = lag_share(params->lag_s, step_s);
    driveline->per_fade_radps =
        params->max_speed_radps > 0 ? 1 / (REV_LIMIT_BAND * params->max_speed_radps) : 0;
}

bool actuators_derive(const struct vehicle_params *params, double step_s, struct vehicle *vehicle,
                      struct problem *problem)
{
    derive_steering(&params->steering, step_s, &vehicle->steering);
    if (params->driveline.given) {
        if (!check_driveline(&params->driveline, problem))
            return false;
        derive_driveline(&params->driveline, step_s, &vehicle->driveline);
    }
    return derive_brakes(params, step_s, &vehicle->brakes, problem);
}
