#include "analysis/procedure/procedure.h"

const struct direction directions[DIRECTION_COUNT] = {{"left", 1}, {"right", -1}};

static const struct procedure *const procedures[] = {
    &slowly_increasing_steer, &sine_with_dwell, &double_lane_change, &obstacle_avoidance,
    &steady_circle,           &step_steer,      &sine_steer,         &swept_steer,
    &adhesion_utilisation,
};

const struct procedure *procedure_find(struct load *load, const struct node *name)
{
    const char *names[COUNT_OF(procedures) + 1] = {};
    for (size_t i = 0; i < COUNT_OF(procedures); i++)
        names[i] = procedures[i]->name;
    int index = 0;
    return node_choice(load, name, names, &index) ? procedures[index] : nullptr;
}

void conduct_average(const struct conduct *conduct, const struct procedure *procedure, json_t *run,
                     const double *figures_si, const struct direction *direction)
{
    for (size_t i = 0; i < procedure->figure_count; i++) {
        result_set_figure(run, procedure->figures[i].name, figures_si[i], procedure->figures[i].unit);
        conduct->figures_si[i] =
            direction == directions ? figures_si[i] : (conduct->figures_si[i] + figures_si[i]) / 2;
    }
}
