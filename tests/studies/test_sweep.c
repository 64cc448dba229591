#include "io/text/csv_table.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Three inputs that act on nothing here serve as the variables of formulas with known sensitivities. */
static const char formula_run[] =
    "vehicle: vplant:vehicles/sedan-7dof.yaml\nduration: 2 ms\n"
    "events: [{at: 0 s, set: {input.fl.friction: 1, input.fr.friction: 1, input.rl.friction: 1}}]\n"
    "measures:\n  sum: {final: input.fl.friction - 2 * input.fr.friction}\n"
    "  valley: {final: abs(input.rl.friction - 1)}\n"
    "checks: [finally: input.fl.friction < 1.4]\n";
#define A "events.0.set.input.fl.friction"
#define B "events.0.set.input.fr.friction"
#define C "events.0.set.input.rl.friction"
static const char mixed[] = "grid: {" A ": [0.5, 1.5], vehicle.mass: {from: 1 t, to: 1500 kg, count: 3}}\n"
                            "random: {" B ": {normal: 1, deviation: 0.1}}\nsamples: 5\n";

static const char *sweep_of(const char *text)
{
    scratch_file("run.yaml", formula_run);
    return scratch_file("sweep.yaml", formatted("run: run.yaml\n%s", text));
}

static const char *file_in(const char *folder, const char *name)
{
    return read_file(scratch_path(formatted("%s/%s", folder, name)));
}

static const double *column_of(const char *folder, const char *name, size_t row_count)
{
    static struct load load;
    struct csv_table table;
    ck_assert_msg(csv_table_load(&load, scratch_path(formatted("%s/cases.csv", folder)), &table), "%s",
                  load.problem.text);
    ck_assert_uint_eq(table.row_count, row_count);
    ck_assert_ptr_nonnull(csv_table_find(&table, name));
    return csv_table_find(&table, name)->values;
}

static double share_of(const char *folder, const char *outcome, const char *key)
{
    const char *start = formatted("\n%s,%s,", outcome, key),
               *row = strstr(file_in(folder, "sensitivity.csv"), start);
    return row ? strtod(row + strlen(start), nullptr) : NAN;
}

START_TEST(a_grid_gives_a_row_for_each_case)
{
    const char *sweep =
        sweep_of("grid:\n  " A ": [0.5, 1.5]\n  " B ": {from: 0.5, to: 1.5, count: 2}\n  name: [\"=a,b\"]\n");
    const struct outcome outcome = VPLANT("sweep", sweep, "-o", scratch_path("out"));
    assert_status(outcome, 1);
    assert_contains(outcome.out, "2 of 4 cases pass\n2 fail, such as case 3: ");
    assert_contains(file_in("out", "cases.csv"),
                    "case," A "," B ",name,verdict,measure.sum,measure.valley,reason\n"
                    "1,0.5,0.5,\"'=a,b\",pass,-0.5,0,\n2,0.5,1.5,\"'=a,b\",pass,-2.5,0,\n"
                    "3,1.5,0.5,\"'=a,b\",fail,0.5,0,");
    assert_near(share_of("out", "sum", A), 0.2, 1e-6);
    assert_near(share_of("out", "sum", B), 0.8, 1e-6);
    assert_near(share_of("out", "(fails)", A), 1, 1e-6);
    assert_contains(file_in("out", "sensitivity.svg"), B ", lowers it");
}
END_TEST

START_TEST(samples_follow_their_distributions)
{
    constexpr int COUNT = 1000;
    const char *sweep = sweep_of(
        "samples: 1000\nrandom:\n  " A ": {uniform: [0.7, 1.3]}\n  " B ": {normal: 1, deviation: 0.1}\n"
        "  " C
        ": {normal: 1, deviation: 0.2, min: 0.8, max: 1.2}\n  vehicle.mass: {one_of: [1 t, 1500 kg]}\n");
    const struct outcome outcome = VPLANT("sweep", sweep, "-o", scratch_path("out"));
    assert_status(outcome, 0);
    const double *a = column_of("out", A, COUNT), *b = column_of("out", B, COUNT),
                 *c = column_of("out", C, COUNT);
    const double *mass_t = column_of("out", "vehicle.mass", COUNT),
                 *sum = column_of("out", "measure.sum", COUNT);
    double a_variance = 0, b_variance = 0, covariance = 0, mean_t = 0;
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert(fabs(a[i] - 1) <= 0.3 && fabs(c[i] - 1) <= 0.2 && fabs(a[i] - 2 * b[i] - sum[i]) < 1e-11);
        a_variance += (a[i] - 1) * (a[i] - 1) / COUNT;
        b_variance += (b[i] - 1) * (b[i] - 1) / COUNT;
        covariance += (a[i] - 1) * (b[i] - 1) / COUNT;
        mean_t += mass_t[i] / COUNT;
    }
    /* Each within about three standard errors. */
    assert_within_share(a_variance, 0.03, 0.09);
    assert_within_share(b_variance, 0.01, 0.14);
    assert_near(covariance, 0, 0.0017);
    assert_near(mean_t, 1.25, 0.024);
    assert_near(share_of("out", "sum", A), 3.0 / 7, 0.07);
    assert_near(share_of("out", "sum", B), 4.0 / 7, 0.07);
    assert_near(share_of("out", "sum", C), 0, 0.02);
    assert_near(share_of("out", "valley", C), 1, 0.03);
    assert_contains(outcome.out, C "\n"); /* with no direction */

    assert_status(VPLANT("sweep", sweep, "-o", scratch_path("fewer"), "--set", "samples=3", "--set",
                         "random.name={one_of: [a, b]}"),
                  0);
    ck_assert(column_of("fewer", B, 3)[2] == b[2]);
    assert_status(
        VPLANT("sweep", sweep, "-o", scratch_path("other"), "--set", "samples=3", "--set", "seed=2"), 0);
    ck_assert(column_of("other", B, 3)[2] != b[2]);
}
END_TEST

START_TEST(shards_merge_to_the_same_bytes)
{
    const char *sweep = sweep_of(mixed), *parts = scratch_path("parts");
    assert_status(VPLANT("sweep", sweep, "-o", scratch_path("whole"), "-j", "1"), 1);
    assert_status(VPLANT("sweep", sweep, "-o", parts, "--shard", "3/3", "-j", "4"), 0);
    assert_status(VPLANT("sweep", sweep, "-o", parts, "--shard", "1/3"), 0);
    const struct outcome early = VPLANT("sweep", sweep, "-o", parts, "--merge");
    assert_status(early, 2);
    assert_contains(early.err, "lacks 10 of 30 cases, from case 2 on");
    assert_status(VPLANT("sweep", sweep, "-o", parts, "--shard", "2/3"), 0);
    assert_status(VPLANT("sweep", sweep, "-o", parts, "--merge"), 1);
    ck_assert_str_eq(file_in("parts", "cases.csv"), file_in("whole", "cases.csv"));
    ck_assert_str_eq(file_in("parts", "sensitivity.csv"), file_in("whole", "sensitivity.csv"));
}
END_TEST

START_TEST(resumes_from_a_journal_cut_anywhere)
{
    const char *sweep = sweep_of(mixed), *folder = scratch_path("out"),
               *journal = scratch_path("out/journal-1-of-1.jsonl");
    assert_status(VPLANT("sweep", sweep, "-o", folder, "-j", "1"), 1);
    const char *table = file_in("out", "cases.csv"), *text = read_file(journal);
    const off_t two_lines = strchr(strchr(text, '\n') + 1, '\n') + 1 - text;
    const off_t cuts[] = {two_lines + 40, two_lines, two_lines - 1};
    for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) {
        ck_assert(truncate(journal, cuts[i]) == 0 && unlink(scratch_path("out/cases.csv")) == 0);
        assert_contains(VPLANT("sweep", sweep, "-o", folder).err, "2 cases are done, 28 are left");
        ck_assert_str_eq(file_in("out", "cases.csv"), table);
    }
    const int held = open(journal, O_RDONLY);
    ck_assert_int_eq(flock(held, LOCK_EX), 0);
    assert_contains(VPLANT("sweep", sweep, "-o", folder).err, "another vplant is writing");
}
END_TEST

START_TEST(refuses_to_resume_another_sweep)
{
    const char *car = scratch_file("car.yaml", read_file("configs/vehicles/sedan-7dof.yaml")),
               *folder = scratch_path("out");
    /* The whole car is set before its mass, in whatever order they stand. */
    const char *sweep = sweep_of("grid: {vehicle.mass: [1200 kg], vehicle: [vplant:vehicles/suv.yaml, "
                                 "car.yaml, vplant:vehicles/sedan.yaml]}\n");
    const char *weight =
        "run.measures={weight: {final: tire.fl.fz + tire.fr.fz + tire.rl.fz + tire.rr.fz, unit: N}}";
    assert_status(VPLANT("sweep", sweep, "-o", folder, "--set", weight), 0);
    assert_within_share(column_of("out", "measure.weight", 3)[1], 1200 * 9.80665, 1e-6);
    const char *table = file_in("out", "cases.csv");
    assert_contains(VPLANT("sweep", sweep, "-o", folder, "--shard", "1/2").err, "is of another sweep");
    scratch_file("car.yaml", formatted("%swidth: 2 m\n", read_file(car)));
    assert_contains(VPLANT("sweep", sweep, "-o", folder, "--set", weight).err, "is of another sweep");
    ck_assert_int_eq(unlink(scratch_path("out/journal-1-of-1.jsonl")), 0);
    assert_contains(VPLANT("sweep", sweep, "-o", folder).err, "already has a cases.csv");
    ck_assert_str_eq(file_in("out", "cases.csv"), table);
}
END_TEST

START_TEST(a_case_with_the_ecu_is_what_sim_gives)
{
    assert_status(VPLANT("sweep", "vplant:sweep/abs-grid.yaml", "-o", scratch_path("out"), "--set",
                         "grid.start.speed=[80 km/h]"),
                  0);
    const double *distance_m = column_of("out", "measure.distance", 6);
    ck_assert(distance_m[0] < 0.9 * distance_m[3]);
    assert_status(VPLANT("sim", "vplant:demo.yaml", "--set", "road.friction=0.5", "--set",
                         "start.speed=80km/h", "--summary", scratch_path("sim.json")),
                  0);
    const char *value = strstr(strstr(read_file(scratch_path("sim.json")), "\"distance\""), "\"value\":");
    assert_within_share(distance_m[0], strtod(value + strlen("\"value\":"), nullptr), 1e-9);
}
END_TEST

START_TEST(a_listed_seed_keeps_all_its_digits)
{
    assert_status(VPLANT("sweep", sweep_of("grid: {vehicle.sensors.seed: [1234567890123456]}\n"), "-o",
                         scratch_path("out")),
                  0);
    assert_contains(file_in("out", "cases.csv"), "\n1,1234567890123456,pass,");
}
END_TEST

START_TEST(a_refused_case_keeps_its_row)
{
    assert_status(
        VPLANT("sweep", sweep_of("grid: {vehicle.mass: [1 t, -1 t, 2 t]}\n"), "-o", scratch_path("out")), 3);
    assert_contains(file_in("out", "cases.csv"), "\n2,-1,refused,,,");
    assert_contains(file_in("out", "cases.csv"), "sweep.yaml:2:28: mass: -1 t is out of range");
}
END_TEST

static const struct {
    const char *text, *message;
} refusals[] = {
    {"grid: {raod.friction: [1]}", "did you mean \"road\"?"},
    {"grid: {vehicle.mas: [1 t]}", "sweep.yaml:2:22: unknown key \"mas\""},
    {"grid: {vehicle.mass: [1000, 2000]}", "has no unit"},
    {"grid: {vehicle.mass: 1 t}", "expected a list"},
    {"grid: {vehicle.mass: {from: 1 t, to: 2 m, count: 2}}", "wrong unit"},
    {"grid: {vehicle: [vplant:vehicles/suv.yaml, lost.yaml, vplant:vehicles/suv.yaml]}", "lost.yaml"},
    {"grid: {road.friction: {from: 0.1, to: 1, count: 9999}, vehicle.mass: {from: 1 t, to: 2 t, count: "
     "9999}}",
     "more than 10000000"},
    {"random: {road.friction: {uniform: [0.5, 1]}}", "go together"},
    {"samples: 2\nrandom: {road.friction: [0.5, 1]}", "expected {uniform:"},
    {"samples: 2\nrandom: {road.friction: {normal: 1, deviation: 1, min: 1, max: 1}}",
     "less than a deviation"},
    {"samples: 2\nrandom: {road.friction: {one_of: [1]}}\ngrid: {road.friction: [1]}", "in the grid too"},
    {"grid: {measures.sum.final: [body.vx, body.x]}", "can't share a column"},
    {"grid: {road.friction: [0.3], road.friction.left: [1]}", "sweep.yaml:2:"},
    {"seed: 2", "keys to vary"},
};

START_TEST(refuses_bad_sweeps_before_it_starts)
{
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        const struct outcome outcome = VPLANT("sweep", sweep_of(refusals[i].text), "-o", scratch_path("out"));
        assert_status(outcome, 2);
        assert_contains(outcome.err, refusals[i].message);
    }
    assert_contains(VPLANT("sweep", sweep_of(mixed), "-o", scratch_path("out"), "--shard", "0/3").err,
                    "K from 1 to N");
    ck_assert_int_ne(access(scratch_path("out"), F_OK), 0);
}
END_TEST

SUITE(sweep)
{
    tcase_add_test(tests, a_grid_gives_a_row_for_each_case);
    tcase_add_test(tests, samples_follow_their_distributions);
    tcase_add_test(tests, shards_merge_to_the_same_bytes);
    tcase_add_test(tests, resumes_from_a_journal_cut_anywhere);
    tcase_add_test(tests, refuses_to_resume_another_sweep);
    tcase_add_test(tests, a_case_with_the_ecu_is_what_sim_gives);
    tcase_add_test(tests, a_listed_seed_keeps_all_its_digits);
    tcase_add_test(tests, a_refused_case_keeps_its_row);
    tcase_add_test(tests, refuses_bad_sweeps_before_it_starts);
}
