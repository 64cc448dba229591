#include "plant/tire/models/lookup.h"

PARAM_TABLE(lookup_params, LOOKUP_PARAMS);

/* Two neighbours on an axis, and the weight of each. */
struct span {
    size_t index[2];
    double weight[2];
};

struct sample {
    double fx, fy, mz;
};

static double last_of(const struct param_series *axis)
{
    return axis->values[axis->count - 1];
}

static struct span span_within(const struct param_series *axis, double x)
{
    size_t low = 0;
    for (size_t left = axis->count - 1; left > 1; left -= left / 2)
        low += axis->values[low + left / 2] <= x ? left / 2 : 0;
    const double share = (x - axis->values[low]) / (axis->values[low + 1] - axis->values[low]);
    return (struct span){{low, low + 1}, {1 - share, share}};
}

/* Outside the grid, forces are in proportion to load. */
static struct span load_span(const struct param_series *loads, double load_n)
{
    if (load_n > loads->values[0] && load_n < last_of(loads))
        return span_within(loads, load_n);
    const size_t edge = load_n > loads->values[0] ? loads->count - 1 : 0;
    return (struct span){{edge, edge}, {load_n / loads->values[edge], 0}};
}

static double share_within(const struct param_series *axis, double x)
{
    return x < axis->values[0] ? axis->values[0] / x : x > last_of(axis) ? last_of(axis) / x : 1;
}

/* Slip beyond the grid is drawn back towards zero slip, which keeps the direction of sliding. */
static struct sample interpolate(const struct lookup_params *grid, const struct span *load, double kappa,
                                 double tan_alpha)
{
    const double share_x = share_within(&grid->kappas, kappa),
                 share_y = share_within(&grid->tan_alphas, tan_alpha);
    const double share = share_x < share_y ? share_x : share_y;
    const struct span x = span_within(&grid->kappas, share * kappa),
                      y = span_within(&grid->tan_alphas, share * tan_alpha);
    struct sample sum = {};
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        const int i = corner >> 2, j = (corner >> 1) & 1, k = corner & 1;
        const size_t index = lookup_index(grid, load->index[i], x.index[j], y.index[k]);
        const double weight = load->weight[i] * x.weight[j] * y.weight[k];
        sum.fx += weight * grid->fx_n.values[index];
        sum.fy += weight * grid->fy_n.values[index];
        sum.mz += grid->mz_nm.count ? weight * grid->mz_nm.values[index] : 0;
    }
    return sum;
}

static double at_load(const double *values, const struct span *load)
{
    return load->weight[0] * values[load->index[0]] + load->weight[1] * values[load->index[1]];
}

void lookup_forces(const struct lookup *tire, const struct tire_contact *as_measured,
                   struct tire_forces *forces)
{
    forces->mx_nm = forces->my_nm = lanes_all(0);
    for (int w = 0; w < WHEEL_COUNT; w++) {
        const struct lookup_wheel *wheel = &tire->wheels[w];
        const struct span load = load_span(&wheel->grid.loads_n, as_measured->fz_n[w]);
        const double friction = as_measured->friction[w], resting = (1 - as_measured->rolling[w]) / 2;
        const double kappa = as_measured->kappa[w] / friction,
                     tan_alpha = as_measured->tan_alpha[w] / friction;
        struct sample sample = interpolate(&wheel->grid, &load, kappa, tan_alpha);
        if (resting > 0) { /* at rest only the odd part is left: no force without slip, and no forwards */
            const struct sample opposite = interpolate(&wheel->grid, &load, -kappa, -tan_alpha);
            sample.fx = (1 - resting) * sample.fx - resting * opposite.fx;
            sample.fy = (1 - resting) * sample.fy - resting * opposite.fy;
        }
        forces->fx_n[w] = friction * sample.fx;
        forces->fy_n[w] = friction * sample.fy;
        forces->mz_nm[w] = friction * sample.mz;
        forces->slip_stiffness_n[w] = at_load(wheel->slip_stiffness_n, &load);
        forces->cornering_stiffness_nprad[w] = at_load(wheel->cornering_stiffness_nprad, &load);
        forces->grip_n[w] = friction * at_load(wheel->grip_n, &load);
    }
}

/* The slopes of Fx and -Fy through zero slip. */
static struct sample stiffness_at(const struct lookup_params *grid, size_t load_index)
{
    const double step = 1e-3;
    const struct span load = {{load_index, load_index}, {1 / (2 * step), 0}};
    return (struct sample){
        .fx = interpolate(grid, &load, step, 0).fx - interpolate(grid, &load, -step, 0).fx,
        .fy = interpolate(grid, &load, 0, -step).fy - interpolate(grid, &load, 0, step).fy,
    };
}

void lookup_derive(const struct lookup_params *params, int wheel, struct lookup *tire)
{
    struct lookup_wheel *to = &tire->wheels[wheel];
    to->grid = *params;
    for (size_t load = 0; load < params->loads_n.count; load++) {
        const struct sample stiffness = stiffness_at(params, load);
        double greatest_squared = 0;
        for (size_t i = lookup_index(params, load, 0, 0); i < lookup_index(params, load + 1, 0, 0); i++) {
            const double fx = params->fx_n.values[i], fy = params->fy_n.values[i];
            greatest_squared = fmax(greatest_squared, fx * fx + fy * fy);
        }
        to->slip_stiffness_n[load] = stiffness.fx;
        to->cornering_stiffness_nprad[load] = stiffness.fy;
        to->grip_n[load] = sqrt(greatest_squared);
    }
}

static bool rises(const struct param_series *axis)
{
    for (size_t i = 1; i < axis->count; i++)
        if (!(axis->values[i] > axis->values[i - 1]))
            return false;
    return axis->count > 0;
}

static bool rises_through_zero(const struct param_series *axis)
{
    return rises(axis) && axis->values[0] < 0 && last_of(axis) > 0;
}

bool lookup_check(const struct lookup_params *params, struct problem *problem)
{
    if (!rises(&params->loads_n) || params->loads_n.values[0] <= 0 ||
        params->loads_n.count > LOOKUP_MOST_LOADS)
        return problem_set(problem, "a table needs 1 to %d rising loads above zero", LOOKUP_MOST_LOADS);
    if (!rises_through_zero(&params->kappas) || !rises_through_zero(&params->tan_alphas))
        return problem_set(problem,
                           "a table needs rising slip ratios and slip angles, each on both sides of zero");
    const size_t points = lookup_index(params, params->loads_n.count, 0, 0);
    if (params->fx_n.count != points || params->fy_n.count != points ||
        (params->mz_nm.count && params->mz_nm.count != points))
        return problem_set(problem, "the table's axes need %zu values of each force", points);
    for (size_t load = 0; load < params->loads_n.count; load++) {
        const struct sample stiffness = stiffness_at(params, load);
        if (!(stiffness.fx > 0 && stiffness.fy > 0))
            return problem_set(problem,
                               "at %g N the table's %s; in ISO axes Fx rises with the slip ratio and Fy "
                               "falls with the slip angle",
                               params->loads_n.values[load],
                               stiffness.fx > 0 ? "Fy does not fall through zero slip"
                                                : "Fx does not rise through zero slip");
    }
    return true;
}
