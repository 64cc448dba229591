#include "io/scenario/reader.h"

#include <string.h>

enum { MOST_CHECKS = 10000 };

/* The one key of `kinds` that the mapping has. */
static const struct node *kind_of(struct load *load, const struct node *map, const char *const *kinds,
                                  int *kind)
{
    const struct node *found = nullptr;
    for (int i = 0; kinds[i]; i++) {
        const struct node *node = node_get(map, kinds[i]);
        if (node && found) {
            node_fail(load, node, "this can't stand with `%s`; make it an entry of its own", found->key);
            return nullptr;
        }
        *kind = node ? i : *kind;
        found = node ? node : found;
    }
    if (!found) {
        node_fail(load, map, "expected one of the keys");
        for (int i = 0; kinds[i]; i++)
            problem_append(&load->problem, "%s %s", i ? "," : "", kinds[i]);
    }
    return found;
}

static bool read_window(struct scenario_reader *reader, const struct node *map, struct window *window)
{
    if (!read_trigger(reader, node_get(map, "from"), &window->from) ||
        !read_trigger(reader, node_get(map, "until"), &window->until))
        return false;
    const bool is_timed = window->from.text && window->until.text && window->until.tick >= 0;
    return !is_timed || window->from.tick <= window->until.tick ||
           node_fail(reader->load, node_get(map, "until"), "this is before `from`");
}

#define MEASURE_KEYS "peak", "max", "min", "mean", "rms", "final", "change", "time_to", "distance_to"

static bool read_measured(struct scenario_reader *reader, const struct node *map, struct measure *measure)
{
    int kind = 0;
    const char *text = nullptr;
    const struct node *node = kind_of(reader->load, map, NAMES(MEASURE_KEYS), &kind);
    if (!node || !node_text(reader->load, node, &text) || !read_window(reader, map, &measure->window))
        return false;
    measure->kind = kind < MEASURE_CHANGE_TO ? (enum measure_kind)kind : MEASURE_CHANGE_TO;
    if (measure->kind != MEASURE_CHANGE_TO)
        return read_expr(reader, node, text, nullptr, &measure->expr);
    if (measure->window.until.text)
        return node_fail(reader->load, node_get(map, "until"), "`%s` already says where this ends",
                         node->key);
    return read_trigger(reader, node, &measure->window.until) &&
           read_expr(reader, node, kind == MEASURE_CHANGE_TO ? "time" : "body.distance", nullptr,
                     &measure->expr);
}

static bool read_measure(struct scenario_reader *reader, const struct node *map, struct measure *measure)
{
    struct load *load = reader->load;
    *measure = (struct measure){.name = map->key,
                                .state = STATE_NEW(&reader->scenario->state, struct measure_state, 1)};
    if (!node_expect_keys(load, map, NAMES(MEASURE_KEYS, "from", "until", "unit")) ||
        !read_measured(reader, map, measure))
        return false;

    const struct node *unit = node_get(map, "unit");
    const bool is_plain = dimension_equal(measure->expr.dimension, dimension_of(""));
    struct unit shown;
    const char *si_unit = measure->unit =
        is_plain ? "" : arena_printf(&load->arena, "%s", dimension_name(measure->expr.dimension).text);
    if (!node_text(load, unit, &measure->unit))
        return false;
    if (!unit_parse(measure->unit, &shown, &load->problem))
        return node_blame(load, unit ? unit : map);
    if (!dimension_equal(shown.dimension, measure->expr.dimension))
        return node_fail(load, unit, "the figure is in %s, which does not convert to %s",
                         dimension_name(measure->expr.dimension).text, measure->unit);
    return add_named_signal(reader, map, "measure", measure->name, si_unit, &measure->state->value);
}

bool read_measures(struct scenario_reader *reader, const struct node *map)
{
    struct checks *checks = &reader->scenario->checks;
    if (!node_expect(reader->load, map, NODE_MAP))
        return false;
    for (size_t i = 0; map && i < map->count; i++)
        if (!read_measure(reader, map->items[i],
                          ARENA_APPEND(&reader->load->arena, checks->measures, checks->measure_count)))
            return false;
    return true;
}

/* `200 ms`, or `200 ms of CAUSE`. */
static bool read_within(struct scenario_reader *reader, const struct node *node, int wheel,
                        struct check *check)
{
    static const char separator[] = " of ";
    struct arena *arena = &reader->load->arena;
    const char *text = nullptr;
    if (!node_text(reader->load, node, &text))
        return false;
    if (check->kind != CHECK_EVENTUALLY)
        return node_fail(reader->load, node,
                         "this goes with `eventually`; other checks take `from` and `until`");
    const char *of = strstr(text, separator);
    struct node limit = *node, cause = *node;
    if (of) {
        limit.text = arena_strndup(arena, text, (size_t)(of - text));
        cause.text = with_wheel(arena, of + strlen(separator), wheel);
    }
    return read_ticks(reader->load, &limit, reader->setting->stage->step_s, &check->within_ticks) &&
           read_trigger(reader, of ? &cause : nullptr, &check->cause);
}

static const char *describe(struct arena *arena, const struct node *map, const char *kind,
                            const char *condition)
{
    const char *text = with_values(arena, arena_printf(arena, "%s: %s", kind, condition), map,
                                   NAMES("within", "from", "until"));
    return node_get(map, "name") ? arena_printf(arena, "%s (%s)", node_get(map, "name")->text, text) : text;
}

#define CHECK_KEYS "always", "never", "finally", "eventually"

static bool read_check(struct scenario_reader *reader, const struct node *map)
{
    struct load *load = reader->load;
    struct checks *checks = &reader->scenario->checks;
    const struct node *within = node_get(map, "within");
    const char *text = nullptr, *name = nullptr;
    int kind = 0;
    if (!node_expect_keys(load, map, NAMES(CHECK_KEYS, "name", "within", "from", "until")))
        return false;
    const struct node *node = kind_of(load, map, NAMES(CHECK_KEYS), &kind);
    if (!node || !node_text(load, node, &text) || !node_text(load, node_get(map, "name"), &name))
        return false;
    const char *const *conditions = for_each_wheel(&load->arena, text);
    for (int wheel = 0; conditions[wheel]; wheel++) {
        struct check *check = ARENA_APPEND(&load->arena, checks->items, checks->count);
        *check = (struct check){.kind = (enum check_kind)kind,
                                .within_ticks = -1,
                                .state = STATE_NEW(&reader->scenario->state, struct check_state, 1)};
        if (!read_condition(reader, node, conditions[wheel], &check->condition) ||
            !read_window(reader, map, &check->window) ||
            (within && !read_within(reader, within, conditions[1] ? wheel : NO_WHEEL, check)))
            return false;
        check->text = describe(&load->arena, map, node->key, conditions[wheel]);
    }
    return true;
}

bool read_checks(struct scenario_reader *reader, const struct node *list)
{
    if (!node_expect(reader->load, list, NODE_LIST))
        return false;
    if (list && list->count > MOST_CHECKS)
        return node_fail(reader->load, list, "there are more than %d; split the scenario", MOST_CHECKS);
    for (size_t i = 0; list && i < list->count; i++)
        if (!read_check(reader, list->items[i]))
            return false;
    return true;
}
