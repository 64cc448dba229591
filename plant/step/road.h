/* The road under each wheel: its friction, and its height along the car's path. */
#pragma once

#include "plant/base/random.h"
#include "plant/signal/unit.h"
#include "plant/step/step.h"

constexpr double SEAM_FADE_S = 1.0;
constexpr int BLOCK_CELLS = 128;

struct surface {
    lanes height_m, slope;
};

LANES_INLINE lanes_mask wheels_on(int side)
{
    return LANES_TEST(WHEEL_SIDES, !=, side == SIDE_LEFT ? -1.0 : side == SIDE_RIGHT ? 1.0 : 0.0);
}

LANES_INLINE void road_friction_update(struct step *step)
{
    const struct road_params *params = &step->model->params.road;
    const struct vehicle_wheels *wheels = &step->vehicle->wheels;
    const struct body_state *body = &step->state->body;
    lanes friction = step->model->road.friction;
    for (const struct patch_params *patch = params->patches; patch < params->patches + params->patches_count;
         patch++) {
        const lanes x = body->x_m + (wheels->x_m * body->cos_yaw - wheels->y_m * body->sin_yaw);
        const lanes y = body->y_m + (wheels->x_m * body->sin_yaw + wheels->y_m * body->cos_yaw);
        const lanes_mask inside = LANES_TEST(x, >=, patch->from_m) & LANES_TEST(x, <, patch->to_m) &
                                  LANES_TEST(y, >=, patch->y_from_m) & LANES_TEST(y, <, patch->y_to_m);
        friction = lanes_select(inside & wheels_on(patch->side), lanes_all(patch->friction), friction);
    }
    step->state->road.friction = friction * step->in->friction;
}

/* The rise over one cell, in standard deviations; a multiple of 2^-16, so that sums are exact and a wheel
 * that backs up finds the same road. The right track takes the left's rises in another order within each 128
 * cells (6.4 m): both have the whole spectrum, long waves are common to both, and short ones are independent.
 */
LANES_INLINE double roughness_rise(uint64_t key, int wheel, double cell)
{
    uint64_t index = (uint64_t)(int64_t)cell;
    const uint64_t block = index / BLOCK_CELLS;
    if (wheel % 2) /* a polynomial with an odd linear and an even square term permutes modulo a power of 2 */
        index = block * BLOCK_CELLS + (index * (2 * index + 1) * 37 + block * 29) % BLOCK_CELLS;
    uint64_t state = key + index * 0x9E3779B97F4A7C15U;
    return (random_noise(&state) + 0x1.8p36) - 0x1.8p36;
}

LANES_INLINE void add_roughness(const struct road *model, lanes station_m, struct road_state *road,
                                struct surface *surface)
{
    const lanes place = station_m * (1 / ROUGHNESS_CELL_M);
    lanes cell = road->cell, walk = road->walk, rise = road->next_rise;
    for (;;) {
        const lanes_mask ahead = LANES_TEST(place, >=, cell + 1), behind = LANES_TEST(place, <, cell);
        if (!lanes_any(ahead | behind))
            break;
        cell += lanes_where(ahead, lanes_all(1)) - lanes_where(behind, lanes_all(1));
        walk += lanes_where(ahead, rise);
        const uint64_t key = model->roughness_key;
        rise = (lanes){roughness_rise(key, 0, cell[0]), roughness_rise(key, 1, cell[1]),
                       roughness_rise(key, 2, cell[2]), roughness_rise(key, 3, cell[3])};
        walk -= lanes_where(behind, rise);
    }
    road->cell = cell;
    road->walk = walk;
    road->next_rise = rise;
    surface->height_m += model->roughness_step_m * (walk + rise * (place - cell));
    surface->slope += (model->roughness_step_m * (1 / ROUGHNESS_CELL_M)) * rise;
}

LANES_INLINE void add_bump(const struct bump_params *bump, lanes station_m, struct surface *surface)
{
    const lanes into_m = station_m - bump->at_m;
    const lanes_mask on =
        LANES_TEST(into_m, >, 0) & LANES_TEST(into_m, <, bump->length_m) & wheels_on(bump->side);
    if (!lanes_any(on))
        return;
    const double wavenumber = 2 * PI / bump->length_m, amplitude_m = bump->height_m / 2;
    surface->height_m += lanes_where(on, amplitude_m * (1 - lanes_cos(wavenumber * into_m)));
    surface->slope += lanes_where(on, amplitude_m * wavenumber * lanes_sin(wavenumber * into_m));
}

/* The interval of rising distances that holds `at_m`; usually the same as before, or the next. */
LANES_INLINE size_t profile_interval(const double *distance_m, size_t last, size_t before, double at_m)
{
    const bool is_near = before + 2 <= last && at_m >= distance_m[before] && at_m <= distance_m[before + 2];
    size_t low = is_near ? before : 0, high = is_near ? before + 2 : last;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(at_m < distance_m[middle] ? &high : &low) = middle;
    }
    return low;
}

/* Level beyond both ends. */
LANES_INLINE void add_profile(const struct profile_params *profile, lanes station_m, struct road_state *road,
                              struct surface *surface)
{
    const double *distance = profile->distance_m.values;
    const size_t last = profile->distance_m.count - 1;
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++) {
        const double *height = wheel % 2 ? profile->right_m.values : profile->left_m.values;
        const double at_m = lesser(distance[last], greater(distance[0], station_m[wheel]));
        const size_t i = profile_interval(distance, last, (size_t)road->profile_index[wheel], at_m);
        const double slope = (height[i + 1] - height[i]) / (distance[i + 1] - distance[i]);
        road->profile_index[wheel] = (double)i;
        surface->height_m[wheel] += height[i] + slope * (at_m - distance[i]);
        surface->slope[wheel] += at_m == station_m[wheel] ? slope : 0;
    }
}

LANES_INLINE struct surface road_surface(const struct plant_model *model, struct road_state *road)
{
    const struct road_params *params = &model->params.road;
    const lanes station_m = road->station_m + model->vehicle.wheels.x_m;
    struct surface surface = {};
    if (params->roughness.given)
        add_roughness(&model->road, station_m, road, &surface);
    for (size_t i = 0; i < params->bumps_count; i++)
        add_bump(&params->bumps[i], station_m, &surface);
    if (params->profile.given)
        add_profile(&params->profile, station_m, road, &surface);
    return surface;
}

/* Sets the car on other heights without a jolt: it is lifted by the mean difference, and the rest fades. */
[[gnu::cold]] static void road_reseat(const struct plant_model *model, struct plant_state *state)
{
    struct road_state *road = &state->road;
    road->heights_id = model->road.heights_id;
    road->cell = lanes_floor(lanes_all(road->station_m / (BLOCK_CELLS * ROUGHNESS_CELL_M))) * BLOCK_CELLS;
    road->walk = lanes_all(0);
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++)
        road->next_rise[wheel] = roughness_rise(model->road.roughness_key, wheel, road->cell[wheel]);
    const lanes rise_m = road_surface(model, road).height_m - road->height_m;
    const double lift_m = lanes_sum(rise_m) / WHEEL_COUNT;
    state->body.z_m += lift_m;
    state->wheel.z_m += lift_m;
    road->seam_m = lift_m - rise_m;
    road->seam_share = 1;
}

LANES_INLINE void road_heights_update(struct step *step)
{
    struct road_state *road = &step->state->road;
    if (road->heights_id != step->model->road.heights_id)
        road_reseat(step->model, step->state);
    struct surface surface = {};
    if (step->model->road.has_heights)
        surface = road_surface(step->model, road);
    if (road->seam_share > 0) {
        road->seam_share = greater(0, road->seam_share - step->h_s * (1 / SEAM_FADE_S));
        surface.height_m += road->seam_m * road->seam_share;
    }
    road->height_m = surface.height_m;
    step->road_slope = surface.slope;
}
