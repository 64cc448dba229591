/* File tests/AREA/test_NAME.c defines SUITE(NAME). Tests run from the project's root, each in its own
 * process. One suite: `CK_RUN_SUITE=NAME build/vplant-tests`. */
#pragma once

#include <check.h>
#include <math.h>
#include <stddef.h>

/* The body adds its tests to `tests`. */
#define SUITE(name) \
    void test_##name##_suite(TCase *tests); \
    void test_##name##_suite(TCase *tests)

/* A path in a folder that is removed after the run. Strings from here live as long as the test. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *content);
const char *read_file(const char *path);
[[gnu::format(printf, 1, 2)]] const char *formatted(const char *format, ...);

/* Of the scratch folder's files that match a pattern of the shell. */
size_t count_files(const char *pattern);

/* Under qemu-user, as `make test-arm64` says by TEST_EMULATED. */
bool is_emulated(void);

/* A program or library of this build, such as "vplant". */
const char *built_path(const char *name);

struct outcome {
    int status; /* 128 + the signal if it was killed */
    const char *out, *err;
};

/* Runs a program of this build with a nullptr-terminated list of words, and waits for it. */
struct outcome run_program(const char *name, const char *const *words);
#define VPLANT(...) run_program("vplant", (const char *const[]){__VA_ARGS__, nullptr})

/* Functions, not macros like Check's own, so that the analyser stays quick. */
void check_contains(const char *text, const char *part, const char *file, int line);
void check_near(double got, double want, double tolerance, const char *what, const char *file, int line);
void check_status(struct outcome outcome, int status, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_near(got, want, tolerance) check_near(got, want, tolerance, #got, __FILE__, __LINE__)
#define assert_within_share(got, want, share) assert_near(got, want, (share) * fabs(want))
#define assert_status(outcome, status) check_status(outcome, status, __FILE__, __LINE__)
