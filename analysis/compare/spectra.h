/* Spectra of two signals by Welch's method: Hann windows that overlap by half, each without its mean. */
#pragma once

#include "analysis/compare/likeness.h"

struct spectra {
    struct spectral_line {
        double frequency_hz;
        double density_a, density_b; /* one-sided, in the signals' unit squared per hertz */
        double gain, phase_rad;      /* of B against A */
        double coherence;
    } *lines;
    size_t count; /* 0 for too few samples */
};

struct spectra estimate_spectra(const struct paired_samples *samples, struct arena *arena);
