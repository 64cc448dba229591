#include "ecu/control/abs.h"

constexpr double SLOWEST_MPS = 1.2; /* below it the teeth come too seldom, and the wheels may lock */
constexpr double SLIP_GAIN_PS = 30.0;
constexpr double LEAST_GRIP = 0.15;
constexpr double ESC_FRONT_SLIP = 0.45; /* at a friction of 1; deep, to take the side force away too */
constexpr double LOOKAHEAD_S = 0.01;
constexpr double START_MARGIN_MPS = 0.25;
constexpr double SMOOTH_ROAD_MPS2 = 5.0;
constexpr double MARGIN_PER_SHAKE_S = 0.04;
constexpr double REAR_SLIP_SHARE = 0.8; /* leaves the rear tires more side force */

/* With all four wheels at a slip, only the accelerometer knows the speed. So the rear wheels take turns to be
 * let off for a moment. */
constexpr double PROBE_PERIOD_S = 0.6;
constexpr double PROBE_S = 0.16;
constexpr double PROBE_SETTLING_S = 0.05;
constexpr double PROBE_PRESSURE_SHARE = 0.4;

/* On split friction the front brakes may differ by this much, which grows as fast as a driver can follow. */
constexpr double FIRST_DIFFERENCE_PA = 8 * PA_PER_BAR;
constexpr double DIFFERENCE_RATE_PAPS = 15 * PA_PER_BAR;
constexpr double MOST_DIFFERENCE_PA = 45 * PA_PER_BAR;

lanes pressure_for_speed_pa(const struct calibration *calibration, const struct motion *motion,
                            lanes target_mps)
{
    const lanes wanted_mps2 =
        motion->ax_mps2 - motion->slope_mps2 + SLIP_GAIN_PS * (target_mps - motion->wheel_mps);
    return (motion->drive_n - motion->road_n - calibration->wheel_mass_kg * wanted_mps2) /
           calibration->brake_npa;
}

static lanes target_speed_mps(struct abs *abs, const struct calibration *calibration,
                              const struct motion *motion, lanes_mask steering, double friction)
{
    const lanes grip = lanes_clamp(-motion->road_n / motion->load_n, lanes_all(0), lanes_all(1.1));
    abs->grip += (grip - abs->grip) * (motion->dt_s / (0.05 + motion->dt_s));
    const lanes best_slip =
        calibration->params.peak_slip *
        lanes_max(lanes_select(abs->limiting, abs->grip, lanes_max(abs->grip, grip)), lanes_all(LEAST_GRIP)) *
        lanes_by_axle(1, REAR_SLIP_SHARE);
    const lanes slip = lanes_max(
        best_slip, lanes_where(steering, lanes_by_axle(ESC_FRONT_SLIP * (1 + 2 * fmin(friction, 1)) / 3, 0)));
    /* Slow wheels are read late and coarsely, and a rough road shakes them. Too much slip costs far less than
     * too little. */
    const double margin_mps = 0.06 + 2.5 / (4 + motion->speed_mps * motion->speed_mps) +
                              MARGIN_PER_SHAKE_S * clamp(motion->shake_mps2 - SMOOTH_ROAD_MPS2, 0, 20);
    return motion->ground_mps * (1 - slip) - margin_mps;
}

/* The rear wheel whose turn it is, or -1. */
static int probing_wheel(struct abs *abs, const struct motion *motion)
{
    const double turns = floor(abs->active_s / PROBE_PERIOD_S);
    const double into_s = abs->active_s - turns * PROBE_PERIOD_S - (PROBE_PERIOD_S - PROBE_S);
    if (into_s < 0 || motion->speed_mps < 3 * SLOWEST_MPS)
        return -1;
    const int wheel = (int64_t)turns % 2 ? WHEEL_RR : WHEEL_RL;
    if (into_s > PROBE_SETTLING_S)
        abs->slipping[wheel] = 0;
    return wheel;
}

/* A wheel stays near the pressure of its limited neighbour: closely behind, where side force keeps the car
 * stable, and loosely in front. In a turn the outer wheel's extra load is let through. What ESC asks in vain
 * of a limited wheel is taken off its neighbour. */
static lanes balanced_pa(const struct abs *abs, const struct motion *motion, lanes pressure_pa, lanes esc_pa)
{
    const double front_pa =
        fmin(FIRST_DIFFERENCE_PA + DIFFERENCE_RATE_PAPS * abs->active_s, MOST_DIFFERENCE_PA);
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++) {
        const int other = wheel ^ 1;
        const bool in_front = wheel < WHEEL_RL;
        if (!abs->limiting[other] || esc_pa[wheel] > 0)
            continue;
        const double load_ratio = clamp(motion->load_n[wheel] / motion->load_n[other], 1, in_front ? 3 : 1.5);
        const double most_pa =
            abs->usual_pa[other] * load_ratio * 1.15 + (in_front ? front_pa : 2 * PA_PER_BAR);
        pressure_pa[wheel] =
            fmin(pressure_pa[wheel], fmax(most_pa - esc_pa[other], abs->usual_pa[other] / 2));
    }
    return pressure_pa;
}

lanes abs_limit(struct abs *abs, const struct calibration *calibration, const struct motion *motion,
                lanes demand_pa, lanes esc_pa, double friction)
{
    const lanes_mask steering = esc_pa > 0;
    const lanes target_mps = target_speed_mps(abs, calibration, motion, steering, friction);
    const lanes ceiling_pa = lanes_max(pressure_for_speed_pa(calibration, motion, target_mps), lanes_all(0));
    const lanes coming_mps = motion->wheel_mps + LOOKAHEAD_S * (motion->wheel_mps2 - motion->ax_mps2);
    const lanes_mask starts =
        (coming_mps < target_mps - START_MARGIN_MPS) & (motion->wheel_mps < motion->ground_mps);
    abs->limiting = (abs->limiting | starts) & (ceiling_pa < demand_pa) & (demand_pa > PA_PER_BAR) &
                    (lanes_all(motion->speed_mps) > SLOWEST_MPS);
    abs->slipping = abs->limiting;
    if (!lanes_any(abs->limiting)) {
        abs->active_s = fmax(0, abs->active_s - 10 * motion->dt_s);
        abs->usual_pa = motion->pressure_pa;
        return demand_pa;
    }
    abs->active_s += motion->dt_s;
    const int probing = probing_wheel(abs, motion);
    lanes pressure_pa = lanes_select(abs->limiting, ceiling_pa, demand_pa);
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++)
        if (wheel != probing)
            abs->usual_pa[wheel] =
                lagged(abs->usual_pa[wheel], motion->pressure_pa[wheel], 0.05, motion->dt_s);
    pressure_pa = balanced_pa(abs, motion, pressure_pa, esc_pa);
    if (probing >= 0 && !steering[probing])
        pressure_pa[probing] = fmin(pressure_pa[probing], PROBE_PRESSURE_SHARE * abs->usual_pa[probing]);
    return pressure_pa;
}
