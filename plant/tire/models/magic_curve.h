/* The pieces that Magic Formula tires share. */
#pragma once

#include "plant/tire/contact.h"

/* Within 2e-8 and exact at 0, for two thirds of lanes_atan's work: the formula calls it some twenty times. */
LANES_INLINE lanes magic_atan(lanes x)
{
    const lanes a = lanes_abs(x), t = (a - 1) / (a + 1), z = t * t;
    return lanes_times_sign(M_PI_4 * (1 + t) + (t - t * z) * lanes_polynomial(z, lanes_quick_atan_terms, 8),
                            x);
}

/* C atan(Bx - E (Bx - atan Bx)): its sine is a force's curve, and its cosine a weight or a trail. */
struct magic_curve {
    lanes bx, c, e;
};

/* Bx - E (Bx - atan Bx) */
LANES_INLINE lanes magic_bent(const struct magic_curve *curve)
{
    const lanes e = lanes_min(curve->e, lanes_all(1));
    return (1 - e) * curve->bx + e * magic_atan(curve->bx);
}

/* Takes all the curves through each stage together, so that the CPU overlaps them. */
LANES_INLINE void magic_angles(const struct magic_curve *curves, lanes *angles, int count)
{
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        angles[i] = magic_bent(&curves[i]);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        angles[i] = curves[i].c * magic_atan(angles[i]);
}

/* y cos(atan x) */
LANES_INLINE lanes times_cos_atan(lanes y, lanes x)
{
    return y / lanes_sqrt(1 + x * x);
}

LANES_INLINE lanes off_zero(lanes divisor)
{
    return divisor + lanes_copysign(lanes_all(TIRE_TINY), divisor);
}

/* The cosine of a weighting function. It stops at 0: with C > 1 it would turn a sliding tire's force round.
 */
LANES_INLINE lanes magic_weight(lanes angle)
{
    return lanes_cos_acute(lanes_min(lanes_abs(angle), lanes_all(M_PI_2)));
}

/* Combined slip without coefficients: the share of a pure-slip force that is left. The two forces then stay
 * within the ellipse of their peaks, and oppose the sliding velocity when both are saturated. */
LANES_INLINE lanes ellipse_weight(lanes force, lanes slip, lanes other_peak, lanes other_slip)
{
    return times_cos_atan(lanes_all(1), force * other_slip / off_zero(slip * other_peak));
}
