/* The ECU as a node: its files, its command line, and a host that runs it unevenly. */
#include "ecu/ecu.h"
#include "io/offline/offline.h"
#include "plant/base/random.h"
#include "tests/support/closed_loop.h"

#define VPLANT_ECU(...) run_program("vplant-ecu", NAMES(__VA_ARGS__))

struct uneven_host {
    struct ecu *ecu;
    uint64_t seed;
    int64_t asleep_ticks;
    double jitter_ticks;
};

/* Late by a few ticks again and again, and by 25 twice a second. */
static bool act_unevenly(void *context, int64_t now_ns)
{
    struct uneven_host *host = context;
    if (host->asleep_ticks-- > 0)
        return true;
    ecu_tick(host->ecu, now_ns);
    const bool stalls = host->jitter_ticks > 0 && now_ns / ECU_TICK_NS % 500 > 490;
    host->asleep_ticks = stalls ? 25 : (int64_t)(host->jitter_ticks * fabs(random_noise(&host->seed)));
    return true;
}

static double stopping_distance_m(const char *friction, double jitter_ticks)
{
    struct load load = {};
    const struct run_request request = {"configs/demo.yaml", NAMES(friction, "duration=20s")};
    struct run *run = run_load(&load, &request);
    ck_assert_msg(run, "%s", load.problem.text);
    struct offline offline = offline_new(run);
    struct uneven_host host = {.ecu = ecu_load(&load, nullptr, nullptr), .jitter_ticks = jitter_ticks};
    struct network *network = ecu_network(host.ecu);
    network_attach(network, 0, sim_bus_attach(offline.buses[0], network_link_config(network, 0)));
    offline_add_peer(&offline, (struct peer){act_unevenly, &host});
    offline_run(&offline, INT64_MAX - 1);
    enum verdict verdict;
    const struct simulation simulation = {.summary = run_finish(run, nullptr, &verdict)};
    const double distance_m = measured(&simulation, "distance");
    ck_assert_int_eq(verdict, VERDICT_PASS);
    json_decref(simulation.summary);
    load_free(&load);
    return distance_m;
}

START_TEST(jitter_and_stalls_cost_little_distance)
{
    const char *friction = _i ? "road.friction=0.3" : "road.friction=1";
    const double even_m = stopping_distance_m(friction, 0);
    assert_within_share(stopping_distance_m(friction, 3), even_m, 0.05);
}

START_TEST(other_steps_and_tires_serve_too)
{
    assert_status(VPLANT("sim", "configs/demo.yaml", "--set", "step=2ms"), 0);
    assert_status(VPLANT("sim", "configs/demo.yaml", "--set", "step=0.5ms"), 0);
    assert_status(VPLANT("sim", "configs/demo.yaml", "--set", "ecu.tire=vplant:tires/passenger.tir"), 0);
}

static const char *const mistakes[][2] = {
    {"ecu.trction=false", "did you mean \"traction\""},
    {"ecu.car.mass=1500", "has no unit"},
    {"ecu=true", "{} for the defaults"},
    {"abs=false", "unknown key \"abs\""},
    {"ecu.tire=none.tir", "none.tir"},
};

START_TEST(both_programs_explain_a_wrong_setting)
{
    const struct outcome checked = VPLANT("check", "configs/demo.yaml", "--set", mistakes[_i][0]);
    assert_status(checked, 2);
    assert_contains(checked.err, mistakes[_i][1]);
    const struct outcome served =
        VPLANT_ECU("configs/demo.yaml", "--interface", "nosuchcan", "--set", mistakes[_i][0]);
    assert_status(served, 2);
    assert_contains(served.err, mistakes[_i][1]);
}

START_TEST(a_wrong_bus_is_explained)
{
    assert_contains(VPLANT("sim", scratch_file("none.yaml", "ecu: {}\nduration: 1 s")).err, "needs a bus");
    assert_contains(VPLANT("sim", "configs/demo.yaml", "--set", "can=vplant:bus/by-wire.yaml").err,
                    "needs BrakePressures (0x0A0)");
    /* Refused before anything is opened. */
    assert_contains(
        VPLANT_ECU("configs/demo.yaml", "--set", "can.chassis.interface=udp:20000:0.0.0.0:20001").err,
        "--interface udp:20001:PLANT_HOST:20000");
}

START_TEST(the_by_wire_section_drives_any_car)
{
    const char *frames = scratch_file("in.log", "(0.00) vcan0 100#6400C8002C019001\n(0.01) vcan0 101#38FF\n"
                                                "(0.02) vcan0 102#9CFF000000003200\n");
    const struct simulation simulation =
        simulate("can: vplant:bus/by-wire.yaml\nduration: 50 ms", NAMES("--can-in", frames));
    assert_near(logged_at(&simulation, "input.fl.brake_torque", 0.05), 100, 0);
    assert_near(logged_at(&simulation, "input.rr.brake_torque", 0.05), 400, 0);
    assert_near(logged_at(&simulation, "input.steering_angle", 0.05), -20 * M_PI / 180, 1e-9);
    assert_near(logged_at(&simulation, "input.fl.drive_torque", 0.05), -100, 0);
    assert_near(logged_at(&simulation, "input.rr.drive_torque", 0.05), 50, 0);
}

SUITE(ecu_node)
{
    tcase_add_loop_test(tests, jitter_and_stalls_cost_little_distance, 0, 2);
    tcase_add_test(tests, other_steps_and_tires_serve_too);
    tcase_add_loop_test(tests, both_programs_explain_a_wrong_setting, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_wrong_bus_is_explained);
    tcase_add_test(tests, the_by_wire_section_drives_any_car);
}
