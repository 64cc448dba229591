#include "io/api/core/instance.h"

#include "io/api/core/packing.h"
#include "plant/signal/unit.h"

#include <string.h>

constexpr double LARGEST = 1e9;

static void bind_tire(struct lone_tire *tire, struct signal_table *table)
{
    struct tire_point *in = &tire->point;
    struct tire_point_forces *out = &tire->forces;
    /* clang-format off */
#define IN(label, member, si, low, high, text) \
    {.name = (label), .value = &(member), .unit = (si), .flags = SIGNAL_INPUT, .min = (low), .max = (high), .meaning = (text)}
#define OUT(label, member, si, text) \
    {.name = (label), .value = &(member), .unit = (si), .min = -INFINITY, .max = INFINITY, .meaning = (text)}
    const struct signal signals[] = {
        IN("input.fz", in->fz_n, "N", 0, LARGEST, "load; starts at the nominal load"),
        IN("input.slip_ratio", in->kappa, "", -LARGEST, LARGEST, "(spin R - Vx)/abs(Vx)"),
        IN("input.slip_angle", in->alpha_rad, "rad", -PI / 2, PI / 2, "atan(Vy/abs(Vx))"),
        IN("input.camber", in->camber_rad, "rad", -PI / 2, PI / 2, "inclination; positive is top to the right"),
        IN("input.vx", in->vx_mps, "m/s", -1e3, 1e3, "velocity of the wheel's centre, along the wheel"),
        IN("input.friction", in->friction, "", 0, 5, "scales the tire's own friction; starts at 1"),
        IN("input.mirrored", tire->mirrored, "", 0, 1, "1 for a tire on the side opposite to the one that its data describe"),
        OUT("tire.fx", out->fx_n, "N", "force along the wheel"),
        OUT("tire.fy", out->fy_n, "N", "force to the wheel's left"),
        OUT("tire.mz", out->mz_nm, "N*m", "aligning moment"),
        OUT("tire.mx", out->mx_nm, "N*m", "overturning moment"),
        OUT("tire.my", out->my_nm, "N*m", "rolling resistance; negative when rolling forwards"),
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal_add(table, signals[i]);
}

static void evaluate_tire(struct lone_tire *tire)
{
    tire->set.mirror = lanes_all(tire->mirrored >= 0.5 ? -1 : 1);
    tire_evaluate(&tire->set, &tire->point, 1, &tire->forces, nullptr);
}

/* A number outside its limits stands for an effect that the file leaves out, and the step is the caller's
 * unit of time. Neither is offered. */
static bool bind_parameter(void *variables, const char *path, const struct param *row, void *member)
{
    struct signal_table *table = variables;
    double *value = member;
    if (row->kind != PARAM_NUMBER || !(*value >= row->min && *value <= row->max) || strcmp(path, "step") == 0)
        return true;
    const bool fixed = strncmp(path, "start.", strlen("start.")) == 0 || strstr(path, "sensors.seed");
    signal_add(table, (struct signal){.name = arena_printf(table->arena, "%s", path),
                                      .meaning = row->meaning,
                                      .unit = strcmp(row->unit, "%") == 0 ? "" : row->unit,
                                      .value = value,
                                      .flags = VARIABLE_PARAMETER | (fixed ? VARIABLE_FIXED : 0),
                                      .min = row->min,
                                      .max = row->max});
    return true;
}

static void bind_variables(struct instance *instance)
{
    struct signal_table *table = &instance->variables;
    struct subject *subject = &instance->subject;
    signal_add(table, (struct signal){.name = "time",
                                      .meaning = "simulated time",
                                      .unit = "s",
                                      .value = &instance->state.time_s,
                                      .flags = VARIABLE_TIME,
                                      .min = -INFINITY,
                                      .max = INFINITY});
    if (subject->is_tire)
        bind_tire(&instance->tire, table);
    else
        plant_signals_bind(&instance->car, &instance->state.in, &instance->state.plant, table);
    instance->first_parameter = table->count;

    if (subject->is_tire) {
        const struct tire_model_params own = tire_model_params(&subject->tire);
        params_visit(own.table, own.params, bind_parameter, table);
    } else {
        /* A start or a road that the file leaves out still has numbers to set. */
        subject->car.start.given = subject->car.road.given = subject->car.road.friction.given = true;
        params_visit(&plant_params_table, &subject->car, bind_parameter, table);
    }
}

struct instance *instance_create(struct arena *arena, const struct subject *subject, struct problem *problem)
{
    struct instance *instance = ARENA_NEW(arena, struct instance, 1);
    instance->variables.arena = arena;
    instance->subject = *subject;
    instance->step_s = subject->is_tire ? 0 : subject->car.step_s;
    if (!instance_restart(instance)) {
        *problem = instance->problem;
        return nullptr;
    }
    bind_variables(instance);
    const struct packed packed = subject_pack(arena, &instance->subject);
    instance->fingerprint = checksum_of(packed.numbers, packed.count * sizeof *packed.numbers);
    return instance;
}

static bool derive_car(struct instance *instance)
{
    struct problem *problem = &instance->problem;
    if (!plant_model_derive(&instance->subject.car, &instance->car, problem))
        return *problem->key && problem_prefix(problem, "%s: ", problem->key);
    struct plant_inputs start_values;
    if (instance->state.steps == 0)
        plant_start(&instance->car, &start_values, &instance->state.plant);
    return true;
}

bool instance_derive(struct instance *instance)
{
    instance->parameters_changed =
        !(instance->subject.is_tire
              ? tire_set_derive_alone(&instance->subject.tire, &instance->tire.set, &instance->problem)
              : derive_car(instance));
    return !instance->parameters_changed;
}

bool instance_restart(struct instance *instance)
{
    memset(&instance->state, 0, sizeof instance->state);
    if (instance->subject.is_tire) {
        instance->tire.point = (struct tire_point){.fz_n = tire_nominal_load_n(&instance->subject.tire),
                                                   .vx_mps = TIRE_USUAL_SPEED_MPS,
                                                   .friction = 1};
        instance->tire.mirrored = 0;
    } else {
        plant_inputs_reset(&instance->state.in);
    }
    return instance_derive(instance);
}

const struct signal *instance_variable(struct instance *instance, size_t number)
{
    if (number < instance->variables.count)
        return instance->variables.signals[number];
    problem_set(&instance->problem, "there is no variable with the number %td", (ptrdiff_t)number);
    return nullptr;
}

bool instance_set_any(struct instance *instance, size_t number, double value)
{
    struct problem *problem = &instance->problem;
    const struct signal *variable = instance_variable(instance, number);
    if (!variable)
        return false;
    if (!(variable->flags & (SIGNAL_INPUT | VARIABLE_PARAMETER)))
        return problem_set(problem, "%s is an output; only inputs and parameters can be set", variable->name);
    /* Some importers write every parameter at every step. */
    if (value == *variable->value)
        return true;
    if (!isfinite(value))
        return problem_set(problem, "%s must be a finite number, not %g", variable->name, value);
    if (value < variable->min || value > variable->max)
        return problem_set(problem, "%s must be from %g to %g%s%s, not %g", variable->name, variable->min,
                           variable->max, *variable->unit ? " " : "", variable->unit, value);
    if ((variable->flags & VARIABLE_FIXED) && instance->state.steps > 0)
        return problem_set(problem, "%s acts only at the start; reset first", variable->name);
    *variable->value = value;
    instance->parameters_changed = true;
    return true;
}

bool instance_get_any(struct instance *instance, size_t number, double *value)
{
    const struct signal *variable = instance_variable(instance, number);
    if (!variable)
        return false;
    if (!(variable->flags & NOT_AN_OUTPUT)) {
        if (instance->parameters_changed && !instance_derive(instance))
            return false;
        if (instance->subject.is_tire)
            evaluate_tire(&instance->tire);
    }
    *value = *variable->value;
    return true;
}

bool instance_explain_condition(struct instance *instance)
{
    if (instance->state.plant.condition == PLANT_ROLLED_OVER)
        return problem_set(&instance->problem, "the car rolled over at %g s", instance->state.time_s);
    return problem_set(&instance->problem,
                       "the car's state diverged at %g s; check the inputs' units, or shorten the step",
                       instance->state.time_s);
}
