/* Units as people write them, in YAML, CSV headers and DBC files: `km/h`, `kg*m^2`, `Nm`, `°/s`, `m/s2`. */
#pragma once

#include "plant/base/problem.h"

#include <stdint.h>

constexpr double GRAVITY_MPS2 = 9.80665;
constexpr double PI = 3.14159265358979323846;
constexpr double RAD_PER_DEG = PI / 180;

/* Angle is a dimension here, so that a bare number never passes for one. */
enum base_unit {
    BASE_METRE,
    BASE_KILOGRAM,
    BASE_SECOND,
    BASE_AMPERE,
    BASE_KELVIN,
    BASE_RADIAN,
    BASE_BIT,
    BASE_COUNT
};

struct dimension {
    int8_t power[BASE_COUNT];
};

struct unit {
    double to_si; /* a value in this unit, times this, is in SI */
    struct dimension dimension;
};

/* "" and "-" are plain numbers. `g` is the acceleration. Units with an offset (°C) are unknown. */
bool unit_parse(const char *text, struct unit *unit, struct problem *problem);

/* Reads the unit that `text` starts with, as far as it goes; returns its end, or `text` if there is none. */
const char *unit_scan(const char *text, struct unit *unit);

/* For unit texts in our own tables, which a test proves valid. */
struct dimension dimension_of(const char *known_unit);
bool dimension_equal(struct dimension a, struct dimension b);

/* The usual SI spelling (`N*m`), or "a plain number". */
struct dimension_name {
    char text[96];
};
struct dimension_name dimension_name(struct dimension dimension);

/* Reads `80 km/h` into SI. It must be finite and convertible to `expected_unit`; a bare number passes only
 * if it is zero or `expected_unit` is "". */
bool quantity_parse(const char *text, const char *expected_unit, double *si, struct problem *problem);
