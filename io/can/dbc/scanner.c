#include "io/can/dbc/scanner.h"

#include <iconv.h>
#include <math.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_char(char c)
{
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static const char *past_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

bool scan_char(struct scanner *scanner, char wanted)
{
    scanner->at = past_blanks(scanner->at);
    const bool found = *scanner->at == wanted;
    scanner->at += found;
    return found;
}

bool scan_at_line_end(struct scanner *scanner)
{
    scanner->at = past_blanks(scanner->at);
    return ends_line(*scanner->at);
}

bool scan_name(struct scanner *scanner, char name[SCAN_NAME_SIZE])
{
    const char *start = past_blanks(scanner->at);
    size_t length = 0;
    for (; is_name_char(start[length]) && length < SCAN_NAME_SIZE - 1; length++)
        name[length] = start[length];
    name[length] = '\0';
    if (!length || is_name_char(start[length]))
        return false;
    scanner->at = start + length;
    return true;
}

bool scan_unsigned(struct scanner *scanner, uint64_t *value)
{
    const char *at = past_blanks(scanner->at);
    if (!is_digit(*at))
        return false;
    for (*value = 0; is_digit(*at); at++)
        if (ckd_mul(value, *value, 10) || ckd_add(value, *value, *at - '0'))
            return false;
    scanner->at = at;
    return true;
}

bool scan_number(struct scanner *scanner, double *value)
{
    const char *start = past_blanks(scanner->at);
    if (!is_digit(*start) && *start != '-' && *start != '+' && *start != '.')
        return false;
    char *end;
    *value = strtod(start, &end);
    if (end == start || isnan(*value))
        return false;
    /* Tools print the largest double rounded up. */
    *value = isinf(*value) ? copysign(__DBL_MAX__, *value) : *value;
    scanner->at = end;
    return true;
}

/* nullptr if the text is not in that encoding. */
static const char *recoded(struct arena *arena, char *text, size_t left, const char *encoding)
{
    size_t room = 3 * left;
    char *result = arena_alloc(arena, room + 1, 1), *to = result;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return nullptr;
    const bool whole = iconv(converter, &text, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return whole ? result : nullptr;
}

static const char *unescaped(struct arena *arena, const char *start, const char *end)
{
    char *text = arena_alloc(arena, (size_t)(end - start) + 1, 1), *to = text;
    bool ascii = true;
    for (const char *at = start; at < end; at++) {
        at += at[0] == '\\' && at[1] == '"' && at + 1 < end;
        ascii = ascii && !(*at & 0x80);
        *to++ = (char)((unsigned char)*at < ' ' ? ' ' : *at);
    }
    /* The format names no encoding: Vector's tools write Windows-1252, and others UTF-8. */
    const char *utf8 = ascii ? text : recoded(arena, text, (size_t)(to - text), "UTF-8");
    utf8 = utf8 ? utf8 : recoded(arena, text, (size_t)(to - text), "WINDOWS-1252");
    return utf8 ? utf8 : "?";
}

/* The next quote that is not escaped; else the first of `stops`, or the end. */
static const char *closing_quote(const char *at, const char *stops)
{
    for (;; at++) {
        at += strcspn(at, stops);
        if (*at != '"' || at[-1] != '\\' || (at[1] == ';' && ends_line(at[2])))
            return at;
    }
}

bool scan_text(struct scanner *scanner, const char **text)
{
    const char *start = past_blanks(scanner->at);
    if (*start++ != '"')
        return false;
    const char *end = closing_quote(start, "\"\r\n");
    if (*end != '"')
        return false;
    if (text)
        *text = end == start ? "" : unescaped(scanner->arena, start, end);
    scanner->at = end + 1;
    return true;
}

void scan_past_statement(struct scanner *scanner)
{
    for (const char *start = scanner->at;;) {
        scanner->at += strcspn(scanner->at, "\";\r\n");
        if (*scanner->at != '"')
            break;
        if (scan_text(scanner, nullptr))
            continue;
        if (scanner->at > start && scanner->at[-1] == '\\') { /* escaped, so it opens no text */
            scanner->at += strcspn(scanner->at, "\r\n");
            continue;
        }
        /* Text goes on over lines only if it ends a statement, so that a lost quote hides nothing. */
        const char *end = closing_quote(scanner->at + 1, "\"");
        const bool closed = *end && (*past_blanks(end + 1) == ';' || ends_line(*past_blanks(end + 1)));
        scanner->at = closed ? end + 1 : scanner->at + strcspn(scanner->at, "\r\n");
    }
    scanner->at += *scanner->at == ';';
}
