#include "analysis/tire/measurements.h"

#include "plant/base/random.h"

#include <stdlib.h>

const char *const tire_channel_names[CHANNEL_COUNT] = {"Fx", "Fy", "Mz"};

double channel_value(enum tire_channel channel, const struct tire_point_forces *forces)
{
    return channel == CHANNEL_FX ? forces->fx_n : channel == CHANNEL_FY ? forces->fy_n : forces->mz_nm;
}

double channel_slip(enum tire_channel channel, const struct tire_point *point)
{
    return channel == CHANNEL_FX ? point->kappa : point->alpha_rad;
}

struct tire_data rows_of_channel(struct arena *arena, const struct tire_data *data, enum tire_channel channel,
                                 enum slip_kind kind)
{
    const double tolerance = channel == CHANNEL_FX ? 0.0045 : 0.008;
    struct tire_data rows = {};
    for (size_t i = 0; i < data->count; i++) {
        const bool pure =
            fabs(channel_slip(channel == CHANNEL_FX ? CHANNEL_FY : CHANNEL_FX, &data->points[i])) < tolerance;
        if (!isnan(channel_value(channel, &data->forces[i])) && pure == (kind == SLIP_PURE))
            tire_data_append(arena, &rows, data->points[i], data->forces[i]);
    }
    return rows;
}

struct load_levels load_levels_of(struct arena *arena, const struct tire_data *data)
{
    const double least_gap = 1.08, widest_band = 1.35;
    const struct param_series loads = tire_data_distinct(arena, data, offsetof(struct tire_point, fz_n));
    struct load_levels levels = {};
    for (size_t first = 0, end = 0; first < loads.count; first = end) {
        double sum = loads.values[first];
        for (end = first + 1; end < loads.count && loads.values[end] < least_gap * loads.values[end - 1] &&
                              loads.values[end] < widest_band * loads.values[first];
             end++)
            sum += loads.values[end];
        *ARENA_APPEND(arena, levels.items, levels.count) =
            (struct load_level){loads.values[first], loads.values[end - 1], sum / (double)(end - first)};
    }
    return levels;
}

struct tire_data rows_by_level(struct arena *arena, const struct tire_data *data, struct load_level level,
                               bool inside)
{
    struct tire_data rows = {};
    for (size_t i = 0; i < data->count; i++)
        if ((data->points[i].fz_n >= level.min_n && data->points[i].fz_n <= level.max_n) == inside)
            tire_data_append(arena, &rows, data->points[i], data->forces[i]);
    return rows;
}

struct tire_data rows_thinned(struct arena *arena, const struct tire_data *data, size_t most)
{
    struct tire_data rows = {};
    uint64_t seed = 1;
    for (size_t i = 0; i < data->count; i++)
        if (random_bits(&seed) % data->count < most)
            tire_data_append(arena, &rows, data->points[i], data->forces[i]);
    return rows;
}

struct tire_error tire_error_of(const struct tire_set *alone, const struct tire_data *data,
                                enum tire_channel channel)
{
    struct tire_error error = {};
    for (size_t i = 0; i < data->count; i++) {
        struct tire_point_forces forces;
        if (isnan(channel_value(channel, &data->forces[i])))
            continue;
        tire_evaluate(alone, &data->points[i], 1, &forces, nullptr);
        const double share =
            fabs(channel_value(channel, &forces) - channel_value(channel, &data->forces[i])) /
            data->points[i].fz_n;
        error.rms += share * share;
        error.worst = fmax(error.worst, share);
        error.count++;
    }
    error.rms = error.count ? sqrt(error.rms / (double)error.count) : 0;
    return error;
}

/* From -reach to reach, densest around zero, where the forces change. */
static double swept(int step, int steps, double reach)
{
    return reach * step * abs(step) / (steps * steps);
}

static void append_own(struct arena *arena, const struct tire_set *alone, struct tire_point point,
                       double kappa, double alpha_rad, struct tire_data *data)
{
    struct tire_point_forces forces;
    point.kappa = kappa;
    point.alpha_rad = alpha_rad;
    tire_evaluate(alone, &point, 1, &forces, nullptr);
    tire_data_append(arena, data, point, forces);
}

void append_sweeps(struct arena *arena, const struct tire_set *alone, struct sweep_plan plan,
                   struct tire_data *data)
{
    enum { PURE_STEPS = 30, COMBINED_STEPS = 5 };
    const double greatest_alpha_rad = 0.35;
    for (int i = -PURE_STEPS; i <= PURE_STEPS; i++) {
        if (plan.longitudinal)
            append_own(arena, alone, plan.at, swept(i, PURE_STEPS, i < 0 ? 1 : 0.5), 0, data);
        if (plan.lateral)
            append_own(arena, alone, plan.at, 0, swept(i, PURE_STEPS, greatest_alpha_rad), data);
    }
    for (int i = -COMBINED_STEPS; plan.combined && i <= COMBINED_STEPS; i++)
        for (int j = -COMBINED_STEPS; j <= COMBINED_STEPS; j++)
            if (i && j)
                append_own(arena, alone, plan.at, swept(i, COMBINED_STEPS, 0.5),
                           swept(j, COMBINED_STEPS, 0.25), data);
}
