/* Elementary functions on `lanes`, good to 1e-12 or better. They use only IEEE arithmetic, so every CPU gives
 * the same bits, and they are exactly odd or even where the function is. Safe in a tick.
 * plant/base/portable_math.h has the same functions on one double. */
#pragma once

#include "plant/base/lanes_terms.h"

#include <math.h>

/* Added to a small number, this rounds it to an integer that then stands in the lowest bits. */
constexpr double LANES_ROUNDER = 0x1.8p52;
/* Constants in two parts, of which the first times a modest integer is exact. */
constexpr double LANES_PI_HIGH = 0x1.921fb544p1;
constexpr double LANES_PI_LOW = 0x1.0b4611a626331p-33;
constexpr double LANES_LN2_HIGH = 0x1.62e42feep-1;
constexpr double LANES_LN2_LOW = 0x1.a39ef35793c76p-33;

/* c[0] + c[1] z + ..., of 5 to 8 terms, in Estrin's order for a short dependent chain. */
LANES_INLINE lanes lanes_polynomial(lanes z, const lanes *c, int terms)
{
    const lanes z2 = z * z;
    lanes high = terms > 5 ? c[4] + c[5] * z : c[4];
    if (terms > 6)
        high += z2 * (terms > 7 ? c[6] + c[7] * z : c[6]);
    return ((c[0] + c[1] * z) + z2 * (c[2] + c[3] * z)) + (z2 * z2) * high;
}

/* atan(t) - t, for |t| up to tan(22.5 deg). */
LANES_INLINE lanes lanes_atan_tail(lanes t)
{
    const lanes z = t * t;
    return (t * z) * lanes_polynomial(z, lanes_atan_terms, 8);
}

/* atan(y/x) for x >= 0, at the cost of one division. Not both may be 0. */
LANES_INLINE lanes lanes_atan_ratio(lanes y, lanes x)
{
    const lanes a = lanes_abs(y);
    const lanes_mask past_22_deg = LANES_TEST(a, >, (M_SQRT2 - 1) * x),
                     past_67_deg = LANES_TEST(a, >, (M_SQRT2 + 1) * x);
    const lanes t = lanes_select(past_67_deg, -x, a - lanes_where(past_22_deg, x)) /
                    lanes_select(past_67_deg, a, x + lanes_where(past_22_deg, a));
    const lanes base =
        lanes_where(past_22_deg, lanes_all(M_PI_4)) + lanes_where(past_67_deg, lanes_all(M_PI_4));
    return lanes_times_sign((base + t) + lanes_atan_tail(t), y);
}

/* The same bits, and quicker for angles that seldom pass 22.5 deg, such as slip angles. */
LANES_INLINE lanes lanes_atan_ratio_often_small(lanes y, lanes x)
{
    if (__builtin_expect(lanes_any(LANES_TEST(lanes_abs(y), >, (M_SQRT2 - 1) * x)), false))
        return lanes_atan_ratio(y, x);
    const lanes t = lanes_abs(y) / x;
    return lanes_times_sign(t + lanes_atan_tail(t), y);
}

LANES_INLINE lanes lanes_atan(lanes x)
{
    return lanes_atan_ratio(x, lanes_all(1));
}

/* For |x| <= pi/2 only, such as a steer or camber angle; a third quicker than lanes_sin and lanes_cos. */
LANES_INLINE lanes lanes_sin_acute(lanes x)
{
    const lanes z = x * x;
    return x + (x * z) * lanes_polynomial(z, lanes_sin_terms, 6);
}

LANES_INLINE lanes lanes_cos_acute(lanes x)
{
    const lanes z = x * x;
    return 1 + z * lanes_polynomial(z, lanes_cos_terms, 7);
}

/* x less the nearest multiple of pi; `sign` is negative where that multiple is odd. Exact to |x| = 1e6. */
LANES_INLINE lanes lanes_reduce_half_turns(lanes x, lanes *sign)
{
    const lanes rounded = x * M_1_PI + LANES_ROUNDER, half_turns = rounded - LANES_ROUNDER;
    *sign = (lanes)((lanes_bits)rounded << 63);
    return (x - half_turns * LANES_PI_HIGH) - half_turns * LANES_PI_LOW;
}

LANES_INLINE lanes lanes_sin(lanes x)
{
    lanes sign;
    const lanes acute = lanes_reduce_half_turns(x, &sign);
    return lanes_times_sign(lanes_sin_acute(acute), sign);
}

/* sin(2 pi turns), exact at each half turn, however many have passed. */
LANES_INLINE lanes lanes_sin_of_turns(lanes turns)
{
    const lanes rounded = 2 * turns + LANES_ROUNDER, half_turns = rounded - LANES_ROUNDER;
    return lanes_times_sign(lanes_sin_acute(M_PI * (2 * turns - half_turns)),
                            (lanes)((lanes_bits)rounded << 63));
}

LANES_INLINE lanes lanes_cos(lanes x)
{
    lanes sign;
    const lanes acute = lanes_reduce_half_turns(x, &sign);
    return lanes_times_sign(lanes_cos_acute(acute), sign);
}

/* The argument is held within +-700, so the result is always positive and finite. */
LANES_INLINE lanes lanes_exp(lanes x)
{
    x = lanes_clamp(x, lanes_all(-700), lanes_all(700));
    const lanes rounded = x * M_LOG2E + LANES_ROUNDER, exponent = rounded - LANES_ROUNDER;
    const lanes r = (x - exponent * LANES_LN2_HIGH) - exponent * LANES_LN2_LOW;
    const lanes power_of_two = (lanes)(((lanes_bits)rounded + 1023) << 52);
    return ((1 + r) + (r * r) * lanes_polynomial(r, lanes_exp_terms, 8)) * power_of_two;
}

/* For finite x >= 0. Zero and subnormal numbers give about -709. */
LANES_INLINE lanes lanes_log(lanes x)
{
    const lanes_bits one = (lanes_bits)lanes_all(1), rounder = (lanes_bits)lanes_all(LANES_ROUNDER);
    const lanes_bits biased_exponent = ((lanes_bits)x + (one - (lanes_bits)lanes_all(M_SQRT1_2))) >> 52;
    const lanes mantissa = (lanes)((lanes_bits)x + one - (biased_exponent << 52)); /* within sqrt 2 of 1 */
    const lanes exponent = (lanes)(biased_exponent + rounder) - (LANES_ROUNDER + 1023);
    const lanes s = (mantissa - 1) / (mantissa + 1), z = s * s;
    return (exponent * M_LN2 + 2 * s) + (s * z) * lanes_polynomial(z, lanes_log_terms, 5);
}

/* For base >= 0. A base of 0 gives 0, whatever the exponent. */
LANES_INLINE lanes lanes_pow(lanes base, lanes exponent)
{
    return lanes_where(LANES_TEST(base, >, 0), lanes_exp(exponent * lanes_log(base)));
}
