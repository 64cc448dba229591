/* Dotted paths into a tree: for --set, and for blaming a key. */
#include "io/config/node.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 32 };

/* The item that the path starts with. A key may hold dots itself, as `input.throttle` does. */
static struct node **step_into(const struct node *parent, const char **path)
{
    char *end;
    const size_t index = strtoul(*path, &end, 10);
    for (size_t i = 0; i < parent->count; i++) {
        const char *key = parent->items[i]->key;
        const size_t length = parent->kind == NODE_LIST ? (size_t)(end - *path) : strlen(key);
        const bool named =
            parent->kind == NODE_LIST ? length > 0 && i == index : strncmp(*path, key, length) == 0;
        if (named && ((*path)[length] == '.' || (*path)[length] == '\0')) {
            *path += length + ((*path)[length] == '.');
            return &parent->items[i];
        }
    }
    return nullptr;
}

const struct node *node_nearest(const struct node *root, const char *dotted_path)
{
    for (struct node **item; *dotted_path && (item = step_into(root, &dotted_path));)
        root = *item;
    return root;
}

/* So that a path can go on through this node. */
static bool open_up(struct load *load, struct node *node, const char *whole_path)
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
        return problem_set(&load->problem,
                           "--set %.200s: %.80s is the single value \"%.80s\"; replace it whole", whole_path,
                           key ? key : "the file", node->text);
    }
    node->key = key;
    node->kind = node->count ? node->kind : NODE_MAP;
    return true;
}

/* Under these keys, the rest of a path is one signal's name. */
static bool holds_signal_names(const struct node *map)
{
    return map->key && (strcmp(map->key, "set") == 0 || strcmp(map->key, "signals") == 0);
}

bool node_override(struct load *load, struct node *root, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return problem_set(&load->problem, "--set %.200s: expected dotted.key=value", assignment);
    const char *whole_path = arena_strndup(&load->arena, assignment, (size_t)(equals - assignment));
    struct node *value = node_parse_setting(load, whole_path, equals + 1), *node = root;
    if (!value)
        return false;

    const char *path = whole_path;
    for (int steps = 0; *path; steps++) {
        if (!open_up(load, node, whole_path))
            return false;
        struct node **item = step_into(node, &path);
        if (steps == MOST_STEPS || (!item && node->kind == NODE_LIST))
            return problem_set(&load->problem, "--set %.200s: there is no such item; lists count from 0",
                               whole_path);
        if (!item) {
            const size_t length = holds_signal_names(node) ? strlen(path) : strcspn(path, ".");
            struct node *added = ARENA_NEW(&load->arena, struct node, 1);
            *added = (struct node){
                .key = arena_strndup(&load->arena, path, length), .text = "", .setting = whole_path};
            node_add(load, node, added);
            item = &node->items[node->count - 1];
            path += length + (path[length] == '.');
        }
        node = *item;
    }
    value->key = node->key;
    *node = *value;
    return true;
}

bool node_override_all(struct load *load, struct node *root, const char *const *assignments)
{
    for (; assignments && *assignments; assignments++)
        if (!node_override(load, root, *assignments))
            return false;
    return true;
}
