/* Dotted paths into a tree: for --set, and for blaming a key. */
#include "io/config/node.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 32 };

/* The item that the path starts with. A key may hold dots, like `input.throttle`; the longest wins. */
static struct node **step_into(const struct node *parent, const char **path)
{
    struct node **found = nullptr;
    size_t found_length = 0;
    char *end;
    const size_t index = strtoul(*path, &end, 10);
    for (size_t i = 0; i < parent->count; i++) {
        const char *key = parent->items[i]->key;
        const size_t length = parent->kind == NODE_LIST ? (size_t)(end - *path) : strlen(key);
        const bool named = parent->kind == NODE_LIST ? i == index : strncmp(*path, key, length) == 0;
        if (named && length > found_length && ((*path)[length] == '.' || (*path)[length] == '\0')) {
            found = &parent->items[i];
            found_length = length;
        }
    }
    if (found)
        *path += found_length + ((*path)[found_length] == '.');
    return found;
}

const struct node *node_nearest(const struct node *root, const char *dotted_path)
{
    for (struct node **item; *dotted_path && (item = step_into(root, &dotted_path));)
        root = *item;
    return root;
}

/* So that a path can go on through this node. */
static bool open_up(struct load *load, struct node *node, const char *setting)
{
    if (node->kind != NODE_SCALAR)
        return true;
    const char *key = node->key;
    if (path_has_extension(node->text, ".yaml") || path_has_extension(node->text, ".yml")) {
        const struct node *root = node_mapping_or_file(load, node);
        if (!root)
            return false;
        *node = *root;
    } else if (path_has_extension(node->text, ".tir")) {
        struct node *file = ARENA_NEW(&load->arena, struct node, 1);
        *file = *node;
        file->key = "file";
        node->text = "";
        node->kind = NODE_MAP;
        node_add(load, node, file);
    } else if (!node_is_empty(node)) {
        return problem_set(&load->problem, "%.200s: %.80s is the single value \"%.80s\"; replace it whole",
                           setting, key ? key : "the file", node->text);
    }
    node->key = key;
    node->kind = node->count ? node->kind : NODE_MAP;
    return true;
}

/* Of signals, or of what a sweep or an identification varies. */
static bool holds_dotted_names(const struct node *map)
{
    return map->kind == NODE_MAP && map->key &&
           name_is_among(map->key, NAMES("set", "signals", "grid", "random", "fit", "match"));
}

/* Beside the entry `vehicle`, a list or mapping for `vehicle.mass` is a new entry, not a part of it. */
static bool is_further_entry(const struct node *entry, const char *rest, const struct node *value)
{
    return *rest && entry->kind != NODE_SCALAR && value->kind != NODE_SCALAR && !step_into(entry, &rest);
}

/* The item that the path starts with, added if need be. nullptr if a list has none. */
static struct node *find_or_add(struct load *load, struct node *parent, const char **path,
                                const struct node *value)
{
    const char *rest = *path;
    struct node **item = step_into(parent, &rest);
    if (item && !(holds_dotted_names(parent) && is_further_entry(*item, rest, value))) {
        *path = rest;
        return *item;
    }
    if (parent->kind == NODE_LIST)
        return nullptr;
    const size_t length = holds_dotted_names(parent) ? strlen(*path) : strcspn(*path, ".");
    struct node *added = ARENA_NEW(&load->arena, struct node, 1);
    *added = (struct node){
        .key = arena_strndup(&load->arena, *path, length), .text = "", .setting = value->setting};
    node_add(load, parent, added);
    *path += length + ((*path)[length] == '.');
    return added;
}

static bool set_as(struct load *load, struct node *node, const char *path, const char *yaml,
                   const char *setting)
{
    struct node *value = node_parse_setting(load, setting, yaml);
    if (!value)
        return false;
    for (int steps = 0; *path; steps++) {
        if (!open_up(load, node, setting))
            return false;
        if (steps == MOST_STEPS || !(node = find_or_add(load, node, &path, value)))
            return problem_set(&load->problem, "%.200s: there is no such item; lists count from 0", setting);
    }
    value->key = node->key;
    *node = *value;
    return true;
}

bool node_set(struct load *load, struct node *root, const char *dotted_key, const char *yaml)
{
    return set_as(load, root, dotted_key, yaml, arena_printf(&load->arena, "%s", dotted_key));
}

bool node_override(struct load *load, struct node *root, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return problem_set(&load->problem, "--set %.200s: expected dotted.key=value", assignment);
    const char *path = arena_strndup(&load->arena, assignment, (size_t)(equals - assignment));
    return set_as(load, root, path, equals + 1, arena_printf(&load->arena, "--set %s", path));
}

bool node_override_all(struct load *load, struct node *root, const char *const *assignments)
{
    for (; assignments && *assignments; assignments++)
        if (!node_override(load, root, *assignments))
            return false;
    return true;
}
