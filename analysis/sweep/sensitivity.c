#include "analysis/sweep/sensitivity.h"

#include "analysis/plot/plot.h"
#include "io/text/csv_quote.h"

constexpr double CLEAR_TREND = 0.5; /* of an effect's share that a straight line must explain */
constexpr double LEAST_SHARE = 0.005;
constexpr double ROUNDING = 1e-11;
enum { PRINTED_EFFECTS = 3, DRAWN_EFFECTS = 8 };

/* An outcome in each case, less its mean; NaN where there is none. */
struct spread {
    const struct plan *plan;
    double *offsets;
    double squares, count;
};

/* Of the variance, what lies between the means of groups. */
struct grouping {
    double share, group_count;
};

static struct grouping group(const struct spread *spread, const size_t *groups, size_t most_groups,
                             struct arena *arena)
{
    double *sums = ARENA_NEW(arena, double, most_groups), *counts = ARENA_NEW(arena, double, most_groups);
    for (size_t i = 0; i < spread->plan->case_count; i++) {
        if (!isnan(spread->offsets[i])) {
            sums[groups[i]] += spread->offsets[i];
            counts[groups[i]]++;
        }
    }
    struct grouping grouping = {};
    for (size_t k = 0; k < most_groups; k++) {
        if (counts[k] > 0) {
            grouping.share += sums[k] * sums[k] / counts[k] / spread->squares;
            grouping.group_count++;
        }
    }
    return grouping;
}

static struct effect find_effect(const struct spread *spread, size_t factor)
{
    const struct plan *plan = spread->plan;
    struct arena arena = {};
    size_t *groups = ARENA_NEW(&arena, size_t, plan->case_count);
    const double first = plan_level(plan, 0, factor).si;
    double sum = 0, squares = 0, products = 0;
    for (size_t i = 0; i < plan->case_count; i++) {
        const struct level level = plan_level(plan, i, factor);
        groups[i] = level.index;
        if (!isnan(spread->offsets[i])) {
            sum += level.si - first;
            squares += (level.si - first) * (level.si - first);
            products += (level.si - first) * spread->offsets[i];
        }
    }
    struct grouping levels = group(spread, groups, plan->factors[factor].level_count, &arena);
    /* Among few samples, the other random keys differ between this one's bins by chance. */
    if (plan->factors[factor].is_random) {
        for (size_t i = 0; i < plan->case_count; i++)
            groups[i] = i % plan->sample_count;
        const struct grouping samples = group(spread, groups, plan->sample_count, &arena);
        const double freedom = samples.group_count - levels.group_count;
        levels.share =
            freedom > 0 ? levels.share - (levels.group_count - 1) / freedom * (samples.share - levels.share)
                        : 0;
    }
    arena_free(&arena);
    return (struct effect){plan->factors[factor].node->key, factor, fmax(levels.share, 0),
                           products / sqrt((squares - sum * sum / spread->count) * spread->squares)};
}

/* Turns `values` into offsets. */
static void analyse(const struct plan *plan, double *values, struct sensitivity *outcome)
{
    struct spread spread = {.plan = plan, .offsets = values};
    double sum = 0;
    outcome->min = outcome->max = NAN;
    for (size_t i = 0; i < plan->case_count; i++) {
        outcome->min = fmin(outcome->min, values[i]);
        outcome->max = fmax(outcome->max, values[i]);
        sum += isnan(values[i]) ? 0 : values[i];
        outcome->case_count += isnan(values[i]) ? 0 : 1;
    }
    spread.count = (double)outcome->case_count;
    outcome->mean = sum / spread.count;
    if (!(outcome->max - outcome->min > ROUNDING * fabs(outcome->mean)))
        return;
    for (size_t i = 0; i < plan->case_count; i++) {
        values[i] -= outcome->mean;
        spread.squares += isnan(values[i]) ? 0 : values[i] * values[i];
    }
    outcome->effects = ARENA_NEW(&plan->load->arena, struct effect, plan->factor_count);
    for (; outcome->effect_count < plan->factor_count; outcome->effect_count++) {
        const struct effect effect = find_effect(&spread, outcome->effect_count);
        size_t place = outcome->effect_count;
        for (; place && outcome->effects[place - 1].share < effect.share; place--)
            outcome->effects[place] = outcome->effects[place - 1];
        outcome->effects[place] = effect;
    }
}

struct sensitivities sensitivities_find(const struct plan *plan, const struct case_result *results)
{
    struct arena *arena = &plan->load->arena;
    struct sensitivities all = {ARENA_NEW(arena, struct sensitivity, plan->measure_count + 1),
                                plan->measure_count + 1};
    double *values = ARENA_NEW(arena, double, plan->case_count);
    for (size_t j = 0; j < all.count; j++) {
        const struct plan_measure measure =
            j < plan->measure_count ? plan->measures[j] : (struct plan_measure){"(fails)", {"", 1}};
        for (size_t i = 0; i < plan->case_count; i++)
            values[i] = results[i].verdict > VERDICT_FAIL ? NAN
                        : j < plan->measure_count         ? results[i].measures[j] / measure.unit.to_si
                                                          : results[i].verdict == VERDICT_FAIL;
        all.items[j] = (struct sensitivity){.name = measure.name, .unit = measure.unit.text};
        analyse(plan, values, &all.items[j]);
    }
    all.count -= !all.items[plan->measure_count].effect_count;
    return all;
}

static const char *trend_of(const struct effect *effect)
{
    const bool is_clear = effect->share >= LEAST_SHARE &&
                          effect->correlation * effect->correlation > CLEAR_TREND * effect->share;
    return !is_clear ? "" : effect->correlation > 0 ? ", raises it" : ", lowers it";
}

void sensitivities_print(struct sensitivities all, FILE *to)
{
    for (const struct sensitivity *outcome = all.items; outcome < all.items + all.count; outcome++) {
        if (outcome->case_count)
            fprintf(to, "%s: from %.5g to %.5g%s%s, mean %.5g, in %zu cases\n", outcome->name, outcome->min,
                    outcome->max, *outcome->unit ? " " : "", outcome->unit, outcome->mean,
                    outcome->case_count);
        else
            fprintf(to, "%s: no value in any case\n", outcome->name);
        for (size_t i = 0;
             i < outcome->effect_count && i < PRINTED_EFFECTS && outcome->effects[i].share >= LEAST_SHARE;
             i++)
            fprintf(to, "  %3.0f %% %s%s\n", 100 * outcome->effects[i].share, outcome->effects[i].key,
                    trend_of(&outcome->effects[i]));
    }
}

void sensitivities_write(struct sensitivities all, struct arena *arena, FILE *to)
{
    fputs("outcome,key,share,correlation\n", to);
    for (const struct sensitivity *outcome = all.items; outcome < all.items + all.count; outcome++)
        for (size_t i = 0; i < outcome->effect_count; i++) {
            const struct effect *effect = &outcome->effects[i];
            fprintf(to, "%s,%s,%.6f,%s\n", csv_quote(arena, outcome->name), csv_quote(arena, effect->key),
                    effect->share,
                    isfinite(effect->correlation) ? arena_printf(arena, "%.6f", effect->correlation) : "");
        }
}

/* Keys are too long for an axis, so each bar is a series of its own, named in the legend. */
static struct plot_panel ranked_bars(const struct sensitivity *outcome, struct arena *arena)
{
    const size_t count = outcome->effect_count < DRAWN_EFFECTS ? outcome->effect_count : DRAWN_EFFECTS;
    const size_t places = count > 1 ? count : 2; /* a bar takes its width from its neighbour */
    struct plot_series *series = ARENA_NEW(arena, struct plot_series, count);
    const char **percentages = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        const struct effect *effect = &outcome->effects[i];
        double *heights = ARENA_NEW(arena, double, places);
        heights[i] = 100 * effect->share;
        percentages[i] = arena_printf(arena, "%.0f %%", heights[i]);
        series[i] = (struct plot_series){.style = PLOT_BARS,
                                         .label = arena_printf(arena, "%s%s", effect->key, trend_of(effect)),
                                         .y = heights,
                                         .count = places,
                                         .colour = 1 + (count == outcome->effect_count ? effect->factor : i)};
    }
    return (struct plot_panel){.title = arena_printf(arena, "%s: from %.4g to %.4g %s", outcome->name,
                                                     outcome->min, outcome->max, outcome->unit),
                               .y_label = "share of variance (%)",
                               .series = series,
                               .series_count = count,
                               .categories = percentages,
                               .x_min = -0.6,
                               .x_max = 2 * (double)count};
}

bool sensitivities_plot(struct sensitivities all, struct load *load, const char *path)
{
    struct plot_panel *panels = ARENA_NEW(&load->arena, struct plot_panel, all.count);
    struct plot_figure figure = {.title = "What each key explains alone",
                                 .panels = panels,
                                 .columns = 1,
                                 .width_px = 860,
                                 .panel_height_px = 230};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].effect_count)
            panels[figure.panel_count++] = ranked_bars(&all.items[i], &load->arena);
    return !figure.panel_count || plot_write(load, &figure, path);
}
