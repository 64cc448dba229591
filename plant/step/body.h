/* The motion of the whole car's centre of gravity in the road's plane, which both models share. */
#pragma once

#include "plant/step/step.h"

constexpr double SIDESLIP_LEAST_SPEED_MPS = 0.5;

LANES_INLINE void air_update(struct step *step)
{
    const struct aero_params *aero = &step->params->aero;
    const struct body_state *body = &step->state->body;
    if (!aero->given)
        return;
    const struct wind_params *wind = &step->model->params.road.wind;
    const double wind_x = wind->x_mps + step->in->wind_x_mps, wind_y = wind->y_mps + step->in->wind_y_mps;
    const double ux = body->vx_mps - (wind_x * body->cos_yaw + wind_y * body->sin_yaw);
    const double uy = body->vy_mps + body->yaw_rate_radps * aero->side_center_m -
                      (wind_y * body->cos_yaw - wind_x * body->sin_yaw);
    const double flux_kgpm2s = aero->air_density_kgpm3 / 2 * sqrt(ux * ux + uy * uy);
    step->air_fx_n = -flux_kgpm2s * (aero->drag_area_m2 * ux);
    step->air_fy_n = -flux_kgpm2s * (aero->side_area_m2 * uy);
    step->air_mz_nm = step->air_fy_n * aero->side_center_m;
    step->downforce_n = step->vehicle->wheels.downforce_kgpm * (ux * ux);
}

/* The planar model's loads. What one axle can't shift sideways, because its inner wheel is unloaded, the
 * other takes. */
LANES_INLINE void loads_shift(struct step *step)
{
    const struct vehicle *vehicle = step->vehicle;
    const struct body_state *body = &step->state->body;
    const lanes still_n = lanes_positive(
        vehicle->wheels.carried_mass_kg * step->model->road.gravity_normal_mps2 + step->downforce_n);
    const lanes other_axle_n = {still_n[WHEEL_RL], still_n[WHEEL_RR], still_n[WHEEL_FL], still_n[WHEEL_FR]};
    const lanes mean_n =
        still_n + lanes_clamp(vehicle->planar.load_per_fx * body->tire_fx_n, -still_n, other_axle_n);
    lanes shift_n = vehicle->planar.load_per_fy * body->tire_fy_n;
    if (lanes_any(LANES_TEST(lanes_abs(shift_n), >, mean_n))) {
        const lanes y_m = vehicle->wheels.y_m, excess_nm = (shift_n - lanes_within(shift_n, mean_n)) * y_m;
        const lanes taken_nm = {excess_nm[WHEEL_RL], excess_nm[WHEEL_RR], excess_nm[WHEEL_FL],
                                excess_nm[WHEEL_FR]};
        shift_n = lanes_within(shift_n + taken_nm / y_m, mean_n);
    }
    step->state->tire.fz_n = mean_n + shift_n;
    step->inclination_rad = vehicle->wheels.inclination_rad;
}

/* The frame's turn is applied to the velocity as a rotation. The usual terms vy r and -vx r, stepped
 * forward, would feed a spinning car with energy. */
LANES_INLINE void body_advance(struct step *step)
{
    const struct vehicle *vehicle = step->vehicle;
    const struct road *road = &step->model->road;
    struct body_state *body = &step->state->body;
    const double h = step->h_s;
    const lanes moment_nm =
        vehicle->wheels.x_m * step->fy_n + (step->state->tire.mz_nm - vehicle->wheels.y_m * step->fx_n);
    body->tire_fx_n = lanes_sum(step->fx_n);
    body->tire_fy_n = lanes_sum(step->fy_n);
    body->ax_mps2 = step->felt_x_mps2 = (body->tire_fx_n + step->air_fx_n) * vehicle->per_mass_kg;
    body->ay_mps2 = step->felt_y_mps2 = (body->tire_fy_n + step->air_fy_n) * vehicle->per_mass_kg;
    step->yaw_radps2 = (lanes_sum(moment_nm) + step->air_mz_nm) * vehicle->per_yaw_inertia;
    if (road->slopes) {
        body->ax_mps2 += road->gravity_x_mps2 * body->cos_yaw + road->gravity_y_mps2 * body->sin_yaw;
        body->ay_mps2 += road->gravity_y_mps2 * body->cos_yaw - road->gravity_x_mps2 * body->sin_yaw;
    }

    const double turn = h * body->yaw_rate_radps, cos = 1 - turn * turn / 2,
                 sin = turn * (1 - turn * turn * (1.0 / 6));
    const double vx = (body->vx_mps * cos + body->vy_mps * sin) + h * body->ax_mps2;
    const double vy = (body->vy_mps * cos - body->vx_mps * sin) + h * body->ay_mps2;
    const double cos_yaw = body->cos_yaw * cos - body->sin_yaw * sin,
                 sin_yaw = body->sin_yaw * cos + body->cos_yaw * sin;
    const double to_unit = 1.5 - 0.5 * (cos_yaw * cos_yaw + sin_yaw * sin_yaw);
    body->vx_mps = vx;
    body->vy_mps = vy;
    body->yaw_rate_radps += h * step->yaw_radps2;
    body->yaw_rad += turn;
    body->cos_yaw = cos_yaw * to_unit;
    body->sin_yaw = sin_yaw * to_unit;
    body->x_m += h * (vx * cos_yaw - vy * sin_yaw);
    body->y_m += h * (vx * sin_yaw + vy * cos_yaw);
    body->speed_mps = sqrt(vx * vx + vy * vy);
    body->distance_m += h * body->speed_mps;
    body->sideslip_rad = body->speed_mps < SIDESLIP_LEAST_SPEED_MPS
                             ? 0
                             : lanes_atan_ratio_often_small(lanes_all(vy), lanes_all(fabs(vx)))[0];
    step->state->road.station_m += h * vx;
}
