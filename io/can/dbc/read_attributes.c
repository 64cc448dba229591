/* The attributes that bear on frames: cycle times, CAN FD, start values and long names. */
#include "io/can/dbc/reader.h"

#include <stdlib.h>

static bool names_fd_format(const char *text)
{
    return strstr(text, "CAN_FD");
}

void dbc_read_attribute_definition(struct dbc_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    char word[SCAN_NAME_SIZE];
    const char *text;
    if (!scan_name(scanner, word) || !scan_text(scanner, &text) || strcmp(text, "VFrameFormat") != 0 ||
        !scan_name(scanner, word))
        return;
    for (reader->format_count = 0; scan_text(scanner, &text); scan_char(scanner, ','))
        *ARENA_APPEND(reader->arena, reader->format_is_fd, reader->format_count) = names_fd_format(text);
}

static bool scan_attribute_value(struct dbc_reader *reader, struct dbc_attribute *attribute)
{
    struct scanner ahead = reader->scanner;
    attribute->is_whole = scan_unsigned(&ahead, &attribute->whole) && scan_char(&ahead, ';');
    return scan_number(&reader->scanner, &attribute->number) || scan_text(&reader->scanner, &attribute->text);
}

static bool is_long_name(const struct dbc_attribute *attribute, const char *wanted)
{
    char name[SCAN_NAME_SIZE];
    struct scanner scanner = {.at = attribute->text};
    return !strcmp(attribute->name, wanted) && attribute->text && scan_name(&scanner, name) &&
           !strcmp(name, attribute->text);
}

static double number_of(const struct dbc_attribute *attribute)
{
    return attribute->text ? strtod(attribute->text, nullptr) : attribute->number;
}

static double cycle_time_s_of(const struct dbc_attribute *attribute)
{
    const double time_ms = number_of(attribute);
    return time_ms > 0 && time_ms < 1e9 ? time_ms / 1000 : 0;
}

static bool is_fd_format(const struct dbc_reader *reader, const struct dbc_attribute *attribute)
{
    if (attribute->text)
        return names_fd_format(attribute->text);
    if (attribute->number >= 0 && attribute->number < (double)reader->format_count)
        return reader->format_is_fd[(size_t)attribute->number];
    return attribute->number == 14 || attribute->number == 15; /* Vector's numbering */
}

static void set_start_value(struct dbc_signal *signal, const struct dbc_attribute *attribute)
{
    const bool states_bits =
        attribute->is_whole && signal->type < DBC_FLOAT && attribute->whole <= signal->bits.mask;
    signal->start_bits = states_bits ? attribute->whole : codec_bits_of_raw(signal, attribute->number);
}

void dbc_read_attribute_default(struct dbc_reader *reader)
{
    struct dbc_attribute attribute = {};
    if (!scan_text(&reader->scanner, &attribute.name) || !scan_attribute_value(reader, &attribute))
        return;
    if (!strcmp(attribute.name, "GenMsgCycleTime"))
        reader->defaults.cycle_time = attribute;
    else if (!strcmp(attribute.name, "VFrameFormat"))
        reader->defaults.frame_format = attribute;
    else if (!strcmp(attribute.name, "CANFD_BRS"))
        reader->defaults.switches_bitrate = attribute;
    else if (!strcmp(attribute.name, "GenSigStartValue") && !attribute.text)
        reader->defaults.start_value = attribute;
}

void dbc_apply_defaults(struct dbc_reader *reader)
{
    const struct dbc_defaults *defaults = &reader->defaults;
    const double cycle_time_s = cycle_time_s_of(&defaults->cycle_time);
    const bool is_fd = defaults->frame_format.name && is_fd_format(reader, &defaults->frame_format);
    const bool switches_bitrate =
        !defaults->switches_bitrate.name || number_of(&defaults->switches_bitrate) != 0;
    for (size_t m = 0; m < reader->dbc->message_count; m++) {
        struct dbc_message *message = &reader->dbc->messages[m];
        message->cycle_time_s = cycle_time_s;
        message->is_fd = is_fd || message->length > CAN_MAX_DLEN;
        message->switches_bitrate = switches_bitrate;
        for (size_t i = 0; defaults->start_value.name && i < message->signal_count; i++)
            set_start_value(&message->signals[i], &defaults->start_value);
    }
}

static void read_message_attribute(struct dbc_reader *reader, struct dbc_attribute *attribute)
{
    struct dbc_message *message = dbc_scan_message(reader);
    if (!message || !scan_attribute_value(reader, attribute))
        return;
    if (!strcmp(attribute->name, "GenMsgCycleTime"))
        message->cycle_time_s = cycle_time_s_of(attribute);
    else if (!strcmp(attribute->name, "VFrameFormat"))
        message->is_fd = is_fd_format(reader, attribute) || message->length > CAN_MAX_DLEN;
    else if (!strcmp(attribute->name, "CANFD_BRS"))
        message->switches_bitrate = number_of(attribute) != 0;
    else if (is_long_name(attribute, "SystemMessageLongSymbol"))
        message->name = attribute->text;
}

static void read_signal_attribute(struct dbc_reader *reader, struct dbc_attribute *attribute)
{
    struct dbc_message *message = dbc_scan_message(reader);
    struct dbc_signal *signal = dbc_scan_signal(reader, message);
    if (!signal || !scan_attribute_value(reader, attribute))
        return;
    if (!strcmp(attribute->name, "GenSigStartValue") && !attribute->text) {
        set_start_value(signal, attribute);
    } else if (is_long_name(attribute, "SystemSignalLongSymbol")) {
        signal->name = attribute->text;
        size_t *number = name_index_slot(&message->signals_by_name, reader->arena, signal->name);
        if (!*number)
            *number = (size_t)(signal - message->signals) + 1;
    }
}

static void read_node_attribute(struct dbc_reader *reader, struct dbc_attribute *attribute)
{
    struct dbc_names *long_names = &reader->long_node_names;
    char node[SCAN_NAME_SIZE];
    if (!scan_name(&reader->scanner, node) || !scan_attribute_value(reader, attribute) ||
        !is_long_name(attribute, "SystemNodeLongSymbol"))
        return;
    *ARENA_APPEND(reader->arena, long_names->items, long_names->count) = attribute->text;
    *name_index_slot(&reader->renamed_nodes, reader->arena, arena_printf(reader->arena, "%s", node)) =
        long_names->count;
}

void dbc_read_attribute(struct dbc_reader *reader)
{
    struct dbc_attribute attribute = {};
    char kind[SCAN_NAME_SIZE];
    if (!scan_text(&reader->scanner, &attribute.name) || !scan_name(&reader->scanner, kind))
        return;
    if (!strcmp(kind, "BO_"))
        read_message_attribute(reader, &attribute);
    else if (!strcmp(kind, "SG_"))
        read_signal_attribute(reader, &attribute);
    else if (!strcmp(kind, "BU_"))
        read_node_attribute(reader, &attribute);
}

static void rename_nodes(const struct dbc_reader *reader, struct dbc_names *names)
{
    for (size_t i = 0; i < names->count; i++) {
        const size_t number = name_index_find(&reader->renamed_nodes, names->items[i]);
        if (number)
            names->items[i] = reader->long_node_names.items[number - 1];
    }
}

void dbc_apply_long_node_names(struct dbc_reader *reader)
{
    struct dbc *dbc = reader->dbc;
    rename_nodes(reader, &dbc->nodes);
    for (size_t m = 0; m < dbc->message_count; m++) {
        struct dbc_message *message = &dbc->messages[m];
        rename_nodes(reader, &message->senders);
        for (size_t i = 0; i < message->signal_count; i++)
            rename_nodes(reader, &message->signals[i].receivers);
    }
}
