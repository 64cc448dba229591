#include "tests/support/tires.h"

#include "tests/support/support.h"

#include <string.h>

const char *const test_tires[TEST_TIRE_COUNT] = {
    "vplant:tires/dugoff.yaml",
    "vplant:tires/exponential.yaml",
    "vplant:tires/magic-simple.yaml",
    "vplant:tires/table.yaml",
    PASSENGER_TIRE,
    "{file: '" PASSENGER_TIRE "', FE_METHOD: true}",
    "{file: '" PASSENGER_TIRE
    "', FITTYP: 61, PKY4: 2.2, PKY6: -0.9, PHX1: 0.002, PVX1: 0.03, PVY1: 0.04, RCX1: 1.25,"
    " RCY1: 1.07, QSX4: 1, QSX7: 0.2, QSY7: 0.9, LMUV: 0.1, side: right}",
    "{file: 'vplant:tires/dugoff.yaml', relaxation_length: 0.5 m}",
};

static struct load load;

static bool read_text(const char *yaml, struct tire_params *tire)
{
    const struct node *node = node_parse(&load, "tire.yaml", yaml, strlen(yaml));
    return node && tire_read(&load, node, tire);
}

const struct tire_params *tire_from(const char *yaml)
{
    struct tire_params *tire = ARENA_NEW(&load.arena, struct tire_params, 1);
    if (!read_text(yaml, tire))
        ck_abort_msg("%s", load.problem.text);
    return tire;
}

const struct tire_set *tire_alone(const char *yaml)
{
    struct tire_set *set = ARENA_NEW(&load.arena, struct tire_set, 1);
    ck_assert(tire_set_derive_alone(tire_from(yaml), set, &load.problem));
    return set;
}

const char *tire_refusal(const char *yaml)
{
    struct tire_params tire;
    ck_assert(!read_text(yaml, &tire));
    return load.problem.text;
}

struct tire_point_forces tire_at(const struct tire_set *alone, struct tire_point point)
{
    struct tire_point_forces forces;
    tire_evaluate(alone, &point, 1, &forces, nullptr);
    return forces;
}

struct tire_point rolling_at(double fz_n, double kappa, double alpha_rad)
{
    return (struct tire_point){fz_n, kappa, alpha_rad, 0, 20, 1};
}
