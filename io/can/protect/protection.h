/* A message's counter and checksum, written and checked. docs/can.md lists the schemes. */
#pragma once

#include "io/can/dbc/dbc.h"
#include "io/can/protect/crc.h"
#include "io/config/node.h"

enum { DATA_ID_LIST_LENGTH = 16 };

struct byte_list {
    uint8_t bytes[DATA_ID_LIST_LENGTH];
    size_t count;
};

enum checksum_method { CHECKSUM_NONE, CHECKSUM_CRC, CHECKSUM_BYTE_SUM, CHECKSUM_NIBBLE_SUM, CHECKSUM_XOR };

/* Every scheme comes down to these. */
struct protection {
    uint8_t length; /* of the message */

    struct bit_field counter;
    uint64_t counter_modulus; /* 0 without a counter */
    uint64_t counter_max_step;

    enum checksum_method method;
    const char *scheme;
    struct bit_field checksum;
    uint8_t first_byte, end_byte; /* what the checksum covers, less its own bytes */
    uint32_t sum_start;
    const struct crc *crc;
    struct byte_list prefixes[2]; /* fed before the payload: for an even and an odd counter */
    struct byte_list suffix;      /* fed after it */
    struct byte_list data_ids;    /* if there are any, the counter picks one, which is fed last */

    struct header_field {
        struct bit_field bits;
        uint32_t value;
    } header[2]; /* constants that travel in the frame */
    size_t header_count;
};

/* Reads the keys `counter` and `checksum` of `node`, which may be nullptr. `crcs` is as for crc_prepare. */
bool protection_load(struct load *load, const struct node *node, const struct dbc_message *message,
                     struct crc **crcs, struct protection *protection);

/* Whether sealing writes any of these bits. */
bool protection_overlaps(const struct protection *protection, const struct bit_field *bits);

/* The rest is safe in a tick. Payloads have room for CANFD_MAX_DLEN bytes. */
uint32_t protection_checksum(const struct protection *protection, const uint8_t *payload);
void protection_seal(const struct protection *protection, uint8_t *payload, uint64_t counter);

/* What a receiver remembers. Start with zeros. */
struct counter_track {
    uint64_t last;
    uint64_t unread; /* frames since then whose counter could not be trusted */
    bool started;
};

enum frame_flaw { FRAME_GOOD, FRAME_SHORT, FRAME_CHECKSUM, FRAME_COUNTER, FRAME_FLAW_COUNT };

/* After a jump the next frame is judged from the new count. `after_silence` forgives a jump, not a repeat. */
enum frame_flaw protection_check(const struct protection *protection, const struct canfd_frame *frame,
                                 struct counter_track *track, bool after_silence);
