/* Reads a log of `candump -L` frame by frame, in constant memory. Not for a tick. */
#pragma once

#include "io/can/frame.h"
#include "io/config/load.h"

#include <stdio.h>

enum { CANDUMP_NAME_SIZE = 64, CANDUMP_MOST_INTERFACES = 64 /* for those that tell them apart */ };

struct candump_record {
    int64_t time_ns; /* as stamped */
    size_t line;
    char interface[CANDUMP_NAME_SIZE];
    struct canfd_frame frame; /* may carry CAN_RTR_FLAG or CAN_ERR_FLAG; zero past its length */
};

struct candump {
    struct load *load;
    const char *path;
    int fd;
    char *buffer;     /* nullptr unless it is open */
    char *next, *end; /* what is read and not yet given */
    bool follows_cr, at_end;
    size_t line, frame_count;
    bool failed; /* load->problem then names the line */
};

/* Reads `can0 123#11AA`, a line without its time. Gives nullptr, or what is wrong. */
const char *candump_parse_frame(const char *at, struct candump_record *record);

/* "-" is standard input. */
bool candump_open(struct load *load, const char *path, struct candump *log);

/* False at the end, and on a line that is no frame, which sets `failed`. Empty lines and `#` comments are
 * skipped, and so is, with a warning, a last line that was cut off. */
bool candump_next(struct candump *log, struct candump_record *record);

/* Back to the first line. False for a pipe. */
bool candump_rewind(struct candump *log);

/* Harmless after a failed open. */
void candump_close(struct candump *log);
