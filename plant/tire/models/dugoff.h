/* The tire of Dugoff, Fancher and Segel. */
#pragma once

#include "plant/base/param.h"
#include "plant/tire/contact.h"

enum slip_divisor { SLIP_DIVISOR_ORIGINAL, SLIP_DIVISOR_ABSOLUTE, SLIP_DIVISOR_NONE };
extern const char *const slip_divisor_names[];

/* clang-format off */
#define DUGOFF_PARAMS(P, T) \
    P(T, NUMBER, slip_stiffness_n, "slip_stiffness", "N", PARAM_REQUIRED, 100, 1e8, "slope of Fx against slip ratio") \
    P(T, NUMBER, cornering_stiffness_nprad, "cornering_stiffness", "N/rad", PARAM_REQUIRED, 100, 1e8, "slope of -Fy against slip angle") \
    P(T, NUMBER, friction, "friction", "", PARAM_REQUIRED, 0.01, 5, "friction coefficient") \
    P(T, NUMBER, friction_decay_spm, "friction_decay", "s/m", 0, 0, 1, "share of friction lost per sliding speed") \
    P(T, CHOICE, slip_divisor, "slip_divisor", slip_divisor_names, SLIP_DIVISOR_ORIGINAL, "what divides the slips: 1+kappa, 1+abs(kappa) or 1") \
    P(T, NUMBER, pneumatic_trail_m, "pneumatic_trail", "m", 0, 0, 0.5, "arm of Fy while nothing slides")
/* clang-format on */
PARAM_STRUCT(dugoff_params, DUGOFF_PARAMS);

struct dugoff {
    lanes slip_stiffness_n, cornering_stiffness_nprad, friction, friction_decay_spm, pneumatic_trail_m;
    lanes signed_divisor, absolute_divisor; /* 1 where that form is chosen, else 0 */
};

void dugoff_derive(const struct dugoff_params *params, int wheel, struct dugoff *tire);

constexpr double DUGOFF_LEAST_FRICTION_SHARE = 0.3;

/* With the divisor d and the demand N = |(Ck kappa, Ca tan alpha)|, lambda is mu Fz d / 2N. Multiplied out,
 * the sliding branch never divides by d, and no root or division waits for another. */
LANES_INLINE void dugoff_forces(const struct dugoff *tire, const struct tire_contact *contact,
                                struct tire_forces *forces)
{
    const lanes zero = {}, tiny = lanes_all(TIRE_TINY);
    const lanes kappa = contact->kappa, tan_alpha = contact->tan_alpha, direction = tire_direction(contact);
    const lanes demand_x = tire->slip_stiffness_n * kappa,
                demand_y = -tire->cornering_stiffness_nprad * tan_alpha;
    const lanes demand_squared = demand_x * demand_x + demand_y * demand_y;
    const lanes divisor = lanes_max(
        (1 + tire->absolute_divisor * lanes_abs(kappa)) + (tire->signed_divisor * direction) * kappa, tiny);

    const lanes peak = (tire->friction * contact->friction) * tire_load_n(contact);
    lanes grip = peak;
    if (lanes_any(LANES_TEST(tire->friction_decay_spm, >, 0))) { /* else the divider is free for the rest */
        const lanes decay = peak * (tire->friction_decay_spm * lanes_abs(contact->vx_mps));
        const lanes slip = lanes_sqrt(kappa * kappa + tan_alpha * tan_alpha);
        grip = lanes_max(peak - decay * slip, DUGOFF_LEAST_FRICTION_SHARE * peak);
    }
    const lanes supply = grip * divisor;
    lanes gain = 1 / divisor, adhering_share = lanes_all(1);
    if (lanes_any(LANES_TEST(supply * supply, <=, 4.001 * demand_squared))) { /* some tread may slide */
        const lanes demand = lanes_sqrt(demand_squared), quarter_per_squared = 0.25 / (demand_squared + tiny);
        gain = lanes_select(LANES_TEST(supply, >, 2 * demand), gain,
                            (grip * quarter_per_squared) * (4 * demand - supply));
        adhering_share = lanes_min(supply * (2 * demand * quarter_per_squared), adhering_share);
    }

    forces->fx_n = gain * demand_x;
    forces->fy_n = gain * demand_y;
    forces->mz_nm = (-tire->pneumatic_trail_m * direction * adhering_share) * forces->fy_n;
    forces->mx_nm = forces->my_nm = zero;
    forces->slip_stiffness_n = tire->slip_stiffness_n;
    forces->cornering_stiffness_nprad = tire->cornering_stiffness_nprad;
    forces->grip_n = peak;
}
