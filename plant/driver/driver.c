#include "plant/driver/driver.h"

#include "plant/base/clamp.h"
#include "plant/base/lanes.h"
#include "plant/base/portable_math.h"
#include "plant/signal/unit.h"

#include <math.h>

constexpr double GLANCE_PERIOD_S = 0.01;
constexpr double SPEED_GAIN_PS = 2;
constexpr double SPEED_INTEGRAL_GAIN_PS2 = 1;
constexpr double FULL_THROTTLE_MPS2 = 3;
constexpr double FULL_PEDAL_MPS2 = 10;
constexpr double STEERING_LEAD_S = 0.15; /* about a car's lag from steering to path curvature */
constexpr double YAW_DAMPING = 0.8;
constexpr double YAW_INTEGRAL_GAIN_PS = 1.5;
constexpr double LARGEST_TRIM_RAD = 0.15;
constexpr double FASTEST_STEERING_RADPS = 1000 * RAD_PER_DEG;
constexpr double LARGEST_ROAD_WHEEL_RAD = 0.6;
constexpr double SHORTEST_PREVIEW_M = 4;
constexpr double CRAWL_MPS = 1;

static struct signal_list pedal_or_torques(struct signal_table *signals, const char *pedal,
                                           const char *torque)
{
    struct signal_list list = {};
    if (signal_find(signals, pedal))
        *ARENA_APPEND(signals->arena, list.items, list.count) = signal_find(signals, pedal);
    else
        for (int wheel = 0; wheel < WHEEL_COUNT; wheel++)
            *ARENA_APPEND(signals->arena, list.items, list.count) =
                signal_find(signals, arena_printf(signals->arena, "input.%s.%s", wheel_names[wheel], torque));
    return list;
}

void driver_bind(struct driver *driver, struct car_outline car, double step_s, struct signal_table *signals,
                 struct state_list *state)
{
    *driver = (struct driver){
        .car = car,
        .step_s = step_s,
        .ticks_per_glance = (int64_t)fmax(1, round(GLANCE_PERIOD_S / step_s)),
        .x_m = signal_find(signals, "body.x")->value,
        .y_m = signal_find(signals, "body.y")->value,
        .yaw_rad = signal_find(signals, "body.yaw")->value,
        .vx_mps = signal_find(signals, "body.vx")->value,
        .vy_mps = signal_find(signals, "body.vy")->value,
        .yaw_rate_radps = signal_find(signals, "body.yaw_rate")->value,
        .steering = signal_find(signals, "input.steering_angle"),
        .drive = pedal_or_torques(signals, "input.throttle", "drive_torque"),
        .brake = pedal_or_torques(signals, "input.brake_pedal", "brake_torque"),
        .state = STATE_NEW(state, struct driver_state, 1),
    };
    signal_add(signals, (struct signal){"driver.speed",
                                        "the speed that the driver holds, if the run has `driver.speed`",
                                        "m/s", &driver->state->target_speed_mps, SIGNAL_INPUT, .max = 200});
    signal_add(signals,
               (struct signal){"driver.path_error", "distance of the CG to the left of the driver's path",
                               "m", .value = &driver->state->path_error_m});
    signal_add(signals, (struct signal){"driver.path_distance", "progress along the driver's path", "m",
                                        .value = &driver->state->path_along_m});
}

enum driver_control driver_control_of(const struct driver *driver, const struct signal *input)
{
    if (input == driver->steering)
        return DRIVER_STEERING;
    return signal_list_has(driver->drive, input) || signal_list_has(driver->brake, input)
               ? DRIVER_PEDALS
               : DRIVER_CONTROL_COUNT;
}

void driver_start(const struct driver *driver)
{
    const double speed_mps = fmax(0, *driver->vx_mps);
    *driver->state = (struct driver_state){.target_speed_mps = speed_mps, .last_target_mps = NAN};
}

static void press(const struct driver *driver, struct signal_list inputs, double demand_mps2,
                  double full_mps2)
{
    const double torque_nm = demand_mps2 * driver->car.mass_kg * driver->car.wheel_radius_m / WHEEL_COUNT;
    for (size_t i = 0; i < inputs.count; i++)
        signal_write(inputs.items[i], inputs.count == 1 ? demand_mps2 / full_mps2 : torque_nm);
}

static void accelerate(const struct driver *driver, double demand_mps2)
{
    press(driver, driver->drive, clamp(demand_mps2, 0, FULL_THROTTLE_MPS2), FULL_THROTTLE_MPS2);
    press(driver, driver->brake, clamp(-demand_mps2, 0, FULL_PEDAL_MPS2), FULL_PEDAL_MPS2);
}

void driver_yield(const struct driver *driver, enum driver_control control, bool taken)
{
    if (control == DRIVER_PEDALS && taken && driver->state->overrides[control] == 0)
        accelerate(driver, 0);
    driver->state->overrides[control] += taken ? 1 : -1;
    driver->state->last_target_mps = NAN;
}

static void hold_speed(const struct driver *driver, double period_s)
{
    struct driver_state *state = driver->state;
    const double error_mps = state->target_speed_mps - *driver->vx_mps;
    const double slope_mps2 = (state->target_speed_mps - state->last_target_mps) / period_s;
    state->last_target_mps = state->target_speed_mps;
    /* A step in the target is no slope to anticipate. */
    const double demand_mps2 = (fabs(slope_mps2) <= FULL_PEDAL_MPS2 ? slope_mps2 : 0) +
                               SPEED_GAIN_PS * error_mps + state->speed_integral_mps2;
    if (demand_mps2 > -FULL_PEDAL_MPS2 && demand_mps2 < FULL_THROTTLE_MPS2 && fabs(error_mps) < 2)
        state->speed_integral_mps2 += SPEED_INTEGRAL_GAIN_PS2 * error_mps * period_s;

    const bool parks = state->target_speed_mps == 0 && *driver->vx_mps < CRAWL_MPS / 2;
    if (parks)
        state->speed_integral_mps2 = 0;
    accelerate(driver, parks ? -FULL_PEDAL_MPS2 / 3 : demand_mps2);
}

/* Moves the car's place on the path along with it, and gives the path's direction there. */
static struct path_bend locate(const struct driver *driver, const struct path *path, double span_m)
{
    struct driver_state *state = driver->state;
    const struct path_point foot = path_at(path, state->path_along_m);
    const double dx_m = *driver->x_m - foot.x_m, dy_m = *driver->y_m - foot.y_m;
    const struct path_bend before = path_bend_at(path, state->path_along_m, span_m);
    state->path_along_m += dx_m * before.direction_x + dy_m * before.direction_y;
    state->path_error_m = dy_m * before.direction_x - dx_m * before.direction_y;
    return path_bend_at(path, state->path_along_m, span_m);
}

/* The path's own curvature a little ahead, plus the arc that removes the error within the preview. */
static double wanted_curvature_pm(const struct driver *driver, const struct driver_task *task,
                                  double speed_mps)
{
    const double preview_m = fmax(SHORTEST_PREVIEW_M, speed_mps * task->preview_s), span_m = preview_m / 4;
    const struct path_bend here = locate(driver, &task->path, span_m);
    const struct path_bend ahead =
        path_bend_at(&task->path, driver->state->path_along_m + speed_mps * STEERING_LEAD_S, span_m);
    const double sine = portable_sin(*driver->yaw_rad), cosine = portable_cos(*driver->yaw_rad);
    const double sideways_mps = (*driver->vx_mps * sine + *driver->vy_mps * cosine) * here.direction_x -
                                (*driver->vx_mps * cosine - *driver->vy_mps * sine) * here.direction_y;
    const double error_ahead_m = clamp(driver->state->path_error_m, -preview_m / 2, preview_m / 2) +
                                 preview_m * sideways_mps / speed_mps;
    return ahead.curvature_pm - 2 * error_ahead_m / (preview_m * preview_m);
}

static void follow_path(const struct driver *driver, const struct driver_task *task, double period_s)
{
    struct driver_state *state = driver->state;
    const struct car_outline *car = &driver->car;
    const double speed_mps = fmax(*driver->vx_mps, CRAWL_MPS);
    const double curvature_pm = wanted_curvature_pm(driver, task, speed_mps);
    state->steering_step_rad = 0;
    if (state->overrides[DRIVER_STEERING] || *driver->vx_mps < CRAWL_MPS)
        return;

    const double rad_per_curvature =
        car->wheelbase_m + fmax(0, car->understeer_radpmps2) * speed_mps * speed_mps;
    const double shortfall_rad = rad_per_curvature * (curvature_pm - *driver->yaw_rate_radps / speed_mps);
    state->steering_integral_rad =
        clamp(state->steering_integral_rad + YAW_INTEGRAL_GAIN_PS * shortfall_rad * period_s,
              -LARGEST_TRIM_RAD, LARGEST_TRIM_RAD);
    const double road_wheel_rad =
        rad_per_curvature * curvature_pm + YAW_DAMPING * shortfall_rad + state->steering_integral_rad;
    const double turn_rad =
        car->steering_ratio * clamp(road_wheel_rad, -LARGEST_ROAD_WHEEL_RAD, LARGEST_ROAD_WHEEL_RAD) -
        *driver->steering->value;
    state->steering_step_rad =
        clamp(turn_rad / period_s, -FASTEST_STEERING_RADPS, FASTEST_STEERING_RADPS) * driver->step_s;
}

void driver_act(const struct driver *driver, const struct driver_task *task)
{
    struct driver_state *state = driver->state;
    if (state->ticks_to_glance <= 0) {
        const double period_s = (double)driver->ticks_per_glance * driver->step_s;
        state->ticks_to_glance = driver->ticks_per_glance;
        if (task->works[DRIVER_PEDALS] && !state->overrides[DRIVER_PEDALS])
            hold_speed(driver, period_s);
        if (task->works[DRIVER_STEERING])
            follow_path(driver, task, period_s);
    }
    state->ticks_to_glance--;
    if (task->works[DRIVER_STEERING] && !state->overrides[DRIVER_STEERING])
        signal_write(driver->steering, *driver->steering->value + state->steering_step_rad);
}
