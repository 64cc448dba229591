/* What a log holds, whatever its format: a header, then records in the order in which they happened. */
#pragma once

#include "io/can/frame.h"
#include "io/config/load.h"

/* These numbers are stored in logs: add to the end, and never reuse one. */
enum note_kind {
    NOTE_EVENT,   /* text: an event fired, a check failed, a case began */
    NOTE_FAULT,   /* text: a fault was injected */
    NOTE_BENCH,   /* text: a stall, a change on a bus */
    NOTE_CHANGE,  /* text: a live request that replay must apply at this tick */
    NOTE_GAP,     /* text: records were lost from this tick on */
    NOTE_SUMMARY, /* JSON */
};

enum { LOG_CHANNELS_MAX = 20000, LOG_BUSES_MAX = 32, LOG_HASH_TICKS = 32 };
constexpr double LOG_TIME_MAX_S = 4e9;

struct log_channel {
    const char *name, *unit, *meaning;
};

struct log_bytes {
    const char *bytes; /* nullptr if the log has none */
    size_t size;
};

struct log_header {
    const char *version;  /* of the vplant that made the run */
    const char *model;    /* log_model_id() of the same */
    int64_t start_utc_ns; /* of the run's time 0 */
    int64_t step_ns, every_ticks;
    int64_t first_tick; /* of this segment */
    bool real_time;
    const struct log_channel *channels;
    size_t channel_count;
    const char *const *bus_names;
    size_t bus_count;

    /* For replay. Lists are strings laid end to end, each with its NUL. */
    const struct source *sources;
    size_t source_count;
    struct log_bytes arguments; /* a list: the run file, and each --set */
    struct log_bytes resolved;  /* YAML, for people */
    struct log_bytes changes;   /* a list: the earlier NOTE_CHANGE texts that the snapshot needs */
    struct log_bytes snapshot;  /* the state before first_tick; the first segment needs none */
};

/* Of consecutive ticks, up to the record's: a hash that runs through all their signals, logged or not. */
struct __attribute__((packed)) log_hashes {
    uint64_t last;
    uint16_t low_bits[LOG_HASH_TICKS]; /* after each tick, to tell which differs first */
    uint8_t count;
};

typedef double __attribute__((aligned(1), may_alias)) packed_double;

struct log_record {
    enum record_kind { RECORD_ROW, RECORD_FRAME, RECORD_NOTE, RECORD_HASHES } kind;
    int64_t tick;
    enum note_kind note_kind;
    union {
        const void *payload;
        const packed_double *values; /* one for each channel */
        const struct timed_frame *frame;
        const char *text;
        const struct log_hashes *hashes;
    };
};

static inline double log_time_s(const struct log_header *header, int64_t tick)
{
    return (double)(tick * header->step_ns) / 1e9;
}

/* A checksum of the sources that decide what a run computes. */
const char *log_model_id(void);
