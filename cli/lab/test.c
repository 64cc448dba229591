#include "analysis/suite/report.h"
#include "analysis/suite/result.h"
#include "analysis/suite/suite.h"
#include "cli/controller_options.h"
#include "cli/run_options.h"
#include "io/text/json.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_bool interrupted;

static void interrupt(int)
{
    interrupted = true;
}

/* A second signal ends the program at once. A reader that has gone away must not cost the reports. */
static void catch_signals(void)
{
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* unless under nohup */
        sigaction(SIGHUP, &action, nullptr);
    signal(SIGPIPE, SIG_IGN);
}

static struct executor *choose_executor(const struct arguments *arguments, struct load *load)
{
    struct lockstep_program program;
    const char *bench = option_value(arguments, "bench");
    if (!controller_options_read(arguments, load, &program))
        return nullptr;
    if (bench && program.command) {
        problem_set(&load->problem, "--controller runs offline and --bench in real time; give one of them");
        return nullptr;
    }
    const char **given = option_values(arguments, "set", load);
    const char *for_reference = *overrides_choose(&load->arena, given, NAMES("ecu"), true);
    if (for_reference && (bench || program.command)) {
        problem_set(&load->problem,
                    "--set %s: `ecu` sets the offline reference ECU, and would not reach the one under test; "
                    "leave it out",
                    for_reference);
        return nullptr;
    }
    if (!bench)
        return offline_executor_new(load, program);
    const char **overrides = overrides_choose(&load->arena, given, NAMES(BENCH_KEYS), true);
    return bench_executor_new(load, &(struct run_request){bench, overrides});
}

/* A bench's logs can't be made again, so they go where they will last. */
static bool make_logs_folder(const char *given, struct executor *executor, struct load *load)
{
    const char *temporary = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    char *folder =
        given ? arena_printf(&load->arena, "%s", given)
              : arena_printf(&load->arena, "%s/vplant-test-XXXXXX", executor->is_bench ? "." : temporary);
    const bool made = given ? mkdir(folder, ACCESSPERMS) == 0 || errno == EEXIST : mkdtemp(folder) != nullptr;
    executor->logs_folder = folder;
    return (made && access(arena_printf(&load->arena, "%s/", folder), W_OK) == 0) ||
           problem_set(&load->problem, "can't write logs to %s: %s; name another folder with --logs", folder,
                       strerror(errno));
}

static bool prepare(const struct arguments *arguments, struct suite *suite, struct output *junit,
                    struct output *summary)
{
    struct load *load = suite->load;
    const char *junit_path = option_value(arguments, "junit"),
               *summary_path = option_value(arguments, "summary");
    if (junit_path && summary_path && paths_are_same_file(junit_path, summary_path))
        return problem_set(&load->problem, "--junit and --summary both name %s; give each its own file",
                           junit_path);
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!suite_add(suite, arguments->operands[i]))
            return false;
    return suite_load(suite, option_values(arguments, "set", load)) &&
           make_logs_folder(option_value(arguments, "logs"), suite->executor, load) &&
           (!junit_path || output_open(load, junit_path, nullptr, junit)) &&
           (!summary_path || output_open(load, summary_path, nullptr, summary)) &&
           (!suite->executor->is_bench || bench_executor_open(suite->executor));
}

static bool commit(struct output *output)
{
    struct problem problem;
    const bool written = !output->file || output_commit(output, &problem);
    if (!written)
        fprintf(stderr, "%s\n", problem.text);
    return written;
}

static enum exit_status publish(const json_t *report, struct output *junit, struct output *summary)
{
    FILE *table = junit->file == stdout || summary->file == stdout ? stderr : stdout;
    if (junit->file)
        report_junit(junit->file, report);
    if (summary->file)
        json_write_summary(report, summary->file);
    const bool has_junit = commit(junit), has_summary = commit(summary);
    report_table(table, report);
    fflush(table);
    return has_junit && has_summary ? verdict_status(result_verdict(report)) : STATUS_INVALID;
}

static enum exit_status test(const struct arguments *arguments, struct load *load)
{
    struct executor *executor = choose_executor(arguments, load);
    if (!executor)
        return STATUS_USAGE;
    executor->interrupted = &interrupted;
    executor->progress = stderr;
    struct suite suite = {.load = load, .executor = executor};
    struct output junit = {}, summary = {};
    const bool has_own_folder = !option_value(arguments, "logs");
    json_t *report = nullptr;
    catch_signals();
    if (prepare(arguments, &suite, &junit, &summary)) {
        print_warnings(load);
        fprintf(stderr, "%zu test%s against %s\n", suite.file_count, suite.file_count == 1 ? "" : "s",
                executor->against);
        report = suite_perform(&suite);
    }
    executor->close(executor);
    if (has_own_folder && !executor->is_bench)
        suite_discard_passed_logs(report);
    const enum exit_status status = report ? publish(report, &junit, &summary) : STATUS_USAGE;
    output_abandon(&junit);
    output_abandon(&summary);
    if (executor->logs_folder && (!has_own_folder || rmdir(executor->logs_folder) != 0) && report)
        fprintf(stderr, "The logs are in %s\n", executor->logs_folder);
    json_decref(report);
    suite_free(&suite);
    return status;
}

const struct command test_command = {
    .name = "test",
    .operands = "FILE|DIR...",
    .min_operands = 1,
    .max_operands = OPERANDS_UNLIMITED,
    .summary = "Tests an ECU with scenarios and standard procedures.",
    .details = "By default offline, against the reference ECU. Every file is validated before any is run.\n"
               "Each case is judged alone. With --bench or --controller, an invalid one is retried twice.\n"
               "Ctrl-C still writes the reports.\n"
               "Exit status: 0 passed, 1 the ECU failed, 2 bad usage or input, 3 the bench was at fault.",
    .options =
        (const struct command_option[]){
            {"bench", "FILE", "run in real time, on this run file's buses and car", 0},
            CONTROLLER_OPTIONS,
            SET_OPTION,
            {"junit", "PATH", "write JUnit XML", 0},
            {"summary", "PATH", "write every verdict and figure as JSON", 0},
            {"logs", "DIR", "keep each case's log here (default offline: only those of failed tests)", 0},
            {},
        },
    .examples = "vplant test vplant:suite --junit out.xml\n"
                "vplant test vplant:suite/handling/sine-with-dwell.yaml --set ecu.esc=false --logs logs\n"
                "vplant test cases --bench bench.yaml --junit night.xml\n"
                "vplant test cases --controller ./my-abs",
    .run = test,
};
