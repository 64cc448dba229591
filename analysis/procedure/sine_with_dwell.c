/* After FMVSS 126 (49 CFR 571.126, S5.2, S7.6, S7.9 and S7.11) and UN R140. */
#include "analysis/procedure/procedure.h"

constexpr double STEERING_CUTOFF_HZ = 10;
constexpr double MOTION_CUTOFF_HZ = 6;
constexpr double LEAD_IN_S = 0.5;
constexpr double FREQUENCY_HZ = 0.7;
constexpr double DWELL_S = 0.5;
constexpr double GREATEST_AMPLITUDE_RAD = 300 * RAD_PER_DEG;

/* clang-format off */
#define RAMP_PARAMS(P, T) \
    P(T, NUMBER, speed_mps, "speed", "m/s", 80 * MPS_PER_KMPH, 5, 70, "held throughout") \
    P(T, NUMBER, rate_radps, "rate", "rad/s", 13.5 * RAD_PER_DEG, 0.01, 2, "of the hand wheel")
PARAM_STRUCT(ramp_settings, RAMP_PARAMS);
PARAM_TABLE(ramp_settings, RAMP_PARAMS);

#define DWELL_PARAMS(P, T) \
    P(T, NUMBER, speed_mps, "speed", "m/s", 80 * MPS_PER_KMPH, 5, 70, "at which each run coasts into the steering") \
    P(T, NUMBER, reference_rad, "reference_angle", "rad", 0, 4 * RAD_PER_DEG, 200 * RAD_PER_DEG, "A; without it, slowly increasing steer finds it") \
    P(T, SERIES, multiples, "multiples", "", "of A, to run in place of the whole series")
PARAM_STRUCT(dwell_settings, DWELL_PARAMS);
PARAM_TABLE(dwell_settings, DWELL_PARAMS);
/* clang-format on */

static void filter(const struct trace *trace)
{
    samples_filter(trace->steering_rad, STEERING_CUTOFF_HZ);
    samples_filter(trace->yaw_rate_radps, MOTION_CUTOFF_HZ);
    samples_filter(trace->ay_mps2, MOTION_CUTOFF_HZ);
}

/* The hand-wheel angle at 0.3 g, from a line through 0.1 to 0.375 g. */
static double angle_at_reference_rad(const struct trace *trace, double sign)
{
    struct line_fit fit = {};
    for (size_t i = 0; i < trace->ay_mps2.count; i++) {
        const double ay_g = sign * trace->ay_mps2.values[i] / GRAVITY_MPS2;
        if (ay_g > 0.375)
            return (0.3 - line_fit_at(fit, 0)) / line_fit_slope(fit);
        if (ay_g >= 0.1)
            line_fit_add(&fit, sign * trace->steering_rad.values[i], ay_g);
    }
    return NAN;
}

/* A, or NaN if the procedure can't go on. */
static double find_reference_rad(struct conduct *conduct, double speed_mps, double rate_radps)
{
    const double ramp_s = GREATEST_AMPLITUDE_RAD / rate_radps;
    double total_rad = 0;
    for (const struct direction *direction = directions; direction < directions + DIRECTION_COUNT;
         direction++) {
        struct trace trace;
        json_t *run = conduct->play(
            conduct, arena_printf(conduct->arena, "ramp %s", direction->name),
            arena_printf(conduct->arena,
                         "start: {speed: %.9g m/s}\ndriver: {speed: %.9g m/s}\nduration: %.3f s\n"
                         "until: abs(body.ay) > 0.5 g\n"
                         "events: [{at: %g s, set: {input.steering_angle: [[0, 0], [%.9g s, %.9g rad]]}}]\n",
                         speed_mps, speed_mps, LEAD_IN_S + ramp_s, LEAD_IN_S, ramp_s,
                         direction->sign * GREATEST_AMPLITUDE_RAD),
            &trace);
        if (!run)
            return NAN;
        filter(&trace);
        const double angle_rad = angle_at_reference_rad(&trace, direction->sign);
        result_set_figure(run, "reference_angle", angle_rad, "deg");
        if (!(angle_rad > 0)) {
            if (result_verdict(run) == VERDICT_PASS)
                result_object(run, VERDICT_INVALID,
                              "the car never reached 0.375 g, so A is unknown; raise the road's friction, or "
                              "give `reference_angle`");
            return NAN;
        }
        total_rad += angle_rad;
    }
    return fmax(1, round(total_rad / DIRECTION_COUNT / RAD_PER_DEG * 10)) / 10 * RAD_PER_DEG;
}

enum { REFERENCE_ANGLE, LAST_AMPLITUDE, EARLY_RATIO, LATE_RATIO, DISPLACEMENT };
static const struct procedure_figure figures[] = {
    {"reference_angle", "deg", "A: the hand-wheel angle at 0.3 g, the mean of both directions"},
    {"last_amplitude", "deg", "of the last run"},
    {"yaw_ratio_1000ms", "%", "yaw rate 1 s after the steering against its peak; the worst run's"},
    {"yaw_ratio_1750ms", "%", "the same after 1.75 s"},
    {"displacement", "m", "to the side, 1.07 s after the steering began; the least from 5 A on"},
};

static void perform_ramps(struct conduct *conduct, const void *given)
{
    const struct ramp_settings *settings = given;
    conduct->figures_si[REFERENCE_ANGLE] =
        find_reference_rad(conduct, settings->speed_mps, settings->rate_radps);
}

const struct procedure slowly_increasing_steer = {
    .name = "slowly_increasing_steer",
    .title = "slowly increasing steer, after FMVSS 126 and UN R140",
    .settings = &ramp_settings_table,
    .figures = figures,
    .figure_count = 1,
    .perform = perform_ramps,
};

static void judge_ratio(struct conduct *conduct, json_t *run, int figure, double ratio, double limit)
{
    result_set_figure(run, figures[figure].name, ratio, "%");
    conduct->figures_si[figure] = fmax(conduct->figures_si[figure], ratio);
    if (ratio > limit)
        result_object(run, VERDICT_FAIL, "%s is %.1f %%, above the limit of %g %%", figures[figure].name,
                      100 * ratio, 100 * limit);
}

static void judge_displacement(struct conduct *conduct, json_t *run, double displacement_m)
{
    const double least_m = conduct->car->params.vehicle.mass_kg > 3500 ? 1.52 : 1.83;
    conduct->figures_si[DISPLACEMENT] = fmin(conduct->figures_si[DISPLACEMENT], displacement_m);
    if (displacement_m < least_m)
        result_object(run, VERDICT_FAIL, "displacement is %.2f m, below the limit of %g m", displacement_m,
                      least_m);
}

static void analyse(struct conduct *conduct, json_t *run, const struct trace *trace, double sign,
                    double multiple)
{
    filter(trace);
    const double begin_s = samples_crossing(trace->steering_rad, 0, sign * 5 * RAD_PER_DEG, sign);
    const double reversal_s = samples_crossing(trace->steering_rad, begin_s, 0, -sign);
    const double complete_s = samples_crossing(trace->steering_rad, reversal_s, 0, sign);
    const struct samples yaw_rate = trace->yaw_rate_radps;
    const double peak_radps = samples_at(yaw_rate, samples_first_peak(yaw_rate, reversal_s, -sign));
    const double late_radps = samples_at(yaw_rate, complete_s + 1.75);
    const double displacement_m = sign * samples_travel(trace->ay_mps2, begin_s, begin_s + 1.07);

    result_set_figure(run, "entry_speed", samples_at(trace->speed_mps, begin_s), "km/h");
    result_set_figure(run, "peak_yaw_rate", peak_radps, "deg/s");
    result_set_figure(run, figures[DISPLACEMENT].name, displacement_m, "m");
    if (isnan(late_radps) && result_verdict(run) == VERDICT_PASS)
        result_object(
            run, VERDICT_INVALID,
            "the hand wheel did not follow the sine; check the car's steering `lag` and `rate_limit`");
    else if (!isnan(late_radps) && isnan(peak_radps))
        result_object(run, VERDICT_FAIL, "the car spun: its yaw rate never followed the steering's reversal");
    judge_ratio(conduct, run, EARLY_RATIO, fabs(samples_at(yaw_rate, complete_s + 1) / peak_radps), 0.35);
    judge_ratio(conduct, run, LATE_RATIO, fabs(late_radps / peak_radps), 0.20);
    if (multiple >= 5)
        judge_displacement(conduct, run, displacement_m);
}

static bool run_once(struct conduct *conduct, const struct dwell_settings *settings,
                     const struct direction *direction, double multiple)
{
    const double amplitude_rad = multiple * conduct->figures_si[REFERENCE_ANGLE];
    const double coasting_loss_mps = 0.15;
    struct trace trace;
    json_t *run = conduct->play(conduct, arena_printf(conduct->arena, "%s %.5gA", direction->name, multiple),
                                arena_printf(conduct->arena,
                                             "start: {speed: %.9g m/s}\nduration: 5 s\n"
                                             "events: [{at: %g s, set: {input.steering_angle: {sine: %.9g "
                                             "rad, frequency: %g Hz, cycles: 1, dwell: %g s}}}]\n",
                                             settings->speed_mps + coasting_loss_mps, LEAD_IN_S,
                                             direction->sign * amplitude_rad, FREQUENCY_HZ, DWELL_S),
                                &trace);
    if (!run)
        return false;
    conduct->figures_si[LAST_AMPLITUDE] = amplitude_rad;
    result_set_figure(run, "amplitude", amplitude_rad, "deg");
    analyse(conduct, run, &trace, direction->sign, multiple);
    return result_verdict(run) != VERDICT_INVALID;
}

static struct param_series whole_series(struct arena *arena, double reference_rad)
{
    const double last =
        fmin(fmax(6.5, 270 * RAD_PER_DEG / reference_rad), GREATEST_AMPLITUDE_RAD / reference_rad);
    double *multiples = nullptr;
    size_t count = 0;
    for (int halves = 3; halves / 2.0 < last - 1e-9; halves++)
        *ARENA_APPEND(arena, multiples, count) = halves / 2.0;
    *ARENA_APPEND(arena, multiples, count) = last;
    return (struct param_series){multiples, count};
}

static void perform_series(struct conduct *conduct, const void *given)
{
    const struct dwell_settings *settings = given;
    const double reference_rad = settings->reference_rad > 0
                                     ? settings->reference_rad
                                     : find_reference_rad(conduct, settings->speed_mps, 13.5 * RAD_PER_DEG);
    conduct->figures_si[REFERENCE_ANGLE] = reference_rad;
    if (isnan(reference_rad))
        return;
    const struct param_series series =
        settings->multiples.count ? settings->multiples : whole_series(conduct->arena, reference_rad);
    for (const struct direction *direction = directions; direction < directions + DIRECTION_COUNT;
         direction++)
        for (size_t i = 0; i < series.count; i++)
            if (!run_once(conduct, settings, direction, series.values[i]))
                return;
}

static bool has_sound_multiples(const struct plant_model *, const void *given, struct problem *problem)
{
    const struct param_series multiples = ((const struct dwell_settings *)given)->multiples;
    for (size_t i = 0; i < multiples.count; i++)
        if (!(multiples.values[i] >= (i ? multiples.values[i - 1] + 0.1 : 1.5) && multiples.values[i] <= 50))
            return problem_at_key(problem, "multiples",
                                  "expected numbers from 1.5 to 50, each at least 0.1 above the last");
    return true;
}

const struct procedure sine_with_dwell = {
    .name = "sine_with_dwell",
    .title = "sine with dwell, after FMVSS 126 and UN R140",
    .settings = &dwell_settings_table,
    .figures = figures,
    .figure_count = COUNT_OF(figures),
    .suits = has_sound_multiples,
    .perform = perform_series,
};
