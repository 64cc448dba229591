#include "io/can/dbc/draft.h"

#include "io/can/dbc/codec.h"
#include "io/can/dbc/guess.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* At 100 ms, this many classic frames take about a quarter of 500 kbit/s. */
enum { MOST_MESSAGES_AT_100_MS = 100 };

struct draft {
    const struct dbc *dbc;
    const char *ecu;
    struct guess **guesses;
    FILE *to;
};

static const struct guess *guesses_of(const struct draft *draft, const struct dbc_message *message)
{
    return draft->guesses[message - draft->dbc->messages];
}

static const struct dbc_signal *guessed(const struct draft *draft, const struct dbc_message *message,
                                        enum signal_role role)
{
    for (size_t i = 0; i < message->signal_count; i++)
        if (guesses_of(draft, message)[i].role == role)
            return &message->signals[i];
    return nullptr;
}

/* By the checksum's size, and by the maker's name in the file's. nullptr if no scheme fits there. */
static const char *likely_scheme(const struct dbc *dbc, const struct bit_field *bits, bool has_counter)
{
    static const char *const makers[] = {"toyota", "subaru", "tesla"};
    const char *file = basename(dbc->path);
    if (bits->length == 4 && bits->shift % 4 == 0 && (strcasestr(file, "honda") || strcasestr(file, "acura")))
        return "honda";
    if (bits->length == 16 && bits->shift % 8 == 0 && has_counter)
        return strcasestr(file, "hyundai") ? "hyundai_canfd" : "e2e_p05, data_id: 0";
    if (bits->length != 8 || bits->shift % 8 != 0)
        return nullptr;
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (strcasestr(file, makers[i]))
            return makers[i];
    return "crc8_sae_j1850";
}

static void suggest_protection(const struct draft *draft, const struct dbc_message *message)
{
    const struct dbc_signal *counter = guessed(draft, message, SIGNAL_IS_COUNTER),
                            *checksum = guessed(draft, message, SIGNAL_IS_CHECKSUM);
    const char *scheme = checksum ? likely_scheme(draft->dbc, &checksum->bits, counter != nullptr) : nullptr;
    if (counter)
        fprintf(draft->to, "        # counter: %s\n", counter->name);
    if (scheme)
        fprintf(draft->to,
                "        # checksum: {scheme: %s, signal: %s}  ## a DBC does not name the scheme\n", scheme,
                checksum->name);
    else if (checksum)
        fprintf(draft->to, "        ## %s looks like a checksum, but no ready scheme fits it\n",
                checksum->name);
}

static void suggest_sensors(const struct draft *draft, const struct dbc_message *message)
{
    const struct guess *guesses = guesses_of(draft, message);
    for (size_t i = 0, count = 0; i < message->signal_count; i++) {
        if (!guesses[i].missing_unit)
            continue;
        if (!count++)
            fputs("        # units:\n", draft->to);
        fprintf(draft->to, "        #   %s: %s  ## a guess; the DBC says \"%s\"\n", message->signals[i].name,
                guesses[i].missing_unit, message->signals[i].unit);
    }
    for (size_t i = 0, count = 0; i < message->signal_count; i++) {
        const struct dbc_signal *signal = &message->signals[i];
        if (!guesses[i].sensor)
            continue;
        if (!count++)
            fputs("        # signals:\n", draft->to);
        const struct raw_limits limits = codec_limits(signal);
        const bool is_magnitude =
            !strstr(guesses[i].sensor, "wheel_speed") &&
            fmin(codec_value_of_raw(signal, limits.low), codec_value_of_raw(signal, limits.high)) >= 0;
        fprintf(draft->to,
                is_magnitude ? "        #   %s: abs(%s)  ## it has no sign: map its sign signal too\n"
                             : "        #   %s: %s\n",
                signal->name, guesses[i].sensor);
    }
}

static void write_head(const struct draft *draft, const struct dbc_message *message, const char *mark,
                       const char *note)
{
    fprintf(draft->to, "      %s%s:  ## 0x%s", mark, message->name, id_text(message->id).text);
    if (message->cycle_time_s > 0)
        fprintf(draft->to, ", every %g ms", message->cycle_time_s * 1e3);
    fprintf(draft->to, "%s\n", note);
}

static void write_sent(const struct draft *draft, const struct dbc_message *message)
{
    const bool has_sensor = guessed(draft, message, SIGNAL_IS_SENSOR),
               is_in_restbus = dbc_is_received_by(message, draft->ecu);
    const bool is_protected =
        guessed(draft, message, SIGNAL_IS_COUNTER) || guessed(draft, message, SIGNAL_IS_CHECKSUM);
    if (!has_sensor && !(is_in_restbus && is_protected))
        return;
    write_head(draft, message, is_in_restbus ? "" : "# ",
               is_in_restbus ? "" : "; the DBC does not say that the ECU reads it");
    if (has_sensor && message->cycle_time_s == 0)
        fputs("        # period: 10 ms\n", draft->to);
    suggest_sensors(draft, message);
    suggest_protection(draft, message);
}

static void write_received(const struct draft *draft, const struct dbc_message *message)
{
    write_head(draft, message, "", "");
    if (message->cycle_time_s == 0)
        fputs("        required: false  ## no cycle time is known; if it is cyclic, give a `period` "
              "instead\n        timeout: never\n",
              draft->to);
    suggest_protection(draft, message);
}

static void write_restbus(const struct draft *draft)
{
    const struct dbc *dbc = draft->dbc;
    size_t count = 0, without_period = 0, flawed = 0;
    for (const struct dbc_message *message = dbc->messages; message < dbc->messages + dbc->message_count;
         message++) {
        const bool joins = !dbc_is_replaced(dbc, message) && dbc_is_received_by(message, draft->ecu);
        count += joins;
        without_period += joins && message->cycle_time_s == 0;
    }
    if (!count) {
        fprintf(draft->to,
                "    ## The DBC names %s as the receiver of no signal, so list what it needs under `send`.\n",
                draft->ecu);
        return;
    }
    fprintf(draft->to,
            "    restbus:  ## sends what the ECU receives (%zu messages), with the DBC's start values\n      "
            "ecu: %s\n",
            count, draft->ecu);
    if (without_period)
        fprintf(draft->to, "      period: %s  ## a guess, for those that have no cycle time (%zu)\n",
                without_period > MOST_MESSAGES_AT_100_MS ? "1 s" : "100 ms", without_period);
    for (const struct dbc_message *message = dbc->messages; message < dbc->messages + dbc->message_count;
         message++)
        if (!dbc_is_replaced(dbc, message) && message->flaw && dbc_is_received_by(message, draft->ecu))
            fprintf(draft->to, "%s        - %s  ## `vplant check` on the DBC says what is wrong with it\n",
                    flawed++ ? "" : "      except:\n", message->name);
}

/* From the draft's own folder if the DBC lies in it, so that a copy of the folder reads its own DBC. */
static const char *path_from_draft(struct load *load, const char *absolute, FILE *to)
{
    char saved_as[PATH_MAX];
    if (!realpath(arena_printf(&load->arena, "/proc/self/fd/%d", fileno(to)), saved_as))
        return absolute;
    const size_t folder_length = (size_t)(strrchr(saved_as, '/') + 1 - saved_as);
    return strncmp(absolute, saved_as, folder_length) == 0 ? absolute + folder_length : absolute;
}

static bool write_dbc_path(struct load *load, const struct draft *draft)
{
    const char *path = draft->dbc->path;
    char absolute[PATH_MAX];
    if (strncmp(path, SHIPPED_PREFIX, strlen(SHIPPED_PREFIX)) != 0) {
        if (!realpath(path, absolute))
            return problem_set(&load->problem, "a bench file cannot refer to %s: %s", path, strerror(errno));
        path = path_from_draft(load, absolute, draft->to);
    }
    fputs("    dbc: \"", draft->to);
    for (const char *at = path; *at; at++)
        fprintf(draft->to, (unsigned char)*at < ' ' || *at == '"' || *at == '\\' ? "\\x%02X" : "%c", *at);
    fputs("\"\n", draft->to);
    return true;
}

bool dbc_draft_bench(struct load *load, const struct dbc *dbc, const char *ecu, FILE *to)
{
    if (!dbc_require_node(dbc, ecu, &load->problem))
        return false;
    const struct draft draft = {.dbc = dbc, .ecu = ecu, .guesses = dbc_guess(dbc, &load->arena), .to = to};
    const struct dbc_message *end = dbc->messages + dbc->message_count;
    bool has_fd = false;
    for (const struct dbc_message *message = dbc->messages; message < end; message++)
        has_fd |= message->is_fd;
    fprintf(
        to,
        "## A draft of a bench for %s. Lines that start with one # are suggestions: "
        "take the # away where they\n"
        "## are right. The plant's yaw rate, lateral acceleration and steering are positive to the left.\n"
        "## `vplant check` lists what is unmapped, and `vplant can verify` proves counters and checksums.\n"
        "vehicle: " SHIPPED_PREFIX "vehicles/sedan.yaml\n"
        "can:\n"
        "  chassis:\n"
        "    interface: can0\n"
        "    bitrate: 500 kbit/s  ## as the ECU has it\n%s",
        ecu, has_fd ? "    data_bitrate: 2 Mbit/s  ## likewise\n" : "");
    if (!write_dbc_path(load, &draft))
        return false;
    write_restbus(&draft);
    fputs("    send:\n", to);
    for (const struct dbc_message *message = dbc->messages; message < end; message++)
        if (!message->flaw && !dbc_is_sent_by(message, ecu))
            write_sent(&draft, message);
    fputs("    receive:  ## map commands like `signals: {TorqueFL: input.fl.brake_torque}`\n", to);
    for (const struct dbc_message *message = dbc->messages; message < end; message++)
        if (!message->flaw && dbc_is_sent_by(message, ecu))
            write_received(&draft, message);
    return true;
}
