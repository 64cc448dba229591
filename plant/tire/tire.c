#include "plant/tire/tire.h"

#include <string.h>

const char *const tire_model_names[] = {"dugoff", "dugoff_exponential", "magic_simple", "tir", "table",
                                        nullptr};
const char *const tire_side_names[] = {"left", "right", nullptr};

PARAM_TABLE(tire_params, TIRE_PARAMS);

struct tire_model_params tire_model_params(struct tire_params *tire)
{
    const struct tire_model_params models[] = {
        [TIRE_DUGOFF] = {&dugoff_params_table, &tire->dugoff},
        [TIRE_EXPONENTIAL] = {&exponential_params_table, &tire->exponential},
        [TIRE_MAGIC_SIMPLE] = {&magic_simple_params_table, &tire->simple},
        [TIRE_MAGIC_FORMULA] = {&magic_formula_params_table, &tire->formula},
        [TIRE_TABLE] = {&lookup_params_table, &tire->table},
    };
    return models[tire->model];
}

void tire_params_start(struct tire_params *tire, enum tire_model model)
{
    *tire = (struct tire_params){.given = true, .model = (int)model};
    const struct tire_model_params own = tire_model_params(tire);
    params_default(own.table, own.params);
    *(bool *)own.params = true; /* `given` comes first in every parameter struct */
}

double tire_nominal_load_n(const struct tire_params *tire)
{
    if (tire->model == TIRE_MAGIC_FORMULA)
        return tire->formula.FNOMIN * tire->formula.LFZO;
    if (tire->model == TIRE_MAGIC_SIMPLE)
        return tire->simple.reference_load_n;
    if (tire->model == TIRE_TABLE && tire->table.loads_n.count)
        return tire->table.loads_n.values[(tire->table.loads_n.count - 1) / 2];
    if (tire->model == TIRE_EXPONENTIAL && tire->exponential.static_load_n > 0)
        return tire->exponential.static_load_n;
    return 4000;
}

static bool check(const struct tire_params *tire, double static_load_n, struct problem *problem)
{
    if (tire->model == TIRE_MAGIC_FORMULA && !magic_formula_check(&tire->formula, static_load_n, problem))
        return false;
    if (tire->model == TIRE_MAGIC_SIMPLE && !magic_simple_check(&tire->simple, problem))
        return false;
    if (tire->model == TIRE_TABLE && !lookup_check(&tire->table, problem))
        return false;
    return static_load_n > 0 || problem_set(problem, "a tire's static load must be above zero");
}

static void derive_lane(const struct tire_params *tire, double static_load_n, int wheel,
                        struct tire_group *group)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): an index of tire_model_names
    group->model = (enum tire_model)tire->model;
    switch (group->model) {
    case TIRE_DUGOFF:
        dugoff_derive(&tire->dugoff, wheel, &group->dugoff);
        break;
    case TIRE_EXPONENTIAL:
        exponential_derive(&tire->exponential, static_load_n, wheel, &group->exponential);
        break;
    case TIRE_MAGIC_SIMPLE:
        magic_simple_derive(&tire->simple, wheel, &group->simple);
        break;
    case TIRE_MAGIC_FORMULA:
        magic_formula_derive(&tire->formula, wheel, &group->formula);
        break;
    case TIRE_TABLE:
        lookup_derive(&tire->table, wheel, &group->table);
        break;
    }
}

static void mount_axle(const struct tire_params *tire, double static_load_n, int left_wheel,
                       struct tire_set *set)
{
    struct tire_carcass carcass = {};
    if (tire->model == TIRE_MAGIC_FORMULA)
        carcass = magic_formula_carcass(&tire->formula, static_load_n);
    if (tire->relaxation_length_m > 0)
        carcass.relaxation_x_m = carcass.relaxation_y_m = tire->relaxation_length_m;
    for (int wheel = left_wheel; wheel < left_wheel + 2; wheel++) {
        set->relaxation_x_m[wheel] = carcass.relaxation_x_m;
        set->relaxation_y_m[wheel] = carcass.relaxation_y_m;
        set->rolling_radius_m[wheel] = carcass.rolling_radius_m;
        set->loaded_radius_m[wheel] = carcass.loaded_radius_m;
        set->vertical_stiffness_npm[wheel] = carcass.vertical_stiffness_npm;
        set->mirror[wheel] = (wheel == left_wheel) == (tire->side == TIRE_LEFT) ? 1 : -1;
    }
}

bool tire_set_derive(const struct tire_params *front, const struct tire_params *rear,
                     double front_static_load_n, double rear_static_load_n, struct tire_set *set,
                     struct problem *problem)
{
    if (!check(front, front_static_load_n, problem) || !check(rear, rear_static_load_n, problem))
        return false;
    memset(set, 0, sizeof *set);
    set->evaluate = LANES_PICK(tire_forces_any);
    set->two_models = front->model != rear->model;
    set->only_dugoff = front->model == TIRE_DUGOFF && !set->two_models;
    mount_axle(front, front_static_load_n, WHEEL_FL, set);
    mount_axle(rear, rear_static_load_n, WHEEL_RL, set);
    for (int wheel = 0; wheel < WHEEL_COUNT; wheel++) {
        if (set->two_models || wheel < WHEEL_RL)
            derive_lane(front, front_static_load_n, wheel, &set->group);
        if (set->two_models || wheel >= WHEEL_RL)
            derive_lane(rear, rear_static_load_n, wheel, set->two_models ? &set->rear_group : &set->group);
    }
    return true;
}

bool tire_set_derive_alone(const struct tire_params *tire, struct tire_set *set, struct problem *problem)
{
    const double load_n = tire_nominal_load_n(tire);
    if (!tire_set_derive(tire, tire, load_n, load_n, set, problem))
        return false;
    set->mirror = lanes_all(1);
    return true;
}
