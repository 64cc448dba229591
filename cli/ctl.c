#include "cli/ctl.h"

#include "io/live/timing.h"
#include "io/text/json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct command_option ctl_options[] = {CTL_PLANT_OPTION, CTL_JSON_OPTION, {}};

bool ctl_connect(const struct arguments *arguments, struct load *load, struct control_client *client)
{
    const char *plant = option_value(arguments, "plant");
    plant = plant ? plant : getenv("VPLANT_PLANT");
    return control_connect(load, plant && *plant ? plant : nullptr, client);
}

void ctl_print_json(const json_t *reply)
{
    json_dumpf(reply, stdout, JSON_COMPACT);
    putchar('\n');
}

enum exit_status ctl_request(const struct arguments *arguments, struct load *load, json_t *request,
                             void (*print)(json_t *reply))
{
    struct control_client client;
    if (!ctl_connect(arguments, load, &client)) {
        json_decref(request);
        return STATUS_USAGE;
    }
    json_t *reply = control_ask(&client, request);
    control_disconnect(&client);
    if (!reply)
        return STATUS_USAGE;
    if (option_value(arguments, "json"))
        ctl_print_json(reply);
    else if (print)
        print(reply);
    json_decref(reply);
    return STATUS_PASS;
}

enum exit_status ctl_request_each(const struct arguments *arguments, struct load *load, json_t *requests)
{
    size_t done = 0;
    while (done < json_array_size(requests) &&
           ctl_request(arguments, load, json_incref(json_array_get(requests, done)), nullptr) == STATUS_PASS)
        done++;
    const bool whole = done == json_array_size(requests);
    json_decref(requests);
    if (!whole && done > 0)
        problem_append(&load->problem, " (the %zu before it took effect)", done);
    return whole ? STATUS_PASS : STATUS_USAGE;
}

json_t *ctl_operands(const struct arguments *arguments)
{
    json_t *list = json_array();
    for (size_t i = 0; i < arguments->operand_count; i++)
        json_array_append_new(list, json_text(arguments->operands[i]));
    return list;
}

static const char *printable(json_t *string)
{
    char *text = json_is_string(string) ? strdup(json_string_value(string)) : nullptr;
    if (!text)
        return "";
    for (char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    if (strcmp(text, json_string_value(string)) != 0)
        json_string_set(string, text);
    free(text);
    return json_string_value(string);
}

const char *ctl_text(json_t *object, const char *key)
{
    return printable(json_object_get(object, key));
}

double ctl_number(const json_t *object, const char *key)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static void print_list(const char *label, const json_t *list, FILE *to)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        fprintf(to, "%-11s%s\n", i ? "" : label, printable(json_array_get(list, i)));
}

void ctl_print_state(json_t *status, FILE *to)
{
    fprintf(to, "%-11s%s at %.2f s: %s\n", "plant", ctl_text(status, "state"), ctl_number(status, "time_s"),
            ctl_text(status, "file"));
    json_t *last_case = json_object_get(status, "last_case");
    if (last_case)
        fprintf(to, "%-11s%s %s\n", "last case", ctl_text(last_case, "verdict"), ctl_text(last_case, "name"));
    print_list("findings", json_object_get(status, "reasons"), to);
    json_t *overrides = json_object_get(status, "overrides"), *value;
    const char *name;
    json_object_foreach(overrides, name, value)
    {
        fprintf(to, "%-11s%s = %s\n", "override", name, printable(value));
    }
}

static void print_bus(json_t *bus, FILE *to)
{
    fprintf(to, "%-11s%s on %s: %s\n%11s%.0f sent, %.0f received, %.0f lost, %.0f error frames\n", "bus",
            ctl_text(bus, "name"), ctl_text(bus, "interface"), ctl_text(bus, "state"), "",
            ctl_number(bus, "sent"), ctl_number(bus, "received"), ctl_number(bus, "lost"),
            ctl_number(bus, "error_frames"));
}

static void print_message_trouble(json_t *message, FILE *to)
{
    const char *bus = ctl_text(message, "bus"), *name = ctl_text(message, "name");
    if (strcmp(ctl_text(message, "state"), "ok") != 0)
        fprintf(to, "%-11s%s.%s: %s\n", "missing", bus, name, ctl_text(message, "state"));
    const double checksums = ctl_number(message, "checksum_errors"),
                 counters = ctl_number(message, "counter_errors"),
                 short_frames = ctl_number(message, "short_frames"),
                 not_finite = ctl_number(message, "non_finite_frames");
    if (checksums + counters + short_frames + not_finite > 0)
        fprintf(to,
                "%-11s%s.%s: %.0f wrong checksums, %.0f wrong counters, %.0f short frames, %.0f not finite\n",
                "rejected", bus, name, checksums, counters, short_frames, not_finite);
}

static void print_timing(const json_t *timing, FILE *to)
{
    fprintf(to, "%-11sCPU %.0f, %s, memory %s; %.0f late ticks, %.0f stalls\n", "loop",
            ctl_number(timing, "cpu"),
            json_is_true(json_object_get(timing, "sched_fifo")) ? "SCHED_FIFO" : "no SCHED_FIFO",
            json_is_true(json_object_get(timing, "memory_locked")) ? "locked" : "not locked",
            ctl_number(timing, "late_ticks"), ctl_number(timing, "stalls"));
    fprintf(to, "%-11s", "timing");
    timing_print(timing, to);
}

void ctl_print_bench(json_t *status, FILE *to)
{
    print_timing(json_object_get(status, "timing"), to);
    json_t *log = json_object_get(status, "log");
    if (log)
        fprintf(to, "%-11s%s: %.1f MB, %.0f records lost%s\n", "log", ctl_text(log, "path"),
                ctl_number(log, "written_bytes") / 1e6, ctl_number(log, "lost_records"),
                json_is_true(json_object_get(log, "stopped")) ? ", STOPPED" : "");
    const json_t *buses = json_object_get(status, "buses"), *messages = json_object_get(status, "received");
    for (size_t i = 0; i < json_array_size(buses); i++)
        print_bus(json_array_get(buses, i), to);
    for (size_t i = 0; i < json_array_size(messages); i++)
        print_message_trouble(json_array_get(messages, i), to);
}
