#include "plant/signal/unit.h"
#include "tests/support/car.h"
#include "tests/support/support.h"

#include <complex.h>

/* A car that stands still while the road is drawn along under it, one sample a step. */
static lanes heights_at(struct car *car, double station_m)
{
    struct plant_state *state = &car->state;
    state->road.station_m = station_m;
    state->body = (struct body_state){.cos_yaw = 1};
    state->wheel = (struct wheel_state){};
    state->condition = PLANT_SOUND;
    plant_step(&car->model, &car->in, state);
    return state->road.height_m;
}

static void transform(double complex *out, const double *in, size_t count, size_t stride)
{
    if (count == 1) {
        *out = *in;
        return;
    }
    transform(out, in, count / 2, 2 * stride);
    transform(out + count / 2, in + stride, count / 2, 2 * stride);
    const double complex turn = cexp(-2 * PI * I / (double)count);
    double complex phase = 1;
    for (size_t i = 0; i < count / 2; i++, phase *= turn) {
        const double complex even = out[i], odd = phase * out[i + count / 2];
        out[i] = even + odd;
        out[i + count / 2] = even - odd;
    }
}

/* Over the octaves from 0.022 to 2.83 cycles/m. The spectrum is taken of the differences, which are white. */
START_TEST(each_class_has_the_spectrum_of_iso_8608)
{
    constexpr int SAMPLES = 1 << 19;
    static double rises_m[SAMPLES];
    static double complex spectrum[SAMPLES];
    const double spacing_m = 0.075, length_m = SAMPLES * spacing_m;
    const int wheel = _i % WHEEL_COUNT;
    struct car *car = CAR(FULL_CAR, formatted("road.roughness={class: %c, seed: %d}", 'A' + _i, _i));
    double before_m = heights_at(car, 0)[wheel];
    for (int i = 0; i < SAMPLES; i++) {
        rises_m[i] = heights_at(car, (i + 1) * spacing_m)[wheel] - before_m;
        before_m += rises_m[i];
    }
    transform(spectrum, rises_m, SAMPLES, 1);
    for (int octave = -5; octave <= 1; octave++) {
        const double low = pow(2, octave - 0.5), high = 2 * low;
        double variance_m2 = 0;
        for (int i = (int)ceil(low * length_m); i < high * length_m; i++)
            variance_m2 += 2 * pow(cabs(spectrum[i]) / SAMPLES / (2 * sin(PI * i / SAMPLES)), 2);
        assert_within_share(variance_m2, 16e-6 * pow(4, _i) * 0.01 * (1 / low - 1 / high), 0.15);
    }
}
END_TEST

START_TEST(rear_wheels_and_a_reversing_car_meet_the_same_rough_road)
{
    struct car *car = CAR(FULL_CAR, "road.roughness={class: C}"),
               *other = CAR(FULL_CAR, "road.roughness={class: C, seed: 2}");
    const lanes first_m = heights_at(car, 100.01);
    const lanes later_m = heights_at(car, 102.71);
    assert_near(later_m[WHEEL_RL], first_m[WHEEL_FL], 1e-12);
    assert_near(later_m[WHEEL_RR], first_m[WHEEL_FR], 1e-12);
    ck_assert(first_m[WHEEL_FL] != first_m[WHEEL_FR] &&
              first_m[WHEEL_FL] != heights_at(other, 100.01)[WHEEL_FL]);
    const lanes far_m = heights_at(car, 50e3);
    assert_near(far_m[WHEEL_FL], far_m[WHEEL_FR], 0.05);
    heights_at(car, -30);
    ck_assert(!lanes_any(heights_at(car, 100.01) != first_m));
}
END_TEST

START_TEST(a_profile_is_read_from_csv_and_held_beyond_its_ends)
{
    const char *const files[] = {"distance [m],left [mm],right [mm]\n10,0,5\n20,40,-15\n",
                                 "Track 1\r\nDistance_m;Left_mm;Right_mm\r\n\r\n10,0;0;5\r\n20;40,0;-15\r\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct car *car =
            CAR(FULL_CAR, formatted("road.profile=%s", scratch_file(formatted("%zu.csv", i), files[i])));
        assert_near(car->state.road.height_m[WHEEL_RR], 0.005, 1e-12);
        assert_near(heights_at(car, 100)[WHEEL_FL], 0.04, 1e-12);
        assert_near(heights_at(car, 15 - 1.35)[WHEEL_FR], -0.005, 1e-12);
    }
    assert_contains(
        CAR_REFUSAL(FULL_CAR, formatted("road.profile=%s",
                                        scratch_file("road.csv", "distance_m,height_m\n1,0\n1,0\n"))),
        "must rise");
}
END_TEST

START_TEST(climbing_a_profile_costs_its_height_in_speed)
{
    struct car *car =
        CAR(FULL_CAR "road: {profile: {distance: [10 m, 110 m], left: [0 m, 3 m], right: [0 m, 3 m]}}",
            "start.speed=12m/s");
    car_run(car, 20);
    assert_near(car->state.body.z_m, 3, 1e-4);
    assert_within_share(car->state.body.vx_mps, sqrt(144 - 2 * GRAVITY_MPS2 * 3 * 1500 / (1500 + 4 / 0.09)),
                        0.005);
}
END_TEST

START_TEST(friction_goes_by_side_place_and_input)
{
    struct car *car =
        CAR(PLANAR_CAR, "start.speed=10m/s",
            "road={friction: {left: 0.9, right: 0.8}, patches: [{from: 10 m, friction: 0.3}, "
            "{from: 19 m, to: 21 m, y_from: 0 m, friction: 0.1}, {from: 25 m, side: right, friction: 0.5}]}");
    const lanes want[] = {
        {0.3, 0.3, 0.9, 0.4}, {0.1, 0.3, 0.3, 0.15}, {0.3, 0.5, 0.3, 0.15}, {0.3, 0.5, 0.3, 0.25}};
    const double seconds[] = {1, 0.9, 0.6, 1};
    car->in.friction[WHEEL_RR] = 0.5;
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        car_run(car, seconds[i]);
        assert_near(lanes_sum(lanes_abs(car->state.road.friction - want[i])), 0, 1e-12);
    }
}
END_TEST

START_TEST(another_road_comes_without_a_jolt)
{
    struct car *car = CAR(FULL_CAR, "start.speed=20m/s");
    const struct plant_model flat = car->model;
    car->model =
        CAR(FULL_CAR
            "road: {profile: {distance: [0 m, 100 m], left: [300 m, 300.1 m], right: [300 m, 300.15 m]}}",
            "step=1ms")
            ->model;
    for (int step = 0; step < 6000; step++) {
        if (step == 3000)
            car->model = flat;
        car_run(car, 1e-3);
        ck_assert(!lanes_any(lanes_abs(car->state.tire.fz_n - 375 * GRAVITY_MPS2) > 600));
    }
    assert_near(car->state.body.z_m, 0, 1e-4);
}
END_TEST

START_TEST(a_rebase_moves_the_road_and_leaves_the_motion)
{
    struct car *car = CAR(FULL_CAR, "start.speed=20m/s", "road.roughness={class: C}");
    const struct car *smooth = CAR(FULL_CAR, "start={x: 5 m, yaw: 90 deg}");
    car->in.steering_angle_rad = 0.2;
    car_run(car, 20);
    struct car twin = *car;
    car->model = smooth->model;
    plant_rebase(&car->model, &car->state);
    assert_near(car->state.body.distance_m, 0, 0);
    car_run(car, 1e-3);
    car_run(&twin, 1e-3);
    assert_near(car->state.body.x_m, 5, 1e-3);
    assert_near(car->state.body.y_m, 1e-3 * car->state.body.vx_mps, 1e-5);
    assert_near(car->state.body.yaw_rate_radps, twin.state.body.yaw_rate_radps, 1e-3);
    assert_near(lanes_sum(lanes_abs(car->state.wheel.travel_m - twin.state.wheel.travel_m)), 0, 1e-4);
    car_run(car, 1);
    ck_assert(!lanes_any(car->state.road.height_m != 0));
}
END_TEST

SUITE(road)
{
    tcase_add_loop_test(tests, each_class_has_the_spectrum_of_iso_8608, 0, 8);
    tcase_add_test(tests, rear_wheels_and_a_reversing_car_meet_the_same_rough_road);
    tcase_add_test(tests, a_profile_is_read_from_csv_and_held_beyond_its_ends);
    tcase_add_test(tests, climbing_a_profile_costs_its_height_in_speed);
    tcase_add_test(tests, friction_goes_by_side_place_and_input);
    tcase_add_test(tests, another_road_comes_without_a_jolt);
    tcase_add_test(tests, a_rebase_moves_the_road_and_leaves_the_motion);
}
