/* Reads a vplant log (MF4) as a stream, in constant memory. The log may be unfinalised, still growing, or cut
 * at any byte: every whole record is given. All that it gives has been checked against the file's size and
 * limits. */
#pragma once

#include "io/log/record.h"

struct log_reader;

/* The header lives in `load`. nullptr with a problem. */
struct log_reader *log_open(struct load *load, const char *path);
const struct log_header *log_header_of(const struct log_reader *reader);

/* False at the end. The record is valid until the next call. */
bool log_next(struct log_reader *reader, struct log_record *record);
void log_rewind(struct log_reader *reader);

/* After the last record: false with a problem if reading failed. Warns through `load` of a log that was not
 * finished, or is damaged. */
bool log_check_end(struct log_reader *reader);

/* Accepts nullptr. */
void log_close(struct log_reader *reader);

/* The channel's index, or -1. */
long log_channel_index(const struct log_header *header, const char *name);
