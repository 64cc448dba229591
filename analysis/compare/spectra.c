#include "analysis/compare/spectra.h"

#include "plant/signal/unit.h"

#include <complex.h>
#include <kissfft/kiss_fftr.h>
#include <math.h>

enum { WINDOW_MIN = 8, WINDOW_MAX = 16384, WINDOW_LENGTHS_PER_RECORD = 4 };

struct transform {
    kiss_fftr_cfg plan;
    size_t length;
    double *window;
    kiss_fft_scalar *input;
};

static void transform_window(const struct transform *transform, const double *values, kiss_fft_cpx *output)
{
    double mean = 0;
    for (size_t i = 0; i < transform->length; i++)
        mean += values[i] / (double)transform->length;
    for (size_t i = 0; i < transform->length; i++)
        transform->input[i] = (kiss_fft_scalar)((values[i] - mean) * transform->window[i]);
    kiss_fftr(transform->plan, transform->input, output);
}

static struct transform transform_for(size_t sample_count, struct arena *arena)
{
    size_t length = WINDOW_MAX;
    while (length * WINDOW_LENGTHS_PER_RECORD > sample_count)
        length /= 2;
    size_t plan_bytes = 0;
    kiss_fftr_alloc((int)length, 0, nullptr, &plan_bytes);
    void *plan = arena_alloc(arena, plan_bytes / sizeof(max_align_t) + 1, sizeof(max_align_t));
    const struct transform transform = {kiss_fftr_alloc((int)length, 0, plan, &plan_bytes), length,
                                        ARENA_NEW(arena, double, length),
                                        ARENA_NEW(arena, kiss_fft_scalar, length)};
    for (size_t i = 0; i < length; i++)
        transform.window[i] = 0.5 - 0.5 * cos(2 * PI * (double)i / (double)length);
    return transform;
}

struct spectra estimate_spectra(const struct paired_samples *samples, struct arena *arena)
{
    if (samples->count < WINDOW_MIN * WINDOW_LENGTHS_PER_RECORD)
        return (struct spectra){};
    const struct paired_samples even = space_evenly(samples, arena);
    const struct transform transform = transform_for(even.count, arena);
    const size_t count = transform.length / 2 + 1;
    struct spectral_line *lines = ARENA_NEW(arena, struct spectral_line, count);
    double complex *cross = ARENA_NEW(arena, double complex, count);
    kiss_fft_cpx *of_a = ARENA_NEW(arena, kiss_fft_cpx, count);
    kiss_fft_cpx *of_b = ARENA_NEW(arena, kiss_fft_cpx, count);
    double windows = 0;
    for (size_t start = 0; start + transform.length <= even.count; start += transform.length / 2, windows++) {
        transform_window(&transform, even.a + start, of_a);
        transform_window(&transform, even.b + start, of_b);
        for (size_t k = 0; k < count; k++) {
            const double complex a = of_a[k].r + of_a[k].i * I;
            const double complex b = of_b[k].r + of_b[k].i * I;
            lines[k].density_a += creal(conj(a) * a);
            lines[k].density_b += creal(conj(b) * b);
            cross[k] += conj(a) * b;
        }
    }
    const double rate_hz = (double)(even.count - 1) / (even.time_s[even.count - 1] - even.time_s[0]);
    const double window_energy = 0.375 * (double)transform.length;
    for (size_t k = 0; k < count; k++) {
        struct spectral_line *line = &lines[k];
        const double scale = (k == 0 || k == count - 1 ? 1 : 2) / (rate_hz * window_energy * windows);
        line->frequency_hz = rate_hz * (double)k / (double)transform.length;
        line->gain = cabs(cross[k]) / line->density_a;
        line->phase_rad = carg(cross[k]);
        line->coherence = line->gain * cabs(cross[k]) / line->density_b;
        line->density_a *= scale;
        line->density_b *= scale;
    }
    return (struct spectra){lines, count};
}
