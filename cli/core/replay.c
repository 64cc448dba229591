#include "io/replay/replay.h"
#include "cli/run_options.h"
#include "io/text/number.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static enum exit_status say_not_comparable(const struct log_header *header, FILE *to)
{
    fprintf(to, "not comparable: the log is of model %s (vplant %s), and this is model %s (vplant %s)\n",
            header->model, header->version, log_model_id(), VPLANT_VERSION);
    return STATUS_INVALID;
}

static void say_difference(const struct log_header *header, const struct replay_outcome *outcome, FILE *to)
{
    const struct replay_witness *witness = &outcome->witness;
    fprintf(to, "different from tick %lld (%s s) on\n", (long long)outcome->first_different_tick,
            number_text(log_time_s(header, outcome->first_different_tick)).text);
    if (witness->signal)
        fprintf(to, "at %s s, %s is %s in the log and %s in the replay\n",
                number_text(log_time_s(header, witness->tick)).text, witness->signal->name,
                number_text(witness->logged).text, number_text(witness->replayed).text);
}

static enum exit_status say_outcome(const struct log_header *header, const struct replay_outcome *outcome,
                                    FILE *to)
{
    if (outcome->result == REPLAY_NOT_COMPARABLE)
        return say_not_comparable(header, to);
    if (outcome->result == REPLAY_DIFFERENT) {
        say_difference(header, outcome, to);
        return STATUS_FAIL;
    }
    if (!outcome->compared_ticks) {
        fputs("not comparable: the log is too short to hold a hash\n", to);
        return STATUS_INVALID;
    }
    fprintf(to, "%s: %lld ticks, from %s s to %s s, match bit for bit\n",
            outcome->met_gap ? "incomplete, since the log has a gap" : "identical",
            (long long)outcome->compared_ticks, number_text(log_time_s(header, header->first_tick)).text,
            number_text(log_time_s(header, header->first_tick + outcome->compared_ticks - 1)).text);
    return outcome->met_gap ? STATUS_INVALID : STATUS_PASS;
}

static enum exit_status play(struct replay *replay, const struct log_header *header,
                             struct run_options *options, bool what_if)
{
    struct replay_outcome outcome;
    if (!replay_play(replay, &outcome)) {
        if (options->run->recorder)
            recorder_abandon(options->run->recorder);
        return STATUS_USAGE;
    }
    FILE *to = options->summary.file == stdout ? stderr : stdout;
    if (what_if && header->bus_count)
        fputs("what if: the ECU's commands stay as recorded, so it doesn't react to the change\n", to);
    const enum exit_status likeness = say_outcome(header, &outcome, to);
    if (what_if) {
        const enum exit_status verdict = run_options_finish(options, nullptr);
        return outcome.met_gap ? STATUS_INVALID : verdict;
    }
    /* It is the same run, so a new log keeps the old one's summary, with the bench's timing. */
    struct recorder *recorder = options->run->recorder;
    options->run->recorder = nullptr;
    if (recorder && !recorder_close(recorder, likeness == STATUS_PASS ? outcome.summary : nullptr,
                                    &options->run->load->problem))
        return STATUS_USAGE;
    if (options->summary.file)
        run_options_finish(options, nullptr);
    return options->summary_failed ? STATUS_USAGE : likeness;
}

static enum exit_status replay_log(const struct arguments *arguments, struct load *load,
                                   struct log_reader *reader)
{
    const struct log_header *header = log_header_of(reader);
    const char **what_if = option_values(arguments, "set", load);
    struct replay *replay = replay_new(load, reader, what_if);
    if (!replay) {
        problem_prefix(&load->problem, "%s: ", arguments->operands[0]);
        if (replay_is_of_this_model(header) || *what_if)
            return STATUS_USAGE;
        fprintf(stderr, "%s\n", load->problem.text);
        return say_not_comparable(header, stdout);
    }
    struct run_options options;
    enum exit_status status = STATUS_USAGE;
    if (run_options_for(replay_run(replay), arguments, arguments->operands[0], &options) &&
        run_open_log(options.run, &options.log))
        status = play(replay, header, &options, *what_if != nullptr);
    output_abandon(&options.summary);
    replay_free(replay);
    return status;
}

/* A snapshot is raw state from a file, which no check can vouch for in full; so it is run in a child. */
static enum exit_status replay_in_child(const struct arguments *arguments, struct load *load,
                                        struct log_reader *reader)
{
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return replay_log(arguments, load, reader);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        problem_set(&load->problem, "can't start the replay: %s", strerror(errno));
    else if (WIFEXITED(status))
        exit(WEXITSTATUS(status));
    else
        problem_set(&load->problem, "%s: the replay broke off (%s); the segment's snapshot may be damaged",
                    arguments->operands[0], strsignal(WTERMSIG(status)));
    return STATUS_USAGE;
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    struct log_reader *reader = log_open(load, arguments->operands[0]);
    if (!reader)
        return STATUS_USAGE;
    const enum exit_status status =
        (log_header_of(reader)->snapshot.bytes ? replay_in_child : replay_log)(arguments, load, reader);
    log_close(reader);
    return status;
}

const struct command replay_command = {
    .name = "replay",
    .operands = "LOG",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Recomputes a run from its log alone, and says whether every bit matches.",
    .details =
        "With --log it recovers signals and rates that were not logged. With --set it answers \"what if\":\n"
        "the ECU's commands stay as recorded, and the exit status is the new verdict's.\n"
        "Exit status: 0 identical, 1 different, 2 bad usage or input, 3 not comparable, or the log has a "
        "gap.",
    .options = (const struct command_option[]){RUN_OPTIONS, {}},
    .examples = "vplant replay run.mf4\n"
                "vplant replay run.mf4 --log tires.csv --signals 'tire.*'\n"
                "vplant replay run.mf4 --set road.friction=0.4 --log wet.mf4",
    .run = run,
};
