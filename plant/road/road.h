/* The `road` block of a run file. Friction patches lie in the road frame; heights lie along the car's path.
 */
#pragma once

#include "plant/base/lanes.h"
#include "plant/base/param.h"

enum road_side { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT };
extern const char *const road_side_names[], *const roughness_class_names[];

enum { ROAD_MOST_PATCHES = 32, ROAD_MOST_BUMPS = 32 };
constexpr double ROAD_FAR_M = 1e9;
constexpr double ROUGHNESS_CELL_M = 0.05;

/* clang-format off */
#define FRICTION_PARAMS(P, T) \
    P(T, NUMBER, left, "left", "", 1, 0, 5, "under the car's left wheels") \
    P(T, NUMBER, right, "right", "", 1, 0, 5, "under the car's right wheels")
PARAM_STRUCT(friction_params, FRICTION_PARAMS);

#define PATCH_PARAMS(P, T) \
    P(T, NUMBER, friction, "friction", "", PARAM_REQUIRED, 0, 5, "in place of the road's") \
    P(T, NUMBER, from_m, "from", "m", -INFINITY, -ROAD_FAR_M, ROAD_FAR_M, "x where it starts; without it, no limit") \
    P(T, NUMBER, to_m, "to", "m", INFINITY, -ROAD_FAR_M, ROAD_FAR_M, "x where it ends; without it, no limit") \
    P(T, NUMBER, y_from_m, "y_from", "m", -INFINITY, -ROAD_FAR_M, ROAD_FAR_M, "y of its right edge; without it, no limit") \
    P(T, NUMBER, y_to_m, "y_to", "m", INFINITY, -ROAD_FAR_M, ROAD_FAR_M, "y of its left edge; without it, no limit") \
    P(T, CHOICE, side, "side", road_side_names, SIDE_BOTH, "the car's wheels that feel it")
PARAM_STRUCT(patch_params, PATCH_PARAMS);

#define BUMP_PARAMS(P, T) \
    P(T, NUMBER, at_m, "at", "m", PARAM_REQUIRED, -ROAD_FAR_M, ROAD_FAR_M, "where it starts, along the car's path") \
    P(T, NUMBER, length_m, "length", "m", PARAM_REQUIRED, 0.05, 1e4, "of one whole cosine wave") \
    P(T, NUMBER, height_m, "height", "m", PARAM_REQUIRED, -10, 10, "negative for a dip") \
    P(T, CHOICE, side, "side", road_side_names, SIDE_BOTH, "the car's wheels that meet it")
PARAM_STRUCT(bump_params, BUMP_PARAMS);

#define ROUGHNESS_PARAMS(P, T) \
    P(T, CHOICE, iso_class, "class", roughness_class_names, PARAM_REQUIRED, "of ISO 8608: A is a good motorway, C a poor road") \
    P(T, NUMBER, seed, "seed", "", 1, 0, 0x1p53, "picks one road of the class")
PARAM_STRUCT(roughness_params, ROUGHNESS_PARAMS);

#define PROFILE_PARAMS(P, T) \
    P(T, SERIES, distance_m, "distance", "m", "along the car's path, rising") \
    P(T, SERIES, left_m, "left", "m", "height under the left wheels") \
    P(T, SERIES, right_m, "right", "m", "height under the right wheels")
PARAM_STRUCT(profile_params, PROFILE_PARAMS);

#define WIND_PARAMS(P, T) \
    P(T, NUMBER, x_mps, "x", "m/s", 0, -100, 100, "along the road's x: a tail wind") \
    P(T, NUMBER, y_mps, "y", "m/s", 0, -100, 100, "along the road's y: from the right")
PARAM_STRUCT(wind_params, WIND_PARAMS);

#define ROAD_PARAMS(P, T) \
    P(T, CUSTOM, friction, "friction", friction_params, PARAM_OPTIONAL, "scales the tires' own friction: one number, or `left` and `right`; default 1") \
    P(T, LIST, patches, "patches", patch_params, ROAD_MOST_PATCHES, "areas of other friction; a later one covers an earlier one") \
    P(T, NUMBER, grade, "grade", "%", 0, -1, 1, "positive climbs along the road's x") \
    P(T, NUMBER, bank, "bank", "%", 0, -1, 1, "positive climbs along the road's y, to the left") \
    P(T, LIST, bumps, "bumps", bump_params, ROAD_MOST_BUMPS, "full model: single bumps") \
    P(T, GROUP, roughness, "roughness", roughness_params, PARAM_OPTIONAL, "full model: random heights") \
    P(T, CUSTOM, profile, "profile", profile_params, PARAM_OPTIONAL, "full model: a CSV file with columns `distance`, and `height` or `left` and `right`") \
    P(T, GROUP, wind, "wind", wind_params, PARAM_OPTIONAL, "steady velocity of the air; the car needs an `aero` block to feel it")
PARAM_STRUCT(road_params, ROAD_PARAMS);
/* clang-format on */

struct road {
    lanes friction;
    double gravity_x_mps2, gravity_y_mps2, gravity_normal_mps2; /* the last presses the car down */
    double roughness_step_m; /* standard deviation of the rise over one cell */
    uint64_t roughness_key;
    double heights_id; /* differs between roads whose heights do; 0 for a flat one */
    bool slopes, has_heights;
};

/* A problem's key starts with `road`. */
bool road_derive(const struct road_params *params, struct road *road, struct problem *problem);
