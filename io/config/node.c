/* Typed reading of a tree, with errors that name the place. */
#include "io/config/node.h"

#include "plant/signal/unit.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void node_add(struct load *load, struct node *parent, struct node *item)
{
    *ARENA_APPEND(&load->arena, parent->items, parent->count) = item;
}

void node_default(struct load *load, struct node *map, const char *key, const char *text)
{
    if (node_get(map, key))
        return;
    struct node *item = ARENA_NEW(&load->arena, struct node, 1);
    *item =
        (struct node){.key = key, .text = text, .file = map->file, .line = map->line, .column = map->column};
    map->kind = NODE_MAP;
    node_add(load, map, item);
}

bool node_is_empty(const struct node *node)
{
    return node->kind == NODE_SCALAR && !*node->text;
}

struct node *node_get(const struct node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (strcmp(map->items[i]->key, key) == 0)
            return map->items[i];
    return nullptr;
}

bool name_is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

bool name_is_one_word(const char *name)
{
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

struct node *node_copy(struct load *load, const struct node *node)
{
    struct node *copy = ARENA_NEW(&load->arena, struct node, 1);
    *copy = *node;
    copy->count = 0;
    for (size_t i = 0; i < node->count; i++)
        node_add(load, copy, node_copy(load, node->items[i]));
    return copy;
}

struct node *node_combine(struct load *load, const struct node *base, const struct node *other,
                          const char *const *keys)
{
    struct node *map = ARENA_NEW(&load->arena, struct node, 1);
    *map = (struct node){
        .kind = NODE_MAP, .text = "", .file = other->file, .line = other->line, .column = other->column};
    for (size_t i = 0; i < base->count; i++)
        if (!name_is_among(base->items[i]->key, keys))
            node_add(load, map, base->items[i]);
    for (size_t i = 0; i < other->count; i++)
        if (name_is_among(other->items[i]->key, keys))
            node_add(load, map, other->items[i]);
    return map;
}

size_t node_count_of_one_or_list(const struct node *node)
{
    return !node || node_is_empty(node) ? 0 : node->kind == NODE_LIST ? node->count : 1;
}

const struct node *node_one_or_list(const struct node *node, size_t index)
{
    return node->kind == NODE_LIST ? node->items[index] : node;
}

static bool cause_names(const char *cause, const char *key)
{
    const size_t length = strlen(key), first_clause = strcspn(cause, ";");
    if (strncmp(cause, key, length) == 0 && cause[length] == ' ')
        return true;
    for (const char *at = cause; (at = strchr(at, '"')) && at < cause + first_clause; at++)
        if (strncmp(at + 1, key, length) == 0 && at[1 + length] == '"')
            return true;
    return false;
}

static bool setting_ends_in(const char *setting, const char *key)
{
    const size_t length = strlen(setting), tail = strlen(key);
    return length >= tail && strcmp(setting + length - tail, key) == 0 &&
           (length == tail || strchr(". ", setting[length - tail - 1]));
}

bool node_blame(struct load *load, const struct node *node)
{
    if (node->key && !cause_names(load->problem.text, node->key) &&
        !(node->setting && setting_ends_in(node->setting, node->key)))
        problem_prefix(&load->problem, "%.200s: ", node->key);
    if (node->setting)
        return problem_prefix(&load->problem, "%.200s: ", node->setting);
    return node->file && problem_prefix(&load->problem, "%s:%d:%d: ", node->file, node->line, node->column);
}

bool node_fail(struct load *load, const struct node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(load->problem.text, sizeof load->problem.text, format, arguments);
    va_end(arguments);
    return node_blame(load, node);
}

bool node_expect(struct load *load, const struct node *node, enum node_kind kind)
{
    static const char *const kinds[] = {"a single value", "a list (lines that start with \"- \")",
                                        "a mapping (lines like \"key: value\")"};
    if (!node || node->kind == kind || node_is_empty(node))
        return true;
    if (node->kind == NODE_SCALAR)
        return node_fail(load, node, "expected %s, not \"%.60s\"", kinds[kind], node->text);
    return node_fail(load, node, "expected %s, not a %s", kinds[kind],
                     node->kind == NODE_LIST ? "list" : "mapping");
}

static bool offer_names(struct load *load, const char *wanted, const char *const *names)
{
    struct nearest_name nearest = {.wanted = wanted};
    for (const char *const *name = names; *name; name++)
        nearest_name_offer(&nearest, *name);
    for (const char *const *name = names; !nearest.best && *name; name++)
        problem_append(&load->problem, "%s%s", name == names ? "; expected one of: " : ", ", *name);
    return problem_suggest(&load->problem, &nearest);
}

bool node_expect_keys(struct load *load, const struct node *map, const char *const *keys)
{
    if (!node_expect(load, map, NODE_MAP))
        return false;
    for (size_t i = 0; map && i < map->count; i++) {
        if (!name_is_among(map->items[i]->key, keys)) {
            struct node place = *map->items[i];
            place.key = nullptr;
            node_fail(load, &place, "unknown key \"%.80s\"", map->items[i]->key);
            return offer_names(load, map->items[i]->key, keys);
        }
    }
    return true;
}

struct node *node_require(struct load *load, const struct node *map, const char *key)
{
    struct node *node = node_get(map, key);
    if (!node && node_expect(load, map, NODE_MAP))
        node_fail(load, map, "\"%s\" is missing; add it", key);
    return node;
}

bool node_text(struct load *load, const struct node *node, const char **text)
{
    if (!node)
        return true;
    if (!node_expect(load, node, NODE_SCALAR))
        return false;
    *text = node->text;
    return !node_is_empty(node) || node_fail(load, node, "the value is missing");
}

bool node_choice(struct load *load, const struct node *node, const char *const *names, int *index)
{
    const char *text = nullptr;
    if (!node_text(load, node, &text) || !text)
        return !node;
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(names[i], text) == 0) {
            *index = i;
            return true;
        }
    }
    node_fail(load, node, "\"%.80s\" is not known", text);
    return offer_names(load, text, names);
}

bool node_flag(struct load *load, const struct node *node, bool *flag)
{
    int index = *flag;
    if (!node_choice(load, node, NAMES("false", "true", "no", "yes", "off", "on"), &index))
        return false;
    *flag = index % 2;
    return true;
}

bool node_integer(struct load *load, const struct node *node, int64_t min, int64_t max, int64_t *value)
{
    const char *text = nullptr;
    if (!node_text(load, node, &text) || !text)
        return !node;
    char *end;
    errno = 0;
    const long long parsed = strtoll(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (errno || *end || parsed < min || parsed > max)
        return node_fail(load, node, "expected a whole number from %" PRId64 " to %" PRId64 ", not \"%.80s\"",
                         min, max, text);
    *value = parsed;
    return true;
}

bool node_quantity(struct load *load, const struct node *node, const char *unit, double min, double max,
                   double *si)
{
    const char *text = nullptr;
    double value;
    if (!node_text(load, node, &text) || !text)
        return !node;
    if (!quantity_parse(text, unit, &value, &load->problem))
        return node_blame(load, node);
    /* A limit that is met exactly may be missed by a rounding in the unit's conversion. */
    const double slack = 1e-12 * fabs(value);
    if (value < min - slack || value > max + slack) {
        struct unit shown;
        unit_scan(unit, &shown);
        return node_fail(load, node, "%s is out of range; expected at %s %g%s%s", text,
                         value < min ? "least" : "most", (value < min ? min : max) / shown.to_si,
                         *unit ? " " : "", unit);
    }
    *si = fmin(fmax(value, min), max);
    return true;
}

bool node_point(struct load *load, const struct node *node, const char *x_unit, const char *y_unit, double *x,
                double *y)
{
    if (node->kind != NODE_LIST || node->count != 2)
        return node_fail(load, node, "expected a point like [1 %s, 2 %s], with decimal points", x_unit,
                         y_unit);
    return node_quantity(load, node->items[0], x_unit, -DBL_MAX, DBL_MAX, x) &&
           node_quantity(load, node->items[1], y_unit, -DBL_MAX, DBL_MAX, y);
}

bool node_path(struct load *load, const struct node *node, const char **path)
{
    const char *text = nullptr;
    if (!node_text(load, node, &text) || !text)
        return !node;
    struct source source;
    *path = load_path_beside(load, node->file, text);
    return load_file(load, *path, &source) || node_blame(load, node);
}

const struct node *node_mapping_or_file(struct load *load, const struct node *node)
{
    const char *path = nullptr;
    if (node->kind == NODE_SCALAR)
        node = node_path(load, node, &path) ? node_load(load, path) : nullptr;
    return node && node_expect(load, node, NODE_MAP) ? node : nullptr;
}
