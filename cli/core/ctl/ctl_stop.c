#include "cli/ctl.h"

static enum exit_status run_stop(const struct arguments *arguments, struct load *load)
{
    return ctl_request(arguments, load, json_pack("{ss}", "command", "stop"), nullptr);
}

const struct command ctl_stop_command = {
    .name = "ctl stop",
    .summary = "Ends a running plant cleanly, as SIGTERM does.",
    .options = ctl_options,
    .examples = "vplant ctl stop",
    .run = run_stop,
};
