#include "tests/support/support.h"

#include "io/config/load.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static struct load memory;
static char root[] = "/tmp/vplant-tests.XXXXXX";
static const char *folder;

void scratch_root_create(void)
{
    if (!mkdtemp(root))
        abort();
}

void scratch_setup(void)
{
    folder = mkdtemp(arena_printf(&memory.arena, "%s/XXXXXX", root));
    ck_assert_ptr_nonnull(folder);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

void scratch_root_remove(void)
{
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept = arena_strndup(&memory.arena, text, (size_t)length);
    free(text);
    return kept;
}

const char *scratch_path(const char *name)
{
    return formatted("%s/%s", folder, name);
}

const char *scratch_file(const char *name, const char *content)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    ck_assert_msg(file && fputs(content, file) >= 0 && fclose(file) == 0, "can't write %s", path);
    return path;
}

const char *read_file(const char *path)
{
    struct source source = {};
    memory.sources_by_path = (struct name_index){}; /* the file may have changed since it was last read */
    ck_assert_msg(load_file(&memory, path, &source), "%s", memory.problem.text);
    return source.bytes;
}

bool is_emulated(void)
{
    return getenv("TEST_EMULATED");
}

const char *built_path(const char *name)
{
    return load_program_path(&memory, name);
}

struct outcome run_program(const char *name, const char *const *words)
{
    const char **argv = nullptr, *out = scratch_path(".stdout"), *err = scratch_path(".stderr");
    size_t count = 0;
    *ARENA_APPEND(&memory.arena, argv, count) = built_path(name);
    do
        *ARENA_APPEND(&memory.arena, argv, count) = *words;
    while (*words++);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status = 0;
    ck_assert_int_eq(posix_spawn(&child, argv[0], &files, nullptr, (char *const *)argv, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    waitpid(child, &status, 0);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
                            read_file(err)};
}

size_t count_files(const char *pattern)
{
    glob_t found = {};
    glob(scratch_path(pattern), 0, nullptr, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part))
        ck_abort_msg("%s:%d: \"%s\" is not in: %.1500s", file, line, part, text);
}

void check_near(double got, double want, double tolerance, const char *what, const char *file, int line)
{
    if (!(fabs(got - want) <= tolerance))
        ck_abort_msg("%s:%d: %s is %.10g, expected %.10g within %.3g", file, line, what, got, want,
                     tolerance);
}

void check_status(struct outcome outcome, int status, const char *file, int line)
{
    if (outcome.status != status)
        ck_abort_msg("%s:%d: exit %d, expected %d: %.700s %.700s", file, line, outcome.status, status,
                     outcome.err, outcome.out);
}
