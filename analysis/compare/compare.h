/* Compares a run with another run or with a measurement, signal by signal. */
#pragma once

#include "analysis/compare/spectra.h"
#include "io/config/load.h"

struct compare_request {
    const char *path_a, *path_b;
    const char *signals;          /* patterns; nullptr for all that both have, or for none beyond `pairs` */
    const char *const *pairs;     /* `NAME_IN_A=NAME_IN_B`; nullptr-terminated */
    const char *const *limits;    /* conditions such as `body.vx.rms < 0.1 m/s`; nullptr-terminated */
    double from_s, to_s, shift_s; /* the shift is added to B's times */
    bool with_spectra;
};

struct comparison {
    struct compared_signal {
        const char *name, *name_in_b, *unit;
        struct likeness likeness;
        struct spectra spectra;
    } *signals;
    size_t signal_count;
    double from_s, to_s;
    size_t sample_count;
    struct compared_limit {
        const char *text;
        bool kept;
    } *limits;
    size_t limit_count;
};

/* The result lives in `load`. */
bool compare(struct load *load, const struct compare_request *request, struct comparison *comparison);
