#include "plant/road/road.h"

#include "plant/base/random.h"
#include "plant/signal/unit.h"

#include <stdio.h>

const char *const road_side_names[] = {"both", "left", "right", nullptr};
const char *const roughness_class_names[] = {"A", "B", "C", "D", "E", "F", "G", "H", nullptr};

PARAM_TABLE(friction_params, FRICTION_PARAMS);
PARAM_TABLE(patch_params, PATCH_PARAMS);
PARAM_TABLE(bump_params, BUMP_PARAMS);
PARAM_TABLE(roughness_params, ROUGHNESS_PARAMS);
PARAM_TABLE(profile_params, PROFILE_PARAMS);
PARAM_TABLE(wind_params, WIND_PARAMS);
PARAM_TABLE(road_params, ROAD_PARAMS);

static bool check_patches(const struct road_params *params, struct problem *problem)
{
    for (size_t i = 0; i < params->patches_count; i++) {
        const struct patch_params *patch = &params->patches[i];
        const bool x_is_wrong = patch->to_m <= patch->from_m;
        if (x_is_wrong || patch->y_to_m <= patch->y_from_m) {
            char key[64];
            snprintf(key, sizeof key, "road.patches.%zu.%s", i, x_is_wrong ? "to" : "y_to");
            return problem_at_key(problem, key, "must be greater than \"%s\"",
                                  x_is_wrong ? "from" : "y_from");
        }
    }
    return true;
}

static bool check_profile(const struct profile_params *profile, struct problem *problem)
{
    const size_t count = profile->distance_m.count;
    if (count < 2 || profile->left_m.count != count || profile->right_m.count != count)
        return problem_at_key(problem, "road.profile",
                              "expected two points or more, each with a distance and heights");
    for (const double *at = profile->distance_m.values + 1; at < profile->distance_m.values + count; at++)
        if (!(at[0] > at[-1]))
            return problem_at_key(problem, "road.profile", "the distance must rise, but %g m follows %g m",
                                  at[0], at[-1]);
    return true;
}

/* A random walk whose steps over a length d have the variance 2 pi^2 n0^2 Gd(n0) d has the one-sided
 * spectrum Gd(n0) (n0/n)^2 of ISO 8608. */
static void derive_roughness(const struct roughness_params *params, struct road *road)
{
    const double reference_per_m = 0.1, density_m3 = 16e-6 * (1 << (2 * params->iso_class));
    uint64_t seed = (uint64_t)params->seed;
    road->roughness_step_m = PI * reference_per_m * sqrt(2 * density_m3 * ROUGHNESS_CELL_M);
    road->roughness_key = random_bits(&seed);
}

static double heights_id(const struct road_params *params, const struct road *road)
{
    const struct profile_params *profile = &params->profile;
    uint64_t hash = hash_words(road->roughness_key, &road->roughness_step_m, 1);
    for (const struct bump_params *bump = params->bumps; bump < params->bumps + params->bumps_count; bump++)
        hash = hash_words(hash, (const double[]){bump->at_m, bump->length_m, bump->height_m, bump->side}, 4);
    hash = hash_words(hash, profile->distance_m.values, profile->distance_m.count);
    hash = hash_words(hash, profile->left_m.values, profile->left_m.count);
    hash = hash_words(hash, profile->right_m.values, profile->right_m.count);
    return (double)(hash >> 12) + 1;
}

bool road_derive(const struct road_params *params, struct road *road, struct problem *problem)
{
    if (!check_patches(params, problem) ||
        (params->profile.given && !check_profile(&params->profile, problem)))
        return false;
    const double left = params->friction.left, right = params->friction.right;
    const double level_mps2 = GRAVITY_MPS2 / sqrt(1 + params->grade * params->grade);
    const double normal_mps2 = level_mps2 / sqrt(1 + params->bank * params->bank);
    *road = (struct road){
        .friction = {left, right, left, right},
        .gravity_x_mps2 = -params->grade * level_mps2,
        .gravity_y_mps2 = -params->bank * normal_mps2,
        .gravity_normal_mps2 = normal_mps2,
        .slopes = params->grade != 0 || params->bank != 0,
        .has_heights = params->bumps_count > 0 || params->roughness.given || params->profile.given,
    };
    if (params->roughness.given)
        derive_roughness(&params->roughness, road);
    if (road->has_heights)
        road->heights_id = heights_id(params, road);
    return true;
}
