/* The blocks of ASAM MDF 4.10 that a log uses, and our records in them. docs/logs.md describes the format.
 * Every later version must read what this one writes: add groups, channels and attachments; change none. */
#pragma once

#include "io/log/record.h"

#define PACKED __attribute__((packed))
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blocks are stored as they lie in memory");

/* Rises only with a change that an older reader would misread. */
enum { LOG_FORMAT_VERSION = 1 };

#define MDF_FINALISED "MDF     "
#define MDF_UNFINALISED "UnFinMF "
#define MDF_PROGRAM "vplant  "
enum { UNFINALISED_CYCLE_COUNTS = 1, UNFINALISED_DATA_LENGTH = 4, UNFINALISED_VLSD_BYTES = 32 };

struct PACKED mdf_identification {
    char file[8], version_text[8], program[8], reserved[4];
    uint16_t version;
    char reserved_too[30];
    uint16_t unfinalised, custom_unfinalised;
};

/* Each block starts so, at a multiple of 8 bytes. Its links (addresses; 0 for none) and its data follow. */
struct PACKED mdf_block {
    char id[4], reserved[4];
    uint64_t length, link_count;
};

struct PACKED mdf_hd {
    uint64_t data_group, history, hierarchy, attachment, event, comment;
    int64_t start_utc_ns;
    char local_time_and_position[24];
};

struct PACKED mdf_fh {
    uint64_t next, comment;
    int64_t utc_ns;
    char local_time[8];
};

enum { AT_EMBEDDED = 1 };
struct PACKED mdf_at {
    uint64_t next, name, mime_type, comment;
    uint16_t flags, creator;
    char reserved[4], md5[16];
    uint64_t original_size, size;
};

struct PACKED mdf_dg {
    uint64_t next, channel_group, data, comment;
    uint8_t record_id_bytes, reserved[7];
};

enum { CG_VLSD = 1, CG_BUS_EVENT = 2, CG_PLAIN_BUS_EVENT = 4 };
struct PACKED mdf_cg {
    uint64_t next, channel, name, source, reduction, comment;
    uint64_t record_id, cycle_count;
    uint16_t flags, path_separator;
    char reserved[4];
    uint64_t data_bytes; /* of one record; of all of them in a VLSD group */
};

enum { SI_BUS = 2, SI_CAN = 2 };
struct PACKED mdf_si {
    uint64_t name, path, comment;
    uint8_t type, bus_type, flags, reserved[5];
};

enum { CN_VLSD = 1, CN_MASTER = 2, CN_SYNC_TIME = 1, CN_BUS_EVENT = 1 << 10 };
enum mdf_data_type { MDF_UNSIGNED = 0, MDF_SIGNED = 2, MDF_FLOAT = 4, MDF_UTF8 = 7, MDF_BYTES = 10 };
struct PACKED mdf_cn {
    uint64_t next, composition, name, source, conversion, data, unit, comment;
    uint8_t type, sync_type, data_type, bit_offset;
    uint32_t byte_offset, bit_count, flags;
    char invalidation_and_limits[56];
};

/* Attachments other than input files. */
#define ATTACHED_MANIFEST "vplant/manifest.json"
#define ATTACHED_PARTS(X) \
    X(arguments, "vplant/arguments") \
    X(resolved, "vplant/resolved.yaml") X(changes, "vplant/changes") X(snapshot, "vplant/snapshot")
#define MIME_OURS "application/x-vplant"
#define MIME_INPUT "text/plain"

/* A record is its id in one byte, then its struct. Each bus and direction has groups of its own, so that time
 * never runs backwards within one. */
enum record_id { ID_ROW = 1, ID_NOTE, ID_NOTE_TEXT, ID_HASHES, ID_FIRST_FRAME = 32 };
enum frame_group { GROUP_RX, GROUP_TX, GROUP_RX_FD, GROUP_TX_FD, GROUP_REMOTE, GROUPS_PER_BUS };
enum { ID_COUNT = 256, ID_END_OF_FRAMES = ID_FIRST_FRAME + LOG_BUSES_MAX * GROUPS_PER_BUS };

struct PACKED mdf_stamp {
    double time_s;
    int64_t tick;
};

struct PACKED mdf_note {
    struct mdf_stamp stamp;
    uint64_t text_offset; /* the text is the ID_NOTE_TEXT record just before */
    uint8_t kind;
};

struct PACKED mdf_hashes {
    struct mdf_stamp stamp;
    struct log_hashes hashes;
};

enum frame_flag_bit { BIT_SENT, BIT_EDL, BIT_BRS, BIT_ESI };
struct PACKED mdf_frame {
    struct mdf_stamp stamp;
    uint32_t id; /* with CAN_EFF_FLAG */
    uint8_t bus_channel, dlc, length, flags;
    uint8_t data[CANFD_MAX_DLEN]; /* as many as mdf_frame_data_bytes says */
};

static inline size_t mdf_frame_data_bytes(enum frame_group group)
{
    return group == GROUP_REMOTE ? 0 : group >= GROUP_RX_FD ? CANFD_MAX_DLEN : CAN_MAX_DLEN;
}

/* FNV-1a, to tell a damaged snapshot. */
static inline uint32_t mdf_checksum(struct log_bytes part)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < part.size; i++)
        hash = (hash ^ (unsigned char)part.bytes[i]) * 16777619U;
    return hash;
}
