/* The signals of one run that procedures analyse, evenly sampled, and the arithmetic on them. Times count
 * from the scenario's start. A question about a time that the run didn't reach gives NaN. */
#pragma once

#include "io/run/run.h"

#include <complex.h>

struct samples {
    double *values;
    size_t count;
    double first_s, period_s;
};

struct trace {
    struct samples steering_rad, yaw_rate_radps, ay_mps2, speed_mps, x_m, y_m, yaw_rad, sideslip_rad;
    struct samples roll_rad; /* empty for a planar car */
};

/* From a log whose scenario began at `start_s`. The trace lives in `load`. */
bool trace_read(struct load *load, const char *log_path, double start_s, struct trace *trace);

/* Ticks a run without buses to its end. The trace (may be nullptr) lives in the run's load. */
void trace_record(struct run *run, struct trace *trace);

double samples_time(struct samples samples, size_t index);
double samples_at(struct samples samples, double time_s);
double samples_mean(struct samples samples, double from_s, double to_s);

/* The first time after `from_s` at which `sign` times the value rises through `sign` times `level`. */
double samples_crossing(struct samples samples, double from_s, double level, double sign);

/* The first time after `from_s` at which `sign` times the value has a positive local maximum; if it is still
 * rising at the end, the end. */
double samples_first_peak(struct samples samples, double from_s, double sign);

/* The second integral over time, from rest at `from_s`. */
double samples_travel(struct samples samples, double from_s, double to_s);

/* The Fourier integral from `from_s` to the end. */
double complex samples_spectrum(struct samples samples, double from_s, double frequency_hz);

/* In place: a 6th-order Butterworth low-pass, forwards and then backwards, so 12 poles and no phase. */
void samples_filter(struct samples samples, double cutoff_hz);

/* A least-squares line. Start with `{}`. The slope is NaN below two different x. */
struct line_fit {
    double count, x, y, xx, xy;
};
void line_fit_add(struct line_fit *fit, double x, double y);
double line_fit_slope(struct line_fit fit);
double line_fit_at(struct line_fit fit, double x);
