#include "io/text/csv_cells.h"

#include "io/text/spaces.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 5000000 };

static const char digits[] = "0123456789";

struct splitter {
    struct arena *arena;
    struct csv_cells *cells;
    const char **row; /* reused, so that each row takes only the memory that it needs */
    size_t cell_count, filled_count, line;
    bool too_wide;
};

static void add_cell(void *text, size_t length, void *context)
{
    struct splitter *splitter = context;
    if (splitter->cell_count == CSV_MOST_COLUMNS) {
        splitter->too_wide = true;
        return;
    }
    splitter->row[splitter->cell_count++] = length ? arena_strndup(splitter->arena, text, length) : "";
    if (length)
        splitter->filled_count = splitter->cell_count;
}

static void end_row(int, void *context)
{
    struct splitter *splitter = context;
    const size_t count = splitter->filled_count;
    if (count)
        *ARENA_APPEND(splitter->arena, splitter->cells->rows, splitter->cells->count) =
            (struct csv_row){memcpy(ARENA_NEW(splitter->arena, const char *, count), splitter->row,
                                    count * sizeof *splitter->row),
                             count, splitter->line};
    splitter->cell_count = splitter->filled_count = 0;
}

static size_t line_length(const char *text)
{
    const size_t length = strcspn(text, "\r\n");
    return length + (text[length] == '\r' && text[length + 1] == '\n' ? 2 : text[length] != '\0');
}

/* A semicolon or tab wins if at least half of the lines have one: commas may then be decimal. */
static char find_separator(const char *text)
{
    size_t lines = 0, with_semicolon = 0, with_tab = 0;
    for (size_t length; (length = line_length(text)) > 0; text += length) {
        lines += *text != '\r' && *text != '\n';
        with_semicolon += memchr(text, ';', length) != nullptr;
        with_tab += memchr(text, '\t', length) != nullptr;
    }
    return (char)(2 * with_semicolon >= lines ? ';' : 2 * with_tab >= lines ? '\t' : ',');
}

static size_t count_of(char letter, struct source source)
{
    size_t count = 0;
    for (size_t i = 0; i < source.size; i++)
        count += source.bytes[i] == letter;
    return count;
}

bool csv_refuse_size(struct load *load, const char *path)
{
    return problem_set(
        &load->problem,
        "%s has more than %d lines, %d columns or %d cells; keep only the rows and columns needed", path,
        MOST_LINES, CSV_MOST_COLUMNS, CSV_MOST_CELLS);
}

bool csv_cells_split(struct load *load, struct source source, struct csv_cells *cells)
{
    if (strlen(source.bytes) != source.size)
        return problem_set(&load->problem, "%s is not UTF-8 text; save it as \"CSV UTF-8\"", source.path);
    if (count_of('\n', source) > MOST_LINES || count_of('\r', source) > MOST_LINES)
        return csv_refuse_size(load, source.path);
    *cells = (struct csv_cells){.separator = find_separator(source.bytes)};
    if (count_of(cells->separator, source) > CSV_MOST_CELLS)
        return csv_refuse_size(load, source.path);

    const size_t most_columns = source.size < CSV_MOST_COLUMNS ? source.size + 1 : CSV_MOST_COLUMNS;
    struct splitter splitter = {
        .arena = &load->arena, .cells = cells, .row = ARENA_NEW(&load->arena, const char *, most_columns)};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)cells->separator);
    const char *text = with_plain_spaces(&load->arena, source).bytes;
    for (size_t length; (length = line_length(text)) > 0; text += length) {
        splitter.line++;
        csv_parse(&parser, text, length, add_cell, end_row, &splitter);
    }
    csv_fini(&parser, add_cell, end_row, &splitter);
    csv_free(&parser);
    return !splitter.too_wide || csv_refuse_size(load, source.path);
}

/* True at the mark in 1,234 or 12.345.678, but not in 0,123 or 1234.567. */
static bool groups_thousands(const char *cell, const char *mark)
{
    const char *first = cell + strcspn(cell, digits);
    const size_t leading = strspn(first, digits);
    return first < mark && *first != '0' && leading <= 3 && strspn(mark + 1, digits) == 3 &&
           tolower((unsigned char)mark[4]) != 'e';
}

double csv_number(const char *cell, char decimal_mark)
{
    static const char typeset_minus[] = "−";
    char plain[64], *end;
    size_t length = 0;
    bool past_decimal = false;
    if (strncmp(cell, typeset_minus, strlen(typeset_minus)) == 0) {
        plain[length++] = '-';
        cell += strlen(typeset_minus);
    }
    for (const char *at = cell; *at; at++) {
        const bool groups = *at != decimal_mark && strchr(".,' ", *at);
        if (length + 1 == sizeof plain || (groups && (past_decimal || !groups_thousands(cell, at))))
            return NAN;
        past_decimal = past_decimal || *at == decimal_mark;
        if (!groups)
            plain[length++] = (char)(*at == decimal_mark ? '.' : *at);
    }
    plain[length] = '\0';
    const double number = strtod(plain, &end);
    return length && !*end && isfinite(number) && !strpbrk(plain, "xX") ? number : NAN;
}

struct witness {
    const char *cell;
    size_t line;
};

bool csv_decimal_mark(struct load *load, const char *path, const struct csv_cells *cells, size_t first_row,
                      char *mark)
{
    struct witness point = {}, comma = {}, open = {};
    for (const struct csv_row *row = cells->rows + first_row; row < cells->rows + cells->count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            const char *cell = row->cells[i];
            if (!strpbrk(cell, point.cell ? "," : comma.cell ? "." : ".,"))
                continue;
            const bool as_point = !isnan(csv_number(cell, '.')), as_comma = !isnan(csv_number(cell, ','));
            struct witness *witness = as_point && as_comma ? &open
                                      : as_point           ? &point
                                      : as_comma           ? &comma
                                                           : nullptr;
            if (witness && !witness->cell)
                *witness = (struct witness){cell, row->line};
        }
    }
    if (point.cell && comma.cell)
        return problem_set(
            &load->problem,
            "%s:%zu: \"%s\" has a decimal comma, but \"%s\" on line %zu has a decimal point; use one of them",
            path, comma.line, comma.cell, point.cell, point.line);
    if (!point.cell && !comma.cell && open.cell && (cells->separator != ',' || strchr(open.cell, ',')))
        return problem_set(&load->problem,
                           "%s:%zu: \"%s\" is ambiguous: its mark may be decimal or group thousands; save "
                           "with decimal points, and commas between columns",
                           path, open.line, open.cell);
    *mark = comma.cell ? ',' : '.';
    return true;
}
