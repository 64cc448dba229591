#include "io/config/tire/tir_text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = 5000 };

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

/* Cuts the comment off and raises the case. */
static char *cleaned(char *line)
{
    char quote = 0;
    for (char *at = line; *at; at++) {
        if (!quote && strchr("$!", *at)) {
            *at = '\0';
            break;
        }
        if (*at == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *at))
            quote = *at;
        *at = (char)toupper((unsigned char)*at);
    }
    return trimmed(line);
}

static char *unquoted(char *value)
{
    const size_t length = strlen(value);
    if (length < 2 || !strchr("'\"", *value) || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return trimmed(value + 1);
}

/* Adds what a line with content holds. A line that is neither a key nor a table's row may be a damaged key,
 * so it is an error; only above the first section is it taken for a title. */
static bool add_line(struct load *load, char *line, struct tir_entry entry, struct tir_text *text)
{
    const struct tir_entry *last = text->count ? &text->entries[text->count - 1] : nullptr;
    char *equals = strchr(line, '=');
    if (strchr("#%", *line) || (!equals && !*entry.section))
        return true;
    if (equals) {
        *equals = '\0';
        entry.key = trimmed(line);
        entry.value = unquoted(trimmed(equals + 1));
    } else if (!strchr("0123456789+-.{('\"", *line)) {
        return problem_set(&load->problem,
                           "%s:%zu: expected KEY = value, not \"%.60s\"; a comment starts with $ or !",
                           text->path, entry.line, line);
    } else if (last && !*last->key && last->section == entry.section) {
        return true; /* a table's further row */
    }
    if (text->count == MOST_ENTRIES)
        return problem_set(&load->problem, "%s:%zu: more than %d keys; this is no tire property file",
                           text->path, entry.line, MOST_ENTRIES);
    *ARENA_APPEND(&load->arena, text->entries, text->count) = entry;
    return true;
}

bool tir_text_load(struct load *load, const char *path, struct tir_text *text)
{
    struct source source;
    if (!load_file(load, path, &source))
        return false;
    if (memchr(source.bytes, '\0', source.size))
        return problem_set(&load->problem,
                           "%s:1: this is not plain text; save it as ASCII or UTF-8, not encrypted", path);
    *text = (struct tir_text){.path = path};
    struct tir_entry entry = {.section = "", .key = "", .value = ""};
    for (char *rest = arena_strndup(&load->arena, source.bytes, source.size); *rest;) {
        char *line = rest, *end = line + strcspn(line, "\r\n");
        rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        line = cleaned(line);
        entry.line++;
        if (*line == '[') {
            line[strcspn(line, "]")] = '\0';
            entry.section = trimmed(line + 1);
        } else if (*line && !add_line(load, line, entry, text)) {
            return false;
        }
    }
    return true;
}

double tir_number(const char *value)
{
    char text[64], *end;
    const size_t length = strlen(value);
    if (length >= sizeof text || strspn(value, "0123456789+-.ED") != length)
        return NAN;
    memcpy(text, value, length + 1);
    char *exponent = strchr(text, 'D');
    if (exponent)
        *exponent = 'E';
    const double number = strtod(text, &end);
    return end != text && !*end && isfinite(number) ? number : NAN;
}
