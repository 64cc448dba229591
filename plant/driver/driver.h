/* A driver who holds a speed and follows a path. It sees the car's true motion and works its inputs. */
#pragma once

#include "plant/base/state_list.h"
#include "plant/driver/path.h"
#include "plant/figures.h"
#include "plant/signal/table.h"

#include <stdint.h>

enum driver_control { DRIVER_STEERING, DRIVER_PEDALS, DRIVER_CONTROL_COUNT };

struct driver_task {
    bool works[DRIVER_CONTROL_COUNT];
    struct path path;
    double preview_s;
};

struct driver {
    struct car_outline car;
    double step_s;
    int64_t ticks_per_glance;
    const double *x_m, *y_m, *yaw_rad, *vx_mps, *vy_mps, *yaw_rate_radps;
    struct signal *steering;
    struct signal_list drive, brake; /* the pedal where the car has one, else a torque at each wheel */
    struct driver_state {
        double target_speed_mps, path_error_m, path_along_m; /* signals */
        double last_target_mps, speed_integral_mps2, steering_integral_rad, steering_step_rad;
        int64_t ticks_to_glance;
        int32_t overrides[DRIVER_CONTROL_COUNT]; /* how many of a control's inputs events hold */
    } *state;
};

/* Adds the signals `driver.*`. */
void driver_bind(struct driver *driver, struct car_outline car, double step_s, struct signal_table *signals,
                 struct state_list *state);

/* DRIVER_CONTROL_COUNT if the input is none of the driver's. */
enum driver_control driver_control_of(const struct driver *driver, const struct signal *input);

void driver_start(const struct driver *driver);

/* An event takes one of a control's inputs, or gives it back. Without its pedals the driver lifts both feet.
 */
void driver_yield(const struct driver *driver, enum driver_control control, bool taken);

void driver_act(const struct driver *driver, const struct driver_task *task);
