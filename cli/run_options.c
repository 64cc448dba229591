#include "cli/run_options.h"
#include "io/text/json.h"

static bool logs_spare_summary(struct load *load, const char *const *paths, const char *summary_path)
{
    for (; summary_path && *paths; paths++)
        if (paths_are_same_file(*paths, summary_path))
            return problem_set(&load->problem, "%s is the summary too; choose another name for the log",
                               *paths);
    return true;
}

bool run_options_for(struct run *run, const struct arguments *arguments, const char *also_input,
                     struct run_options *options)
{
    struct load *load = run->load;
    const char *summary_path = option_value(arguments, "summary");
    *options = (struct run_options){
        .run = run,
        .log = {.paths = option_values(arguments, "log", load),
                .signals = option_value(arguments, "signals"),
                .tick_cpu = -1,
                .also_input = also_input},
    };
    if (!option_quantity(arguments, "every", "s", &options->log.every_s, load) ||
        !logs_spare_summary(load, options->log.paths, summary_path))
        return false;
    print_warnings(load);
    return !summary_path || output_open(load, summary_path, also_input, &options->summary);
}

bool run_options_read(const struct arguments *arguments, const char *also_input, struct load *load,
                      struct run_options *options)
{
    struct run *run =
        run_load(load, &(struct run_request){arguments->operands[0], option_values(arguments, "set", load)});
    return run && run_options_for(run, arguments, also_input, options);
}

enum exit_status verdict_status(enum verdict verdict)
{
    return verdict == VERDICT_PASS ? STATUS_PASS : verdict == VERDICT_FAIL ? STATUS_FAIL : STATUS_INVALID;
}

void print_summary(const json_t *summary)
{
    const char *name;
    json_t *item;
    size_t index;
    json_object_foreach(json_object_get(summary, "measures"), name, item)
    {
        const json_t *value = json_object_get(item, "value");
        if (json_is_number(value))
            printf("%s: %.5g %s\n", name, json_number_value(value),
                   json_string_value(json_object_get(item, "unit")));
        else
            printf("%s: no value\n", name);
    }
    fflush(stdout);
    json_array_foreach(json_object_get(summary, "reasons"), index, item)
    {
        fprintf(stderr, "%s\n", json_string_value(item));
    }
    const size_t check_count = json_array_size(json_object_get(summary, "checks"));
    printf("%s: %.3f s, %zu check%s\n", json_string_value(json_object_get(summary, "verdict")),
           json_number_value(json_object_get(summary, "end_s")) -
               json_number_value(json_object_get(summary, "start_s")),
           check_count, check_count == 1 ? "" : "s");
}

enum exit_status run_options_finish(struct run_options *options, json_t *timing)
{
    enum verdict verdict;
    struct problem problem;
    json_t *summary = run_finish(options->run, timing, &verdict);
    if (options->summary.file != stdout)
        print_summary(summary);
    if (options->summary.file) {
        json_write_summary(summary, options->summary.file);
        if (!output_commit(&options->summary, &problem)) {
            fprintf(stderr, "%s\n", problem.text);
            verdict = VERDICT_INVALID;
            options->summary_failed = true;
        }
    }
    json_decref(summary);
    return verdict_status(verdict);
}
