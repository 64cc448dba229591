/* The full model's body and suspension, against closed forms. */
#include "plant/signal/unit.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

#include <complex.h>

constexpr double sprung_kg = 335;
constexpr double unsprung_kg = 40;
constexpr double spring_npm = 25e3;
constexpr double tire_npm = 220e3;

/* From the times at which a value rises through 0. */
static double frequency_hz(struct car *car, const double *value, double seconds)
{
    const double step_s = car->model.params.step_s;
    double first_s = 0, last_s = 0;
    int rises = 0;
    for (int step = 0; step * step_s < seconds; step++) {
        const double before = *value;
        car_run(car, step_s);
        if (before < 0 && *value >= 0) {
            last_s = step_s * (step + before / (before - *value));
            first_s = rises++ ? first_s : last_s;
        }
    }
    return (rises - 1) / (last_s - first_s);
}

START_TEST(heave_rings_at_the_quarter_car_s_two_frequencies)
{
    const double sum = spring_npm / sprung_kg + (spring_npm + tire_npm) / unsprung_kg;
    const double root = sqrt(sum * sum - 4 * spring_npm * tire_npm / (sprung_kg * unsprung_kg));
    for (int hop = 0; hop < 2; hop++) {
        struct car *car = CAR(FULL_CAR, "road.friction=0", "vehicle.front.suspension.damping=0",
                              "vehicle.rear.suspension.damping=0");
        const double omega2 = (sum + (hop ? root : -root)) / 2, hz = sqrt(omega2) / (2 * PI);
        const double wheel_per_body = 1 - omega2 * sprung_kg / spring_npm;
        car->state.wheel.z_m = lanes_all(1e-3);
        car->state.body.z_m = 1e-3 / wheel_per_body;
        assert_within_share(frequency_hz(car, &car->state.body.z_m, 5), hz, 0.001);
        assert_within_share(car_figure(car, hop ? "rear hop frequency" : "front ride frequency"), hz, 0.005);
    }
}
END_TEST

/* Waves that fit the wheelbase a whole number of times move all four wheels alike. */
START_TEST(transmissibility_is_the_quarter_car_s)
{
    enum { POINTS = 40000 };
    static double distance_m[POINTS], height_m[POINTS];
    for (int i = 0; i < POINTS; i++) {
        distance_m[i] = i * 0.01;
        height_m[i] = 1e-3 * sin(2 * PI * distance_m[i] / 2.7);
    }
    const double frequencies_hz[] = {0.5, 1.25, 3, 8, 12, 16};
    for (size_t i = 0; i < COUNT_OF(frequencies_hz); i++) {
        struct car *car =
            CAR(FULL_CAR, formatted("start.speed=%gm/s", 2.7 * frequencies_hz[i]), "step=0.25ms");
        struct plant_params params = car->model.params;
        struct problem problem;
        params.road.profile =
            (struct profile_params){true, {distance_m, POINTS}, {height_m, POINTS}, {height_m, POINTS}};
        ck_assert(plant_model_derive(&params, &car->model, &problem));
        car_run(car, 5);
        double amplitude_m = 0;
        for (int step = 0; step < 2000; step++) {
            car_run(car, 1e-3);
            amplitude_m = fmax(amplitude_m, fabs(car->state.body.z_m));
        }
        const double complex s = 2 * PI * frequencies_hz[i] * I, strut = spring_npm + 2000 * s;
        const double complex gain =
            strut * tire_npm /
            ((sprung_kg * s * s + strut) * (unsprung_kg * s * s + strut + tire_npm) - strut * strut);
        assert_within_share(amplitude_m / 1e-3, cabs(gain), 0.02);
    }
}
END_TEST

START_TEST(the_body_twists_at_its_torsion_frequency)
{
    struct car *car =
        CAR(FULL_CAR, "road.friction=0", "vehicle.torsion={stiffness: 4000 kN*m/rad, inertia: 150 kg*m^2}",
            "vehicle.front.suspension.damping=0", "vehicle.rear.suspension.damping=0", "step=0.25ms");
    const double suspension_nmprad = (spring_npm * 1.6 * 1.6 / 2 + 20e3) / 2;
    car->state.body.twist_rad = 1e-3;
    assert_within_share(frequency_hz(car, &car->state.body.twist_rad, 2),
                        sqrt((4e6 + suspension_nmprad) / 150) / (2 * PI), 0.003);
    assert_within_share(car_figure(car, "torsion frequency"), sqrt(4e6 / 150) / (2 * PI), 1e-9);
}
END_TEST

static double front_transfer_n(const char *torsion)
{
    struct car *car = CAR(FULL_CAR, "start.speed=20m/s",
                          "vehicle.front.suspension.anti_roll_stiffness=80kN*m/rad", torsion);
    car->in.steering_angle_rad = 0.4;
    car_run(car, 3);
    return car->state.tire.fz_n[WHEEL_FR] - car->state.tire.fz_n[WHEEL_FL];
}

START_TEST(a_stiff_body_tends_to_the_rigid_one)
{
    const double rigid_n = front_transfer_n(nullptr);
    double gap_n = rigid_n;
    for (int power = 5; power <= 12; power++) {
        const double next_n =
            rigid_n - front_transfer_n(formatted(
                          "vehicle.torsion={stiffness: 1e%d N*m/rad, damping: 500 N*m*s/rad}", power));
        ck_assert_msg(fabs(next_n) < gap_n / 5, "1e%d N*m/rad leaves %g N after %g N", power, next_n, gap_n);
        gap_n = fabs(next_n);
    }
    assert_near(gap_n, 0, 1e-6 * rigid_n);
}
END_TEST

START_TEST(a_bump_under_the_left_front_wheel_rolls_twists_and_steers)
{
    struct car *car = CAR("vehicle: configs/vehicles/compact-15dof.yaml", "start.speed=10m/s",
                          "road.bumps=[{at: 3 m, length: 2 m, height: 50 mm, side: left}]");
    const struct body_state *body = &car->state.body;
    car_run(car, 0.276);
    assert_near(car->state.road.height_m[WHEEL_FL], 0.05, 1e-4);
    assert_near(lanes_sum(car->state.road.height_m), 0.05, 1e-4);
    car_run(car, 0.04);
    ck_assert(body->roll_rad > 2e-3 && body->twist_rad > 2e-3 && body->pitch_rad < 0);
    assert_within_share(car->state.wheel.steer_rad[WHEEL_FL], -body->twist_rad * 0.47, 0.05);
    assert_within_share(car->state.wheel.steer_rad[WHEEL_RL], body->twist_rad * 0.53, 0.05);
    car_run(car, 8);
    assert_near(body->roll_rad, 0, 1e-5);
}
END_TEST

START_TEST(a_stop_at_0_3_g_pitches_the_nose_down)
{
    struct car *car = CAR(FULL_CAR, "start.speed=30m/s");
    car->in.brake_torque_nm = lanes_all(0.3 * GRAVITY_MPS2 * (1500 + 4 / 0.09) * 0.3 / 4);
    car_run(car, 4);
    const double stiffness_nmprad = 4 * 1.35 * 1.35 / (1 / spring_npm + 1 / tire_npm),
                 lean_nmprad = (1500 * 0.5 - 160 * 0.3) * GRAVITY_MPS2;
    assert_within_share(car->state.body.ax_mps2, -0.3 * GRAVITY_MPS2, 0.002);
    assert_within_share(car->state.body.pitch_rad,
                        1500 * 0.3 * GRAVITY_MPS2 * 0.5 / (stiffness_nmprad - lean_nmprad), 0.005);
}
END_TEST

/* Downforce loads all four corners alike. */
START_TEST(progressive_tires_and_stops_carry_a_load_as_their_laws_say)
{
    struct car *car = CAR(FULL_CAR, "start.speed=50m/s",
                          "vehicle.aero={front_downforce_area: 4 m^2, rear_downforce_area: 4 m^2}",
                          "vehicle.front.suspension.tire_stiffness_exponent=0.7",
                          "vehicle.rear.suspension.tire_stiffness_exponent=0.7",
                          "vehicle.front.suspension.stops={compression: 50 mm, rate: 100 kN/m}",
                          "vehicle.rear.suspension.stops={compression: 50 mm, rate: 100 kN/m}");
    const double static_n = 375 * GRAVITY_MPS2, added_n = 0.602 * 2 * 50 * 50,
                 static_m = static_n / (0.3 * tire_npm);
    assert_within_share(-car->state.wheel.z_m[WHEEL_FL], static_m * (pow(1 + added_n / static_n, 0.3) - 1),
                        1e-4);
    assert_within_share(car->state.wheel.travel_m[WHEEL_RR], (added_n + 100e3 * 0.05) / (spring_npm + 100e3),
                        1e-4);
}
END_TEST

START_TEST(a_bar_s_table_is_its_tangent_stiffness)
{
    const char *table = "[[1 deg, 40 kN*m/rad], [2 deg, 10 kN*m/rad]]";
    struct car *car =
        CAR(FULL_CAR, "road.bank=80%", formatted("vehicle.front.suspension.anti_roll_stiffness=%s", table));
    car->in.brake_torque_nm = lanes_all(1000);
    car_run(car, 15);
    const struct plant_state *state = &car->state;
    const double roll_rad = -lanes_sum(FRONT_WHEELS * WHEEL_SIDES * state->wheel.travel_m) / 1.6;
    const double moment_nm = -0.8 * lanes_sum(FRONT_WHEELS * WHEEL_SIDES * state->tire.fz_n);
    const double link_nm = 40 * 0.3 / 375 * lanes_sum(FRONT_WHEELS * state->tire.fy_n);
    ck_assert(roll_rad > 2 * RAD_PER_DEG);
    assert_within_share(moment_nm - link_nm - spring_npm * 1.28 * roll_rad,
                        (40e3 + 25e3 - 20e3) * RAD_PER_DEG + 10e3 * roll_rad, 0.005);
}
END_TEST

START_TEST(the_tall_car_lifts_a_wheel_and_spins_in_a_sine_with_dwell)
{
    struct car *car = CAR("vehicle: configs/vehicles/suv.yaml", "start.speed=80km/h");
    const double period_s = 1 / 0.7, dwell_from_s = 0.75 * period_s;
    bool lifted = false;
    for (int step = 0; step < 4000; step++) {
        const double t = step * 1e-3,
                     along_s = fmin(period_s, fmin(t, dwell_from_s) + fmax(0, t - dwell_from_s - 0.5));
        car->in.steering_angle_rad = 200 * RAD_PER_DEG * sin(2 * PI * along_s / period_s);
        car_run(car, 1e-3);
        lifted |= lanes_any(car->state.tire.fz_n == 0);
    }
    ck_assert(lifted && fabs(car->state.body.yaw_rad) > PI / 2);
    for (size_t i = 0; i < offsetof(struct plant_state, tick) / sizeof(double); i++)
        ck_assert(isfinite((&car->state.body.x_m)[i]));
}
END_TEST

/* A rigid car tips at a bank of half its track over its height, here 80 %; its lean takes a little off that.
 */
START_TEST(a_car_rolls_over_near_its_static_stability_factor)
{
    for (int tips = 0; tips < 2; tips++) {
        struct car *car = CAR(FULL_CAR, "vehicle.cg_height=1m", "road.friction=3",
                              "vehicle.front.suspension.anti_roll_stiffness=300kN*m/rad",
                              "vehicle.rear.suspension.anti_roll_stiffness=300kN*m/rad");
        struct plant_params params = car->model.params;
        struct problem problem;
        car->in.brake_torque_nm = lanes_all(3000);
        for (int step = 0; step < 200; step++) {
            params.road.bank = fmin(step * 0.005, tips ? 0.80 : 0.72);
            ck_assert(plant_model_derive(&params, &car->model, &problem));
            for (int i = 0; i < 100; i++)
                plant_step(&car->model, &car->in, &car->state);
        }
        ck_assert_int_eq(car->state.condition, tips ? PLANT_ROLLED_OVER : PLANT_SOUND);
    }
}
END_TEST

START_TEST(kinematics_steer_and_lean_each_wheel)
{
    struct car *car =
        CAR(FULL_CAR, "start.speed=20m/s", "vehicle.rear.toe=0.2deg", "vehicle.rear.camber=-1deg",
            "vehicle.rear.compliance_steer=0.1deg/kN", "vehicle.rear.suspension.roll_steer=0.1",
            "vehicle.rear.suspension.camber_gain=-0.4rad/m");
    car->in.steering_angle_rad = 0.4;
    car_run(car, 4);
    const struct wheel_state *wheel = &car->state.wheel;
    const double roll_rad = (wheel->travel_m[WHEEL_RR] - wheel->travel_m[WHEEL_RL]) / 1.6;
    ck_assert(roll_rad > 0.01);
    assert_near(wheel->steer_rad[WHEEL_RR],
                0.1 * roll_rad + (0.2 - 1e-4 * car->state.tire.fy_n[WHEEL_RR]) * RAD_PER_DEG, 1e-6);
    assert_near(wheel->inclination_rad[WHEEL_RR],
                car->state.body.roll_rad - RAD_PER_DEG - 0.4 * wheel->travel_m[WHEEL_RR], 1e-6);
}
END_TEST

SUITE(ride)
{
    tcase_add_test(tests, heave_rings_at_the_quarter_car_s_two_frequencies);
    tcase_add_test(tests, transmissibility_is_the_quarter_car_s);
    tcase_add_test(tests, the_body_twists_at_its_torsion_frequency);
    tcase_add_test(tests, a_stiff_body_tends_to_the_rigid_one);
    tcase_add_test(tests, a_bump_under_the_left_front_wheel_rolls_twists_and_steers);
    tcase_add_test(tests, a_stop_at_0_3_g_pitches_the_nose_down);
    tcase_add_test(tests, progressive_tires_and_stops_carry_a_load_as_their_laws_say);
    tcase_add_test(tests, a_bar_s_table_is_its_tangent_stiffness);
    tcase_add_test(tests, the_tall_car_lifts_a_wheel_and_spins_in_a_sine_with_dwell);
    tcase_add_test(tests, a_car_rolls_over_near_its_static_stability_factor);
    tcase_add_test(tests, kinematics_steer_and_lean_each_wheel);
}
