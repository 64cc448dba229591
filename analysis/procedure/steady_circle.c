/* After ISO 4138, at a constant radius. */
#include "analysis/procedure/procedure.h"

#include "plant/figures.h"

constexpr double ENTRY_S = 5;
constexpr double SPEEDING_UP_S = 1.5;
constexpr double SETTLING_S = 2.5;
constexpr double AVERAGING_S = 1;
constexpr double WIDEST_DEVIATION_M = 0.5;

/* clang-format off */
#define CIRCLE_PARAMS(P, T) \
    P(T, NUMBER, radius_m, "radius", "m", 100, 15, 500, "of the circle") \
    P(T, NUMBER, increment_mps2, "increment", "m/s^2", 0.5, 0.1, 2, "of the lateral acceleration from level to level") \
    P(T, NUMBER, up_to_mps2, "up_to", "m/s^2", 7, 1, 20, "the last level") \
    P(T, NUMBER, linear_mps2, "linear_range", "m/s^2", 4, 0.5, 20, "the gradients are fitted to the levels up to this")
PARAM_STRUCT(circle_settings, CIRCLE_PARAMS);
PARAM_TABLE(circle_settings, CIRCLE_PARAMS);
/* clang-format on */

enum { UNDERSTEER, SIDESLIP, ROLL, HELD, FIGURE_COUNT };
static const struct procedure_figure figures[FIGURE_COUNT] = {
    {"understeer_gradient", "deg/g", "road-wheel angle beyond wheelbase / radius, per lateral acceleration"},
    {"sideslip_gradient", "deg/g", "sideslip per lateral acceleration"},
    {"roll_gradient", "deg/g", "roll per lateral acceleration; none for a planar car"},
    {"greatest_level", "m/s^2", "the last lateral acceleration held within 0.5 m of the circle"},
};

static int count_levels(const struct circle_settings *settings, double up_to_mps2)
{
    return (int)floor(up_to_mps2 / settings->increment_mps2 + 1e-6);
}

/* Levels count from 1. */
static double level_end_s(int level)
{
    return ENTRY_S + level * (SPEEDING_UP_S + SETTLING_S + AVERAGING_S);
}

static const char *scenario(struct arena *arena, const struct circle_settings *settings, double sign)
{
    const int level_count = count_levels(settings, settings->up_to_mps2);
    const double first_mps = sqrt(settings->increment_mps2 * settings->radius_m);
    const char *profile = arena_printf(arena, "[0, %.9g m/s]", first_mps);
    for (int level = 2; level <= level_count; level++)
        profile = arena_printf(arena, "%s, [%g s, %.9g m/s], [%g s, %.9g m/s]", profile,
                               level_end_s(level - 1), first_mps * sqrt(level - 1),
                               level_end_s(level - 1) + SPEEDING_UP_S, first_mps * sqrt(level));
    return arena_printf(
        arena,
        "start: {speed: %.9g m/s}\ndriver: {speed: [%s], path: {radius: %.9g m}}\nduration: %g s\n"
        "until: abs(driver.path_error) > 3 m\n",
        first_mps, profile, sign * settings->radius_m, level_end_s(level_count) + 0.1);
}

static void analyse(const struct conduct *conduct, const struct circle_settings *settings,
                    const struct trace *trace, double sign, double *found)
{
    const struct car_outline car = plant_outline(conduct->car);
    struct line_fit understeer = {}, sideslip = {}, roll = {};
    found[HELD] = NAN;
    for (int level = 1; level <= count_levels(settings, settings->up_to_mps2); level++) {
        const double to_s = level_end_s(level), from_s = to_s - AVERAGING_S;
        const double radius_m =
            hypot(samples_at(trace->x_m, to_s), samples_at(trace->y_m, to_s) - sign * settings->radius_m);
        if (!(fabs(radius_m - settings->radius_m) <= WIDEST_DEVIATION_M))
            break;
        const double ay_mps2 = samples_mean(trace->ay_mps2, from_s, to_s);
        const double curvature_pm =
            samples_mean(trace->yaw_rate_radps, from_s, to_s) / samples_mean(trace->speed_mps, from_s, to_s);
        found[HELD] = sign * ay_mps2;
        if (level > count_levels(settings, settings->linear_mps2))
            continue;
        line_fit_add(&understeer, ay_mps2,
                     samples_mean(trace->steering_rad, from_s, to_s) / car.steering_ratio -
                         car.wheelbase_m * curvature_pm);
        line_fit_add(&sideslip, ay_mps2, samples_mean(trace->sideslip_rad, from_s, to_s));
        line_fit_add(&roll, ay_mps2, samples_mean(trace->roll_rad, from_s, to_s));
    }
    found[UNDERSTEER] = line_fit_slope(understeer);
    found[SIDESLIP] = line_fit_slope(sideslip);
    found[ROLL] = line_fit_slope(roll);
}

static void perform(struct conduct *conduct, const void *settings)
{
    for (const struct direction *direction = directions; direction < directions + DIRECTION_COUNT;
         direction++) {
        struct trace trace;
        json_t *run = conduct->play(conduct, direction->name,
                                    scenario(conduct->arena, settings, direction->sign), &trace);
        if (!run)
            return;
        double found[FIGURE_COUNT];
        analyse(conduct, settings, &trace, direction->sign, found);
        conduct_average(conduct, &steady_circle, run, found, direction);
        if (isnan(found[UNDERSTEER]))
            result_object(run, VERDICT_FAIL, "the car left the circle before its second level");
    }
}

static bool has_two_levels(const struct plant_model *, const void *given, struct problem *problem)
{
    const struct circle_settings *settings = given;
    return count_levels(settings, fmin(settings->up_to_mps2, settings->linear_mps2)) >= 2 ||
           problem_at_key(problem, "increment",
                          "a gradient needs two levels within `up_to` and `linear_range`; lower `increment`");
}

const struct procedure steady_circle = {
    .name = "steady_circle",
    .title = "steady circle, after ISO 4138",
    .settings = &circle_settings_table,
    .figures = figures,
    .figure_count = FIGURE_COUNT,
    .suits = has_two_levels,
    .perform = perform,
};
