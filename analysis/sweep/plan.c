#include "analysis/sweep/plan.h"

#include "analysis/closed_loop/reference.h"
#include "analysis/suite/result.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FACTORS = 200 };

const char *case_verdict_name(int verdict)
{
    return verdict == VERDICT_REFUSED ? "refused" : verdict_name((enum verdict)verdict);
}

struct level plan_level(const struct plan *plan, size_t case_index, size_t factor)
{
    if (plan->factors[factor].is_random)
        return factor_level(&plan->factors[factor], case_index % plan->sample_count);
    size_t point = case_index / plan->sample_count;
    for (size_t later = factor + 1; later < plan->factor_count; later++)
        point /= plan->factors[later].is_random ? 1 : plan->factors[later].level_count;
    return factor_level(&plan->factors[factor], point % plan->factors[factor].level_count);
}

/* The value keeps its place in the sweep's file, for messages and for relative paths. */
static bool set_factor(struct load *load, struct node *root, const struct factor *factor, struct level level)
{
    const char *key = factor->node->key;
    if (!node_override(load, root, arena_printf(&load->arena, "%s=", key)))
        return node_blame(load, factor->node);
    struct node *target = (struct node *)node_nearest(root, key), *value = factor_value(factor, level, load);
    value->key = target->key;
    *target = *value;
    return true;
}

/* `levels` has one for each factor. */
static bool load_case(const struct plan *plan, const struct level *levels, struct load *load,
                      struct offline *offline)
{
    load_share(load, plan->load);
    struct node *root = node_copy(load, plan->run_root);
    for (const size_t *factor = plan->setting_order; factor < plan->setting_order + plan->factor_count;
         factor++)
        if (!set_factor(load, root, &plan->factors[*factor], levels[*factor]))
            return false;
    struct run *run = run_load_tree(load, &plan->request, root);
    if (!run)
        return false;
    if (run->own_scenario->duration_ticks == INT64_MAX)
        return node_fail(load, root, "each case needs an end; add `duration: 10 s`");
    *offline = offline_new(run);
    return reference_ecu_join(offline);
}

static struct level *levels_of(const struct plan *plan, size_t case_index, struct arena *arena)
{
    struct level *levels = ARENA_NEW(arena, struct level, plan->factor_count);
    for (size_t i = 0; i < plan->factor_count; i++)
        levels[i] = plan_level(plan, case_index, i);
    return levels;
}

struct case_result plan_run_case(const struct plan *plan, size_t case_index, struct load *load)
{
    struct case_result result = {VERDICT_REFUSED, load->problem.text,
                                 ARENA_NEW(&load->arena, double, plan->measure_count)};
    for (size_t i = 0; i < plan->measure_count; i++)
        result.measures[i] = NAN;
    struct offline offline = {};
    if (!load_case(plan, levels_of(plan, case_index, &load->arena), load, &offline))
        return result;
    offline_run(&offline, INT64_MAX - 1);

    enum verdict verdict;
    json_t *summary = run_finish(offline.run, nullptr, &verdict);
    result.verdict = (int)verdict;
    result.reason = arena_printf(&load->arena, "%s", result_first_reason(summary));
    for (size_t i = 0; i < plan->measure_count; i++)
        result.measures[i] = result_figure(summary, plan->measures[i].name);
    json_decref(summary);
    return result;
}

static bool note_measure(struct plan *plan, const struct measure *measure)
{
    struct arena *arena = &plan->load->arena;
    struct unit unit;
    unit_parse(measure->unit, &unit, &plan->load->problem);
    for (const struct plan_measure *known = plan->measures; known != plan->measures + plan->measure_count;
         known++)
        if (strcmp(known->name, measure->name) == 0)
            return dimension_equal(unit.dimension, dimension_of(known->unit.text)) ||
                   problem_set(
                       &plan->load->problem,
                       "%s: the measure \"%s\" is in \"%s\" in one case and in \"%s\" in another, so they "
                       "can't share a column; give each its own name",
                       plan->request.path, measure->name, known->unit.text, measure->unit);
    *ARENA_APPEND(arena, plan->measures, plan->measure_count) = (struct plan_measure){
        arena_printf(arena, "%s", measure->name), {arena_printf(arena, "%s", measure->unit), unit.to_si}};
    return true;
}

/* Takes over the case's files, warnings and measures. */
static bool try_case(struct plan *plan, const struct level *levels)
{
    struct load load = {};
    struct offline offline = {};
    bool sound = load_case(plan, levels, &load, &offline);
    plan->load->problem = load.problem;
    for (size_t i = plan->load->source_count; i < load.source_count; i++)
        load_provide(plan->load, load.sources[i].path, load.sources[i].bytes, load.sources[i].size);
    for (size_t i = 0; i < load.warning_count; i++)
        load_warn(plan->load, "%s", load.warnings[i]);
    for (size_t i = 0; offline.run && sound && i < offline.run->own_scenario->checks.measure_count; i++)
        sound = note_measure(plan, &offline.run->own_scenario->checks.measures[i]);
    load_free(&load);
    return sound;
}

/* The first and the last case, and the first with each value that is no quantity, since it may name a file.
 */
static bool try_cases(struct plan *plan)
{
    struct level *first = levels_of(plan, 0, &plan->load->arena);
    bool sound =
        try_case(plan, first) && try_case(plan, levels_of(plan, plan->case_count - 1, &plan->load->arena));
    for (size_t i = 0; i < plan->factor_count; i++) {
        const struct level kept = first[i];
        for (size_t level = 0; sound && !plan->factors[i].unit.text && level < plan->factors[i].level_count;
             level++) {
            first[i].index = level;
            sound = level == kept.index || try_case(plan, first);
        }
        first[i] = kept;
    }
    return sound;
}

static bool read_factors(struct plan *plan, const struct node *root)
{
    struct load *load = plan->load;
    const struct node *grid = node_get(root, "grid"), *random = node_get(root, "random");
    int64_t samples = 1, seed = 1;
    if (!node_expect(load, grid, NODE_MAP) || !node_expect(load, random, NODE_MAP) ||
        !node_integer(load, node_get(root, "samples"), 1, MOST_CASES, &samples) ||
        !node_integer(load, node_get(root, "seed"), 0, INT64_MAX, &seed))
        return false;
    const size_t grid_count = grid ? grid->count : 0, random_count = random ? random->count : 0;
    if (!random_count != !node_get(root, "samples"))
        return node_fail(load, random_count ? random : node_get(root, "samples"),
                         "`random:` and `samples:` go together; give both or neither");
    plan->factor_count = grid_count + random_count;
    if (plan->factor_count == 0 || plan->factor_count > MOST_FACTORS)
        return node_fail(load, root, "name from 1 to %d keys to vary, under `grid:` or `random:`",
                         MOST_FACTORS);
    plan->factors = ARENA_NEW(&load->arena, struct factor, plan->factor_count);
    plan->case_count = plan->sample_count = (size_t)samples;
    for (size_t i = 0; i < grid_count; i++) {
        if (!factor_read_grid(load, grid->items[i], &plan->factors[i]))
            return false;
        plan->case_count *= plan->factors[i].level_count;
        if (plan->case_count > MOST_CASES)
            return node_fail(load, grid, "this makes more than %d cases; use fewer values, or `random:`",
                             MOST_CASES);
    }
    for (size_t i = 0; i < random_count; i++) {
        if (node_get(grid, random->items[i]->key))
            return node_fail(load, random->items[i], "this key is in the grid too; remove one");
        if (!factor_read_random(load, random->items[i], (uint64_t)seed, plan->sample_count,
                                &plan->factors[grid_count + i]))
            return false;
    }
    return true;
}

/* Set after `vehicle.mass`, `vehicle` would undo it. The key of a whole is the shorter. */
static void order_factors(struct plan *plan)
{
    size_t *order = plan->setting_order = ARENA_NEW(&plan->load->arena, size_t, plan->factor_count);
    for (size_t i = 0; i < plan->factor_count; i++) {
        size_t place = i;
        for (;
             place && strlen(plan->factors[order[place - 1]].node->key) > strlen(plan->factors[i].node->key);
             place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

/* Only run_read_tree knows the keys at the top of a run file. */
static bool check_first_keys(struct plan *plan)
{
    struct load *load = plan->load;
    for (const struct factor *factor = plan->factors; factor < plan->factors + plan->factor_count; factor++) {
        const char *key = factor->node->key;
        if (!*key || strchr(key, '='))
            return node_fail(load, factor->node,
                             "expected a dotted key of the run file, such as road.friction");
        const char *emptied = arena_printf(&load->arena, "%.*s=", (int)strcspn(key, "."), key);
        if (!run_read_tree(load, &(struct run_request){plan->request.path, NAMES(emptied)}))
            return node_blame(load, factor->node);
    }
    return true;
}

/* Paths are left out, since machines may mount the same files at different places. */
static const char *find_fingerprint(struct load *load, const char *const *overrides)
{
    const char *program =
        arena_printf(&load->arena, "%s %s %s", VPLANT_VERSION, log_model_id(), VPLANT_SWEEP_CODE_ID);
    uint64_t hash = hash_bytes(0, program, strlen(program));
    for (size_t i = 0; i < load->source_count; i++)
        hash = hash_bytes(hash, load->sources[i].bytes, load->sources[i].size);
    for (; *overrides; overrides++)
        hash = hash_bytes(hash, *overrides, strlen(*overrides));
    return arena_printf(&load->arena, "%016" PRIx64, hash);
}

bool plan_load(struct load *load, const char *path, const char *const *overrides, struct plan *plan)
{
    *plan = (struct plan){.load = load};
    struct node *root = node_load(load, path);
    if (!root || !node_expect(load, root, NODE_MAP))
        return false;
    const char **run_overrides = nullptr;
    size_t count = 0;
    for (const char *const *override = overrides; *override; override++) {
        if (strncmp(*override, "run.", strlen("run.")) == 0)
            *ARENA_APPEND(&load->arena, run_overrides, count) = *override + strlen("run.");
        else if (!node_override(load, root, *override))
            return false;
    }
    *ARENA_APPEND(&load->arena, run_overrides, count) = nullptr;
    plan->request.overrides = run_overrides;
    if (!node_require(load, root, "run") ||
        !node_expect_keys(load, root, NAMES("run", "grid", "random", "samples", "seed")) ||
        !node_path(load, node_get(root, "run"), &plan->request.path) ||
        !(plan->run_root = run_read_tree(load, &plan->request)) || !read_factors(plan, root) ||
        !check_first_keys(plan))
        return false;
    order_factors(plan);
    if (!try_cases(plan))
        return false;
    plan->fingerprint = find_fingerprint(load, overrides);
    return true;
}
