/* From a message's `counter` and `checksum` keys to a struct protection. */
#include "io/can/protect/protection.h"

enum { NO_USUAL_BYTE = -2, LAST_BYTE = -1, MOST_COUNTER_BITS = 32 };

struct setup {
    struct load *load;
    const struct node *node; /* the `checksum` mapping */
    const struct dbc_message *message;
    struct protection *protection;
    size_t byte; /* where the checksum or its header starts */
};

struct scheme {
    const char *name;
    enum checksum_method method;
    struct crc_model crc; /* its width serves the sums too */
    int usual_byte;
    size_t checksum_offset; /* in bytes from the header's start */
    bool big_endian;
    struct {
        size_t offset;
        unsigned bits;
        bool reserves_top; /* the highest count is never sent */
    } counter;
    const char *const *keys; /* beyond scheme, signal and byte */
    bool (*prepare)(struct setup *setup);
};

/* `bits` at the low end of a byte, or whole bytes. */
static bool place_at_byte(struct bit_field *field, size_t byte, unsigned bits, bool big_endian, size_t length)
{
    return big_endian && bits > 8 ? bit_field_place(field, 8 * byte + 7, bits, true, length)
                                  : bit_field_place(field, 8 * byte, bits, false, length);
}

static bool does_not_fit(const struct setup *setup)
{
    return node_fail(setup->load, setup->node, "%s at byte %zu does not fit into the %u bytes of %s",
                     setup->protection->scheme, setup->byte, setup->message->length, setup->message->name);
}

static bool add_header(struct setup *setup, uint64_t start_bit, unsigned bits, bool big_endian, int64_t value)
{
    struct header_field *field = &setup->protection->header[setup->protection->header_count++];
    field->value = (uint32_t)value;
    return bit_field_place(&field->bits, 8 * setup->byte + start_bit, bits, big_endian,
                           setup->message->length) ||
           does_not_fit(setup);
}

static bool read_required(const struct setup *setup, const char *key, int64_t max, int64_t *value)
{
    const struct node *node = node_require(setup->load, setup->node, key);
    return node && node_integer(setup->load, node, 0, max, value);
}

static bool read_bytes(struct load *load, const struct node *list, struct byte_list *bytes)
{
    if (!node_expect(load, list, NODE_LIST))
        return false;
    if (list && list->count > COUNT_OF(bytes->bytes))
        return node_fail(load, list, "expected at most %zu bytes", COUNT_OF(bytes->bytes));
    for (int64_t byte = 0; list && bytes->count < list->count; bytes->bytes[bytes->count++] = (uint8_t)byte)
        if (!node_integer(load, list->items[bytes->count], 0, UINT8_MAX, &byte))
            return false;
    return true;
}

static struct byte_list low_then_high(int64_t data_id)
{
    return (struct byte_list){{(uint8_t)data_id, (uint8_t)(data_id >> 8)}, 2};
}

static bool prepare_data_id_modes(struct setup *setup, const char *const *modes)
{
    enum { BOTH, NIBBLE, LOW, ALTERNATING };
    int mode = BOTH;
    int64_t data_id = 0;
    if (!node_choice(setup->load, node_get(setup->node, "mode"), modes, &mode) ||
        !read_required(setup, "data_id", mode == NIBBLE ? 0xFFF : 0xFFFF, &data_id))
        return false;
    struct byte_list *prefixes = setup->protection->prefixes;
    prefixes[0] = low_then_high(mode == BOTH ? data_id : data_id & 0xFF);
    prefixes[0].count = mode == LOW || mode == ALTERNATING ? 1 : 2;
    prefixes[1] = mode == ALTERNATING ? (struct byte_list){{(uint8_t)(data_id >> 8)}, 1} : prefixes[0];
    return mode != NIBBLE || add_header(setup, 12, 4, false, data_id >> 8);
}

static bool prepare_profile_1(struct setup *setup)
{
    return prepare_data_id_modes(setup, NAMES("both", "nibble", "low", "alt"));
}

static bool prepare_profile_11(struct setup *setup)
{
    return prepare_data_id_modes(setup, NAMES("both", "nibble"));
}

static bool prepare_data_id_list(struct setup *setup)
{
    const struct node *list = node_require(setup->load, setup->node, "data_id_list");
    if (!list || !read_bytes(setup->load, list, &setup->protection->data_ids))
        return false;
    return list->count == DATA_ID_LIST_LENGTH ||
           node_fail(setup->load, list, "expected 16 numbers, one for each count, not %zu", list->count);
}

static bool prepare_profile_4(struct setup *setup)
{
    int64_t data_id = 0;
    return read_required(setup, "data_id", UINT32_MAX, &data_id) &&
           add_header(setup, 7, 16, true, setup->message->length) &&
           add_header(setup, 8 * 4 + 7, 32, true, data_id);
}

static bool prepare_profile_5(struct setup *setup)
{
    int64_t data_id = 0;
    const bool given = read_required(setup, "data_id", UINT16_MAX, &data_id);
    setup->protection->suffix = low_then_high(data_id);
    return given;
}

static bool prepare_hyundai(struct setup *setup)
{
    setup->protection->suffix = low_then_high(0xF800 + (setup->message->id & CAN_EFF_MASK));
    return true;
}

static uint32_t digit_sum(canid_t id, unsigned digit_bits)
{
    uint32_t sum = 0;
    for (id &= CAN_EFF_MASK; id; id >>= digit_bits)
        sum += id & ((1U << digit_bits) - 1);
    return sum;
}

static bool prepare_id_sum(struct setup *setup)
{
    setup->protection->sum_start = digit_sum(setup->message->id, 8);
    return true;
}

static bool prepare_toyota(struct setup *setup)
{
    setup->protection->sum_start = digit_sum(setup->message->id, 8) + setup->message->length;
    return true;
}

static bool prepare_honda(struct setup *setup)
{
    const canid_t id = setup->message->id & CAN_EFF_MASK;
    setup->protection->sum_start = 8 - digit_sum(id, 4) + (id > CAN_SFF_MASK ? 3 : 0);
    return true;
}

static bool prepare_own_crc(struct setup *setup)
{
    struct protection *protection = setup->protection;
    int64_t first = 0, last = protection->length - 1;
    if (!node_integer(setup->load, node_get(setup->node, "first_byte"), 0, last, &first) ||
        !node_integer(setup->load, node_get(setup->node, "last_byte"), first, last, &last) ||
        !read_bytes(setup->load, node_get(setup->node, "prefix"), &protection->prefixes[0]) ||
        !read_bytes(setup->load, node_get(setup->node, "suffix"), &protection->suffix))
        return false;
    protection->prefixes[1] = protection->prefixes[0];
    protection->first_byte = (uint8_t)first;
    protection->end_byte = (uint8_t)(last + 1);
    return !node_get(setup->node, "data_id_list") || prepare_data_id_list(setup);
}

#define KEYS(...) .keys = NAMES("scheme", "signal", "byte" __VA_OPT__(, ) __VA_ARGS__)
#define J1850_ZERO CHECKSUM_CRC, .crc = {8, 0x1D, 0, 0, false}
#define CRC_8H2F CHECKSUM_CRC, .crc = {8, 0x2F, 0xFF, 0xFF, false}
#define CCITT_FALSE CHECKSUM_CRC, .crc = {16, 0x1021, 0xFFFF, 0, false}
#define CRC_32P4 CHECKSUM_CRC, .crc = {32, 0xF4ACFB13, 0xFFFFFFFF, 0xFFFFFFFF, true}

static const struct scheme schemes[] = {
    {"crc8_sae_j1850", CHECKSUM_CRC, .crc = {8, 0x1D, 0xFF, 0xFF, false}, .usual_byte = NO_USUAL_BYTE,
     KEYS()},
    {"e2e_p01", J1850_ZERO, .counter = {1, 4, true}, KEYS("data_id", "mode"), .prepare = prepare_profile_1},
    {"e2e_p11", J1850_ZERO, .counter = {1, 4, true}, KEYS("data_id", "mode"), .prepare = prepare_profile_11},
    {"e2e_p02", CRC_8H2F, .counter = {1, 4, false}, KEYS("data_id_list"), .prepare = prepare_data_id_list},
    {"e2e_p22", CRC_8H2F, .counter = {1, 4, false}, KEYS("data_id_list"), .prepare = prepare_data_id_list},
    {"vw_mqb", CRC_8H2F, .counter = {1, 4, false}, KEYS("data_id_list"), .prepare = prepare_data_id_list},
    {"e2e_p04", CRC_32P4, .checksum_offset = 8, .big_endian = true, .counter = {2, 16, false},
     KEYS("data_id"), .prepare = prepare_profile_4},
    {"e2e_p05", CCITT_FALSE, .counter = {2, 8, false}, KEYS("data_id"), .prepare = prepare_profile_5},
    {"hyundai_canfd", CCITT_FALSE, .counter = {2, 8, false}, KEYS(), .prepare = prepare_hyundai},
    {"toyota", CHECKSUM_BYTE_SUM, .crc.width = 8, .usual_byte = LAST_BYTE, KEYS(), .prepare = prepare_toyota},
    {"honda", CHECKSUM_NIBBLE_SUM, .crc.width = 4, .usual_byte = LAST_BYTE, KEYS(), .prepare = prepare_honda},
    {"subaru", CHECKSUM_BYTE_SUM, .crc.width = 8, KEYS(), .prepare = prepare_id_sum},
    {"tesla", CHECKSUM_BYTE_SUM, .crc.width = 8, .usual_byte = NO_USUAL_BYTE, KEYS(),
     .prepare = prepare_id_sum},
    {"sum", CHECKSUM_BYTE_SUM, .crc.width = 8, .usual_byte = NO_USUAL_BYTE, KEYS()},
    {"xor", CHECKSUM_XOR, .crc.width = 8, .usual_byte = NO_USUAL_BYTE, KEYS()},
    {"crc", CHECKSUM_CRC, .usual_byte = NO_USUAL_BYTE, .prepare = prepare_own_crc,
     KEYS("width", "polynomial", "init", "xor_out", "reflected", "byte_order", "first_byte", "last_byte",
          "prefix", "suffix", "data_id_list")},
};

static bool read_own_model(const struct setup *setup, struct scheme *scheme)
{
    struct load *load = setup->load;
    const struct node *width = node_require(load, setup->node, "width"),
                      *order = node_get(setup->node, "byte_order");
    int width_index = 0, big_endian = 0;
    if (!width || !node_choice(load, width, NAMES("8", "16", "32"), &width_index) ||
        !node_choice(load, order, NAMES("little_endian", "big_endian"), &big_endian))
        return false;
    if (width_index > 0 && !order && !node_get(setup->node, "signal"))
        return node_fail(load, setup->node,
                         "a CRC of several bytes needs `byte_order`: little_endian or big_endian");
    const int64_t max = (INT64_C(1) << (8 << width_index)) - 1;
    int64_t polynomial = 0, init = 0, xor_out = 0;
    const bool read = read_required(setup, "polynomial", max, &polynomial) &&
                      read_required(setup, "init", max, &init) &&
                      read_required(setup, "xor_out", max, &xor_out);
    scheme->crc =
        (struct crc_model){8U << width_index, (uint32_t)polynomial, (uint32_t)init, (uint32_t)xor_out, false};
    scheme->big_endian = big_endian;
    return read && node_flag(load, node_get(setup->node, "reflected"), &scheme->crc.reflected);
}

static bool read_scheme(const struct setup *setup, struct scheme *scheme)
{
    const char *names[COUNT_OF(schemes) + 1] = {};
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        names[i] = schemes[i].name;
    const struct node *name = node_require(setup->load, setup->node, "scheme");
    int index = 0;
    if (!name || !node_choice(setup->load, name, names, &index))
        return false;
    *scheme = schemes[index];
    return node_expect_keys(setup->load, setup->node, scheme->keys) &&
           (scheme->crc.width || read_own_model(setup, scheme));
}

static const struct dbc_signal *read_signal(const struct setup *setup, const struct node *node)
{
    const char *name = "";
    if (!node_text(setup->load, node, &name))
        return nullptr;
    const struct dbc_signal *signal = dbc_require_signal(setup->message, name, &setup->load->problem);
    if (!signal)
        node_blame(setup->load, node);
    else if (signal->selector)
        node_fail(setup->load, node, "%s is multiplexed, but a counter or checksum must be in every frame",
                  name);
    return signal && !signal->selector ? signal : nullptr;
}

static bool place_checksum(struct setup *setup, const struct scheme *scheme)
{
    const struct node *named = node_get(setup->node, "signal"), *byte = node_get(setup->node, "byte");
    struct bit_field *bits = &setup->protection->checksum;
    const unsigned width = scheme->crc.width;
    if ((named && byte) || (!named && !byte && scheme->usual_byte == NO_USUAL_BYTE))
        return node_fail(setup->load, setup->node, "say where the checksum is, by either `signal` or `byte`");
    if (!named) {
        int64_t start =
            scheme->usual_byte == LAST_BYTE && setup->message->length ? setup->message->length - 1 : 0;
        if (!node_integer(setup->load, byte, 0, CANFD_MAX_DLEN - 1, &start))
            return false;
        setup->byte = (size_t)start;
        return place_at_byte(bits, setup->byte + scheme->checksum_offset, width, scheme->big_endian,
                             setup->message->length) ||
               does_not_fit(setup);
    }
    const struct dbc_signal *signal = read_signal(setup, named);
    if (!signal)
        return false;
    *bits = signal->bits;
    if (bits->length != width || bits->shift % (width < 8 ? width : 8) != 0 ||
        bits->first_byte < scheme->checksum_offset)
        return node_fail(setup->load, named,
                         "%s cannot hold a %s checksum, which takes %u aligned bits; give `byte` instead",
                         signal->name, scheme->name, width);
    setup->byte = bits->first_byte - scheme->checksum_offset;
    return true;
}

static bool read_checksum(struct setup *setup, struct scheme *scheme, struct crc **crcs)
{
    struct protection *protection = setup->protection;
    if (!read_scheme(setup, scheme))
        return false;
    protection->scheme = scheme->name;
    protection->method = scheme->method;
    protection->end_byte = protection->length;
    if (scheme->method == CHECKSUM_CRC)
        protection->crc = crc_prepare(crcs, &scheme->crc, &setup->load->arena);
    return place_checksum(setup, scheme) && (!scheme->prepare || scheme->prepare(setup));
}

/* Leaves the modulus 0 if neither the keys nor the scheme give a counter. */
static bool place_counter(const struct setup *setup, const struct node *node, const struct scheme *scheme)
{
    struct protection *protection = setup->protection;
    struct bit_field *bits = &protection->counter;
    const struct node *named = node && node->kind != NODE_MAP ? node : node_get(node, "signal");
    const struct node *start = node_get(node, "start_bit");
    bool reserves_top = scheme->counter.reserves_top;
    if (named && start)
        return node_fail(setup->load, node,
                         "say where the counter is, by either `signal` or `start_bit` and `bits`");
    if (named) {
        const struct dbc_signal *signal = read_signal(setup, named);
        if (!signal)
            return false;
        *bits = signal->bits;
        reserves_top = (reserves_top && bits->length == scheme->counter.bits) ||
                       (bits->length > 2 && signal->max == (double)bits->mask - 1);
    } else if (start) {
        const struct node *width = node_require(setup->load, node, "bits");
        int64_t start_bit = 0, length = 0;
        if (!width || !node_integer(setup->load, start, 0, 8 * CANFD_MAX_DLEN, &start_bit) ||
            !node_integer(setup->load, width, 1, MOST_COUNTER_BITS, &length))
            return false;
        if (!bit_field_place(bits, (uint64_t)start_bit, (uint64_t)length, false, protection->length))
            return node_fail(setup->load, node, "the counter reaches past the %u bytes of %s",
                             protection->length, setup->message->name);
    } else if (!scheme->counter.bits) {
        return !node || node_fail(setup->load, node,
                                  "say where the counter is, by `signal` or by `start_bit` and `bits`");
    } else if (!place_at_byte(bits, setup->byte + scheme->counter.offset, scheme->counter.bits,
                              scheme->big_endian, protection->length)) {
        return does_not_fit(setup);
    }
    if (bits->length > MOST_COUNTER_BITS ||
        (protection->method != CHECKSUM_NONE && bit_fields_overlap(bits, &protection->checksum)))
        return node_fail(setup->load, node,
                         "a counter has at most 32 bits, and none in common with the checksum");
    protection->counter_modulus = bits->mask + !reserves_top;
    return true;
}

static bool read_counter(const struct setup *setup, const struct node *node, const struct scheme *scheme)
{
    struct protection *protection = setup->protection;
    if (node && node->kind == NODE_MAP &&
        !node_expect_keys(setup->load, node, NAMES("signal", "start_bit", "bits", "max", "max_step")))
        return false;
    if (!place_counter(setup, node, scheme))
        return false;
    if (!protection->counter_modulus)
        return !protection->data_ids.count ||
               node_fail(setup->load, setup->node, "a `data_id_list` needs a `counter` to pick from it");
    int64_t max = (int64_t)protection->counter_modulus - 1, max_step = 1;
    const bool read =
        node_integer(setup->load, node_get(node, "max"), 1, (int64_t)protection->counter.mask, &max) &&
        node_integer(setup->load, node_get(node, "max_step"), 1, max, &max_step);
    protection->counter_modulus = (uint64_t)max + 1;
    protection->counter_max_step = (uint64_t)max_step;
    return read;
}

bool protection_load(struct load *load, const struct node *node, const struct dbc_message *message,
                     struct crc **crcs, struct protection *protection)
{
    *protection = (struct protection){.length = message->length};
    struct setup setup = {
        .load = load, .node = node_get(node, "checksum"), .message = message, .protection = protection};
    struct scheme scheme = {};
    return (!setup.node || read_checksum(&setup, &scheme, crcs)) &&
           read_counter(&setup, node_get(node, "counter"), &scheme);
}
