#include "cli/ctl.h"

static enum exit_status run_reset(const struct arguments *arguments, struct load *load)
{
    return ctl_request(arguments, load, json_pack("{ss}", "command", "reset"), nullptr);
}

const struct command ctl_reset_command = {
    .name = "ctl reset",
    .summary = "Puts a running or faulted plant back at its start.",
    .details =
        "Ends faults, a playing case and the overrides of inputs. Set parameters stay, and the log goes on.",
    .options = ctl_options,
    .examples = "vplant ctl reset",
    .run = run_reset,
};
