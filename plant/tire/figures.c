#include "plant/tire/figures.h"

struct tire_figures tire_figures_at(const struct tire_set *alone, struct tire_point at)
{
    constexpr int STEPS = 1000;
    struct tire_point_forces forces[3];
    struct tire_point_slopes slopes;
    at.kappa = at.alpha_rad = 0;
    tire_evaluate(alone, &at, 1, forces, &slopes);
    struct tire_figures figures = {.slip_stiffness_n = slopes.dfx_dkappa_n,
                                   .cornering_stiffness_nprad = -slopes.dfy_dalpha_nprad};
    for (int step = 1; step <= STEPS; step++) {
        struct tire_point points[3] = {at, at, at};
        points[0].kappa = -(double)step / STEPS;
        points[1].alpha_rad = M_PI_4 * step / STEPS;
        points[2].alpha_rad = -points[1].alpha_rad;
        tire_evaluate(alone, points, 3, forces, nullptr);
        figures.locked_friction = -forces[0].fx_n / at.fz_n;
        if (figures.locked_friction > figures.braking_friction) {
            figures.braking_friction = figures.locked_friction;
            figures.braking_peak_kappa = points[0].kappa;
        }
        const double lateral = (forces[2].fy_n - forces[1].fy_n) / (2 * at.fz_n);
        if (lateral > figures.lateral_friction) {
            figures.lateral_friction = lateral;
            figures.lateral_peak_alpha_rad = points[1].alpha_rad;
        }
    }
    return figures;
}
