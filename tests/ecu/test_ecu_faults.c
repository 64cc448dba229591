/* The ECU falls back on each kind of fault, says why, and recovers; and only then. */
#include "plant/base/random.h"
#include "tests/support/closed_loop.h"

#define UNPOWERED \
    "input.pump == 0 and input.*.inlet_valve == 0 and input.*.outlet_valve == 0 and input.torque_limit > " \
    "1000 N*m"

/* clang-format off */
static const struct {
    const char *fault, *cause, *source;
    int within_ms;
} faults[] = {
    {"can.chassis.WheelSpeeds, kind: drop", "Timeout", "WheelSpeeds", 70},
    {"can.chassis.Inertial, kind: delay, amount: 80 ms", "Timeout", "Inertial", 70},
    {"can.chassis.WheelSpeeds, kind: freeze", "Counter", "WheelSpeeds", 40},
    {"can.chassis.Driver, kind: counter_frozen", "Counter", "Driver", 40},
    {"can.chassis.BrakePressures, kind: counter_jump", "Counter", "BrakePressures", 40},
    {"can.chassis.Driveline, kind: checksum", "Checksum", "Driveline", 70},
    {"can.chassis.Inertial, kind: length, amount: 4", "Length", "Inertial", 40},
    {"can.chassis.Inertial.YawRate, kind: invalid", "Invalid", "Inertial", 40},
    {"can.chassis.WheelSpeeds.SpeedRR, kind: invalid", "Invalid", "WheelSpeeds", 40},
    {"sensor.fl.wheel_speed, kind: stuck, amount: 0 m/s", "Implausible", "WheelSpeeds", 300},
    {"sensor.rl.wheel_speed, kind: gain, amount: 1.2", "Implausible", "WheelSpeeds", 300},
    {"sensor.rr.wheel_speed, kind: noise, amount: 1 m/s", "Implausible", "WheelSpeeds", 600},
    {"sensor.yaw_rate, kind: offset, amount: -5 deg/s", "Implausible", "Inertial", 300},
    {"sensor.yaw_rate, kind: drift, amount: 10 deg/s^2", "Implausible", "Inertial", 700},
    {"sensor.yaw_rate, kind: noise, amount: 5 deg/s", "Implausible", "Inertial", 400},
    {"sensor.ax, kind: offset, amount: 6 m/s^2", "Implausible", "Inertial", 700},
    {"sensor.ay, kind: offset, amount: 4 m/s^2", "Implausible", "Inertial", 1200},
    {"sensor.steering_angle, kind: offset, amount: 60 deg", "Implausible", "Driver", 700},
    {"sensor.steering_angle, kind: noise, amount: 10 deg", "Implausible", "Driver", 400},
    {"sensor.fl.brake_pressure, kind: offset, amount: 40 bar", "Implausible", "BrakePressures", 700},
};
/* clang-format on */

START_TEST(each_fault_brings_a_fallback_and_its_end_a_recovery)
{
    const struct simulation simulation = drive_with_ecu(
        formatted(SEDAN "start: {speed: 80 km/h}\ndriver: {speed: 80 km/h, path: straight}\nduration: 4.5 s\n"
                        "events: [{name: fault, at: 1 s, fault: {target: %s, for: 2 s}}]\n"
                        "measures: {took: {time_to: " ECU_SAYS
                        "Mode == Fallback, from: event.fault, unit: ms}}\n"
                        "checks:\n"
                        "  - {always: " ECU_SAYS "Mode == Normal, from: 50 ms, until: event.fault}\n"
                        "  - {eventually: " ECU_SAYS "Fault == %s and " ECU_SAYS
                        "FaultSource == %s, within: %d ms of event.fault}\n"
                        "  - always: " ECU_SAYS "Mode != Fallback or (" UNPOWERED ")\n"
                        "  - always: abs(driver.path_error) < 0.3 m\n"
                        "  - finally: " ECU_SAYS "Mode == Normal\n",
                  faults[_i].fault, faults[_i].cause, faults[_i].source, faults[_i].within_ms),
        nullptr);
    ck_assert_double_le(measured(&simulation, "took"), faults[_i].within_ms);
}

START_TEST(a_fallback_in_mid_stop_leaves_ordinary_brakes)
{
    drive_with_ecu(SEDAN "start: {speed: 100 km/h}\nduration: 6 s\nevents:\n"
                         "  - {at: 0.2 s, set: {input.brake_pedal: 1}}\n"
                         "  - {at: 1 s, fault: {target: can.chassis.WheelSpeeds, kind: drop}}\n"
                         "checks:\n"
                         "  - {always: " ECU_SAYS "AbsActive, from: 0.5 s, until: 1 s}\n"
                         "  - {always: " UNPOWERED ", from: 1.07 s}\n"
                         "  - {always: wheel.*.brake_pressure > 150 bar, from: 1.4 s}\n"
                         "  - finally: body.speed < 0.1 m/s\n",
                   nullptr);
}

START_TEST(a_failed_yaw_sensor_is_not_trusted_again_while_braking_hides_it)
{
    drive_with_ecu(SEDAN "start: {speed: 120 km/h}\nduration: 4 s\nevents:\n"
                         "  - {at: 0.5 s, fault: {target: sensor.yaw_rate, kind: offset, amount: 20 deg/s}}\n"
                         "  - {at: 1.5 s, set: {input.brake_pedal: 0.2}}\n"
                         "checks: [{always: " ECU_SAYS "Mode == Fallback, from: 0.8 s}]",
                   nullptr);
}

START_TEST(a_radar_fault_takes_only_emergency_braking)
{
    drive_with_ecu(SEDAN "start: {speed: 100 km/h}\nduration: 2 s\nlead: {range: 90 m, speed: 0}\nevents:\n"
                         "  - {at: 0.2 s, fault: {target: can.chassis.Radar, kind: checksum}}\n"
                         "  - {at: 1.5 s, set: {input.brake_pedal: 1}}\n"
                         "checks:\n"
                         "  - {always: " ECU_SAYS "Mode == Degraded, from: 0.3 s}\n"
                         "  - never: " ECU_SAYS "AebActive\n"
                         "  - finally: " ECU_SAYS "AbsActive\n",
                   nullptr);
}

START_TEST(a_silent_bus_is_a_car_switched_off)
{
    drive_with_ecu(SEDAN "start: {speed: 50 km/h}\nduration: 2.5 s\n"
                         "events: [{at: 1 s, set: {can.chassis.enabled: 0}, for: 1 s}]\n"
                         "checks:\n"
                         "  - {always: " ECU_SAYS "Mode == Fallback, from: 1.08 s, until: 1.35 s}\n"
                         "  - {always: " ECU_SAYS "Mode == Standby, from: 1.5 s, until: 2 s}\n"
                         "  - {always: " ECU_SAYS "Mode == Normal, from: 2.05 s}\n",
                   nullptr);
}

START_TEST(two_bad_frames_are_forgiven)
{
    drive_with_ecu(
        SEDAN "start: {speed: 100 km/h}\nduration: 3 s\nevents:\n"
              "  - {at: 0.2 s, set: {input.brake_pedal: 1}}\n"
              "  - {at: 0.5 s, fault: {target: can.chassis.WheelSpeeds, kind: checksum, frames: 2}}\n"
              "  - {at: 1.5 s, fault: {target: can.chassis.WheelSpeeds, kind: drop, frames: 2}}\n"
              "checks: [{never: " ECU_SAYS "Mode == Fallback}, {always: wheel.*.spin > 0, until: 2.5 s}]",
        nullptr);
}

static const char *const roads[] = {"friction: 1", "friction: 0.5, bank: 8 %", "friction: 0.15",
                                    "friction: {left: 1, right: 0.2}", "roughness: {class: C}, grade: -10 %"};

/* Seeded jerks of hand wheel and pedals, far beyond the tires' grip. */
START_TEST(wild_driving_is_no_fault)
{
    uint64_t seed = (uint64_t)_i;
    const char *events = "";
    for (int i = 1; i < 12; i++) {
        const double pedals = random_noise(&seed), steering_deg = 100 * random_noise(&seed);
        events =
            formatted("%s  - {at: %d s, set: {input.steering_angle: %.0f deg}, over: 0.4 s}\n"
                      "  - {at: %d.5 s, set: {input.brake_pedal: %d, input.throttle: %d}, over: 0.1 s}\n",
                      events, i, steering_deg, i, pedals < -0.8, pedals > 0);
    }
    drive_with_ecu(
        formatted("%sroad: {%s}\nstart: {speed: 110 km/h}\nduration: 13 s\nevents:\n%s" STAYS_IN_CONTROL,
                  _i % 2 ? SUV : SEDAN, roads[(size_t)_i % COUNT_OF(roads)], events),
        nullptr);
}

SUITE(ecu_faults)
{
    tcase_add_loop_test(tests, each_fault_brings_a_fallback_and_its_end_a_recovery, 0, COUNT_OF(faults));
    tcase_add_test(tests, a_fallback_in_mid_stop_leaves_ordinary_brakes);
    tcase_add_test(tests, a_failed_yaw_sensor_is_not_trusted_again_while_braking_hides_it);
    tcase_add_test(tests, a_radar_fault_takes_only_emergency_braking);
    tcase_add_test(tests, a_silent_bus_is_a_car_switched_off);
    tcase_add_test(tests, two_bad_frames_are_forgiven);
    tcase_add_loop_test(tests, wild_driving_is_no_fault, 0, 20);
}
