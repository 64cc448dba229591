/* Slip, tire forces and wheel spin, sound down to rest. docs/vehicles.md derives the scheme. */
#pragma once

#include "plant/step/step.h"
#include "plant/tire/forces.h"

constexpr double STANDSTILL_LENGTH_M = 0.2;
constexpr double STANDSTILL_DAMPING_S = 0.02;
constexpr double SECANT_SLIP = 0.005; /* within it the secant stiffness blends into the initial slope */
constexpr double MOST_HELD_GRIPS = 2.0;

struct slip {
    lanes standstill;    /* 1 at rest, 0 from walking pace */
    lanes kappa_per_mps; /* the slip ratio's response, within this step, to the wheel's speed */
};

/* The carcass is a spring and a damper in series with the slip: length * held' + |V| * slip = sliding speed,
 * with slip = held + damping * held'. Stepped backward, it stays finite at V = 0, and is plain slip where
 * length and damping are 0. A relaxation length shortens as the tire saturates, as a real one does;
 * otherwise a locked wheel would store a deflection that no tire has. */
LANES_INLINE struct slip slip_advance(struct step *step, lanes vx_mps, lanes vy_mps,
                                      struct tire_contact *contact)
{
    const struct vehicle *vehicle = step->vehicle;
    struct tire_state *tire = &step->state->tire;
    const lanes speed_mps = lanes_abs(vx_mps);
    const lanes slow = lanes_positive(1 - vx_mps * vx_mps * (1 / (WALKING_PACE_MPS * WALKING_PACE_MPS)));
    lanes standstill = {}, length_x_m = {}, length_y_m = {}, horizon_s = lanes_all(step->h_s);
    if (lanes_any(LANES_TEST(slow, >, 0))) {
        standstill = slow * slow;
        length_x_m = length_y_m = STANDSTILL_LENGTH_M * standstill;
        horizon_s += STANDSTILL_DAMPING_S * standstill;
    }
    if (vehicle->wheels.relaxes) {
        const lanes share = 1 / (1 + tire->saturation);
        length_x_m = lanes_max(length_x_m, share * vehicle->tires.relaxation_x_m);
        length_y_m = lanes_max(length_y_m, share * vehicle->tires.relaxation_y_m);
    }
    const lanes per_x_m = 1 / (length_x_m + horizon_s * speed_mps);
    const lanes per_y_m = vehicle->wheels.relaxes ? 1 / (length_y_m + horizon_s * speed_mps) : per_x_m;
    const lanes sliding_mps = step->state->wheel.spin_radps * vehicle->wheels.rolling_radius_m - vx_mps;
    const lanes excess_x_mps = sliding_mps - speed_mps * tire->held_kappa,
                excess_y_mps = vy_mps - speed_mps * tire->held_tan_alpha;

    contact->kappa = tire->held_kappa + (horizon_s * excess_x_mps) * per_x_m;
    contact->tan_alpha = tire->held_tan_alpha + (horizon_s * excess_y_mps) * per_y_m;
    contact->vx_mps = vx_mps;
    contact->rolling = 1 - standstill;
    tire->held_kappa += (step->h_s * excess_x_mps) * per_x_m;
    tire->held_tan_alpha += (step->h_s * excess_y_mps) * per_y_m;
    return (struct slip){standstill, horizon_s * per_x_m};
}

/* Near rest, a tire that slides stores no more deflection. */
LANES_INLINE void deflection_limit(struct step *step, lanes standstill, const struct tire_forces *forces)
{
    struct tire_state *tire = &step->state->tire;
    const bool is_slow = lanes_any(LANES_TEST(standstill, >, 0));
    if (!is_slow && !step->vehicle->wheels.relaxes)
        return;
    /* The newton added to each keeps a lifted tire, whose stiffness and grip are 0, from winding up. */
    const lanes x_n = (forces->slip_stiffness_n + 1) * tire->held_kappa,
                y_n = (forces->cornering_stiffness_nprad + 1) * tire->held_tan_alpha;
    tire->saturation = (x_n * x_n + y_n * y_n) / (forces->grip_n * forces->grip_n + 1e-3);
    if (is_slow) {
        const lanes keep = MOST_HELD_GRIPS /
                           lanes_max(lanes_all(MOST_HELD_GRIPS), standstill * lanes_sqrt(tire->saturation));
        tire->held_kappa *= keep;
        tire->held_tan_alpha *= keep;
    }
}

/* Linearly implicit: the force's response to the wheel's own change of speed counts as inertia. Brake and
 * rolling resistance are friction that sticks at 0. Gives the force that the road really took. */
LANES_INLINE lanes spin_advance(struct step *step, const struct tire_contact *contact, lanes kappa_per_mps,
                                const struct tire_forces *forces)
{
    const struct vehicle_wheels *wheels = &step->vehicle->wheels;
    struct wheel_state *wheel = &step->state->wheel;
    const lanes per_slip = 1 / (lanes_abs(contact->kappa) + SECANT_SLIP);
    const lanes force_per_radps = (lanes_abs(forces->fx_n) + SECANT_SLIP * forces->slip_stiffness_n) *
                                  (per_slip * (kappa_per_mps * wheels->rolling_radius_m));
    const lanes radps_per_nm =
        step->h_s / (wheels->inertia_kgm2 + (step->h_s * wheels->torque_arm_m) * force_per_radps);
    const lanes resistance_arm_m =
        wheels->resistance_arm_m + wheels->standstill_arm_m * (1 - contact->rolling);
    const lanes friction_nm =
        wheel->brake_torque_nm + resistance_arm_m * contact->fz_n + lanes_abs(forces->my_nm);
    const lanes before_radps = wheel->spin_radps;
    const lanes free_radps =
        before_radps + radps_per_nm * (wheel->drive_torque_nm - wheels->torque_arm_m * forces->fx_n);
    wheel->spin_radps = free_radps - lanes_within(free_radps, radps_per_nm * friction_nm);
    return lanes_within(forces->fx_n + force_per_radps * (wheel->spin_radps - before_radps),
                        lanes_max(forces->grip_n, lanes_abs(forces->fx_n)));
}

LANES_INLINE void wheels_advance(struct step *step)
{
    const struct vehicle_wheels *wheels = &step->vehicle->wheels;
    const struct body_state *body = &step->state->body;
    struct tire_state *tire = &step->state->tire;
    const lanes sin = lanes_sin_acute(step->state->wheel.steer_rad),
                cos = lanes_cos_acute(step->state->wheel.steer_rad);
    const lanes vx_mps = (body->vx_mps + step->patch_vx_mps) - body->yaw_rate_radps * wheels->y_m;
    const lanes vy_mps = (body->vy_mps + step->patch_vy_mps) + body->yaw_rate_radps * wheels->x_m;

    struct tire_contact contact;
    struct tire_forces forces;
    contact.fz_n = tire->fz_n;
    contact.friction = step->state->road.friction;
    contact.sin_camber =
        step->inclination_rad * (1 - step->inclination_rad * step->inclination_rad * (1.0 / 6));
    const struct slip slip =
        slip_advance(step, vx_mps * cos + vy_mps * sin, vy_mps * cos - vx_mps * sin, &contact);
    tire_forces_of(&step->vehicle->tires, &contact, &forces);
    const lanes fx_n = spin_advance(step, &contact, slip.kappa_per_mps, &forces);
    step->fx_n = fx_n * cos - forces.fy_n * sin;
    step->fy_n = fx_n * sin + forces.fy_n * cos;
    step->mx_nm = forces.mx_nm;

    deflection_limit(step, slip.standstill, &forces);
    tire->fx_n = fx_n;
    tire->fy_n = forces.fy_n;
    tire->mz_nm = forces.mz_nm;
    tire->slip_ratio = contact.kappa;
    tire->slip_angle_rad = lanes_atan_ratio_often_small(contact.tan_alpha, lanes_all(1));
}
