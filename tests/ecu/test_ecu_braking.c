/* ABS, traction control and emergency braking, in closed loop over frames. */
#include "tests/support/closed_loop.h"

/* A tire's greatest force by the Magic Formula, from PDX1, PDX2 and FNOMIN of passenger.tir. */
#define PEAK(wheel) \
    "road." wheel ".friction * tire." wheel ".fz * (1.10 - 0.09 * (tire." wheel ".fz / 4000 N - 1))"
#define ALL_PEAKS PEAK("fl") " + " PEAK("fr") " + " PEAK("rl") " + " PEAK("rr")
#define WINDOW "from: body.speed < 80 km/h, until: body.speed < 15 km/h"

static struct simulation stop(const char *car, const char *road, const char *override)
{
    return drive_with_ecu(
        formatted("%sroad: %s\n%s", car, road,
                  "start: {speed: 100 km/h}\nduration: 60 s\nuntil: body.speed < 0.1 m/s\ndriver: {path: "
                  "straight}\n"
                  "events: [{name: braking, at: 0.5 s, set: {input.brake_pedal: 1}, over: 0.1 s}]\n"
                  "measures:\n"
                  "  distance: {change: body.distance, from: event.braking}\n"
                  "  used: {mean: -(tire.fl.fx + tire.fr.fx + tire.rl.fx + tire.rr.fx), " WINDOW "}\n"
                  "  available: {mean: " ALL_PEAKS ", " WINDOW "}\n"
                  "  slowest: {min: 'min(wheel.fl.spin, wheel.rr.spin)', " WINDOW "}\n"
                  "  friction: {mean: " ECU_SAYS "Friction, " WINDOW "}\n"
                  "  swerve: {peak: driver.path_error}\n"
                  "  steering: {peak: steering.angle, unit: deg}\n" STAYS_IN_CONTROL),
        override);
}

static const double frictions[] = {1, 0.8, 0.5, 0.3, 0.1};

START_TEST(abs_uses_the_road_and_beats_locked_wheels)
{
    const char *road = formatted("{friction: %g}", frictions[_i]);
    const struct simulation with = stop(SEDAN, road, nullptr), locked = stop(SEDAN, road, "ecu.abs=false");
    ck_assert_double_gt(measured(&with, "used") / measured(&with, "available"), 0.85);
    ck_assert_double_gt(measured(&with, "slowest"), 0);
    ck_assert_double_eq(measured(&locked, "slowest"), 0);
    ck_assert_double_lt(measured(&with, "distance"), 0.9 * measured(&locked, "distance"));
    assert_near(measured(&with, "friction"), frictions[_i], 0.15);
}

static const char *const hard_roads[] = {"{friction: 0.3, grade: -15 %}", "{friction: 0.5, grade: 15 %}",
                                         "{roughness: {class: C}}"};

START_TEST(abs_copes_with_slopes_and_roughness)
{
    const struct simulation with = stop(SEDAN, hard_roads[_i], nullptr);
    ck_assert_double_gt(measured(&with, "used") / measured(&with, "available"), 0.8);
}

START_TEST(the_driver_holds_the_lane_on_split_friction)
{
    const char *car = _i / 2 ? SUV : SEDAN;
    const struct simulation split = stop(
        car, _i % 2 ? "{friction: {left: 1, right: 0.2}}" : "{friction: {left: 0.2, right: 1}}", nullptr);
    const struct simulation low = stop(car, "{friction: 0.2}", nullptr);
    ck_assert_double_lt(measured(&split, "swerve"), 0.5);
    ck_assert_double_lt(measured(&split, "steering"), 120);
    ck_assert_double_lt(measured(&split, "distance"), 0.75 * measured(&low, "distance"));
}

START_TEST(ordinary_driving_is_left_alone)
{
    drive_with_ecu(
        formatted("%s%s", _i ? SUV : SEDAN,
                  "duration: 34 s\nroad: {roughness: {class: A}}\n"
                  "driver: {speed: [[1 s, 0], [12 s, 70 km/h], [20 s, 70 km/h], [32 s, 0]], path: {radius: "
                  "110 m}}\n"
                  "checks:\n"
                  "  - never: " ECU_SAYS "AbsActive or " ECU_SAYS "EscActive or " ECU_SAYS "TractionActive\n"
                  "  - never: input.pump > 0 or input.*.inlet_valve > 0 or input.torque_limit < 1000 N*m\n"
                  "  - {always: " ECU_SAYS "Mode == Normal, from: 50 ms}\n"
                  "  - always: abs(" ECU_SAYS "Speed - body.vx) < 0.5 m/s\n"),
        nullptr);
}

static const struct {
    const char *setting;
    int gear;
} launches[] = {{SEDAN "road: {friction: 0.3}", 1},
                {SEDAN "road: {friction: 0.1}", 1},
                {SEDAN "road: {friction: {left: 1, right: 0.1}}", 1},
                {SUV "road: {friction: 0.15}", 1},
                {SEDAN "road: {friction: 0.2}", -1}};

START_TEST(traction_control_gains_speed)
{
    const char *scenario = formatted(
        "%s\nduration: 8 s\nevents: [{at: 0.5 s, set: {input.throttle: 1, input.gear: %d}}]\n%s",
        launches[_i].setting, launches[_i].gear,
        "measures:\n  speed: {final: body.speed}\n"
        "  spin: {mean: 'max(sensor.fl.wheel_speed, sensor.fr.wheel_speed) - body.speed', from: 2 s}\n");
    const struct simulation with = drive_with_ecu(formatted("%s" STAYS_IN_CONTROL, scenario), nullptr);
    const struct simulation without = drive_with_ecu(scenario, "ecu.traction=false");
    ck_assert_double_gt(measured(&with, "speed"), 1.2 * measured(&without, "speed"));
    ck_assert_double_lt(measured(&with, "spin"), 3);
    ck_assert_double_gt(measured(&without, "spin"), 5);
}

static const struct {
    int speed_kph, range_m, lead_kph;
    const char *events;
} approaches[] = {{50, 60, 0, "[]"},
                  {120, 150, 0, "[]"},
                  {80, 60, 20, "[]"},
                  {50, 12, 50, "[{at: 1 s, set: {lead.speed: 0}, over: 2.3 s}]"}};

START_TEST(emergency_braking_starts_at_its_time_and_avoids_the_crash)
{
    const char *scenario = formatted(
        SEDAN
        "start: {speed: %d km/h}\ndriver: {speed: %d km/h}\nlead: {range: %d m, speed: %d km/h}\nevents: %s\n"
        "duration: 20 s\nmeasures:\n  gap: {min: lead.range}\n"
        "  left: {final: 'lead.range / max(body.vx - lead.speed, 1 mm/s)', until: " ECU_SAYS "AebActive}\n",
        approaches[_i].speed_kph, approaches[_i].speed_kph, approaches[_i].range_m, approaches[_i].lead_kph,
        approaches[_i].events);
    const struct simulation with = drive_with_ecu(scenario, nullptr),
                            without = drive_with_ecu(scenario, "ecu.aeb=false");
    assert_near(measured(&with, "left"), 2.45, 0.1);
    ck_assert_double_gt(measured(&with, "gap"), 1);
    ck_assert_double_lt(measured(&without, "gap"), 0);
}

SUITE(ecu_braking)
{
    tcase_add_loop_test(tests, abs_uses_the_road_and_beats_locked_wheels, 0, COUNT_OF(frictions));
    tcase_add_loop_test(tests, abs_copes_with_slopes_and_roughness, 0, COUNT_OF(hard_roads));
    tcase_add_loop_test(tests, the_driver_holds_the_lane_on_split_friction, 0, 4);
    tcase_add_loop_test(tests, ordinary_driving_is_left_alone, 0, 2);
    tcase_add_loop_test(tests, traction_control_gains_speed, 0, COUNT_OF(launches));
    tcase_add_loop_test(tests, emergency_braking_starts_at_its_time_and_avoids_the_crash, 0,
                        COUNT_OF(approaches));
}
