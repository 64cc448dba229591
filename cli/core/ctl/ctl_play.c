#include "cli/ctl.h"
#include "cli/run_options.h"
#include "io/run/change.h"
#include "io/text/json.h"

#include <string.h>

static enum exit_status report(const struct arguments *arguments, json_t *reply)
{
    json_t *summary = json_object_get(reply, "summary");
    if (option_value(arguments, "json")) {
        ctl_print_json(reply);
    } else {
        if (*ctl_text(reply, "log"))
            printf("log: %s\n", ctl_text(reply, "log"));
        if (summary)
            print_summary(summary);
    }
    enum verdict verdict = VERDICT_PASS;
    while (summary && verdict < VERDICT_INVALID &&
           strcmp(ctl_text(summary, "verdict"), verdict_name(verdict)) != 0)
        verdict++;
    return verdict_status(verdict);
}

static enum exit_status run_play(const struct arguments *arguments, struct load *load)
{
    json_t *request =
        change_request_play(load, &(struct run_request){.path = arguments->operands[0],
                                                        .overrides = option_values(arguments, "set", load)});
    struct control_client client;
    if (!request || !ctl_connect(arguments, load, &client)) {
        json_decref(request);
        return STATUS_USAGE;
    }
    json_object_set_new(request, "wait", json_boolean(!option_value(arguments, "no-wait")));
    if (option_value(arguments, "log"))
        json_object_set_new(request, "log", json_text(option_value(arguments, "log")));
    json_t *reply = control_ask(&client, request);
    control_disconnect(&client);
    if (!reply && client.lost)
        fprintf(stderr, "%s\n", load->problem.text);
    const enum exit_status status = reply         ? report(arguments, reply)
                                    : client.lost ? STATUS_INVALID
                                                  : STATUS_USAGE;
    json_decref(reply);
    return status;
}

const struct command ctl_play_command = {
    .name = "ctl play",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Plays a scenario on a running plant, and waits for its verdict.",
    .details = "The plant keeps its car and buses, and first drives to the scenario's start speed.\n"
               "The exit status is the verdict's: 0 pass, 1 fail, 3 invalid.",
    .options =
        (const struct command_option[]){
            CTL_PLANT_OPTION,
            CTL_JSON_OPTION,
            SET_OPTION,
            {"log", "NAME", "give the case a log of its own, beside the plant's", 0},
            {"no-wait", nullptr, "return once it has begun; `ctl status` shows the verdict later", 0},
            {},
        },
    .examples =
        "vplant ctl play brake-in-turn.yaml\nvplant ctl play stop.yaml --set road.friction=0.3 --log ice.mf4",
    .run = run_play,
};
