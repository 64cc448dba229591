#include "io/can/candump.h"

#include "rt/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 4096, BUFFER_BYTES = 64 * 1024, MOST_SECOND_DIGITS = 10 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* -1 for what is no hex digit. A table, since data is digits and letters at random, which foils branches. */
static int hex_value(char c)
{
    static const uint8_t plus_one[256] = {['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
                                          12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    return plus_one[(unsigned char)c] - 1;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static const char *past_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* Each part's reader gives the end of its part, or nullptr. */
static const char *read_time(const char *at, int64_t *time_ns)
{
    if (*at++ != '(' || !is_digit(*at))
        return nullptr;
    while (*at == '0')
        at++;
    int64_t seconds = 0, fraction_ns = 0;
    for (int digits = 0; is_digit(*at) && digits < MOST_SECOND_DIGITS; digits++)
        seconds = 10 * seconds + (*at++ - '0');
    if (*at == '.')
        for (int64_t weight_ns = NS_PER_S / 10; is_digit(*++at); weight_ns /= 10)
            fraction_ns += weight_ns * (*at - '0');
    if (*at != ')' || seconds >= INT64_MAX / NS_PER_S)
        return nullptr;
    *time_ns = seconds * NS_PER_S + fraction_ns;
    return at + 1;
}

static const char *read_interface(const char *at, char name[CANDUMP_NAME_SIZE])
{
    size_t length = 0;
    for (; *at && !is_blank(*at) && length < CANDUMP_NAME_SIZE - 1; at++)
        name[length++] = *at;
    name[length] = '\0';
    return is_blank(*at) ? at : nullptr;
}

static const char *read_id(const char *at, canid_t *id)
{
    int digits = 0;
    for (*id = 0; hex_value(*at) >= 0; digits++)
        *id = *id << 4 | (canid_t)hex_value(*at++);
    if (*at != '#' || (digits == 3 ? *id > CAN_SFF_MASK : digits != 8 || *id > (CAN_ERR_FLAG | CAN_ERR_MASK)))
        return nullptr;
    if (digits == 8 && !(*id & CAN_ERR_FLAG))
        *id |= CAN_EFF_FLAG;
    return at + 1;
}

static const char *read_payload(const char *at, struct canfd_frame *frame)
{
    size_t capacity = CAN_MAX_DLEN;
    if (*at == 'R' || *at == 'r') {
        frame->can_id |= CAN_RTR_FLAG;
        if (*++at >= '0' && *at <= '8')
            frame->len = (uint8_t)(*at++ - '0');
        capacity = 0;
    } else if (*at == '#') {
        if (hex_value(at[1]) < 0)
            return nullptr;
        frame->flags = (uint8_t)(hex_value(at[1]) | CANFD_FDF);
        capacity = CANFD_MAX_DLEN;
        at += 2;
    }
    for (int high, low;
         frame->len < capacity && (high = hex_value(at[0])) >= 0 && (low = hex_value(at[1])) >= 0;) {
        frame->data[frame->len++] = (uint8_t)(high << 4 | low);
        at += at[2] == '.' ? 3 : 2;
    }
    /* A classic frame of 8 bytes may state a larger length code. */
    return at[0] == '_' && frame->len == CAN_MAX_DLEN && hex_value(at[1]) >= 0 ? at + 2 : at;
}

const char *candump_parse_frame(const char *at, struct candump_record *record)
{
    record->frame = (struct canfd_frame){};
    if (!(at = read_interface(past_blanks(at), record->interface)))
        return "the interface or the frame is missing";
    if (!(at = read_id(past_blanks(at), &record->frame.can_id)))
        return "the id is not 3 hex digits (up to 7FF) or 8, followed by #";
    if (!(at = read_payload(at, &record->frame)) || (*at && !is_blank(*at)))
        return "the data is not whole bytes in hex, at most 8 after # or 64 after ##";
    at = past_blanks(at);
    if (*at == 'R' || *at == 'T') /* the direction, from candump -x */
        at = past_blanks(at + 1);
    return *at ? "something follows the frame" : nullptr;
}

/* nullptr, or what is wrong. */
static const char *read_record(const char *at, struct candump_record *record)
{
    at = read_time(at, &record->time_ns);
    return at ? candump_parse_frame(at, record) : "the line does not start with a time in seconds";
}

bool candump_open(struct load *load, const char *path, struct candump *log)
{
    *log = (struct candump){.load = load,
                            .path = path,
                            .fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO};
    if (log->fd < 0)
        return problem_set(&load->problem, "can't read %s: %s", path, strerror(errno));
    log->next = log->end = log->buffer = arena_alloc(&load->arena, BUFFER_BYTES + 1, 1);
    return true;
}

bool candump_rewind(struct candump *log)
{
    *log =
        (struct candump){log->load, log->path, log->fd, log->buffer, .next = log->buffer, .end = log->buffer};
    *log->end = '\0';
    return lseek(log->fd, 0, SEEK_SET) == 0 ||
           problem_set(&log->load->problem, "%s can't be read twice; save it to a file first", log->path);
}

/* Takes what a pipe has, without waiting for more. */
static bool refill(struct candump *log)
{
    const size_t kept = (size_t)(log->end - log->next);
    log->next = memmove(log->buffer, log->next, kept);
    const ssize_t count = TEMP_FAILURE_RETRY(read(log->fd, log->buffer + kept, BUFFER_BYTES - kept));
    log->end = log->buffer + kept + (count > 0 ? count : 0);
    *log->end = '\0';
    log->at_end = count <= 0;
    log->failed = count < 0;
    return !log->failed || problem_set(&log->load->problem, "can't read %s: %s", log->path, strerror(errno));
}

/* A line ends in LF, CR LF or CR. It is not `whole` if too long or with a NUL. nullptr at the end. */
static const char *next_line(struct candump *log, bool *whole)
{
    for (;;) {
        if (log->follows_cr && log->next < log->end) {
            log->next += *log->next == '\n';
            log->follows_cr = false;
        }
        char *line = log->next, *stop = line + strcspn(line, "\r\n");
        if (stop == log->end && !log->at_end && stop - line <= LONGEST_LINE) {
            if (!refill(log))
                return nullptr;
            continue;
        }
        if (line == log->end)
            return nullptr;
        *whole = stop - line <= LONGEST_LINE && (*stop || stop == log->end);
        log->follows_cr = *stop == '\r';
        log->next = stop + (stop < log->end);
        *stop = '\0';
        return line;
    }
}

/* As a logger that loses power leaves its file. */
static bool only_nuls_remain(struct candump *log)
{
    for (;; log->next++) {
        if (log->next == log->end && (log->at_end || !refill(log) || log->next == log->end))
            return !log->failed;
        if (*log->next)
            return false;
    }
}

static bool give_up(struct candump *log, const char *cause, bool may_be_cut)
{
    if (may_be_cut && log->frame_count && only_nuls_remain(log)) {
        load_warn(log->load, "%s:%zu: the last line is cut off, and was skipped", log->path, log->line);
        return false;
    }
    log->failed = true;
    return problem_set(&log->load->problem,
                       "%s:%zu: %s; expected a log as `candump -L` writes it, with lines like "
                       "\"(1700000000.000000) can0 123#11AA\" (asc2log converts Vector's .asc)",
                       log->path, log->line, cause);
}

bool candump_next(struct candump *log, struct candump_record *record)
{
    bool whole;
    for (const char *line; (line = next_line(log, &whole));) {
        record->line = ++log->line;
        if (!whole)
            return give_up(log, "the line is too long, or is not text", true);
        const bool has_mark = log->line == 1 && !strncmp(line, "\xEF\xBB\xBF", 3);
        const char *start = past_blanks(has_mark ? line + 3 : line);
        if (!*start || *start == '#')
            continue;
        const char *cause = read_record(start, record);
        if (cause)
            return give_up(log, cause, log->at_end);
        log->frame_count++;
        return true;
    }
    return false;
}

void candump_close(struct candump *log)
{
    if (log->buffer && log->fd != STDIN_FILENO)
        close(log->fd);
    log->buffer = nullptr;
}
