#include "analysis/plot/plot.h"

#include "analysis/plot/script.h"
#include "io/text/output.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* gnuplot's standard streams are files in memory, so that neither side can block the other. */
enum { STREAM_COUNT = 3 };

static struct source contents(struct arena *arena, FILE *stream)
{
    const off_t size = lseek(fileno(stream), 0, SEEK_END);
    char *bytes = ARENA_NEW(arena, char, size > 0 ? (size_t)size + 1 : 1);
    const ssize_t got = size > 0 ? pread(fileno(stream), bytes, (size_t)size, 0) : 0;
    return (struct source){.bytes = bytes, .size = got > 0 ? (size_t)got : 0};
}

static bool run_gnuplot(struct load *load, FILE *const *streams)
{
    char program[] = "gnuplot", no_settings_files[] = "--default-settings", script[] = "/dev/stdin";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    pid_t child;
    const int error = posix_spawnp(&child, program, &actions, nullptr,
                                   (char *[]){program, no_settings_files, script, nullptr}, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return problem_set(&load->problem, "cannot start gnuplot: %s; install the package gnuplot-nox",
                           strerror(error));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 || problem_set(&load->problem, "gnuplot failed: %.500s",
                                      contents(&load->arena, streams[STDERR_FILENO]).bytes);
}

static bool render(struct load *load, const struct plot_figure *figures, size_t count, bool png,
                   struct source *image)
{
    FILE *streams[STREAM_COUNT] = {};
    bool ok = true;
    for (int i = 0; ok && i < STREAM_COUNT; i++)
        ok = (streams[i] = fdopen(memfd_create("plot", MFD_CLOEXEC), "w+")) != nullptr;
    if (ok) {
        for (size_t i = 0; i < count; i++)
            plot_script_write(&figures[i], png, streams[STDIN_FILENO]);
        ok = fseek(streams[STDIN_FILENO], 0, SEEK_SET) == 0;
    }
    if (!ok)
        problem_set(&load->problem, "cannot prepare a plot: %s", strerror(errno));
    ok = ok && run_gnuplot(load, streams);
    if (ok)
        *image = contents(&load->arena, streams[STDOUT_FILENO]);
    for (int i = 0; i < STREAM_COUNT && streams[i]; i++)
        fclose(streams[i]);
    return ok;
}

bool plot_check_path(struct load *load, const char *path)
{
    return path_has_extension(path, ".svg") || path_has_extension(path, ".png") ||
           problem_set(&load->problem, "%s: a plot's name must end in .svg or .png", path);
}

bool plot_write(struct load *load, const struct plot_figure *figure, const char *path)
{
    struct source image;
    struct output output;
    if (!plot_check_path(load, path) || !render(load, figure, 1, path_has_extension(path, ".png"), &image) ||
        !output_open(load, path, nullptr, &output))
        return false;
    fwrite(image.bytes, 1, image.size, output.file);
    return output_commit(&output, &load->problem);
}

const char **plot_svgs(struct load *load, const struct plot_figure *figures, size_t count)
{
    static const char closing[] = "</svg>";
    struct source images;
    if (!render(load, figures, count, false, &images))
        return nullptr;
    const char **elements = ARENA_NEW(&load->arena, const char *, count);
    const char *rest = images.bytes;
    for (size_t i = 0; i < count; i++) {
        const char *start = strstr(rest, "<svg"), *end = start ? strstr(start, closing) : nullptr;
        if (!end) {
            problem_set(&load->problem, "gnuplot drew nothing");
            return nullptr;
        }
        rest = end + strlen(closing);
        elements[i] = arena_strndup(&load->arena, start, (size_t)(rest - start));
    }
    return elements;
}
