#include "cli/ctl.h"
#include "io/text/json.h"

static enum exit_status run_release(const struct arguments *arguments, struct load *load)
{
    if (arguments->operand_count == 0)
        return ctl_request(arguments, load, json_pack("{ss}", "command", "release"), nullptr);
    json_t *requests = json_array();
    for (size_t i = 0; i < arguments->operand_count; i++)
        json_array_append_new(
            requests, json_pack("{ss so}", "command", "release", "name", json_text(arguments->operands[i])));
    return ctl_request_each(arguments, load, requests);
}

const struct command ctl_release_command = {
    .name = "ctl release",
    .operands = "[NAME...]",
    .max_operands = OPERANDS_UNLIMITED,
    .summary = "Ends overrides made by `ctl set`; without a name, all of them.",
    .options = ctl_options,
    .examples = "vplant ctl release input.brake_pedal\nvplant ctl release",
    .run = run_release,
};
