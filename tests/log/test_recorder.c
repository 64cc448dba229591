#include "io/log/reader.h"
#include "io/log/recorder.h"
#include "rt/clock.h"
#include "tests/support/support.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <matio.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A synthetic run: signal k is (k + 1) * tick / 3, and each tenth tick has one of these frames, in turn. */
static const struct timed_frame frames[] = {
    {.frame = {.can_id = 0x100, .len = 2, .data = {0xAB, 0x01}}},
    {.sent = true, .bus = 1, .frame = {.can_id = 0x100 | CAN_EFF_FLAG, .len = 8, .data = {[7] = 0xFF}}},
    {.sent = true,
     .frame = {.can_id = 0x7FF, .len = 12, .flags = CANFD_FDF | CANFD_BRS, .data = {[11] = 0x5A}}},
    {.frame = {.can_id = 0x12 | CAN_RTR_FLAG, .len = 3}},
};

static struct load load;
static struct state_list state = {.arena = &load.arena};
static struct signal_table table = {.arena = &load.arena};
static double *values;

static struct recorder *start(const char *const *paths, size_t signal_count, bool real_time,
                              const char *settings)
{
    values = STATE_NEW(&state, double, signal_count);
    for (size_t i = table.count; i < signal_count; i++)
        signal_add(&table,
                   (struct signal){.name = formatted("body.s%zu", i), .unit = "m/s", .value = &values[i]});
    static const char *const standing[] = {"set x 1", nullptr};
    static const char *const buses[] = {"chassis", "body"};
    load_provide(&load, "bench.yaml", "step: 1 ms", 10);
    const struct recorder_config config = {
        .paths = paths,
        .real_time = real_time,
        .tick_cpu = -1,
        .step_s = 1e-3,
        .every_ticks = 1,
        .signals = {table.signals, table.count},
        .all_signals = &table,
        .bus_names = buses,
        .bus_count = 2,
        .settings = settings ? node_parse(&load, "bench.yaml", settings, strlen(settings)) : nullptr,
        .run_path = "bench.yaml",
        .state = &state,
        .standing_changes = standing,
    };
    return recorder_open(&load, &config);
}

static double value_at(int64_t tick, size_t signal)
{
    return (double)(signal + 1) * (double)tick / 3;
}

static void play(struct recorder *recorder, int64_t first, int64_t end)
{
    for (int64_t tick = first; tick < end; tick++) {
        for (size_t i = 0; i < table.count; i++)
            values[i] = value_at(tick, i);
        struct timed_frame frame = frames[tick / 10 % 4];
        frame.tick = tick;
        frame.time_ns = tick * NS_PER_MS + 7000;
        if (tick % 10 == 0)
            recorder_frame(recorder, &frame);
        if (tick == 5)
            recorder_note(recorder, tick, NOTE_CHANGE, "set x 1");
        recorder_end_tick(recorder, tick);
    }
}

static void finish(struct recorder *recorder)
{
    recorder_drain(recorder);
    ck_assert_msg(recorder_close(recorder, "{}", &load.problem), "%s", load.problem.text);
}

struct tally {
    struct log_header header;
    int64_t of[RECORD_HASHES + 1], all, gaps, last_row;
};

static bool is_as_played(const struct log_header *header, const struct log_record *record)
{
    if (record->kind == RECORD_ROW)
        return record->values[header->channel_count - 1] == value_at(record->tick, header->channel_count - 1);
    const struct timed_frame *want = &frames[record->tick / 10 % 4];
    return record->kind != RECORD_FRAME ||
           (memcmp(&record->frame->frame, &want->frame, sizeof want->frame) == 0 &&
            record->frame->bus == want->bus && record->frame->sent == want->sent &&
            record->frame->time_ns == record->tick * NS_PER_MS + 7000);
}

/* `all` is -1 if the log doesn't open. */
static struct tally tally_of(const char *path)
{
    struct log_reader *reader = log_open(&load, path);
    if (!reader)
        return (struct tally){.all = -1};
    struct tally tally = {.header = *log_header_of(reader)};
    for (struct log_record record; log_next(reader, &record); tally.all++) {
        if (!is_as_played(&tally.header, &record))
            ck_abort_msg("a record of tick %lld has changed", (long long)record.tick);
        tally.of[record.kind]++;
        tally.gaps += record.kind == RECORD_NOTE && record.note_kind == NOTE_GAP;
        tally.last_row = record.kind == RECORD_ROW ? record.tick : tally.last_row;
    }
    log_close(reader);
    return tally;
}

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

static const char *news_of(struct recorder *recorder)
{
    struct problem news;
    const char *all = "";
    while (recorder_news(recorder, &news))
        all = formatted("%s%s\n", all, news.text);
    return all;
}

START_TEST(a_log_gives_back_all_that_was_recorded)
{
    const char *path = scratch_path(formatted("whole%d.mf4", _i));
    struct recorder *recorder = start(NAMES(path), 3, _i, nullptr);
    play(recorder, 0, 100);
    finish(recorder);
    const struct tally tally = tally_of(path);
    ck_assert(tally.of[RECORD_ROW] == 100 && tally.of[RECORD_FRAME] == 10 && tally.of[RECORD_NOTE] == 2 &&
              tally.of[RECORD_HASHES] == 4);
    ck_assert_str_eq(tally.header.bus_names[1], "body");
    ck_assert_str_eq(tally.header.channels[2].unit, "m/s");
    ck_assert_str_eq(tally.header.sources[0].bytes, "step: 1 ms");
    ck_assert_int_eq(strncmp(read_file(path), "MDF     4.10", 12), 0);
}
END_TEST

START_TEST(every_format_is_the_same_written_directly_or_exported)
{
    const char *log = scratch_path("formats.mf4");
    const char *const *direct =
        NAMES(scratch_path("a.csv"), scratch_path("a.log"), scratch_path("a.asc"), log);
    struct recorder *recorder = start(direct, 2, false, nullptr);
    play(recorder, 0, 31);
    finish(recorder);
    assert_contains(read_file(direct[0]),
                    "time,body.s0,body.s1\n0,0,0\n0.001,0.3333333333333333,0.6666666666666666\n");
    ck_assert_str_eq(read_file(direct[1]),
                     "(0.000007) chassis 100#AB01\n(0.010007) body 00000100#00000000000000FF\n"
                     "(0.020007) chassis 7FF##100000000000000000000005A\n(0.030007) chassis 012#R3\n");
    assert_contains(read_file(direct[2]), "\n0.010007 2 00000100x Tx d 8 00 00 00 00 00 00 00 FF\n");
    for (size_t i = 0; i < 3; i++) {
        const char *exported = scratch_path(formatted("b%s", strrchr(direct[i], '.')));
        assert_status(VPLANT("export", log, exported), 0);
        ck_assert_str_eq(read_file(exported), read_file(direct[i]));
    }
}
END_TEST

START_TEST(export_selects_signals_and_rows_and_loses_nothing_on_bad_input)
{
    const char *log = scratch_path("select.mf4");
    const char *csv = scratch_path("select.csv");
    struct recorder *recorder = start(NAMES(log), 3, false, nullptr);
    play(recorder, 0, 31);
    finish(recorder);
    assert_status(VPLANT("export", log, csv, "--signals", "*.s2", "--every", "15ms"), 0);
    assert_contains(VPLANT("export", log, csv, "--every", "1.5ms").err, "whole multiple");
    assert_contains(VPLANT("export", log, csv, "--signals", "wheel.*").err, "wheel.*");
    assert_contains(VPLANT("export", log, scratch_path("x.xlsx")).err, "unknown log format");
    assert_contains(VPLANT("export", log, log).err, "is an input");
    assert_contains(VPLANT("export", csv, log).err, "no MDF 4 file");
    ck_assert_str_eq(read_file(csv), "time,body.s2\n0,0\n0.015,15\n0.03,30\n");
}
END_TEST

START_TEST(a_mat_log_holds_a_vector_for_each_signal)
{
    const char *path = scratch_path("direct.mat");
    struct recorder *recorder = start(NAMES(path), 2, false, nullptr);
    play(recorder, 0, 31);
    finish(recorder);
    mat_t *mat = Mat_Open(path, MAT_ACC_RDONLY);
    matvar_t *variable = Mat_VarRead(mat, "body_s1");
    ck_assert_uint_eq(variable->dims[0], 31);
    assert_near(((double *)variable->data)[30], 20, 0);
    Mat_VarFree(variable);
    Mat_Close(mat);
}
END_TEST

START_TEST(a_log_cut_at_any_byte_gives_every_whole_record)
{
    const char *path = scratch_path("cut.mf4");
    struct recorder *recorder = start(NAMES(path), 1, false, nullptr);
    recorder_drain(recorder);
    const off_t header_bytes = (off_t)recorder_status(recorder).written_bytes;
    play(recorder, 0, 35);
    finish(recorder);
    int64_t records = tally_of(path).all;
    ck_assert_int_eq(records, 35 + 4 + 2 + 2);
    /* A byte less costs one record at most, and the first cut does. */
    const off_t whole_bytes = size_of(path);
    for (off_t size = whole_bytes - 1; size >= 0; size -= size >= header_bytes ? 1 : 997) {
        ck_assert_int_eq(truncate(path, size), 0);
        const int64_t left = tally_of(path).all;
        ck_assert(size < header_bytes ? left == -1
                                      : left == records - 1 || (left == records && size < whole_bytes - 1));
        ck_assert(size != header_bytes || left == 0);
        records = left;
    }
}
END_TEST

START_TEST(a_real_time_log_never_overwrites_and_opens_all_or_none)
{
    const char *older = scratch_file("older.mf4", "precious");
    const char *other = scratch_path("other.mf4");
    ck_assert_ptr_null(start(NAMES(other, older), 1, true, nullptr));
    assert_contains(load.problem.text, "never overwrites");
    ck_assert_str_eq(read_file(older), "precious");
    ck_assert_int_eq(size_of(other), -1);
    ck_assert_ptr_null(start(NAMES(scratch_path("live.csv")), 1, true, nullptr));
    assert_contains(load.problem.text, ".mf4");
}
END_TEST

START_TEST(segments_and_cases_start_with_a_snapshot)
{
    const char *stem = scratch_path(formatted("turn%d", _i));
    struct recorder *recorder = start(NAMES(formatted("%s.mf4", stem)), 2, _i, "rotate_time: 1 s");
    play(recorder, 0, 899);
    recorder_begin_case(recorder, formatted("%s-case.mf4", stem));
    play(recorder, 899, 1099);
    recorder_end_case(recorder);
    play(recorder, 1099, 1500);
    ck_assert(recorder_close_case(recorder, "{}", &load.problem));
    const struct tally of_case = tally_of(formatted("%s-case.mf4", stem));
    ck_assert(of_case.header.first_tick == 900 && of_case.last_row == 1099 && of_case.of[RECORD_NOTE] == 1);
    finish(recorder);
    ck_assert_int_eq(tally_of(formatted("%s.mf4", stem)).of[RECORD_ROW], 1000);
    const struct tally second = tally_of(formatted("%s_0002.mf4", stem));
    ck_assert(second.of[RECORD_ROW] == 500 && second.header.first_tick == 1000);
    const double *state_before = (const double *)second.header.snapshot.bytes;
    ck_assert(state_before && state_before[0] == value_at(999, 0) && state_before[1] == value_at(999, 1));
    ck_assert_str_eq(second.header.changes.bytes, "set x 1");
}
END_TEST

START_TEST(a_budget_stops_the_log_and_deletes_nothing)
{
    struct recorder *recorder =
        start(NAMES(scratch_path("stop.mf4")), 125, false, "{rotate_size: 1.5 MB, budget: 4 MB}");
    play(recorder, 0, 6000);
    ck_assert(recorder_status(recorder).stopped && recorder_status(recorder).lost_records > 1500);
    assert_contains(news_of(recorder), "log.budget");
    finish(recorder);
    assert_within_share((double)size_of(scratch_path("stop.mf4")), 1.5e6, 0.03);
    ck_assert_int_eq(tally_of(scratch_path("stop_0003.mf4")).gaps, 1);
    ck_assert_int_eq(size_of(scratch_path("stop_0004.mf4")), -1);
}
END_TEST

START_TEST(a_budget_deletes_the_oldest_segments_when_asked)
{
    struct recorder *recorder =
        start(NAMES(scratch_path("loop.mf4")), 125, false, "{budget: 4 MB, when_full: delete_oldest}");
    play(recorder, 0, 6000);
    ck_assert_uint_eq(recorder_status(recorder).lost_records, 0);
    finish(recorder);
    ck_assert(size_of(scratch_path("loop.mf4")) < 0 && size_of(scratch_path("loop_0003.mf4")) < 0);
    ck_assert_int_gt(size_of(scratch_path("loop_0004.mf4")), 0);
    ck_assert_int_eq(tally_of(scratch_path("loop_0007.mf4")).last_row, 5999);
}
END_TEST

START_TEST(logging_stops_when_too_little_is_left)
{
    const char *path = scratch_path("left.mf4");
    struct recorder *recorder = start(NAMES(path), 1, true, "keep_free: 1000000 TB");
    recorder_drain(recorder);
    play(recorder, 0, 10);
    recorder_drain(recorder);
    ck_assert(recorder_status(recorder).stopped && recorder_status(recorder).lost_records >= 10);
    assert_contains(news_of(recorder), "nearly full");
    finish(recorder);
    ck_assert_int_eq(tally_of(path).gaps, 1);
}
END_TEST

/* Ticks without pauses outrun the writer, as a stalled disk would be outrun. */
/* tests/log/log.mk routes the log's writes through these, so that a test can stall the disk. */
static atomic_bool disk_is_stalled;

static void await_disk(void)
{
    while (disk_is_stalled)
        usleep(1000);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
struct io_uring;
int __real_io_uring_submit(struct io_uring *ring), __wrap_io_uring_submit(struct io_uring *ring);
typeof(pwritev2) __real_pwritev2, __wrap_pwritev2; // NOLINT(readability-redundant-parentheses)

int __wrap_io_uring_submit(struct io_uring *ring)
{
    await_disk();
    return __real_io_uring_submit(ring);
}

ssize_t __wrap_pwritev2(int fd, const struct iovec *parts, int count, off_t offset, int flags)
{
    await_disk();
    return __real_pwritev2(fd, parts, count, offset, flags);
}
// NOLINTEND(bugprone-reserved-identifier)

START_TEST(what_the_disk_cannot_take_is_counted_and_marked)
{
    const char *path = scratch_path("gap.mf4");
    struct recorder *recorder = start(NAMES(path), 50, true, nullptr);
    int64_t ticks = 0;
    disk_is_stalled = true;
    for (; !recorder_status(recorder).lost_records; ticks += 320)
        play(recorder, ticks, ticks + 320);
    disk_is_stalled = false;
    ck_assert_int_gt(ticks, 2000);
    recorder_drain(recorder);
    play(recorder, ticks, ticks + 320);
    ticks += 320;
    const int64_t lost = (int64_t)recorder_status(recorder).lost_records;
    finish(recorder);
    const struct tally tally = tally_of(path);
    ck_assert(tally.gaps >= 1 && tally.last_row == ticks - 1);
    ck_assert_int_eq(tally.all - tally.gaps + lost, ticks + ticks / 10 + ticks / LOG_HASH_TICKS + 2);
}
END_TEST

START_TEST(a_failed_write_is_told_and_leaves_a_readable_log)
{
    const char *path = scratch_path("full.mf4");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){500000, usual.rlim_max});
    struct recorder *recorder = start(NAMES(path), 125, true, nullptr);
    play(recorder, 0, 1000);
    recorder_drain(recorder);
    const struct recorder_status status = recorder_status(recorder);
    const char *news = news_of(recorder);
    const bool closed = recorder_close(recorder, "{}", &load.problem);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(!closed && status.stopped && status.lost_records);
    assert_contains(news, strerror(EFBIG));
    ck_assert_int_gt(tally_of(path).of[RECORD_ROW], 400);
}
END_TEST

START_TEST(without_io_uring_the_log_is_whole_and_says_so_once)
{
    struct sock_filter refuse[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    /* qemu-user has no seccomp, but no io_uring either. */
    ck_assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(refuse), refuse}) ==
                  0 ||
              (syscall(SYS_io_uring_setup, 0, nullptr) < 0 && errno == ENOSYS));
    struct recorder *recorder = start(NAMES(scratch_path("plain.mf4")), 125, true, "rotate_time: 1 s");
    play(recorder, 0, 1100);
    recorder_drain(recorder);
    const int refusal = syscall(SYS_io_uring_setup, 0, nullptr) < 0 ? errno : 0;
    ck_assert_str_eq(
        news_of(recorder),
        formatted("io_uring is refused here (%s), so the log thread uses plain writes\n", strerror(refusal)));
    finish(recorder);
    ck_assert_int_eq(tally_of(scratch_path("plain.mf4")).of[RECORD_ROW], 1000);
}
END_TEST

START_TEST(sigkill_leaves_what_was_recorded_200_ms_before)
{
    const char *path = scratch_path("killed.mf4");
    const pid_t child = fork();
    if (child == 0) {
        play(start(NAMES(path), 3, true, nullptr), 0, 100);
        sleep_until_ns(monotonic_ns() + 200 * NS_PER_MS);
        raise(SIGKILL);
    }
    waitpid(child, nullptr, 0);
    ck_assert_str_eq(formatted("%.8s", read_file(path)), "UnFinMF ");
    ck_assert_int_eq(tally_of(path).of[RECORD_ROW], 100);
    const struct outcome mended = VPLANT("export", path, scratch_path("mended.mf4"));
    assert_contains(mended.err, "unfinished");
    ck_assert_int_eq(tally_of(scratch_path("mended.mf4")).all, tally_of(path).all);
}
END_TEST

SUITE(recorder)
{
    tcase_add_loop_test(tests, a_log_gives_back_all_that_was_recorded, 0, 2);
    tcase_add_test(tests, every_format_is_the_same_written_directly_or_exported);
    tcase_add_test(tests, export_selects_signals_and_rows_and_loses_nothing_on_bad_input);
    tcase_add_test(tests, a_mat_log_holds_a_vector_for_each_signal);
    tcase_add_test(tests, a_log_cut_at_any_byte_gives_every_whole_record);
    tcase_add_test(tests, a_real_time_log_never_overwrites_and_opens_all_or_none);
    tcase_add_loop_test(tests, segments_and_cases_start_with_a_snapshot, 0, 2);
    tcase_add_test(tests, a_budget_stops_the_log_and_deletes_nothing);
    tcase_add_test(tests, a_budget_deletes_the_oldest_segments_when_asked);
    tcase_add_test(tests, logging_stops_when_too_little_is_left);
    tcase_add_test(tests, what_the_disk_cannot_take_is_counted_and_marked);
    tcase_add_test(tests, a_failed_write_is_told_and_leaves_a_readable_log);
    tcase_add_test(tests, without_io_uring_the_log_is_whole_and_says_so_once);
    tcase_add_test(tests, sigkill_leaves_what_was_recorded_200_ms_before);
}
