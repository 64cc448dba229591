#include "analysis/sweep/table.h"

#include "io/text/csv_quote.h"
#include "io/text/json.h"
#include "io/text/number.h"
#include "io/text/written_quantity.h"

#include <stdlib.h>

/* JSON is YAML on one line, so --set takes it as it is. */
static json_t *as_json(const struct node *node)
{
    if (node->kind == NODE_SCALAR)
        return json_text(node->text);
    json_t *json = node->kind == NODE_LIST ? json_array() : json_object();
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == NODE_LIST)
            json_array_append_new(json, as_json(node->items[i]));
        else
            json_object_set_new(json, node->items[i]->key, as_json(node->items[i]));
    }
    return json;
}

static void write_value(const struct factor *factor, struct level level, struct arena *arena, FILE *to)
{
    /* The digits that the case was given. A conversion blurs the last ones, but a seed needs them all. */
    if (factor->kind == FACTOR_LIST && factor->unit.text && factor->unit.to_si == 1) {
        fprintf(to, ",%s", number_text(level.si).text);
        return;
    }
    if (factor->unit.text) {
        fprintf(to, ",%.*g", factor->kind == FACTOR_LIST ? 15 : QUANTITY_DIGITS,
                level.si / factor->unit.to_si);
        return;
    }
    const struct node *item = factor->items[level.index];
    json_t *json = as_json(item);
    char *text = json_dumps(json, 0);
    fprintf(to, ",%s", csv_quote(arena, item->kind == NODE_SCALAR ? item->text : text));
    free(text);
    json_decref(json);
}

static void write_heading(const char *name, const char *unit, struct arena *arena, FILE *to)
{
    fprintf(to, ",%s", csv_quote(arena, unit && *unit ? arena_printf(arena, "%s [%s]", name, unit) : name));
}

void table_write(const struct plan *plan, const struct case_result *results, FILE *to)
{
    struct arena arena = {};
    fputs("case", to);
    for (size_t j = 0; j < plan->factor_count; j++)
        write_heading(plan->factors[j].node->key, plan->factors[j].unit.text, &arena, to);
    fputs(",verdict", to);
    for (size_t j = 0; j < plan->measure_count; j++)
        write_heading(arena_printf(&arena, "measure.%s", plan->measures[j].name), plan->measures[j].unit.text,
                      &arena, to);
    fputs(",reason\n", to);
    for (size_t i = 0; i < plan->case_count; i++) {
        fprintf(to, "%zu", i + 1);
        for (size_t j = 0; j < plan->factor_count; j++)
            write_value(&plan->factors[j], plan_level(plan, i, j), &arena, to);
        fprintf(to, ",%s", case_verdict_name(results[i].verdict));
        for (size_t j = 0; j < plan->measure_count; j++) {
            fputc(',', to);
            if (!isnan(results[i].measures[j]))
                fprintf(to, "%.12g", results[i].measures[j] / plan->measures[j].unit.to_si);
        }
        fprintf(to, ",%s\n", csv_quote(&arena, results[i].reason));
        arena_free(&arena);
    }
    arena_free(&arena);
}
