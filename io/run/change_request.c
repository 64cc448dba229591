/* The client's side of a change. */
#include "io/run/change.h"

#include "io/text/json.h"

#include <string.h>

/* A scenario and its road name no files but tables. */
static bool read_tables(struct load *load, const struct node *node)
{
    const char *path = nullptr;
    for (size_t i = 0; i < node->count; i++)
        if (!read_tables(load, node->items[i]))
            return false;
    const bool names_table =
        path_has_extension(node->text, ".csv") || (node->key && strcmp(node->key, "csv") == 0);
    return !names_table || node_path(load, node, &path);
}

json_t *change_request_play(struct load *load, const struct run_request *scenario)
{
    const struct node *root = run_read_tree(load, scenario);
    if (!root || !read_tables(load, root))
        return nullptr;
    json_t *files = json_object(), *set = json_array();
    for (size_t i = 0; i < load->source_count; i++)
        json_object_set_new(files, load->sources[i].path, json_text(load->sources[i].bytes));
    for (const char *const *assignment = scenario->overrides; assignment && *assignment; assignment++)
        json_array_append_new(set, json_text(*assignment));
    return json_pack("{ss so so so}", "command", "play", "path", json_text(scenario->path), "files", files,
                     "set", set);
}
