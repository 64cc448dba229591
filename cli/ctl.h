/* What the `vplant ctl` commands share. */
#pragma once

#include "cli/command.h"
#include "io/control/client.h"

#define CTL_PLANT_OPTION \
    {"plant", "NAME", "a plant's name or socket (default: $VPLANT_PLANT, else the only one running)", 'p'}
#define CTL_JSON_OPTION {"json", nullptr, "print the plant's reply as it is", 0}

extern const struct command_option ctl_options[];

bool ctl_connect(const struct arguments *arguments, struct load *load, struct control_client *client);

void ctl_print_json(const json_t *reply);

/* Connects, asks once, and prints the reply: as JSON with --json, else by `print` (may be nullptr). Takes the
 * request over. */
enum exit_status ctl_request(const struct arguments *arguments, struct load *load, json_t *request,
                             void (*print)(json_t *reply));

/* As ctl_request for each of a list, up to the first that is refused. */
enum exit_status ctl_request_each(const struct arguments *arguments, struct load *load, json_t *requests);

/* The operands as a JSON list. */
json_t *ctl_operands(const struct arguments *arguments);

/* Members of a reply. A missing one gives "" or NaN. Control characters in a text become question marks, so
 * that a name from a file can't command the terminal; the result lasts as long as the object. */
const char *ctl_text(json_t *object, const char *key);
double ctl_number(const json_t *object, const char *key);

/* The reply to `status`, as lines that `ctl status` and `ctl watch` share. */
void ctl_print_state(json_t *status, FILE *to);
void ctl_print_bench(json_t *status, FILE *to);
