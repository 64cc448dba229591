/* Step, sine and swept steer, after ISO 7401. */
#include "analysis/procedure/procedure.h"

#include "plant/figures.h"

constexpr double LEAD_IN_S = 1;
constexpr double HOLD_S = 4;
constexpr double AVERAGING_S = 1;
constexpr double DYING_AWAY_S = 3;
constexpr double LEAST_OVERSHOOT = 0.005; /* below it, a peak is only a ripple */
constexpr double SWEEP_FROM_HZ = 0.1;
constexpr double SCAN_STEP_HZ = 0.01;
constexpr int MOST_TRIES = 12;
constexpr int SETTLING_CYCLES = 2;
constexpr int MEASURED_CYCLES = 3;

/* clang-format off */
#define LEVEL_PARAMS(P, T) \
    P(T, NUMBER, speed_mps, "speed", "m/s", 100 * MPS_PER_KMPH, 5, 70, "held throughout") \
    P(T, NUMBER, ay_mps2, "lateral_acceleration", "m/s^2", 4, 0.1, 20, "that the steering amplitude gives in a steady turn")
#define STEP_PARAMS(P, T) \
    LEVEL_PARAMS(P, T) \
    P(T, NUMBER, rate_radps, "rate", "rad/s", 400 * RAD_PER_DEG, 1, 50, "of the hand wheel")
#define SINE_PARAMS(P, T) \
    LEVEL_PARAMS(P, T) \
    P(T, NUMBER, frequency_hz, "frequency", "Hz", 0.5, 0.05, 5, "of the steering")
#define SWEEP_PARAMS(P, T) \
    LEVEL_PARAMS(P, T) \
    P(T, NUMBER, to_hz, "sweep_to", "Hz", 3, 1.5, 8, "the last frequency; the first is 0.1 Hz") \
    P(T, NUMBER, sweep_s, "sweep_time", "s", 30, 10, 600, "of the whole sweep")
PARAM_STRUCT(step_settings, STEP_PARAMS);
PARAM_STRUCT(sine_settings, SINE_PARAMS);
PARAM_STRUCT(sweep_settings, SWEEP_PARAMS);
PARAM_TABLE(step_settings, STEP_PARAMS);
PARAM_TABLE(sine_settings, SINE_PARAMS);
PARAM_TABLE(sweep_settings, SWEEP_PARAMS);
/* clang-format on */

static const char *steering_scenario(struct arena *arena, double speed_mps, double length_s,
                                     const char *steering)
{
    return arena_printf(arena,
                        "start: {speed: %.9g m/s}\ndriver: {speed: %.9g m/s}\nduration: %.3f s\n"
                        "events: [{at: %g s, set: {input.steering_angle: %s}}]\n",
                        speed_mps, speed_mps, LEAD_IN_S + length_s, LEAD_IN_S, steering);
}

static const char *step_scenario(struct arena *arena, double speed_mps, double angle_rad, double rate_radps)
{
    return steering_scenario(
        arena, speed_mps, HOLD_S + 0.1,
        arena_printf(arena, "[[0, 0], [%.9g s, %.9g rad]]", fabs(angle_rad) / rate_radps, angle_rad));
}

static double steady_value(struct samples samples)
{
    return samples_mean(samples, LEAD_IN_S + HOLD_S - AVERAGING_S, LEAD_IN_S + HOLD_S);
}

/* The hand-wheel angle that gives the lateral acceleration in a steady turn; NaN if the procedure can't go
 * on. */
static double find_amplitude_rad(struct conduct *conduct, double speed_mps, double ay_mps2)
{
    const struct car_outline car = plant_outline(conduct->car);
    double angle_rad = car.steering_ratio * ay_mps2 *
                       (car.wheelbase_m / (speed_mps * speed_mps) + fmax(0, car.understeer_radpmps2));
    double last_rad = 0, last_mps2 = 0;
    for (int tries = 0; tries < MOST_TRIES && angle_rad > 0 && angle_rad < car.steering_ratio; tries++) {
        struct trace trace;
        if (!conduct->rehearse(conduct, step_scenario(conduct->arena, speed_mps, angle_rad, angle_rad),
                               &trace))
            return NAN;
        const double reached_mps2 = steady_value(trace.ay_mps2);
        if (fabs(reached_mps2 / ay_mps2 - 1) < 0.002)
            return angle_rad;
        const double next_rad =
            angle_rad + (ay_mps2 - reached_mps2) * (angle_rad - last_rad) / (reached_mps2 - last_mps2);
        last_rad = angle_rad;
        last_mps2 = reached_mps2;
        angle_rad = next_rad;
    }
    result_object(conduct->result, VERDICT_INVALID,
                  "this car can't turn steadily at %g m/s^2 on this road; lower `lateral_acceleration`",
                  ay_mps2);
    return NAN;
}

#define AMPLITUDE_FIGURE {"amplitude", "deg", "of the hand wheel"}

enum {
    STEP_AMPLITUDE,
    STEP_GAIN,
    YAW_RESPONSE,
    AY_RESPONSE = YAW_RESPONSE + 3,
    STEP_SIDESLIP = AY_RESPONSE + 3,
    STEP_FIGURE_COUNT
};
static const struct procedure_figure step_figures[STEP_FIGURE_COUNT] = {
    AMPLITUDE_FIGURE,
    {"yaw_gain", "1/s", "steady yaw rate per hand-wheel angle"},
    {"yaw_response_time", "ms", "from 50 % of the steering to 90 % of the steady yaw rate"},
    {"yaw_peak_time", "ms", "from 50 % of the steering to the yaw rate's first peak; none without overshoot"},
    {"yaw_overshoot", "%", "of that peak over the steady value"},
    {"ay_response_time", "ms", "as for the yaw rate"},
    {"ay_peak_time", "ms", "as for the yaw rate"},
    {"ay_overshoot", "%", "as for the yaw rate"},
    {"sideslip", "deg", "steady, as in a left turn"},
};

/* Response time, peak time and overshoot. */
static void analyse_response(struct samples response, double half_steered_s, double sign, double *found)
{
    const double steady = steady_value(response),
                 risen_s = samples_crossing(response, LEAD_IN_S, 0.9 * steady, sign);
    const double peak_s = samples_first_peak(response, risen_s, sign);
    found[0] = risen_s - half_steered_s;
    found[2] = samples_at(response, peak_s) / steady - 1;
    found[1] = found[2] > LEAST_OVERSHOOT ? peak_s - half_steered_s : NAN;
}

static void perform_steps(struct conduct *conduct, const void *given)
{
    const struct step_settings *settings = given;
    const double amplitude_rad = find_amplitude_rad(conduct, settings->speed_mps, settings->ay_mps2);
    for (const struct direction *direction = directions;
         amplitude_rad > 0 && direction < directions + DIRECTION_COUNT; direction++) {
        const double sign = direction->sign;
        struct trace trace;
        json_t *run = conduct->play(
            conduct, direction->name,
            step_scenario(conduct->arena, settings->speed_mps, sign * amplitude_rad, settings->rate_radps),
            &trace);
        if (!run)
            return;
        const double steered_rad = steady_value(trace.steering_rad);
        const double half_steered_s = samples_crossing(trace.steering_rad, 0, steered_rad / 2, sign);
        double found[STEP_FIGURE_COUNT] = {[STEP_AMPLITUDE] = amplitude_rad,
                                           [STEP_GAIN] = steady_value(trace.yaw_rate_radps) / steered_rad,
                                           [STEP_SIDESLIP] = sign * steady_value(trace.sideslip_rad)};
        analyse_response(trace.yaw_rate_radps, half_steered_s, sign, &found[YAW_RESPONSE]);
        analyse_response(trace.ay_mps2, half_steered_s, sign, &found[AY_RESPONSE]);
        conduct_average(conduct, &step_steer, run, found, direction);
    }
}

const struct procedure step_steer = {
    .name = "step_steer",
    .title = "step steer, after ISO 7401",
    .settings = &step_settings_table,
    .figures = step_figures,
    .figure_count = STEP_FIGURE_COUNT,
    .perform = perform_steps,
};

static double complex transfer(const struct trace *trace, struct samples response, double from_s,
                               double frequency_hz)
{
    return samples_spectrum(response, from_s, frequency_hz) /
           samples_spectrum(trace->steering_rad, from_s, frequency_hz);
}

/* Gain and phase of the yaw rate, then of the lateral acceleration. */
static void analyse_frequency(const struct trace *trace, double from_s, double frequency_hz, double *found)
{
    const double complex yaw = transfer(trace, trace->yaw_rate_radps, from_s, frequency_hz);
    const double complex ay = transfer(trace, trace->ay_mps2, from_s, frequency_hz);
    found[0] = cabs(yaw);
    found[1] = carg(yaw);
    found[2] = cabs(ay);
    found[3] = carg(ay);
}

static const struct procedure_figure sine_figures[] = {
    AMPLITUDE_FIGURE,
    {"yaw_gain", "1/s", "yaw rate per hand-wheel angle"},
    {"yaw_phase", "deg", "negative where it lags the steering"},
    {"ay_gain", "g/deg", "lateral acceleration per hand-wheel angle"},
    {"ay_phase", "deg", "negative where it lags the steering"},
};

static void perform_sine(struct conduct *conduct, const void *given)
{
    const struct sine_settings *settings = given;
    const double amplitude_rad = find_amplitude_rad(conduct, settings->speed_mps, settings->ay_mps2);
    const double period_s = 1 / settings->frequency_hz,
                 settling_s = fmax(SETTLING_CYCLES * period_s, DYING_AWAY_S);
    const double length_s = settling_s + MEASURED_CYCLES * period_s;
    const char *steering = arena_printf(conduct->arena, "{sine: %.9g rad, frequency: %.9g Hz}", amplitude_rad,
                                        settings->frequency_hz);
    struct trace trace;
    if (isnan(amplitude_rad) ||
        !conduct->play(conduct, "sine",
                       steering_scenario(conduct->arena, settings->speed_mps, length_s, steering), &trace))
        return;
    const struct samples steered = trace.steering_rad;
    conduct->figures_si[0] = amplitude_rad;
    analyse_frequency(&trace, samples_time(steered, steered.count) - MEASURED_CYCLES * period_s,
                      settings->frequency_hz, &conduct->figures_si[1]);
}

const struct procedure sine_steer = {
    .name = "sine_steer",
    .title = "sine steer, after ISO 7401",
    .settings = &sine_settings_table,
    .figures = sine_figures,
    .figure_count = COUNT_OF(sine_figures),
    .perform = perform_sine,
};

enum { SWEEP_AMPLITUDE, LOW_GAIN, PEAK_GAIN, PEAK_FREQUENCY, BANDWIDTH, AT_ONE_HERTZ };
static const struct procedure_figure sweep_figures[] = {
    AMPLITUDE_FIGURE,
    {"low_yaw_gain", "1/s", "yaw rate per hand-wheel angle at 0.2 Hz"},
    {"peak_yaw_gain", "1/s", "the greatest from 0.2 Hz up"},
    {"peak_frequency", "Hz", "where that is"},
    {"bandwidth", "Hz", "where the gain has fallen 3 dB below low_yaw_gain; none if the sweep ends sooner"},
    {"yaw_gain_1hz", "1/s", "yaw rate per hand-wheel angle"},
    {"yaw_phase_1hz", "deg", "negative where it lags the steering"},
    {"ay_gain_1hz", "g/deg", "lateral acceleration per hand-wheel angle"},
    {"ay_phase_1hz", "deg", "negative where it lags the steering"},
};

/* The record begins and ends at rest, so the ratio of the two spectra is the transfer function. */
static void scan_yaw_gain(const struct trace *trace, double to_hz, double *found)
{
    const double low_hz = 2 * SWEEP_FROM_HZ;
    found[LOW_GAIN] = cabs(transfer(trace, trace->yaw_rate_radps, 0, low_hz));
    for (int i = 0; low_hz + i * SCAN_STEP_HZ < to_hz && isnan(found[BANDWIDTH]); i++) {
        const double frequency_hz = low_hz + i * SCAN_STEP_HZ;
        const double gain = cabs(transfer(trace, trace->yaw_rate_radps, 0, frequency_hz));
        if (i == 0 || gain > found[PEAK_GAIN]) {
            found[PEAK_GAIN] = gain;
            found[PEAK_FREQUENCY] = frequency_hz;
        }
        if (gain < found[LOW_GAIN] * M_SQRT1_2)
            found[BANDWIDTH] = frequency_hz;
    }
}

static void perform_sweep(struct conduct *conduct, const void *given)
{
    const struct sweep_settings *settings = given;
    const double amplitude_rad = find_amplitude_rad(conduct, settings->speed_mps, settings->ay_mps2);
    const double mean_hz = (SWEEP_FROM_HZ + settings->to_hz) / 2;
    const double sweep_s = round(settings->sweep_s * mean_hz) / mean_hz; /* whole cycles end without a jump */
    const char *steering = arena_printf(
        conduct->arena, "{sine: %.9g rad, frequency: %g Hz, sweep_to: %.9g Hz, duration: %.9g s}",
        amplitude_rad, SWEEP_FROM_HZ, settings->to_hz, sweep_s);
    struct trace trace;
    if (isnan(amplitude_rad) ||
        !conduct->play(
            conduct, "sweep",
            steering_scenario(conduct->arena, settings->speed_mps, sweep_s + DYING_AWAY_S, steering), &trace))
        return;
    conduct->figures_si[SWEEP_AMPLITUDE] = amplitude_rad;
    scan_yaw_gain(&trace, settings->to_hz, conduct->figures_si);
    analyse_frequency(&trace, 0, 1, &conduct->figures_si[AT_ONE_HERTZ]);
}

const struct procedure swept_steer = {
    .name = "swept_steer",
    .title = "swept steer, after ISO 7401",
    .settings = &sweep_settings_table,
    .figures = sweep_figures,
    .figure_count = COUNT_OF(sweep_figures),
    .perform = perform_sweep,
};
