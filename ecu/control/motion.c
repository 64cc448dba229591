#include "ecu/control/motion.h"

constexpr double LONGEST_STEP_S = 0.04;
constexpr double LEAST_LOAD_N = 200.0;
constexpr double SLIP_STIFFNESS_PER_LOAD = 22.0; /* of a car's tire, to within a fifth */

constexpr double STEADY_WHEEL_MPS2 = 5.0; /* against the body */

constexpr double BOUND_SLACK_MPS = 0.15;
constexpr double SILENT_WHEELS_MPS = 0.8; /* from rest, the first teeth may take this long to come */
constexpr double SETTLING_S = 0.1;
constexpr double SMOOTHING = 0.15;
constexpr double CALM_S = 0.035;
constexpr double SPEED_GAIN = 0.25; /* of the wheels' correction in a cycle, when they roll freely */
constexpr double SLOPE_GAIN_PS = 1.0;
constexpr double LARGEST_SLOPE_LESSON_MPS = 0.3;

static void read_body(struct motion *motion, const struct ecu_car_params *car,
                      const struct readings *readings)
{
    if (readings->direction != 0)
        motion->backwards = readings->direction < 0;
    else if (motion->speed_mps == 0 && readings->wheel_torque_nm != 0)
        motion->backwards = readings->wheel_torque_nm < 0;
    motion->ax_mps2 =
        (motion->backwards ? -1 : 1) * readings->ax_mps2 / (1 + car->pitch_radpmps2 * GRAVITY_MPS2);
    const double ay_mps2 = readings->ay_mps2 / (1 + car->roll_radpmps2 * GRAVITY_MPS2);
    motion->lateral_jerk_mps3 =
        lagged(motion->lateral_jerk_mps3, (ay_mps2 - motion->ay_mps2) / motion->dt_s, 0.08, motion->dt_s);
    motion->ay_mps2 = ay_mps2;
    motion->yaw_radps2 =
        lagged(motion->yaw_radps2, (readings->yaw_rate_radps - motion->yaw_rate_radps) / motion->dt_s, 0.03,
               motion->dt_s);
    motion->yaw_rate_radps = readings->yaw_rate_radps;
    motion->steer_rad = clamp(readings->steering_rad / car->steering_ratio, -0.7, 0.7);
}

static void read_wheels(struct motion *motion, const struct calibration *calibration,
                        const struct readings *readings, double interval_s)
{
    const double travel = motion->backwards ? -1 : 1;
    motion->wheel_mps2 = (readings->wheel_mps - motion->wheel_mps) / interval_s;
    motion->trend_mps2 += SMOOTHING * (motion->wheel_mps2 - motion->trend_mps2);
    motion->shake_mps2 = lagged(motion->shake_mps2,
                                lanes_sum(lanes_abs(motion->wheel_mps2 - motion->trend_mps2)) / WHEEL_COUNT,
                                0.4, motion->dt_s);
    motion->wheel_mps = readings->wheel_mps;
    motion->brake_n = calibration->brake_npa * (motion->pressure_pa + readings->pressure_pa) / 2;
    motion->pressure_pa = readings->pressure_pa;
    motion->drive_n = calibration->drive_share *
                      (travel * readings->wheel_torque_nm / calibration->params.car.wheel_radius_m);
    motion->road_n = motion->drive_n - motion->brake_n - calibration->wheel_mass_kg * motion->wheel_mps2;
    motion->load_n =
        lanes_max(calibration->static_load_n + calibration->load_per_ax_kg * (travel * motion->ax_mps2) +
                      calibration->load_per_ay_kg * motion->ay_mps2,
                  lanes_all(LEAST_LOAD_N));
}

static void watch_for_calm(struct motion *motion, lanes_mask slipping)
{
    const double body_mps2 = motion->ax_mps2 - motion->slope_mps2;
    const lanes_mask is_free = lanes_abs(motion->drive_n - motion->brake_n) < FREE_GRIP * motion->load_n;
    motion->free_s = lanes_where(is_free, motion->free_s + motion->dt_s);
    /* On a rough road no wheel is steady from one cycle to the next. */
    const lanes_mask has_settled =
        (motion->free_s > SETTLING_S) & (lanes_abs(motion->trend_mps2 - body_mps2) < STEADY_WHEEL_MPS2);
    const lanes_mask is_steady =
        (~slipping | is_free) & (lanes_abs(motion->wheel_mps2 - body_mps2) < STEADY_WHEEL_MPS2);
    motion->calm_s =
        lanes_where((is_steady | has_settled) & (motion->wheel_mps > 0), motion->calm_s + motion->dt_s);
}

/* The speed that the calm wheels point to. The less force a wheel carries, the more it counts; `trust` is 1
 * for four that roll freely, and 0 if none has a say. */
static double wheels_correction_mps(const struct motion *motion, const struct calibration *calibration,
                                    double *trust)
{
    const lanes used = motion->road_n / motion->load_n;
    const lanes linear_slip = lanes_clamp(used / SLIP_STIFFNESS_PER_LOAD, lanes_all(-0.1), lanes_all(0.1));
    const lanes error_mps = motion->wheel_mps / (1 + linear_slip) - motion->ground_mps;
    const double gate_mps = 0.3 + 0.02 * motion->speed_mps + motion->doubt_mps;
    const lanes_mask heard = (motion->calm_s > CALM_S) & (lanes_abs(error_mps) < gate_mps);
    const lanes weight =
        lanes_where(heard, motion->load_n / calibration->static_load_n / (1 + 40 * used * used));
    const double total = lanes_sum(weight);
    *trust = total / (total + 0.2) * (1 + 0.2 / WHEEL_COUNT);
    return total > 0 ? lanes_sum(weight * error_mps) / total : 0;
}

static void project_speed(struct motion *motion, const struct calibration *calibration)
{
    const double travel = motion->backwards ? -1 : 1, r = travel * motion->yaw_rate_radps;
    const double steer = motion->steer_rad, sine = steer * (1 - steer * steer / 6),
                 cosine = 1 - steer * steer / 2;
    motion->ground_mps = lanes_by_axle(cosine, 1) * (motion->speed_mps - r * calibration->y_m) +
                         lanes_by_axle(sine, 0) * (travel * motion->lateral_mps + r * calibration->x_m);
}

/* Braked wheels can't outrun the car, and driven ones can't lag behind it. It takes two, as one may be wrong.
 */
static double bounds_correction_mps(struct motion *motion)
{
    motion->ahead_mps += 2 * SMOOTHING * (motion->wheel_mps - motion->ground_mps - motion->ahead_mps);
    const lanes_mask outruns =
        (motion->ahead_mps > BOUND_SLACK_MPS) & (motion->drive_n <= 0) & (motion->brake_n > 100);
    const lanes_mask lags = (motion->ahead_mps < -BOUND_SLACK_MPS) & (motion->calm_s > 0) &
                            (motion->drive_n - motion->brake_n > 100);
    const lanes lead_mps =
        lanes_where(outruns | lags, lanes_clamp(motion->ahead_mps, lanes_all(-2), lanes_all(2)));
    return lanes_sum(lanes_where(outruns | lags, lanes_all(1))) >= 2 ? 0.05 * lanes_sum(lead_mps) : 0;
}

/* The accelerometer carries the speed, and the wheels correct both it and the slope. */
static void track_speed(struct motion *motion, const struct calibration *calibration, lanes_mask slipping,
                        double interval_s)
{
    const double turning_mps2 = motion->backwards ? 0 : motion->yaw_rate_radps * motion->lateral_mps;
    motion->speed_mps += (motion->ax_mps2 - motion->slope_mps2 + turning_mps2) * interval_s;
    project_speed(motion, calibration);
    watch_for_calm(motion, slipping);
    double trust;
    const double correction_mps = wheels_correction_mps(motion, calibration, &trust);
    const bool coasts =
        lanes_sum(lanes_abs(motion->drive_n) + motion->brake_n) < FREE_GRIP * lanes_sum(motion->load_n);
    motion->doubt_mps = trust > 0 ? lagged(motion->doubt_mps, 0, 0.2, motion->dt_s)
                                  : motion->doubt_mps + (coasts ? 100 : 0.5) * interval_s;
    motion->speed_mps += SPEED_GAIN * trust * correction_mps;
    if (!motion_slides(motion))
        motion->slope_mps2 -= SLOPE_GAIN_PS * SPEED_GAIN * trust *
                              clamp(correction_mps, -LARGEST_SLOPE_LESSON_MPS, LARGEST_SLOPE_LESSON_MPS);

    motion->speed_mps += bounds_correction_mps(motion);

    const bool silent = lanes_sum(motion->wheel_mps) == 0;
    if (silent && lanes_sum(lanes_abs(motion->drive_n) - motion->brake_n) > 100) {
        motion->speed_mps = fmin(motion->speed_mps, SILENT_WHEELS_MPS);
    } else if (silent && motion->speed_mps < SILENT_WHEELS_MPS) {
        motion->speed_mps = 0;
        motion->slope_mps2 = lagged(motion->slope_mps2, motion->ax_mps2, 0.3, motion->dt_s);
    }
    motion->speed_mps = clamp(motion->speed_mps, 0, 100);
    motion->slope_mps2 = clamp(motion->slope_mps2, -STEEPEST_SLOPE_MPS2, STEEPEST_SLOPE_MPS2);
    project_speed(motion, calibration);
}

void motion_follow_wheels(struct motion *motion, const struct readings *readings)
{
    motion->speed_mps = lanes_sum(readings->wheel_mps) / WHEEL_COUNT;
    motion->slope_mps2 = 0;
}

void motion_advance(struct motion *motion, const struct calibration *calibration,
                    const struct readings *readings, lanes_mask slipping, double interval_s)
{
    if (!motion->started) {
        *motion = (struct motion){
            .wheel_mps = readings->wheel_mps, .yaw_rate_radps = readings->yaw_rate_radps, .started = true};
        motion_follow_wheels(motion, readings);
    }
    const bool was_backwards = motion->backwards;
    motion->dt_s = interval_s < LONGEST_STEP_S ? interval_s : LONGEST_STEP_S;
    read_body(motion, &calibration->params.car, readings);
    if (motion->backwards != was_backwards)
        motion->slope_mps2 = -motion->slope_mps2;
    read_wheels(motion, calibration, readings, interval_s);
    track_speed(motion, calibration, slipping, interval_s);
}
