#include "io/can/dbc/decode_log.h"

#include "io/can/candump.h"
#include "io/can/dbc/codec.h"
#include "io/text/csv_quote.h"
#include "io/text/number.h"
#include "rt/clock.h"

enum { FLUSH_BYTES = 64 * 1024, LONGEST_UNIT = 200, LONGEST_ROW = 2048, CHUNK = 64 };

/* A signal's latest row, from the comma after the frame's number. Most signals seldom change. */
struct row {
    char *text; /* with room to be copied in whole chunks */
    size_t length, names_length, ending_length;
    uint64_t bits;
    const char *ending;
};

struct decoder {
    struct arena *arena;
    const struct dbc *dbc;
    struct row **rows; /* for each message, once it has been met */
    FILE *to;
    char *buffer, *end;
    size_t decoded, unknown, too_short, without_data;
    char first_interface[CANDUMP_NAME_SIZE];
    bool mixes_interfaces;
};

static struct row *rows_of(struct decoder *decoder, const struct dbc_message *message)
{
    struct arena *arena = decoder->arena;
    struct row **known = &decoder->rows[message - decoder->dbc->messages];
    if (*known)
        return *known;
    *known = ARENA_NEW(arena, struct row, message->signal_count);
    for (size_t i = 0; i < message->signal_count; i++) {
        struct row *row = &(*known)[i];
        const char *names = arena_printf(arena, ",%s,%s,", message->name, message->signals[i].name);
        /* Names are plain words, but a unit is any text. */
        const char *unit = arena_printf(arena, "%.*s", LONGEST_UNIT, message->signals[i].unit);
        const char *ending = arena_printf(arena, ",%s\n", csv_quote(arena, unit));
        row->ending_length = strlen(ending);
        row->ending = memcpy(arena_alloc(arena, row->ending_length + CHUNK, 1), ending, row->ending_length);
        row->names_length = strlen(names);
        row->text = arena_alloc(
            arena, row->names_length + row->ending_length + 2 * (size_t)NUMBER_TEXT_MAX + CHUNK, 1);
        memcpy(row->text, names, row->names_length);
    }
    return *known;
}

/* With the log's six decimals, or nine if it has more. */
static char *write_time(char *to, int64_t time_ns)
{
    char *point = number_write_signed(to, time_ns / NS_PER_S);
    char *end = number_write_signed(point, NS_PER_S + time_ns % NS_PER_S);
    *point = '.';
    return time_ns % 1000 ? end : end - 3;
}

static char *write_numbers(char *to, const struct dbc_signal *signal, uint64_t bits)
{
    const double raw = codec_raw_of_bits(signal, bits);
    char *end = signal->type == DBC_UNSIGNED ? number_write_unsigned(to, bits)
                : signal->type == DBC_SIGNED ? number_write_signed(to, codec_sign_extend(signal, bits))
                                             : number_write(to, raw);
    *end = ',';
    /* Copying also keeps the integers that a double cannot hold. */
    if (signal->factor == 1 && signal->offset == 0)
        return mempcpy(end + 1, to, (size_t)(end - to));
    return number_write(end + 1, codec_value_of_raw(signal, raw));
}

static void flush(struct decoder *decoder)
{
    fwrite(decoder->buffer, 1, (size_t)(decoder->end - decoder->buffer), decoder->to);
    decoder->end = decoder->buffer;
}

/* Quicker than copying exactly, since the size of each move is known. */
static char *copy_in_chunks(char *to, const char *from, size_t length)
{
    for (size_t done = 0; done < length; done += CHUNK)
        memcpy(to + done, from + done, CHUNK);
    return to + length;
}

static void write_rows(struct decoder *decoder, const struct dbc_message *message,
                       const struct candump_record *record, size_t number)
{
    char head[2 * CHUNK], *head_end = write_time(head, record->time_ns);
    *head_end++ = ',';
    const size_t head_length = (size_t)(number_write_unsigned(head_end, number) - head);
    struct row *row = rows_of(decoder, message);
    for (const struct dbc_signal *signal = message->signals;
         signal < message->signals + message->signal_count; signal++, row++) {
        if (!codec_is_carried(signal, record->frame.data))
            continue;
        const uint64_t bits = bit_field_get(&signal->bits, record->frame.data);
        if (!row->length || bits != row->bits)
            row->length = (size_t)(copy_in_chunks(write_numbers(row->text + row->names_length, signal, bits),
                                                  row->ending, row->ending_length) -
                                   row->text);
        row->bits = bits;
        decoder->end =
            copy_in_chunks(copy_in_chunks(decoder->end, head, head_length), row->text, row->length);
        if (decoder->end - decoder->buffer >= FLUSH_BYTES)
            flush(decoder);
    }
}

static void take(struct decoder *decoder, const struct candump_record *record, size_t number)
{
    const struct dbc_message *message = dbc_find_id(decoder->dbc, record->frame.can_id);
    if (record->frame.can_id & (CAN_RTR_FLAG | CAN_ERR_FLAG)) {
        decoder->without_data++;
    } else if (!message) {
        decoder->unknown++;
    } else if (record->frame.len < message->length) {
        decoder->too_short++;
    } else {
        if (!decoder->decoded++)
            memcpy(decoder->first_interface, record->interface, sizeof record->interface);
        decoder->mixes_interfaces |= strcmp(decoder->first_interface, record->interface) != 0;
        write_rows(decoder, message, record, number);
    }
}

bool dbc_decode_log(struct load *load, const struct dbc *dbc, const char *log_path, const char *interface,
                    FILE *to)
{
    struct candump log;
    if (!candump_open(load, log_path, &log))
        return false;
    struct decoder decoder = {.arena = &load->arena,
                              .dbc = dbc,
                              .to = to,
                              .rows = ARENA_NEW(&load->arena, struct row *, dbc->message_count),
                              .buffer = arena_alloc(&load->arena, FLUSH_BYTES + LONGEST_ROW, 1)};
    decoder.end = stpcpy(decoder.buffer, "time,frame,message,signal,raw,value,unit\n");
    for (struct candump_record record = {}; !ferror_unlocked(to) && candump_next(&log, &record);)
        if (!interface || !strcmp(interface, record.interface))
            take(&decoder, &record, log.frame_count);
    candump_close(&log);
    const size_t skipped = decoder.unknown + decoder.too_short + decoder.without_data;
    if (interface && !log.failed && !decoder.decoded && !skipped)
        return problem_set(&load->problem,
                           "%s has no frame on the interface \"%s\"; its second column names them", log_path,
                           interface);
    if (decoder.decoded || !log.failed)
        flush(&decoder);
    if (!log.frame_count && !log.failed)
        load_warn(load, "%s holds no frame", log_path);
    if (skipped)
        load_warn(load,
                  "%s: frames skipped: %zu unknown to the DBC, %zu too short, %zu remote or error frames; "
                  "%zu decoded",
                  log_path, decoder.unknown, decoder.too_short, decoder.without_data, decoder.decoded);
    if (decoder.mixes_interfaces)
        load_warn(load,
                  "%s: frames of several interfaces were decoded with one DBC; --interface %s picks one",
                  log_path, decoder.first_interface);
    return !log.failed;
}
