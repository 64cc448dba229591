#include "ecu/control/traction.h"

#include "ecu/control/abs.h"

constexpr double START_MARGIN_MPS = 0.4;
constexpr double ENGINE_GAIN_PS = 5.0;
/* of its recent force, which a wheel that has been caught gets back at once */
constexpr double PEAK_SHARE = 0.72;
constexpr double PEAK_MEMORY_S = 3.0;
/* of its neighbour's braking, which a wheel that grips is offered on top */
constexpr double ONE_SIDED_SHARE = 0.4;
constexpr double BRAKE_MARGIN_MPS = 0.1;
constexpr double BRAKE_MARGIN_MPSPN = 7e-4; /* a wheel held against much torque needs room to swing in */
/* above it a one-sided push costs too much stability, and heats the brakes */
constexpr double FASTEST_BRAKING_MPS = 20.0;
constexpr double MOST_PRESSURE_PA = 80 * PA_PER_BAR;
constexpr double CALM_S = 0.2;

static lanes target_speed_mps(const struct traction *traction, const struct calibration *calibration,
                              const struct motion *motion)
{
    const lanes grip = lanes_clamp(traction->road_n / motion->load_n, lanes_all(0.15), lanes_all(1));
    /* A slower wheel's teeth would come too seldom. */
    const double least_mps = 0.08 + 0.6 / (1 + motion->speed_mps * motion->speed_mps);
    return motion->ground_mps +
           lanes_max(calibration->params.peak_slip * grip * motion->ground_mps, lanes_all(least_mps));
}

/* Open differentials give each wheel a fixed share, so the best wheel sets the torque; at speed, the worst.
 */
static double wanted_drive_n(const struct traction *traction, const struct calibration *calibration,
                             const struct motion *motion, lanes target_mps)
{
    const bool by_best = motion->speed_mps < FASTEST_BRAKING_MPS && fabs(motion->ay_mps2) < 3;
    double total_n = by_best ? -INFINITY : INFINITY;
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++) {
        if (calibration->drive_share[wheel] == 0)
            continue;
        const double shortfall_mps = target_mps[wheel] - motion->wheel_mps[wheel];
        double wheel_n = traction->road_n[wheel];
        if (shortfall_mps > 0)
            wheel_n = fmax(wheel_n, PEAK_SHARE * traction->peak_n[wheel]) +
                      ONE_SIDED_SHARE * fmax(0, motion->brake_n[wheel ^ 1] - motion->brake_n[wheel]);
        wheel_n += calibration->wheel_mass_kg[wheel] *
                   (motion->ax_mps2 - motion->slope_mps2 + ENGINE_GAIN_PS * shortfall_mps);
        total_n = (by_best ? fmax : fmin)(total_n, wheel_n / calibration->drive_share[wheel]);
    }
    return total_n;
}

static lanes brake_pressure_pa(const struct traction *traction, const struct calibration *calibration,
                               const struct motion *motion, lanes target_mps)
{
    const lanes margin_mps =
        BRAKE_MARGIN_MPS + BRAKE_MARGIN_MPSPN * lanes_max(motion->drive_n - traction->road_n, lanes_all(0));
    const lanes_mask is_braked = traction->slipping &
                                 ((motion->wheel_mps > target_mps) | (traction->pressure_pa > 0)) &
                                 (lanes_all(motion->speed_mps) < FASTEST_BRAKING_MPS);
    return lanes_where(is_braked,
                       lanes_clamp(pressure_for_speed_pa(calibration, motion, target_mps + margin_mps),
                                   lanes_all(0), lanes_all(MOST_PRESSURE_PA)));
}

void traction_advance(struct traction *traction, const struct calibration *calibration,
                      const struct motion *motion, const struct readings *readings)
{
    traction->road_n += (motion->road_n - traction->road_n) * (motion->dt_s / (0.04 + motion->dt_s));
    traction->peak_n = lanes_max(traction->road_n, traction->peak_n * (1 - motion->dt_s / PEAK_MEMORY_S));
    if (fabs(readings->engine_nm) > 8)
        traction->ratio = fabs(readings->wheel_torque_nm / readings->engine_nm);
    if (readings->demand_nm <= 0 || traction->ratio == 0) {
        *traction = (struct traction){.road_n = traction->road_n, .ratio = traction->ratio};
        return;
    }
    const lanes target_mps = target_speed_mps(traction, calibration, motion);
    const lanes_mask driven = calibration->drive_share > 0;
    traction->torque_limit_nm = fmax(0, wanted_drive_n(traction, calibration, motion, target_mps) *
                                            calibration->params.car.wheel_radius_m / traction->ratio);
    const bool is_needed = lanes_any(driven & (motion->wheel_mps > target_mps + START_MARGIN_MPS)) ||
                           (traction->active && (traction->torque_limit_nm < readings->demand_nm ||
                                                 lanes_sum(traction->pressure_pa) > 0));
    traction->calm_s = is_needed ? 0 : traction->calm_s + motion->dt_s;
    traction->active = is_needed || (traction->active && traction->calm_s < CALM_S);
    traction->slipping = driven & (lanes_all(traction->active) > 0);
    traction->pressure_pa = brake_pressure_pa(traction, calibration, motion, target_mps);
}
