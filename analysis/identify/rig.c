/* The forward speed is imposed, so that no error in it builds up. The wheels still get the torques that this
 * speed takes, so that loads shift and tires share their grip as they did in the car. */
#include "analysis/identify/rig.h"

#include <string.h>

constexpr double SETTLING_S = 1.0;       /* on the first sample, since a recording may start in a bend */
constexpr double SLOPE_SPAN_S = 0.1;     /* to each side of a sample, for the acceleration */
constexpr double RESISTANCE_LAG_S = 0.1; /* of the estimate of drag and slope */
constexpr double HALF_TORQUE_SLIP = 0.2; /* a driver lifts before a wheel locks or spins */
constexpr double FASTEST_MPS = 250.0;

struct rig {
    struct plant_inputs inputs;
    struct plant_state state;
    struct signal_table signals;
};

struct dynamometer {
    const struct plant_model *model;
    struct rig *rig;
    lanes drive_share, brake_share;
    double resistance_n;
};

struct command {
    double steering_rad, speed_mps, acceleration_mps2;
};

static struct rig *rig_for(const struct plant_model *model, struct arena *arena)
{
    struct rig *rig = ARENA_NEW(arena, struct rig, 1);
    rig->signals = (struct signal_table){
        .arena = arena,
        .hint = "`vplant signals FILE` lists the car's, but here its sensors count no pulses"};
    plant_signals_bind(model, &rig->inputs, &rig->state, &rig->signals);
    return rig;
}

bool rig_suits(const struct job *job, struct problem *problem)
{
    const double steps = job->drive.every_s / job->params->step_s;
    if (steps < 0.5 || fabs(steps - round(steps)) > 1e-6)
        return problem_set(problem, "the recording's `every` (%g ms) must be a multiple of the step (%g ms)",
                           job->drive.every_s * 1e3, job->params->step_s * 1e3);
    if (vehicle_is_steered_by_torque(&job->params->vehicle))
        return problem_set(
            problem, "this car is steered by torque; give its column a torsion_bar, or remove the column");
    for (size_t i = 0; i < job->drive.count; i++)
        if (fabs(job->speed.values[i]) > FASTEST_MPS)
            return problem_set(problem,
                               "the speed is %g m/s at %.12g s; check its unit, or leave that time out",
                               job->speed.values[i], job->drive.time_s[i]);
    return true;
}

static bool remove_roughness(void *, const char *, const struct param *row, void *member)
{
    if (strcmp(row->key, "noise") == 0 || strcmp(row->key, "resolution") == 0 ||
        strcmp(row->key, "teeth") == 0)
        *(double *)member = 0;
    return true;
}

const struct signal_table *rig_signals(const struct plant_model *model, struct arena *arena)
{
    struct plant_model *smooth = ARENA_NEW(arena, struct plant_model, 1);
    *smooth = *model;
    params_visit(&sensors_params_table, &smooth->params.vehicle.sensors, remove_roughness, nullptr);
    return &rig_for(smooth, arena)->signals;
}

static struct dynamometer dynamometer_for(const struct plant_model *model, struct rig *rig)
{
    const struct vehicle_params *car = &model->params.vehicle;
    const lanes gains = lanes_by_axle(car->front.brake_gain_nmppa, car->rear.brake_gain_nmppa);
    const lanes even = lanes_all(1.0 / WHEEL_COUNT);
    return (struct dynamometer){.model = model,
                                .rig = rig,
                                .drive_share = car->driveline.given ? model->vehicle.driveline.share : even,
                                .brake_share = lanes_sum(gains) > 0 ? gains / lanes_sum(gains) : even};
}

static void advance(struct dynamometer *dynamometer, struct command command)
{
    const struct plant_model *model = dynamometer->model;
    const struct vehicle_wheels *wheels = &model->vehicle.wheels;
    struct plant_inputs *inputs = &dynamometer->rig->inputs;
    struct plant_state *state = &dynamometer->rig->state;
    const double mass_kg = model->params.vehicle.mass_kg, step_s = model->params.step_s;
    const double force_n = mass_kg * command.acceleration_mps2 + dynamometer->resistance_n;
    const lanes share =
        force_n * command.speed_mps >= 0 ? dynamometer->drive_share : dynamometer->brake_share;
    const lanes slip = state->tire.slip_ratio * (1 / HALF_TORQUE_SLIP), slip_squared = slip * slip;
    inputs->drive_torque_nm = (share * force_n * wheels->torque_arm_m +
                               wheels->inertia_kgm2 * command.acceleration_mps2 / wheels->rolling_radius_m) /
                              (1 + slip_squared * slip_squared);
    inputs->steering_angle_rad = command.steering_rad - model->params.vehicle.sensors.steering_angle.bias;

    const double before_mps = state->body.vx_mps;
    plant_step(model, inputs, state);
    const double resistance_n =
        lanes_sum(state->tire.fx_n) - mass_kg * (state->body.vx_mps - before_mps) / step_s;
    dynamometer->resistance_n += (resistance_n - dynamometer->resistance_n) * (step_s / RESISTANCE_LAG_S);
    state->body.vx_mps = command.speed_mps;
}

static struct command command_at(const struct job *job, size_t sample)
{
    const size_t span = (size_t)fmax(1, round(SLOPE_SPAN_S / job->drive.every_s));
    const size_t first = sample > span ? sample - span : 0;
    const size_t last = sample + span < job->drive.count ? sample + span : job->drive.count - 1;
    const double *speed_mps = job->speed.values;
    return (struct command){job->steering.values[sample], speed_mps[sample],
                            (speed_mps[last] - speed_mps[first]) /
                                ((double)(last - first) * job->drive.every_s)};
}

static void move(struct dynamometer *dynamometer, struct command from, struct command to, double duration_s)
{
    const long steps = lround(duration_s / dynamometer->model->params.step_s);
    for (long step = 1; step <= steps; step++) {
        const double share = (double)step / (double)steps;
        advance(dynamometer,
                (struct command){from.steering_rad + share * (to.steering_rad - from.steering_rad),
                                 from.speed_mps + share * (to.speed_mps - from.speed_mps),
                                 from.acceleration_mps2 +
                                     share * (to.acceleration_mps2 - from.acceleration_mps2)});
    }
}

static bool follow(const struct job *job, const struct plant_model *model, size_t sample_count,
                   double *responses, struct arena *arena, struct problem *problem)
{
    struct rig *rig = rig_for(model, arena);
    const double **sources = ARENA_NEW(arena, const double *, job->response_count);
    for (size_t j = 0; j < job->response_count; j++) {
        const struct signal *signal = signal_find(&rig->signals, job->responses[j].signal);
        if (!signal) /* a value of 0 can take a part away */
            return problem_set(problem, "the car has no %s", job->responses[j].signal);
        sources[j] = signal->value;
    }
    plant_start(model, &rig->inputs, &rig->state);
    rig->inputs.gear = 0;

    struct dynamometer dynamometer = dynamometer_for(model, rig);
    struct command last = command_at(job, 0);
    last.acceleration_mps2 = 0;
    move(&dynamometer, last, last, SETTLING_S);
    plant_rebase(model, &rig->state);
    for (size_t i = 0; i < sample_count; i++) {
        const struct command next = command_at(job, i);
        move(&dynamometer, last, next, i ? job->drive.every_s : 0);
        last = next;
        if (rig->state.condition != PLANT_SOUND)
            return problem_set(problem, "the car %s at %.12g s of the drive",
                               rig->state.condition == PLANT_ROLLED_OVER ? "rolls over" : "diverges",
                               job->drive.time_s[i]);
        for (size_t j = 0; j < job->response_count; j++)
            responses[j * sample_count + i] = *sources[j];
    }
    return true;
}

bool rig_drive(const struct job *job, const struct plant_params *params, size_t sample_count,
               double *responses, struct problem *problem)
{
    struct arena arena = {};
    struct plant_params *smooth = ARENA_NEW(&arena, struct plant_params, 1);
    struct plant_model *model = ARENA_NEW(&arena, struct plant_model, 1);
    *smooth = *params;
    smooth->start.speed_mps = job->speed.values[0];
    params_visit(&sensors_params_table, &smooth->vehicle.sensors, remove_roughness, nullptr);
    const bool driven = plant_model_derive(smooth, model, problem) &&
                        follow(job, model, sample_count, responses, &arena, problem);
    arena_free(&arena);
    return driven;
}
