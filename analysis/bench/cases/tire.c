/* Four tires in combined slip, each evaluation waiting for the last as in a simulation. */
#include "io/config/tire.h"

#include "analysis/bench/bench.h"
#include "plant/tire/evaluate.h"

#include <string.h>

constexpr int EVALUATIONS = 2000;

static void evaluate_chain(void *set)
{
    struct tire_forces forces = {};
    for (int i = 0; i < EVALUATIONS; i++) {
        const lanes feedback = 1e-9 * (forces.fx_n + forces.fy_n + forces.mz_nm);
        const double sweep = (double)i / EVALUATIONS - 0.5;
        const struct tire_contact contact = {
            .fz_n = (lanes){5200, 3600, 4100, 2400} + feedback,
            .kappa = (lanes){0.4, 0.3, 0.2, 0.5} * sweep + feedback,
            .tan_alpha = (lanes){0.3, 0.2, -0.1, -0.2} * sweep + feedback,
            .sin_camber = {0.02, -0.03, 0.01, -0.02},
            .vx_mps = lanes_all(20),
            .friction = lanes_all(1),
            .rolling = lanes_all(1),
        };
        tire_set_forces(set, &contact, &forces);
    }
}

bool tire_bench(struct bench *bench);
bool tire_bench(struct bench *bench)
{
    static const struct {
        const char *what, *yaml;
        double target_y;
    } cases[] = {
        {"four tires, MF 5.2 with all moments", "vplant:tires/passenger.tir", 5},
        {"four tires, MF 6.1 with all moments",
         "{file: 'vplant:tires/passenger.tir', FITTYP: 61, PKY4: 2.2, PKY6: -0.9, QSX4: 4, QSX10: 0.2, QSY7: "
         "0.9}",
         5},
        {"four tires, magic_simple", "vplant:tires/magic-simple.yaml", 0},
        {"four tires, table", "vplant:tires/table.yaml", 0},
        {"four tires, exponential Dugoff", "vplant:tires/exponential.yaml", 0},
        {"four tires, Dugoff", "vplant:tires/dugoff.yaml", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct node *node = node_parse(bench->load, nullptr, cases[i].yaml, strlen(cases[i].yaml));
        struct tire_params tire;
        struct tire_set set;
        if (!node || !tire_read(bench->load, node, &tire) ||
            !tire_set_derive(&tire, &tire, 4000, 3500, &set, &bench->load->problem))
            return false;
        bench_report(bench, cases[i].what, bench_best_ns(evaluate_chain, &set) / EVALUATIONS,
                     cases[i].target_y);
    }
    return true;
}
