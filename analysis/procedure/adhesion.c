/* After UN R13-H, annex 6. The road's adhesion is a property of car and road, so it is found in rehearsals.
 */
#include "analysis/procedure/procedure.h"

#include "plant/figures.h"

enum { BISECTIONS = 8 };
constexpr double LEAST_UTILISATION = 0.75;

/* clang-format off */
#define ADHESION_PARAMS(P, T) \
    P(T, NUMBER, speed_mps, "speed", "m/s", 55 * MPS_PER_KMPH, 50 * MPS_PER_KMPH, 70, "at which braking begins")
PARAM_STRUCT(adhesion_settings, ADHESION_PARAMS);
PARAM_TABLE(adhesion_settings, ADHESION_PARAMS);
/* clang-format on */

enum { UTILISATION, BRAKING_RATE, ADHESION, DISTANCE, DISTANCE_WITHOUT_ECU, FIGURE_COUNT };
static const struct procedure_figure figures[FIGURE_COUNT] = {
    {"utilisation", "%", "braking_rate over adhesion"},
    {"braking_rate", "", "z: the mean deceleration from 45 to 15 km/h, in g"},
    {"adhesion", "", "k: from the best stops on each axle alone, weighted by dynamic load"},
    {"distance", "m", "from the pedal to rest"},
    {"distance_without_ecu", "m", "of the same stop with ordinary brakes, whose wheels lock"},
};

static const char *in_neutral(const struct conduct *conduct)
{
    return conduct->car->params.vehicle.driveline.given ? "input.gear: 0, " : "";
}

static const char *full_stop(const struct conduct *conduct, double speed_mps)
{
    return arena_printf(
        conduct->arena,
        "start: {speed: %.9g m/s}\ndriver: {path: straight}\nduration: 120 s\nuntil: body.speed < 0.3 m/s\n"
        "events: [{at: 0.3 s, name: braking, set: {%sinput.brake_pedal: [[0, 0], [0.1 s, 1]]}}]\n"
        "measures:\n"
        "  distance: {distance_to: body.speed < 0.3 m/s, from: event.braking}\n"
        "  time_45_to_15: {time_to: body.speed <= 15 km/h, from: body.speed <= 45 km/h}\n",
        speed_mps, in_neutral(conduct));
}

/* The greatest deceleration in g from 40 to 20 km/h that one axle gives, at a constant torque and unlocked.
 */
static double best_braking_rate(struct conduct *conduct, char axle, double likely_rate)
{
    const struct car_outline car = plant_outline(conduct->car);
    const double torque_per_rate_nm = car.mass_kg * GRAVITY_MPS2 * car.wheel_radius_m / 2;
    double held = 0, locked = 2 * likely_rate, best = NAN;
    for (int i = 0; i < BISECTIONS; i++) {
        const double demand = (held + locked) / 2, torque_nm = demand * torque_per_rate_nm;
        const json_t *stop = conduct->rehearse(
            conduct,
            arena_printf(
                conduct->arena,
                "start: {speed: 45 km/h}\nduration: 120 s\n"
                "until: body.speed <= 20 km/h or min(tire.%cl.slip_ratio, tire.%cr.slip_ratio) < -0.9\n"
                "events: [{at: 0, over: 0.15 s, set: {%sinput.%cl.brake_torque: %.9g N*m, "
                "input.%cr.brake_torque: %.9g N*m}}]\n"
                "measures: {time: {time_to: body.speed <= 20 km/h, from: body.speed <= 40 km/h}}\n",
                axle, axle, in_neutral(conduct), axle, torque_nm, axle, torque_nm),
            nullptr);
        if (!stop)
            return NAN;
        const double rate = 0.566 / result_figure(stop, "time");
        *(isnan(rate) ? &locked : &held) = demand;
        best = fmax(best, rate);
        if (i == BISECTIONS - 1 && locked == 2 * likely_rate)
            return best_braking_rate(conduct, axle, locked);
    }
    return best;
}

static double find_adhesion(struct conduct *conduct, double braking_rate, double locked_rate)
{
    const struct vehicle_params *car = &conduct->car->params.vehicle;
    const double wheelbase_m = car->front.distance_m + car->rear.distance_m;
    const double front = car->rear.distance_m / wheelbase_m, rear = 1 - front,
                 transfer = car->cg_height_m / wheelbase_m;
    /* What the regulation allows for the rolling resistance of the unbraked axle. */
    const double front_rolling = car->driveline.given && car->driveline.driven != DRIVEN_REAR ? 0.015 : 0.010;
    const double rear_rolling = car->driveline.given && car->driveline.driven != DRIVEN_FRONT ? 0.015 : 0.010;

    const double front_rate = best_braking_rate(conduct, 'f', locked_rate);
    const double rear_rate = best_braking_rate(conduct, 'r', locked_rate / 2);
    const double front_adhesion = (front_rate - rear_rolling * rear) / (front + transfer * front_rate);
    const double rear_adhesion = (rear_rate - front_rolling * front) / (rear - transfer * rear_rate);
    return front_adhesion * (front + transfer * braking_rate) +
           rear_adhesion * (rear - transfer * braking_rate);
}

static void perform(struct conduct *conduct, const void *given)
{
    const char *scenario = full_stop(conduct, ((const struct adhesion_settings *)given)->speed_mps);
    double *found = conduct->figures_si;
    json_t *run = conduct->play(conduct, "stop", scenario, nullptr);
    if (!run)
        return;
    found[BRAKING_RATE] = 0.849 / result_figure(run, "time_45_to_15");
    found[DISTANCE] = result_figure(run, "distance");
    const json_t *locked = conduct->rehearse(conduct, scenario, nullptr);
    if (!locked)
        return;
    found[DISTANCE_WITHOUT_ECU] = result_figure(locked, "distance");
    const double locked_rate = 0.849 / result_figure(locked, "time_45_to_15");
    if (locked_rate > 0)
        found[ADHESION] =
            find_adhesion(conduct, isnan(found[BRAKING_RATE]) ? 0 : found[BRAKING_RATE], locked_rate);
    found[UTILISATION] = found[BRAKING_RATE] / found[ADHESION];
    if (!(found[ADHESION] > 0))
        result_object(conduct->result, VERDICT_INVALID,
                      "the road's adhesion could not be measured; is it level, and its friction above 0.05?");
    else if (isnan(found[UTILISATION]))
        result_object(run, VERDICT_FAIL, "the car never slowed to 15 km/h");
    else if (found[UTILISATION] < LEAST_UTILISATION)
        result_object(run, VERDICT_FAIL, "utilisation is %.1f %%, below the limit of %g %%",
                      100 * found[UTILISATION], 100 * LEAST_UTILISATION);
}

static bool has_even_friction(const struct plant_model *car, const void *, struct problem *problem)
{
    const struct road_params *road = &car->params.road;
    return (road->friction.left == road->friction.right && road->patches_count == 0 && road->grade == 0) ||
           problem_at_key(
               problem, "road",
               "adhesion is measured on a level road of one friction; write other stops as scenarios");
}

const struct procedure adhesion_utilisation = {
    .name = "adhesion_utilisation",
    .title = "adhesion utilisation, after UN R13-H annex 6",
    .settings = &adhesion_settings_table,
    .figures = figures,
    .figure_count = FIGURE_COUNT,
    .suits = has_even_friction,
    .perform = perform,
};
