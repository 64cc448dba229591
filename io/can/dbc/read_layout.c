/* Nodes, messages and signals, with their types, value tables and multiplexers. */
#include "io/can/dbc/reader.h"

#include <stdlib.h>

enum {
    MOST_SELECTOR_DEPTH = 8,
    MOST_RANGES_IN_A_MESSAGE = 4096,
    MOST_NODES = 1024,
    MOST_SIGNALS_IN_ALL = 200000,
    MOST_LIST_ITEMS = 5000000
};

/* The id of VECTOR__INDEPENDENT_SIG_MSG, which holds the signals that are in no message. */
constexpr uint32_t HOLDER_ID = 0xC0000000;

static const char *kept(struct dbc_reader *reader, const char *name)
{
    return arena_strndup(reader->arena, name, strlen(name));
}

static bool has_room_for_item(struct dbc_reader *reader)
{
    return !dbc_exceeds(reader, ++reader->list_item_count, MOST_LIST_ITEMS,
                        "receivers, named values and multiplexer ranges");
}

static canid_t id_of(uint64_t number)
{
    const canid_t id = (canid_t)number & CAN_EFF_MASK;
    return number > CAN_SFF_MASK ? id | CAN_EFF_FLAG : id;
}

struct dbc_message *dbc_scan_message(struct dbc_reader *reader)
{
    uint64_t number;
    if (!scan_unsigned(&reader->scanner, &number) || number == HOLDER_ID || number > UINT32_MAX)
        return nullptr;
    const uint16_t entry = *dbc_slot(reader->dbc, id_of(number));
    return entry ? &reader->dbc->messages[entry - 1] : nullptr;
}

struct dbc_signal *dbc_scan_signal(struct dbc_reader *reader, const struct dbc_message *message)
{
    char name[SCAN_NAME_SIZE];
    return message && scan_name(&reader->scanner, name) ? dbc_find_signal(message, name) : nullptr;
}

static void scan_nodes(struct dbc_reader *reader, struct dbc_names *names)
{
    char name[SCAN_NAME_SIZE];
    for (; names->count < MOST_NODES && scan_name(&reader->scanner, name); scan_char(&reader->scanner, ','))
        if (strcmp(name, "Vector__XXX") != 0 && has_room_for_item(reader))
            *ARENA_APPEND(reader->arena, names->items, names->count) = kept(reader, name);
}

void dbc_read_nodes(struct dbc_reader *reader)
{
    scan_char(&reader->scanner, ':');
    scan_nodes(reader, &reader->dbc->nodes);
}

void dbc_read_message(struct dbc_reader *reader)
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
        dbc_skip(reader, nullptr, reader->line, cause);
    if (cause || reader->in_holder ||
        dbc_exceeds(reader, dbc->message_count + 1, DBC_MOST_MESSAGES, "messages"))
        return;
    struct dbc_message *message = ARENA_APPEND(reader->arena, dbc->messages, dbc->message_count);
    *message = (struct dbc_message){
        .id = id_of(number), .length = (uint8_t)length, .name = kept(reader, name), .line = reader->line};
    message->short_name = message->name;
    scan_nodes(reader, &message->senders);
    uint16_t *slot = dbc_slot(dbc, message->id);
    if (*slot)
        dbc_skip(reader, &dbc->messages[*slot - 1], reader->line,
                 "a later message has the same id, and replaces it");
    *slot = (uint16_t)dbc->message_count;
    reader->current = message;
    if (number & (CAN_RTR_FLAG | CAN_ERR_FLAG))
        dbc_skip(reader, message, reader->line, "the id has stray bits above its 29, which decoding ignores");
}

/* `M` selects, `m3` is selected by 3, and `m3M` is both. A bare `m` is a slip for `M`. */
static bool scan_multiplexing(struct dbc_reader *reader, struct dbc_signal *signal)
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
static const char *add_signal(struct dbc_reader *reader, struct dbc_message *message)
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
    *name_index_slot(&message->signals_by_name, reader->arena, signal.name) = message->signal_count;
    return nullptr;
}

void dbc_read_signal(struct dbc_reader *reader)
{
    if (dbc_exceeds(reader, ++reader->signal_count, MOST_SIGNALS_IN_ALL, "signals"))
        return;
    const char *cause = reader->current ? add_signal(reader, reader->current) : "the signal is in no message";
    if (cause && !reader->in_holder)
        dbc_skip(reader, reader->current, reader->line, cause);
}

void dbc_read_senders(struct dbc_reader *reader)
{
    struct dbc_message *message = dbc_scan_message(reader);
    if (message && scan_char(&reader->scanner, ':'))
        scan_nodes(reader, &message->senders);
}

void dbc_read_value_table(struct dbc_reader *reader)
{
    struct dbc_signal *signal = dbc_scan_signal(reader, dbc_scan_message(reader));
    if (!signal)
        return;
    signal->choices = nullptr;
    signal->choice_count = 0;
    for (struct dbc_choice choice;;) {
        struct scanner ahead = reader->scanner;
        ahead.at += strspn(ahead.at, " \t\r\n");
        if (!scan_number(&ahead, &choice.raw) || !scan_text(&ahead, &choice.name) ||
            !has_room_for_item(reader))
            return;
        /* Tables of signed signals often state the bits, not the number. */
        if (signal->type == DBC_SIGNED && choice.raw > codec_bit_limits(signal).high &&
            choice.raw <= (double)signal->bits.mask)
            choice.raw -= (double)signal->bits.mask + 1;
        *ARENA_APPEND(reader->arena, signal->choices, signal->choice_count) = choice;
        reader->scanner = ahead;
    }
}

void dbc_read_value_type(struct dbc_reader *reader)
{
    struct dbc_message *message = dbc_scan_message(reader);
    struct dbc_signal *signal = dbc_scan_signal(reader, message);
    uint64_t type = 0;
    scan_char(&reader->scanner, ':');
    if (!signal || (scan_unsigned(&reader->scanner, &type) && type == 0))
        return;
    if ((type == 1 || type == 2) && (signal->bits.length == 32 || signal->bits.length == 64))
        signal->type = signal->bits.length == 32 ? DBC_FLOAT : DBC_DOUBLE;
    else
        dbc_skip(reader, message, reader->line, "expected type 1 for a float of 32 bits, or 2 for one of 64");
}

static bool scan_range(struct scanner *scanner, struct dbc_range *range)
{
    return scan_unsigned(scanner, &range->low) && scan_char(scanner, '-') &&
           scan_unsigned(scanner, &range->high);
}

void dbc_read_selector_ranges(struct dbc_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct dbc_message *message = dbc_scan_message(reader);
    struct dbc_signal *signal = dbc_scan_signal(reader, message),
                      *selector = dbc_scan_signal(reader, message);
    if (!signal || !selector)
        return;
    if (signal->selector != selector) {
        signal->ranges = nullptr;
        signal->range_count = 0;
    }
    signal->selector = selector;
    selector->is_selector = true;
    for (struct dbc_range range; scan_range(scanner, &range) && has_room_for_item(reader);
         scan_char(scanner, ',')) {
        if (++message->range_count > MOST_RANGES_IN_A_MESSAGE) {
            dbc_skip(reader, message, reader->line, "the message has too many multiplexer ranges");
            return;
        }
        *ARENA_APPEND(reader->arena, signal->ranges, signal->range_count) = range;
    }
}

static int by_low_end(const void *a, const void *b)
{
    const uint64_t first = ((const struct dbc_range *)a)->low, second = ((const struct dbc_range *)b)->low;
    return (first > second) - (first < second);
}

static bool selectors_end(const struct dbc_signal *signal)
{
    for (int depth = 0; signal && depth <= MOST_SELECTOR_DEPTH; depth++)
        signal = signal->selector;
    return !signal;
}

void dbc_resolve_selectors(struct dbc_reader *reader, struct dbc_message *message)
{
    const struct dbc_signal *top = nullptr;
    for (size_t i = 0; i < message->signal_count && !top; i++)
        if (message->signals[i].is_selector && !message->signals[i].range_count)
            top = &message->signals[i];
    for (size_t i = 0; i < message->signal_count; i++) {
        struct dbc_signal *signal = &message->signals[i];
        if (signal->range_count && !signal->selector)
            signal->selector = top ? top : signal;
        if (signal->range_count > 1)
            qsort(signal->ranges, signal->range_count, sizeof *signal->ranges, by_low_end);
    }
    for (size_t i = 0; i < message->signal_count; i++) {
        struct dbc_signal *signal = &message->signals[i];
        if (selectors_end(signal))
            continue;
        signal->range_count = 0; /* so that no frame carries it */
        dbc_skip(reader, message, signal->line,
                 "the signal is multiplexed, but no multiplexer (M) selects it");
    }
}
