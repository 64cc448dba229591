#include "io/can/dbc/codec.h"
#include "io/can/dbc/scanner.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SELECTOR_DEPTH = 8,
    MOST_NODES = 1024,
    MOST_DEFAULTS = 4096,
    MOST_START_DEFAULTS = 64,
    MOST_SIGNALS_IN_ALL = 200000,
    MOST_STATEMENTS = 2000000
};

/* The id of VECTOR__INDEPENDENT_SIG_MSG, which holds the signals that are in no message. */
#define HOLDER_ID 0xC0000000U

/* Statements are read in this order, wherever they stand, so that each finds what it refers to. */
enum pass { PASS_LAYOUT, PASS_TYPES, PASS_DEFAULTS, PASS_VALUES, PASS_COUNT };

struct reader {
    struct scanner scanner;
    struct arena *arena;
    struct dbc *dbc;
    size_t line;
    struct dbc_message *current; /* that signals are added to; nullptr if they belong to none */
    bool in_holder;
    struct dbc_names frame_formats; /* the values of the attribute VFrameFormat */
    struct statement {
        const struct keyword *keyword;
        const char *at;
        size_t line;
    } *statements;
    size_t statement_count;
    size_t default_count, start_default_count, renamed_node_count, signal_count;
    const char *excess; /* the limit that the file has passed */
    size_t skipped;
    const char *first_skipped;
};

struct attribute {
    const char *name;
    const char *text; /* nullptr for a number */
    double number;
    uint64_t whole; /* the number exactly, if `is_whole` */
    bool is_whole;
};

static const char *kept(struct reader *reader, const char *name)
{
    return arena_strndup(reader->arena, name, strlen(name));
}

static void skip(struct reader *reader, struct dbc_message *message, size_t line, const char *cause)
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

static bool exceeds(struct reader *reader, size_t count, size_t limit, const char *things)
{
    if (count > limit)
        reader->excess = arena_printf(reader->arena, "more than %zu %s", limit, things);
    return count > limit;
}

static canid_t id_of(uint64_t number)
{
    const canid_t id = (canid_t)number & CAN_EFF_MASK;
    return number > CAN_SFF_MASK ? id | CAN_EFF_FLAG : id;
}

/* These two give nullptr for what the file does not define: real ones keep attributes of deleted things. */
static struct dbc_message *scan_message(struct reader *reader)
{
    uint64_t number;
    if (!scan_unsigned(&reader->scanner, &number) || number == HOLDER_ID || number > UINT32_MAX)
        return nullptr;
    const uint16_t entry = *dbc_slot(reader->dbc, id_of(number));
    return entry ? &reader->dbc->messages[entry - 1] : nullptr;
}

static struct dbc_signal *scan_signal(struct reader *reader, const struct dbc_message *message)
{
    char name[SCAN_NAME_SIZE];
    return message && scan_name(&reader->scanner, name) ? dbc_find_signal(message, name) : nullptr;
}

static void scan_nodes(struct reader *reader, struct dbc_names *names)
{
    char name[SCAN_NAME_SIZE];
    for (; names->count < MOST_NODES && scan_name(&reader->scanner, name); scan_char(&reader->scanner, ','))
        if (strcmp(name, "Vector__XXX") != 0)
            *ARENA_APPEND(reader->arena, names->items, names->count) = kept(reader, name);
}

static void read_nodes(struct reader *reader)
{
    scan_char(&reader->scanner, ':');
    scan_nodes(reader, &reader->dbc->nodes);
}

static void read_message(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct dbc *dbc = reader->dbc;
    uint64_t number = 0, length = 0;
    char name[SCAN_NAME_SIZE];
    const bool whole = scan_unsigned(scanner, &number) && scan_name(scanner, name) &&
                       scan_char(scanner, ':') && scan_unsigned(scanner, &length);
    reader->current = nullptr;
    reader->in_holder = whole && !strcmp(name, "VECTOR__INDEPENDENT_SIG_MSG");
    const char *cause = !whole                    ? "expected `BO_ ID NAME: LENGTH SENDER`"
                        : number > UINT32_MAX     ? "the id has more than 32 bits"
                        : length > CANFD_MAX_DLEN ? "the message is longer than 64 bytes"
                                                  : nullptr;
    if (cause && !reader->in_holder)
        skip(reader, nullptr, reader->line, cause);
    if (cause || reader->in_holder || exceeds(reader, dbc->message_count + 1, DBC_MOST_MESSAGES, "messages"))
        return;
    struct dbc_message *message = ARENA_APPEND(reader->arena, dbc->messages, dbc->message_count);
    *message = (struct dbc_message){.id = id_of(number),
                                    .length = (uint8_t)length,
                                    .is_fd = length > CAN_MAX_DLEN,
                                    .switches_bitrate = true,
                                    .name = kept(reader, name),
                                    .line = reader->line};
    message->short_name = message->name;
    scan_nodes(reader, &message->senders);
    uint16_t *slot = dbc_slot(dbc, message->id);
    if (*slot)
        skip(reader, &dbc->messages[*slot - 1], reader->line,
             "a later message has the same id, and replaces it");
    *slot = (uint16_t)dbc->message_count;
    reader->current = message;
    if (number & (CAN_RTR_FLAG | CAN_ERR_FLAG))
        skip(reader, message, reader->line, "the id has stray bits above its 29, which decoding ignores");
}

/* `M` selects, `m3` is selected by 3, and `m3M` is both. A bare `m` is a slip for `M`. */
static bool scan_multiplexing(struct reader *reader, struct dbc_signal *signal)
{
    struct scanner *scanner = &reader->scanner;
    uint64_t page;
    if (scan_char(scanner, 'm')) {
        if (scan_unsigned(scanner, &page))
            *ARENA_APPEND(reader->arena, signal->ranges, signal->range_count) =
                (struct dbc_range){page, page};
        else
            signal->is_selector = true;
    }
    signal->is_selector |= scan_char(scanner, 'M');
    return scan_char(scanner, ':');
}

static bool scan_pair(struct scanner *scanner, const char marks[3], double *first, double *second)
{
    return scan_char(scanner, marks[0]) && scan_number(scanner, first) && scan_char(scanner, marks[1]) &&
           scan_number(scanner, second) && scan_char(scanner, marks[2]);
}

/* nullptr, or why the signal is skipped. */
static const char *add_signal(struct reader *reader, struct dbc_message *message)
{
    struct scanner *scanner = &reader->scanner;
    struct dbc_signal signal = {.line = reader->line};
    char name[SCAN_NAME_SIZE];
    uint64_t start_bit, length, order;
    bool whole = scan_name(scanner, name) && scan_multiplexing(reader, &signal) &&
                 scan_unsigned(scanner, &start_bit) && scan_char(scanner, '|') &&
                 scan_unsigned(scanner, &length) && scan_char(scanner, '@') &&
                 scan_unsigned(scanner, &order) && order <= 1;
    signal.type = scan_char(scanner, '-') ? DBC_SIGNED : DBC_UNSIGNED;
    whole = whole && (signal.type == DBC_SIGNED || scan_char(scanner, '+')) &&
            scan_pair(scanner, "(,)", &signal.factor, &signal.offset) &&
            scan_pair(scanner, "[|]", &signal.min, &signal.max) && scan_text(scanner, &signal.unit);
    if (!whole)
        return "expected `SG_ NAME : START|BITS@1+ (FACTOR,OFFSET) [MIN|MAX] \"UNIT\" RECEIVERS`";
    if (length < 1 || length > 64)
        return "a signal must have 1 to 64 bits";
    if (!bit_field_place(&signal.bits, start_bit, length, order == 0, message->length))
        return "the signal reaches past the end of its message";
    if (message->signal_count == DBC_MOST_SIGNALS)
        return "the message has too many signals";
    if (dbc_find_signal(message, name))
        return "the message already has a signal of this name";
    signal.name = signal.short_name = kept(reader, name);
    scan_nodes(reader, &signal.receivers);
    *ARENA_APPEND(reader->arena, message->signals, message->signal_count) = signal;
    return nullptr;
}

static void read_signal(struct reader *reader)
{
    if (exceeds(reader, ++reader->signal_count, MOST_SIGNALS_IN_ALL, "signals"))
        return;
    const char *cause = reader->current ? add_signal(reader, reader->current) : "the signal is in no message";
    if (cause && !reader->in_holder)
        skip(reader, reader->current, reader->line, cause);
}

static void read_senders(struct reader *reader)
{
    struct dbc_message *message = scan_message(reader);
    if (message && scan_char(&reader->scanner, ':'))
        scan_nodes(reader, &message->senders);
}

static void read_value_table(struct reader *reader)
{
    struct dbc_signal *signal = scan_signal(reader, scan_message(reader));
    if (!signal)
        return;
    signal->choices = nullptr;
    signal->choice_count = 0;
    for (struct dbc_choice choice;;) {
        struct scanner ahead = reader->scanner;
        ahead.at += strspn(ahead.at, " \t\r\n");
        if (!scan_number(&ahead, &choice.raw) || !scan_text(&ahead, &choice.name))
            return;
        /* Tables of signed signals often state the bits, not the number. */
        if (signal->type == DBC_SIGNED && choice.raw > codec_bit_limits(signal).high &&
            choice.raw <= (double)signal->bits.mask)
            choice.raw -= (double)signal->bits.mask + 1;
        *ARENA_APPEND(reader->arena, signal->choices, signal->choice_count) = choice;
        reader->scanner = ahead;
    }
}

static void read_value_type(struct reader *reader)
{
    struct dbc_message *message = scan_message(reader);
    struct dbc_signal *signal = scan_signal(reader, message);
    uint64_t type = 0;
    scan_char(&reader->scanner, ':');
    if (!signal || (scan_unsigned(&reader->scanner, &type) && type == 0))
        return;
    if ((type == 1 || type == 2) && (signal->bits.length == 32 || signal->bits.length == 64))
        signal->type = signal->bits.length == 32 ? DBC_FLOAT : DBC_DOUBLE;
    else
        skip(reader, message, reader->line, "expected type 1 for a float of 32 bits, or 2 for one of 64");
}

static void read_selector_ranges(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    const struct dbc_message *message = scan_message(reader);
    struct dbc_signal *signal = scan_signal(reader, message), *selector = scan_signal(reader, message);
    if (!signal || !selector)
        return;
    if (signal->selector != selector) {
        signal->ranges = nullptr;
        signal->range_count = 0;
    }
    signal->selector = selector;
    selector->is_selector = true;
    for (struct dbc_range range;
         scan_unsigned(scanner, &range.low) && scan_char(scanner, '-') && scan_unsigned(scanner, &range.high);
         scan_char(scanner, ','))
        *ARENA_APPEND(reader->arena, signal->ranges, signal->range_count) = range;
}

static void read_attribute_definition(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    char word[SCAN_NAME_SIZE];
    const char *text;
    if (!scan_name(scanner, word) || !scan_text(scanner, &text) || strcmp(text, "VFrameFormat") != 0 ||
        !scan_name(scanner, word))
        return;
    struct dbc_names *formats = &reader->frame_formats;
    for (*formats = (struct dbc_names){}; scan_text(scanner, &text); scan_char(scanner, ','))
        *ARENA_APPEND(reader->arena, formats->items, formats->count) = text;
}

static bool scan_attribute_value(struct reader *reader, struct attribute *attribute)
{
    struct scanner ahead = reader->scanner;
    attribute->is_whole = scan_unsigned(&ahead, &attribute->whole) && scan_char(&ahead, ';');
    return scan_number(&reader->scanner, &attribute->number) || scan_text(&reader->scanner, &attribute->text);
}

static bool is_long_name(const struct attribute *attribute, const char *wanted)
{
    char name[SCAN_NAME_SIZE];
    struct scanner scanner = {.at = attribute->text};
    return !strcmp(attribute->name, wanted) && attribute->text && scan_name(&scanner, name) &&
           !strcmp(name, attribute->text);
}

static bool names_fd_format(const struct reader *reader, const struct attribute *attribute)
{
    if (attribute->text)
        return strstr(attribute->text, "CAN_FD");
    if (attribute->number >= 0 && attribute->number < (double)reader->frame_formats.count)
        return strstr(reader->frame_formats.items[(size_t)attribute->number], "CAN_FD");
    return attribute->number == 14 || attribute->number == 15; /* Vector's numbering */
}

static void set_message_attribute(const struct reader *reader, struct dbc_message *message,
                                  const struct attribute *attribute)
{
    const double number = attribute->text ? strtod(attribute->text, nullptr) : attribute->number;
    if (!strcmp(attribute->name, "GenMsgCycleTime"))
        message->cycle_time_s = number > 0 && number < 1e9 ? number / 1000 : 0;
    else if (!strcmp(attribute->name, "VFrameFormat"))
        message->is_fd = message->length > CAN_MAX_DLEN || names_fd_format(reader, attribute);
    else if (!strcmp(attribute->name, "CANFD_BRS"))
        message->switches_bitrate = number != 0;
    else if (is_long_name(attribute, "SystemMessageLongSymbol"))
        message->name = attribute->text;
}

static void set_signal_attribute(struct dbc_signal *signal, const struct attribute *attribute)
{
    if (is_long_name(attribute, "SystemSignalLongSymbol"))
        signal->name = attribute->text;
    if (strcmp(attribute->name, "GenSigStartValue") != 0 || attribute->text)
        return;
    const bool states_bits =
        attribute->is_whole && signal->type < DBC_FLOAT && attribute->whole <= signal->bits.mask;
    signal->start_bits = states_bits ? attribute->whole : codec_bits_of_raw(signal, attribute->number);
}

static void rename_among(struct dbc_names *names, const char *name, const char *long_name)
{
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(names->items[i], name))
            names->items[i] = long_name;
}

static void rename_node(struct dbc *dbc, const char *name, const char *long_name)
{
    rename_among(&dbc->nodes, name, long_name);
    for (struct dbc_message *message = dbc->messages; message < dbc->messages + dbc->message_count;
         message++) {
        rename_among(&message->senders, name, long_name);
        for (size_t i = 0; i < message->signal_count; i++)
            rename_among(&message->signals[i].receivers, name, long_name);
    }
}

static void read_attribute_default(struct reader *reader)
{
    struct attribute attribute = {};
    if (!scan_text(&reader->scanner, &attribute.name) || !scan_attribute_value(reader, &attribute) ||
        strstr(attribute.name, "LongSymbol"))
        return;
    const bool is_for_signals = !strcmp(attribute.name, "GenSigStartValue");
    if (exceeds(reader, ++reader->default_count, MOST_DEFAULTS, "defaults of attributes") ||
        exceeds(reader, reader->start_default_count += is_for_signals, MOST_START_DEFAULTS,
                "defaults of GenSigStartValue"))
        return;
    for (size_t m = 0; m < reader->dbc->message_count; m++) {
        struct dbc_message *message = &reader->dbc->messages[m];
        set_message_attribute(reader, message, &attribute);
        for (size_t i = 0; is_for_signals && i < message->signal_count; i++)
            set_signal_attribute(&message->signals[i], &attribute);
    }
}

static void read_attribute(struct reader *reader)
{
    struct attribute attribute = {};
    char kind[SCAN_NAME_SIZE], node[SCAN_NAME_SIZE];
    if (!scan_text(&reader->scanner, &attribute.name) || !scan_name(&reader->scanner, kind))
        return;
    if (!strcmp(kind, "BO_")) {
        struct dbc_message *message = scan_message(reader);
        if (message && scan_attribute_value(reader, &attribute))
            set_message_attribute(reader, message, &attribute);
    } else if (!strcmp(kind, "SG_")) {
        struct dbc_signal *signal = scan_signal(reader, scan_message(reader));
        if (signal && scan_attribute_value(reader, &attribute))
            set_signal_attribute(signal, &attribute);
    } else if (!strcmp(kind, "BU_") && scan_name(&reader->scanner, node) &&
               scan_attribute_value(reader, &attribute) && is_long_name(&attribute, "SystemNodeLongSymbol") &&
               reader->renamed_node_count++ < MOST_NODES) {
        rename_node(reader->dbc, node, attribute.text);
    }
}

static const struct keyword {
    const char *word;
    void (*read)(struct reader *reader); /* nullptr for what says nothing about frames */
    enum pass pass;
} keywords[] = {
    {"SG_", read_signal, PASS_LAYOUT},
    {"BO_", read_message, PASS_LAYOUT},
    {"BA_", read_attribute, PASS_VALUES},
    {"VAL_", read_value_table, PASS_VALUES},
    {.word = "CM_"},
    {"BU_", read_nodes, PASS_LAYOUT},
    {"BO_TX_BU_", read_senders, PASS_TYPES},
    {"SIG_VALTYPE_", read_value_type, PASS_TYPES},
    {"SG_MUL_VAL_", read_selector_ranges, PASS_TYPES},
    {"BA_DEF_", read_attribute_definition, PASS_TYPES},
    {"BA_DEF_DEF_", read_attribute_default, PASS_DEFAULTS},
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

static void note_statement(struct reader *reader)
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
                skip(reader, nullptr, reader->line, "this is no DBC statement");
        } else if (keyword->read &&
                   !exceeds(reader, reader->statement_count + 1, MOST_STATEMENTS, "statements")) {
            *ARENA_APPEND(reader->arena, reader->statements, reader->statement_count) =
                (struct statement){keyword, scanner->at, reader->line};
        }
    }
    scan_past_statement(scanner);
}

static void find_statements(struct reader *reader)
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

static bool selectors_end(const struct dbc_signal *signal)
{
    for (int depth = 0; signal && depth <= MOST_SELECTOR_DEPTH; depth++)
        signal = signal->selector;
    return !signal;
}

static void resolve_selectors(struct reader *reader, struct dbc_message *message)
{
    const struct dbc_signal *top = nullptr;
    for (size_t i = 0; i < message->signal_count && !top; i++)
        if (message->signals[i].is_selector && !message->signals[i].range_count)
            top = &message->signals[i];
    for (size_t i = 0; i < message->signal_count; i++) {
        struct dbc_signal *signal = &message->signals[i];
        if (signal->range_count && !signal->selector)
            signal->selector = top ? top : signal;
    }
    for (size_t i = 0; i < message->signal_count; i++) {
        struct dbc_signal *signal = &message->signals[i];
        if (selectors_end(signal))
            continue;
        signal->range_count = 0; /* so that no frame carries it */
        skip(reader, message, signal->line, "the signal is multiplexed, but no multiplexer (M) selects it");
    }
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
    struct reader reader = {.scanner = {source.bytes, arena}, .arena = arena, .dbc = dbc, .line = 1};
    find_statements(&reader);
    for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        for (size_t i = 0; i < reader.statement_count && !reader.excess; i++) {
            const struct statement *statement = &reader.statements[i];
            reader.scanner.at = statement->at;
            reader.line = statement->line;
            if (statement->keyword->pass == pass)
                statement->keyword->read(&reader);
        }
    if (reader.excess) {
        problem_set(&load->problem, "%s:%zu: the file has %s; export only the bus that is needed", path,
                    reader.line, reader.excess);
        return nullptr;
    }
    for (size_t i = 0; i < dbc->message_count; i++)
        resolve_selectors(&reader, &dbc->messages[i]);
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
