/* This file replaces the test program's fdatasync with one that can be held up, or made to fail. */
#include "io/run/run.h"
#include "tests/support/drill.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct load load;
static atomic_bool sync_is_held;
static atomic_int sync_error, file_syncs, folder_syncs;
static _Atomic off_t synced_bytes;

int fdatasync(int fd) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
        folder_syncs++;
        return 0;
    }
    file_syncs++;
    synced_bytes = status.st_size;
    while (sync_is_held)
        usleep(1000);
    errno = sync_error;
    return sync_error ? -1 : 0;
}

static struct run *logging_run(void)
{
    struct run *run = run_load_default(&load, nullptr);
    const struct log_request log = {
        .paths = NAMES(scratch_path("run.mf4")), .real_time = true, .tick_cpu = -1};
    ck_assert_msg(run && run_open_log(run, &log), "%s", load.problem.text);
    return run;
}

static void tick_until_synced(struct run *run, int count)
{
    for (; file_syncs < count; usleep(1000))
        run_tick(run, 0, true);
}

static enum verdict finish(struct run *run)
{
    enum verdict verdict;
    json_decref(run_finish(run, nullptr, &verdict));
    return verdict;
}

START_TEST(a_log_is_synced_as_it_grows_and_at_its_end)
{
    struct run *run = logging_run();
    tick_until_synced(run, 2);
    ck_assert_int_eq(folder_syncs, 1);
    ck_assert_int_eq(finish(run), VERDICT_PASS);
    struct stat status;
    ck_assert(stat(scratch_path("run.mf4"), &status) == 0 && synced_bytes == status.st_size);
}
END_TEST

START_TEST(a_sync_that_hangs_holds_up_no_writing)
{
    sync_is_held = true;
    struct run *run = logging_run();
    tick_until_synced(run, 1);
    for (int i = 0; i < 100; i++)
        run_tick(run, 0, true);
    recorder_drain(run->recorder);
    ck_assert_int_eq(drill_last_row(scratch_path("run.mf4")), run->progress->tick - 1);
    sync_is_held = false;
    ck_assert_int_eq(finish(run), VERDICT_PASS);
}
END_TEST

START_TEST(a_sync_that_fails_makes_the_run_invalid)
{
    sync_error = EIO;
    struct run *run = logging_run();
    while (_i && !recorder_status(run->recorder).stopped)
        usleep(1000);
    run_tick(run, 0, true);
    ck_assert_int_eq(finish(run), VERDICT_INVALID);
}
END_TEST

static const char *const older_logs[] = {"bench-20200101T000000Z.mf4", "bench-20200101T000000Z_0002.mf4",
                                         "bench-20200102T000000Z.mf4"};
static const char *const other_files[] = {"bench-20190101T000000Z-keep.mf4", "bench-2-20190101T000000Z.mf4",
                                          "rig-20190101T000000Z.mf4", "ice.mf4"};

static const struct restart {
    const char *mode, *when_full;
    size_t deleted;
    bool stops;
} restarts[] = {
    {"--service", "log.when_full=delete_oldest", 2, false},
    {"--service", "log.when_full=stop", 0, true},
    {"--set=step=1ms", "log.when_full=delete_oldest", 0, false},
};

START_TEST(the_budget_of_a_service_covers_its_own_older_logs)
{
    const struct restart *restart = &restarts[_i];
    for (size_t i = 0; i < COUNT_OF(older_logs); i++)
        ck_assert(truncate(scratch_file(older_logs[i], ""), 600000000) == 0);
    for (size_t i = 0; i < COUNT_OF(other_files); i++)
        ck_assert(truncate(scratch_file(other_files[i], ""), 600000000) == 0);
    setenv("LOGS_DIRECTORY", scratch_path("."), 1);
    const pid_t plant =
        LIVE_START("--set", "can={}", restart->mode, "--set", "log.budget=1 GB", "--set", restart->when_full);
    while (json_integer_value(json_at(live_ask("{'command': 'status'}"), "log.written_bytes")) == 0)
        usleep(1000);
    for (const double x_m = live_value("body.x"); live_value("body.x") == x_m;)
        continue; /* a tick more, which a stopped log loses */
    ck_assert(live_ask("{'command': 'stop'}"));
    ck_assert_int_eq(live_wait(plant), restart->stops ? 3 : 0);
    for (size_t i = 0; i < COUNT_OF(older_logs); i++)
        ck_assert_uint_eq(count_files(older_logs[i]), i >= restart->deleted);
    for (size_t i = 0; i < COUNT_OF(other_files); i++)
        ck_assert_uint_eq(count_files(other_files[i]), 1);
}
END_TEST

SUITE(disk)
{
    tcase_add_test(tests, a_log_is_synced_as_it_grows_and_at_its_end);
    tcase_add_test(tests, a_sync_that_hangs_holds_up_no_writing);
    tcase_add_loop_test(tests, a_sync_that_fails_makes_the_run_invalid, 0, 2);
    tcase_add_loop_test(tests, the_budget_of_a_service_covers_its_own_older_logs, 0, COUNT_OF(restarts));
}
