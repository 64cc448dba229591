/* A vehicle ahead on the car's own line, and the range sensor that sees it. */
#pragma once

#include "plant/base/state_list.h"
#include "plant/signal/table.h"

constexpr double LEAD_SENSOR_REACH_M = 250.0;

struct lead_start {
    bool present;
    double range_m, speed_mps;
};

struct lead {
    const double *own_speed_mps;
    struct lead_state {
        double speed_mps, range_m;
        double sensed, sensed_range_m, sensed_rate_mps;
    } *state;
};

/* Adds the signals `lead.*` and the sensor's. */
void lead_bind(struct lead *lead, struct signal_table *signals, struct state_list *state);
void lead_start(const struct lead *lead, struct lead_start start);
void lead_advance(const struct lead *lead, double step_s);
