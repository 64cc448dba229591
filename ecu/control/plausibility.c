#include "ecu/control/plausibility.h"

#include "ecu/control/esc.h"

#include <string.h>

constexpr double SLOWEST_MPS = 5.0;
constexpr double YAW_TOLERANCE_RADPS = 3 * RAD_PER_DEG;
constexpr double PRESSURE_TOLERANCE_PA = 15 * PA_PER_BAR;
constexpr double AFTER_SLIDE_S = 1.0;
constexpr double PLOUGHING_STEER_RAD = 0.07;

enum sign { SIGN_UNKNOWN, SIGN_SOUND, SIGN_WRONG };

/* clang-format off */
static const struct {
    enum ecu_source source;
    double patience_s;
} suspects[SUSPECT_COUNT] = {
    [SUSPECT_WHEEL] = {FROM_WHEELS, 0.2},
    [SUSPECT_WHEEL_NOISE] = {FROM_WHEELS, 0.3},
    [SUSPECT_YAW_RATE] = {FROM_INERTIAL, 0.2},
    [SUSPECT_YAW_NOISE] = {FROM_INERTIAL, 0.2},
    [SUSPECT_AX] = {FROM_INERTIAL, 0.5},
    [SUSPECT_AY] = {FROM_INERTIAL, 0.8},
    [SUSPECT_STEERING] = {FROM_DRIVER, 0.5},
    [SUSPECT_STEERING_NOISE] = {FROM_DRIVER, 0.2},
    [SUSPECT_PRESSURE] = {FROM_PRESSURES, 0.5},
};
/* clang-format on */

/* Whether the second difference, which real motion keeps small, is usually above `limit`. */
static bool is_rough(struct roughness *roughness, double value, double limit)
{
    const double change = value - roughness->last, bend = fabs(change - roughness->last_change);
    *roughness = (struct roughness){value, change, 0.9 * roughness->level + 0.1 * fmin(bend, 3 * limit)};
    return roughness->level > limit;
}

static enum sign sign_of(bool can_tell, bool is_wrong)
{
    return !can_tell ? SIGN_UNKNOWN : is_wrong ? SIGN_WRONG : SIGN_SOUND;
}

/* One wheel is far from the speed that the others agree on, and neither a torque holds it there nor is it on
 * its way back. A wheel that ploughs or has lifted may be. */
static enum sign judge_wheels(const struct plausibility *plausibility, const struct motion *motion)
{
    const lanes off_mps = lanes_abs(motion->wheel_mps - motion->ground_mps);
    const lanes side = lanes_copysign(lanes_all(1), motion->wheel_mps - motion->ground_mps);
    const lanes_mask is_odd = (off_mps > 0.5 + 0.04 * motion->speed_mps) &
                              (2 * off_mps > lanes_sum(off_mps)) &
                              (side * plausibility->torque_n < FREE_GRIP * motion->load_n) &
                              (side * (motion->trend_mps2 - motion->ax_mps2) > -2) &
                              (lanes_by_axle(fabs(motion->steer_rad), 0) < PLOUGHING_STEER_RAD);
    return sign_of(fabs(motion->ay_mps2) < 4, lanes_any(is_odd));
}

/* From the axle that carries less force; NAN if both carry too much, or the car turns too hard. */
static double wheels_yaw_rate_radps(const struct calibration *calibration, const struct motion *motion)
{
    const lanes used = (lanes_abs(motion->drive_n) + motion->brake_n) / motion->load_n;
    const double front = used[WHEEL_FL] + used[WHEEL_FR], rear = used[WHEEL_RL] + used[WHEEL_RR];
    const int left = front < rear ? WHEEL_FL : WHEEL_RL;
    return fmin(front, rear) < 0.15 && fabs(motion->ay_mps2) < 6
               ? (motion->wheel_mps[left + 1] - motion->wheel_mps[left]) / calibration->params.car.track_m
               : NAN;
}

/* Wheels, accelerometer and hand wheel each give a yaw rate of their own. */
static void judge_yaw_rates(const struct calibration *calibration, const struct motion *motion, bool rolls,
                            enum sign signs[])
{
    const double measured = motion->yaw_rate_radps, by_wheels = wheels_yaw_rate_radps(calibration, motion);
    const double per_mps = 1 / motion->speed_mps, by_ay = motion->ay_mps2 * per_mps;
    const double steered = steered_yaw_rate_radps(calibration, motion);
    const double tolerance = YAW_TOLERANCE_RADPS + 0.1 * fabs(by_wheels),
                 wheels_error = fabs(measured - by_wheels);
    signs[SUSPECT_YAW_RATE] =
        sign_of(!isnan(by_wheels), wheels_error > tolerance && fabs(measured - by_ay) > tolerance &&
                                       fabs(by_wheels - by_ay) < 0.7 * wheels_error);
    const bool can_tell = rolls && wheels_error < tolerance / 2;
    signs[SUSPECT_AY] =
        sign_of(can_tell, fabs(measured - by_ay) > 2.5 * per_mps && fabs(measured - steered) < per_mps);
    /* Even on ice a steered car turns a little, unless its wheels are locked. */
    signs[SUSPECT_STEERING] = sign_of(can_tell && fabs(motion->ahead_mps[WHEEL_FL]) < 0.5,
                                      fabs(by_ay) < 0.25 * per_mps && fabs(measured) < 0.25 * per_mps &&
                                          fabs(steered) > 1.5 * per_mps);
}

/* With the valves unpowered and the pedal still, every wheel has the master cylinder's pressure. */
static enum sign judge_pressures(const struct plausibility *plausibility, const struct readings *readings,
                                 const struct actuation *actuation)
{
    return sign_of(actuation->pump + lanes_sum(actuation->inlet + actuation->outlet) == 0 &&
                       fabs(readings->master_pa - plausibility->master_pa) < PRESSURE_TOLERANCE_PA,
                   lanes_any(lanes_abs(readings->pressure_pa - readings->master_pa) > PRESSURE_TOLERANCE_PA));
}

static void judge_noise(struct plausibility *plausibility, const struct readings *readings, bool rolls,
                        enum sign signs[])
{
    int rough_wheels = 0; /* a rough road shakes them all */
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++)
        rough_wheels += is_rough(&plausibility->wheel_roughness[wheel], readings->wheel_mps[wheel], 0.8);
    signs[SUSPECT_WHEEL_NOISE] = sign_of(rolls, rough_wheels == 1);
    signs[SUSPECT_YAW_NOISE] =
        sign_of(true, is_rough(&plausibility->yaw_roughness, readings->yaw_rate_radps, 2.5 * RAD_PER_DEG));
    signs[SUSPECT_STEERING_NOISE] =
        sign_of(true, is_rough(&plausibility->steering_roughness, readings->steering_rad, 6 * RAD_PER_DEG));
}

void plausibility_advance(struct plausibility *plausibility, const struct calibration *calibration,
                          const struct motion *motion, const struct readings *readings,
                          const struct actuation *actuation)
{
    plausibility->master_pa = lagged(plausibility->master_pa, readings->master_pa, 0.1, CYCLE_S);
    plausibility->torque_n += 0.2 * (motion->drive_n - motion->brake_n - plausibility->torque_n);
    plausibility->settling_s =
        motion_slides(motion) ? AFTER_SLIDE_S : fmax(0, plausibility->settling_s - CYCLE_S);
    const bool rolls =
        lanes_sum(lanes_abs(motion->drive_n) + motion->brake_n) < 2 * FREE_GRIP * lanes_sum(motion->load_n);
    const bool moves = motion->speed_mps > SLOWEST_MPS && !motion->backwards;

    enum sign signs[SUSPECT_COUNT] = {[SUSPECT_PRESSURE] =
                                          judge_pressures(plausibility, readings, actuation)};
    judge_noise(plausibility, readings, rolls, signs);
    if (moves && plausibility->settling_s == 0) {
        signs[SUSPECT_WHEEL] = judge_wheels(plausibility, motion);
        signs[SUSPECT_AX] = sign_of(
            rolls, fabs(motion->ax_mps2) > STEEPEST_SLOPE_MPS2 &&
                       !lanes_any(lanes_abs(motion->trend_mps2 - motion->ax_mps2) < STEEPEST_SLOPE_MPS2));
        judge_yaw_rates(calibration, motion, rolls, signs);
    }
    memset(plausibility->failed, 0, sizeof plausibility->failed);
    for (int i = 0; i < SUSPECT_COUNT; i++) {
        struct debounce *evidence = &plausibility->evidence[i];
        /* A failed sensor is trusted again once it has been seen to be sound, or the car has stopped. */
        if (!(signs[i] == SIGN_UNKNOWN && evidence->tripped && moves))
            debounce_add(evidence, CYCLE_S / (signs[i] == SIGN_WRONG ? suspects[i].patience_s
                                                                     : -calibration->params.recovery_s));
        plausibility->failed[suspects[i].source] |= evidence->tripped;
    }
}
