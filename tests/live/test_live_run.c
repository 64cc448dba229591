#include "io/config/load.h"
#include "tests/support/live.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_BUS "--set", "can={}"
#define RUN_BRIEFLY(...) \
    VPLANT("run", LIVE_BENCH, "--socket", scratch_path("brief.sock"), "--set", "duration=50 ms", __VA_ARGS__)

START_TEST(a_signal_ends_the_run_with_log_and_summary)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    signal(SIGHUP, SIG_DFL);
    for (size_t i = 0; i < 3; i++) {
        const pid_t plant = LIVE_START(NO_BUS);
        kill(plant, signals[i]);
        ck_assert_int_eq(live_wait(plant), 0);
        ck_assert_uint_eq(count_files("bench-20??????T??????Z*.mf4"), i + 1);
    }
    const json_t *summary = live_summary();
    ck_assert_str_eq(json_string_value(json_at(summary, "verdict")), "pass");
    ck_assert(json_number_value(json_at(summary, "timing.tick_us.max")) > 0);
    ck_assert(json_is_number(json_at(summary, "timing.release_jitter_us.p999")));
    ck_assert(json_integer_value(json_at(summary, "timing.release_jitter_us.histogram.0.1")) > 0);
    ck_assert_uint_eq(count_files("*.sock"), 0);
}
END_TEST

START_TEST(a_run_stopped_before_its_duration_is_invalid)
{
    const pid_t plant = LIVE_START(NO_BUS, "--set", "duration=1000 s");
    kill(plant, SIGTERM);
    ck_assert_int_eq(live_wait(plant), 3);
}
END_TEST

static void stall(pid_t plant, unsigned duration_us)
{
    kill(plant, SIGSTOP);
    waitpid(plant, nullptr, WUNTRACED);
    usleep(duration_us);
    kill(plant, SIGCONT);
    live_value("body.vx");
    live_value("body.vx");
}

START_TEST(a_long_stall_is_invalid_and_a_short_one_sends_no_burst)
{
    const struct live_peer peer = live_peer_open();
    const pid_t plant = LIVE_START("--log", "a.mf4", "--set", peer.override, "--set",
                                   _i ? "realtime.max_lateness=100 ms" : "step=1 ms");
    live_peer_send(&peer, 16, 700);
    while (live_value("input.fl.brake_torque") != 700)
        continue;
    stall(plant, 200000);
    usleep(20000);
    kill(plant, SIGTERM);
    ck_assert_int_eq(live_wait(plant), _i ? 3 : 0);

    const json_t *summary = live_summary();
    const json_int_t steps = json_integer_value(json_at(summary, "steps"));
    if (_i) {
        assert_contains(json_string_value(json_at(summary, "reasons.0")), "stalled");
        assert_contains(read_file(scratch_path("said")), "the loop stalled for");
        struct load load = {};
        struct source log;
        ck_assert(load_file(&load, scratch_path("a.mf4"), &log));
        ck_assert(memmem(log.bytes, log.size, "us before this tick", strlen("us before this tick")));
        load_free(&load);
    } else {
        ck_assert_int_ge(json_integer_value(json_at(summary, "timing.late_ticks")), 198);
        ck_assert_int_le(json_integer_value(json_at(summary, "buses.0.sent")), steps - 195);
    }
}
END_TEST

START_TEST(missing_rights_are_said_or_refused)
{
    live_drop_rights();
    struct outcome outcome = RUN_BRIEFLY(NO_BUS, "--log", scratch_path("a.mf4"));
    assert_status(outcome, 0);
    assert_contains(outcome.err, "going on without full real time: this user may not use SCHED_FIFO");

    outcome = RUN_BRIEFLY(NO_BUS, "--log", scratch_path("b.mf4"), "--set", "realtime.required=true");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "limits.d");
    ck_assert_uint_eq(count_files("b.mf4") + count_files("*.sock"), 0);
    assert_status(
        VPLANT("doctor", LIVE_BENCH, NO_BUS, "--set", "realtime.required=true", "--duration", "10ms"), 1);
}
END_TEST

START_TEST(a_bad_start_gets_one_line_and_leaves_nothing)
{
    const char *const cases[][2] = {
        {"can.chassis.interface=nosuchcan7", "nosuchcan7"},
        {"realtime.cpu=1000", "CPU 1000"},
    };
    const struct outcome outcome = RUN_BRIEFLY("--set", cases[_i][0], "--log", scratch_path("a.mf4"),
                                               "--summary", scratch_path("a.json"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, cases[_i][1]);
    ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
    ck_assert_uint_eq(count_files("*"), 0);
}
END_TEST

START_TEST(a_second_plant_gets_neither_the_socket_nor_the_log)
{
    const pid_t plant = LIVE_START(NO_BUS, "--log", "first.mf4");
    struct outcome second =
        RUN_BRIEFLY(NO_BUS, "--socket", scratch_path("control.sock"), "--log", scratch_path("b.mf4"));
    assert_status(second, 2);
    assert_contains(second.err, "another plant is running");
    second = RUN_BRIEFLY(NO_BUS, "--log", scratch_path("first.mf4"));
    assert_status(second, 2);
    assert_contains(second.err, "first.mf4");
    ck_assert(live_ask("{'command': 'stop'}"));
    ck_assert_int_eq(live_wait(plant), 0);
}
END_TEST

START_TEST(a_blocked_standard_error_stops_nothing)
{
    const char *path = scratch_path("pipe");
    ck_assert(mkfifo(path, 0600) == 0);
    const int pipe = open(path, O_RDWR | O_NONBLOCK);
    while (write(pipe, "full", 4) > 0)
        continue;
    const pid_t plant =
        live_start(path, (const char *const[]){NO_BUS, "--set", "realtime.max_lateness=10 ms", nullptr});
    stall(plant, 30000);
    kill(plant, SIGTERM);
    ck_assert_int_eq(live_wait(plant), 3);
    assert_contains(json_string_value(json_at(live_summary(), "reasons.0")), "stalled");
}
END_TEST

static const char *next_notice(int socket)
{
    char text[64];
    ck_assert(poll(&(struct pollfd){socket, POLLIN, 0}, 1, 30000) == 1);
    return formatted("%.*s", (int)recv(socket, text, sizeof text, 0), text);
}

START_TEST(a_service_notifies_and_stays_up_faulted_until_reset)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", scratch_path("notify"));
    const int manager = socket(AF_UNIX, SOCK_DGRAM, 0);
    ck_assert(manager >= 0 && bind(manager, (struct sockaddr *)&address, sizeof address) == 0);
    setenv("NOTIFY_SOCKET", address.sun_path, 1);
    setenv("WATCHDOG_USEC", "8000000", 1);
    unsetenv("WATCHDOG_PID");
    mkdir(scratch_path("logs"), 0700);
    setenv("LOGS_DIRECTORY", scratch_path("logs"), 1);

    const pid_t plant = LIVE_START(NO_BUS, "--service", "--set", "duration=0.3 s");
    ck_assert_str_eq(next_notice(manager), "READY=1");
    ck_assert_str_eq(next_notice(manager), "WATCHDOG=1");
    live_await_state("ended");
    const double end_m = live_value("body.x");
    assert_within_share(end_m, 6.0, 0.02);
    usleep(10000);
    ck_assert(live_value("body.x") == end_m);
    ck_assert(live_ask("{'command': 'set', 'name': 'road.grade', 'value': '-50 %'}") &&
              live_ask("{'command': 'reset'}"));
    live_await_state("ended");
    assert_within_share(live_value("body.x"), end_m + 9.81 * sin(atan(0.5)) * 0.3 * 0.3 / 2, 0.005);
    kill(plant, SIGTERM);
    ck_assert_int_eq(live_wait(plant), 0);
    ck_assert_uint_eq(count_files("logs/bench-*.mf4"), 1);
}
END_TEST

START_TEST(doctor_runs_the_loop_and_judges_the_interfaces)
{
    struct outcome outcome = VPLANT("doctor", LIVE_BENCH, "--set", live_peer_open().override, "--duration",
                                    "0.1s", "--summary", scratch_path("summary.json"));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "no other node sends our ids");
    ck_assert_int_eq(json_integer_value(json_at(live_summary(), "timing.ticks")), 100);

    outcome = VPLANT("doctor", LIVE_BENCH, "--set", "can.chassis.interface=nosuchcan7", "--duration", "10ms");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "FAULT bus");
    assert_status(VPLANT("doctor", "--duration", "5"), 2);
}
END_TEST

SUITE(live_run)
{
    tcase_add_test(tests, a_signal_ends_the_run_with_log_and_summary);
    tcase_add_test(tests, a_run_stopped_before_its_duration_is_invalid);
    tcase_add_loop_test(tests, a_long_stall_is_invalid_and_a_short_one_sends_no_burst, 0, 2);
    tcase_add_test(tests, missing_rights_are_said_or_refused);
    tcase_add_loop_test(tests, a_bad_start_gets_one_line_and_leaves_nothing, 0, 2);
    tcase_add_test(tests, a_second_plant_gets_neither_the_socket_nor_the_log);
    tcase_add_test(tests, a_blocked_standard_error_stops_nothing);
    tcase_add_test(tests, a_service_notifies_and_stays_up_faulted_until_reset);
    tcase_add_test(tests, doctor_runs_the_loop_and_judges_the_interfaces);
}
