#include "cli/command.h"
#include "cli/run_options.h"
#include "io/can/verify.h"
#include "io/run/run.h"

static enum exit_status run_verify(const struct arguments *arguments, struct load *load)
{
    const struct run_request request = {.path = arguments->operands[0],
                                        .overrides = option_values(arguments, "set", load)};
    const struct run *run = run_load(load, &request);
    bool all_right = false;
    if (!run || !network_verify(load, run->network, arguments->operands[1], stdout, &all_right))
        return STATUS_USAGE;
    return all_right ? STATUS_PASS : STATUS_FAIL;
}

const struct command can_verify_command = {
    .name = "can verify",
    .operands = "FILE LOG",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Checks a run file's counters and checksums against a candump log.",
    .details =
        "Record the real car's bus with `candump -L can0 > drive.log`. Sent and received messages are both\n"
        "checked. The exit status is 1 if a frame is wrong, and 2 if the log has none to check.",
    .options = (const struct command_option[]){SET_OPTION, {}},
    .examples = "vplant can verify bench.yaml drive.log\n"
                "vplant can verify bench.yaml drive.log --set can.chassis.send.Inertial.checksum.scheme=xor",
    .run = run_verify,
};
