#include "tests/support/scratch.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

/* Generous, since the suites also run under sanitizers and emulators. It only catches a hang. */
enum { TIMEOUT_S = 120 };

#define DECLARE_SUITE(file) void file##_suite(TCase *tests);
REGISTRY(DECLARE_SUITE)

static void add_suite(SRunner *runner, const char *file, void (*add_tests)(TCase *))
{
    const char *name = file + strlen("test_");
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_S);
    tcase_add_checked_fixture(tests, scratch_setup, nullptr);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    srunner_add_suite(runner, suite);
}

int main(void)
{
    SRunner *runner = srunner_create(nullptr);
#define ADD_SUITE(file) add_suite(runner, #file, file##_suite);
    REGISTRY(ADD_SUITE)

    scratch_root_create();
    srunner_run_all(runner, CK_ENV);
    scratch_root_remove();
    const bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
