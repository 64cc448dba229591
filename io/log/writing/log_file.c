#include "io/log/writing/log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct log_format *format_of(const char *path)
{
    static const struct log_format *const formats[] = {&mdf_format, &csv_format, &candump_format,
                                                       &asc_format};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i]->extension))
            return formats[i];
    return path_has_extension(path, ".mat") ? &mdf_format : nullptr;
}

static int create_new(const char *path, struct problem *problem)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0 && errno == EEXIST)
        problem_set(problem, "%s already exists, and a run never overwrites a log; choose another name",
                    path);
    else if (fd < 0)
        problem_set(problem, "can't create the log %s: %s; choose a folder that you may write to", path,
                    strerror(errno));
    return fd;
}

static int create_replacement(struct log_file *file, const char *also_input, struct problem *problem)
{
    file->load.sources = (struct source *)file->header.sources;
    file->load.source_count = file->header.source_count;
    if (!output_open(&file->load, file->path, also_input, &file->output)) {
        *problem = file->load.problem;
        return -1;
    }
    if (file->format == &mdf_format && !file->output.temporary_path) {
        output_abandon(&file->output);
        problem_set(problem, "%s is a device or a pipe, and this format needs an ordinary file", file->path);
        return -1;
    }
    return fileno(file->output.file);
}

static void free_file(struct log_file *file)
{
    struct load load = file->load;
    load_free(&load);
}

struct log_file *log_file_open(const char *path, enum log_file_mode mode, const struct log_header *header,
                               const char *also_input, struct problem *problem)
{
    if (mode == LOG_FILE_NEW && !path_has_extension(path, mdf_format.extension)) {
        problem_set(problem, "%s: a real-time log must end in .mf4; `vplant export` converts it afterwards",
                    path);
        return nullptr;
    }
    if (!format_of(path)) {
        problem_set(problem,
                    "%s: unknown log format; end the name in .mf4, .csv, .mat, .log (candump) or .asc", path);
        return nullptr;
    }
    struct arena arena = {};
    struct log_file *file = ARENA_NEW(&arena, struct log_file, 1);
    file->path = arena_printf(&arena, "%s", path);
    file->load.arena = arena;
    file->format = format_of(path);
    file->header = *header;
    file->is_mat = path_has_extension(path, ".mat");
    const int fd =
        mode == LOG_FILE_NEW ? create_new(path, problem) : create_replacement(file, also_input, problem);
    if (fd < 0) {
        free_file(file);
        return nullptr;
    }
    spool_open(&file->spool, fd);
    file->format->begin(file);
    return file;
}

/* matio and HDF5 are too large for the program that locks its memory. */
static bool convert_in_lab(struct log_file *file, struct problem *problem)
{
    const char *const words[] = {load_program_path(&file->load, "vplant-lab"),
                                 "export",
                                 "--",
                                 file->output.temporary_path,
                                 file->path,
                                 nullptr};
    pid_t child;
    const int error = posix_spawn(&child, words[0], nullptr, nullptr, (char *const *)words, environ);
    if (error)
        return problem_set(problem, "can't start %s: %s; build or install vplant again", words[0],
                           strerror(error));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 || problem_set(problem, "%s was not written", file->path);
}

static void release(struct log_file *file, bool committed)
{
    if (!committed && file->output.file)
        output_abandon(&file->output);
    else if (!committed)
        close(file->spool.fd);
    free_file(file);
}

bool log_file_close(struct log_file *file, struct problem *problem)
{
    if (file->format->end)
        file->format->end(file);
    spool_close(&file->spool);
    bool whole = !file->spool.error ||
                 problem_set(problem, "can't write %s: %s", file->path, strerror(file->spool.error));
    const bool commit = whole && file->output.file && !file->is_mat;
    if (commit)
        whole = output_commit(&file->output, problem);
    else if (whole && file->is_mat)
        whole = convert_in_lab(file, problem);
    release(file, commit);
    return whole;
}

void log_file_abandon(struct log_file *file)
{
    spool_close(&file->spool);
    release(file, false);
}
