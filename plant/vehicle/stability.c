/* Refuses a car that the step can't integrate. A mode x'' + c x' + k x = 0 is stable under semi-implicit
 * Euler while h^2 k + 2 h c < 4. Each mode here is bounded from above, and the limit leaves room for load
 * transfer. */
#include "plant/signal/unit.h"
#include "plant/tire/forces.h"
#include "plant/vehicle/vehicle.h"

constexpr double STABLE_LIMIT = 3.0;
constexpr double MOST_COMPLIANCE_GAIN = 0.7;
/* in static loads; it bounds the stiffness too, as the exponent is below 1 */
constexpr double PROGRESSIVE_TIRE_LOAD = 4.0;

struct mode {
    const char *key, *motion, *remedy;
    double stiffness_ps2, damping_ps;
};

static bool check_mode(struct mode mode, double step_s, struct problem *problem)
{
    const double k = mode.stiffness_ps2, c = mode.damping_ps;
    if (step_s * (step_s * k + 2 * c) < STABLE_LIMIT)
        return true;
    const double longest_s = STABLE_LIMIT / (c + sqrt(c * c + STABLE_LIMIT * k));
    return problem_at_key(problem, mode.key,
                          "%s is too fast for a step of %g ms; %s, or set \"step\" to %.2g ms or less",
                          mode.motion, step_s * 1e3, mode.remedy, longest_s * 0.95e3);
}

static double greatest_of(const struct param_curve *curve)
{
    double greatest = 0;
    for (size_t i = 0; i < curve->count; i++)
        greatest = fmax(greatest, curve->y[i]);
    return greatest;
}

/* Tires are dampers, at their stiffest at walking pace. */
static bool check_body(const struct vehicle_params *params, double step_s, const struct vehicle *vehicle,
                       const struct tire_forces *tires, struct problem *problem)
{
    const lanes along = tires->slip_stiffness_n / WALKING_PACE_MPS,
                across = tires->cornering_stiffness_nprad / WALKING_PACE_MPS;
    const lanes x = vehicle->wheels.x_m, y = vehicle->wheels.y_m;
    const struct vehicle_suspension *s = &vehicle->suspension;
    const double height2 = params->cg_height_m * params->cg_height_m;
    const double surge = lanes_sum(along) * vehicle->per_mass_kg,
                 sway = lanes_sum(across) * vehicle->per_mass_kg;
    const struct mode modes[] = {
        {"mass", "the car's motion on its tires", "raise the mass or soften the tires", 0, fmax(surge, sway)},
        {"yaw_inertia", "yaw", "raise the inertia or soften the tires", 0,
         lanes_sum(across * x * x + along * y * y) * vehicle->per_yaw_inertia},
        {"roll_inertia", "roll", "raise the inertia or soften the tires", 0,
         sway + lanes_sum(across) * height2 * s->per_roll_inertia},
        {"pitch_inertia", "pitch", "raise the inertia or soften the tires", 0,
         surge + lanes_sum(along) * height2 * s->per_pitch_inertia},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (!check_mode(modes[i], step_s, problem))
            return false;
    return true;
}

static bool check_hop(const struct axle_params *axle, int wheel, double step_s, const struct vehicle *vehicle,
                      const struct tire_forces *tires, struct problem *problem)
{
    const struct vehicle_suspension *s = &vehicle->suspension;
    const double x = s->sprung_x_m[wheel], y = vehicle->wheels.y_m[wheel],
                 per_wheel_kg = 1 / s->unsprung_kg[wheel];
    const double twist = s->twist_share[wheel] * y, per_twist_inertia = s->twist_gain / step_s;
    const double per_corner_kg =
        per_wheel_kg + 4 * fmax(s->per_sprung_kg + x * x * s->per_pitch_inertia,
                                y * y * s->per_roll_inertia + twist * twist * per_twist_inertia);
    const double spring = s->spring_npm[wheel] + s->stop_npm[wheel] +
                          greatest_of(&axle->suspension.anti_roll_nmprad) / (2 * y * y);
    const double damper =
        fmax(s->bump_damping_nspm[wheel], s->rebound_damping_nspm[wheel]) +
        s->scrub[wheel] * s->scrub[wheel] * tires->cornering_stiffness_nprad[wheel] / WALKING_PACE_MPS;
    const double tire = s->tire_npm[wheel] * (s->has_progressive_tire ? PROGRESSIVE_TIRE_LOAD : 1);
    return check_mode(
        (struct mode){
            wheel == WHEEL_FL ? "front.suspension" : "rear.suspension", "wheel hop",
            "raise \"unsprung_mass\", or lower the damping or the stiffness of tire, spring, bar or stops",
            spring * per_corner_kg + tire * per_wheel_kg,
            damper * per_corner_kg + s->tire_damping_nspm[wheel] * per_wheel_kg},
        step_s, problem);
}

/* A wheel steers by the force of the step before, which settles only if the loop's gain is below 1. */
static bool check_compliance(int wheel, const struct vehicle *vehicle, const struct tire_forces *tires,
                             struct problem *problem)
{
    const double most_radpn = MOST_COMPLIANCE_GAIN / tires->cornering_stiffness_nprad[wheel];
    return fabs(vehicle->wheels.compliance_radpn[wheel]) < most_radpn ||
           problem_at_key(problem, wheel == WHEEL_FL ? "front.compliance_steer" : "rear.compliance_steer",
                          "the wheel would shimmy on this tire; keep it within %.2g deg/kN",
                          most_radpn * 1e3 / RAD_PER_DEG);
}

/* Springs and bars in series with the tires must hold up the leaning body. */
static bool check_upright(const struct vehicle_params *params, const struct vehicle *vehicle,
                          struct problem *problem)
{
    const struct vehicle_suspension *s = &vehicle->suspension;
    const double stiffness = lanes_sum(vehicle_roll_stiffness_nmprad(params, vehicle)),
                 lean = lanes_sum(s->preload_n * s->lean_arm_m);
    return stiffness > lean ||
           problem_at_key(
               problem, "cg_height",
               "the body would fall over at rest: its weight leans with %.0f N*m/rad, and the suspension "
               "holds %.0f N*m/rad; lower it, or stiffen springs or bars",
               lean, stiffness);
}

bool stability_check(const struct vehicle_params *params, double step_s, const struct vehicle *vehicle,
                     struct problem *problem)
{
    const struct tire_contact contact = vehicle_static_contact(vehicle);
    struct tire_forces tires;
    tire_forces_of(&vehicle->tires, &contact, &tires);
    if (!check_body(params, step_s, vehicle, &tires, problem) ||
        !check_compliance(WHEEL_FL, vehicle, &tires, problem) ||
        !check_compliance(WHEEL_RL, vehicle, &tires, problem))
        return false;
    return params->model == VEHICLE_PLANAR ||
           (check_hop(&params->front, WHEEL_FL, step_s, vehicle, &tires, problem) &&
            check_hop(&params->rear, WHEEL_RL, step_s, vehicle, &tires, problem) &&
            check_upright(params, vehicle, problem));
}
