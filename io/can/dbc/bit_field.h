/* A run of 1 to 64 bits in a payload, in either byte order. Every payload here has room for CANFD_MAX_DLEN
 * bytes, so that it can be read in whole words. Safe in a tick. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

struct bit_field {
    uint64_t mask;
    uint8_t low_word, high_word; /* byte offsets of the words with the lowest and the highest bit */
    uint8_t shift, length;
    uint8_t first_byte, end_byte;
    bool big_endian;
};

/* `start_bit` is numbered as in a DBC: the lowest bit if little-endian, the highest if big-endian. False if
 * the field does not lie within `payload_bytes`. */
static inline bool bit_field_place(struct bit_field *field, uint64_t start_bit, uint64_t length,
                                   bool big_endian, size_t payload_bytes)
{
    const uint64_t first = big_endian ? start_bit ^ 7 : start_bit, last = first + length - 1;
    if (length < 1 || length > 64 || first >= 8 * payload_bytes || last >= 8 * payload_bytes)
        return false;
    *field = (struct bit_field){
        .mask = UINT64_MAX >> (64 - length),
        .low_word = (uint8_t)((big_endian ? last : first) / 64 * 8),
        .high_word = (uint8_t)((big_endian ? first : last) / 64 * 8),
        .shift = (uint8_t)(big_endian ? 63 - last % 64 : first % 64),
        .length = (uint8_t)length,
        .first_byte = (uint8_t)(first / 8),
        .end_byte = (uint8_t)(last / 8 + 1),
        .big_endian = big_endian,
    };
    return true;
}

static inline uint64_t bit_field_load_word(const struct bit_field *field, const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return field->big_endian ? be64toh(word) : le64toh(word);
}

static inline void bit_field_merge_word(const struct bit_field *field, uint8_t *bytes, uint64_t mask,
                                        uint64_t bits)
{
    uint64_t word = (bit_field_load_word(field, bytes) & ~mask) | (bits & mask);
    word = field->big_endian ? htobe64(word) : htole64(word);
    memcpy(bytes, &word, sizeof word);
}

static inline uint64_t bit_field_get(const struct bit_field *field, const uint8_t *payload)
{
    uint64_t bits = bit_field_load_word(field, payload + field->low_word) >> field->shift;
    if (field->high_word != field->low_word)
        bits |= bit_field_load_word(field, payload + field->high_word) << (64 - field->shift);
    return bits & field->mask;
}

static inline void bit_field_put(const struct bit_field *field, uint8_t *payload, uint64_t bits)
{
    bit_field_merge_word(field, payload + field->low_word, field->mask << field->shift, bits << field->shift);
    if (field->high_word != field->low_word)
        bit_field_merge_word(field, payload + field->high_word, field->mask >> (64 - field->shift),
                             bits >> (64 - field->shift));
}

static inline bool bit_fields_overlap(const struct bit_field *a, const struct bit_field *b)
{
    if (a->end_byte <= b->first_byte || b->end_byte <= a->first_byte)
        return false;
    uint8_t payload[64] = {};
    bit_field_put(a, payload, a->mask);
    return bit_field_get(b, payload) != 0;
}
