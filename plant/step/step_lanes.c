#include "plant/step/body.h"
#include "plant/step/brakes.h"
#include "plant/step/driveline.h"
#include "plant/step/road.h"
#include "plant/step/sensors.h"
#include "plant/step/steering.h"
#include "plant/step/suspension.h"
#include "plant/step/wheels.h"

#include <string.h>

constexpr double MOST_SPEED_MPS = 1e3;
constexpr double MOST_YAW_RATE_RADPS = 1e2;
constexpr double MOST_STATE = 1e12;
constexpr double TIPPING_PITCH_RAD = 0.8;
constexpr double NEGLIGIBLE = 1e-30;
enum { SWEEP_STEPS = 256 };

/* At rest the state decays toward subnormal numbers, on which a CPU is many times slower. */
static void sweep_negligible(struct plant_state *state)
{
    for (char *at = (char *)state; at < (char *)state + offsetof(struct plant_state, tick);
         at += sizeof(lanes)) {
        lanes values;
        memcpy(&values, at, sizeof values);
        values = lanes_where(~LANES_TEST(lanes_abs(values), <, NEGLIGIBLE), values);
        memcpy(at, &values, sizeof values);
    }
}

LANES_INLINE enum plant_condition judge(const struct step *step, bool full)
{
    const struct plant_state *state = step->state;
    const struct body_state *body = &state->body;
    const lanes size = lanes_abs(state->wheel.spin_radps) + lanes_abs(state->wheel.vz_mps);
    if (!(body->speed_mps < MOST_SPEED_MPS && fabs(body->yaw_rate_radps) < MOST_YAW_RATE_RADPS) ||
        lanes_any(~LANES_TEST(size, <, MOST_STATE)))
        return PLANT_DIVERGED;
    if (full && (fabs(body->roll_rad) > step->vehicle->suspension.tipping_roll_rad ||
                 fabs(body->pitch_rad) > TIPPING_PITCH_RAD))
        return PLANT_ROLLED_OVER;
    return PLANT_SOUND;
}

LANES_INLINE enum plant_condition advance(const struct plant_model *restrict model,
                                          const struct plant_inputs *restrict in,
                                          struct plant_state *restrict state, bool full)
{
    if (state->condition != PLANT_SOUND)
        return state->condition;
    struct step step = {.model = model,
                        .params = &model->params.vehicle,
                        .vehicle = &model->vehicle,
                        .in = in,
                        .state = state,
                        .h_s = model->params.step_s};
    road_friction_update(&step);
    if (full) {
        road_heights_update(&step);
        suspension_locate(&step);
    }
    steering_advance(&step); /* early, since the longest chain of operations begins here */
    air_update(&step);
    if (!full)
        loads_shift(&step);
    brakes_advance(&step);
    driveline_advance(&step);
    wheels_advance(&step);
    if (full)
        suspension_advance(&step);
    body_advance(&step);
    steering_react(&step);
    sensors_advance(&step, full);

    state->condition = judge(&step, full);
    if (++state->tick % SWEEP_STEPS == 0)
        sweep_negligible(state);
    return state->condition;
}

enum plant_condition LANES_NAME(step_planar)(const struct plant_model *model, const struct plant_inputs *in,
                                             struct plant_state *state)
{
    return advance(model, in, state, false);
}

enum plant_condition LANES_NAME(step_full)(const struct plant_model *model, const struct plant_inputs *in,
                                           struct plant_state *state)
{
    return advance(model, in, state, true);
}
