/* What every loader needs. Input files are read only through it, so that a log can hold them all and a
 * replay can serve them from the log. */
#pragma once

#include "plant/base/arena.h"
#include "plant/base/name_index.h"
#include "plant/base/problem.h"

struct source {
    const char *path;
    const char *bytes; /* followed by a NUL */
    size_t size;
};

/* Start with `{}`; end with load_free. */
struct load {
    struct arena arena;
    struct problem problem; /* set when a loader returns false or nullptr */
    struct source *sources; /* each file read so far, once */
    size_t source_count, disk_read_count;
    bool sources_only;        /* read nothing from the disk */
    struct csv_table *tables; /* each CSV file parsed so far */
    size_t table_count;
    struct name_index sources_by_path, tables_by_path;
    const char *program; /* the file near which shipped files lie; nullptr for the running program */
    const char **warnings;
    size_t warning_count;
};

/* The whole file, without a leading UTF-8 byte-order mark. */
bool load_file(struct load *load, const char *path, struct source *source);

/* Makes `path` readable without the disk, in place of any earlier file of that name. Copies both. */
void load_provide(struct load *load, const char *path, const char *bytes, size_t size);

/* Makes the files of `owner`, which must outlive `load`, readable through it too. */
void load_share(struct load *load, const struct load *owner);

/* Something tolerated that the user should hear of; the command prints it. */
void load_warn(struct load *load, const char *format, ...) PRINTF_LIKE(2);

/* `path` as seen from the file `from`: unchanged if it is absolute or `from` is nullptr. */
const char *load_path_beside(struct load *load, const char *from, const char *path);

/* A file that ships in configs/ is named `vplant:NAME` everywhere, so that a log replays on any installation.
 * load_file takes such names; load_disk_path gives the place in this checkout or installation. */
#define SHIPPED_PREFIX "vplant:"
const char *load_disk_path(struct load *load, const char *path);

/* A file in the folder of the running program. */
const char *load_program_path(struct load *load, const char *name);

/* Whether `path` ends in `extension` (".tir"), in any letter case. */
bool path_has_extension(const char *path, const char *extension);

void load_free(struct load *load);
