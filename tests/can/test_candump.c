#include "io/can/candump.h"
#include "tests/support/support.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct load load;
static struct candump_record records[8];

static struct candump read_all(const char *text)
{
    struct candump log;
    ck_assert(candump_open(&load, scratch_file("in.log", text), &log));
    while (log.frame_count < COUNT_OF(records) && candump_next(&log, &records[log.frame_count]))
        continue;
    candump_close(&log);
    return log;
}

START_TEST(every_kind_of_frame_is_read)
{
    const struct candump log = read_all("\xEF\xBB\xBF# a note\r\n(1700000000.000018) can0 2e4#be.00 R\r\n\r\n"
                                        "(0000000001.5)  vcan1 00000100#R3\n"
                                        "(2.123456789) can0 123##1000102030405060708090A0B\n"
                                        "(3.0) can0 20000040#0000000000000000\n"
                                        "(4.0) can0 7FF#1122334455667788_F\n(5.0) can0 000#");
    ck_assert(!log.failed && log.frame_count == 6);
    ck_assert(records[0].time_ns == 1700000000000018000 && records[0].line == 2);
    ck_assert(records[0].frame.can_id == 0x2E4 && records[0].frame.len == 2 &&
              records[0].frame.data[0] == 0xBE);
    ck_assert(records[1].frame.can_id == (0x100 | CAN_EFF_FLAG | CAN_RTR_FLAG) && records[1].frame.len == 3);
    ck_assert(records[1].time_ns == 1500000000 && !strcmp(records[1].interface, "vcan1"));
    ck_assert(records[2].time_ns == 2123456789 && records[2].frame.len == 12 &&
              records[2].frame.flags == (CANFD_FDF | CANFD_BRS));
    ck_assert_uint_eq(records[3].frame.can_id, CAN_ERR_FLAG | 0x40);
    ck_assert(records[4].frame.len == 8 && records[5].frame.len == 0);
}
END_TEST

START_TEST(a_line_that_is_no_frame_is_named)
{
    static const char *const cases[][2] = {
        {"  can0  123   [2]  11 22", "start with a time"},
        {"(99999999999.0) can0 123#", "start with a time"},
        {"(1.0) can0 800#11", "the id"},
        {"(1.0) can0 1234#11", "the id"},
        {"(1.0) can0 123#112", "whole bytes"},
        {"(1.0) can0 123#112233445566778899", "at most 8"},
        {"(1.0) can0 123#11 22", "something follows"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(read_all(formatted("(0.5) can0 001#\n%s\n", cases[i][0])).failed);
        assert_contains(load.problem.text, "in.log:2: ");
        assert_contains(load.problem.text, cases[i][1]);
    }
    ck_assert(read_all(formatted("(1.0) can0 123#%01000d\n", 0)).failed);
}
END_TEST

START_TEST(a_log_that_was_cut_off_is_read_up_to_there)
{
    const struct candump log = read_all("(1.0) can0 123#11\n(1.1) ca");
    ck_assert(!log.failed && log.frame_count == 1);
    assert_contains(load.warnings[0], "cut off");
}
END_TEST

START_TEST(every_line_end_counts_once_across_reads)
{
    enum { LINES = 9000 };
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    const char *path = scratch_path("long.log");
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "# a note%s", line_ends[_i]);
    for (int i = 0; i < LINES; i++)
        fprintf(file, "(%d.0) can0 123#11%s", i, line_ends[_i]);
    fclose(file);
    /* The NULs that a loss of power leaves. */
    struct stat status;
    ck_assert(stat(path, &status) == 0 && truncate(path, status.st_size + 100000) == 0);

    struct candump log;
    ck_assert(candump_open(&load, path, &log));
    while (candump_next(&log, records))
        if (records->line != log.frame_count + 1 ||
            records->time_ns != ((int64_t)records->line - 2) * 1000000000)
            ck_abort_msg("frame %zu is on line %zu", log.frame_count, records->line);
    ck_assert(!log.failed && log.frame_count == LINES);
    assert_contains(load.warnings[0], "cut off");
    candump_close(&log);
}
END_TEST

SUITE(candump)
{
    tcase_add_loop_test(tests, every_line_end_counts_once_across_reads, 0, 3);
    tcase_add_test(tests, every_kind_of_frame_is_read);
    tcase_add_test(tests, a_line_that_is_no_frame_is_named);
    tcase_add_test(tests, a_log_that_was_cut_off_is_read_up_to_there);
}
