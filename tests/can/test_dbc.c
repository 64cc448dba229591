#include "io/can/dbc/codec.h"
#include "plant/base/random.h"
#include "tests/support/support.h"

#include <float.h>

static struct load load;

static const struct dbc *parsed(const char *text)
{
    load_free(&load);
    load = (struct load){};
    load_provide(&load, "test.dbc", text, strlen(text));
    const struct dbc *dbc = dbc_load(&load, "test.dbc");
    ck_assert_msg(dbc, "%s", load.problem.text);
    return dbc;
}

static const struct dbc_signal *lone_signal(const char *layout)
{
    return parsed(formatted("BO_ 1 M: 8 X\n SG_ S : %s \"\" X\n", layout))->messages->signals;
}

/* Bit by bit, as the format describes it: big-endian runs down each byte, then on to the top of the next. */
static uint64_t walked(const uint8_t *payload, unsigned start, unsigned length, bool big_endian)
{
    uint64_t bits = 0;
    for (unsigned i = 0, at = start; i < length; i++) {
        bits |= (uint64_t)(payload[at / 8] >> at % 8 & 1) << (big_endian ? length - 1 - i : i);
        at = !big_endian ? at + 1 : at % 8 ? at - 1 : at + 15;
    }
    return bits;
}

static bool field_works(const struct bit_field *field, unsigned start, uint64_t *seed)
{
    uint64_t words[8], before[8];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        before[i] = words[i] = random_bits(seed);
    uint8_t *payload = (uint8_t *)words;
    const uint64_t old = bit_field_get(field, payload), fresh = random_bits(seed);
    bool works = old == walked(payload, start, field->length, field->big_endian);
    bit_field_put(field, payload, fresh);
    works = works && walked(payload, start, field->length, field->big_endian) == (fresh & field->mask);
    bit_field_put(field, payload, old);
    return works && !memcmp(words, before, sizeof words);
}

START_TEST(every_field_of_an_fd_frame_reads_and_writes_only_its_bits)
{
    uint64_t seed = 1;
    size_t working = 0;
    struct bit_field field;
    for (unsigned start = 0; start < 520; start++)
        for (unsigned length = 0; length <= 65; length++)
            for (int big_endian = 0; big_endian <= 1; big_endian++)
                working += bit_field_place(&field, start, length, big_endian, 64) &&
                           field_works(&field, start, &seed);
    ck_assert_uint_eq(working, 2 * (64 * 513 - 64 * 65 / 2)); /* 513 - n places for n bits */
}
END_TEST

START_TEST(encoding_saturates_and_never_wraps)
{
    ck_assert_uint_eq(codec_bits_of_raw(lone_signal("0|64@1+ (1,0) [0|0]"), 1e30), UINT64_MAX);
    ck_assert_uint_eq(codec_bits_of_raw(lone_signal("0|64@1+ (1,0) [0|0]"), 0x1.8p63), 3ULL << 62);
    ck_assert_uint_eq(codec_bits_of_raw(lone_signal("0|64@1- (1,0) [0|0]"), 0x1p63), INT64_MAX);
    ck_assert_uint_eq(codec_bits_of_raw(lone_signal("0|64@1- (1,0) [0|0]"), -1e30), 1ULL << 63);
    ck_assert_uint_eq(codec_bits_of_raw(lone_signal("0|8@1- (1,0) [0|0]"), 127.6), 127);
    ck_assert_uint_eq(codec_bits_of_raw(lone_signal("0|8@1- (1,0) [0|0]"), -1.4), 255);
    const struct dbc_signal *real =
        parsed("BO_ 1 M: 4 X\n SG_ S : 0|32@1- (1,0) [0|0] \"\" X\nSIG_VALTYPE_ 1 S : 1;")->messages->signals;
    assert_near(codec_raw_of_bits(real, codec_bits_of_raw(real, 1e300)), FLT_MAX, 0);
}
END_TEST

START_TEST(limits_count_unless_they_are_placeholders)
{
    static const struct {
        const char *layout;
        double low, high;
    } cases[] = {
        {"0|16@1+ (0.01,0) [0|400]", 0, 40000},
        {"0|8@1- (-0.5,0) [-10|20]", -40, 20},
        {"0|8@1- (1,0) [0|0]", -128, 127},
        {"0|10@1+ (0.244,-125) [0|65535]", 0, 1023},
        {"0|16@1+ (0.01,0) [0|1]", 0, 65535},
        {"0|8@1+ (0.01,0) [0|1]", 0, 100},
        {"0|8@1+ (1,0) [0|1]", 0, 1},
        {"0|8@1- (1,0) [-10|1000]", -10, 127},
        {"0|8@1+ (0.392157,0) [0|100]", 0, 255},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct raw_limits limits = codec_limits(lone_signal(cases[i].layout));
        ck_assert_msg(limits.low == cases[i].low && limits.high == cases[i].high, "%s", cases[i].layout);
    }
}
END_TEST

START_TEST(attributes_and_their_defaults_apply)
{
    const struct dbc *dbc = parsed("BU_: Short\n"
                                   "BO_ 2147483904 Wide: 8 Short\n SG_ S : 0|8@1- (.25,-1) [0|0] \"\" A,B\n"
                                   "BO_ 256 Narrow: 8 A\n"
                                   "BO_ 4096 Unflagged: 8 A\n"
                                   "BO_TX_BU_ 256 : A,B;\n"
                                   "BA_DEF_ BO_ \"VFrameFormat\" ENUM \"StandardCAN\",\"StandardCAN_FD\";\n"
                                   "BA_ \"GenMsgCycleTime\" BO_ 256 20;\n"
                                   "BA_DEF_DEF_ \"GenMsgCycleTime\" 100;\n"
                                   "BA_ \"VFrameFormat\" BO_ 256 1; BA_ \"CANFD_BRS\" BO_ 256 0;\n"
                                   "BA_ \"SystemSignalLongSymbol\" SG_ 2147483904 S \"LongSignal\";\n"
                                   "BA_ \"SystemMessageLongSymbol\" BO_ 2147483904 \"LongMessage\";\n"
                                   "BA_ \"SystemNodeLongSymbol\" BU_ Short \"LongNode\";\n"
                                   "BA_ \"GenSigStartValue\" SG_ 2147483904 S -3;\n"
                                   "VAL_ 2147483904 S 255 \"Say \\\"no\\\"\"\n 1 \"One\";\n");
    const struct dbc_message *wide = dbc_find_id(dbc, 256 | CAN_EFF_FLAG), *narrow = dbc_find_id(dbc, 256);
    ck_assert_ptr_eq(dbc_require_message(dbc, "LongMessage", &load.problem), wide);
    ck_assert_ptr_nonnull(dbc_find_id(dbc, 4096 | CAN_EFF_FLAG));
    ck_assert(wide->cycle_time_s == 0.1 && narrow->cycle_time_s == 0.02);
    ck_assert(!wide->is_fd && narrow->is_fd && !narrow->switches_bitrate);
    ck_assert(dbc_is_sent_by(wide, "LongNode") && dbc_is_sent_by(narrow, "B") &&
              dbc_is_received_by(wide, "B"));
    const struct dbc_signal *signal = dbc_find_signal(wide, "LongSignal");
    ck_assert(signal->factor == 0.25 && signal->start_bits == 0xFD && signal->choice_count == 2 &&
              signal->choices[0].raw == -1);
    ck_assert_str_eq(signal->choices[0].name, "Say \"no\"");
    ck_assert_uint_eq(load.warning_count, 0);
}
END_TEST

START_TEST(extended_multiplexing_follows_the_chain)
{
    const struct dbc_message *message = parsed("BO_ 1 M: 3 X\n"
                                               " SG_ Leaf m0 : 16|8@1+ (1,0) [0|0] \"\" X\n"
                                               " SG_ Inner m1M : 8|8@1+ (1,0) [0|0] \"\" X\n"
                                               " SG_ Outer M : 0|8@1+ (1,0) [0|0] \"\" X\n"
                                               "SG_MUL_VAL_ 1 Leaf Inner 2-4, 9-9;\n")
                                            ->messages;
    ck_assert(codec_is_carried(message->signals, (uint8_t[64]){1, 3}));
    ck_assert(codec_is_carried(message->signals, (uint8_t[64]){1, 9}));
    ck_assert(!codec_is_carried(message->signals, (uint8_t[64]){1, 0}));
    ck_assert(!codec_is_carried(message->signals, (uint8_t[64]){2, 3}));
}
END_TEST

START_TEST(untidy_text_hides_no_message)
{
    const struct dbc *dbc = parsed("\xEF\xBB\xBFVERSION \"\"\r\nNS_ :\r\n\tCM_\r\n\tBO_TX_BU_\r\nBS_:\r\n"
                                   "CM_ \"several\r\nBO_ 9 Quoted: 8 X\r\nlines\";\r\n"
                                   "CM_ SG_ 1 \"no end\r\n"
                                   " BO_ 1 2nd : 8 X\r\n SG_ 4x4 m : 0|8@1+ (1,0) [0|0] \"\xB0/s\" X\r\n"
                                   " SG_ B m0 : 8|8@1+ (1, 0) [0|1E+400] \"°/s\"\r\n"
                                   "CM_ \"no semicolon\"\r\n"
                                   "BO_ 3221225472 VECTOR__INDEPENDENT_SIG_MSG: 0 Vector__XXX\r\n SG_ Loose "
                                   ": 0|8@1+ (1,0) [0|0] \"\" X");
    ck_assert_uint_eq(dbc->message_count, 1);
    ck_assert_uint_eq(dbc->messages->line, 10);
    ck_assert_str_eq(dbc->messages->signals[0].unit, "°/s");
    ck_assert_str_eq(dbc->messages->signals[1].unit, "°/s");
    ck_assert_ptr_eq(dbc->messages->signals[1].selector, dbc->messages->signals);
    ck_assert_uint_eq(load.warning_count, 0);
}
END_TEST

START_TEST(what_is_skipped_marks_its_message_and_gives_one_warning)
{
    const struct dbc *dbc = parsed(
        "BO_ 1 Past: 1 X\n SG_ S : 4|8@1+ (1,0) [0|0] \"\" X\n"
        "BO_ 2 Comma: 1 X\n SG_ S : 0|8@1+ (0,5,0) [0|0] \"\" X\n"
        "BO_ 3 Ring: 2 X\n SG_ A m0M : 0|8@1+ (1,0) [0|0] \"\" X\n SG_ B m0M : 8|8@1+ (1,0) [0|0] \"\" X\n"
        "BO_ 4 Twice: 1 X\nBO_ 4 Twice: 2 X\n"
        "SG_MUL_VAL_ 3 A B 0-0;\nSG_MUL_VAL_ 3 B A 0-0;\n");
    assert_contains(dbc->messages[0].flaw, "test.dbc:2: the signal reaches past");
    assert_contains(dbc->messages[1].flaw, "test.dbc:4: expected");
    assert_contains(dbc->messages[2].flaw, "no multiplexer");
    ck_assert(!codec_is_carried(dbc->messages[2].signals, (uint8_t[64]){}));
    ck_assert_uint_eq(dbc_require_message(dbc, "Twice", &load.problem)->length, 2);
    ck_assert_uint_eq(load.warning_count, 1);
    assert_contains(load.warnings[0], "5 of the file's lines");
}
END_TEST

START_TEST(another_kind_of_file_is_refused)
{
    ck_assert_ptr_null(dbc_load(&load, scratch_file("car.dbc", "mass: 1500 kg\n")));
    assert_contains(load.problem.text, "no message found");
}
END_TEST

SUITE(dbc)
{
    tcase_add_test(tests, every_field_of_an_fd_frame_reads_and_writes_only_its_bits);
    tcase_add_test(tests, encoding_saturates_and_never_wraps);
    tcase_add_test(tests, limits_count_unless_they_are_placeholders);
    tcase_add_test(tests, attributes_and_their_defaults_apply);
    tcase_add_test(tests, extended_multiplexing_follows_the_chain);
    tcase_add_test(tests, untidy_text_hides_no_message);
    tcase_add_test(tests, what_is_skipped_marks_its_message_and_gives_one_warning);
    tcase_add_test(tests, another_kind_of_file_is_refused);
}
