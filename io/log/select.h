/* Some of a log's signals and rows. */
#pragma once

#include "io/log/reader.h"

struct log_selection {
    struct log_header header;
    size_t *columns; /* the log's channel for each of this header's */
};

/* `signals` holds patterns as for --signals, or is nullptr for all. An `every_s` of 0 keeps every row. */
bool log_select(struct load *load, const struct log_header *header, const char *signals, double every_s,
                struct log_selection *selection);

static inline bool log_selects_row(const struct log_selection *selection, const struct log_record *record)
{
    return record->kind == RECORD_ROW && record->tick % selection->header.every_ticks == 0;
}

/* The selected signals as whole columns. It holds 128 MB at a time, and reads the log again for more. */
struct log_columns {
    struct log_reader *reader;
    const struct log_selection *selection;
    size_t row_count;
    double *time_s, *batch;
    size_t batch_capacity, batch_first; /* in columns */
};

struct log_columns log_columns_new(struct load *load, struct log_reader *reader,
                                   const struct log_selection *selection);

/* Valid until the next call. Quickest in rising order. */
const double *log_column(struct log_columns *columns, size_t index);
