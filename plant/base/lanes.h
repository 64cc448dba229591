/* Four wheels in one vector: fl, fr, rl, rr.
 *
 * A file named *_lanes.c is compiled once for the baseline CPU and, on x86-64, once more for AVX2. It
 * names what it exports with LANES_NAME, and a caller picks one with LANES_PICK. Both give the same bits,
 * provided that sums go through lanes_sum and no function of libm but sqrt is called. Pass `lanes` by
 * value only to inline functions: the two builds pass it differently. */
#pragma once

#include <stdint.h>
#ifdef LANES_AVX2
#include <immintrin.h>
#endif

enum wheel { WHEEL_FL, WHEEL_FR, WHEEL_RL, WHEEL_RR };
constexpr int WHEEL_COUNT = 4;
extern const char *const wheel_names[WHEEL_COUNT];

typedef double lanes __attribute__((vector_size(32), aligned(32)));
typedef typeof((lanes){} < (lanes){}) lanes_mask; /* what a comparison gives */
typedef uint64_t lanes_bits __attribute__((vector_size(32), aligned(32)));

#define LANES_INLINE static inline __attribute__((always_inline))

#ifdef LANES_AVX2
#define LANES_NAME(name) name##_avx2
#else
#define LANES_NAME(name) name##_baseline
#endif

#define LANES_DECLARE(result, name, parameters) \
    result name##_baseline parameters; \
    result name##_avx2 parameters

#ifdef __x86_64__
#define LANES_PICK(name) (lanes_use_avx2() ? name##_avx2 : name##_baseline)
#else
#define LANES_PICK(name) name##_baseline
#endif

/* True where the CPU has AVX2, unless VPLANT_ISA=baseline is in the environment. Not for a tick. */
bool lanes_use_avx2(void);

LANES_INLINE lanes lanes_all(double value)
{
    return (lanes){value, value, value, value};
}

LANES_INLINE lanes lanes_by_axle(double front, double rear)
{
    return (lanes){front, front, rear, rear};
}

/* This order makes a mirrored manoeuvre give exactly mirrored results. */
LANES_INLINE double lanes_sum(lanes v)
{
    return (v[WHEEL_FL] + v[WHEEL_FR]) + (v[WHEEL_RL] + v[WHEEL_RR]);
}

#ifdef LANES_AVX2
#define LANES_TEST(a, relation, b) ((a)relation(b))
#else
/* Where registers hold two values, GCC splits arithmetic by axle, but compares wheel by wheel. */
typedef double lanes_axle __attribute__((vector_size(16)));
typedef typeof((lanes_axle){} < (lanes_axle){}) lanes_axle_mask;
union lanes_axles {
    lanes all;
    lanes_mask mask;
    lanes_axle axle[2];
    lanes_axle_mask axle_mask[2];
};
/* Subtracting 0 spreads a scalar over the lanes, and costs nothing. */
#define LANES_AXLE(v, index) ((union lanes_axles){.all = (v) - (lanes){}}.axle[index])

/* `a < b` and the like, for the code of a step. Either side may be a scalar. */
#define LANES_TEST(a, relation, b) \
    ((union lanes_axles){.axle_mask = {LANES_AXLE(a, 0) relation LANES_AXLE(b, 0), \
                                       LANES_AXLE(a, 1) relation LANES_AXLE(b, 1)}} \
         .mask)
#define LANES_BY_AXLE(function, a, b) \
    ((union lanes_axles){.axle = {function(LANES_AXLE(a, 0), LANES_AXLE(b, 0)), \
                                  function(LANES_AXLE(a, 1), LANES_AXLE(b, 1))}} \
         .all)
#endif

/* On the bits. The integer instructions that GCC would choose take two cycles more between sums. */
#ifdef LANES_AVX2
#define LANES_BITWISE(name, operator, a, b) _mm256_##name##_pd((lanes)(a), (lanes)(b))
#else
#define LANES_BITWISE(name, operator, a, b) ((lanes)((lanes_mask)(a) operator(lanes_mask)(b)))
#endif

/* `v` where the mask is set, else 0. */
LANES_INLINE lanes lanes_where(lanes_mask mask, lanes v)
{
    return LANES_BITWISE(and, &, mask, v);
}

LANES_INLINE lanes lanes_select(lanes_mask mask, lanes if_set, lanes if_clear)
{
#ifdef LANES_AVX2
    return _mm256_blendv_pd(if_clear, if_set, (lanes)mask);
#else
    return (lanes)((mask & (lanes_mask)if_set) | (~mask & (lanes_mask)if_clear));
#endif
}

LANES_INLINE lanes lanes_abs(lanes v)
{
    return LANES_BITWISE(and, &, (lanes_bits){} + INT64_MAX, v);
}

/* `v` with its sign changed where `sign` is negative. */
LANES_INLINE lanes lanes_times_sign(lanes v, lanes sign)
{
    return LANES_BITWISE(xor, ^, v, LANES_BITWISE(and, &, lanes_all(-0.0), sign));
}

LANES_INLINE lanes lanes_copysign(lanes magnitude, lanes sign)
{
    return lanes_times_sign(lanes_abs(magnitude), sign);
}

/* Like the x86 instructions, min and max give `b` when the two are equal or either is NaN. */
LANES_INLINE lanes lanes_min(lanes a, lanes b)
{
#ifdef LANES_AVX2
    return _mm256_min_pd(a, b);
#elif defined(__SSE2__)
    return LANES_BY_AXLE(__builtin_ia32_minpd, a, b);
#else
    return lanes_select(LANES_TEST(a, <, b), a, b);
#endif
}

LANES_INLINE lanes lanes_max(lanes a, lanes b)
{
#ifdef LANES_AVX2
    return _mm256_max_pd(a, b);
#elif defined(__SSE2__)
    return LANES_BY_AXLE(__builtin_ia32_maxpd, a, b);
#else
    return lanes_select(LANES_TEST(a, >, b), a, b);
#endif
}

LANES_INLINE lanes lanes_clamp(lanes v, lanes low, lanes high)
{
    return lanes_min(high, lanes_max(low, v));
}

LANES_INLINE lanes lanes_sqrt(lanes v)
{
#ifdef LANES_AVX2
    return _mm256_sqrt_pd(v);
#else
    return (lanes){__builtin_sqrt(v[0]), __builtin_sqrt(v[1]), __builtin_sqrt(v[2]), __builtin_sqrt(v[3])};
#endif
}

LANES_INLINE bool lanes_any(lanes_mask mask)
{
#ifdef LANES_AVX2
    return _mm256_movemask_pd((lanes)mask) != 0;
#else
    return ((mask[0] | mask[2]) | (mask[1] | mask[3])) != 0;
#endif
}
