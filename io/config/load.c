#include "io/config/load.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    LARGEST_FILE_MB = 256,
    MOST_FILES = 10000,
    MOST_MEMORY_GB = 2,
    MOST_WARNINGS = 100,
    CHUNK_BYTES = 64 * 1024
};

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static bool is_shipped(const char *path)
{
    return strncmp(path, SHIPPED_PREFIX, strlen(SHIPPED_PREFIX)) == 0;
}

static void add_source(struct load *load, struct source source)
{
    *ARENA_APPEND(&load->arena, load->sources, load->source_count) = source;
    *name_index_slot(&load->sources_by_path, &load->arena, source.path) = load->source_count;
}

void load_provide(struct load *load, const char *path, const char *bytes, size_t size)
{
    add_source(load, (struct source){arena_printf(&load->arena, "%s", path),
                                     arena_strndup(&load->arena, bytes, size), size});
}

void load_share(struct load *load, const struct load *owner)
{
    for (size_t i = 0; i < owner->source_count; i++)
        add_source(load, owner->sources[i]);
}

/* Through a memory stream, since a pipe has no size. */
static bool read_from_disk(struct load *load, const char *name)
{
    const char *path = load_disk_path(load, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return problem_set(&load->problem, "can't read %s: %s; check the file's name and permissions", path,
                           strerror(errno));
    char chunk[CHUNK_BYTES], *bytes = nullptr;
    size_t size = 0, total = 0;
    FILE *memory = open_memstream(&bytes, &size);
    while (total <= (size_t)LARGEST_FILE_MB << 20 && !feof(file) && !ferror(file)) {
        const size_t count = fread(chunk, 1, sizeof chunk, file);
        if (fwrite(chunk, 1, count, memory) != count)
            abort(); /* out of memory, as in the arena */
        total += count;
    }
    const int error = ferror(file) ? errno : total > (size_t)LARGEST_FILE_MB << 20 ? EFBIG : 0;
    fclose(memory);
    fclose(file);
    const size_t mark =
        strncmp(bytes, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
    if (!error)
        load_provide(load, name, bytes + mark, size - mark);
    free(bytes);
    if (error == EFBIG)
        return problem_set(&load->problem, "%s is larger than %d MB, the limit for an input file", path,
                           LARGEST_FILE_MB);
    return !error || problem_set(&load->problem, "can't read %s: %s%s", path, strerror(error),
                                 error == EISDIR ? "; name a file in it" : "");
}

bool load_file(struct load *load, const char *path, struct source *source)
{
    /* A small file can name a large one again and again. */
    if (load->arena.total_bytes > (size_t)MOST_MEMORY_GB << 30 || load->disk_read_count > MOST_FILES)
        return problem_set(
            &load->problem,
            "%s is one file too many: at most %d may be read, into %d GB; use fewer or shorter tables", path,
            MOST_FILES, MOST_MEMORY_GB);
    if (!name_index_find(&load->sources_by_path, path)) {
        if (load->sources_only)
            return problem_set(&load->problem, "%s is not among the files that this run was made from", path);
        if (!read_from_disk(load, path))
            return false;
        load->disk_read_count++;
    }
    *source = load->sources[name_index_find(&load->sources_by_path, path) - 1];
    return true;
}

void load_warn(struct load *load, const char *format, ...)
{
    char text[sizeof load->problem.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (load->warning_count >= MOST_WARNINGS)
        snprintf(text, sizeof text, "further warnings are left out");
    for (size_t i = 0; i < load->warning_count; i++)
        if (strcmp(load->warnings[i], text) == 0)
            return;
    *ARENA_APPEND(&load->arena, load->warnings, load->warning_count) = arena_printf(&load->arena, "%s", text);
}

const char *load_path_beside(struct load *load, const char *from, const char *path)
{
    if (!from || *path == '/' || is_shipped(path))
        return path;
    const char *slash = strrchr(from, '/');
    const size_t folder_length = slash              ? (size_t)(slash - from) + 1
                                 : is_shipped(from) ? strlen(SHIPPED_PREFIX)
                                                    : 0;
    return arena_printf(&load->arena, "%.*s%s", (int)folder_length, from, path);
}

const char *load_program_path(struct load *load, const char *name)
{
    if (load->program)
        return load_path_beside(load, load->program, name);
    char program[PATH_MAX] = "";
    return readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? load_path_beside(load, program, name)
                                                                       : name;
}

const char *load_disk_path(struct load *load, const char *path)
{
    /* An installation, a checkout's build/, a build variant below that, and lib/ARCHITECTURE/. */
    static const char *const places[] = {"../share/vplant/", "../configs/", "../../configs/",
                                         "../../share/vplant/"};
    if (!is_shipped(path))
        return path;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = load_program_path(load, places[i]);
        if (access(folder, F_OK) == 0)
            return arena_printf(&load->arena, "%s%s", folder, path + strlen(SHIPPED_PREFIX));
    }
    return path;
}

bool path_has_extension(const char *path, const char *extension)
{
    const size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

void load_free(struct load *load)
{
    arena_free(&load->arena);
    *load = (struct load){};
}
