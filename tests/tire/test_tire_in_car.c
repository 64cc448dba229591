/* Standstill, locking, slopes, reversing and spinning, with every tire in both vehicles. */
#include "tests/support/car.h"
#include "tests/support/support.h"
#include "tests/support/tires.h"

constexpr double STEP_S = 1e-3;

static struct car *car_on(int index, const char *more)
{
    const char *tire = test_tires[index % TEST_TIRE_COUNT];
    return CAR(formatted("%s%s", index < TEST_TIRE_COUNT ? PLANAR_CAR : FULL_CAR, more),
               formatted("vehicle.front.tire=%s", tire), formatted("vehicle.rear.tire=%s", tire));
}

static double greatest(lanes values)
{
    return fmax(fmax(fabs(values[0]), fabs(values[1])), fmax(fabs(values[2]), fabs(values[3])));
}

static void assert_at_rest(struct car *car)
{
    const struct body_state before = car->state.body;
    car_run(car, 2);
    assert_near(car->state.body.x_m, before.x_m, 1e-4);
    assert_near(car->state.body.y_m, before.y_m, 1e-4);
    assert_near(car->state.body.yaw_rad, before.yaw_rad, 1e-4);
    assert_near(greatest(car->state.wheel.spin_radps), 0, car->in.brake_torque_nm[0] > 0 ? 0 : 1e-12);
}

START_TEST(a_free_car_at_rest_stays_there)
{
    struct car *car = car_on(_i, "");
    car->in.steering_angle_rad = 3;
    assert_at_rest(car);
    assert_near(greatest(car->state.tire.fx_n) + greatest(car->state.tire.fy_n) +
                    greatest(car->state.tire.mz_nm),
                0, 1e-6);
}
END_TEST

START_TEST(gentle_braking_ends_without_chatter)
{
    struct car *car = car_on(_i, "start: {speed: 8 m/s}");
    car->in.brake_torque_nm = lanes_all(300);
    car_run(car, 0.7);
    double worst_n = 0;
    for (int step = 0; step < 5000 && car->state.body.vx_mps > 0.2; step++) {
        const lanes before = car->state.tire.fx_n;
        car_run(car, STEP_S);
        worst_n = fmax(worst_n, greatest(car->state.tire.fx_n - before));
    }
    assert_near(worst_n, 0, 10);
    car_run(car, 5);
    assert_at_rest(car);
}
END_TEST

START_TEST(locked_wheels_stand_still_and_slide)
{
    struct car *car = car_on(_i, "start: {speed: 20 m/s}");
    car->in.brake_torque_nm = lanes_all(6000);
    car_run(car, 1);
    assert_near(greatest(car->state.wheel.spin_radps), 0, 0);
    struct tire_point point = rolling_at(car->state.tire.fz_n[WHEEL_RL], -1, 0);
    point.vx_mps = car->state.body.vx_mps;
    const double sliding_n = tire_at(tire_alone(test_tires[_i % TEST_TIRE_COUNT]), point).fx_n;
    assert_within_share(car->state.tire.fx_n[WHEEL_RL], sliding_n, 0.02);
    car_run(car, 8);
    assert_at_rest(car);
}
END_TEST

START_TEST(a_parked_car_holds_a_slope)
{
    struct car *car = car_on(_i, "road: {grade: 30 %}");
    car->in.brake_torque_nm = lanes_all(3000);
    car_run(car, 6);
    assert_near(car->state.body.x_m, 0, 0.05);
    assert_at_rest(car);
    const double held_share = lanes_sum(car->state.tire.fx_n) / lanes_sum(car->state.tire.fz_n);
    assert_near(held_share, 0.3, 1e-3);
}
END_TEST

START_TEST(reversing_follows_the_steering)
{
    struct car *car = car_on(_i, "");
    car->in.drive_torque_nm = lanes_all(-150);
    car->in.steering_angle_rad = 0.5;
    car_run(car, 3.5);
    car->in.drive_torque_nm = lanes_all(0);
    car_run(car, 2);
    const struct body_state *body = &car->state.body;
    const double steer_rad =
        (car->state.wheel.steer_rad[WHEEL_FL] + car->state.wheel.steer_rad[WHEEL_FR]) / 2;
    assert_near(body->vx_mps, -4.2, 0.7);
    assert_within_share(body->yaw_rate_radps, body->vx_mps * tan(steer_rad) / 2.7, 0.05);
}
END_TEST

/* Locked rear wheels turn the car round, and nothing may speed it up on the way. */
START_TEST(a_spin_passes_backwards_and_ends)
{
    struct car *car = car_on(_i, "start: {speed: 30 m/s}\nroad: {friction: 0.6}");
    const struct body_state *body = &car->state.body;
    car->in.steering_angle_rad = 0.6;
    car_run(car, 0.5);
    car->in.brake_torque_nm = lanes_by_axle(0, 6000);
    double least_vx_mps = 0, least_speed_mps = INFINITY, regained_mps = 0;
    for (int step = 0; step < 1500; step++) {
        car_run(car, 10 * STEP_S);
        least_vx_mps = fmin(least_vx_mps, body->vx_mps);
        least_speed_mps = fmin(least_speed_mps, hypot(body->vx_mps, body->vy_mps));
        regained_mps = fmax(regained_mps, hypot(body->vx_mps, body->vy_mps) - least_speed_mps);
    }
    ck_assert(least_vx_mps < -10 && fabs(body->yaw_rad) > 0.9 * M_PI);
    assert_near(regained_mps, 0, 0.3);
    car->in.brake_torque_nm = lanes_all(6000);
    car_run(car, 3);
    assert_at_rest(car);
}
END_TEST

START_TEST(a_kilometre_is_exactly_straight)
{
    struct car *car = car_on(_i, "start: {speed: 40 m/s}");
    car->in.drive_torque_nm = lanes_all(30);
    car_run(car, 27);
    ck_assert(car->state.body.x_m > 1000);
    ck_assert(car->state.body.y_m == 0 && car->state.body.yaw_rad == 0);
}
END_TEST

SUITE(tire_in_car)
{
    const TTest *const cases[] = {a_free_car_at_rest_stays_there,      gentle_braking_ends_without_chatter,
                                  locked_wheels_stand_still_and_slide, a_parked_car_holds_a_slope,
                                  reversing_follows_the_steering,      a_spin_passes_backwards_and_ends,
                                  a_kilometre_is_exactly_straight};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tcase_add_loop_test(tests, cases[i], 0, 2 * TEST_TIRE_COUNT);
}
