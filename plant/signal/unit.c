#include "plant/signal/unit.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Powers of m, kg, s, A, K, rad and bit. */
#define PLAIN 0
#define LENGTH 1
#define MASS 0, 1
#define TIME 0, 0, 1
#define FREQUENCY 0, 0, -1
#define SPEED 1, 0, -1
#define ACCELERATION 1, 0, -2
#define FORCE 1, 1, -2
#define TORQUE 2, 1, -2
#define POWER 2, 1, -3
#define PRESSURE -1, 1, -2
#define VOLUME 3
#define CURRENT 0, 0, 0, 1
#define VOLTAGE 2, 1, -3, -1
#define TEMPERATURE 0, 0, 0, 0, 1
#define ANGLE 0, 0, 0, 0, 0, 1
#define ROTATION 0, 0, -1, 0, 0, 1
#define BITS 0, 0, 0, 0, 0, 0, 1
#define BITRATE 0, 0, -1, 0, 0, 0, 1

enum { LARGEST_POWER = 9, DEEPEST_BRACKET = 4 };

/* Spellings are separated by spaces. The lone byte 0xB0 is the degree sign of DBC files saved on Windows. */
static const struct {
    const char *spellings;
    struct unit unit;
} known_units[] = {
    {"% percent pct", {0.01, {{PLAIN}}}},
    {"m meter metre meters metres", {1, {{LENGTH}}}},
    {"km", {1e3, {{LENGTH}}}},
    {"cm", {1e-2, {{LENGTH}}}},
    {"mm millimeter millimetre", {1e-3, {{LENGTH}}}},
    {"in inch", {0.0254, {{LENGTH}}}},
    {"ft foot", {0.3048, {{LENGTH}}}},
    {"mi mile miles", {1609.344, {{LENGTH}}}},
    {"kg kilogram", {1, {{MASS}}}},
    {"t tonne", {1e3, {{MASS}}}},
    {"lb", {0.45359237, {{MASS}}}},
    {"s sec second seconds", {1, {{TIME}}}},
    {"ms msec", {1e-3, {{TIME}}}},
    {"us µs μs", {1e-6, {{TIME}}}},
    {"ns", {1e-9, {{TIME}}}},
    {"min minute minutes", {60, {{TIME}}}},
    {"h hr hour hours", {3600, {{TIME}}}},
    {"day days", {86400, {{TIME}}}},
    {"Hz", {1, {{FREQUENCY}}}},
    {"kHz", {1e3, {{FREQUENCY}}}},
    {"mps", {1, {{SPEED}}}},
    {"kph kmh kmph", {1 / 3.6, {{SPEED}}}},
    {"mph", {0.44704, {{SPEED}}}},
    {"g", {GRAVITY_MPS2, {{ACCELERATION}}}},
    {"N newton", {1, {{FORCE}}}},
    {"daN", {10, {{FORCE}}}},
    {"kN", {1e3, {{FORCE}}}},
    {"mN", {1e-3, {{FORCE}}}},
    {"MN", {1e6, {{FORCE}}}},
    {"lbf", {4.4482216152605, {{FORCE}}}},
    {"Ns", {1, {{1, 1, -1}}}},
    {"Nm J", {1, {{TORQUE}}}},
    {"kNm kJ", {1e3, {{TORQUE}}}},
    {"Nms", {1, {{2, 1, -1}}}},
    {"W", {1, {{POWER}}}},
    {"kW", {1e3, {{POWER}}}},
    {"Pa", {1, {{PRESSURE}}}},
    {"hPa mbar", {1e2, {{PRESSURE}}}},
    {"kPa", {1e3, {{PRESSURE}}}},
    {"mPa", {1e-3, {{PRESSURE}}}},
    {"MPa", {1e6, {{PRESSURE}}}},
    {"bar", {1e5, {{PRESSURE}}}},
    {"psi", {6894.757293168361, {{PRESSURE}}}},
    {"L", {1e-3, {{VOLUME}}}},
    {"mL", {1e-6, {{VOLUME}}}},
    {"A", {1, {{CURRENT}}}},
    {"mA", {1e-3, {{CURRENT}}}},
    {"V volt volts", {1, {{VOLTAGE}}}},
    {"mV", {1e-3, {{VOLTAGE}}}},
    {"K", {1, {{TEMPERATURE}}}},
    {"rad radian radians", {1, {{ANGLE}}}},
    {"mrad", {1e-3, {{ANGLE}}}},
    {"deg degree degrees ° º \xB0", {RAD_PER_DEG, {{ANGLE}}}},
    {"rev", {2 * PI, {{ANGLE}}}},
    {"radps", {1, {{ROTATION}}}},
    {"dps degps", {RAD_PER_DEG, {{ROTATION}}}},
    {"rpm", {PI / 30, {{ROTATION}}}},
    {"bit", {1, {{BITS}}}},
    {"kbit", {1e3, {{BITS}}}},
    {"Mbit", {1e6, {{BITS}}}},
    {"B byte bytes", {8, {{BITS}}}},
    {"kB", {8e3, {{BITS}}}},
    {"MB", {8e6, {{BITS}}}},
    {"GB", {8e9, {{BITS}}}},
    {"TB", {8e12, {{BITS}}}},
    {"KiB", {0x8p10, {{BITS}}}},
    {"MiB", {0x8p20, {{BITS}}}},
    {"GiB", {0x8p30, {{BITS}}}},
    {"kbps kbaud", {1e3, {{BITRATE}}}},
    {"Mbps", {1e6, {{BITRATE}}}},
};

static const struct unit plain_number = {1, {{PLAIN}}};

/* Another letter case passes where it can mean only one unit: KPH does, mn doesn't. */
static bool find_unit(const char *name, size_t length, struct unit *unit)
{
    size_t loose_matches = 0;
    for (size_t i = 0; i < COUNT_OF(known_units); i++) {
        for (const char *spelling = known_units[i].spellings; *spelling;) {
            const size_t spelt = strcspn(spelling, " ");
            if (spelt == length && strncasecmp(spelling, name, length) == 0) {
                *unit = known_units[i].unit;
                if (strncmp(spelling, name, length) == 0)
                    return true;
                loose_matches++;
            }
            spelling += spelt + (spelling[spelt] == ' ');
        }
    }
    return loose_matches == 1;
}

static size_t prefix_length(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(text, *prefixes, strlen(*prefixes)) == 0)
            return strlen(*prefixes);
    return 0;
}

static const char *const squares[] = {"²", "\xB2", nullptr}, *const cubes[] = {"³", "\xB3", nullptr};
static const char *const products[] = {"*", "·", nullptr};

static const char *scan_power(const char *text, int *power)
{
    *power = prefix_length(text, squares) ? 2 : prefix_length(text, cubes) ? 3 : 1;
    if (*power > 1)
        return text + prefix_length(text, *power == 2 ? squares : cubes);
    const bool caret = *text == '^', negative = caret && text[1] == '-';
    const char *digit = text + caret + negative;
    if (!isdigit((unsigned char)*digit) || isdigit((unsigned char)digit[1]))
        return text;
    *power = negative ? '0' - *digit : *digit - '0';
    return digit + 1;
}

static bool multiply(struct unit *product, struct unit factor, int power)
{
    for (int base = 0; base < BASE_COUNT; base++) {
        const int sum = product->dimension.power[base] + power * factor.dimension.power[base];
        if (abs(sum) > LARGEST_POWER)
            return false;
        product->dimension.power[base] = (int8_t)sum;
    }
    for (int i = 0; i < abs(power); i++)
        product->to_si = power > 0 ? product->to_si * factor.to_si : product->to_si / factor.to_si;
    return true;
}

static const char *scan_product(const char *text, int depth, struct unit *unit);

/* One name or bracket with its power, multiplied into `unit`. nullptr if there is none. */
static const char *scan_factor(const char *text, int sign, int depth, struct unit *unit)
{
    struct unit factor = plain_number;
    const char *end = text;
    if (*text == '(' && depth < DEEPEST_BRACKET) {
        end = scan_product(text + 1, depth + 1, &factor);
        if (end == text + 1 || *end++ != ')')
            return nullptr;
    } else {
        while ((isalpha((unsigned char)*end) || *end == '%' || (unsigned char)*end >= 0x80) &&
               !prefix_length(end, squares) && !prefix_length(end, cubes) && !prefix_length(end, products))
            end += (unsigned char)*end == 0xC2 && end[1] ? 2 : 1;
        if (!find_unit(text, (size_t)(end - text), &factor))
            return nullptr;
    }
    int power;
    end = scan_power(end, &power);
    const bool name_goes_on = *end == '_' || *end == '(' || isalnum((unsigned char)*end) || *end == '.';
    struct unit product = *unit;
    if (name_goes_on || !multiply(&product, factor, sign * power))
        return nullptr;
    *unit = product;
    return end;
}

static const char *scan_product(const char *text, int depth, struct unit *unit)
{
    *unit = plain_number;
    const bool reciprocal = *text == '/' || (text[0] == '1' && text[1] == '/');
    const char *end =
        reciprocal ? scan_factor(strchr(text, '/') + 1, -1, depth, unit) : scan_factor(text, 1, depth, unit);
    if (!end)
        return text;
    for (;;) {
        const size_t operator_length = *end == '/' ? 1 : prefix_length(end, products);
        const char *next =
            operator_length ? scan_factor(end + operator_length, *end == '/' ? -1 : 1, depth, unit) : nullptr;
        if (!next)
            return end;
        end = next;
    }
}

const char *unit_scan(const char *text, struct unit *unit)
{
    return scan_product(text, 0, unit);
}

/* Standing alone, a unit may have spaces, and dots or dashes as products: `N m`, `N.m`, `N-m`, `km / h`. */
static bool tighten(const char *text, char *tight, size_t size)
{
    size_t length = 0;
    for (text += strspn(text, " \t"); *text && length + 1 < size; text++) {
        const char *next = text + 1 + strspn(text + 1, " \t");
        const bool joins =
            length > 0 && !strchr("*/^(", tight[length - 1]) && *next && !strchr("*/^)", *next);
        if (*text == ' ' || *text == '\t') {
            if (joins)
                tight[length++] = '*';
        } else {
            tight[length++] =
                (char)((*text == '.' || *text == '-') && joins && !isdigit((unsigned char)*next) ? '*'
                                                                                                 : *text);
        }
    }
    tight[length] = '\0';
    return !*text;
}

static bool is_temperature(const char *tight)
{
    const size_t length = strlen(tight);
    return length > 2 && tight[length - 2] == '*' &&
           strchr("KCF", toupper((unsigned char)tight[length - 1])) && strncasecmp(tight, "deg", 3) == 0;
}

bool unit_parse(const char *text, struct unit *unit, struct problem *problem)
{
    char tight[64] = "";
    const bool fits = tighten(text, tight, sizeof tight);
    *unit = plain_number;
    if (fits && (!*tight || strcmp(tight, "-") == 0 || strcmp(tight, "1") == 0))
        return true;
    if (fits && !is_temperature(tight) && !*unit_scan(tight, unit))
        return true;
    return problem_set(problem, "unknown unit \"%.80s\" (write units like km/h, N*m or m/s^2)", text);
}

struct dimension dimension_of(const char *known_unit)
{
    struct unit unit;
    struct problem problem;
    if (!unit_parse(known_unit, &unit, &problem))
        abort();
    return unit.dimension;
}

bool dimension_equal(struct dimension a, struct dimension b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

struct dimension_name dimension_name(struct dimension dimension)
{
    static const char *const usual[] = {"m/s",   "m/s^2",   "rad/s", "N", "N*m", "N/m", "N/rad",
                                        "N*s/m", "N*m/rad", "Pa",    "W", "V",   "Hz",  "bit/s"};
    static const char *const bases[BASE_COUNT] = {"m", "kg", "s", "A", "K", "rad", "bit"};
    struct dimension_name name = {"a plain number"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (dimension_equal(dimension, dimension_of(usual[i]))) {
            snprintf(name.text, sizeof name.text, "%s", usual[i]);
            return name;
        }
    }
    size_t length = 0;
    for (int base = 0; base < BASE_COUNT; base++) {
        const int power = (int)dimension.power[base];
        if (power != 0)
            length += (size_t)snprintf(name.text + length, sizeof name.text - length, "%s%s",
                                       length ? "*" : "", bases[base]);
        if (power != 0 && power != 1)
            length += (size_t)snprintf(name.text + length, sizeof name.text - length, "^%d", power);
    }
    return name;
}

bool quantity_parse(const char *text, const char *expected_unit, double *si, struct problem *problem)
{
    const char *space = *expected_unit ? " " : "";
    char *rest;
    const double number = strtod(text, &rest);
    if (rest == text || !isfinite(number))
        return problem_set(problem, "expected a number%s%s, not \"%.80s\"",
                           *space ? " with a unit such as " : "", expected_unit, text);
    if ((*rest == ',' || *rest == '\'') && isdigit((unsigned char)rest[1]))
        return problem_set(problem,
                           "\"%.80s\" is ambiguous; write a decimal point, and no thousands separator", text);

    rest += strspn(rest, " \t");
    if (!*rest && number != 0 && *expected_unit)
        return problem_set(problem, "%.80s has no unit; write it like \"%.80s %s\"", text, text,
                           expected_unit);
    struct unit unit;
    if (!unit_parse(rest, &unit, problem))
        return false;
    if (*rest && !dimension_equal(unit.dimension, dimension_of(expected_unit)))
        return *expected_unit
                   ? problem_set(problem, "\"%.80s\" has the wrong unit; expected one that converts to %s",
                                 text, expected_unit)
                   : problem_set(problem, "\"%.80s\" has a unit; expected a plain number", text);
    if (!isfinite(number * unit.to_si))
        return problem_set(problem, "\"%.80s\" is too large", text);
    *si = number * unit.to_si;
    return true;
}
