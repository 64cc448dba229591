/* A whole real-time run, from the loop to the frames and the verdict, on a clock that only the test moves. */
#include "io/live/session.h"
#include "tests/support/drill.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { TICKS = 201, STALLED_SLEEP = 100, READ_NS = 2000, COUNTER_BYTE = 6 };

static const struct drill {
    int64_t stall_us;
    int late_ticks, stalls, frames;
    enum verdict verdict;
} drills[] = {
    {500, 0, 0, TICKS, VERDICT_PASS},
    {3000, 3, 0, TICKS - 3, VERDICT_PASS},
    {50000, 1, 1, TICKS, VERDICT_INVALID},
    {5000000, 1, 1, TICKS, VERDICT_INVALID},
};

struct host {
    int64_t now_ns, sleeps, stall_ns;
};

static int64_t read_time(void *context)
{
    return ((struct host *)context)->now_ns += READ_NS;
}

static void oversleep_once(void *context, int64_t time_ns)
{
    struct host *host = context;
    const bool stalls = ++host->sleeps == STALLED_SLEEP;
    host->now_ns = time_ns + (stalls ? rt_loop_margin_limit_ns(NS_PER_MS) + host->stall_ns : 0);
}

static json_t *run_through(const struct drill *drill, struct load *load, enum verdict *verdict)
{
    const char *const *overrides =
        NAMES(live_peer_open().override, "duration=0.2 s", "realtime.max_lateness=10 ms");
    struct run *run = run_load(load, &(struct run_request){LIVE_BENCH, overrides});
    struct session *session = run ? session_open(run, false) : nullptr;
    ck_assert_msg(session, "%s", load->problem.text);
    struct host host = {.stall_ns = drill->stall_us * NS_PER_US};
    const struct rt_clock clock = {read_time, oversleep_once, &host};
    session->supervisor->task.loop.clock = &clock;
    const struct log_request log = {
        .paths = NAMES(scratch_path("run.mf4")), .real_time = true, .tick_cpu = -1};
    ck_assert_msg(run_open_log(run, &log) && session_start(session), "%s", load->problem.text);
    return run_finish(run, session_close(session), verdict);
}

START_TEST(a_stall_gives_its_counts_and_its_verdict_and_no_burst)
{
    const struct drill *drill = &drills[_i];
    struct load load = {};
    enum verdict verdict;
    const int usual_error = dup(STDERR_FILENO), said = open(scratch_file("said", ""), O_WRONLY);
    ck_assert(usual_error >= 0 && said >= 0);
    dup2(said, STDERR_FILENO);
    json_t *summary = run_through(drill, &load, &verdict);
    dup2(usual_error, STDERR_FILENO);
    const char *warning = formatted("the loop stalled for %.1f ms", (double)drill->stall_us / 1e3);
    ck_assert_int_eq(strstr(read_file(scratch_path("said")), warning) != nullptr, drill->stalls);
    ck_assert_int_eq(verdict, drill->verdict);
    ck_assert_int_eq(json_integer_value(json_at(summary, "timing.ticks")), TICKS);
    ck_assert_int_eq(json_integer_value(json_at(summary, "timing.late_ticks")), drill->late_ticks);
    ck_assert_int_eq(json_integer_value(json_at(summary, "timing.stalls")), drill->stalls);
    ck_assert_uint_eq(json_array_size(json_at(summary, "reasons")), (size_t)drill->stalls);

    struct log_reader *reader = log_open(&load, scratch_path("run.mf4"));
    int frames = 0, marks = 0;
    struct timed_frame last = {};
    for (struct log_record record; log_next(reader, &record);) {
        marks += record.kind == RECORD_NOTE && record.note_kind == NOTE_BENCH;
        if (record.kind != RECORD_FRAME)
            continue;
        if (frames++) {
            ck_assert(record.frame->time_ns - last.time_ns > NS_PER_MS / 3);
            ck_assert(record.frame->frame.data[COUNTER_BYTE] == last.frame.data[COUNTER_BYTE] + 1);
        }
        last = *record.frame;
    }
    ck_assert_int_eq(frames, drill->frames);
    ck_assert_int_eq(marks, drill->stalls);
    log_close(reader);
    json_decref(summary);
    load_free(&load);
}
END_TEST

START_TEST(a_second_plant_on_the_bus_is_refused_and_disturbs_nothing)
{
    const struct live_peer peer = live_peer_open();
    const pid_t plant = LIVE_START("--set", peer.override);
    const struct outcome second = VPLANT("run", LIVE_BENCH, "--set", peer.override, "--socket",
                                         scratch_path("second.sock"), "--log", scratch_path("second.mf4"));
    assert_status(second, 2);
    assert_contains(second.err, formatted("%d", peer.plant_port));
    ck_assert_uint_eq(count_files("second*"), 0);
    live_peer_send(&peer, 16, 700);
    while (live_value("input.fl.brake_torque") != 700)
        continue;
    ck_assert(live_ask("{'command': 'stop'}"));
    ck_assert_int_eq(live_wait(plant), 0);
}
END_TEST

SUITE(stalls)
{
    tcase_add_loop_test(tests, a_stall_gives_its_counts_and_its_verdict_and_no_burst, 0, COUNT_OF(drills));
    tcase_add_test(tests, a_second_plant_on_the_bus_is_refused_and_disturbs_nothing);
}
