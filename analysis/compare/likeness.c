#include "analysis/compare/likeness.h"

#include <math.h>

constexpr double DELAY_MAX_S = 1.0;
/* of correlation: of such peaks, as a periodic signal has, the nearest counts */
constexpr double PEAKS_ALIKE = 1e-3;
enum { COARSE_LAGS = 50, DELAY_SAMPLES_MAX = 20011 };

double series_at(const struct series *series, size_t *cursor, double time_s)
{
    while (*cursor + 1 < series->count && series->time_s[*cursor + 1] <= time_s)
        ++*cursor;
    const size_t i = *cursor;
    if (i + 1 == series->count || series->time_s[i] >= time_s)
        return series->values[i];
    const double share = (time_s - series->time_s[i]) / (series->time_s[i + 1] - series->time_s[i]);
    return series->values[i] + share * (series->values[i + 1] - series->values[i]);
}

static struct paired_samples room_for(size_t count, struct arena *arena)
{
    return (struct paired_samples){ARENA_NEW(arena, double, count), ARENA_NEW(arena, double, count),
                                   ARENA_NEW(arena, double, count), count};
}

static void sample(const struct series *a, const struct series *b, struct paired_samples *samples)
{
    size_t in_a = 0;
    size_t in_b = 0;
    for (size_t i = 0; i < samples->count; i++) {
        samples->a[i] = series_at(a, &in_a, samples->time_s[i]);
        samples->b[i] = series_at(b, &in_b, samples->time_s[i]);
    }
}

static struct series within(const struct series *series, double from_s, double to_s)
{
    const double rounding_s = 1e-9;
    struct series part = *series;
    for (; part.count && part.time_s[0] < from_s - rounding_s; part.count--)
        part.time_s++, part.values++;
    while (part.count && part.time_s[part.count - 1] > to_s + rounding_s)
        part.count--;
    return part;
}

struct paired_samples pair_samples(const struct series *a, const struct series *b, double from_s, double to_s,
                                   struct arena *arena)
{
    if (!a->count || !b->count)
        return (struct paired_samples){};
    from_s = fmax(from_s, fmax(a->time_s[0], b->time_s[0]));
    to_s = fmin(to_s, fmin(a->time_s[a->count - 1], b->time_s[b->count - 1]));
    const struct series of_a = within(a, from_s, to_s);
    const struct series of_b = within(b, from_s, to_s);
    const struct series *coarser = of_a.count < of_b.count ? &of_a : &of_b;
    struct paired_samples samples = room_for(coarser->count, arena);
    for (size_t i = 0; i < samples.count; i++)
        samples.time_s[i] = coarser->time_s[i];
    sample(a, b, &samples);
    return samples;
}

struct paired_samples space_evenly(const struct paired_samples *samples, struct arena *arena)
{
    const size_t count = samples->count;
    struct paired_samples even = room_for(count, arena);
    for (size_t i = 0; i < count; i++)
        even.time_s[i] = samples->time_s[0] +
                         (samples->time_s[count - 1] - samples->time_s[0]) * (double)i / (double)(count - 1);
    sample(&(struct series){samples->time_s, samples->a, count},
           &(struct series){samples->time_s, samples->b, count}, &even);
    return even;
}

/* Pearson's, of every `stride`th pair. Sums are taken about the first pair, so that a constant gives NaN. */
static double correlation(const double *a, const double *b, size_t count, size_t stride)
{
    double n = 0, sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < count; i += stride) {
        const double x = a[i] - a[0];
        const double y = b[i] - b[0];
        n++, sum_a += x, sum_b += y, aa += x * x, bb += y * y, ab += x * y;
    }
    return (n * ab - sum_a * sum_b) / sqrt((n * aa - sum_a * sum_a) * (n * bb - sum_b * sum_b));
}

static double lagged_correlation(const struct paired_samples *even, long lag)
{
    const size_t shift = (size_t)(lag < 0 ? -lag : lag);
    return correlation(even->a + (lag < 0 ? shift : 0), even->b + (lag > 0 ? shift : 0), even->count - shift,
                       1 + even->count / DELAY_SAMPLES_MAX);
}

struct summit {
    double lag, height;
};

/* From a coarse peak to its top, between samples by a parabola. */
static struct summit climb(const struct paired_samples *even, long lag, long step, long limit)
{
    double height = lagged_correlation(even, lag);
    for (; step; step /= 2)
        for (long way = -step; way <= step; way += 2 * step)
            for (double next; lag + way >= -limit && lag + way <= limit &&
                              (next = lagged_correlation(even, lag + way)) > height;
                 lag += way)
                height = next;
    const double before = lagged_correlation(even, lag - 1);
    const double after = lagged_correlation(even, lag + 1);
    const double curvature = 2 * height - before - after;
    const bool is_peak = lag > -limit && lag < limit && curvature > 1e-13;
    return (struct summit){is_peak ? (double)lag + (after - before) / (2 * curvature) : NAN, height};
}

static double find_delay_s(const struct paired_samples *even)
{
    const double step_s = (even->time_s[even->count - 1] - even->time_s[0]) / (double)(even->count - 1);
    const long limit = lround(fmin(DELAY_MAX_S / step_s, (double)even->count / 4));
    const long step = 1 + limit / COARSE_LAGS;
    struct summit best = {NAN, -INFINITY};
    double before = -INFINITY;
    double here = lagged_correlation(even, -limit);
    for (long lag = -limit; lag <= limit; lag += step) {
        const double after = lag + step <= limit ? lagged_correlation(even, lag + step) : -INFINITY;
        if (here >= before && here > after) {
            const struct summit summit = climb(even, lag, step, limit);
            const bool is_nearer =
                fabs(summit.lag) < fabs(best.lag) || (isnan(best.lag) && !isnan(summit.lag));
            if (summit.height > best.height + (is_nearer ? -PEAKS_ALIKE : PEAKS_ALIKE))
                best = summit;
        }
        before = here;
        here = after;
    }
    return best.lag * step_s;
}

struct likeness measure_likeness(const struct paired_samples *samples, struct arena *arena)
{
    struct likeness result = {.peak_time_s = samples->time_s[0]};
    double squares = 0;
    for (size_t i = 0; i < samples->count; i++) {
        /* A signal may have no value for a while, such as a gap without a lead car. */
        const bool alike = samples->a[i] == samples->b[i] || (isnan(samples->a[i]) && isnan(samples->b[i]));
        const double error = alike ? 0 : samples->a[i] - samples->b[i];
        result.bias += error;
        squares += error * error;
        if (!(fabs(error) <= result.peak) && !isnan(result.peak)) {
            result.peak = fabs(error);
            result.peak_time_s = samples->time_s[i];
        }
    }
    result.bias /= (double)samples->count;
    result.rms = sqrt(squares / (double)samples->count);
    result.correlation = correlation(samples->a, samples->b, samples->count, 1);
    if (isnan(result.correlation) || samples->count < 8) {
        result.delay_s = NAN;
    } else if (result.peak > 0) {
        const struct paired_samples even = space_evenly(samples, arena);
        result.delay_s = find_delay_s(&even);
    }
    return result;
}
