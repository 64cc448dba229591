#include "plant/scenario/waveform.h"

#include "plant/base/lanes_math.h"

#include <math.h>

double waveform_level(const struct waveform *waveform)
{
    return waveform->expr.result ? expr_value(&waveform->expr) : 0;
}

static double sine_at(const struct waveform *sine, double time_s)
{
    if (sine->dwell_s > 0 && time_s > 0.75 / sine->frequency_hz) /* past the second peak */
        time_s = clamp(time_s - sine->dwell_s, 0.75 / sine->frequency_hz, INFINITY);
    const double cycles = (sine->frequency_hz + sine->sweep_hzps * time_s / 2) * time_s;
    return sine->amplitude * lanes_sin_of_turns(lanes_all(cycles))[0];
}

[[gnu::noinline]] static double table_at(const struct waveform *table, double time_s)
{
    size_t low = 0, high = table->point_count - 1;
    if (time_s >= table->times_s[high] || time_s <= table->times_s[low])
        return table->values[time_s >= table->times_s[high] ? high : low];
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(table->times_s[middle] <= time_s ? &low : &high) = middle;
    }
    const double share = (time_s - table->times_s[low]) / (table->times_s[high] - table->times_s[low]);
    return table->values[low] + share * (table->values[high] - table->values[low]);
}

double waveform_value(const struct waveform *waveform, double level, double time_s)
{
    switch (waveform->kind) {
    case WAVEFORM_FOLLOW:
        return expr_value(&waveform->expr);
    case WAVEFORM_SINE:
        return time_s < waveform->duration_s ? level + sine_at(waveform, time_s) : level;
    case WAVEFORM_TABLE:
        return table_at(waveform, time_s);
    default:
        return level;
    }
}
