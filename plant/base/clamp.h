#pragma once

/* NaN stays NaN. */
static inline double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}
