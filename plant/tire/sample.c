#include "plant/tire/sample.h"

#include "plant/base/portable_math.h"

PARAM_TABLE(sampling_params, SAMPLING_PARAMS);

/* A sinh from -1 to 1, which is some thirty times denser in the middle than at the ends. */
static struct param_series slip_axis(struct arena *arena, size_t half)
{
    const double stretch = 4.2, full = portable_exp(stretch) - portable_exp(-stretch);
    double *values = ARENA_NEW(arena, double, 2 * half + 1);
    for (size_t i = 1; i <= half; i++) {
        const double u = stretch * ((double)i / (double)half);
        values[half + i] = (portable_exp(u) - portable_exp(-u)) / full;
        values[half - i] = -values[half + i];
    }
    return (struct param_series){values, 2 * half + 1};
}

/* Errors count as a share of load, so the steps grow with the load. */
static struct param_series load_axis(struct arena *arena, double max_load_n, size_t count)
{
    double *values = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const double share = (double)(i + 4) / (double)(count + 3);
        values[i] = max_load_n * share * share;
    }
    return (struct param_series){values, count};
}

/* At half steps: an odd place lies midway between two nodes. */
static double along(const struct param_series *axis, size_t half_steps)
{
    return (axis->values[half_steps / 2] + axis->values[(half_steps + 1) / 2]) / 2;
}

static struct tire_point point_at(const struct lookup_params *grid, size_t load, size_t kappa, size_t alpha,
                                  double speed_mps)
{
    return (struct tire_point){along(&grid->loads_n, load),
                               along(&grid->kappas, kappa),
                               portable_atan(along(&grid->tan_alphas, alpha)),
                               0,
                               speed_mps,
                               1};
}

void tire_sample(struct arena *arena, const struct tire_set *source, double nominal_load_n,
                 const struct sampling_params *sampling, struct lookup_params *grid)
{
    const double max_load_n = sampling->max_load_n > 0 ? sampling->max_load_n : 2.5 * nominal_load_n;
    *grid = (struct lookup_params){.given = true,
                                   .loads_n = load_axis(arena, max_load_n, (size_t)sampling->load_points)};
    grid->kappas = grid->tan_alphas = slip_axis(arena, (size_t)sampling->slip_points / 2);
    const size_t count = lookup_index(grid, grid->loads_n.count, 0, 0), side = grid->kappas.count;
    double *fx = ARENA_NEW(arena, double, 3 * count), *fy = fx + count, *mz = fy + count;
    for (size_t i = 0; i < count; i++) {
        const struct tire_point point =
            point_at(grid, 2 * (i / side / side), 2 * (i / side % side), 2 * (i % side), sampling->speed_mps);
        struct tire_point_forces forces;
        tire_evaluate(source, &point, 1, &forces, nullptr);
        fx[i] = forces.fx_n;
        fy[i] = forces.fy_n;
        mz[i] = forces.mz_nm;
    }
    grid->fx_n = (struct param_series){fx, count};
    grid->fy_n = (struct param_series){fy, count};
    grid->mz_nm = (struct param_series){mz, count};
}

struct sampling_error tire_sampling_error(const struct tire_set *source, const struct tire_set *table,
                                          const struct lookup_params *grid, double speed_mps)
{
    const size_t kappas = 2 * grid->kappas.count - 1, alphas = 2 * grid->tan_alphas.count - 1;
    const size_t count = (2 * grid->loads_n.count - 1) * kappas * alphas;
    struct sampling_error worst = {};
    for (size_t first = 0; first < count; first += WHEEL_COUNT) {
        struct tire_point points[WHEEL_COUNT];
        struct tire_point_forces want[WHEEL_COUNT], got[WHEEL_COUNT];
        for (size_t lane = 0; lane < WHEEL_COUNT; lane++) {
            const size_t i = (first + lane) % count;
            points[lane] = point_at(grid, i / alphas / kappas, i / alphas % kappas, i % alphas, speed_mps);
        }
        tire_evaluate(source, points, WHEEL_COUNT, want, nullptr);
        tire_evaluate(table, points, WHEEL_COUNT, got, nullptr);
        for (size_t lane = 0; lane < WHEEL_COUNT; lane++) {
            const double dx = got[lane].fx_n - want[lane].fx_n, dy = got[lane].fy_n - want[lane].fy_n;
            const double share = sqrt(dx * dx + dy * dy) / points[lane].fz_n;
            worst.mz_nm = fmax(worst.mz_nm, fabs(got[lane].mz_nm - want[lane].mz_nm));
            if (share > worst.force_share) {
                worst.force_share = share;
                worst.where = points[lane];
            }
        }
    }
    return worst;
}
