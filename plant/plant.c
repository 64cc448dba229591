#include "plant/plant.h"

#include "plant/base/portable_math.h"
#include "plant/step/step.h"

#include <stdio.h>
#include <string.h>

PARAM_TABLE(start_params, START_PARAMS);
PARAM_TABLE(plant_params, PLANT_PARAMS);

constexpr double SETTLING_LIMIT_S = 10.0;
constexpr double SETTLING_DAMPING_PS = 10.0;
constexpr double SETTLED_NPS = 0.1;

static bool blame_vehicle(struct problem *problem)
{
    char key[sizeof problem->key];
    snprintf(key, sizeof key, "vehicle%s%.110s", *problem->key ? "." : "", problem->key);
    memcpy(problem->key, key, sizeof key);
    return false;
}

bool plant_model_derive(const struct plant_params *params, struct plant_model *model, struct problem *problem)
{
    const struct road_params *road = &params->road;
    const bool planar = params->vehicle.model == VEHICLE_PLANAR;
    model->params = *params;
    model->step = planar ? LANES_PICK(step_planar) : LANES_PICK(step_full);
    problem->key[0] = '\0';
    if (!vehicle_derive(&params->vehicle, params->step_s, &model->vehicle, problem))
        return blame_vehicle(problem);
    if (!road_derive(road, &model->road, problem))
        return false;
    if (planar && model->road.has_heights)
        return problem_at_key(
            problem,
            road->bumps_count       ? "road.bumps"
            : road->roughness.given ? "road.roughness"
                                    : "road.profile",
            "a planar car can't feel the road's heights; use a vehicle with \"model: full\"");
    if ((road->wind.x_mps != 0 || road->wind.y_mps != 0) && !params->vehicle.aero.given)
        return problem_at_key(problem, "road.wind",
                              "this car can't feel wind; give the vehicle an \"aero\" block");
    return true;
}

void plant_inputs_reset(struct plant_inputs *in)
{
    *in =
        (struct plant_inputs){.friction = lanes_all(1), .gear = 1, .torque_limit_nm = ENGINE_MOST_TORQUE_NM};
}

static void place_at_start(const struct start_params *start, struct plant_state *state)
{
    struct body_state *body = &state->body;
    body->x_m = state->road.station_m = start->x_m;
    body->y_m = start->y_m;
    body->yaw_rad = start->yaw_rad;
    body->cos_yaw = portable_cos(start->yaw_rad);
    body->sin_yaw = portable_sin(start->yaw_rad);
    body->distance_m = 0;
}

void plant_rebase(const struct plant_model *model, struct plant_state *state)
{
    place_at_start(&model->params.start, state);
    state->road.heights_id = -1;
}

static void hold_at_start(const struct start_params *start, struct plant_state *state)
{
    place_at_start(start, state);
    state->body.vx_mps = start->speed_mps;
    state->body.speed_mps = fabs(start->speed_mps);
    state->body.vy_mps = state->body.yaw_rate_radps = state->body.sideslip_rad = 0;
}

static void calm_springs(double keep, struct plant_state *state)
{
    state->body.vz_mps *= keep;
    state->body.roll_rate_radps *= keep;
    state->body.pitch_rate_radps *= keep;
    state->body.twist_rate_radps *= keep;
    state->wheel.vz_mps *= keep;
}

/* The car runs as on a roller bench, held in its place, until its forces stand still. Each round fills the
 * delay lines. */
void plant_start(const struct plant_model *model, struct plant_inputs *in, struct plant_state *state)
{
    const struct start_params *start = &model->params.start;
    const double step_s = model->params.step_s, round_s = DELAY_CAPACITY * step_s;
    const struct tire_state *tire = &state->tire;
    plant_inputs_reset(in);
    memset(state, 0, sizeof *state);
    state->wheel.spin_radps = start->speed_mps / model->vehicle.wheels.rolling_radius_m;
    hold_at_start(start, state);

    double change_n = INFINITY;
    for (int round = 0; round * round_s < SETTLING_LIMIT_S && change_n > SETTLED_NPS * round_s; round++) {
        const struct tire_state before = *tire;
        state->noise = (uint64_t)model->params.vehicle.sensors.seed;
        for (int i = 0; i < DELAY_CAPACITY; i++) {
            plant_step(model, in, state);
            /* The wheels get back the speed that the body does, so that their inertia still takes its share.
             */
            if (start->speed_mps != 0)
                state->wheel.spin_radps +=
                    (start->speed_mps - state->body.vx_mps) / model->vehicle.wheels.rolling_radius_m;
            hold_at_start(start, state);
            calm_springs(1 - SETTLING_DAMPING_PS * step_s, state);
        }
        change_n = lanes_sum(lanes_abs(tire->fx_n - before.fx_n) + lanes_abs(tire->fy_n - before.fy_n) +
                             lanes_abs(tire->fz_n - before.fz_n));
    }
    state->sensor.pulse_count = state->sensor.wheel_pulses = lanes_all(0);
}

void plant_rehearse(const struct plant_model *model, const struct plant_inputs *in,
                    const struct plant_state *state, struct plant_state *understudy)
{
    /* The delay lines would crowd out the rest. */
    memcpy(understudy, state, offsetof(struct plant_state, brake_delay));
    plant_step(model, in, understudy);
}
