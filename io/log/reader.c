#include "io/log/reader.h"

#include "io/log/mdf/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Small enough to stay in the cache between the kernel's copy and its use. */
enum { READ_BYTES = 128 * 1024, BUFFER_BYTES = MDF_RECORD_MAX + READ_BYTES };

struct log_reader {
    struct load *load;
    const char *path;
    int fd;
    struct mdf_contents contents;
    char *buffer;
    size_t next, end;       /* the part of the buffer not yet given */
    uint64_t file_position; /* of `end` */
    int error;
    bool damaged;
    int64_t tick_max, last_tick;
    char *text;
    struct timed_frame frame;
};

struct log_reader *log_open(struct load *load, const char *path)
{
    struct log_reader *reader = ARENA_NEW(&load->arena, struct log_reader, 1);
    *reader =
        (struct log_reader){.load = load, .path = path, .fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (reader->fd < 0) {
        problem_set(&load->problem, "can't open %s: %s", path, strerror(errno));
        return nullptr;
    }
    if (!mdf_parse(load, reader->fd, &reader->contents)) {
        problem_prefix(&load->problem, "%s: ", path);
        log_close(reader);
        return nullptr;
    }
    reader->buffer = malloc(BUFFER_BYTES);
    if (!reader->buffer)
        abort();
    reader->tick_max = (int64_t)(LOG_TIME_MAX_S * 1e9) / reader->contents.header.step_ns;
    log_rewind(reader);
    return reader;
}

const struct log_header *log_header_of(const struct log_reader *reader)
{
    return &reader->contents.header;
}

void log_rewind(struct log_reader *reader)
{
    reader->next = reader->end = 0;
    reader->file_position = reader->contents.data_start;
    reader->last_tick = reader->contents.header.first_tick;
    reader->damaged = false;
}

static bool refill(struct log_reader *reader, size_t size)
{
    reader->end -= reader->next;
    memmove(reader->buffer, reader->buffer + reader->next, reader->end);
    reader->next = 0;
    while (reader->end < size) {
        const uint64_t left = reader->contents.data_end - reader->file_position;
        const ssize_t count = pread(reader->fd, reader->buffer + reader->end,
                                    left < READ_BYTES ? left : READ_BYTES, (off_t)reader->file_position);
        if (count <= 0) {
            reader->error = count < 0 ? errno : 0;
            return false;
        }
        reader->end += (size_t)count;
        reader->file_position += (uint64_t)count;
    }
    return true;
}

/* The next bytes, at most MDF_RECORD_MAX; nullptr at the end. */
static const char *take(struct log_reader *reader, size_t size)
{
    if (reader->end - reader->next < size && !refill(reader, size))
        return nullptr;
    reader->next += size;
    return reader->buffer + reader->next - size;
}

/* In pieces, since the summary of thousands of checks is larger than the buffer. */
static bool take_text(struct log_reader *reader, size_t size)
{
    if (size > reader->contents.data_end - reader->file_position + (reader->end - reader->next)) {
        reader->damaged = reader->contents.whole;
        return false;
    }
    free(reader->text);
    reader->text = calloc(size + 1, 1);
    if (!reader->text)
        abort();
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size - done < READ_BYTES ? size - done : READ_BYTES;
        const char *bytes = take(reader, piece);
        if (!bytes)
            return false;
        memcpy(reader->text + done, bytes, piece);
    }
    return true;
}

static bool is_time(double time_s)
{
    return fabs(time_s) <= LOG_TIME_MAX_S;
}

enum decoded { DECODED, SKIPPED, UNSOUND };

static enum decoded decode_frame(struct log_reader *reader, size_t index, const struct mdf_frame *stored,
                                 struct log_record *record)
{
    const enum frame_group group = index % GROUPS_PER_BUS;
    const bool remote = group == GROUP_REMOTE;
    if (index / GROUPS_PER_BUS >= reader->contents.header.bus_count || !is_time(stored->stamp.time_s) ||
        stored->length > (remote ? CAN_MAX_DLEN : mdf_frame_data_bytes(group)))
        return UNSOUND;
    reader->frame = (struct timed_frame){
        .time_ns = llround(stored->stamp.time_s * 1e9),
        .tick = stored->stamp.tick,
        .bus = (uint8_t)(index / GROUPS_PER_BUS),
        .sent = stored->flags >> BIT_SENT & 1,
        .frame.can_id = (stored->id & (CAN_EFF_FLAG | CAN_EFF_MASK)) | (remote ? CAN_RTR_FLAG : 0),
        .frame.len = stored->length,
        .frame.flags = (uint8_t)((stored->flags >> BIT_EDL & 1) * CANFD_FDF |
                                 (stored->flags >> BIT_BRS & 1) * CANFD_BRS |
                                 (stored->flags >> BIT_ESI & 1) * CANFD_ESI),
    };
    memcpy(reader->frame.frame.data, stored->data, remote ? 0 : stored->length);
    *record = (struct log_record){RECORD_FRAME, stored->stamp.tick, .frame = &reader->frame};
    return DECODED;
}

static enum decoded decode(struct log_reader *reader, size_t id, const void *body, struct log_record *record)
{
    const packed_double *row = body;
    const struct mdf_note *note = body;
    const struct mdf_hashes *hashes = body;
    switch (id) {
    case ID_ROW:
        if (!is_time(row[0]))
            return UNSOUND;
        *record = (struct log_record){
            RECORD_ROW, llround(row[0] * 1e9 / (double)reader->contents.header.step_ns), .values = row + 1};
        return DECODED;
    case ID_NOTE:
        *record = (struct log_record){RECORD_NOTE, note->stamp.tick, note->kind, .text = reader->text};
        return !reader->text ? UNSOUND : note->kind > NOTE_SUMMARY ? SKIPPED : DECODED;
    case ID_HASHES:
        *record = (struct log_record){RECORD_HASHES, hashes->stamp.tick, .hashes = &hashes->hashes};
        return hashes->hashes.count && hashes->hashes.count <= LOG_HASH_TICKS ? DECODED : UNSOUND;
    default:
        return id >= ID_FIRST_FRAME && id < ID_END_OF_FRAMES
                   ? decode_frame(reader, id - ID_FIRST_FRAME, body, record)
                   : SKIPPED;
    }
}

bool log_next(struct log_reader *reader, struct log_record *record)
{
    for (const char *bytes; !reader->damaged && (bytes = take(reader, 1));) {
        const size_t id = (unsigned char)*bytes;
        uint32_t size = reader->contents.record_sizes[id];
        if (size == MDF_VARIABLE_SIZE) {
            if (!(bytes = take(reader, sizeof size)))
                return false;
            memcpy(&size, bytes, sizeof size);
        }
        enum decoded decoded = UNSOUND;
        if (size && id == ID_NOTE_TEXT) {
            if (!take_text(reader, size))
                return false;
            decoded = SKIPPED;
        } else if (size && size <= MDF_RECORD_MAX) {
            if (!(bytes = take(reader, size)))
                return false;
            decoded = decode(reader, id, bytes, record);
        }
        if (decoded == DECODED && record->tick >= 0 && record->tick <= reader->tick_max) {
            reader->last_tick = record->tick;
            return true;
        }
        reader->damaged = decoded != SKIPPED;
    }
    return false;
}

bool log_check_end(struct log_reader *reader)
{
    if (reader->error)
        return problem_set(&reader->load->problem, "can't read %s: %s", reader->path,
                           strerror(reader->error));
    const double end_s = log_time_s(&reader->contents.header, reader->last_tick);
    if (reader->damaged)
        load_warn(reader->load, "%s is damaged after %.3f s, and was read only up to there", reader->path,
                  end_s);
    else if (!reader->contents.whole)
        load_warn(reader->load,
                  "%s is unfinished (still being written, or cut short); its records end at %.3f s",
                  reader->path, end_s);
    return true;
}

void log_close(struct log_reader *reader)
{
    if (!reader)
        return;
    close(reader->fd);
    free(reader->buffer);
    free(reader->text);
}

long log_channel_index(const struct log_header *header, const char *name)
{
    for (size_t i = 0; i < header->channel_count; i++)
        if (strcmp(header->channels[i].name, name) == 0)
            return (long)i;
    return -1;
}
