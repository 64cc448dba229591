/* Finds a DBC file's statements, and has them read in an order that suits them. */
#include "io/can/dbc/reader.h"

enum { MOST_STATEMENTS = 2000000 };

/* Statements are read in this order, wherever they stand, so that each finds what it refers to. */
enum pass { PASS_LAYOUT, PASS_TYPES, PASS_VALUES };

struct statement {
    const struct keyword *keyword;
    const char *at;
    size_t line;
};

void dbc_skip(struct dbc_reader *reader, struct dbc_message *message, size_t line, const char *cause)
{
    const bool first = !reader->skipped++, marks = message && !message->flaw;
    if (!first && !marks)
        return;
    const char *note = arena_printf(reader->arena, "%s:%zu: %s", reader->dbc->path, line, cause);
    if (first)
        reader->first_skipped = note;
    if (marks)
        message->flaw = note;
}

bool dbc_exceeds(struct dbc_reader *reader, size_t count, size_t limit, const char *things)
{
    if (count > limit)
        reader->excess = arena_printf(reader->arena, "more than %zu %s", limit, things);
    return count > limit;
}

static const struct keyword {
    const char *word;
    void (*read)(struct dbc_reader *reader); /* nullptr for what says nothing about frames */
    enum pass pass;
} keywords[] = {
    {"SG_", dbc_read_signal, PASS_LAYOUT},
    {"BO_", dbc_read_message, PASS_LAYOUT},
    {"BA_", dbc_read_attribute, PASS_VALUES},
    {"VAL_", dbc_read_value_table, PASS_VALUES},
    {.word = "CM_"},
    {"BU_", dbc_read_nodes, PASS_LAYOUT},
    {"BO_TX_BU_", dbc_read_senders, PASS_TYPES},
    {"SIG_VALTYPE_", dbc_read_value_type, PASS_TYPES},
    {"SG_MUL_VAL_", dbc_read_selector_ranges, PASS_TYPES},
    {"BA_DEF_", dbc_read_attribute_definition, PASS_TYPES},
    {"BA_DEF_DEF_", dbc_read_attribute_default, PASS_TYPES},
    {.word = "VERSION"},
};

/* The format's other keywords. */
static bool is_ignored_keyword(const char *word)
{
    static const char *const starts[] = {"NS_", "BS_",     "BU_",     "BA_",  "EV_",   "VAL_",
                                         "SIG", "SGTYPE_", "ENVVAR_", "CAT_", "FILTER"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (!strncmp(word, starts[i], strlen(starts[i])))
            return true;
    return false;
}

static void note_statement(struct dbc_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    char word[SCAN_NAME_SIZE];
    if (!strncmp(scanner->at, "//", 2)) {
        scanner->at += strcspn(scanner->at, "\r\n");
        return;
    }
    /* A word alone is from the list under NS_, and a line that starts with no word continues a list. */
    if (scan_name(scanner, word) && !scan_at_line_end(scanner) && (word[0] < '0' || word[0] > '9')) {
        const struct keyword *keyword = keywords;
        while (keyword < keywords + COUNT_OF(keywords) && strcmp(keyword->word, word) != 0)
            keyword++;
        if (keyword == keywords + COUNT_OF(keywords)) {
            if (!is_ignored_keyword(word))
                dbc_skip(reader, nullptr, reader->line, "this is no DBC statement");
        } else if (keyword->read &&
                   !dbc_exceeds(reader, reader->statement_count + 1, MOST_STATEMENTS, "statements")) {
            *ARENA_APPEND(reader->arena, reader->statements, reader->statement_count) =
                (struct statement){keyword, scanner->at, reader->line};
        }
    }
    scan_past_statement(scanner);
}

static void find_statements(struct dbc_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    for (const char *counted = scanner->at; !reader->excess;) {
        scanner->at += strspn(scanner->at, " \t\r\n");
        for (; counted < scanner->at; counted++)
            reader->line += *counted == '\n' || (*counted == '\r' && counted[1] != '\n');
        if (!*scanner->at)
            return;
        note_statement(reader);
    }
}

static void read_pass(struct dbc_reader *reader, enum pass pass)
{
    for (size_t i = 0; i < reader->statement_count && !reader->excess; i++) {
        const struct statement *statement = &reader->statements[i];
        reader->scanner.at = statement->at;
        reader->line = statement->line;
        if (statement->keyword->pass == pass)
            statement->keyword->read(reader);
    }
}

/* A later message with the same id replaces the earlier; one with another id makes the name ambiguous. */
static void index_message(struct dbc *dbc, struct arena *arena, size_t index, const char *name)
{
    size_t *number = name_index_slot(&dbc->messages_by_name, arena, name);
    if (*number && dbc->messages[*number - 1].id != dbc->messages[index].id)
        number = name_index_slot(&dbc->namesakes, arena, name);
    *number = index + 1;
}

const struct dbc *dbc_load(struct load *load, const char *path)
{
    struct source source;
    if (!load_file(load, path, &source))
        return nullptr;
    if (strlen(source.bytes) != source.size) {
        problem_set(&load->problem,
                    "%s: this is not DBC text: it holds NUL bytes; if it is UTF-16, save it as UTF-8", path);
        return nullptr;
    }
    struct arena *arena = &load->arena;
    struct dbc *dbc = ARENA_NEW(arena, struct dbc, 1);
    *dbc = (struct dbc){.path = source.path, .slots = ARENA_NEW(arena, uint16_t, 1 << DBC_SLOT_BITS)};
    struct dbc_reader reader = {.scanner = {source.bytes, arena}, .arena = arena, .dbc = dbc, .line = 1};
    find_statements(&reader);
    read_pass(&reader, PASS_LAYOUT);
    read_pass(&reader, PASS_TYPES);
    dbc_apply_defaults(&reader);
    read_pass(&reader, PASS_VALUES);
    dbc_apply_long_node_names(&reader);
    if (reader.excess) {
        problem_set(&load->problem, "%s:%zu: the file has %s; export only the bus that is needed", path,
                    reader.line, reader.excess);
        return nullptr;
    }
    for (size_t i = 0; i < dbc->message_count; i++) {
        dbc_resolve_selectors(&reader, &dbc->messages[i]);
        index_message(dbc, arena, i, dbc->messages[i].name);
        index_message(dbc, arena, i, dbc->messages[i].short_name);
    }
    if (!dbc->message_count) {
        problem_set(&load->problem,
                    "%s: no message found; a DBC file has lines like `BO_ 256 Name: 8 Sender`", path);
        if (reader.skipped)
            problem_append(&load->problem, " (%s)", reader.first_skipped);
        return nullptr;
    }
    if (reader.skipped)
        load_warn(load, "%s (%zu of the file's lines skipped or doubtful)", reader.first_skipped,
                  reader.skipped);
    return dbc;
}
