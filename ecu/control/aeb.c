#include "ecu/control/aeb.h"

constexpr double GAP_M = 2.0; /* to stop short by */
constexpr double OPENING_MPS = 0.3;
constexpr double RESERVE = 1.25; /* brakes this much harder than it must */
constexpr double LEAST_MPS2 = 4.0;
constexpr double MOST_MPS2 = 14.0; /* more than any road gives, so that ABS sets the limit */
constexpr double HOLD_S = 2.0;
constexpr double LEAD_LAG_S = 0.2;

static void track_lead(struct aeb *aeb, const struct motion *motion, const struct readings *readings)
{
    const double lead_mps = motion->speed_mps + readings->range_rate_mps;
    if (!aeb->tracking)
        aeb->lead_mps = lead_mps;
    aeb->tracking = true;
    aeb->lead_mps2 = (lead_mps - aeb->lead_mps) / (LEAD_LAG_S + motion->dt_s);
    aeb->lead_mps += aeb->lead_mps2 * motion->dt_s;
}

void aeb_advance(struct aeb *aeb, const struct calibration *calibration, const struct motion *motion,
                 const struct readings *readings)
{
    if (readings->lead_detected == 0 || motion->backwards) {
        *aeb = (struct aeb){};
        return;
    }
    track_lead(aeb, motion, readings);
    const double closing_mps = -readings->range_rate_mps, range_m = readings->range_m;
    const bool threatens = motion->speed_mps > 0 && closing_mps > 0 &&
                           range_m <= fmax(GAP_M, calibration->params.time_to_collision_s * closing_mps);
    /* Close behind a standing car, it holds for as long as the driver pushes on. */
    const bool pushes = readings->throttle > 0 && range_m < 2 * GAP_M;
    aeb->standing_s = motion->speed_mps > 0 || pushes ? 0 : aeb->standing_s + motion->dt_s;
    aeb->active = threatens || (aeb->active && closing_mps > -OPENING_MPS && aeb->standing_s < HOLD_S);
    if (!aeb->active) {
        aeb->pressure_pa = aeb->trim_mps2 = 0;
        return;
    }
    const double needed_mps2 =
        closing_mps * closing_mps / (2 * fmax(range_m - GAP_M, 0.1)) + fmax(0, -aeb->lead_mps2);
    const double wanted_mps2 = clamp(RESERVE * needed_mps2, LEAST_MPS2, MOST_MPS2);
    if (motion->speed_mps > 0)
        aeb->trim_mps2 =
            clamp(aeb->trim_mps2 + (wanted_mps2 + motion->ax_mps2 - motion->slope_mps2) * motion->dt_s, 0, 4);
    aeb->pressure_pa =
        (wanted_mps2 + aeb->trim_mps2) * calibration->params.car.mass_kg / lanes_sum(calibration->brake_npa);
}
