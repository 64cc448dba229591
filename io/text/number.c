/* The shortest decimal is found by Schubfach (R. Giulietti, 2020). Debian has it only for C++. */
#include "io/text/number.h"

#include <math.h>
#include <string.h>

typedef unsigned __int128 uint128;

constexpr int POWER_MIN = -292;
constexpr int POWER_MAX = 324;
constexpr int LIMBS = 20;
constexpr int DIGITS_MAX = 24;
constexpr int EIGHT_DIGITS = 100000000;

/* The leading 128 bits of each power of ten, rounded up. */
static uint128 powers[POWER_MAX - POWER_MIN + 1];

static uint128 leading_bits_rounded_up(const uint64_t limbs[LIMBS])
{
    int top = LIMBS - 1;
    while (!limbs[top])
        top--;
    const int shift = __builtin_clzll(limbs[top]);
    const uint128 third = (uint128)limbs[top - 2] << shift;
    bool inexact = (uint64_t)third != 0;
    for (int i = 0; i < top - 2; i++)
        inexact |= limbs[i] != 0;
    return (((uint128)limbs[top] << 64 | limbs[top - 1]) << shift | third >> 64) + inexact;
}

/* Powers of five have the same leading bits as powers of ten. */
[[gnu::constructor]] static void compute_powers(void)
{
    uint64_t product[LIMBS] = {[2] = 1};
    for (int power = 0; power <= POWER_MAX; power++) {
        powers[power - POWER_MIN] = leading_bits_rounded_up(product);
        uint128 carry = 0;
        for (int i = 0; i < LIMBS; i++, carry >>= 64) {
            carry += (uint128)product[i] * 5;
            product[i] = (uint64_t)carry;
        }
    }
    uint64_t quotient[LIMBS] = {[LIMBS - 1] = 1};
    for (int power = -1; power >= POWER_MIN; power--) {
        uint128 rest = 0;
        for (int i = LIMBS - 1; i >= 0; i--) {
            rest = rest << 64 | quotient[i];
            quotient[i] = (uint64_t)(rest / 5);
            rest -= (uint128)quotient[i] * 5;
        }
        powers[power - POWER_MIN] = leading_bits_rounded_up(quotient);
    }
}

struct decimal {
    uint64_t digits;
    int exponent;
};

static uint64_t scale_rounding_to_odd(uint128 power, uint64_t value)
{
    const uint128 product = (power >> 64) * value + ((uint128)(uint64_t)power * value >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Of a finite, positive double. The digits may end in zeros. */
static struct decimal shortest_decimal(uint64_t bits)
{
    const uint64_t fraction = bits & ((1ULL << 52) - 1);
    const int biased = (int)(bits >> 52);
    const uint64_t significand = biased ? fraction | 1ULL << 52 : fraction;
    const int exponent = (biased ? biased : 1) - 1075;
    const bool narrow_below = !fraction && biased > 1;
    /* Fixed-point forms of floor(log10(2^e)), of the same for 3/4 * 2^e, and of floor(log2(10^k)). */
    const int k = (exponent * 1262611 - (narrow_below ? 524031 : 0)) >> 22;
    const int shift = exponent + ((-k * 1741647) >> 19) + 1;
    const uint128 power = powers[-k - POWER_MIN];

    /* In quarters of 10^k: the value, and the ends of the interval that reads back as it. */
    const uint64_t odd = significand & 1;
    const uint64_t middle = scale_rounding_to_odd(power, 4 * significand << shift);
    const uint64_t low = scale_rounding_to_odd(power, (4 * significand - 2 + narrow_below) << shift) + odd;
    const uint64_t high = scale_rounding_to_odd(power, (4 * significand + 2) << shift) - odd;

    const uint64_t units = middle / 4;
    const uint64_t tens = units / 10;
    const bool ten_above_fits = 40 * tens + 40 <= high;
    if (tens && (low <= 40 * tens) != ten_above_fits)
        return (struct decimal){tens + ten_above_fits, k + 1};
    const bool above_fits = 4 * units + 4 <= high;
    const bool above_is_nearer = middle + (units & 1) > 4 * units + 2;
    return (struct decimal){units + ((low <= 4 * units) != above_fits ? above_fits : above_is_nearer), k};
}

/* A byte for each of eight digits, the first in the lowest. It halves all parts at once, three times. */
static inline uint64_t eight_digits(uint32_t value)
{
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "text is stored from the lowest byte");
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;
    return tens | (twos - 10 * tens) << 8;
}

static void store_digits(char *to, uint64_t digits)
{
    digits += 0x3030303030303030U;
    memcpy(to, &digits, sizeof digits);
}

char *number_write_unsigned(char *to, uint64_t value)
{
    if (value >= EIGHT_DIGITS) {
        to = number_write_unsigned(to, value / EIGHT_DIGITS);
        store_digits(to, eight_digits((uint32_t)(value % EIGHT_DIGITS)));
        return to + 8;
    }
    const uint64_t digits = eight_digits((uint32_t)value);
    const int zeros = __builtin_ctzll(digits | 1ULL << 56) / 8;
    store_digits(to, digits >> 8 * zeros);
    return to + 8 - zeros;
}

char *number_write_signed(char *to, int64_t value)
{
    *to = '-';
    return number_write_unsigned(to + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* Writes the digits less their leading zeros, and counts them. `significant` leaves out trailing zeros. */
static int write_significand(char *to, uint64_t value, int *significant)
{
    const uint64_t low = eight_digits((uint32_t)(value % EIGHT_DIGITS));
    char *end = number_write_unsigned(to, value >= EIGHT_DIGITS ? value / EIGHT_DIGITS : value);
    if (value >= EIGHT_DIGITS) {
        store_digits(end, low);
        end += 8;
    }
    const int count = (int)(end - to);
    for (end -= low ? __builtin_clzll(low) / 8 : 8; !low && end[-1] == '0';)
        end--;
    *significant = (int)(end - to);
    return count;
}

/* Copies here are of a fixed size, which is quicker than copying only what counts. */
static char *write_decimal(char *to, struct decimal decimal)
{
    char digits[2 * DIGITS_MAX];
    int count;
    const int length = write_significand(digits, decimal.digits, &count);
    const int point = length + decimal.exponent;
    if (point > 0 && point <= 16) {
        memset(digits + length, '0', 16);
        memcpy(to, digits, 16);
        to[point] = '.';
        memcpy(to + point + 1, digits + point, 16);
        return to + (count > point ? count + 1 : point);
    }
    if (point <= 0 && point > -4) {
        memset(to, '0', 8);
        to[1] = '.';
        memcpy(to + 2 - point, digits, DIGITS_MAX);
        return to + 2 - point + count;
    }
    to[0] = digits[0];
    to[1] = '.';
    memcpy(to + 2, digits + 1, 16);
    to += count > 1 ? count + 1 : 1;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a double has at most 17 digits
    *to++ = 'e';
    return number_write_signed(to, point - 1);
}

char *number_write(char *to, double value)
{
    if (isnan(value))
        return mempcpy(to, "nan", 3);
    *to = '-';
    to += signbit(value) != 0;

    if (isinf(value))
        return mempcpy(to, "inf", 3);
    /* Whole numbers are common, and need no search. */
    if (fabs(value) < EIGHT_DIGITS && value == (int32_t)value)
        return number_write_unsigned(to, (uint64_t)fabs(value));
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return write_decimal(to, shortest_decimal(bits & INT64_MAX));
}

struct number_text number_text(double value)
{
    struct number_text result;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): as above
    *number_write(result.text, value) = '\0';
    return result;
}
