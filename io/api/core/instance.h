/* A car or a lone tire that someone else's program steps: the one core of libvplant and of the FMUs.
 * It needs only plant/ and libc. An instance belongs to one thread at a time, and shares nothing with others.
 * A function that returns false has set instance->problem. */
#pragma once

#include "plant/plant.h"
#include "plant/tire/evaluate.h"

/* Beside the signal flags. */
constexpr unsigned VARIABLE_TIME = 1 << 16;
constexpr unsigned VARIABLE_PARAMETER = 1 << 17;
constexpr unsigned VARIABLE_FIXED = 1 << 18; /* a parameter that acts only at the start */
constexpr unsigned NOT_AN_OUTPUT = SIGNAL_INPUT | VARIABLE_TIME | VARIABLE_PARAMETER;

/* What an instance is made from. */
struct subject {
    bool is_tire;
    union {
        struct plant_params car;
        struct tire_params tire;
    };
};

struct lone_tire {
    struct tire_set set;
    struct tire_point point;
    double mirrored;
    struct tire_point_forces forces;
};

/* All that a snapshot holds, besides the parameters. */
struct instance_state {
    struct plant_inputs in;
    struct plant_state plant;
    int64_t steps;
    double start_time_s, time_s;
};

struct instance {
    struct signal_table variables; /* time, signals, then parameters; a variable's number is its index */
    size_t first_parameter;
    double step_s; /* 0 for a tire, which has no motion */
    bool parameters_changed;
    struct instance_state state;
    union {
        struct plant_model car;
        struct lone_tire tire;
    };
    struct subject subject;
    uint64_t fingerprint; /* of the subject as it was given */
    struct problem problem;
};

/* At time 0, and settled. It lives in `arena`, and the subject's series must live as long. nullptr on
 * failure. */
struct instance *instance_create(struct arena *arena, const struct subject *subject, struct problem *problem);

/* Puts changed parameters in force, all at once, since they may be valid only together. Before the first step
 * the car settles anew, which costs some thousands of steps. After a failure the change is still pending. */
bool instance_derive(struct instance *instance);

/* Back to time 0 and the inputs' start values, with the parameters as they are now. */
bool instance_restart(struct instance *instance);

/* nullptr if there is none with that number. */
const struct signal *instance_variable(struct instance *instance, size_t number);

/* The ways of instance_set and instance_get for all but a car's signals. */
bool instance_set_any(struct instance *instance, size_t number, double value);
bool instance_get_any(struct instance *instance, size_t number, double *value);

/* An input is held within its limits; a parameter outside them, or a value that is not finite, is refused. */
static inline bool instance_set(struct instance *instance, size_t number, double value)
{
    if (number >= instance->first_parameter || !isfinite(value) ||
        !(instance->variables.signals[number]->flags & SIGNAL_INPUT))
        return instance_set_any(instance, number, value);
    signal_write(instance->variables.signals[number], value);
    return true;
}

static inline bool instance_get(struct instance *instance, size_t number, double *value)
{
    if (number >= instance->first_parameter || instance->parameters_changed || instance->subject.is_tire)
        return instance_get_any(instance, number, value);
    *value = *instance->variables.signals[number]->value;
    return true;
}

/* Sets the problem for a car that is no longer sound, and returns false. */
bool instance_explain_condition(struct instance *instance);

/* For a car. False also once it has rolled over or diverged, where its time stops. Never allocates. */
static inline bool instance_step(struct instance *instance, int64_t count)
{
    struct instance_state *state = &instance->state;
    if (instance->parameters_changed && !instance_derive(instance))
        return false;
    for (; count > 0 && state->plant.condition == PLANT_SOUND; count--, state->steps++)
        plant_step(&instance->car, &state->in, &state->plant);
    state->time_s = state->start_time_s + (double)state->steps * instance->step_s;
    return state->plant.condition == PLANT_SOUND || instance_explain_condition(instance);
}
