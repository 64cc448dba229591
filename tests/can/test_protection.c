#include "io/can/protect/protection.h"
#include "plant/base/random.h"
#include "tests/support/support.h"

static struct load load;
static struct crc *crcs;

static bool configure(struct protection *protection, int length, const char *yaml)
{
    const char *name = formatted("%d.dbc", length);
    const char *text = formatted(
        "BO_ 291 M: %d X\n SG_ Crc : 0|8@1+ (1,0) [0|0] \"\" X\n SG_ Count : 12|4@1+ (1,0) [0|0] \"\" X\n",
        length);
    const struct dbc *dbc = dbc_load(&load, scratch_file(name, text));
    const struct node *node = node_parse(&load, "bench.yaml", yaml, strlen(yaml));
    ck_assert_msg(dbc && node, "%s", load.problem.text);
    return protection_load(&load, node, dbc->messages, &crcs, protection);
}

static struct protection configured(int length, const char *yaml)
{
    struct protection protection;
    ck_assert_msg(configure(&protection, length, yaml), "%s", load.problem.text);
    return protection;
}

/* A CRC's check value is that of the ASCII digits 1 to 9. */
START_TEST(crcs_give_their_check_values)
{
    static const struct {
        const char *keys;
        uint32_t check;
    } cases[] = {
        {"width: 8, polynomial: 0x1D, init: 0xFF, xor_out: 0xFF", 0x4B},
        {"width: 8, polynomial: 0x2F, init: 0xFF, xor_out: 0xFF", 0xDF},
        {"width: 8, polynomial: 0x31, init: 0, xor_out: 0, reflected: true", 0xA1},
        {"width: 16, polynomial: 0x1021, init: 0xFFFF, xor_out: 0", 0x29B1},
        {"width: 16, polynomial: 0x1021, init: 0xB2AA, xor_out: 0, reflected: true", 0x63D0},
        {"width: 32, polynomial: 0xF4ACFB13, init: 0xFFFFFFFF, xor_out: 0xFFFFFFFF, reflected: true",
         0x1697D06A},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct protection protection =
            configured(12, formatted("checksum: {scheme: crc, byte: 8, byte_order: big_endian, first_byte: "
                                     "1, last_byte: 6, prefix: [0x31], suffix: [0x38, 0x39], %s}",
                                     cases[i].keys));
        uint8_t payload[CANFD_MAX_DLEN] = "x234567x";
        protection_seal(&protection, payload, 0);
        uint32_t written = 0;
        for (size_t byte = 8; byte < protection.checksum.end_byte; byte++)
            written = written << 8 | payload[byte];
        ck_assert_uint_eq(written, cases[i].check);
    }
}
END_TEST

START_TEST(sums_take_in_what_their_schemes_say)
{
    static const struct {
        const char *scheme;
        uint8_t sum; /* of id 0x123 and the payload F1 42 */
    } cases[] = {{"toyota", (1 + 0x23 + 3 + 0xF1 + 0x42) & 0xFF},
                 {"subaru", (1 + 0x23 + 0xF1 + 0x42) & 0xFF},
                 {"tesla", (1 + 0x23 + 0xF1 + 0x42) & 0xFF},
                 {"xor", 0xF1 ^ 0x42},
                 {"sum", (0xF1 + 0x42) & 0xFF},
                 {"honda", 0x50 | ((8 - (1 + 2 + 3) - (15 + 1 + 4 + 2 + 5)) & 0xF)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct protection protection =
            configured(3, formatted("checksum: {scheme: %s, byte: 2}", cases[i].scheme));
        uint8_t payload[CANFD_MAX_DLEN] = {0xF1, 0x42, 0x57};
        protection_seal(&protection, payload, 0);
        ck_assert_uint_eq(payload[2], cases[i].sum);
    }
}
END_TEST

#define LIST "data_id_list: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]"

START_TEST(sealed_frames_pass_and_any_flipped_bit_fails)
{
    static const struct {
        const char *keys;
        uint64_t modulus;
    } cases[] = {{"e2e_p01, data_id: 0x1234, mode: alt", 15},
                 {"e2e_p11, data_id: 0x234, mode: nibble, byte: 3", 15},
                 {"e2e_p02, signal: Crc, " LIST, 16},
                 {"e2e_p22, byte: 8, " LIST, 16},
                 {"e2e_p04, data_id: 7, byte: 4", 65536},
                 {"e2e_p05, data_id: 7, byte: 2", 256},
                 {"hyundai_canfd", 256},
                 {"crc8_sae_j1850, byte: 5", 0}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct protection protection =
            configured(16, formatted("checksum: {scheme: %s}", cases[i].keys));
        ck_assert_uint_eq(protection.counter_modulus, cases[i].modulus);
        struct counter_track track = {};
        struct canfd_frame frame = {.len = 16};
        for (uint64_t n = 0; n < 8U * frame.len; n++) {
            frame.data[n % frame.len] = (uint8_t)random_bits(&seed);
            protection_seal(&protection, frame.data, cases[i].modulus ? n % cases[i].modulus : 0);
            ck_assert_int_eq(protection_check(&protection, &frame, &track, false), FRAME_GOOD);
            frame.data[n / 8] ^= (uint8_t)(1 << n % 8);
            ck_assert_int_eq(protection_check(&protection, &frame, &(struct counter_track){}, false),
                             FRAME_CHECKSUM);
        }
    }
}
END_TEST

START_TEST(a_counter_may_be_placed_limited_and_allowed_to_skip)
{
    const struct protection protection =
        configured(2, "counter: {start_bit: 0, bits: 4, max: 9, max_step: 2}");
    static const uint8_t counts[] = {8, 0, 3, 4, 4, 10, 5};
    static const bool good[] = {true, true, false, true, false, false, true};
    struct counter_track track = {};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        ck_assert_int_eq(protection_check(&protection, &(struct canfd_frame){.len = 2, .data = {counts[i]}},
                                          &track, false),
                         good[i] ? FRAME_GOOD : FRAME_COUNTER);
}
END_TEST

START_TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"checksum: {scheme: toyata}", "did you mean \"toyota\"?"},
        {"checksum: {scheme: xor}", "`signal` or `byte`"},
        {"checksum: {scheme: xor, byte: 8}", "does not fit into the 8 bytes"},
        {"checksum: {scheme: xor, byte: 0, data_id: 1}", "unknown key \"data_id\""},
        {"checksum: {scheme: xor, signal: Count}", "8 aligned bits"},
        {"checksum: {scheme: e2e_p01}", "\"data_id\" is missing"},
        {"checksum: {scheme: e2e_p04, data_id: 1}", "does not fit"},
        {"checksum: {scheme: vw_mqb, data_id_list: [1, 2]}", "expected 16 numbers"},
        {"checksum: {scheme: crc, byte: 0, width: 16, polynomial: 1, init: 0, xor_out: 0}", "byte_order"},
        {"checksum: {scheme: xor, byte: 1}\ncounter: Count", "in common with the checksum"},
        {"counter: Cuont", "did you mean \"Count\"?"},
    };
    struct protection protection;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(!configure(&protection, 8, cases[i][0]));
        assert_contains(load.problem.text, cases[i][1]);
    }
}
END_TEST

SUITE(protection)
{
    tcase_add_test(tests, crcs_give_their_check_values);
    tcase_add_test(tests, sums_take_in_what_their_schemes_say);
    tcase_add_test(tests, sealed_frames_pass_and_any_flipped_bit_fails);
    tcase_add_test(tests, a_counter_may_be_placed_limited_and_allowed_to_skip);
    tcase_add_test(tests, mistakes_are_named);
}
