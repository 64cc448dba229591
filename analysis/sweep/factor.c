#include "analysis/sweep/factor.h"

#include "io/text/written_quantity.h"
#include "plant/base/portable_math.h"
#include "plant/base/random.h"
#include "plant/signal/unit.h"

#include <math.h>
#include <string.h>

constexpr double LARGEST = 1e30;
constexpr double NEAREST_CUT = 1.0; /* deviations that a cut must leave, so that drawing again soon ends */
enum { MOST_BINS = 20 };

uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash_word(hash, (unsigned char)bytes[i]);
    return hash_word(hash, size);
}

/* That of the first value that has one, since a zero may come without. */
static struct shown_unit common_unit(struct node *const *values, size_t count)
{
    struct shown_unit common = {"", 1};
    for (size_t i = 0; i < count && !*common.text; i++)
        if (unit_written_in(values[i]->text).text)
            common = unit_written_in(values[i]->text);
    return common;
}

static bool read_list(struct load *load, const struct node *list, struct factor *factor)
{
    if (list->kind != NODE_LIST || !list->count)
        return node_fail(load, factor->node, "expected a list of values, like [0.3, 0.6, 1]");
    factor->kind = FACTOR_LIST;
    factor->items = list->items;
    factor->level_count = list->count;
    factor->unit = common_unit(list->items, list->count);
    for (size_t i = 0; i < list->count && factor->unit.text; i++) {
        double si;
        if (!quantity_parse(list->items[i]->text, factor->unit.text, &si, &load->problem))
            factor->unit.text = nullptr;
    }
    return true;
}

static bool read_ends(struct load *load, struct node *first, struct node *last, struct factor *factor)
{
    factor->unit = common_unit((struct node *[]){first, last}, 2);
    return node_quantity(load, first, factor->unit.text, -LARGEST, LARGEST, &factor->min) &&
           node_quantity(load, last, factor->unit.text, -LARGEST, LARGEST, &factor->max);
}

bool factor_read_grid(struct load *load, const struct node *node, struct factor *factor)
{
    *factor = (struct factor){.node = node, .kind = FACTOR_RANGE};
    if (node->kind != NODE_MAP)
        return read_list(load, node, factor);
    int64_t count = 0;
    const bool read = node_expect_keys(load, node, NAMES("from", "to", "count")) &&
                      node_require(load, node, "from") && node_require(load, node, "to") &&
                      node_require(load, node, "count") &&
                      read_ends(load, node_get(node, "from"), node_get(node, "to"), factor) &&
                      node_integer(load, node_get(node, "count"), 2, MOST_CASES, &count);
    factor->level_count = (size_t)count;
    return read;
}

static bool read_uniform(struct load *load, const struct node *ends, struct factor *factor)
{
    factor->kind = FACTOR_UNIFORM;
    if (ends->kind != NODE_LIST || ends->count != 2)
        return node_fail(load, ends, "expected the two ends, like [1400 kg, 1800 kg]");
    return read_ends(load, ends->items[0], ends->items[1], factor) &&
           (factor->min < factor->max ||
            node_fail(load, ends, "the lower end must come first, and differ from the upper"));
}

static bool read_normal(struct load *load, const struct node *node, struct factor *factor)
{
    struct node *mean = node_get(node, "normal"), *deviation = node_require(load, node, "deviation");
    if (!deviation)
        return false;
    factor->kind = FACTOR_NORMAL;
    factor->unit = common_unit((struct node *[]){mean, deviation}, 2);
    factor->min = -INFINITY;
    factor->max = INFINITY;
    const char *unit = factor->unit.text;
    if (!node_quantity(load, mean, unit, -LARGEST, LARGEST, &factor->mean) ||
        !node_quantity(load, deviation, unit, 1 / LARGEST, LARGEST, &factor->deviation) ||
        !node_quantity(load, node_get(node, "min"), unit, -LARGEST, factor->mean, &factor->min) ||
        !node_quantity(load, node_get(node, "max"), unit, factor->mean, LARGEST, &factor->max))
        return false;
    return factor->max - factor->min >= NEAREST_CUT * factor->deviation ||
           node_fail(load, node,
                     "`min` and `max` are less than a deviation apart; use `uniform: [MIN, MAX]`");
}

bool factor_read_random(struct load *load, const struct node *node, uint64_t seed, size_t sample_count,
                        struct factor *factor)
{
    *factor = (struct factor){.node = node,
                              .is_random = true,
                              .level_count = (size_t)fmin(fmax(sqrt((double)sample_count / 2), 2), MOST_BINS),
                              .seed = hash_bytes(seed, node->key, strlen(node->key))};
    if (node_get(node, "normal"))
        return node_expect_keys(load, node, NAMES("normal", "deviation", "min", "max")) &&
               read_normal(load, node, factor);
    if (node->kind == NODE_MAP && !node_expect_keys(load, node, NAMES("uniform", "normal", "one_of")))
        return false;
    if (node->kind != NODE_MAP || node->count != 1)
        return node_fail(
            load, node,
            "expected {uniform: [MIN, MAX]}, {normal: MEAN, deviation: SIGMA} or {one_of: [A, B]}");
    return (node_get(node, "uniform") ? read_uniform : read_list)(load, node->items[0], factor);
}

static size_t bin_of(const struct factor *factor, double share)
{
    return (size_t)fmin(share * (double)factor->level_count, (double)factor->level_count - 1);
}

/* By Box and Muller. The bins follow the logistic curve that is nearest to the normal distribution's. */
static struct level draw_normal(const struct factor *factor, uint64_t *state)
{
    for (;;) {
        const double radius = sqrt(-2 * portable_log(1 - random_uniform(state, 0, 1)));
        const double z = radius * portable_cos(random_uniform(state, -PI, PI));
        const double si = factor->mean + factor->deviation * z;
        if (si >= factor->min && si <= factor->max)
            return (struct level){bin_of(factor, 1 / (1 + portable_exp(-1.702 * z))), si};
    }
}

struct level factor_level(const struct factor *factor, size_t place)
{
    uint64_t mixer = factor->seed + place, state = random_bits(&mixer);
    if (factor->kind == FACTOR_NORMAL)
        return draw_normal(factor, &state);
    const double share = random_uniform(&state, 0, 1), span = factor->max - factor->min;
    struct level level = {factor->is_random ? bin_of(factor, share) : place, NAN};
    struct problem never;
    if (factor->kind == FACTOR_UNIFORM) {
        level.si = factor->min + share * span;
    } else if (factor->kind == FACTOR_RANGE) {
        level.si = factor->min + span * (double)place / (double)(factor->level_count - 1);
        level.si = fabs(level.si) < 1e-12 * fabs(span) ? 0 : level.si; /* what rounding leaves of a zero */
    } else if (factor->unit.text) {
        quantity_parse(factor->items[level.index]->text, factor->unit.text, &level.si, &never);
    }
    return level;
}

struct node *factor_value(const struct factor *factor, struct level level, struct load *load)
{
    if (factor->kind == FACTOR_LIST)
        return node_copy(load, factor->items[level.index]);
    struct node *value = ARENA_NEW(&load->arena, struct node, 1);
    *value = (struct node){.text = quantity_text(&load->arena, level.si, factor->unit),
                           .file = factor->node->file,
                           .line = factor->node->line,
                           .column = factor->node->column};
    return value;
}
