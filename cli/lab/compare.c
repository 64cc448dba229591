#include "analysis/compare/compare.h"
#include "cli/command.h"
#include "io/text/csv_quote.h"
#include "io/text/json.h"
#include "io/text/output.h"
#include "io/text/shown_unit.h"
#include "plant/signal/unit.h"

#include <math.h>
#include <string.h>

static void print_figure(double value)
{
    if (isnan(value))
        printf(" %11s", "-");
    else
        printf(" %11.4g", value);
}

static void print_table(const struct comparison *comparison)
{
    int width = (int)strlen("signal");
    for (size_t i = 0; i < comparison->signal_count; i++)
        width = (int)fmax(width, fmin(60, (double)strlen(comparison->signals[i].name)));
    printf("A minus B from %.10g s to %.10g s, at %zu times\n", comparison->from_s, comparison->to_s,
           comparison->sample_count);
    printf("%-*s %-7s %11s %11s %11s %11s %11s %11s\n", width, "signal", "unit", "rms", "bias", "peak",
           "peak at (s)", "correlation", "B lags (ms)");
    for (const struct compared_signal *signal = comparison->signals;
         signal < comparison->signals + comparison->signal_count; signal++) {
        const struct shown_unit unit = unit_shown_for(signal->unit);
        const struct likeness *likeness = &signal->likeness;
        printf("%-*s %-7s", width, signal->name, *unit.text ? unit.text : "-");
        print_figure(likeness->rms / unit.to_si);
        print_figure(likeness->bias / unit.to_si);
        print_figure(likeness->peak / unit.to_si);
        printf(" %11.3f", likeness->peak_time_s);
        print_figure(likeness->correlation);
        print_figure(round(likeness->delay_s * 1e4) / 10 + 0.0);
        putchar('\n');
    }
    for (size_t i = 0; i < comparison->limit_count; i++)
        printf("%s: %s\n", comparison->limits[i].kept ? "pass" : "fail", comparison->limits[i].text);
}

static void write_spectra(const struct comparison *comparison, struct arena *arena, FILE *to)
{
    fputs("signal,frequency_hz,density_a,density_b,gain,phase_deg,coherence\n", to);
    for (const struct compared_signal *signal = comparison->signals;
         signal < comparison->signals + comparison->signal_count; signal++) {
        const char *name = csv_quote(arena, signal->name);
        for (const struct spectral_line *line = signal->spectra.lines;
             line < signal->spectra.lines + signal->spectra.count; line++)
            fprintf(to, "%s,%.9g,%.6g,%.6g,%.6g,%.6g,%.6g\n", name, line->frequency_hz, line->density_a,
                    line->density_b, line->gain, line->phase_rad / RAD_PER_DEG, line->coherence);
    }
}

static bool keeps_limits(const struct comparison *comparison)
{
    bool kept = true;
    for (size_t i = 0; i < comparison->limit_count; i++)
        kept &= comparison->limits[i].kept;
    return kept;
}

static void write_summary(const struct comparison *comparison, FILE *to)
{
    json_t *signals = json_array();
    for (const struct compared_signal *signal = comparison->signals;
         signal < comparison->signals + comparison->signal_count; signal++) {
        const struct likeness *likeness = &signal->likeness;
        json_array_append_new(
            signals, json_pack("{so so so so so so so so so}", "name", json_text(signal->name), "name_in_b",
                               json_text(signal->name_in_b), "unit", json_text(signal->unit), "rms",
                               json_finite(likeness->rms), "bias", json_finite(likeness->bias), "peak",
                               json_finite(likeness->peak), "peak_time_s", json_finite(likeness->peak_time_s),
                               "correlation", json_finite(likeness->correlation), "delay_s",
                               json_finite(likeness->delay_s)));
    }
    json_t *limits = json_array();
    for (const struct compared_limit *limit = comparison->limits;
         limit < comparison->limits + comparison->limit_count; limit++)
        json_array_append_new(limits, json_pack("{so ss}", "limit", json_text(limit->text), "verdict",
                                                limit->kept ? "pass" : "fail"));
    json_t *summary = json_pack("{ss sf sf sI so so}", "verdict", keeps_limits(comparison) ? "pass" : "fail",
                                "from_s", comparison->from_s, "to_s", comparison->to_s, "samples",
                                (json_int_t)comparison->sample_count, "signals", signals, "limits", limits);
    json_write_summary(summary, to);
    json_decref(summary);
}

/* `path` may be nullptr. */
static bool open_output(struct load *load, const char *path, const struct compare_request *request,
                        struct output *output)
{
    return !path ||
           output_open(load, path,
                       paths_are_same_file(path, request->path_a) ? request->path_a : request->path_b,
                       output);
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    const char *spectra_path = option_value(arguments, "spectra"),
               *summary_path = option_value(arguments, "summary");
    if (spectra_path && summary_path && paths_are_same_file(spectra_path, summary_path)) {
        problem_set(&load->problem, "--spectra and --summary both name %s; give each its own file",
                    spectra_path);
        return STATUS_USAGE;
    }
    struct compare_request request = {
        .path_a = arguments->operands[0],
        .path_b = arguments->operands[1],
        .signals = option_value(arguments, "signals"),
        .pairs = option_values(arguments, "pair", load),
        .limits = option_values(arguments, "limit", load),
        .from_s = -INFINITY,
        .to_s = INFINITY,
        .with_spectra = spectra_path != nullptr,
    };
    struct comparison comparison;
    struct output spectra = {};
    struct output summary = {};
    bool done = option_quantity(arguments, "from", "s", &request.from_s, load) &&
                option_quantity(arguments, "to", "s", &request.to_s, load) &&
                option_quantity(arguments, "shift", "s", &request.shift_s, load) &&
                open_output(load, spectra_path, &request, &spectra) &&
                open_output(load, summary_path, &request, &summary) && compare(load, &request, &comparison);
    if (done && spectra.file != stdout && summary.file != stdout)
        print_table(&comparison);
    if (done && spectra.file) {
        write_spectra(&comparison, &load->arena, spectra.file);
        done = output_commit(&spectra, &load->problem);
    }
    if (done && summary.file) {
        write_summary(&comparison, summary.file);
        done = output_commit(&summary, &load->problem);
    }
    output_abandon(&spectra);
    output_abandon(&summary);
    return !done ? STATUS_USAGE : keeps_limits(&comparison) ? STATUS_PASS : STATUS_FAIL;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Compares a run with another, or with a measurement.",
    .details =
        "A and B are logs (.mf4), or CSV files with a time column. A limit is a condition on SIGNAL.rms,\n"
        ".bias, .peak, .correlation or .delay, by the signal's name in A.\n"
        "Exit status: 0 every limit is kept, 1 one is not, 2 bad usage or input.",
    .options =
        (const struct command_option[]){
            {.name = "signals", .value_name = "PATTERNS", .help = "only these (default: all that both have)"},
            {.name = "pair",
             .value_name = "IN_A=IN_B",
             .help = "compare signals of different names (repeatable)"},
            {.name = "limit", .value_name = "CONDITION", .help = "fail unless this holds (repeatable)"},
            {.name = "from", .value_name = "TIME", .help = "start here, on A's time axis"},
            {.name = "to", .value_name = "TIME", .help = "end here"},
            {.name = "shift", .value_name = "TIME", .help = "add this to B's times"},
            {.name = "spectra",
             .value_name = "PATH",
             .help = "write spectra, gain, phase and coherence as CSV"},
            {.name = "summary", .value_name = "PATH", .help = "write the figures as JSON, in SI"},
            {},
        },
    .examples = "vplant compare before.mf4 after.mf4 --signals 'body.*'\n"
                "vplant compare run.mf4 car.csv --pair body.yaw_rate=yaw_rate_dps --limit 'body.yaw_rate.rms "
                "< 1.3 deg/s'",
    .run = run,
};
