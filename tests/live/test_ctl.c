#include "io/control/client.h"
#include "tests/support/live.h"
#include "tests/support/wire.h"

#include <sys/socket.h>
#include <unistd.h>

#define NO_BUS "--set", "can={}"
#define CTL(verb, ...) VPLANT("ctl", verb, "--plant", scratch_path("control.sock"), __VA_ARGS__)

static void stop(pid_t plant, int status)
{
    assert_status(CTL("stop", "--json"), 0);
    ck_assert_int_eq(live_wait(plant), status);
}

/* The bench's one message, from a datagram that was sent after this call began. */
static const uint8_t *next_motion(const struct live_peer *peer)
{
    enum { HEADERS = 10 };
    static uint8_t datagram[1500];
    live_value("body.vx");
    while (recv(peer->socket, datagram, sizeof datagram, MSG_DONTWAIT) > 0)
        continue;
    ck_assert(recv(peer->socket, datagram, sizeof datagram, 0) >= HEADERS + 8);
    return datagram + HEADERS;
}

START_TEST(overrides_and_faults_reach_the_bus_until_released)
{
    const struct live_peer peer = live_peer_open();
    const pid_t plant = LIVE_START("--set", peer.override);
    assert_contains(CTL("status", "--").out, "chassis.Brake: never heard");
    assert_status(CTL("set", "input.fl.brake_torque=0.05kN*m", "can.chassis.Motion.Ignition=2"), 0);
    live_peer_send(&peer, 16, 20);
    while (live_value("can.chassis.Brake.Torque") != 20)
        continue;
    ck_assert_str_eq(CTL("get", "input.fl.brake_torque").out, "input.fl.brake_torque = 50 N*m\n");
    ck_assert_int_eq(next_motion(&peer)[4], 2);
    assert_contains(CTL("watch", "--").out, "input.fl.brake_torque = 50 N*m");
    assert_status(CTL("release", "input.fl.brake_torque"), 0);
    ck_assert(live_value("input.fl.brake_torque") == 20);

    assert_status(CTL("fault", "sensor.fr.wheel_speed", "stuck", "1m/s"), 0);
    ck_assert_int_eq(next_motion(&peer)[0], 100);
    assert_status(CTL("fault", "sensor.fr.wheel_speed", "none"), 0);
    ck_assert(live_value("sensor.fr.wheel_speed") > 10);
    stop(plant, 0);
}
END_TEST

START_TEST(a_parameter_is_swapped_in_and_released)
{
    const pid_t plant = LIVE_START(NO_BUS, "--set", "vehicle.mass=1600kg");
    assert_status(CTL("set", "vehicle.mass=2000kg"), 0);
    ck_assert(live_value("vehicle.mass") == 2000);
    assert_contains(CTL("status", "--").out, "vehicle.mass = 2000kg");
    assert_status(CTL("set", "road.friction=0.25"), 0);
    assert_contains(CTL("get", "road.friction").out, "road.friction.left = 0.25");
    assert_status(CTL("release", "--"), 0);
    ck_assert(live_value("vehicle.mass") == 1600);
    const struct outcome refused = CTL("set", "vehicle.mass=3");
    ck_assert_str_eq(refused.err, "vehicle.mass: 3 has no unit; write it like \"3 kg\"\n");
    stop(plant, 0);
}
END_TEST

START_TEST(a_wrong_request_is_explained_and_changes_nothing)
{
    const pid_t plant = LIVE_START(NO_BUS, "--set", "checks=[{always: body.vx > 0}]");
    const char *const cases[][3] = {
        {"get", "body.vxx", "did you mean"},  {"set", "input.steering_angle=30", "input.steering_angle"},
        {"set", "body.vx=1m/s", "no input"},  {"set", "input.throttle=0/0", "input.throttle"},
        {"set", "vehicle.mass=-1kg", "mass"}, {"set", "input.throttle", "NAME=VALUE"},
        {"fault", "sensor.yaw_rate", "kind"}, {"play", "nosuch.yaml", "nosuch.yaml"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = CTL(cases[i][0], cases[i][1]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][2]);
    }
    ck_assert(!live_ask("{'command': 'release', 'names': ['input.throttle']}") &&
              !live_ask("{'command': 7}"));
    ck_assert(!live_ask("{'command': 'get', 'names': [1]}") && !live_ask("{'command': 'get'}"));
    stop(plant, 0);
    assert_contains(CTL("status", "--").err, "no plant answers");
}
END_TEST

START_TEST(an_override_makes_a_judged_run_invalid)
{
    const pid_t plant = LIVE_START(NO_BUS, "--set", "checks=[{always: body.vx > 0}]");
    assert_status(CTL("set", "input.steering_angle=1deg"), 0);
    stop(plant, 3);
}
END_TEST

START_TEST(play_gives_the_verdict_and_a_log)
{
    const pid_t plant = LIVE_START(NO_BUS, "--service", "--set", "start.speed=0");
    const char *scenario =
        scratch_file("case.yaml", "duration: 0.1 s\nchecks: [{always: body.vx > 5 m/s}]\n");
    assert_status(CTL("play", scenario, "--log", "../case.mf4"), 2);
    const struct outcome outcome = CTL("play", scenario, "--log", "case.mf4");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "body.vx > 5 m/s");
    assert_contains(outcome.out, "case.mf4");
    assert_contains(CTL("status", "--").out, "last case  fail");

    assert_status(CTL("play", scenario, "--no-wait", "--set", "duration=1000 s"), 0);
    assert_contains(CTL("play", scenario).err, "a case is playing");
    assert_status(CTL("reset", "--"), 0);
    assert_contains(CTL("status", "--").out, "last case  invalid");
    stop(plant, 0);
    assert_status(VPLANT("export", scratch_path("case.mf4"), scratch_path("case.csv")), 0);
}
END_TEST

START_TEST(the_stream_is_json_with_a_time_stamp)
{
    const pid_t plant = LIVE_START(NO_BUS);
    uint16_t port;
    const int plotter = loopback_socket("127.0.0.1", &port);
    const pid_t stream = fork();
    if (stream == 0) {
        execl(built_path("vplant"), "vplant", "ctl", "stream", "--plant", scratch_path("control.sock"),
              "--port", formatted("%d", port), "body.x", nullptr);
        _exit(127);
    }
    for (int i = 0; i < 3; i++) {
        char datagram[256];
        ssize_t size;
        while ((size = recv(plotter, datagram, sizeof datagram, 0)) <= 0)
            continue;
        json_t *sample = json_loadb(datagram, (size_t)size, 0, nullptr);
        assert_within_share(json_number_value(json_object_get(sample, "body.x")),
                            20 * json_number_value(json_object_get(sample, "timestamp")), 0.05);
        json_decref(sample);
    }
    stop(plant, 0);
    ck_assert_int_eq(live_wait(stream), 0);
}
END_TEST

START_TEST(parameters_that_need_each_other_are_released_together)
{
    const pid_t plant = LIVE_START(NO_BUS, "--set", "vehicle=vplant:vehicles/sedan.yaml");
    assert_status(CTL("set", "vehicle.mass=3000kg", "vehicle.front.suspension.unsprung_mass=350kg"), 0);
    assert_status(CTL("release", "vehicle.mass"), 2);
    assert_status(CTL("release", "--"), 0);
    ck_assert(live_value("vehicle.front.suspension.unsprung_mass") < 100);
    stop(plant, 0);
}
END_TEST

SUITE(ctl)
{
    tcase_add_test(tests, overrides_and_faults_reach_the_bus_until_released);
    tcase_add_test(tests, a_parameter_is_swapped_in_and_released);
    tcase_add_test(tests, a_wrong_request_is_explained_and_changes_nothing);
    tcase_add_test(tests, an_override_makes_a_judged_run_invalid);
    tcase_add_test(tests, play_gives_the_verdict_and_a_log);
    tcase_add_test(tests, the_stream_is_json_with_a_time_stamp);
    tcase_add_test(tests, parameters_that_need_each_other_are_released_together);
}
