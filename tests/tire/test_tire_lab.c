#include "analysis/fit/least_squares.h"
#include "analysis/plot/plot.h"
#include "plant/base/random.h"
#include "tests/support/support.h"
#include "tests/support/tires.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct rig {
    const char *heading;
    double per_cent, degrees, kilo, fy_sign; /* 1, or the factor into that unit */
    bool german, lateral_only;
    double noise_share;
};

static const struct rig plain_rig = {"fz_n,kappa,alpha_rad,fx_n,fy_n", 1, 1, 1, 1, false, false, 0};

/* Synthetic pure-slip sweeps of the passenger tire at three loads. */
static const char *measure(const char *name, struct rig rig)
{
    const struct tire_set *tire = tire_alone(PASSENGER_TIRE);
    FILE *file = fopen(scratch_path(name), "w");
    uint64_t seed = 1;
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%s\n", rig.heading);
    for (int i = 0; i < 3 * 2 * 81; i++) {
        const int level = i / 162, is_lateral = rig.lateral_only || i % 162 >= 81;
        const double u = (i % 81 - 40) / 40.0, load_n = 2000 + 2000 * level;
        const struct tire_point p =
            rolling_at(load_n, is_lateral ? 0 : u * fabs(u), is_lateral ? 0.3 * u : 0);
        const struct tire_point_forces f = tire_at(tire, p);
        const double fx_n = f.fx_n + rig.noise_share * load_n * random_noise(&seed);
        const double fy_n = f.fy_n + rig.noise_share * load_n * random_noise(&seed);
        for (const char *at =
                 formatted("%.12g,%.12g,%.12g,%.12g,%.12g\n", load_n * rig.kilo, p.kappa * rig.per_cent,
                           p.alpha_rad * rig.degrees, fx_n * rig.kilo, fy_n * rig.kilo * rig.fy_sign);
             *at; at++)
            fputc(!rig.german ? *at : *at == ',' ? ';' : *at == '.' ? ',' : *at, file);
    }
    fclose(file);
    return scratch_path(name);
}

static const char *fitted(const char *name, struct outcome outcome)
{
    assert_status(outcome, 0);
    return scratch_file(name, outcome.out);
}

static double worst_pure_difference(const char *a, const char *b, double load_n)
{
    const struct tire_set *first = tire_alone(a), *second = tire_alone(b);
    double worst_n = 0;
    for (int i = -100; i <= 100; i++) {
        const struct tire_point x = rolling_at(load_n, i / 100.0, 0), y = rolling_at(load_n, 0, 0.003 * i);
        worst_n = fmax(worst_n, fabs(tire_at(first, x).fx_n - tire_at(second, x).fx_n));
        worst_n = fmax(worst_n, fabs(tire_at(first, y).fy_n - tire_at(second, y).fy_n));
    }
    return worst_n / load_n;
}

START_TEST(noisy_sweeps_give_their_tire_back)
{
    struct rig rig = plain_rig;
    rig.noise_share = 0.02;
    const char *path = scratch_path("fit.yaml");
    const struct outcome outcome = VPLANT("tire", "fit", measure("noisy.csv", rig), "-o", path);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "held out: 4000 N");
    assert_contains(read_file(scratch_path("fit.svg")), "noisy.csv");
    for (int load_n = 2000; load_n <= 6000; load_n += 1000)
        assert_near(worst_pure_difference(path, PASSENGER_TIRE, load_n), 0, 0.02);
}
END_TEST

START_TEST(a_spreadsheet_gives_the_same_fit)
{
    const char *clean = fitted("clean.yaml", VPLANT("tire", "fit", measure("clean.csv", plain_rig)));
    const struct rig rig = {"Rig 4, run 17\n\nLoad;Slip ratio;Slip angle;FX;FY\nkN;%;deg;kN;kN",
                            100,
                            180 / M_PI,
                            1e-3,
                            -1,
                            true,
                            false,
                            0};
    const char *sheet = measure("sheet.csv", rig);
    const struct outcome unsaid = VPLANT("tire", "fit", sheet);
    assert_status(unsaid, 2);
    assert_contains(unsaid.err, "--negate fy");
    assert_near(worst_pure_difference(
                    clean, fitted("sheet.yaml", VPLANT("tire", "fit", sheet, "--negate", "fy")), 3000),
                0, 1e-4);
}
END_TEST

START_TEST(ambiguous_data_get_a_message)
{
    struct rig rig = plain_rig;
    rig.per_cent = 100;
    assert_contains(VPLANT("tire", "fit", measure("a.csv", rig)).err, "--unit kappa=%");
    assert_status(VPLANT("tire", "fit", scratch_path("a.csv"), "--unit", "kappa=%"), 0);
    rig = plain_rig;
    rig.heading = "fz_n,kappa,alpha,fx_n,fy_n";
    assert_contains(VPLANT("tire", "fit", measure("b.csv", rig)).err, "has no unit");
    rig.heading = "fz_n,kappa,alpha_rad,fx_kN,fy_n";
    assert_contains(VPLANT("tire", "fit", measure("c.csv", rig)).err, "check the units of Fx and Fz");
}
END_TEST

START_TEST(a_missing_sweep_is_borrowed_only_when_asked)
{
    struct rig rig = plain_rig;
    rig.lateral_only = true;
    const char *path = measure("lateral.csv", rig);
    assert_contains(VPLANT("tire", "fit", path).err, "--fill-from");
    const char *tire = fitted("t.yaml", VPLANT("tire", "fit", path, "--fill-from", PASSENGER_TIRE));
    assert_near(worst_pure_difference(tire, PASSENGER_TIRE, 4000), 0, 0.005);

    const char *braking =
        scratch_file("braking.csv", "fz_n,kappa,fx_n,fy_n\n4000,-0.02,-1700,\n4000,-0.04,-2950,\n4000,-0.08,-"
                                    "4100,\n4000,-0.14,-4400,\n4000,-0.3,-4050,\n4000,-1,-3150,\n");
    const struct outcome both =
        VPLANT("tire", "fit", braking,
               scratch_file("cornering.csv",
                            formatted("fz_n,kappa,alpha_rad,unused,fy_n%s", strchr(read_file(path), '\n'))));
    assert_contains(both.err, "no number in 6 rows");
    assert_near(tire_at(tire_alone(fitted("both.yaml", both)), rolling_at(4000, -0.14, 0)).fx_n, -4400, 40);
}
END_TEST

START_TEST(fits_recover_their_own_models)
{
    const struct dugoff_params *dugoff =
        &tire_from(fitted("d.yaml", VPLANT("tire", "fit", "vplant:tires/dugoff.yaml")))->dugoff;
    assert_within_share(dugoff->slip_stiffness_n, 90e3, 1e-4);
    assert_within_share(dugoff->cornering_stiffness_nprad, 65e3, 1e-4);
    assert_within_share(dugoff->friction_decay_spm, 0.015, 1e-4);
    assert_within_share(dugoff->pneumatic_trail_m, 0.03, 1e-4);

    const char *source = scratch_file("s.yaml", formatted("%sfx_weight: {B: 14, B_own: 9, C: 1.05}\n",
                                                          read_file("configs/tires/magic-simple.yaml")));
    const struct magic_simple_params *simple =
        &tire_from(fitted("m.yaml", VPLANT("tire", "fit", source, "--model", "magic_simple")))->simple;
    assert_within_share(simple->fy.b, 12.4, 1e-3);
    assert_within_share(simple->fx_weight.b, 14.0, 1e-3);
    assert_within_share(simple->fx_weight.c, 1.05, 1e-3);
}
END_TEST

START_TEST(a_table_is_as_good_as_it_says)
{
    const char *path = scratch_path("table.csv");
    const struct outcome outcome = VPLANT("tire", "table", PASSENGER_TIRE, "-o", path, "--slip-points", "31");
    assert_contains(outcome.out, "worst error: ");
    const double stated =
        strtod(strstr(outcome.out, "worst error: ") + strlen("worst error: "), nullptr) / 100;
    const struct tire_set *source = tire_alone(PASSENGER_TIRE), *table = tire_alone(path);
    uint64_t seed = 1;
    double worst = 0;
    for (int i = 0; i < 50000; i++) {
        struct tire_point p = rolling_at(random_uniform(&seed, 750, 10000), 0, 0);
        p.kappa = pow(random_uniform(&seed, -1, 1), 3);
        p.alpha_rad = 0.78 * pow(random_uniform(&seed, -1, 1), 3);
        const struct tire_point_forces want = tire_at(source, p), got = tire_at(table, p);
        worst = fmax(worst, hypot(got.fx_n - want.fx_n, got.fy_n - want.fy_n) / p.fz_n);
    }
    assert_within_share(worst, stated, 0.1);

    assert_status(VPLANT("tire", "table", scratch_file("r.yaml", "{file: '" PASSENGER_TIRE "', side: right}"),
                         "-o", scratch_path("r.csv"), "--load-points", "1"),
                  0);
    ck_assert_int_eq(tire_from(scratch_path("r.csv"))->side, TIRE_RIGHT);
}
END_TEST

START_TEST(eval_prints_forces_beside_the_points)
{
    const char *tire = scratch_file(
        "t.yaml", "{model: dugoff, slip_stiffness: 80 kN, cornering_stiffness: 50 kN/rad, friction: 1}");
    const struct outcome outcome =
        VPLANT("tire", "eval", tire, scratch_file("p.csv", "Fz [kN],kappa [%],vx_mps\n4,-100,10\n0,5,10\n"));
    ck_assert_str_eq(outcome.out, "fz_n,kappa,alpha_rad,gamma_rad,vx_mps,fx_n,fy_n,mz_nm\n4000,-1,0,0,10,-"
                                  "4000,0,0\n0,0.05,0,0,10,0,0,0\n");
    assert_status(VPLANT("tire", "eval", tire, scratch_file("q.csv", "fz_n,alpha_rad\n4000,5\n")), 2);
}
END_TEST

START_TEST(plot_states_differences)
{
    const char *path = scratch_path("p.svg"),
               *weaker = scratch_file("weaker.yaml", "{file: '" PASSENGER_TIRE "', LMUX: 0.9}");
    assert_status(VPLANT("tire", "plot", PASSENGER_TIRE, weaker, "-o", path), 0);
    assert_contains(read_file(path), "weaker.yaml against passenger.tir");
    assert_contains(read_file(path), "Fy 0.0 (0.0) % of load");
}
END_TEST

START_TEST(plotted_text_stays_text)
{
    struct load load = {};
    const char *trace = scratch_path("trace"),
               *text = formatted("`touch %s` <b>&'\"@x_1^2.45 100%%s\n!ls &#x", trace);
    const struct plot_series series[] = {{PLOT_BARS, text, nullptr, (double[]){3, NAN}, 2, 0, 0},
                                         {.count = 0}};
    const struct plot_panel panels[] = {{text, text, text, series, 2, &(struct plot_span){0, 1}, 1,
                                         .categories = NAMES(strrchr(text, '`'), "b")},
                                        {.log_y = true}};
    const char **svgs =
        plot_svgs(&load, &(struct plot_figure){text, NAMES(text), panels, .panel_count = 2}, 1);
    const char *svg = svgs ? svgs[0] : nullptr;
    ck_assert_msg(svg, "%s", load.problem.text);
    int count = 0;
    for (const char *at = svg; (at = strstr(at, "` &lt;b>&amp;'\"@x_1^2.45 100%s !ls")); at++)
        count++;
    ck_assert_int_eq(count, 7);
    ck_assert(access(trace, F_OK) != 0 && !strstr(svg, "<b>") && !strstr(svg, "ls &#x"));
    load_free(&load);
}
END_TEST

static bool line_residuals(void *context, const double *values, double *residuals, struct problem *)
{
    const double *y = context;
    for (int i = 0; i < 5; i++)
        residuals[i] = values[0] + values[1] * (i - 2) - y[i];
    return true;
}

START_TEST(least_squares_matches_linear_regression)
{
    double y[] = {1, 2.5, 2.5, 4.5, 4.5}, covariance[9];
    struct fit_variable v[] = {{.min = 0, .max = 10}, {.min = -5, .max = 5}, {.min = -1, .max = 1}};
    struct least_squares fit = {line_residuals, y, 5, v, 3, .covariance = covariance};
    struct problem problem;
    ck_assert(least_squares_solve(&fit, &problem) && fit.converged);
    assert_near(v[0].value, 3, 1e-5);
    assert_near(v[1].value, 0.9, 1e-5);
    assert_near(fit.sum_of_squares, 0.9, 1e-8);
    assert_near(v[0].standard_error, sqrt(0.45 / 5), 1e-6);
    assert_near(v[1].standard_error, sqrt(0.45 / 10), 1e-6);
    ck_assert(isinf(v[2].standard_error));

    v[1] = (struct fit_variable){.min = -5, .max = 0.5};
    ck_assert(least_squares_solve(&fit, &problem) && v[1].at_bound && v[1].value <= 0.5);
    assert_near(v[0].value, 3, 1e-3);
}
END_TEST

SUITE(tire_lab)
{
    tcase_add_test(tests, noisy_sweeps_give_their_tire_back);
    tcase_add_test(tests, a_spreadsheet_gives_the_same_fit);
    tcase_add_test(tests, ambiguous_data_get_a_message);
    tcase_add_test(tests, a_missing_sweep_is_borrowed_only_when_asked);
    tcase_add_test(tests, fits_recover_their_own_models);
    tcase_add_test(tests, a_table_is_as_good_as_it_says);
    tcase_add_test(tests, eval_prints_forces_beside_the_points);
    tcase_add_test(tests, plot_states_differences);
    tcase_add_test(tests, plotted_text_stays_text);
    tcase_add_test(tests, least_squares_matches_linear_regression);
}
