#include "ecu/control/esc.h"

constexpr double SLOWEST_MPS = 5.0;

constexpr double PRESSURE_LAG_S = 0.06; /* by which a yaw rate beyond the road's limit is anticipated */
constexpr double LATERAL_MEMORY_S = 1.0;
constexpr double LATERAL_HEADROOM_MPS2 = 0.5;
constexpr double SIDESLIP_GAIN_PS = 2.5; /* yaw-rate error that a radian of excess sideslip counts as */
/* ploughing is safer than spinning, so it is left alone for longer */
constexpr double UNDERSTEER_THRESHOLDS = 2.0;
constexpr double UNDERSTEER_GAIN_SHARE = 0.15;
constexpr double MOST_UNDERSTEER_PA = 25 * PA_PER_BAR;
constexpr double MOST_PRESSURE_PA = 120 * PA_PER_BAR;
constexpr double FULL_CUT_RADPS = 0.1;

double steered_yaw_rate_radps(const struct calibration *calibration, const struct motion *motion)
{
    const double speed_mps = motion->speed_mps;
    return speed_mps * motion->steer_rad /
           (calibration->wheelbase_m + calibration->params.car.understeer_radpmps2 * speed_mps * speed_mps);
}

/* The linear single-track model, which answers the hand wheel with the car's own lag and overshoot. */
static void follow_hand_wheel(struct esc *esc, const struct calibration *calibration,
                              const struct motion *motion)
{
    const struct ecu_car_params *car = &calibration->params.car;
    const double a_m = car->front_distance_m, b_m = car->rear_distance_m;
    const double per_mps = 1 / fmax(motion->speed_mps, SLOWEST_MPS), turn_pm = esc->steered_radps * per_mps;
    const double front_mps2 = (motion->steer_rad - esc->steered_sideslip_rad - a_m * turn_pm) /
                              (car->rear_slip_radpmps2 + car->understeer_radpmps2);
    const double rear_mps2 = (b_m * turn_pm - esc->steered_sideslip_rad) / car->rear_slip_radpmps2;
    const double ay_mps2 = (b_m * front_mps2 + a_m * rear_mps2) / calibration->wheelbase_m;
    esc->steered_radps += CYCLE_S * (front_mps2 - rear_mps2) * car->mass_kg * a_m * b_m /
                          (calibration->wheelbase_m * car->yaw_inertia_kgm2);
    esc->steered_radps = clamp(esc->steered_radps, -10, 10);
    esc->steered_sideslip_rad =
        clamp(esc->steered_sideslip_rad + CYCLE_S * (ay_mps2 * per_mps - esc->steered_radps), -2, 2);
}

static double beyond(double value, double threshold)
{
    return value - clamp(value, -threshold, threshold);
}

void esc_advance(struct esc *esc, const struct calibration *calibration, const struct motion *motion,
                 const struct filter *filter)
{
    const struct ecu_params *params = &calibration->params;
    const double dt_s = motion->dt_s, yaw_radps = motion->yaw_rate_radps,
                 friction = filter->x[STATE_FRICTION];
    follow_hand_wheel(esc, calibration, motion);
    esc->lateral_mps2 = fmax(fabs(motion->ay_mps2), lagged(esc->lateral_mps2, 0, LATERAL_MEMORY_S, dt_s));
    esc->pressure_pa = lanes_all(0);
    esc->torque_cut = lagged(esc->torque_cut, 0, 0.3, dt_s);
    if (motion->speed_mps < SLOWEST_MPS || motion->backwards)
        return;

    /* The road has shown that it carries this much; a faster yaw would only build sideslip. */
    const double most_radps =
        fmax(esc->lateral_mps2 + LATERAL_HEADROOM_MPS2, 0.8 * friction * GRAVITY_MPS2) / motion->speed_mps;
    const double threshold_radps =
        params->yaw_threshold_radps * (0.5 + 0.5 * fmin(friction, 1) + SLOWEST_MPS / motion->speed_mps);
    const double rear_slip_rad =
        filter->sideslip_rad - yaw_radps * params->car.rear_distance_m / motion->speed_mps;
    const double coming_radps =
        beyond(yaw_radps + PRESSURE_LAG_S * motion->yaw_radps2, most_radps) - beyond(yaw_radps, most_radps);
    const double error_radps = yaw_radps + coming_radps - clamp(esc->steered_radps, -most_radps, most_radps) -
                               SIDESLIP_GAIN_PS * beyond(rear_slip_rad, 0.02 + 0.06 * friction);
    const double pa_per_radps =
        params->yaw_gain_ps * params->car.yaw_inertia_kgm2 / calibration->y_m[WHEEL_FL];
    const double oversteer_radps = beyond(error_radps, threshold_radps);
    const double understeer_radps =
        beyond(esc->steered_radps - yaw_radps, UNDERSTEER_THRESHOLDS * threshold_radps);

    double cut_radps = 0;
    if (oversteer_radps * yaw_radps > 0) {
        const int outer = oversteer_radps > 0 ? WHEEL_FR : WHEEL_FL;
        cut_radps = fabs(oversteer_radps);
        esc->pressure_pa[outer] =
            fmin(cut_radps * pa_per_radps / calibration->brake_npa[outer], MOST_PRESSURE_PA);
    } else if (understeer_radps * yaw_radps > 0 && understeer_radps * motion->ay_mps2 > 0 &&
               fabs(motion->ay_mps2) > 0.7 && motion->yaw_radps2 * copysign(1, yaw_radps) < 0.2) {
        const int inner = yaw_radps > 0 ? WHEEL_RL : WHEEL_RR;
        cut_radps = fabs(understeer_radps);
        if (error_radps * yaw_radps < 0)
            esc->pressure_pa[inner] = fmin(UNDERSTEER_GAIN_SHARE * fmin(cut_radps, fabs(error_radps)) *
                                               pa_per_radps / calibration->brake_npa[inner],
                                           MOST_UNDERSTEER_PA);
    }
    esc->torque_cut = fmax(esc->torque_cut, fmin(cut_radps / FULL_CUT_RADPS, 1));
}
