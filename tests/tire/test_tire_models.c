#include "plant/base/random.h"
#include "tests/support/support.h"
#include "tests/support/tires.h"

#include <stdlib.h>

#define DUGOFF "model: dugoff, slip_stiffness: 80 kN, cornering_stiffness: 50 kN/rad, friction: 0.9"

static double magic(double b, double c, double d, double e, double x)
{
    return d * sin(c * atan(b * x - e * (b * x - atan(b * x))));
}

START_TEST(dugoff_follows_its_equations)
{
    static const char *const divisors[] = {"original", "absolute", "none"};
    const struct tire_set *tire = tire_alone(formatted(
        "{" DUGOFF ", friction_decay: 0.04 s/m, pneumatic_trail: 3 cm, slip_divisor: %s}", divisors[_i]));
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        const double kappa = pow(random_uniform(&seed, -1, 1), 3),
                     tangent = pow(random_uniform(&seed, -1, 1), 3);
        const double divisor = _i == 0 ? 1 + kappa : _i == 1 ? 1 + fabs(kappa) : 1;
        const double fx = 8e4 * kappa / divisor, fy = -5e4 * tangent / divisor;
        const double mu = 0.9 * fmax(1 - 0.04 * 20 * hypot(kappa, tangent), 0.3);
        const double lambda = fmin(mu * 4000 / (2 * hypot(fx, fy)), 1), f = lambda * (2 - lambda);
        const struct tire_point_forces got = tire_at(tire, rolling_at(4000, kappa, atan(tangent)));
        assert_near(got.fx_n, f * fx, 1e-6);
        assert_near(got.fy_n, f * fy, 1e-6);
        assert_near(got.mz_nm, -0.03 * lambda * f * fy, 1e-6);
    }
}
END_TEST

START_TEST(dugoff_slides_fully_from_locking_on)
{
    const struct tire_set *tire = tire_alone("{" DUGOFF "}");
    assert_near(tire_at(tire, rolling_at(4000, -1, 0)).fx_n, -3600, 1e-9);
    assert_near(tire_at(tire, rolling_at(4000, -7, 0)).fx_n, -3600, 1e-9);
}
END_TEST

START_TEST(exponential_dugoff_follows_its_equations)
{
    const struct tire_set *tire = tire_alone("vplant:tires/exponential.yaml");
    const double greatest_alpha = 12 * M_PI / 180 * pow(5000.0 / 4000, 0.3);
    const struct tire_point_forces got = tire_at(tire, rolling_at(5000, -0.08, 0.1));
    assert_near(got.fx_n, -5000 * (1 - 0.1 / greatest_alpha) * (1 - exp(-15 * 0.08)), 1e-6);
    assert_near(got.fy_n, -5000 * (1 - 0.08 / 0.2) * (1 - exp(-8.5 * 0.1)), 1e-6);
    assert_near(tire_at(tire, rolling_at(5000, 0.27, 0)).fx_n, 5000 * (1 - exp(-15 * 0.27)), 1e-6);
    const struct tire_point_forces sliding = tire_at(tire, rolling_at(5000, -1, 0.5));
    assert_near(sliding.fy_n / sliding.fx_n, tan(0.5), 1e-9);
    assert_near(hypot(sliding.fx_n, sliding.fy_n), 5000, 0.01);
}
END_TEST

START_TEST(magic_simple_follows_the_published_example)
{
    const struct tire_set *tire = tire_alone("vplant:tires/magic-simple-example.yaml");
    for (int i = -10; i <= 10; i++) {
        assert_near(tire_at(tire, rolling_at(4200, 0.1 * i, 0)).fx_n, magic(2.5, 1.8, 9200, 0.97, 0.1 * i),
                    0.01);
        assert_near(tire_at(tire, rolling_at(2100, 0, 0.1 * i)).fy_n, -magic(5.5, 1.6, 3800, 0.95, 0.1 * i),
                    0.01);
    }
}
END_TEST

START_TEST(magic_simple_holds_its_polynomials_outside_their_range)
{
    const struct tire_set *tire = tire_alone(
        "{model: magic_simple, reference_load: 4 kN, min_load: 2 kN, max_load: 6 kN,"
        " fx: {B: 10, C: 1.6, D: 4 kN, B1: 0.2, D1: -0.1, D2: 0.04}, fy: {B: 9, C: 1.3, D: 4 kN}}");
    assert_near(tire_at(tire, rolling_at(12000, 0.1, 0)).fx_n, magic(11, 1.6, 12000 * 0.96, 0, 0.1), 0.01);
    assert_near(tire_at(tire, rolling_at(500, 0.1, 0)).fx_n, magic(9, 1.6, 500 * 1.06, 0, 0.1), 0.01);
}
END_TEST

/* The passenger tire's coefficients at its nominal load, through the textbook's pure-slip equations. */
START_TEST(magic_formula_follows_the_textbook)
{
    const struct tire_set *tire = tire_alone(PASSENGER_TIRE);
    const double stiffness = -19.5 * 4000 * sin(2 * atan(1 / 1.7));
    assert_near(tire_at(tire, rolling_at(4000, -0.1, 0)).fx_n,
                magic(22 / (1.62 * 1.1), 1.62, 4400, 0.38 * 1.05, -0.1), 0.01);
    assert_near(tire_at(tire, rolling_at(4000, 0, 0.08)).fy_n,
                magic(stiffness / (1.35 * 4080), 1.35, 4080, -0.6 * 0.94, tan(0.08) + 0.0015) + 32, 0.01);
    assert_near(tire_at(tire, rolling_at(4000, 0, 0)).my_nm,
                -0.316 * 4000 * (0.009 + 0.001 * 20 / 16.7 + 5e-5 * pow(20 / 16.7, 4)), 1e-6);
    assert_near(tire->relaxation_y_m[0], 2 * sin(2 * atan(1 / 1.8)) * 0.316, 1e-9);
    assert_near(tire->loaded_radius_m[0], 0.316 - 4000 / 220e3, 1e-9);
    assert_near(tire->rolling_radius_m[0], 0.316 - 4000 / 220e3 * (0.26 * atan(8) + 0.06), 1e-9);
}
END_TEST

START_TEST(inflation_pressure_scales_the_peak)
{
    const struct tire_set *inflated =
        tire_alone("{file: '" PASSENGER_TIRE "', NOMPRES: 2 bar, INFLPRES: 2.5 bar, PPX3: -0.2}");
    const struct tire_set *scaled = tire_alone("{file: '" PASSENGER_TIRE "', LMUX: 0.95}");
    assert_near(tire_at(inflated, rolling_at(4000, 0.1, 0)).fx_n,
                tire_at(scaled, rolling_at(4000, 0.1, 0)).fx_n, 1e-6);
}
END_TEST

static struct tire_contact random_contact(uint64_t *seed)
{
    struct tire_contact contact;
    for (int w = 0; w < WHEEL_COUNT; w++) {
        contact.fz_n[w] = random_uniform(seed, 100, 9000);
        contact.kappa[w] = 2 * pow(random_uniform(seed, -1, 1), 3);
        contact.tan_alpha[w] = 2 * pow(random_uniform(seed, -1, 1), 3);
        contact.sin_camber[w] = random_uniform(seed, -0.1, 0.1);
        contact.vx_mps[w] = random_uniform(seed, -30, 30);
        contact.friction[w] = random_uniform(seed, 0.1, 1.2);
        contact.rolling[w] = fmin(random_uniform(seed, 0, 3), 1);
    }
    return contact;
}

static bool same(lanes a, lanes b)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

static bool same_forces(const struct tire_forces *a, const struct tire_forces *b)
{
    return same(a->fx_n, b->fx_n) && same(a->fy_n, b->fy_n) && same(a->mz_nm, b->mz_nm) &&
           same(a->mx_nm, b->mx_nm) && same(a->my_nm, b->my_nm) && same(a->grip_n, b->grip_n);
}

static lanes swapped(lanes v)
{
    return (lanes){v[WHEEL_FR], v[WHEEL_FL], v[WHEEL_RR], v[WHEEL_RL]};
}

static void derive(int front, int rear, struct tire_set *set)
{
    struct problem problem;
    ck_assert(tire_set_derive(tire_from(test_tires[front]), tire_from(test_tires[rear]), 4000, 3500, set,
                              &problem));
}

START_TEST(left_and_right_mirror_exactly_on_every_cpu)
{
    struct tire_set set, baseline;
    derive(_i, (_i + 1) % TEST_TIRE_COUNT, &set);
    setenv("VPLANT_ISA", "baseline", 1);
    derive(_i, (_i + 1) % TEST_TIRE_COUNT, &baseline);
    unsetenv("VPLANT_ISA");
    uint64_t seed = 2;
    int differences = 0;
    for (int i = 0; i < 500; i++) {
        const struct tire_contact c = random_contact(&seed);
        const struct tire_contact mirrored = {
            swapped(c.fz_n),   swapped(c.kappa),    -swapped(c.tan_alpha), -swapped(c.sin_camber),
            swapped(c.vx_mps), swapped(c.friction), swapped(c.rolling)};
        struct tire_forces f, m;
        tire_set_forces(&set, &c, &f);
        tire_set_forces(&baseline, &mirrored, &m);
        m = (struct tire_forces){swapped(m.fx_n),   -swapped(m.fy_n), -swapped(m.mz_nm),
                                 -swapped(m.mx_nm), swapped(m.my_nm), .grip_n = swapped(m.grip_n)};
        differences += !same_forces(&f, &m);
    }
    ck_assert_int_eq(differences, 0);
}
END_TEST

START_TEST(each_axle_has_its_own_model)
{
    struct tire_set mixed, front, rear;
    derive(_i, 2, &mixed);
    derive(_i, _i, &front);
    derive(2, 2, &rear);
    uint64_t seed = 3;
    const struct tire_contact contact = random_contact(&seed);
    struct tire_forces m, f, r;
    tire_set_forces(&mixed, &contact, &m);
    tire_set_forces(&front, &contact, &f);
    tire_set_forces(&rear, &contact, &r);
    ck_assert(same(m.fy_n, (lanes){f.fy_n[0], f.fy_n[1], r.fy_n[2], r.fy_n[3]}));
}
END_TEST

START_TEST(nothing_jumps_when_a_parked_car_rocks)
{
    const struct tire_set *tire = tire_alone(test_tires[_i]);
    uint64_t seed = 4;
    struct tire_contact contact = random_contact(&seed);
    struct tire_forces forwards, backwards;
    contact.rolling = lanes_all(0);
    contact.vx_mps = lanes_all(1e-12);
    tire_set_forces(tire, &contact, &forwards);
    contact.vx_mps = -contact.vx_mps;
    tire_set_forces(tire, &contact, &backwards);
    assert_near(
        lanes_sum(lanes_abs(forwards.fx_n - backwards.fx_n) + lanes_abs(forwards.fy_n - backwards.fy_n)), 0,
        1e-6);
}
END_TEST

START_TEST(forces_are_finite_and_need_load)
{
    static const double loads[] = {-100, 0, 1e-20, 1, 4000, 1e7}, slips[] = {-1e6, -1, 0, 1e-200, 0.1, 1e6};
    static const double angles[] = {-M_PI_2, -1, 0, 1e-200, 1.26, M_PI_2}, frictions[] = {0, 1e-3, 1};
    const struct tire_set *tire = tire_alone(test_tires[_i]);
    int faults = 0;
    for (int i = 0; i < 6 * 6 * 6 * 3 * 3; i++) {
        const struct tire_point p = {loads[i % 6], slips[i / 6 % 6],       angles[i / 36 % 6],
                                     0.05,         20 * (i / 216 % 3 - 1), frictions[i / 648]};
        const struct tire_point_forces f = tire_at(tire, p);
        faults += !(hypot(f.fx_n, f.fy_n) <= 2.5 * fmax(p.fz_n, 0)) ||
                  !isfinite(f.mz_nm + f.mx_nm + f.my_nm) || (p.fz_n <= 0 && f.mz_nm != 0);
    }
    ck_assert_int_eq(faults, 0);
}
END_TEST

START_TEST(a_sliding_tire_resists_and_loses_side_force)
{
    const struct tire_set *tire = tire_alone(test_tires[_i]);
    ck_assert(fabs(tire_at(tire, rolling_at(4000, -1, 0.1)).fy_n) <
              0.25 * fabs(tire_at(tire, rolling_at(4000, 0, 0.1)).fy_n));
    for (int degrees = 0; degrees < 360; degrees += 5) {
        const double vx = 20 * cos((degrees + 1) * M_PI / 180), vy = 20 * sin((degrees + 1) * M_PI / 180);
        const struct tire_point_forces f =
            tire_at(tire, (struct tire_point){4000, -copysign(1, vx), atan(vy / fabs(vx)), 0, vx, 1});
        assert_near((f.fx_n * vx + f.fy_n * vy) / (20 * 4000), -0.8, 0.35);
    }
}
END_TEST

START_TEST(reverse_turns_the_trail_round)
{
    const struct tire_set *tire = tire_alone(test_tires[_i]);
    const struct tire_point_forces ahead = tire_at(tire, (struct tire_point){4000, -0.02, 0.03, 0.02, 10, 1});
    const struct tire_point_forces back =
        tire_at(tire, (struct tire_point){4000, 0.02, -0.03, -0.02, -10, 1});
    ck_assert(ahead.fx_n < 0 && ahead.fy_n < 0 && ahead.mz_nm >= 0 && ahead.my_nm <= 0);
    ck_assert(back.fx_n == -ahead.fx_n && back.fy_n == -ahead.fy_n && back.mz_nm == ahead.mz_nm &&
              back.my_nm == -ahead.my_nm);
}
END_TEST

START_TEST(road_friction_scales_the_peak_and_not_the_slope)
{
    const struct tire_set *tire = tire_alone(test_tires[_i]);
    double peak_n[2] = {};
    struct tire_point_slopes slopes[2];
    for (int wet = 0; wet < 2; wet++) {
        struct tire_point point = {4000, 0, 0, 0, 0.1, wet ? 0.4 : 1};
        struct tire_point_forces forces;
        tire_evaluate(tire, &point, 1, &forces, &slopes[wet]);
        for (int i = 0; i < 500; i++) {
            point.kappa = -i / 500.0;
            peak_n[wet] = fmax(peak_n[wet], -tire_at(tire, point).fx_n);
        }
    }
    assert_within_share(peak_n[1], 0.4 * peak_n[0], 0.005);
    assert_within_share(slopes[1].dfx_dkappa_n, slopes[0].dfx_dkappa_n, 0.02);
    assert_within_share(slopes[1].dfy_dalpha_nprad, slopes[0].dfy_dalpha_nprad, 0.02);
}
END_TEST

START_TEST(slopes_match_closed_forms)
{
    const struct tire_point points[] = {rolling_at(4000, 0.005, 0.01), rolling_at(4000, 0, 0.6)};
    struct tire_point_forces forces[2];
    struct tire_point_slopes s[2];
    tire_evaluate(tire_alone("{" DUGOFF "}"), points, 2, forces, s);
    assert_within_share(s[0].dfx_dkappa_n, 8e4 / pow(1.005, 2), 1e-7);
    assert_within_share(s[0].dfy_dalpha_nprad, -5e4 / 1.005 / pow(cos(0.01), 2), 1e-7);
    assert_within_share(s[0].dfy_dkappa_n, 5e4 * tan(0.01) / pow(1.005, 2), 1e-6);
    assert_near(s[0].dfx_dalpha_nprad, 0, 1e-3);
    assert_within_share(s[1].dfy_dalpha_nprad, -3600.0 * 3600 / (4 * 5e4 * pow(sin(0.6), 2)), 1e-6);

    const struct tire_point straight = rolling_at(4200, 0, 0);
    tire_evaluate(tire_alone("vplant:tires/magic-simple-example.yaml"), &straight, 1, forces, s);
    assert_within_share(s[0].dfx_dkappa_n, 2.5 * 1.8 * 9200, 1e-5);
    assert_within_share(s[0].dfy_dalpha_nprad, -5.5 * 1.6 * 7600, 1e-5);
}
END_TEST

SUITE(tire_models)
{
    tcase_add_loop_test(tests, dugoff_follows_its_equations, 0, 3);
    tcase_add_test(tests, dugoff_slides_fully_from_locking_on);
    tcase_add_test(tests, exponential_dugoff_follows_its_equations);
    tcase_add_test(tests, magic_simple_follows_the_published_example);
    tcase_add_test(tests, magic_simple_holds_its_polynomials_outside_their_range);
    tcase_add_test(tests, magic_formula_follows_the_textbook);
    tcase_add_test(tests, inflation_pressure_scales_the_peak);
    tcase_add_test(tests, slopes_match_closed_forms);
    const TTest *const for_every_tire[] = {
        left_and_right_mirror_exactly_on_every_cpu,     each_axle_has_its_own_model,
        nothing_jumps_when_a_parked_car_rocks,          forces_are_finite_and_need_load,
        a_sliding_tire_resists_and_loses_side_force,    reverse_turns_the_trail_round,
        road_friction_scales_the_peak_and_not_the_slope};
    for (size_t i = 0; i < COUNT_OF(for_every_tire); i++)
        tcase_add_loop_test(tests, for_every_tire[i], 0, TEST_TIRE_COUNT);
}
