/* A procedure generates scenarios, has them played, and turns their traces into figures and a verdict. */
#pragma once

#include "analysis/procedure/trace.h"
#include "analysis/suite/result.h"

constexpr double MPS_PER_KMPH = 1 / 3.6;

/* What a procedure works with. A scenario is YAML text, without car, road or buses. Results and traces are
 * borrowed until the next call. After nullptr the procedure must return: the reason is already noted. */
struct conduct {
    /* Against the ECU. The result may be a failure, with a trace that is cut short. `trace` may be nullptr.
     */
    json_t *(*play)(struct conduct *conduct, const char *name, const char *scenario, struct trace *trace);

    /* The same car and road, offline and without any ECU, to learn about them. It is not judged or logged. */
    json_t *(*rehearse)(struct conduct *conduct, const char *scenario, struct trace *trace);

    struct arena *arena;
    const struct plant_model *car;
    json_t *result;     /* of the whole, for objections that belong to no one run */
    double *figures_si; /* in the order of the procedure's figures; NaN until they are set */

    const struct node *car_tree;
    json_t *rehearsal;
};

struct procedure_figure {
    const char *name, *unit, *meaning;
};

struct procedure {
    const char *name, *title;
    const struct param_table *settings;
    const struct procedure_figure *figures;
    size_t figure_count;
    bool (*suits)(const struct plant_model *car, const void *settings,
                  struct problem *problem); /* optional */
    void (*perform)(struct conduct *conduct, const void *settings);
};

extern const struct procedure slowly_increasing_steer, sine_with_dwell, double_lane_change,
    obstacle_avoidance, steady_circle, step_steer, sine_steer, swept_steer, adhesion_utilisation;

/* The one that the node names; nullptr with a problem. */
const struct procedure *procedure_find(struct load *load, const struct node *name);

/* Left, then right. */
struct direction {
    const char *name;
    double sign;
};
constexpr int DIRECTION_COUNT = 2;
extern const struct direction directions[DIRECTION_COUNT];

/* Gives a run of one direction these figures, and the whole procedure the mean of both directions. */
void conduct_average(const struct conduct *conduct, const struct procedure *procedure, json_t *run,
                     const double *figures_si, const struct direction *direction);
