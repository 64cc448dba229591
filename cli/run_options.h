/* What `run` and `sim` share: their options, and the closing report. */
#pragma once

#include "cli/command.h"
#include "io/run/run.h"
#include "io/text/output.h"

#define SET_OPTION \
    {.name = "set", .value_name = "KEY=VALUE", .help = "override a key, also inside the vehicle (repeatable)"}

#define RUN_OPTIONS \
    SET_OPTION, \
        {.name = "log", \
         .value_name = "PATH", \
         .help = "write a log (repeatable); the extension gives the format"}, \
        {.name = "signals", \
         .value_name = "PATTERNS", \
         .help = "what to log, such as 'body.*,wheel.*.spin', main or all"}, \
        {.name = "every", .value_name = "TIME", .help = "log signals this often (default: every step)"}, \
        {.name = "summary", .value_name = "PATH", .help = "write the verdict and figures as JSON"}

struct run_options {
    struct run *run;
    struct log_request log; /* for the caller to complete, and to pass to run_open_log */
    bool summary_failed;
    struct output summary; /* opened early, so that a bad path is refused before the run */
};

/* Loads the run that the first operand names. `also_input` (may be nullptr) is spared by every output. If the
 * run is not started after all, call output_abandon on the summary. */
bool run_options_read(const struct arguments *arguments, const char *also_input, struct load *load,
                      struct run_options *options);

/* The same, for a run that is loaded already. */
bool run_options_for(struct run *run, const struct arguments *arguments, const char *also_input,
                     struct run_options *options);

/* Calls run_finish, writes the summary, and prints the verdict; its reasons go to standard error. */
enum exit_status run_options_finish(struct run_options *options, json_t *timing);

/* The figures and the verdict of a summary, as run_options_finish prints them. */
void print_summary(const json_t *summary);

enum exit_status verdict_status(enum verdict verdict);
