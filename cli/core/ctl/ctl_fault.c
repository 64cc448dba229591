#include "cli/ctl.h"
#include "io/config/node.h"
#include "io/text/json.h"

static enum exit_status run_fault(const struct arguments *arguments, struct load *load)
{
    static const char *const operands[] = {"target", "kind", "amount"};
    json_t *request = json_pack("{ss}", "command", "fault");
    for (size_t i = 0; i < arguments->operand_count && i < COUNT_OF(operands); i++)
        json_object_set_new(request, operands[i], json_text(arguments->operands[i]));
    for (const char *const *key = NAMES("for", "frames"); *key; key++)
        if (option_value(arguments, *key))
            json_object_set_new(request, *key, json_text(option_value(arguments, *key)));
    return ctl_request(arguments, load, request, nullptr);
}

const struct command ctl_fault_command = {
    .name = "ctl fault",
    .operands = "TARGET [KIND [AMOUNT]]",
    .min_operands = 1,
    .max_operands = 3,
    .summary = "Injects a fault into a running plant; the kind `none` clears it.",
    .details =
        "On a sensor or a sent signal: stuck, offset, gain, drift, noise; on a sent signal also invalid.\n"
        "On a sent message: drop, delay, freeze, length, checksum, counter_frozen, counter_jump.\n"
        "A fault.* signal needs no kind. Put -- before a negative amount.",
    .options =
        (const struct command_option[]){
            CTL_PLANT_OPTION,
            {"for", "TIME", "how long it lasts (default: until it is cleared)", 0},
            {"frames", "N", "or for how many frames", 0},
            {},
        },
    .examples = "vplant ctl fault sensor.yaw_rate offset 5deg/s --for 2s\n"
                "vplant ctl fault can.chassis.WheelSpeeds drop --frames 3\n"
                "vplant ctl fault sensor.yaw_rate none",
    .run = run_fault,
};
