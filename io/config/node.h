/* A YAML document as a tree that remembers where each value came from. Aliases are copied, `<<` is merged,
 * and duplicate keys are refused. A function that fails has set load->problem, with file, line and key. */
#pragma once

#include "io/config/load.h"

#include <stdint.h>
#include <stdio.h>

enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    const char *key;  /* in its mapping; a list's items carry the list's key; nullptr at the root */
    const char *text; /* of a scalar; else "" */
    struct node **items;
    size_t count;
    const char *file;    /* nullptr for a value from an override */
    const char *setting; /* that override as messages name it: `--set dotted.key` */
    int line, column;
};

struct node *node_load(struct load *load, const char *path);

/* `file` names the text in messages and anchors its relative paths; nullptr gives messages no place. */
struct node *node_parse(struct load *load, const char *file, const char *text, size_t size);

/* The value of an override. */
struct node *node_parse_setting(struct load *load, const char *setting, const char *text);

/* Applies a --set, `dotted.key=YAML`. It may add a key or replace a mapping; a number picks a list's item.
 * Where the path goes on through the name of a YAML file, that file is first read in its place. */
bool node_override(struct load *load, struct node *root, const char *assignment);

/* The same for a value that the user gave in another way, so that messages name only its key. */
bool node_set(struct load *load, struct node *root, const char *dotted_key, const char *yaml);

/* Each of a list that is nullptr or nullptr-terminated. */
bool node_override_all(struct load *load, struct node *root, const char *const *assignments);

/* A new mapping with the items of `base`, but for `keys` those of `other`, or none where it has none. */
struct node *node_combine(struct load *load, const struct node *base, const struct node *other,
                          const char *const *keys);

/* Writes the tree as YAML. */
bool node_write(const struct node *node, FILE *to);

/* A tree of its own, which shares only the texts. */
struct node *node_copy(struct load *load, const struct node *node);

void node_add(struct load *load, struct node *parent, struct node *item);

/* Gives a mapping this key and text, unless it has the key. */
void node_default(struct load *load, struct node *map, const char *key, const char *text);

bool node_is_empty(const struct node *node);

/* nullptr if the key is absent, or `map` is nullptr or no mapping. */
struct node *node_get(const struct node *map, const char *key);

/* For a key that takes one item or a list of them; nullptr has none. */
size_t node_count_of_one_or_list(const struct node *node);
const struct node *node_one_or_list(const struct node *node, size_t index);

/* The deepest node that exists along a dotted path: the place to blame for it. */
const struct node *node_nearest(const struct node *root, const char *dotted_path);

/* Each returns false. node_blame puts the node's place before a problem that is already set. */
bool node_fail(struct load *load, const struct node *node, const char *format, ...) PRINTF_LIKE(3);
bool node_blame(struct load *load, const struct node *node);

/* An empty value (`key:`) passes as an empty mapping or list. */
bool node_expect(struct load *load, const struct node *node, enum node_kind kind);

/* A mapping with no keys but these (nullptr-terminated). Suggests the nearest. */
bool node_expect_keys(struct load *load, const struct node *map, const char *const *keys);
#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* Whether it is in a nullptr-terminated list. */
bool name_is_among(const char *name, const char *const *names);

/* Of letters, digits and `_`, so that it can be part of a signal's name. */
bool name_is_one_word(const char *name);

struct node *node_require(struct load *load, const struct node *map, const char *key);

/* Given a nullptr node, these succeed and leave the result alone, so set the default first. */
bool node_text(struct load *load, const struct node *node, const char **text);
bool node_flag(struct load *load, const struct node *node, bool *flag);
bool node_choice(struct load *load, const struct node *node, const char *const *names, int *index);
bool node_integer(struct load *load, const struct node *node, int64_t min, int64_t max, int64_t *value);
bool node_quantity(struct load *load, const struct node *node, const char *unit, double min, double max,
                   double *si);

/* A list of two quantities, `[x, y]`. */
bool node_point(struct load *load, const struct node *node, const char *x_unit, const char *y_unit, double *x,
                double *y);

/* The name of a readable file, relative to the file that holds the node, or `vplant:NAME`. */
bool node_path(struct load *load, const struct node *node, const char **path);

/* The node itself if it is a mapping, or the root of the YAML file that it names. */
const struct node *node_mapping_or_file(struct load *load, const struct node *node);
