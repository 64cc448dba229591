#include "cli/ctl.h"

#include <string.h>

static enum exit_status run_set(const struct arguments *arguments, struct load *load)
{
    json_t *values = json_object();
    for (size_t i = 0; i < arguments->operand_count; i++) {
        const char *word = arguments->operands[i], *equals = strchr(word, '=');
        if (!equals ||
            json_object_setn_new(values, word, (size_t)(equals - word), json_string(equals + 1)) != 0) {
            json_decref(values);
            problem_set(&load->problem, "expected NAME=VALUE, such as input.steering_angle=30deg, not \"%s\"",
                        word);
            return STATUS_USAGE;
        }
    }
    return ctl_request(arguments, load, json_pack("{ss so}", "command", "set", "values", values), nullptr);
}

const struct command ctl_set_command = {
    .name = "ctl set",
    .operands = "NAME=VALUE...",
    .min_operands = 1,
    .max_operands = OPERANDS_UNLIMITED,
    .summary = "Overrides inputs, restbus signals or parameters of a running plant.",
    .details = "The values act in the same tick, and hold against CAN and the scenario until `ctl release`.\n"
               "An override is logged, and makes a running case invalid.",
    .options = ctl_options,
    .examples = "vplant ctl set input.steering_angle=30deg input.brake_pedal=40%\n"
                "vplant ctl set road.friction=0.3 'vehicle.mass=1900 kg'",
    .run = run_set,
};
