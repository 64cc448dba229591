#include "analysis/closed_loop/reference.h"
#include "cli/controller_options.h"
#include "cli/run_options.h"
#include "io/offline/recording.h"

static bool find_last_tick(const struct run *run, const struct recording *recording, int64_t *last_tick)
{
    const bool has_duration = run->own_scenario->duration_ticks != INT64_MAX;
    *last_tick = has_duration ? INT64_MAX - 1 : (recording->length_ns + run->step_ns - 1) / run->step_ns;
    return has_duration || recording->offline ||
           node_fail(run->load, run->root,
                     "a simulation needs an end; add `duration: 10 s`, or use --set duration=10s");
}

static enum exit_status simulate(const struct arguments *arguments, struct load *load)
{
    const char *recording_path = option_value(arguments, "can-in");
    struct run_options options;
    struct lockstep_program program;
    if (!controller_options_read(arguments, load, &program) ||
        !run_options_read(arguments, recording_path, load, &options))
        return STATUS_USAGE;

    struct offline offline = offline_new(options.run);
    struct recording recording = {};
    struct lockstep *lockstep = nullptr;
    enum exit_status status = STATUS_USAGE;
    int64_t last_tick;
    if ((recording_path ? recording_open(&recording, &offline, recording_path)
                        : program.command || reference_ecu_join(&offline)) &&
        find_last_tick(options.run, &recording, &last_tick) &&
        (!program.command || (lockstep = lockstep_open(&offline, program))) &&
        run_open_log(options.run, &options.log)) {
        print_warnings(load);
        if (!offline_run(&offline, last_tick))
            fprintf(stderr, "%s\n", load->problem.text);
        if (recording_path)
            fprintf(stderr, "%s: played %zu frames, and skipped %zu with ids that the plant sends\n",
                    recording_path, recording.played_frames, recording.own_frames);
        status = run_options_finish(&options, nullptr);
    }
    lockstep_close(lockstep);
    output_abandon(&options.summary);
    recording_close(&recording);
    return status;
}

const struct command sim_command = {
    .name = "sim",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Runs a file as fast as possible, on simulated buses.",
    .details = "The ticks are those of `vplant run`, and need no CAN interface and no privilege.\n"
               "If the file has `ecu:`, the reference ECU runs in lockstep, unless a log or a controller "
               "replaces it.\n"
               "Exit status: 0 pass, 1 a check failed, 2 bad usage or input, 3 the run is invalid.",
    .options =
        (const struct command_option[]){
            RUN_OPTIONS,
            CONTROLLER_OPTIONS,
            {.name = "can-in",
             .value_name = "LOG",
             .help = "play a candump log to the buses, first frame at time 0"},
            {},
        },
    .examples = "vplant sim brake-in-turn.yaml --log out.csv --every 10ms\n"
                "vplant sim brake-in-turn.yaml --set road.friction=0.3 --set vehicle.mass=1600kg\n"
                "vplant sim bench.yaml --can-in drive.log --log out.mf4",
    .run = simulate,
};
