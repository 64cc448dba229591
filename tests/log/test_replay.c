#include "io/log/reader.h"
#include "io/log/writing/log_file.h"
#include "plant/base/random.h"
#include "rt/clock.h"
#include "tests/support/live.h"

#include <string.h>
#include <unistd.h>

static struct load load;

static const char *record(const char *name, const char *setting)
{
    const char *path = scratch_path(name);
    assert_status(VPLANT("sim", "tests/log/bench.yaml", "--can-in", "tests/log/brake.log", "--log", path,
                         "--signals", "body.vx", "--every", "100ms", "--set", setting),
                  0);
    return path;
}

/* A copy with another header, and with the frame that is consumed at `spoilt_tick` changed. */
static const char *forge(const char *path, void (*change)(struct log_header *), int64_t spoilt_tick)
{
    struct log_reader *reader = log_open(&load, path);
    struct log_header header = *log_header_of(reader);
    if (change)
        change(&header);
    const char *forged = formatted("%s.forged.mf4", path);
    struct log_file *file = log_file_open(forged, LOG_FILE_REPLACE, &header, nullptr, &load.problem);
    for (struct log_record record; log_next(reader, &record); log_file_write(file, &record))
        if (record.kind == RECORD_FRAME && !record.frame->sent && record.tick == spoilt_tick)
            ((struct timed_frame *)record.frame)->frame.data[0] ^= 1;
    ck_assert(log_file_close(file, &load.problem));
    log_close(reader);
    return forged;
}

static void check_replay(const char *path, int status, const char *words)
{
    const struct outcome outcome = VPLANT("replay", path);
    assert_status(outcome, status);
    assert_contains(status == 2 ? outcome.err : outcome.out, words);
}

START_TEST(a_replay_needs_only_the_log_and_recovers_what_was_not_logged)
{
    const char *full = scratch_path("full.csv");
    assert_status(VPLANT("sim", "tests/log/bench.yaml", "--can-in", "tests/log/brake.log", "--log", full,
                         "--set", "road.friction=0.8"),
                  0);
    const char *log = record("alone.mf4", "road.friction=0.8");
    ck_assert_int_eq(chdir("/"), 0);
    const struct outcome outcome = VPLANT("replay", log, "--log", scratch_path("recovered.csv"));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "identical: 3001 ticks");
    ck_assert(strcmp(read_file(full), read_file(scratch_path("recovered.csv"))) == 0);
}
END_TEST

static void change_model(struct log_header *header)
{
    header->model = "another";
}

START_TEST(the_first_tick_that_differs_is_named_between_logged_rows)
{
    const char *log = record("differs.mf4", "duration=1s");
    check_replay(forge(log, nullptr, 501), 1, "different from tick 501 (0.501 s) on\nat 0.6 s, body.vx is");
    check_replay(forge(log, change_model, 501), 3, "not comparable");
    check_replay(forge(log, change_model, -1), 0, "identical");
}
END_TEST

START_TEST(what_if_equals_a_run_with_that_change_and_the_same_frames)
{
    const struct outcome outcome =
        VPLANT("replay", record("dry.mf4", "duration=3s"), "--set", "road.friction=0.3", "--log",
               scratch_path("if.csv"), "--signals", "body.vx", "--every", "100ms");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "commands stay as recorded");
    ck_assert_str_eq(read_file(scratch_path("if.csv")), read_file(record("wet.csv", "road.friction=0.3")));
    assert_contains(VPLANT("replay", scratch_path("dry.mf4"), "--set", "step=0.5ms").err, "needs the step");
}
END_TEST

START_TEST(each_segment_replays_alone)
{
    check_replay(record("turns.mf4", "log.rotate_time=1s"), 0, "1000 ticks, from 0 s to 0.999 s");
    check_replay(scratch_path("turns_0003.mf4"), 0, "1000 ticks, from 2 s to 2.999 s");
    assert_status(VPLANT("replay", scratch_path("turns_0002.mf4"), "--log", scratch_path("again.mf4")), 0);
    check_replay(scratch_path("again.mf4"), 0, "1000 ticks, from 1 s to 1.999 s");
    /* The new log's second segment would take the input's name. */
    assert_status(VPLANT("replay", scratch_path("turns_0002.mf4"), "--log", scratch_path("turns.mf4")), 0);
    check_replay(scratch_path("turns_0002.mf4"), 0, "1000 ticks, from 1 s to 1.999 s");
}
END_TEST

START_TEST(a_closed_loop_with_the_reference_ecu_replays_without_it)
{
    const char *log = scratch_path("loop.mf4");
    assert_status(VPLANT("sim", "configs/demo.yaml", "--log", log, "--signals", "main", "--every", "10ms"),
                  0);
    check_replay(log, 0, "identical");
}
END_TEST

static void name_a_file_on_disk(struct log_header *header)
{
    static const char arguments[] = "tests/log/bench.yaml\0vehicle=configs/vehicles/suv.yaml";
    header->arguments = (struct log_bytes){arguments, sizeof arguments};
}

static void spoil_snapshot(struct log_header *header)
{
    static uint64_t seed;
    char *bytes = (char *)header->snapshot.bytes;
    for (size_t i = sizeof(int64_t); i < header->snapshot.size; i++)
        if (random_bits(&seed) % 64 == 0)
            bytes[i] = (char)random_bits(&seed);
}

START_TEST(a_forged_log_neither_reads_the_disk_nor_crashes_the_command)
{
    const char *reaching = forge(record("forged.mf4", "log.rotate_time=1s"), name_a_file_on_disk, -1);
    check_replay(reaching, 2, "not among the files");
    assert_contains(VPLANT("replay", reaching, "--set", "road.friction=0.5").err, "not among the files");
    for (int i = 0; i < 10; i++) {
        const struct outcome replay =
            VPLANT("replay", forge(scratch_path("forged_0002.mf4"), spoil_snapshot, -1));
        ck_assert_msg(replay.status == 1 || replay.status == 2, "status %d: %.2000s", replay.status,
                      replay.err);
    }
}
END_TEST

START_TEST(a_real_time_run_with_live_changes_replays_in_every_segment)
{
    const struct live_peer peer = live_peer_open();
    const pid_t plant = LIVE_START("--set", peer.override, "--set", "log={rotate_time: 1 s, every: 50 ms}",
                                   "--log", "live.mf4");
    ck_assert_ptr_nonnull(live_ask("{'command': 'set', 'name': 'vehicle.mass', 'value': '1900 kg'}"));
    ck_assert_ptr_nonnull(live_ask("{'command': 'set', 'name': 'input.steering_angle', 'value': '20 deg'}"));
    for (uint16_t torque = 0; access(scratch_path("live_0002.mf4"), F_OK) != 0; torque++) {
        live_peer_send(&peer, 16, torque);
        sleep_until_ns(monotonic_ns() + 3 * NS_PER_MS);
    }
    ck_assert_ptr_nonnull(live_ask("{'command': 'set', 'name': 'road.friction', 'value': '0.4'}"));
    ck_assert(live_value("input.fl.brake_torque") > 0);
    live_ask("{'command': 'stop'}");
    live_wait(plant);
    check_replay(scratch_path("live.mf4"), 0, "identical: 1000 ticks");
    check_replay(scratch_path("live_0002.mf4"), 0, "identical");
}
END_TEST

START_TEST(the_log_of_a_played_case_replays_alone)
{
    const struct live_peer peer = live_peer_open();
    const pid_t plant = LIVE_START("--set", peer.override, "--log", "bench.mf4");
    live_peer_send(&peer, 16, 0);
    ck_assert_ptr_nonnull(
        live_ask("{'command': 'play', 'path': 'case.yaml', 'log': 'case.mf4', 'wait': true, 'files': "
                 "{'case.yaml': '{duration: 0.2 s, events: [{at: 0.1 s, set: {input.throttle: 0.5}}]}'}}"));
    check_replay(scratch_path("case.mf4"), 0, "identical: 201 ticks");
    live_ask("{'command': 'stop'}");
    live_wait(plant);
    check_replay(scratch_path("bench.mf4"), 0, "identical");
}
END_TEST

/* Written by version 0.1.0 from bench.yaml and brake.log. Never write it again: every version must read it.
 */
START_TEST(a_log_of_the_first_format_opens_whole)
{
    const char *log = "tests/log/format1.mf4";
    const struct outcome outcome = VPLANT("export", log, scratch_path("old.csv"), "--signals", "input.*");
    assert_status(outcome, 0);
    ck_assert_str_eq(outcome.err, "");
    ck_assert_str_eq(read_file(scratch_path("old.csv")),
                     "time,input.fl.brake_torque\n0,0\n0.25,0\n0.5,0\n0.75,300\n1,300\n");
    struct log_reader *reader = log_open(&load, log);
    int64_t counts[RECORD_HASHES + 1] = {};
    for (struct log_record record; log_next(reader, &record);)
        counts[record.kind]++;
    ck_assert(counts[RECORD_ROW] == 5 && counts[RECORD_FRAME] == 154 && counts[RECORD_NOTE] == 4 &&
              counts[RECORD_HASHES] == 32);
    ck_assert_uint_eq(log_header_of(reader)->source_count, 4);
    log_close(reader);
}
END_TEST

START_TEST(a_summary_of_many_megabytes_is_read_back)
{
    const char *run = scratch_file("many.yaml", "duration: 40 ms\nchecks:\n- &a {never: tire.*.fz > 0}\n");
    FILE *file = fopen(run, "a");
    ck_assert_ptr_nonnull(file);
    for (int i = 1; i < 10000; i++)
        fputs("- *a\n", file);
    fclose(file);
    assert_status(VPLANT("sim", run, "--log", scratch_path("many.mf4")), 1);
    const struct outcome outcome = VPLANT("replay", scratch_path("many.mf4"));
    assert_status(outcome, 0);
    ck_assert_str_eq(outcome.err, "");
}
END_TEST

SUITE(replay)
{
    tcase_add_test(tests, a_closed_loop_with_the_reference_ecu_replays_without_it);
    tcase_add_test(tests, a_log_of_the_first_format_opens_whole);
    tcase_add_test(tests, the_log_of_a_played_case_replays_alone);
    tcase_add_test(tests, a_replay_needs_only_the_log_and_recovers_what_was_not_logged);
    tcase_add_test(tests, the_first_tick_that_differs_is_named_between_logged_rows);
    tcase_add_test(tests, what_if_equals_a_run_with_that_change_and_the_same_frames);
    tcase_add_test(tests, each_segment_replays_alone);
    tcase_add_test(tests, a_forged_log_neither_reads_the_disk_nor_crashes_the_command);
    tcase_add_test(tests, a_real_time_run_with_live_changes_replays_in_every_segment);
    tcase_add_test(tests, a_summary_of_many_megabytes_is_read_back);
}
