#include "io/config/node.h"
#include "io/text/csv_table.h"
#include "plant/signal/unit.h"
#include "tests/support/live.h"

#include <stdio.h>

constexpr double FREQUENCY_HZ = 1.953125; /* on a line of the spectrum, at 100 samples a second */

/* 20 s of a synthetic sine. */
static const char *sine_file(const char *name, const char *heading, double step_s, double amplitude,
                             double offset, double delay_s)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%s\n", heading);
    for (long i = 0; i <= lround(20.48 / step_s); i++)
        fprintf(file, "%.4f,%.12g\n", (double)i * step_s,
                offset + amplitude * sin(2 * PI * FREQUENCY_HZ * ((double)i * step_s - delay_s)));
    fclose(file);
    return path;
}

static double figure(const char *name)
{
    json_t *summary = json_load_file(scratch_path("figures.json"), 0, nullptr);
    const double value = json_number_value(json_at(summary, formatted("signals.0.%s", name)));
    json_decref(summary);
    return value;
}

START_TEST(figures_of_two_sines_match_their_closed_forms)
{
    const double delay_s = 0.0237;
    const double phase = 2 * PI * FREQUENCY_HZ * delay_s;
    const char *a = sine_file("a.csv", "time,body.yaw_rate", 0.001, 10 * RAD_PER_DEG, 0, 0);
    const char *b = sine_file("b.csv", "time_s,yaw_dps", 0.01, 8, 1, delay_s);
    assert_status(VPLANT("compare", a, b, "--pair", "body.yaw_rate=yaw_dps", "--summary",
                         scratch_path("figures.json"), "--spectra", scratch_path("spectra.csv")),
                  0);
    const double swing_deg = sqrt(100 + 64 - 160 * cos(phase));
    assert_within_share(figure("rms"), sqrt(swing_deg * swing_deg / 2 + 1) * RAD_PER_DEG, 1e-3);
    assert_within_share(figure("peak"), (swing_deg + 1) * RAD_PER_DEG, 1e-3);
    assert_within_share(figure("bias"), -RAD_PER_DEG, 2e-3);
    assert_near(figure("correlation"), cos(phase), 1e-3);
    assert_near(figure("delay_s"), delay_s, 1e-4);

    struct load load = {};
    struct csv_table spectra;
    ck_assert(csv_table_load(&load, scratch_path("spectra.csv"), &spectra));
    const double *frequency_hz = csv_table_find(&spectra, "frequency_hz")->values;
    const size_t line = (size_t)lround(FREQUENCY_HZ / frequency_hz[1]);
    assert_near(csv_table_find(&spectra, "gain")->values[line], 0.8, 1e-3);
    assert_near(csv_table_find(&spectra, "phase_deg")->values[line], -phase / RAD_PER_DEG, 0.01);
    assert_near(csv_table_find(&spectra, "coherence")->values[line], 1, 1e-4);
    double variance = 0;
    for (size_t i = 0; i < spectra.row_count; i++)
        variance += csv_table_find(&spectra, "density_a")->values[i] * frequency_hz[1];
    assert_within_share(variance, 50 * RAD_PER_DEG * RAD_PER_DEG, 1e-3);
    load_free(&load);
}
END_TEST

START_TEST(limits_set_the_exit_status_and_need_units)
{
    const char *a = sine_file("c.csv", "t,speed [km/h]", 0.01, 3.6, 36, 0);
    const char *b = sine_file("d.csv", "Time,Speed [m/s]", 0.01, 1, 10.5, 0);
    assert_status(
        VPLANT("compare", a, b, "--limit", "speed.rms < 0.51 m/s", "--limit", "speed.correlation > 0.999"),
        0);
    assert_status(VPLANT("compare", a, b, "--limit", "speed.rms < 1.7 km/h"), 1);
    assert_status(VPLANT("compare", a, b, "--limit", "speed.rms < 1"), 2);
    assert_status(VPLANT("compare", a, b, "--limit", "1 < 2"), 2);
    assert_status(VPLANT("compare", a, b, "--shift", "-30ms", "--limit", "abs(speed.delay + 30 ms) < 0.1 ms"),
                  0);
    assert_contains(VPLANT("compare", a, b, "--from", "30s").err, "no time in common");
    const char *flat = sine_file("e.csv", "time,speed [m/s]", 0.01, 0, 10, 0);
    assert_status(VPLANT("compare", a, flat, "--limit", "not speed.correlation < 0.9"), 1);
    assert_contains(VPLANT("compare", a, sine_file("f.csv", "time,speed", 0.01, 1, 0, 0)).err, "has no unit");
    assert_contains(VPLANT("compare", a, sine_file("g.csv", "time,speed [deg]", 0.01, 1, 0, 0)).err,
                    "can't be compared");
}
END_TEST

START_TEST(a_log_equals_its_own_csv)
{
    const char *log = scratch_path("same.mf4");
    const char *csv = scratch_path("same.csv");
    assert_status(VPLANT("sim", "tests/log/bench.yaml", "--log", log, "--log", csv, "--every", "10ms"), 0);
    const struct outcome outcome =
        VPLANT("compare", log, csv, "--limit", "body.yaw_rate.peak == 0", "--limit", "tire.rr.fz.peak == 0");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "at 301 times");
    assert_contains(VPLANT("compare", log, csv, "--pair", "body.vx=body.vx", "--pair", "body.vx=body.vy").err,
                    "\"body.vx\" is paired twice");
    assert_contains(VPLANT("compare", csv, log, "--summary", log).err, "is an input");
    assert_contains(VPLANT("compare", csv, log, "--summary", "-", "--spectra", "-").err, "both name -");
}
END_TEST

START_TEST(only_a_column_named_like_our_signals_is_taken_for_si)
{
    const char *a = sine_file("a.csv", "time,speed [km/h]", 0.01, 3.6, 36, 0);
    for (const char *const *ours = NAMES("body.vx", "steering.rack_rate", "can.chassis.Status.Speed"); *ours;
         ours++)
        assert_status(VPLANT("compare", a, sine_file("b.csv", formatted("time,%s", *ours), 0.01, 1, 10, 0),
                             "--pair", formatted("speed=%s", *ours), "--limit", "speed.peak < 1e-9 m/s"),
                      0);
    const struct outcome foreign = VPLANT(
        "compare", a, sine_file("c.csv", "time,ESP.Speed", 0.01, 3.6, 36, 0), "--pair", "speed=ESP.Speed");
    assert_status(foreign, 2);
    assert_contains(foreign.err, "has no unit");
}
END_TEST

SUITE(compare)
{
    tcase_add_test(tests, figures_of_two_sines_match_their_closed_forms);
    tcase_add_test(tests, limits_set_the_exit_status_and_need_units);
    tcase_add_test(tests, a_log_equals_its_own_csv);
    tcase_add_test(tests, only_a_column_named_like_our_signals_is_taken_for_si);
}
