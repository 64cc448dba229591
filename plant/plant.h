/* The car on its road: a const model and a flat state. No clock, thread, file, heap or libm in a step.
 * All three structs need the alignment of `lanes`, which arena_alloc gives and malloc does not. */
#pragma once

#include "plant/road/road.h"
#include "plant/signal/table.h"
#include "plant/state.h"
#include "plant/vehicle/vehicle.h"

/* clang-format off */
#define START_PARAMS(P, T) \
    P(T, NUMBER, speed_mps, "speed", "m/s", 0, -250, 250, "negative in reverse; the wheels roll and the springs have settled") \
    P(T, NUMBER, x_m, "x", "m", 0, -1e7, 1e7, "of the centre of gravity, in the road frame") \
    P(T, NUMBER, y_m, "y", "m", 0, -1e7, 1e7, "of the centre of gravity, in the road frame") \
    P(T, NUMBER, yaw_rad, "yaw", "rad", 0, -7, 7, "heading, from the road's x to the left")
PARAM_STRUCT(start_params, START_PARAMS);

#define PLANT_PARAMS(P, T) \
    P(T, CUSTOM, vehicle, "vehicle", vehicle_params, PARAM_OPTIONAL, "a vehicle, or the path of its file; default: the shipped sedan") \
    P(T, GROUP, road, "road", road_params, PARAM_OPTIONAL, "the road; default: flat, level and dry") \
    P(T, GROUP, start, "start", start_params, PARAM_OPTIONAL, "how the car starts; default: at rest") \
    P(T, NUMBER, step_s, "step", "s", 1e-3, 1e-6, 0.02, "the period of one tick")
PARAM_STRUCT(plant_params, PLANT_PARAMS);
/* clang-format on */

/* It copies by assignment. Between two ticks it may be replaced by one that differs only in numbers, or in
 * its road: other heights are blended in under the car within a second. */
struct plant_model {
    enum plant_condition (*step)(const struct plant_model *, const struct plant_inputs *,
                                 struct plant_state *);
    struct vehicle vehicle;
    struct road road;
    struct plant_params params;
};

/* Validates too: a problem names the key to change, such as `vehicle.front.suspension`. */
bool plant_model_derive(const struct plant_params *params, struct plant_model *model,
                        struct problem *problem);

/* The inputs' start values. */
void plant_inputs_reset(struct plant_inputs *in);

/* Equilibrium at the start speed, with inputs at their start values and every signal valid. It costs some
 * hundreds or thousands of steps, so it is not for a tick. */
void plant_start(const struct plant_model *model, struct plant_inputs *in, struct plant_state *state);

/* One step. Afterwards every signal is valid, and finite unless the result is PLANT_DIVERGED. Forces and
 * accelerations are those that acted during the step. A state that is no longer sound stays as it is. */
static inline enum plant_condition plant_step(const struct plant_model *model, const struct plant_inputs *in,
                                              struct plant_state *state)
{
    return model->step(model, in, state);
}

/* The next step's work, for the caches' sake, with `understudy` as scratch. Safe in a tick. */
void plant_rehearse(const struct plant_model *model, const struct plant_inputs *in,
                    const struct plant_state *state, struct plant_state *understudy);

/* Moves the road under the car, so that x, y, yaw and distance are as at the start, and the same patches,
 * bumps and roughness lie ahead. The car's motion goes on. Safe in a tick. */
void plant_rebase(const struct plant_model *model, struct plant_state *state);

/* Adds the signals that this car has. An input that would do nothing on it is left out. */
void plant_signals_bind(const struct plant_model *model, struct plant_inputs *in, struct plant_state *state,
                        struct signal_table *table);
