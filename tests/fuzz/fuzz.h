/* File tests/fuzz/targets/NAME.c defines FUZZ_TARGET(NAME); its seeds are in tests/fuzz/seeds/NAME/.
 * A target takes any bytes, aborts on a fault, and returns whether the product accepted them. No input can
 * make it open a file or a socket. Run from the project's root. */
#pragma once

#include "io/offline/offline.h"

#define FUZZ_TARGET(name) \
    bool fuzz_##name(struct load *load, const char *bytes, size_t size); \
    bool fuzz_##name(struct load *load, const char *bytes, size_t size)

struct fuzz_target {
    const char *name;
    bool (*read)(struct load *load, const char *bytes, size_t size); /* a NUL follows the bytes */
};
extern const struct fuzz_target fuzz_targets[];
extern const size_t fuzz_target_count;

/* Gives the target a load that holds the files of tests/fuzz/bench/ and some shipped ones, and no others.
 * A refusal must come with a reason, which is copied to `problem`. */
bool fuzz_try(const struct fuzz_target *target, const void *bytes, size_t size, struct problem *problem);

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_abort(#condition, __FILE__, __LINE__))
[[noreturn]] void fuzz_abort(const char *condition, const char *file, int line);

/* The path of a file in memory, for readers that stream. Valid until the next call. */
const char *fuzz_file(const char *bytes, size_t size);

/* Discards what is written to it. */
FILE *fuzz_sink(void);

/* The run of tests/fuzz/bench/bench.yaml. */
struct run *fuzz_bench(struct load *load);

/* Judges the run. Its summary must be valid JSON. */
void fuzz_finish(struct run *run);
