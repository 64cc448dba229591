/* Keeps the targets and their seeds alive, and holds what fuzzing has found. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/support.h"

#include <glob.h>
#include <string.h>

/* A seed must be accepted, unless its name says otherwise. */
START_TEST(each_target_takes_its_seeds)
{
    struct load load = {};
    glob_t seeds;
    ck_assert_int_eq(glob(formatted("tests/fuzz/seeds/%s/*", fuzz_targets[_i].name), 0, nullptr, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        const char *path = seeds.gl_pathv[i];
        struct source seed;
        ck_assert(load_file(&load, path, &seed));
        const bool accepted = fuzz_try(&fuzz_targets[_i], seed.bytes, seed.size, &load.problem);
        ck_assert_msg(accepted == !strstr(path, "/refused-"), "%s: %s", path,
                      accepted ? "was accepted" : load.problem.text);
    }
    globfree(&seeds);
    load_free(&load);
}

SUITE(fuzz_seeds)
{
    tcase_add_loop_test(tests, each_target_takes_its_seeds, 0, (int)fuzz_target_count);
}
