/* The exponential Dugoff tire. */
#pragma once

#include "plant/base/param.h"
#include "plant/tire/contact.h"

/* clang-format off */
#define EXPONENTIAL_PARAMS(P, T) \
    P(T, NUMBER, friction, "friction", "", PARAM_REQUIRED, 0.01, 5, "friction coefficient") \
    P(T, NUMBER, slip_gain, "slip_gain", "", PARAM_REQUIRED, 0.1, 1000, "kx, per unit of slip ratio") \
    P(T, NUMBER, cornering_gain, "cornering_gain", "", PARAM_REQUIRED, 0.1, 1000, "ky, per radian") \
    P(T, NUMBER, slip_limit, "slip_limit", "", PARAM_REQUIRED, 0.01, 1, "the slip ratio that uses up the side force") \
    P(T, NUMBER, slip_angle_limit_rad, "slip_angle_limit", "rad", PARAM_REQUIRED, 0.01, 1.5, "the slip angle that uses up Fx, at static load") \
    P(T, NUMBER, static_load_n, "static_load", "N", 0, 0, 1e7, "0 for the vehicle's, or for 4 kN outside a vehicle")
/* clang-format on */
PARAM_STRUCT(exponential_params, EXPONENTIAL_PARAMS);

struct exponential {
    lanes friction, slip_gain, cornering_gain, per_slip_limit, per_angle_limit, per_static_load;
};

void exponential_derive(const struct exponential_params *params, double static_load_n, int wheel,
                        struct exponential *tire);

/* The published equations hold exactly up to this share of either limit. From twice a limit the tire slides.
 */
constexpr double EXPONENTIAL_EXACT_SHARE = 0.8;
constexpr double EXPONENTIAL_SLIDING_SHARE = 2.0;

/* 1 - used, with the corner at 0 rounded by a parabola. */
LANES_INLINE lanes exponential_share_left(lanes used)
{
    const double half_width = 1 - EXPONENTIAL_EXACT_SHARE;
    const lanes gap = lanes_max(1 + half_width - used, lanes_all(0));
    return lanes_select(LANES_TEST(used, <, EXPONENTIAL_EXACT_SHARE), 1 - used,
                        gap * gap * (0.25 / half_width));
}

LANES_INLINE void exponential_forces(const struct exponential *tire, const struct tire_contact *contact,
                                     struct tire_forces *forces)
{
    const lanes one = lanes_all(1), fz = tire_load_n(contact), kappa = contact->kappa,
                tan_alpha = contact->tan_alpha;
    const lanes angle_scale = lanes_exp(-0.3 * lanes_log(fz * tire->per_static_load));
    const lanes alpha = lanes_abs(lanes_atan(tan_alpha)), per_friction = 1 / (contact->friction + TIRE_TINY);
    const lanes x = tire->slip_gain * per_friction * lanes_abs(kappa),
                y = tire->cornering_gain * per_friction * alpha;
    const lanes used_by_kappa = lanes_abs(kappa) * tire->per_slip_limit,
                used_by_alpha = alpha * tire->per_angle_limit * angle_scale;
    const lanes grip_x = (1 - lanes_exp(-x)) * exponential_share_left(used_by_alpha);
    const lanes grip_y = (1 - lanes_exp(-y)) * exponential_share_left(used_by_kappa);
    const lanes sliding_per_slip = (1 - lanes_exp(-lanes_sqrt(x * x + y * y))) /
                                   lanes_sqrt(kappa * kappa + tan_alpha * tan_alpha + TIRE_TINY);

    const lanes past = lanes_max(used_by_kappa, used_by_alpha) - EXPONENTIAL_EXACT_SHARE;
    const lanes ramp =
        lanes_clamp(past * (1 / (EXPONENTIAL_SLIDING_SHARE - EXPONENTIAL_EXACT_SHARE)), lanes_all(0), one);
    const lanes sliding = ramp * ramp * (3 - 2 * ramp);
    const lanes gripping = (1 - sliding) / lanes_sqrt(lanes_max(grip_x * grip_x + grip_y * grip_y, one));
    const lanes dry_peak = tire->friction * fz, peak = dry_peak * contact->friction;
    forces->fx_n = peak * (lanes_times_sign(gripping * grip_x, kappa) + sliding * sliding_per_slip * kappa);
    forces->fy_n =
        -peak * (lanes_times_sign(gripping * grip_y, tan_alpha) + sliding * sliding_per_slip * tan_alpha);
    forces->slip_stiffness_n = dry_peak * tire->slip_gain;
    forces->cornering_stiffness_nprad = dry_peak * tire->cornering_gain;
    forces->grip_n = peak;
    forces->mz_nm = forces->mx_nm = forces->my_nm = lanes_all(0);
}
