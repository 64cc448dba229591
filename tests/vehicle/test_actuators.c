/* Steering, brakes and driveline, against closed forms. */
#include "plant/signal/unit.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

#define GAINS "vehicle.front.brake_gain=20N*m/bar", "vehicle.rear.brake_gain=10N*m/bar"
static const char valves[] =
    "vehicle.brakes={pedal_pressure: 100 bar, valves: {inlet_rate: 1000 bar/s, outlet_rate: 1500 bar/s, "
    "pump: {rate: 400 bar/s, max_pressure: 150 bar}}}";
static const char engine[] =
    "vehicle.driveline={driven: rear, torque: [[0 rad/s, 100 N*m], [400 rad/s, 200 N*m]], gears: [3, 2, "
    "1], reverse: 2.5, final_drive: 4, efficiency: 0.9}";

static double bar_at(const struct car *car, enum wheel wheel)
{
    return car->state.brakes.pressure_pa[wheel] / 1e5;
}

START_TEST(ackermann_points_both_wheels_about_one_centre)
{
    struct car *car = CAR(PLANAR_CAR, "vehicle.steering.ackermann=1");
    car->in.steering_angle_rad = 16 * 0.5;
    car->in.front_steer_rad = 0.1;
    car->in.rear_steer_rad = -0.05;
    car_run(car, 1e-3);
    assert_near(2.7 / tan(car->state.wheel.steer_rad[WHEEL_FL]) + 0.8, 2.7 / tan(0.6), 1e-9);
    assert_near(2.7 / tan(car->state.wheel.steer_rad[WHEEL_FR]) - 0.8, 2.7 / tan(0.6), 1e-9);
    assert_near(car->state.wheel.steer_rad[WHEEL_RR], -0.05, 0);
}
END_TEST

START_TEST(the_hand_wheel_has_lag_rate_limit_and_lock)
{
    struct car *car =
        CAR(PLANAR_CAR, "vehicle.steering={ratio: 16, lag: 50 ms, rate_limit: 4 rad/s, max_angle: 0.5 rad}");
    car->in.steering_angle_rad = 0.1;
    car_run(car, 0.05);
    assert_near(car->state.steering.angle_rad, 0.1 * (1 - exp(-1)), 1e-9);
    car->in.steering_angle_rad = 20;
    car_run(car, 1);
    assert_near(car->state.steering.angle_rad, 0.1 * (1 - exp(-1)) + 4, 1e-9);
    car_run(car, 3);
    assert_near(car->state.wheel.steer_rad[WHEEL_FL], 0.5, 1e-9);
}
END_TEST

START_TEST(a_column_sticks_then_turns_until_the_tires_balance_it)
{
    struct car *car = CAR(PLANAR_CAR, "start.speed=15m/s",
                          "vehicle.steering={ratio: 16, caster_trail: 40 mm, arm: 0.125 m, column: {inertia: "
                          "0.05 kg*m^2, damping: 2 N*m*s/rad, friction: 0.5 N*m}}");
    car->in.steering_torque_nm = 0.4;
    car_run(car, 1);
    assert_near(car->state.steering.angle_rad, 0, 0);
    car->in.steering_torque_nm = 1.5;
    car->in.assist_torque_nm = 3;
    car_run(car, 5);
    const double front_n = lanes_sum(FRONT_WHEELS * car->state.tire.fy_n);
    assert_within_share(front_n * 0.04 / 16, 4.0, 0.02);
    assert_within_share(car->state.steering.rack_force_n, front_n * 0.04 / 0.125, 1e-9);
}
END_TEST

START_TEST(a_torsion_bar_reads_what_assistance_leaves_to_the_driver)
{
    struct car *car = CAR(PLANAR_CAR, "start.speed=15m/s",
                          "vehicle.steering={ratio: 16, caster_trail: 40 mm, column: {inertia: 0.05 kg*m^2, "
                          "damping: 1 N*m*s/rad, torsion_bar: 120 N*m/rad}}");
    car->in.steering_angle_rad = 0.5;
    car->in.assist_torque_nm = 2;
    car_run(car, 3);
    const double torque_nm = car->state.sensor.readings[BANK_OTHER][LANE_STEERING_TORQUE];
    assert_within_share(torque_nm + 2, lanes_sum(FRONT_WHEELS * car->state.tire.fy_n) * 0.04 / 16, 0.001);
    assert_within_share(16 * car->state.wheel.steer_rad[WHEEL_FL], 0.5 - torque_nm / 120, 0.001);
}
END_TEST

START_TEST(parking_torque_resists_steering_until_the_car_rolls)
{
    struct car *car = CAR(PLANAR_CAR, "vehicle.steering.parking_torque=640N*m", "road.friction=0.5");
    car->in.steering_angle_rad = 3;
    car_run(car, 5);
    assert_near(car->state.steering.torque_nm, 0.5 * 640 / 16, 1e-9);
    car->in.steering_angle_rad = 1;
    car_run(car, 1e-3);
    assert_near(car->state.steering.torque_nm, -0.5 * 640 / 16, 1e-9);
    car->in.drive_torque_nm = lanes_all(100);
    car_run(car, 3);
    assert_near(car->state.steering.torque_nm, 0, 1e-3);
}
END_TEST

START_TEST(pressure_follows_the_greater_demand_after_delay_and_lag)
{
    struct car *car =
        CAR(PLANAR_CAR, GAINS, "vehicle.brakes={pedal_pressure: 100 bar, delay: 20 ms, lag: 40 ms}");
    car->in.brake_pedal = 0.2;
    car->in.brake_pressure_pa = (lanes){50e5, 10e5, 0, 0};
    car->in.brake_torque_nm[WHEEL_RR] = 900;
    car_run(car, 0.02);
    assert_near(bar_at(car, WHEEL_FL), 0, 0);
    car_run(car, 0.04);
    const double share = 1 - exp(-1);
    const lanes want_nm = {20 * 50 * share, 20 * 20 * share, 10 * 20 * share, 900};
    assert_near(lanes_sum(lanes_abs(car->state.wheel.brake_torque_nm - want_nm)), 0, 1e-6);
    assert_near(car->state.brakes.master_pa, 20e5 * share, 1e-3);
}
END_TEST

START_TEST(pressure_keeps_its_rate_limit)
{
    struct car *car = CAR(PLANAR_CAR, GAINS, "vehicle.brakes={rate_limit: 500 bar/s}");
    car->in.brake_pressure_pa = lanes_all(100e5);
    car_run(car, 0.1);
    assert_near(bar_at(car, WHEEL_RL), 50, 1e-9);
}
END_TEST

/* With a flow of k root(drop), the root of the drop falls by k/2 a second. */
START_TEST(valves_pass_flow_by_the_root_of_the_drop)
{
    struct car *car = CAR(PLANAR_CAR, GAINS, valves);
    car->in.brake_pedal = 1;
    car->in.inlet_valve = (lanes){0, 0.5, 1, 0};
    car_run(car, 0.1);
    assert_near(bar_at(car, WHEEL_FL), 100 - pow(10 - 50 * 0.1, 2), 0.3);
    assert_near(bar_at(car, WHEEL_FR), 100 - pow(10 - 25 * 0.1, 2), 0.3);
    assert_near(bar_at(car, WHEEL_RL), 0, 0);
    car_run(car, 1);
    car->in.inlet_valve = lanes_all(1);
    car->in.outlet_valve = (lanes){1, 0.3, 0, 0};
    car_run(car, 0.05);
    assert_near(bar_at(car, WHEEL_FL), pow(10 - 75 * 0.05, 2), 0.3);
    assert_near(bar_at(car, WHEEL_FR), pow(10 - 0.3 * 75 * 0.05, 2), 0.3);
    assert_near(bar_at(car, WHEEL_RR), 100, 1e-6);
    car->in.brake_pedal = 0;
    car_run(car, 0.5);
    assert_near(bar_at(car, WHEEL_RR), 0, 1e-6);
}
END_TEST

START_TEST(the_pump_builds_only_behind_a_shut_isolation_valve)
{
    struct car *car = CAR(PLANAR_CAR, GAINS, valves);
    car->in.pump = 1;
    car->in.isolation_valve[0] = 0.6;
    car->in.inlet_valve[WHEEL_RR] = 1;
    car_run(car, 0.1);
    const double before_bar = bar_at(car, WHEEL_FL);
    car_run(car, 0.05);
    assert_within_share(bar_at(car, WHEEL_FL) - before_bar, 0.05 * 400 / 1.25,
                        0.01); /* the line takes a fifth */
    car_run(car, 1);
    assert_near(bar_at(car, WHEEL_FL), 0.6 * 150, 1e-6);
    assert_near(bar_at(car, WHEEL_FR) + bar_at(car, WHEEL_RL) + bar_at(car, WHEEL_RR), 0, 0);
    car->in.isolation_valve[0] = 0;
    car_run(car, 0.5);
    assert_near(bar_at(car, WHEEL_FL), 0, 1e-6);
}
END_TEST

START_TEST(circuits_fail_and_valves_stick)
{
    for (int by_axle = 0; by_axle < 2; by_axle++) {
        struct car *car =
            CAR(PLANAR_CAR, GAINS, valves, by_axle ? "vehicle.brakes.circuits=front_rear" : nullptr);
        car->in.brake_pedal = car->in.circuit_failed[1] = car->in.pump = car->in.isolation_valve[1] = 1;
        car->in.inlet_stuck[WHEEL_FL] = car->in.outlet_stuck[WHEEL_FL] = 1;
        car->in.inlet_valve[WHEEL_FL] = car->in.outlet_valve[WHEEL_FL] = 1;
        car_run(car, 1);
        const lanes want_pa = by_axle ? (lanes){100e5, 100e5, 0, 0} : (lanes){100e5, 0, 0, 100e5};
        assert_near(lanes_sum(lanes_abs(car->state.brakes.pressure_pa - want_pa)), 0, 1);
    }
}
END_TEST

START_TEST(the_driveline_passes_mapped_torque_through_the_gear)
{
    const double gears[] = {2, -1, 0, 9}, ratios[] = {8, -10, 0, 4};
    for (size_t i = 0; i < COUNT_OF(gears); i++) {
        struct car *car = CAR(PLANAR_CAR, engine);
        car->in.gear = gears[i];
        car->in.throttle = 0.5;
        car_run(car, 3);
        const double engine_radps = ratios[i] * car->state.wheel.spin_radps[WHEEL_RL],
                     torque_nm = 0.5 * (100 + engine_radps / 4);
        assert_near(car->state.engine.speed_radps, engine_radps, 0.1);
        assert_near(car->state.body.ax_mps2, torque_nm * ratios[i] * 0.9 / 0.3 / (1500 + 4 / 0.09), 0.003);
        assert_near(car->state.wheel.drive_torque_nm[WHEEL_FL], 0, 0);
    }
}
END_TEST

START_TEST(an_open_differential_spins_the_slippery_wheel_until_the_torque_is_limited)
{
    struct car *car = CAR(PLANAR_CAR, engine, "road.friction={left: 0.1, right: 1}",
                          "vehicle.driveline.max_speed=600rad/s");
    car->in.throttle = 1;
    car_run(car, 2);
    ck_assert(car->state.wheel.spin_radps[WHEEL_RL] > 80 && car->state.tire.slip_ratio[WHEEL_RR] < 0.01);
    assert_near(car->state.engine.speed_radps, 585, 15);
    car->in.torque_limit_nm = 5;
    car_run(car, 4);
    assert_near(car->state.engine.torque_nm, 5, 1e-9);
    ck_assert(car->state.tire.slip_ratio[WHEEL_RL] < 0.01 && car->state.engine.demand_nm > 100);
}
END_TEST

START_TEST(an_automatic_shifts_up_and_down)
{
    struct car *car = CAR(PLANAR_CAR, engine, "vehicle.driveline.shift_speed=400rad/s",
                          "vehicle.driveline.drag_torque=30N*m", "start.speed=12m/s");
    assert_near(car->state.engine.gear, 2, 0);
    assert_near(car->state.engine.torque_nm, -30, 1e-9);
    car->in.throttle = 1;
    car_run(car, 3);
    assert_near(car->state.engine.gear, 3, 0);
    car->in.throttle = 0;
    car_run(car, 120);
    assert_near(car->state.engine.gear, 1, 0);
    assert_near(car->state.body.vx_mps, 0, 1e-3);
}
END_TEST

SUITE(actuators)
{
    tcase_add_test(tests, ackermann_points_both_wheels_about_one_centre);
    tcase_add_test(tests, the_hand_wheel_has_lag_rate_limit_and_lock);
    tcase_add_test(tests, a_column_sticks_then_turns_until_the_tires_balance_it);
    tcase_add_test(tests, a_torsion_bar_reads_what_assistance_leaves_to_the_driver);
    tcase_add_test(tests, parking_torque_resists_steering_until_the_car_rolls);
    tcase_add_test(tests, pressure_follows_the_greater_demand_after_delay_and_lag);
    tcase_add_test(tests, pressure_keeps_its_rate_limit);
    tcase_add_test(tests, valves_pass_flow_by_the_root_of_the_drop);
    tcase_add_test(tests, the_pump_builds_only_behind_a_shut_isolation_valve);
    tcase_add_test(tests, circuits_fail_and_valves_stick);
    tcase_add_test(tests, the_driveline_passes_mapped_torque_through_the_gear);
    tcase_add_test(tests, an_open_differential_spins_the_slippery_wheel_until_the_torque_is_limited);
    tcase_add_test(tests, an_automatic_shifts_up_and_down);
}
