/* What the files that read a DBC share. */
#pragma once

#include "io/can/dbc/codec.h"
#include "io/can/dbc/scanner.h"

struct dbc_attribute {
    const char *name;
    const char *text; /* nullptr for a number */
    double number;
    uint64_t whole; /* the number exactly, if `is_whole` */
    bool is_whole;
};

struct dbc_reader {
    struct scanner scanner;
    struct arena *arena;
    struct dbc *dbc;
    size_t line;
    struct statement *statements;
    size_t statement_count;
    const char *excess; /* the limit that the file has passed */
    size_t skipped;
    const char *first_skipped;

    struct dbc_message *current; /* that signals are added to; nullptr if they belong to none */
    bool in_holder;
    size_t signal_count, list_item_count;

    bool *format_is_fd; /* for each value of the attribute VFrameFormat */
    size_t format_count;
    struct dbc_defaults {
        struct dbc_attribute cycle_time, frame_format, switches_bitrate, start_value;
    } defaults;
    struct dbc_names long_node_names;
    struct name_index renamed_nodes; /* from a short name to its place among those */
};

/* Notes a line that can't be used. `message` (may be nullptr) is then flawed. */
void dbc_skip(struct dbc_reader *reader, struct dbc_message *message, size_t line, const char *cause);

/* If so, the file is refused. */
bool dbc_exceeds(struct dbc_reader *reader, size_t count, size_t limit, const char *things);

/* These give nullptr for what the file does not define: real ones keep attributes of deleted things. */
struct dbc_message *dbc_scan_message(struct dbc_reader *reader);
struct dbc_signal *dbc_scan_signal(struct dbc_reader *reader, const struct dbc_message *message);

/* Each reads the rest of one kind of statement. */
void dbc_read_nodes(struct dbc_reader *reader);
void dbc_read_message(struct dbc_reader *reader);
void dbc_read_signal(struct dbc_reader *reader);
void dbc_read_senders(struct dbc_reader *reader);
void dbc_read_value_table(struct dbc_reader *reader);
void dbc_read_value_type(struct dbc_reader *reader);
void dbc_read_selector_ranges(struct dbc_reader *reader);
void dbc_read_attribute_definition(struct dbc_reader *reader);
void dbc_read_attribute_default(struct dbc_reader *reader);
void dbc_read_attribute(struct dbc_reader *reader);

void dbc_apply_defaults(struct dbc_reader *reader);
void dbc_apply_long_node_names(struct dbc_reader *reader);
void dbc_resolve_selectors(struct dbc_reader *reader, struct dbc_message *message);
