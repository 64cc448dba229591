/* One log file being written, in the format that its extension names. `sim --log`, `run` and `export` all
 * write through this. All calls belong to one thread. */
#pragma once

#include "io/log/record.h"
#include "io/log/writing/spool.h"
#include "io/text/output.h"

struct log_file;

struct log_format {
    const char *extension;
    void (*begin)(struct log_file *file);
    void (*write)(struct log_file *file, const struct log_record *record);
    void (*end)(struct log_file *file); /* may be nullptr */
};
extern const struct log_format mdf_format, csv_format, candump_format, asc_format;

struct log_file {
    const struct log_format *format;
    struct log_header header;
    struct spool spool;
    struct load load; /* owns this struct */
    struct output output;
    const char *path;
    void *format_state;
    bool is_mat; /* written as MF4 beside its place, and converted at the end */
};

enum log_file_mode {
    LOG_FILE_REPLACE, /* an older file is replaced once the new one is whole */
    LOG_FILE_NEW,     /* grows in its place, so that a crash leaves it; refuses an older file */
};

/* nullptr with a problem. Never replaces one of header->sources, or `also_input` (may be nullptr). The
 * header's channels and buses must outlive the file. */
struct log_file *log_file_open(const char *path, enum log_file_mode mode, const struct log_header *header,
                               const char *also_input, struct problem *problem);

static inline void log_file_write(struct log_file *file, const struct log_record *record)
{
    file->format->write(file, record);
}

/* Corrects the start time of an MF4 file. */
void mdf_set_start(struct log_file *file, int64_t start_utc_ns);

/* Both free the file. Closing reports any error since it was opened. */
bool log_file_close(struct log_file *file, struct problem *problem);
void log_file_abandon(struct log_file *file);
