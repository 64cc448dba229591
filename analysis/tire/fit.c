#include "analysis/tire/fit.h"

#include "analysis/fit/least_squares.h"

constexpr int LEAST_ROWS = 6;
constexpr int MOST_ROWS = 3000;
constexpr int MOST_FREE = 14;

/* Some members of a tire, set free to match some rows. */
struct stage {
    struct tire_params *tire;
    struct tire_data rows;
    enum tire_channel first_channel, last_channel;
    double *members[MOST_FREE];
    struct fit_variable variables[MOST_FREE];
    size_t count;
    /* Where real tires keep a member within some spread of a usual value, straying by that spread costs as
     * much as one residual of `noise`. Clean data then set it freely, and noisy data cannot bend the curve
     * with it. */
    double usual[MOST_FREE], per_spread[MOST_FREE], noise;
    double sum_of_squares;            /* of the rows' residuals */
    struct tire_point_forces *forces; /* room for the tire's own */
};

/* What a sweep shows at a glance, per unit of load and with the sign that makes it positive. */
struct outline {
    double peak, slope;
    bool both_signs;
    size_t load_levels;
};

static struct stage stage_of(struct arena *arena, struct tire_params *tire, const struct tire_data *rows,
                             enum tire_channel first, enum tire_channel last)
{
    struct stage stage = {.tire = tire,
                          .rows = rows_thinned(arena, rows, MOST_ROWS),
                          .first_channel = first,
                          .last_channel = last};
    stage.forces = ARENA_NEW(arena, struct tire_point_forces, stage.rows.count);
    return stage;
}

static void set_free(struct stage *stage, double *member, double start, double min, double max)
{
    stage->members[stage->count] = member;
    stage->variables[stage->count++] = (struct fit_variable){.value = start, .min = min, .max = max};
}

static size_t residual_count(const struct stage *stage)
{
    return stage->rows.count * (stage->last_channel - stage->first_channel + 1);
}

static void expect(struct stage *stage, const double *member, double usual, double spread)
{
    for (size_t i = 0; i < stage->count; i++) {
        if (stage->members[i] == member) {
            stage->usual[i] = usual;
            stage->per_spread[i] = 1 / spread;
        }
    }
}

static double straying(const struct stage *stage, size_t i)
{
    return (*stage->members[i] - stage->usual[i]) * stage->per_spread[i] * stage->noise;
}

static bool find_residuals(void *context, const double *values, double *residuals, struct problem *problem)
{
    const struct stage *stage = context;
    struct tire_set set;
    for (size_t i = 0; i < stage->count; i++)
        *stage->members[i] = values[i];
    if (!tire_set_derive_alone(stage->tire, &set, problem))
        return false;
    tire_evaluate(&set, stage->rows.points, stage->rows.count, stage->forces, nullptr);
    for (enum tire_channel channel = stage->first_channel; channel <= stage->last_channel; channel++) {
        for (size_t i = 0; i < stage->rows.count; i++) {
            const double error =
                channel_value(channel, &stage->forces[i]) - channel_value(channel, &stage->rows.forces[i]);
            *residuals++ = isnan(error) ? 0 : error / stage->rows.points[i].fz_n;
        }
    }
    for (size_t i = 0; i < stage->count; i++)
        *residuals++ = straying(stage, i);
    return true;
}

static void apply(const struct stage *stage)
{
    for (size_t i = 0; i < stage->count; i++)
        *stage->members[i] = stage->variables[i].value;
}

static bool solve(struct stage *stage, struct problem *problem)
{
    struct least_squares fit = {.residuals = find_residuals,
                                .context = stage,
                                .residual_count = residual_count(stage) + stage->count,
                                .variables = stage->variables,
                                .variable_count = stage->count,
                                .tolerance = 1e-6,
                                .most_iterations = 50};
    if (!least_squares_solve(&fit, problem))
        return false;
    apply(stage);
    stage->sum_of_squares = fit.sum_of_squares;
    for (size_t i = 0; i < stage->count; i++)
        stage->sum_of_squares -= pow(straying(stage, i), 2);
    return true;
}

static double positive_share(enum tire_channel channel, const struct tire_data *rows, size_t i)
{
    return (channel == CHANNEL_FY ? -1 : 1) * channel_value(channel, &rows->forces[i]) / rows->points[i].fz_n;
}

/* The slope is that of a line through the origin, up to the least slip that reaches most of the peak. */
static struct outline outline_of(struct arena *arena, const struct tire_data *rows, enum tire_channel channel)
{
    struct outline outline = {.load_levels = load_levels_of(arena, rows).count};
    double least = 0, greatest = 0, knee = INFINITY, moment = 0, spread = TIRE_TINY;
    for (size_t i = 0; i < rows->count; i++) {
        outline.peak = fmax(outline.peak, fabs(positive_share(channel, rows, i)));
        least = fmin(least, channel_slip(channel, &rows->points[i]));
        greatest = fmax(greatest, channel_slip(channel, &rows->points[i]));
    }
    for (size_t i = 0; i < rows->count; i++)
        if (fabs(positive_share(channel, rows, i)) >= 0.7 * outline.peak)
            knee = fmin(knee, fabs(channel_slip(channel, &rows->points[i])));
    for (size_t i = 0; i < rows->count; i++) {
        const double slip = channel_slip(channel, &rows->points[i]);
        if (fabs(slip) <= fmax(knee, 0.02)) {
            moment += slip * positive_share(channel, rows, i);
            spread += slip * slip;
        }
    }
    outline.slope = moment / spread;
    outline.both_signs = least < -knee && greatest > knee;
    return outline;
}

bool tire_fit_has_sweep(struct arena *arena, const struct tire_data *data, enum tire_channel channel)
{
    const struct tire_data rows = rows_of_channel(arena, data, channel, SLIP_PURE);
    size_t slipping = 0;
    for (size_t i = 0; i < rows.count; i++)
        slipping += fabs(channel_slip(channel, &rows.points[i])) > 0.01 &&
                    channel_value(channel, &rows.forces[i]) != 0;
    return slipping >= LEAST_ROWS;
}

static bool check_sweep(struct load *load, const struct tire_data *data, enum tire_channel channel,
                        struct outline *outline)
{
    static const char *const slips[] = {"kappa", "alpha", "alpha"}, *const signs[] = {"positive", "negative",
                                                                                      "positive"};
    const char *name = tire_channel_names[channel];
    if (!tire_fit_has_sweep(&load->arena, data, channel))
        return problem_set(&load->problem,
                           "there are fewer than %d rows with %s against %s alone; add a file with that "
                           "sweep, or borrow it with --fill-from TIRE",
                           LEAST_ROWS, name, slips[channel]);
    const struct tire_data rows = rows_of_channel(&load->arena, data, channel, SLIP_PURE);
    *outline = outline_of(&load->arena, &rows, channel);
    if (!(outline->slope > 0))
        return problem_set(&load->problem,
                           "a positive %s must give a %s %s (ISO 8855), and here it does not; say which "
                           "column has the opposite sign, with --negate %s or --negate %s",
                           slips[channel], signs[channel], name, tire_column_names[TIRE_FX + (int)channel],
                           slips[channel]);
    return channel == CHANNEL_MZ || (outline->peak > 0.02 && outline->peak < 4) ||
           problem_set(&load->problem,
                       "%s reaches %.3g times the load, which no tire does; check the units of %s and Fz",
                       name, outline->peak, name);
}

/* The three curves have the same members in structs of different types. */
struct curve_members {
    double *b, *c, *d, *e, *sh, *sv, *b1, *b2, *d1, *d2, *e1, *e_sign, *sh1, *sv1;
};
#define MEMBERS_OF(p) \
    ((struct curve_members){&(p).b, &(p).c, &(p).d, &(p).e, &(p).sh, &(p).sv, &(p).b1, &(p).b2, &(p).d1, \
                            &(p).d2, &(p).e1, &(p).e_sign, &(p).sh1, &(p).sv1})

/* Shape and curvature can stand in for each other, which leaves several minima. */
static bool fit_shape(struct stage *stage, struct curve_members curve, struct outline outline,
                      struct problem *problem)
{
    static const double starts[][2] = {{1.3, -0.5}, {1.6, 0.3}, {1.85, 0.8}};
    const bool is_mz = stage->first_channel == CHANNEL_MZ;
    const double d = outline.peak * stage->tire->simple.reference_load_n;
    struct stage best = {.sum_of_squares = INFINITY};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct stage trial = *stage;
        const double c = starts[i][0] + is_mz, b = fmin(fmax(outline.slope / (c * outline.peak), 0.5), 100);
        set_free(&trial, curve.b, b, b / 10, b * 10);
        set_free(&trial, curve.c, c, 1, is_mz ? 3.5 : 2);
        set_free(&trial, curve.d, d, d / 5, d * 2);
        set_free(&trial, curve.e, starts[i][1], -10, 1);
        if (outline.load_levels > 1 && residual_count(stage) > LEAST_ROWS) {
            set_free(&trial, curve.b1, 0, -3, 3);
            set_free(&trial, curve.d1, is_mz ? 0.5 : 0, -3, 3);
        }
        if (!solve(&trial, problem))
            return false;
        if (trial.sum_of_squares < best.sum_of_squares)
            best = trial;
    }
    *stage = best;
    apply(stage);
    return true;
}

/* The shifts and other refinements come last, as they would otherwise hide a wrong shape. */
static bool fit_curve(struct load *load, const struct tire_data *data, enum tire_channel channel,
                      struct curve_members curve, struct tire_params *tire)
{
    struct outline outline = {};
    const struct tire_data rows = rows_of_channel(&load->arena, data, channel, SLIP_PURE);
    struct stage stage = stage_of(&load->arena, tire, &rows, channel, channel);
    if (!check_sweep(load, data, channel, &outline) || !fit_shape(&stage, curve, outline, &load->problem))
        return false;
    const bool linear = outline.load_levels > 1, quadratic = outline.load_levels > 2,
               odd = outline.both_signs;
    const double slack = channel == CHANNEL_MZ ? 5 : 1, d = *curve.d;
    const struct {
        double *member, spread;
        bool is_shown;
    } refinements[] = {
        {curve.b2, 0.1, quadratic},        {curve.d2, 0.01, quadratic},
        {curve.e1, 0.4, linear},           {curve.e_sign, 0.15, odd},
        {curve.sh, 0.0025, odd},           {curve.sv, 0.025 * d, odd},
        {curve.sh1, 0.002, odd && linear}, {curve.sv1, 0.018 * d, odd && linear},
    };
    for (size_t i = 0; i < COUNT_OF(refinements); i++) {
        const double spread = slack * refinements[i].spread;
        if (refinements[i].is_shown)
            set_free(&stage, refinements[i].member, 0, -15 * spread, 15 * spread);
        expect(&stage, refinements[i].member, 0, spread);
    }
    expect(&stage, curve.c, 1.5, slack * 0.2);
    expect(&stage, curve.e, 0, slack);
    for (int round = 0; round < 2; round++) { /* the first overrates the noise by what it has yet to fit */
        stage.noise = sqrt(fmax(stage.sum_of_squares, 0) / fmax((double)stage.rows.count - LEAST_ROWS, 1));
        if (!solve(&stage, &load->problem))
            return false;
    }
    return true;
}

/* Needs rows in which both slips matter. */
static bool fit_weight(struct load *load, const struct tire_data *data, enum tire_channel channel,
                       struct simple_weight_params *weight, struct tire_params *tire)
{
    const struct tire_data rows = rows_of_channel(&load->arena, data, channel, SLIP_COMBINED);
    size_t telling = 0;
    for (size_t i = 0; i < rows.count; i++)
        telling += fabs(rows.points[i].kappa) > 0.02 && fabs(rows.points[i].alpha_rad) > 0.015;
    if (telling < LEAST_ROWS)
        return true;
    struct stage stage = stage_of(&load->arena, tire, &rows, channel, channel);
    weight->given = true;
    set_free(&stage, &weight->b, 10, 0.5, 80);
    set_free(&stage, &weight->b_own, 10, 0, 80);
    set_free(&stage, &weight->c, 1, 0.7, 1.3);
    return solve(&stage, &load->problem);
}

static bool fit_simple(struct load *load, const struct tire_data *data, struct load_levels levels,
                       struct tire_params *tire)
{
    struct magic_simple_params *simple = &tire->simple;
    simple->min_load_n = levels.items[0].min_n;
    simple->max_load_n = levels.items[levels.count - 1].max_n;
    simple->reference_load_n = (simple->min_load_n + simple->max_load_n) / 2;
    simple->fx.given = simple->fy.given = true;
    simple->fx.d = simple->fy.d = simple->reference_load_n; /* each bounds the other from the start */
    simple->mz.given = tire_fit_has_sweep(&load->arena, data, CHANNEL_MZ);
    return fit_curve(load, data, CHANNEL_FX, MEMBERS_OF(simple->fx), tire) &&
           fit_curve(load, data, CHANNEL_FY, MEMBERS_OF(simple->fy), tire) &&
           fit_weight(load, data, CHANNEL_FX, &simple->fx_weight, tire) &&
           fit_weight(load, data, CHANNEL_FY, &simple->fy_weight, tire) &&
           (!simple->mz.given || fit_curve(load, data, CHANNEL_MZ, MEMBERS_OF(simple->mz), tire));
}

static bool fit_dugoff(struct load *load, const struct tire_data *data, struct load_levels levels,
                       struct tire_params *tire)
{
    struct dugoff_params *dugoff = &tire->dugoff;
    struct outline x = {}, y = {}, z = {};
    if (!check_sweep(load, data, CHANNEL_FX, &x) || !check_sweep(load, data, CHANNEL_FY, &y))
        return false;
    const double load_n = levels.items[levels.count / 2].mean_n, friction = (x.peak + y.peak) / 2;
    struct stage stage = stage_of(&load->arena, tire, data, CHANNEL_FX, CHANNEL_FY);
    set_free(&stage, &dugoff->slip_stiffness_n, x.slope * load_n, x.slope * load_n / 5, x.slope * load_n * 5);
    set_free(&stage, &dugoff->cornering_stiffness_nprad, y.slope * load_n, y.slope * load_n / 5,
             y.slope * load_n * 5);
    set_free(&stage, &dugoff->friction, friction, friction / 2, fmin(2 * friction, 5));
    set_free(&stage, &dugoff->friction_decay_spm, 0.005, 0, 0.2);
    if (!solve(&stage, &load->problem))
        return false;
    if (!tire_fit_has_sweep(&load->arena, data, CHANNEL_MZ))
        return true;
    const struct tire_data rows = rows_of_channel(&load->arena, data, CHANNEL_MZ, SLIP_PURE);
    stage = stage_of(&load->arena, tire, &rows, CHANNEL_MZ, CHANNEL_MZ);
    set_free(&stage, &dugoff->pneumatic_trail_m, 0.03, 0, 0.5);
    return check_sweep(load, data, CHANNEL_MZ, &z) && solve(&stage, &load->problem);
}

bool tire_fit(struct load *load, const struct tire_data *data, enum tire_model model,
              struct tire_params *tire)
{
    const struct load_levels levels = load_levels_of(&load->arena, data);
    tire_params_start(tire, model);
    if (levels.count == 0)
        return problem_set(&load->problem, "there are no rows to fit");
    return (model == TIRE_DUGOFF ? fit_dugoff : fit_simple)(load, data, levels, tire) &&
           params_check(&tire_params_table, tire, &load->problem);
}
