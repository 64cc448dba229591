/* Forces and their derivatives for ordinary code: estimators, the C library and the tire lab. Any thread; no
 * allocation, so safe in a tick. */
#pragma once

#include "plant/tire/tire.h"

/* Per unit of slip ratio, and per radian of slip angle. */
struct tire_slopes {
    lanes dfx_dkappa_n, dfx_dalpha_nprad, dfy_dkappa_n, dfy_dalpha_nprad;
};

void tire_set_forces(const struct tire_set *set, const struct tire_contact *contact,
                     struct tire_forces *forces);

/* By central differences, at the cost of four evaluations; good to about 1e-5 of the slope at zero slip. */
void tire_set_slopes(const struct tire_set *set, const struct tire_contact *contact,
                     struct tire_slopes *slopes);

constexpr double TIRE_USUAL_SPEED_MPS = 16.7; /* of tire test rigs */

/* One rolling tire in steady state. The slip angle is within +-90 degrees. */
struct tire_point {
    double fz_n, kappa, alpha_rad, camber_rad, vx_mps, friction;
};

struct tire_point_forces {
    double fx_n, fy_n, mz_nm, mx_nm, my_nm;
};

struct tire_point_slopes {
    double dfx_dkappa_n, dfx_dalpha_nprad, dfy_dkappa_n, dfy_dalpha_nprad;
};

/* `alone` comes from tire_set_derive_alone. `slopes` may be nullptr. Points are taken four at a time. */
void tire_evaluate(const struct tire_set *alone, const struct tire_point *points, size_t count,
                   struct tire_point_forces *forces, struct tire_point_slopes *slopes);
