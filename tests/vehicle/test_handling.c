/* What both models must do, against closed forms. */
#include "plant/signal/unit.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

#include <string.h>

static const char *const cars[] = {PLANAR_CAR, FULL_CAR};
constexpr double rolling_mass_kg = 1500 + 4 / (0.3 * 0.3);

START_TEST(steady_yaw_rate_is_the_single_track_model_s)
{
    struct car *car = CAR(cars[_i], "start.speed=25m/s");
    const double understeer = _i ? 750 / 110e3 - 750 / 140e3 : 1500 / 2.7 * (1.5 - 1.2) / 110e3;
    car->in.steering_angle_rad = 16 * 0.008;
    car_run(car, 4);
    const double u = car->state.body.vx_mps;
    assert_within_share(car->state.body.yaw_rate_radps, u * 0.008 / (2.7 + understeer * u * u), 0.002);
    assert_within_share(car_figure(car, "understeer gradient"), understeer * GRAVITY_MPS2 / RAD_PER_DEG,
                        1e-6);
    assert_within_share(car_figure(car, "characteristic speed"), 3.6 * sqrt(2.7 / understeer), 1e-6);
}
END_TEST

START_TEST(locked_wheels_stop_the_car_and_leave_no_subnormal)
{
    struct car *car = CAR(cars[_i], "start.speed=25m/s");
    car->in.brake_torque_nm = lanes_all(8000);
    car_run(car, 0.1);
    ck_assert(!lanes_any(car->state.wheel.spin_radps != 0));
    for (int second = 0; second < 400; second++) {
        car_run(car, 1);
        double values[offsetof(struct plant_state, tick) / sizeof(double)];
        memcpy(values, &car->state, sizeof values);
        for (size_t i = 0; i < COUNT_OF(values); i++)
            if (values[i] != 0 && !(fabs(values[i]) > 1e-100))
                ck_abort_msg("double %zu of the state is %g after %d s", i, values[i], second);
    }
    assert_within_share(car->state.body.x_m, 25 * 25 / (2 * 0.9 * GRAVITY_MPS2), 0.01);
    assert_near(car->state.body.vx_mps, 0, 1e-12);
}
END_TEST

START_TEST(a_parked_car_holds_grade_and_bank_then_rolls)
{
    struct car *car = CAR(cars[_i], "road={grade: 30 %, bank: 10 %}");
    const double sine = 0.3 / hypot(1, 0.3);
    car->in.brake_torque_nm = lanes_all(2500);
    car_run(car, 10);
    const struct body_state parked = car->state.body;
    car_run(car, 30);
    assert_near(hypot(car->state.body.x_m - parked.x_m, car->state.body.y_m - parked.y_m), 0, 1e-6);
    assert_within_share(lanes_sum(car->state.tire.fx_n), 1500 * GRAVITY_MPS2 * sine, 0.002);
    assert_within_share(lanes_sum(car->state.tire.fz_n), 1500 * GRAVITY_MPS2 / hypot(1, 0.3) / hypot(1, 0.1),
                        1e-6);
    ck_assert(car->state.tire.fz_n[WHEEL_RR] > car->state.tire.fz_n[WHEEL_RL]);
    car->in.brake_torque_nm = lanes_all(0);
    car_run(car, 2);
    assert_within_share(car->state.body.vx_mps, -2 * GRAVITY_MPS2 * sine * 1500 / rolling_mass_kg, 0.02);
}
END_TEST

START_TEST(every_shipped_tire_stops_without_chatter_and_holds_a_slope)
{
    const char *const tires[] = {"dugoff.yaml", "exponential.yaml", "magic-simple.yaml", "table.yaml",
                                 "passenger.tir"};
    for (size_t i = 0; i < 2 * COUNT_OF(tires); i++) {
        const char *tire = tires[i / 2];
        const double direction = i % 2 ? -1 : 1;
        struct car *car = CAR(cars[_i], formatted("start.speed=%gm/s", 8 * direction),
                              formatted("road.grade=%g%%", -30 * direction),
                              formatted("vehicle.front.tire=configs/tires/%s", tire),
                              formatted("vehicle.rear.tire=configs/tires/%s", tire));
        car->in.brake_torque_nm = lanes_all(500);
        car_run(car, 1);
        lanes before_n = car->state.tire.fx_n, change_n = {}, ripple_n = {};
        for (int step = 0; step < 10000 && car->state.body.speed_mps > 0.2; step++) {
            car_run(car, 1e-3);
            ripple_n = lanes_max(ripple_n, lanes_abs(car->state.tire.fx_n - before_n - change_n));
            change_n = car->state.tire.fx_n - before_n;
            before_n = car->state.tire.fx_n;
        }
        ck_assert_msg(!lanes_any(ripple_n > 10), "%s chatters by %g N", tire, lanes_sum(ripple_n) / 4);
        car_run(car, 8);
        const double x_m = car->state.body.x_m;
        car_run(car, 5);
        assert_near(car->state.body.x_m, x_m, 1e-5);
    }
}
END_TEST

START_TEST(coast_down_follows_drag_and_rolling_resistance)
{
    struct car *car = CAR(cars[_i], "start.speed=35m/s", "vehicle.aero={drag_area: 0.7 m^2}",
                          "vehicle.rolling_resistance=0.012");
    const double drag = 0.5 * 1.204 * 0.7, rolling_n = 0.012 * 1500 * GRAVITY_MPS2,
                 balance_mps = sqrt(rolling_n / drag);
    for (int t = 30; t <= 150; t += 30) {
        car_run(car, 30);
        assert_near(car->state.body.vx_mps,
                    balance_mps * tan(atan(35 / balance_mps) - t * sqrt(rolling_n * drag) / rolling_mass_kg),
                    0.02);
    }
    car_run(car, 60);
    assert_near(car->state.body.vx_mps, 0, 1e-6);
}
END_TEST

START_TEST(a_tir_file_s_rolling_moment_stops_a_coasting_car)
{
    const char *tire = "{file: configs/tires/passenger.tir, QSY1: 0.01, QSY3: 0, QSY4: 0}";
    struct car *car = CAR(PLANAR_CAR, "start.speed=4m/s", formatted("vehicle.front.tire=%s", tire),
                          formatted("vehicle.rear.tire=%s", tire));
    const double unloaded_radius_m = 0.316, force_n = 0.01 * 1500 * GRAVITY_MPS2 * unloaded_radius_m / 0.3;
    car_run(car, 50);
    assert_near(car->state.body.vx_mps, 0, 1e-6);
    assert_within_share(car->state.body.x_m, rolling_mass_kg * 4 * 4 / 2 / force_n, 0.005);
}
END_TEST

START_TEST(the_air_presses_down_and_pushes_sideways)
{
    struct car *car = CAR(cars[_i], "start.speed=40m/s",
                          "vehicle.aero={side_area: 4 m^2, side_center: 0.5 m, rear_downforce_area: 1 m^2}");
    assert_within_share(lanes_sum(car->state.tire.fz_n) - 1500 * GRAVITY_MPS2, 0.602 * 40 * 40, 1e-4);
    car->in.wind_y_mps = 9;
    car_run(car, 1e-3);
    assert_within_share(car->state.body.ay_mps2, 0.602 * 4 * 41 * 9 / 1500, 1e-6);
    assert_within_share(car->state.body.yaw_rate_radps, 1e-3 * 0.602 * 4 * 41 * 9 * 0.5 / 2500, 1e-6);
}
END_TEST

START_TEST(a_car_spinning_on_no_friction_keeps_its_course_and_speed)
{
    struct car *car = CAR(cars[_i], "start.speed=20m/s", "road.friction=0");
    car->state.body.yaw_rate_radps = 4;
    car_run(car, 10);
    assert_near(car->state.body.speed_mps, 20, 1e-5);
    assert_near(car->state.body.x_m, 200, 1e-3);
    assert_near(car->state.body.y_m, 0, 1e-3);
    assert_near(car->state.body.yaw_rad, 40, 1e-6);
}
END_TEST

START_TEST(left_mirrors_right_exactly)
{
    struct car *left = CAR(cars[_i], "start.speed=25m/s", "vehicle.steering.ackermann=1");
    struct car *right = CAR(cars[_i], "start.speed=25m/s", "vehicle.steering.ackermann=1");
    left->in.steering_angle_rad = 1.5;
    right->in.steering_angle_rad = -1.5;
    left->in.brake_torque_nm = right->in.brake_torque_nm = lanes_all(700);
    car_run(left, 3);
    car_run(right, 3);
    ck_assert(left->state.body.yaw_rad > 0.5);
    assert_near(left->state.body.yaw_rad, -right->state.body.yaw_rad, 0);
}
END_TEST

START_TEST(slip_builds_up_over_the_relaxation_length)
{
    struct car *car = CAR(PLANAR_CAR, "start.speed=10m/s", "vehicle.front.tire.relaxation_length=0.5m",
                          "vehicle.mass=1e5kg", "vehicle.yaw_inertia=1e7kg*m^2", "step=0.1ms");
    car->in.steering_angle_rad = 16 * 0.01;
    car_run(car, 0.05);
    assert_within_share(car->state.tire.fy_n[WHEEL_FL], 550 * (1 - exp(-1)), 0.005);
}
END_TEST

START_TEST(planar_loads_keep_their_sum_and_moment_when_a_wheel_lifts)
{
    struct car *car =
        CAR(PLANAR_CAR, "start.speed=20m/s", "vehicle.cg_height=0.9m", "vehicle.roll_share=0.95");
    car->in.steering_angle_rad = 16 * 0.11;
    car_run(car, 2);
    const lanes fz_n = car->state.tire.fz_n;
    assert_near(fz_n[WHEEL_FL], 0, 0);
    assert_near(lanes_sum(fz_n), 1500 * GRAVITY_MPS2, 1e-6);
    assert_within_share(-0.8 * lanes_sum(WHEEL_SIDES * fz_n), 1500 * car->state.body.ay_mps2 * 0.9, 0.002);
}
END_TEST

START_TEST(the_sedan_is_a_realistic_car_and_its_figures_predict_it)
{
    struct car *car = CAR("start: {speed: 80 km/h}", "vehicle=configs/vehicles/sedan.yaml");
    const struct body_state *body = &car->state.body;
    double greatest_mps2 = 0;
    for (int step = 0; step < 25000; step++) {
        car->in.steering_angle_rad = step < 5000 ? 0.12 : step * 1e-4 - 0.38;
        car->in.throttle = fmin(1, fmax(0, 22.3 - body->vx_mps));
        car_run(car, 1e-3);
        greatest_mps2 = fmax(greatest_mps2, body->ay_mps2);
        if (step == 4999) {
            const double to_deg_per_g = GRAVITY_MPS2 / body->ay_mps2 / RAD_PER_DEG;
            assert_within_share(body->roll_rad * to_deg_per_g, car_figure(car, "roll gradient"), 0.03);
            assert_within_share((0.12 / 15.5 - 2.78 * body->yaw_rate_radps / body->vx_mps) * to_deg_per_g,
                                car_figure(car, "understeer gradient"), 0.1);
        }
    }
    assert_near(car_figure(car, "roll gradient"), 4.5, 1.5);
    assert_near(car_figure(car, "understeer gradient"), 2, 1);
    assert_near(greatest_mps2 / GRAVITY_MPS2, 0.9, 0.07);
}
END_TEST

START_TEST(a_state_that_is_not_finite_is_latched_as_diverged)
{
    struct car *car = CAR(cars[_i], "start.speed=10m/s");
    car->in.drive_torque_nm[WHEEL_RL] = NAN;
    ck_assert(plant_step(&car->model, &car->in, &car->state) == PLANT_DIVERGED);
    car->in.drive_torque_nm[WHEEL_RL] = 0;
    ck_assert(plant_step(&car->model, &car->in, &car->state) == PLANT_DIVERGED);
}
END_TEST

SUITE(handling)
{
    tcase_add_loop_test(tests, steady_yaw_rate_is_the_single_track_model_s, 0, COUNT_OF(cars));
    tcase_add_loop_test(tests, locked_wheels_stop_the_car_and_leave_no_subnormal, 0, COUNT_OF(cars));
    tcase_add_loop_test(tests, a_parked_car_holds_grade_and_bank_then_rolls, 0, COUNT_OF(cars));
    tcase_add_loop_test(tests, every_shipped_tire_stops_without_chatter_and_holds_a_slope, 0, COUNT_OF(cars));
    tcase_add_loop_test(tests, coast_down_follows_drag_and_rolling_resistance, 0, COUNT_OF(cars));
    tcase_add_test(tests, a_tir_file_s_rolling_moment_stops_a_coasting_car);
    tcase_add_loop_test(tests, the_air_presses_down_and_pushes_sideways, 0, COUNT_OF(cars));
    tcase_add_loop_test(tests, a_car_spinning_on_no_friction_keeps_its_course_and_speed, 0, COUNT_OF(cars));
    tcase_add_loop_test(tests, left_mirrors_right_exactly, 0, COUNT_OF(cars));
    tcase_add_test(tests, slip_builds_up_over_the_relaxation_length);
    tcase_add_test(tests, planar_loads_keep_their_sum_and_moment_when_a_wheel_lifts);
    tcase_add_test(tests, the_sedan_is_a_realistic_car_and_its_figures_predict_it);
    tcase_add_loop_test(tests, a_state_that_is_not_finite_is_latched_as_diverged, 0, COUNT_OF(cars));
}
