#include "io/scenario/reader.h"

#include "plant/base/lanes.h"

#include <math.h>
#include <string.h>

constexpr double LONGEST_TIME_S = 1e9;

const char *with_wheel(struct arena *arena, const char *text, int wheel)
{
    char *result = arena_alloc(arena, 2 * strlen(text) + 1, 1), *end = result;
    for (const char *star; wheel != NO_WHEEL && (star = strstr(text, ".*.")); text = star + 2)
        end = stpcpy(mempcpy(end, text, (size_t)(star - text) + 1), wheel_names[wheel]);
    stpcpy(end, text);
    return result;
}

const char *const *for_each_wheel(struct arena *arena, const char *text)
{
    const char **texts = ARENA_NEW(arena, const char *, WHEEL_COUNT + 1);
    for (int wheel = 0; wheel < (strstr(text, ".*.") ? WHEEL_COUNT : 1); wheel++)
        texts[wheel] = with_wheel(arena, text, wheel);
    return texts;
}

const char *with_values(struct arena *arena, const char *text, const struct node *map,
                        const char *const *keys)
{
    for (; *keys; keys++)
        if (node_get(map, *keys))
            text = arena_printf(arena, "%s, %s %s", text, *keys, node_get(map, *keys)->text);
    return text;
}

/* The first tick that is not before the time, forgiving the rounding of decimal fractions. */
static int64_t ticks_of(double time_s, double step_s)
{
    return (int64_t)ceil(time_s / step_s - 1e-6);
}

bool read_ticks(struct load *load, const struct node *node, double step_s, int64_t *ticks)
{
    double time_s = 0;
    if (!node_quantity(load, node, "s", 0, LONGEST_TIME_S, &time_s))
        return false;
    if (node)
        *ticks = ticks_of(time_s, step_s);
    return true;
}

bool read_expr(struct scenario_reader *reader, const struct node *node, const char *text, const char *unit,
               struct expr *expr)
{
    struct load *load = reader->load;
    return expr_compile(text, &reader->scenario->signals, nullptr, unit, &load->arena, expr,
                        &load->problem) ||
           node_blame(load, node);
}

static bool expect_condition(struct scenario_reader *reader, const struct node *node, const char *text,
                             const struct expr *expr)
{
    const bool is_flag =
        expr->op_count == 0 && !expr->is_constant && dimension_equal(expr->dimension, dimension_of(""));
    return expr->is_condition || is_flag ||
           node_fail(reader->load, node,
                     "\"%.200s\" is no condition; compare it with something, as in body.vx < 1 m/s", text);
}

bool read_condition(struct scenario_reader *reader, const struct node *node, const char *text,
                    struct expr *expr)
{
    return read_expr(reader, node, text, nullptr, expr) && expect_condition(reader, node, text, expr);
}

bool read_trigger(struct scenario_reader *reader, const struct node *node, struct trigger *trigger)
{
    if (!node)
        return true;
    if (!node_text(reader->load, node, &trigger->text) ||
        !read_expr(reader, node, trigger->text, nullptr, &trigger->condition))
        return false;
    trigger->tick = -1;
    if (trigger->condition.is_constant && !trigger->condition.is_condition)
        return read_ticks(reader->load, node, reader->setting->stage->step_s, &trigger->tick);
    return expect_condition(reader, node, trigger->text, &trigger->condition);
}

bool add_named_signal(struct scenario_reader *reader, const struct node *node, const char *prefix,
                      const char *name, const char *unit, double *value)
{
    const char *full_name = arena_printf(&reader->load->arena, "%s.%s", prefix, name);
    if (!name_is_one_word(name))
        return node_fail(reader->load, node, "\"%.80s\" can't name a signal; use letters, digits and _",
                         name);
    if (signal_find(&reader->scenario->signals, full_name))
        return node_fail(reader->load, node, "\"%.80s\" is used twice; rename one", name);
    struct signal *signal = signal_add(&reader->scenario->signals,
                                       (struct signal){.name = full_name, .meaning = "", .unit = unit});
    signal->value = value;
    return true;
}

size_t include_input(struct arena *arena, struct signal_list *list, struct name_index *index,
                     struct signal *input)
{
    size_t *number = name_index_slot(index, arena, input->name);
    if (!*number) {
        *ARENA_APPEND(arena, list->items, list->count) = input;
        *number = list->count;
    }
    return *number - 1;
}

void take_input(struct scenario_reader *reader, struct signal *input)
{
    if (input->can_owner)
        include_input(&reader->load->arena, &reader->scenario->taken, &reader->taken, input);
}

bool claim_input(struct scenario_reader *reader, const struct node *node, struct signal *input)
{
    if (!(input->flags & SIGNAL_INPUT))
        return node_fail(reader->load, node, "%s is no input, so it can't be set%s", input->name,
                         input->flags & SIGNAL_SENSOR ? "; inject a fault instead" : "");
    include_input(&reader->load->arena, &reader->scenario->commanded, &reader->commanded, input);
    if (reader->setting->takes_what_it_needs)
        take_input(reader, input);
    return !input->can_owner || name_index_find(&reader->taken, input->name) ||
           node_fail(reader->load, node,
                     "%s has two writers: CAN (%s) and this scenario; list it under `takes:` or remove one",
                     input->name, input->can_owner);
}
