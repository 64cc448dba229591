#include "io/text/csv_table.h"

#include "io/text/csv_cells.h"
#include "plant/signal/unit.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 20 };

static const char *cell_at(const struct csv_row *row, size_t column)
{
    return row && column < row->count ? row->cells[column] : "";
}

static bool has_number(const struct csv_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (!isnan(csv_number(row->cells[i], '.')) || !isnan(csv_number(row->cells[i], ',')))
            return true;
    return false;
}

/* The first row with numbers that follows a row of text as wide as the body; 0 if there is none. */
static size_t find_first_data_row(const struct csv_cells *cells)
{
    size_t narrower = 0;
    const size_t body_width = cells->count ? cells->rows[cells->count * 3 / 4].count : 0;
    for (size_t i = 1; i < cells->count; i++) {
        if (!has_number(&cells->rows[i]) || has_number(&cells->rows[i - 1]))
            continue;
        if (cells->rows[i - 1].count >= body_width || (i > 1 && cells->rows[i - 2].count >= body_width))
            return i;
        narrower = i;
    }
    return narrower;
}

static const char *without_brackets(struct arena *arena, const char *text)
{
    const size_t length = strlen(text);
    const bool bracketed = length >= 2 && ((*text == '[' && text[length - 1] == ']') ||
                                           (*text == '(' && text[length - 1] == ')'));
    return bracketed ? arena_strndup(arena, text + 1, length - 2) : text;
}

static bool is_units_row(struct arena *arena, const struct csv_row *row, const struct csv_row *above)
{
    size_t known = 0, unknown = 0;
    for (size_t i = 0; i < row->count; i++) {
        struct unit unit;
        struct problem ignored;
        if (*row->cells[i])
            ++*(unit_parse(without_brackets(arena, row->cells[i]), &unit, &ignored) ? &known : &unknown);
    }
    return known > unknown && above->count >= row->count && !has_number(above);
}

static void name_column(struct arena *arena, const char *heading, const char *unit, struct csv_column *column)
{
    heading += strspn(heading, "# ");
    size_t length = strcspn(heading, "[(");
    const char *bracket = heading + length, *inside = without_brackets(arena, bracket);
    if (inside == bracket)
        length = strlen(heading);
    while (length > 0 && heading[length - 1] == ' ')
        length--;
    column->name = arena_strndup(arena, heading, length);
    column->unit = inside != bracket ? inside : *unit ? without_brackets(arena, unit) : nullptr;
}

static bool fill_row(struct load *load, const struct csv_row *row, char decimal_mark, struct csv_table *table)
{
    if (row->count > table->column_count)
        return problem_set(
            &load->problem,
            "%s:%zu: %zu values under %zu headings; with decimal commas, separate the columns by semicolons",
            table->path, row->line, row->count, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        struct csv_column *column = &table->columns[i];
        column->values[table->row_count] = csv_number(cell_at(row, i), decimal_mark);
        if (isnan(column->values[table->row_count]) && !column->first_bad_line) {
            column->first_bad_line = row->line;
            column->first_bad_cell = cell_at(row, i);
        }
    }
    table->lines[table->row_count++] = row->line;
    return true;
}

/* Not a spreadsheet's #N/A or #DIV/0!, which is a value that is missing. */
static bool is_comment(const struct csv_row *row)
{
    return *row->cells[0] == '#' && !isupper((unsigned char)row->cells[0][1]) && row->cells[0][1] != '#';
}

struct csv_heading {
    const char *name;
    size_t column;
};

static int plain_letter(char letter)
{
    return letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

static int by_name(const void *first, const void *second)
{
    const char *a = ((const struct csv_heading *)first)->name,
               *b = ((const struct csv_heading *)second)->name;
    while (*a && plain_letter(*a) == plain_letter(*b))
        a++, b++;
    return plain_letter(*a) - plain_letter(*b);
}

static void sort_headings(struct arena *arena, struct csv_table *table)
{
    struct csv_heading *headings = table->headings =
        ARENA_NEW(arena, struct csv_heading, table->column_count);
    for (size_t i = 0; i < table->column_count; i++)
        headings[i] = (struct csv_heading){table->columns[i].name, i};
    qsort(headings, table->column_count, sizeof *headings, by_name);
    for (size_t i = 0; i < table->column_count; i++) {
        struct csv_heading *last = table->heading_count ? &headings[table->heading_count - 1] : nullptr;
        if (last && by_name(last, &headings[i]) == 0)
            table->columns[last->column].has_namesake = true;
        else
            headings[table->heading_count++] = headings[i];
    }
}

static bool parse(struct load *load, struct source source, struct csv_table *table)
{
    const char *path = source.path;
    struct arena *arena = &load->arena;
    struct csv_cells cells;
    if (!csv_cells_split(load, source, &cells))
        return false;
    const size_t first = find_first_data_row(&cells);
    char decimal_mark;
    if (!first)
        return problem_set(&load->problem,
                           "%s:1: expected a row of column names with rows of numbers below it", path);
    if (!csv_decimal_mark(load, path, &cells, first, &decimal_mark))
        return false;

    const struct csv_row *above = &cells.rows[first - 1];
    const struct csv_row *units = first > 1 && is_units_row(arena, above, above - 1) ? above : nullptr;
    const struct csv_row *header = units ? above - 1 : above;
    *table = (struct csv_table){.path = path,
                                .bytes = source.bytes,
                                .column_count = header->count,
                                .header_line = header->line,
                                .columns = ARENA_NEW(arena, struct csv_column, header->count),
                                .lines = ARENA_NEW(arena, size_t, cells.count - first)};
    if (header->count * (cells.count - first) > CSV_MOST_CELLS)
        return csv_refuse_size(load, path);
    for (size_t i = 0; i < header->count; i++) {
        name_column(arena, header->cells[i], cell_at(units, i), &table->columns[i]);
        table->columns[i].values = ARENA_NEW(arena, double, cells.count - first);
    }
    sort_headings(arena, table);
    for (const struct csv_row *row = &cells.rows[first]; row < cells.rows + cells.count; row++)
        if (!is_comment(row) && !fill_row(load, row, decimal_mark, table))
            return false;
    return true;
}

bool csv_table_load(struct load *load, const char *path, struct csv_table *table)
{
    struct source source;
    if (!load_file(load, path, &source))
        return false;
    size_t *number = name_index_slot(&load->tables_by_path, &load->arena, source.path);
    if (!*number || load->tables[*number - 1].bytes != source.bytes) {
        if (!parse(load, source, table))
            return false;
        *ARENA_APPEND(&load->arena, load->tables, load->table_count) = *table;
        *number = load->table_count;
    }
    *table = load->tables[*number - 1];
    return true;
}

const struct csv_column *csv_table_find(const struct csv_table *table, const char *name)
{
    if (!table->heading_count)
        return nullptr;
    const struct csv_heading *found = bsearch(&(struct csv_heading){.name = name}, table->headings,
                                              table->heading_count, sizeof *found, by_name);
    return found ? &table->columns[found->column] : nullptr;
}

static const struct csv_column *require_column(struct load *load, const struct csv_table *table,
                                               const char *name)
{
    const struct csv_column *column = csv_table_find(table, name);
    if (column && column->has_namesake) {
        problem_set(&load->problem, "%s:%zu: two columns are named \"%s\"; rename one", table->path,
                    table->header_line, name);
        return nullptr;
    }
    if (!column) {
        problem_set(&load->problem, "%s:%zu: no column is named \"%s\"; there are", table->path,
                    table->header_line, name);
        for (size_t i = 0; i < table->column_count && i < MOST_NAMES_LISTED; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a miss for a null `columns`
            problem_append(&load->problem, "%s \"%.80s\"", i ? "," : "", table->columns[i].name);
        if (table->column_count > MOST_NAMES_LISTED)
            problem_append(&load->problem, " and %zu more", table->column_count - MOST_NAMES_LISTED);
    }
    return column;
}

const char *csv_last_word(const char *name)
{
    const char *word = nullptr;
    for (const char *at = name; (at = strpbrk(at, "_ "));)
        word = ++at;
    return word && *word ? word : nullptr;
}

const char *csv_unit_in_name(const char *name, const char *si_unit)
{
    const char *word = csv_last_word(name);
    struct unit unit;
    if (word && strcasecmp(word, "mps2") == 0)
        word = "m/s^2";
    return word && !*unit_scan(word, &unit) && dimension_equal(unit.dimension, dimension_of(si_unit))
               ? word
               : nullptr;
}

static bool column_unit(struct load *load, const struct csv_column *column, const char *si_unit,
                        const char *unstated_unit, struct unit *unit)
{
    const char *text = column->unit ? column->unit : csv_unit_in_name(column->name, si_unit);
    text = text ? text : unstated_unit;
    if (!text && *si_unit)
        return problem_set(&load->problem, "it has no unit; write its heading like \"%s [%s]\"", column->name,
                           si_unit);
    if (!unit_parse(text ? text : "", unit, &load->problem))
        return false;
    return dimension_equal(unit->dimension, dimension_of(si_unit)) ||
           problem_set(&load->problem, "it is in \"%s\"; expected %s", text,
                       dimension_name(dimension_of(si_unit)).text);
}

const double *csv_table_si(struct load *load, const struct csv_table *table, const char *name,
                           const char *si_unit, const char *unstated_unit)
{
    const struct csv_column *column = require_column(load, table, name);
    struct unit unit = {};
    if (!column)
        return nullptr;
    if (!column_unit(load, column, si_unit, unstated_unit, &unit)) {
        problem_prefix(&load->problem, "%s:%zu: column \"%s\": ", table->path, table->header_line,
                       column->name);
        return nullptr;
    }
    if (column->first_bad_line) {
        problem_set(&load->problem,
                    "%s:%zu: column \"%s\": expected a number, not \"%.60s\"; mend or remove the row",
                    table->path, column->first_bad_line, column->name, column->first_bad_cell);
        return nullptr;
    }
    double *values = ARENA_NEW(&load->arena, double, table->row_count);
    for (size_t i = 0; i < table->row_count; i++) {
        values[i] = column->values[i] * unit.to_si;
        if (isinf(values[i])) {
            problem_set(&load->problem, "%s:%zu: column \"%s\": %g is too large; mend or remove the row",
                        table->path, table->lines[i], column->name, column->values[i]);
            return nullptr;
        }
    }
    return values;
}
