#include "io/text/output.h"

#include "io/text/litter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool is_same_file(const char *path, const struct stat *target)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == target->st_dev &&
           status.st_ino == target->st_ino;
}

bool paths_are_same_file(const char *a, const char *b)
{
    struct stat status;
    return strcmp(a, b) == 0 || (stat(b, &status) == 0 && is_same_file(a, &status));
}

static bool is_input(struct load *load, const char *also_input, const struct stat *target)
{
    for (size_t i = 0; i < load->source_count; i++)
        if (is_same_file(load_disk_path(load, load->sources[i].path), target))
            return true;
    return is_same_file(also_input, target);
}

/* Beside the file that a link points to, so that the rename keeps the link and stays on one file system. */
static FILE *open_temporary(struct load *load, const struct stat *older, struct output *output)
{
    char *resolved = older ? realpath(output->path, nullptr) : nullptr;
    if (resolved)
        output->path = arena_printf(&load->arena, "%s", resolved);
    free(resolved);
    if (older && access(output->path, W_OK) != 0)
        return nullptr;

    /* One name for each process, so that a second output to the same file finds it taken. The time tells it
     * from what a killed process of the same id has left. */
    static _Atomic time_t first_use;
    atomic_compare_exchange_strong(&first_use, &(time_t){}, time(nullptr));
    const char *path = arena_printf(&load->arena, "%s.%d-%ld.part", output->path, getpid(), (long)first_use);
    FILE *file = fopen(path, "w+xe");
    if (file) {
        output->temporary_path = path;
        litter_watch(path);
        if (older)
            fchmod(fileno(file), older->st_mode & ACCESSPERMS);
    }
    return file;
}

bool output_open(struct load *load, const char *path, const char *also_input, struct output *output)
{
    *output = (struct output){.path = path};
    struct stat older;
    const bool exists = stat(path, &older) == 0;
    if (strcmp(path, "-") == 0)
        output->file = stdout;
    else if (exists && !S_ISREG(older.st_mode))
        output->file = fopen(path, "we");
    else if (exists && is_input(load, also_input, &older))
        return problem_set(&load->problem,
                           "%s is an input of this command; choose another name for the output", path);
    else
        output->file = open_temporary(load, exists ? &older : nullptr, output);
    // NOLINTNEXTLINE(clang-analyzer-unix.Errno): stdout is never null
    if (!output->file && errno == EEXIST)
        return problem_set(&load->problem, "%s is named for two outputs; give each its own file", path);
    return output->file ||
           problem_set(&load->problem,
                       "can't write %s: %s; choose a file in a folder that exists and that you may write to",
                       path, strerror(errno));
}

static bool close_file(struct output *output)
{
    FILE *file = output->file;
    output->file = nullptr;
    const bool written = fflush(file) == 0 && !ferror(file);
    return (file == stdout || fclose(file) == 0) && written;
}

static void forget_temporary(struct output *output)
{
    if (output->temporary_path)
        litter_forget(output->temporary_path);
    output->temporary_path = nullptr;
}

bool output_commit(struct output *output, struct problem *problem)
{
    if (close_file(output) &&
        (!output->temporary_path || rename(output->temporary_path, output->path) == 0)) {
        forget_temporary(output);
        return true;
    }
    problem_set(problem, "can't write %s: %s", output->path, strerror(errno));
    output_abandon(output);
    return false;
}

void output_abandon(struct output *output)
{
    if (output->file)
        close_file(output);
    if (output->temporary_path)
        unlink(output->temporary_path);
    forget_temporary(output);
}
