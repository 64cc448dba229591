#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define DECLARE(name) bool fuzz_##name(struct load *load, const char *bytes, size_t size);
#define ROW(name) {#name, fuzz_##name},
REGISTRY(DECLARE)
const struct fuzz_target fuzz_targets[] = {REGISTRY(ROW)};
const size_t fuzz_target_count = COUNT_OF(fuzz_targets);

void fuzz_abort(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    abort();
}

static void read_as(struct load *files, const char *path, const char *name)
{
    struct source source;
    FUZZ_REQUIRE(load_file(files, path, &source));
    files->sources[files->source_count - 1].path = name;
}

static const struct load *known_files(void)
{
    static const char *const own[] = {"bench.yaml", "bench.dbc", "car.yaml", "drive.csv"};
    static const char *const shipped[] = {"vehicles/sedan.yaml", "tires/passenger.tir", "bus/default.yaml",
                                          "bus/default.dbc",     "ecu/bus.yaml",        "ecu/tire.yaml"};
    static struct load files;
    if (files.source_count)
        return &files;
    for (size_t i = 0; i < COUNT_OF(own); i++)
        read_as(&files, arena_printf(&files.arena, "tests/fuzz/bench/%s", own[i]), own[i]);
    for (size_t i = 0; i < COUNT_OF(shipped); i++)
        read_as(&files, arena_printf(&files.arena, "configs/%s", shipped[i]),
                arena_printf(&files.arena, SHIPPED_PREFIX "%s", shipped[i]));
    read_as(&files, "./configs/bus/default.dbc", SHIPPED_PREFIX "ecu/../bus/default.dbc");
    return &files;
}

bool fuzz_try(const struct fuzz_target *target, const void *bytes, size_t size, struct problem *problem)
{
    const struct load *files = known_files();
    struct load load = {.sources_only = true};
    load_share(&load, files);
    const bool accepted = target->read(&load, arena_strndup(&load.arena, bytes, size), size);
    FUZZ_REQUIRE(accepted || load.problem.text[0]);
    *problem = load.problem;
    load_free(&load);
    return accepted;
}

const char *fuzz_file(const char *bytes, size_t size)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    FUZZ_REQUIRE(ftruncate(fd, (off_t)size) == 0 && pwrite(fd, bytes, size, 0) == (ssize_t)size);
    return path;
}

FILE *fuzz_sink(void)
{
    static FILE *sink;
    return sink ? sink : (sink = fopencookie(nullptr, "w", (cookie_io_functions_t){}));
}

struct run *fuzz_bench(struct load *load)
{
    struct run *run = run_load(load, &(struct run_request){"bench.yaml", nullptr});
    FUZZ_REQUIRE(run);
    return run;
}

void fuzz_finish(struct run *run)
{
    enum verdict verdict;
    json_t *summary = run_finish(run, nullptr, &verdict);
    char *text = json_dumps(summary, 0);
    FUZZ_REQUIRE(text && json_is_string(json_object_get(summary, "verdict")));
    free(text);
    json_decref(summary);
}
