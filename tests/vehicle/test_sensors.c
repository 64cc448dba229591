#include "plant/signal/unit.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

static double handling(const struct car *car, enum handling_lane lane)
{
    return car->state.sensor.readings[BANK_HANDLING][lane];
}

static double wheel_speed_mps(const struct car *car)
{
    return car->state.sensor.readings[BANK_WHEEL_SPEED][WHEEL_FL];
}

START_TEST(without_a_block_sensors_read_the_truth)
{
    struct car *car = CAR(PLANAR_CAR, "start.speed=-5m/s");
    car->in.steering_angle_rad = 2;
    car_run(car, 0.3);
    assert_near(handling(car, LANE_YAW_RATE), car->state.body.yaw_rate_radps, 0);
    assert_near(handling(car, LANE_AY), car->state.body.ay_mps2, 0);
    assert_near(handling(car, LANE_STEERING_ANGLE), 2, 0);
    assert_near(wheel_speed_mps(car), -0.3 * car->state.wheel.spin_radps[WHEEL_FL], 0);
    assert_near(car->state.sensor.wheel_direction[WHEEL_FL], -1, 0);
}
END_TEST

START_TEST(a_reading_is_late_biased_and_rounded)
{
    struct car *car = CAR(
        PLANAR_CAR, "vehicle.sensors.steering_angle={bias: 0.013 rad, resolution: 0.01 rad, latency: 7 ms}");
    car->in.steering_angle_rad = -0.5;
    car_run(car, 7e-3);
    assert_near(handling(car, LANE_STEERING_ANGLE), 0.01, 1e-12);
    car_run(car, 1e-3);
    assert_near(handling(car, LANE_STEERING_ANGLE), -0.49, 1e-12);
}
END_TEST

START_TEST(noise_is_white_of_its_size_and_follows_its_seed)
{
    const char *flaws = "vehicle.sensors={ax: {noise: 0.2 m/s^2}, ay: {noise: 0.2 m/s^2}}";
    struct car *car = CAR(PLANAR_CAR, flaws);
    assert_near(handling(CAR(PLANAR_CAR, flaws), LANE_AX), handling(car, LANE_AX), 0);
    ck_assert(handling(CAR(PLANAR_CAR, flaws, "vehicle.sensors.seed=2"), LANE_AX) != handling(car, LANE_AX));
    enum { COUNT = 40000 };
    lanes means = {};
    for (int i = 0; i < COUNT; i++) {
        const double before = handling(car, LANE_AX);
        car_run(car, 1e-3);
        means += handling(car, LANE_AX) * (lanes){1, handling(car, LANE_AX), before, handling(car, LANE_AY)} /
                 COUNT;
    }
    assert_near(means[0], 0, 0.004);
    assert_within_share(sqrt(means[1]), 0.2, 0.02);
    assert_near(fabs(means[2]) + fabs(means[3]), 0, 0.04 * 0.03);
    assert_near(handling(car, LANE_YAW_RATE), 0, 0);
}
END_TEST

START_TEST(a_toothed_sensor_times_and_counts_pulses)
{
    const double speeds_mps[] = {0.4, -3, 30, 90}, pitch_m = 2 * PI * 0.3 / 48;
    for (size_t i = 0; i < COUNT_OF(speeds_mps); i++) {
        struct car *car = CAR(PLANAR_CAR, "vehicle.sensors.wheel_speed={teeth: 48}",
                              formatted("start.speed=%gm/s", speeds_mps[i]));
        assert_near(wheel_speed_mps(car), fabs(speeds_mps[i]), 1e-9);
        car_run(car, 2);
        assert_near(wheel_speed_mps(car), fabs(speeds_mps[i]), 1e-9);
        assert_near(car->state.sensor.wheel_pulses[WHEEL_RR], fmod(2 * fabs(speeds_mps[i]) / pitch_m, 256),
                    1);
    }
}
END_TEST

START_TEST(a_locked_wheel_s_reading_decays_to_the_cutoff)
{
    struct car *car =
        CAR(PLANAR_CAR, "vehicle.sensors.wheel_speed={teeth: 48, cutoff: 0.2 m/s, noise: 0.001 m/s}",
            "start.speed=20m/s");
    car->in.brake_torque_nm = lanes_all(1e6);
    car_run(car, 0.1);
    assert_within_share(wheel_speed_mps(car), 2 * PI * 0.3 / 48 / 0.1, 0.03);
    car_run(car, 0.1);
    assert_near(wheel_speed_mps(car), 0, 0);
    assert_near(car->state.sensor.wheel_direction[WHEEL_FL], 0, 0);
}
END_TEST

START_TEST(the_inertial_sensor_feels_its_position)
{
    struct car *car = CAR(PLANAR_CAR, "start.speed=10m/s", "vehicle.sensors.position={x: 1 m, y: -0.5 m}");
    const struct body_state *body = &car->state.body;
    car->in.steering_angle_rad = 2;
    car_run(car, 0.05);
    const double before_radps = body->yaw_rate_radps;
    car_run(car, 1e-3);
    const double r = body->yaw_rate_radps, yaw_radps2 = (r - before_radps) / 1e-3;
    assert_near(handling(car, LANE_AX), body->ax_mps2 + 0.5 * yaw_radps2 - r * r, 1e-9);
    assert_near(handling(car, LANE_AY), body->ay_mps2 + yaw_radps2 + 0.5 * r * r, 1e-9);
}
END_TEST

START_TEST(a_rolled_body_s_accelerometer_sees_gravity)
{
    struct car *car = CAR(FULL_CAR, "start.speed=20m/s");
    const struct body_state *body = &car->state.body;
    assert_near(car->state.sensor.readings[BANK_OTHER][LANE_AZ], GRAVITY_MPS2, 1e-9);
    car->in.steering_angle_rad = 0.5;
    car_run(car, 4);
    assert_near(handling(car, LANE_AY),
                body->ay_mps2 * cos(body->roll_rad) + GRAVITY_MPS2 * sin(body->roll_rad), 1e-3);
}
END_TEST

SUITE(sensors)
{
    tcase_add_test(tests, without_a_block_sensors_read_the_truth);
    tcase_add_test(tests, a_reading_is_late_biased_and_rounded);
    tcase_add_test(tests, noise_is_white_of_its_size_and_follows_its_seed);
    tcase_add_test(tests, a_toothed_sensor_times_and_counts_pulses);
    tcase_add_test(tests, a_locked_wheel_s_reading_decays_to_the_cutoff);
    tcase_add_test(tests, the_inertial_sensor_feels_its_position);
    tcase_add_test(tests, a_rolled_body_s_accelerometer_sees_gravity);
}
