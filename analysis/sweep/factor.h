/* One key that a sweep varies. A function here that fails has set load->problem. */
#pragma once

#include "io/config/node.h"
#include "io/text/shown_unit.h"

enum { MOST_CASES = 10000000 };

enum factor_kind { FACTOR_LIST, FACTOR_RANGE, FACTOR_UNIFORM, FACTOR_NORMAL };

struct factor {
    const struct node *node; /* its key is the dotted key that varies */
    enum factor_kind kind;
    bool is_random;
    struct node *const *items; /* of a list */
    size_t level_count;        /* of a list or range; for a distribution, the bins of equal chance */
    struct shown_unit unit;    /* its text is nullptr unless all values are quantities of one kind */
    double min, max, mean, deviation;
    uint64_t seed;
};

bool factor_read_grid(struct load *load, const struct node *node, struct factor *factor);

/* Draws depend on the seed and the key alone, so that adding a factor or samples leaves the others' as they
 * were. */
bool factor_read_random(struct load *load, const struct node *node, uint64_t seed, size_t sample_count,
                        struct factor *factor);

struct level {
    size_t index; /* below level_count */
    double si;    /* NaN without a unit */
};

/* `place` is the level of a grid's factor, or the sample of a random one. Any thread, and the same on every
 * machine. */
struct level factor_level(const struct factor *factor, size_t place);

/* A tree of its own in `load`, which blames the sweep's file. */
struct node *factor_value(const struct factor *factor, struct level level, struct load *load);

/* Mixes bytes into a hash. */
uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size);
