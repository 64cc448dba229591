/* Trees to and from YAML text, through libyaml's events: its own trees allow duplicate keys and cycles. */
#include "io/config/node.h"

#include "io/text/spaces.h"

#include <string.h>
#include <yaml.h>

enum { DEEPEST_NESTING = 32, MOST_NODES = 1000000, MOST_KEYS = 10000, MOST_TEXT_MB = 8 };

struct reader {
    struct load *load;
    const char *file, *setting, *text;
    size_t size;
    yaml_parser_t parser;
    yaml_event_t event;
    const struct node **anchors;
    struct name_index anchors_by_name;
    size_t anchor_count, node_count, text_bytes;
};

static struct node place_of(const struct reader *reader, yaml_mark_t mark)
{
    return (struct node){.text = "",
                         .file = reader->file,
                         .setting = reader->setting,
                         .line = (int)mark.line + 1,
                         .column = (int)mark.column + 1};
}

static bool is_indented_by_tab(const struct reader *reader, size_t line_index)
{
    const char *at = reader->text, *end = at + reader->size;
    for (; at < end && line_index > 0; at++)
        line_index -= *at == '\n';
    while (at < end && *at == ' ')
        at++;
    return at < end && *at == '\t';
}

static bool refuse_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    struct node place = place_of(reader, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++)
            place.line += reader->text[i] == '\n';
        return node_fail(reader->load, &place, "%s; save the file as UTF-8 text", parser->problem);
    }
    if (is_indented_by_tab(reader, parser->problem_mark.line))
        return node_fail(reader->load, &place, "not valid YAML: a tab indents this line; use spaces");
    return node_fail(
        reader->load, &place,
        "not valid YAML: %s%s%s; check the indents and brackets, and quote text that holds \": \"",
        parser->problem, parser->context ? " " : "", parser->context ? parser->context : "");
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || refuse_syntax(reader);
}

/* Each use of an alias counts, since loaders read each. */
static bool count_text(struct reader *reader, const struct node *place, const char *text)
{
    reader->text_bytes += text ? strlen(text) : 0;
    return reader->text_bytes <= (size_t)MOST_TEXT_MB << 20 ||
           node_fail(
               reader->load, place,
               "with its aliases, the file holds more than %d MB of text; move long tables to CSV files",
               MOST_TEXT_MB);
}

static struct node *new_node(struct reader *reader, struct node value, int depth)
{
    if (depth > DEEPEST_NESTING) {
        node_fail(reader->load, &value, "the file nests more than %d deep; check its brackets",
                  DEEPEST_NESTING);
        return nullptr;
    }
    if (++reader->node_count > MOST_NODES) {
        node_fail(reader->load, &value,
                  "with its aliases, the file holds more than %d values; move long tables to CSV files",
                  MOST_NODES);
        return nullptr;
    }
    struct node *node = ARENA_NEW(&reader->load->arena, struct node, 1);
    *node = value;
    return node;
}

/* A copy, so that --set on one use of an alias leaves the others alone. */
static struct node *copy_node(struct reader *reader, const struct node *original, int depth)
{
    struct node *copy = new_node(reader, *original, depth);
    if (copy)
        copy->count = 0;
    for (size_t i = 0; copy && i < original->count; i++) {
        struct node *item = copy_node(reader, original->items[i], depth + 1);
        if (!item || (original->kind == NODE_MAP && !count_text(reader, item, item->key)))
            return nullptr;
        node_add(reader->load, copy, item);
    }
    return copy && count_text(reader, copy, copy->text) ? copy : nullptr;
}

static struct node *read_alias(struct reader *reader, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const size_t number = name_index_find(&reader->anchors_by_name, name);
    if (number)
        return copy_node(reader, reader->anchors[number - 1], depth);
    const struct node place = place_of(reader, reader->event.start_mark);
    node_fail(reader->load, &place, "*%s has no complete &%s before it", name, name);
    return nullptr;
}

static struct node *read_node(struct reader *reader, const char *key, int depth);

static bool read_list(struct reader *reader, struct node *list, int depth)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        struct node *item = read_node(reader, list->key, depth + 1);
        if (!item)
            return false;
        const struct node *before = list->count ? list->items[list->count - 1] : nullptr;
        const bool follows_comma = before && before->line == item->line &&
                                   before->column + (int)strlen(before->text) + 1 == item->column;
        if (follows_comma && strspn(before->text, "-0123456789") == strlen(before->text) && *before->text &&
            strspn(item->text, "0123456789") > 0 && strchr(item->text, ' '))
            return node_fail(reader->load, item,
                             "\"%s,%s\" is ambiguous; write a decimal point, or a space after the comma",
                             before->text, item->text);
        node_add(reader->load, list, item);
    }
    return false;
}

struct open_map {
    struct node *node;
    struct name_index by_key;
};

static const struct node *find_item(const struct open_map *map, const char *key)
{
    const size_t number = name_index_find(&map->by_key, key);
    return number ? map->node->items[number - 1] : nullptr;
}

static bool add_item(struct reader *reader, struct open_map *map, struct node *item)
{
    if (map->node->count == MOST_KEYS)
        return node_fail(reader->load, item, "a mapping may hold at most %d keys", MOST_KEYS);
    node_add(reader->load, map->node, item);
    *name_index_slot(&map->by_key, &reader->load->arena, item->key) = map->node->count;
    return true;
}

/* `<<: *base` brings the keys that the mapping does not set itself. */
static bool merge(struct reader *reader, struct open_map *map, const struct node *base)
{
    if (base->kind == NODE_SCALAR)
        return node_expect(reader->load, base, NODE_MAP);
    for (size_t i = 0; i < base->count; i++) {
        struct node *item = base->items[i];
        if (base->kind == NODE_LIST ? !merge(reader, map, item)
                                    : !find_item(map, item->key) && !add_item(reader, map, item))
            return false;
    }
    return true;
}

static bool read_map(struct reader *reader, struct node *node, int depth)
{
    struct open_map map = {.node = node};
    const struct node *base = nullptr;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !base || merge(reader, &map, base);
        const struct node place = place_of(reader, reader->event.start_mark);
        if (reader->event.type != YAML_SCALAR_EVENT)
            return node_fail(reader->load, &place, "a key must be plain text");
        const char *key =
            arena_printf(&reader->load->arena, "%s", (const char *)reader->event.data.scalar.value);
        const bool merges = strcmp(key, "<<") == 0;
        const struct node *first = merges ? base : find_item(&map, key);
        if (first)
            return node_fail(reader->load, &place,
                             "duplicate key \"%.200s\", first set on line %d; remove one", key, first->line);
        struct node *value =
            count_text(reader, &place, key) && advance(reader) ? read_node(reader, key, depth + 1) : nullptr;
        if (!value)
            return false;
        value->line = place.line;
        value->column = place.column;
        if (merges)
            base = value;
        else if (!add_item(reader, &map, value))
            return false;
    }
    return false;
}

static struct node *read_node(struct reader *reader, const char *key, int depth)
{
    const yaml_event_t *event = &reader->event;
    struct arena *arena = &reader->load->arena;
    struct node *node = event->type == YAML_ALIAS_EVENT
                            ? read_alias(reader, depth)
                            : new_node(reader, place_of(reader, event->start_mark), depth);
    if (!node)
        return nullptr;
    node->key = key;
    if (event->type == YAML_ALIAS_EVENT)
        return node;

    node->kind = event->type == YAML_SCALAR_EVENT          ? NODE_SCALAR
                 : event->type == YAML_MAPPING_START_EVENT ? NODE_MAP
                                                           : NODE_LIST;
    const yaml_char_t *mark = node->kind == NODE_SCALAR ? event->data.scalar.anchor
                              : node->kind == NODE_MAP  ? event->data.mapping_start.anchor
                                                        : event->data.sequence_start.anchor;
    const char *anchor = mark ? arena_printf(arena, "%s", (const char *)mark) : nullptr;
    if (node->kind == NODE_SCALAR)
        node->text = arena_strndup(arena, (const char *)event->data.scalar.value, event->data.scalar.length);
    else if (!(node->kind == NODE_MAP ? read_map : read_list)(reader, node, depth))
        return nullptr;
    if (!count_text(reader, node, node->text))
        return nullptr;
    if (anchor) {
        *ARENA_APPEND(arena, reader->anchors, reader->anchor_count) = node;
        *name_index_slot(&reader->anchors_by_name, arena, anchor) = reader->anchor_count;
    }
    return node;
}

static struct node *read_stream(struct reader *reader)
{
    struct node *root = nullptr;
    while (advance(reader)) {
        const yaml_event_type_t type = reader->event.type;
        if (type == YAML_STREAM_END_EVENT)
            return root ? root : new_node(reader, place_of(reader, (yaml_mark_t){}), 0);
        if (type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct node *document = advance(reader) ? read_node(reader, nullptr, 0) : nullptr;
        if (!document)
            return nullptr;
        if (root && !node_is_empty(document)) {
            node_fail(reader->load, document, "a second document starts here; keep one in each file");
            return nullptr;
        }
        root = root ? root : document;
    }
    return nullptr;
}

static struct node *parse(struct load *load, struct source source, const char *setting)
{
    source = with_plain_spaces(&load->arena, source);
    struct reader reader = {
        .load = load, .file = source.path, .setting = setting, .text = source.bytes, .size = source.size};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)source.bytes, source.size);
    struct node *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

struct node *node_parse(struct load *load, const char *file, const char *text, size_t size)
{
    return parse(load, (struct source){file, text, size}, nullptr);
}

struct node *node_parse_setting(struct load *load, const char *setting, const char *text)
{
    return parse(load, (struct source){nullptr, text, strlen(text)}, setting);
}

struct node *node_load(struct load *load, const char *path)
{
    struct source source;
    if (!load_file(load, path, &source))
        return nullptr;
    /* Else all that a failed export leaves would pass for a run with the defaults and no checks. */
    if (strspn(source.bytes, " \t\r\n") == source.size) {
        problem_set(&load->problem, "%s:1: the file is empty; save it again", path);
        return nullptr;
    }
    return parse(load, source, nullptr);
}

static int add_scalar(yaml_document_t *document, const char *text)
{
    return yaml_document_add_scalar(document, nullptr, (const yaml_char_t *)text, -1, YAML_ANY_SCALAR_STYLE);
}

static int add_node(yaml_document_t *document, const struct node *node)
{
    if (node->kind == NODE_SCALAR)
        return add_scalar(document, node->text);
    const bool holds_scalars = node->count && node->items[0]->kind == NODE_SCALAR;
    const int id =
        node->kind == NODE_MAP
            ? yaml_document_add_mapping(document, nullptr, YAML_ANY_MAPPING_STYLE)
            : yaml_document_add_sequence(document, nullptr,
                                         holds_scalars ? YAML_FLOW_SEQUENCE_STYLE : YAML_ANY_SEQUENCE_STYLE);
    for (size_t i = 0; id && i < node->count; i++) {
        const int key = node->kind == NODE_MAP ? add_scalar(document, node->items[i]->key) : id;
        const int item = add_node(document, node->items[i]);
        if (!key || !item)
            return 0;
        if (node->kind == NODE_MAP)
            yaml_document_append_mapping_pair(document, id, key, item);
        else
            yaml_document_append_sequence_item(document, id, item);
    }
    return id;
}

bool node_write(const struct node *node, FILE *to)
{
    yaml_document_t document;
    yaml_document_initialize(&document, nullptr, nullptr, nullptr, 1, 1);
    if (!add_node(&document, node)) {
        yaml_document_delete(&document);
        return false;
    }
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output_file(&emitter, to);
    yaml_emitter_set_unicode(&emitter, 1);
    const bool written = yaml_emitter_dump(&emitter, &document) && yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return written;
}
