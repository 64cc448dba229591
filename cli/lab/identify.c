#include "analysis/identify/results.h"
#include "analysis/identify/vehicle_file.h"
#include "analysis/parallel/parallel.h"
#include "analysis/plot/plot.h"
#include "cli/run_options.h"

enum { OUTPUT_VEHICLE, OUTPUT_SUMMARY, OUTPUT_TRACES, OUTPUT_PLOT, OUTPUT_COUNT };

static const char *const output_options[OUTPUT_COUNT] = {"output", "summary", "traces", "plot"};

/* Before the fit, so that a bad path costs no time. */
static bool open_outputs(const struct arguments *arguments, const struct job *job, struct output *outputs)
{
    struct load *load = job->load;
    const char *plot_path = option_value(arguments, "plot");
    if (plot_path && !plot_check_path(load, plot_path))
        return false;
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = option_value(arguments, output_options[i]);
        for (size_t j = 0; path && j < i; j++)
            if (outputs[j].file && paths_are_same_file(path, outputs[j].path))
                return problem_set(&load->problem, "--%s and --%s both name %s; give each its own file",
                                   output_options[j], output_options[i], path);
        if (path && !output_open(load, path, job->drive.path, &outputs[i]))
            return false;
    }
    output_abandon(&outputs[OUTPUT_PLOT]);
    return true;
}

static bool tell(const struct identification *result, const char *plot_path, struct output *outputs)
{
    bool prints = true;
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        prints &= outputs[i].file != stdout;
    identification_print(result, prints ? stdout : stderr);
    if (outputs[OUTPUT_VEHICLE].file)
        vehicle_file_write(result->job, outputs[OUTPUT_VEHICLE].file);
    if (outputs[OUTPUT_SUMMARY].file)
        identification_write_json(result, outputs[OUTPUT_SUMMARY].file);
    if (outputs[OUTPUT_TRACES].file)
        identification_write_traces(result, outputs[OUTPUT_TRACES].file);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (outputs[i].file && !output_commit(&outputs[i], &result->job->load->problem))
            return false;
    return !plot_path || identification_plot(result, plot_path);
}

static enum exit_status study(const struct job *job, size_t thread_count, const char *plot_path,
                              struct output *outputs)
{
    struct load *load = job->load;
    struct plant_params *params = ARENA_NEW(&load->arena, struct plant_params, 1);
    struct estimate estimate;
    struct identification result = {.job = job, .estimate = job->unknown_count ? &estimate : nullptr};
    *params = *job->params;
    print_warnings(load);
    if (result.estimate &&
        !(identify_fit(job, thread_count, &estimate) && vehicle_file_make(job, &estimate, params)))
        return STATUS_USAGE;
    result.scores = identify_score(job, params);
    if (!result.scores) {
        fprintf(stderr, "%s%s, so it has no score and nothing was written\n",
                result.estimate ? "as fitted, " : "", load->problem.text);
        return STATUS_FAIL;
    }
    if (!tell(&result, plot_path, outputs))
        return STATUS_USAGE;
    return result.estimate && !estimate.converged ? STATUS_FAIL : STATUS_PASS;
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    const struct job_request request = {.path = arguments->operands[0],
                                        .overrides = option_values(arguments, "set", load),
                                        .scored_vehicle = option_value(arguments, "score"),
                                        .recording = option_value(arguments, "recording")};
    long thread_count = (long)parallel_core_count();
    struct job job;
    struct output outputs[OUTPUT_COUNT] = {};
    enum exit_status status = STATUS_USAGE;
    if (request.scored_vehicle && option_value(arguments, "output"))
        problem_set(
            &load->problem,
            "--score fits nothing, so there is no vehicle to write; remove one of --score and --output");
    else if (option_integer(arguments, "jobs", 1, 1024, &thread_count, load) &&
             job_load(load, &request, &job) && open_outputs(arguments, &job, outputs))
        status = study(&job, (size_t)thread_count, option_value(arguments, "plot"), outputs);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        output_abandon(&outputs[i]);
    return status;
}

const struct command identify_command = {
    .name = "identify",
    .operands = "JOB",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Fits a vehicle's parameters to a measured drive, or scores a vehicle on one.",
    .details =
        "JOB names the car, the recording (CSV, or a candump log with its DBC), the signals to match and\n"
        "the parameters to fit; docs/identify.md describes it.\n"
        "Exit status: 0 done, 1 the fit did not converge or the car did not last the drive, 2 bad usage or "
        "input.",
    .options =
        (const struct command_option[]){
            {.name = "output", .letter = 'o', .value_name = "PATH", .help = "write the identified vehicle"},
            {.name = "score",
             .value_name = "VEHICLE",
             .help = "fit nothing; score this car on the whole recording"},
            {.name = "recording",
             .value_name = "PATH",
             .help = "use all of this recording, which has the job's signals"},
            SET_OPTION,
            {.name = "plot", .value_name = "PATH", .help = "draw model against measurement (.svg or .png)"},
            {.name = "traces", .value_name = "PATH", .help = "write model and measurement as CSV"},
            {.name = "summary", .value_name = "PATH", .help = "write the figures as JSON, in SI"},
            {.name = "jobs", .letter = 'j', .value_name = "N", .help = "use this many cores (default: all)"},
            {},
        },
    .examples = "vplant identify track.yaml -o car.yaml --plot fit.png\n"
                "vplant identify track.yaml --score car.yaml --recording another-lap.csv",
    .run = run,
};
