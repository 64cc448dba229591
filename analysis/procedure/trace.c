#include "analysis/procedure/trace.h"

#include "io/log/reader.h"

#include <math.h>

enum { BUTTERWORTH_ORDER = 6 };

/* Twice the highest cut-off, with a good margin. */
constexpr double LONGEST_PERIOD_S = 0.0201;

static const struct channel {
    const char *name;
    size_t offset;
    bool optional;
} channels[] = {
    {"steering.angle", offsetof(struct trace, steering_rad), false},
    {"body.yaw_rate", offsetof(struct trace, yaw_rate_radps), false},
    {"body.ay", offsetof(struct trace, ay_mps2), false},
    {"body.speed", offsetof(struct trace, speed_mps), false},
    {"body.x", offsetof(struct trace, x_m), false},
    {"body.y", offsetof(struct trace, y_m), false},
    {"body.yaw", offsetof(struct trace, yaw_rad), false},
    {"body.sideslip", offsetof(struct trace, sideslip_rad), false},
    {"body.roll", offsetof(struct trace, roll_rad), true},
};

static void append(struct arena *arena, struct trace *trace, size_t channel, double time_s, double period_s,
                   double value)
{
    struct samples *samples = (struct samples *)((char *)trace + channels[channel].offset);
    if (samples->count == 0)
        *samples = (struct samples){.first_s = time_s, .period_s = period_s};
    *ARENA_APPEND(arena, samples->values, samples->count) = value;
}

static bool read_rows(struct load *load, struct log_reader *reader, double start_s, struct trace *trace)
{
    const struct log_header *header = log_header_of(reader);
    const double period_s = log_time_s(header, header->every_ticks);
    long columns[COUNT_OF(channels)];
    for (size_t i = 0; i < COUNT_OF(channels); i++)
        if ((columns[i] = log_channel_index(header, channels[i].name)) < 0 && !channels[i].optional)
            return problem_set(&load->problem, "the log lacks %s; add `main` to `log.signals`",
                               channels[i].name);
    if (period_s > LONGEST_PERIOD_S)
        return problem_set(&load->problem, "the log has a row every %g ms; set `log.every` to 20 ms or less",
                           period_s * 1e3);

    for (struct log_record record; log_next(reader, &record);) {
        const double time_s = log_time_s(header, record.tick) - start_s;
        for (size_t i = 0; record.kind == RECORD_ROW && time_s > -1e-9 && i < COUNT_OF(channels); i++)
            if (columns[i] >= 0)
                append(&load->arena, trace, i, time_s, period_s, record.values[columns[i]]);
    }
    return log_check_end(reader);
}

bool trace_read(struct load *load, const char *log_path, double start_s, struct trace *trace)
{
    *trace = (struct trace){};
    if (!*log_path)
        return true;
    struct log_reader *reader = log_open(load, log_path);
    const bool read = reader && read_rows(load, reader, start_s, trace);
    log_close(reader);
    return read;
}

void trace_record(struct run *run, struct trace *trace)
{
    const struct signal *signals[COUNT_OF(channels)] = {};
    const int64_t every_ticks = (int64_t)fmax(1, floor(0.01 / run->step_s));
    for (size_t i = 0; trace && i < COUNT_OF(channels); i++)
        signals[i] = signal_find(&run->signals, channels[i].name);
    if (trace)
        *trace = (struct trace){};
    for (int64_t tick = 0; run_tick(run, tick * run->step_ns, true); tick++)
        for (size_t i = 0; tick % every_ticks == 0 && i < COUNT_OF(channels); i++)
            if (signals[i])
                append(&run->load->arena, trace, i, 0, (double)every_ticks * run->step_s, *signals[i]->value);
}

double samples_time(struct samples samples, size_t index)
{
    return samples.first_s + (double)index * samples.period_s;
}

/* The first sample at or after a time; `count` if there is none. */
static size_t index_from(struct samples samples, double time_s)
{
    const double index = ceil((time_s - samples.first_s) / samples.period_s - 1e-6);
    return index < (double)samples.count ? (size_t)fmax(0, index) : samples.count;
}

double samples_at(struct samples samples, double time_s)
{
    const size_t next = index_from(samples, time_s);
    if (next == samples.count || next == 0)
        return next == samples.count ? NAN : samples.values[0];
    const double share = (samples_time(samples, next) - time_s) / samples.period_s;
    return samples.values[next] + share * (samples.values[next - 1] - samples.values[next]);
}

double samples_mean(struct samples samples, double from_s, double to_s)
{
    const size_t first = index_from(samples, from_s), end = index_from(samples, to_s);
    double total = 0;
    for (size_t i = first; i < end; i++)
        total += samples.values[i];
    return end < samples.count && end > first ? total / (double)(end - first) : NAN;
}

double samples_crossing(struct samples samples, double from_s, double level, double sign)
{
    for (size_t i = index_from(samples, from_s) + 1; i < samples.count; i++) {
        const double before = sign * (samples.values[i - 1] - level),
                     after = sign * (samples.values[i] - level);
        if (before < 0 && after >= 0)
            return samples_time(samples, i) - samples.period_s * after / (after - before);
    }
    return NAN;
}

double samples_first_peak(struct samples samples, double from_s, double sign)
{
    for (size_t i = index_from(samples, from_s) + 1; i < samples.count; i++) {
        const double value = sign * samples.values[i];
        if (value > 0 && value >= sign * samples.values[i - 1] &&
            (i + 1 == samples.count || value > sign * samples.values[i + 1]))
            return samples_time(samples, i);
    }
    return NAN;
}

double samples_travel(struct samples samples, double from_s, double to_s)
{
    if (isnan(samples_at(samples, to_s)))
        return NAN;
    const int steps = (int)ceil((to_s - from_s) / samples.period_s);
    const double step_s = (to_s - from_s) / steps;
    double travel = 0;
    for (int i = 0; i < steps; i++) {
        const double time_s = from_s + (i + 0.5) * step_s;
        travel += (to_s - time_s) * samples_at(samples, time_s) * step_s;
    }
    return travel;
}

double complex samples_spectrum(struct samples samples, double from_s, double frequency_hz)
{
    const size_t first = index_from(samples, from_s);
    const double complex turn = cexp(-2 * PI * I * frequency_hz * samples.period_s);
    double complex total = 0, phasor = cexp(-2 * PI * I * frequency_hz * samples_time(samples, first));
    for (size_t i = first; i < samples.count; i++, phasor *= turn)
        total += samples.values[i] * phasor;
    return total * samples.period_s;
}

/* One pair of poles by the bilinear transform, starting at rest on the first value. */
static void filter_pair(double *values, size_t count, double warped, double damping)
{
    const double scale = 1 / (1 + 2 * damping * warped + warped * warped), gain = warped * warped * scale;
    const double a1 = 2 * (warped * warped - 1) * scale,
                 a2 = (1 - 2 * damping * warped + warped * warped) * scale;
    double in1 = values[0], in2 = in1, out1 = in1, out2 = in1;
    for (size_t i = 0; i < count; i++) {
        const double out = gain * (values[i] + 2 * in1 + in2) - a1 * out1 - a2 * out2;
        in2 = in1;
        in1 = values[i];
        out2 = out1;
        values[i] = out1 = out;
    }
}

void samples_filter(struct samples samples, double cutoff_hz)
{
    const double warped = tan(PI * cutoff_hz * samples.period_s);
    for (int pass = 0; pass < 2 && samples.count; pass++) {
        for (int pair = 0; pair < BUTTERWORTH_ORDER / 2; pair++)
            filter_pair(samples.values, samples.count, warped,
                        cos(PI * (2 * pair + 1) / (2 * BUTTERWORTH_ORDER)));
        for (double *low = samples.values, *high = low + samples.count - 1; low < high; low++, high--) {
            const double kept = *low;
            *low = *high;
            *high = kept;
        }
    }
}

void line_fit_add(struct line_fit *fit, double x, double y)
{
    *fit = (struct line_fit){fit->count + 1, fit->x + x, fit->y + y, fit->xx + x * x, fit->xy + x * y};
}

double line_fit_slope(struct line_fit fit)
{
    return fit.count < 2 ? NAN : (fit.count * fit.xy - fit.x * fit.y) / (fit.count * fit.xx - fit.x * fit.x);
}

double line_fit_at(struct line_fit fit, double x)
{
    return fit.y / fit.count + line_fit_slope(fit) * (x - fit.x / fit.count);
}
