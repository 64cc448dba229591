#include "plant/signal/unit.h"
#include "tests/support/can_rig.h"
#include "tests/support/support.h"

static const char dbc[] = "BU_: ESC GATEWAY\n"
                          "BO_ 512 Speed: 4 GATEWAY\n"
                          " SG_ Speed : 7|16@0+ (0.01,0) [0|400] \"km/h\" ESC\n"
                          " SG_ Count : 16|4@1+ (1,0) [0|14] \"\" ESC\n"
                          " SG_ Sum : 24|8@1+ (1,0) [0|255] \"\" ESC\n"
                          "BO_ 513 Yaw: 3 GATEWAY\n"
                          " SG_ Size : 0|14@1+ (0.01,0) [0|163.82] \"Unit_DegreOfArcPerSecon\" ESC\n"
                          " SG_ Sign : 14|1@1+ (1,0) [0|1] \"\" ESC\n"
                          " SG_ Gear : 16|4@1+ (1,0) [0|3] \"\" ESC\n"
                          " SG_ Wide : 8|16@1+ (1,0) [0|0] \"\" GATEWAY\n"
                          "BO_ 514 Paged: 2 GATEWAY\n"
                          " SG_ Page M : 0|4@1+ (1,0) [0|0] \"\" ESC\n"
                          " SG_ A m1 : 8|8@1+ (1,0) [0|0] \"m/s\" ESC\n"
                          " SG_ B m2 : 8|8@1+ (1,0) [0|0] \"m/s\" ESC\n"
                          "BO_ 515 Long: 10 ESC\n"
                          " SG_ Serial : 8|64@1+ (1,0) [0|0] \"\" GATEWAY\n"
                          "BA_ \"GenMsgCycleTime\" BO_ 512 10;\n"
                          "BA_ \"GenMsgCycleTime\" BO_ 513 20;\n"
                          "BA_ \"GenSigStartValue\" SG_ 513 Gear 1;\n"
                          "BA_ \"GenSigStartValue\" SG_ 514 B 7;\n"
                          "BA_ \"GenSigStartValue\" SG_ 515 Serial 18446744073709551613;\n"
                          "VAL_ 513 Gear 1 \"Park\" 2 \"Drive\" 15 \"Not available\";\n";

static const char guarded[] =
    "send: {Speed: {signals: {Speed: sensor.speed}, counter: Count, checksum: {scheme: xor, signal: Sum}}}";

static const char *sent_in(struct can_rig *rig, int ticks, canid_t id)
{
    can_rig_run(rig, ticks);
    return can_rig_take(rig, id);
}

START_TEST(values_round_and_saturate_and_nan_stays_off_the_bus)
{
    static const struct {
        double speed_kph;
        const char *frame;
    } cases[] = {
        {100.004, "27100000 "}, {100.006, "27110000 "}, {700, "9C400000 "}, {-5, "00000000 "}, {NAN, ""},
        {INFINITY, ""}};
    struct can_rig *rig = can_rig_new(dbc, "send: {Speed: {signals: {Speed: sensor.speed}}}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        *can_rig_signal(rig, "sensor.speed") = cases[i].speed_kph / 3.6;
        ck_assert_str_eq(sent_in(rig, 10, 512), cases[i].frame);
    }
    ck_assert_uint_eq(network_health(rig->network)->unsent_frames, 2);
}
END_TEST

START_TEST(limits_can_be_replaced)
{
    struct can_rig *rig = can_rig_new(
        dbc, "send: {Speed: {limits: {Speed: [1 km/h, 500 km/h]}, signals: {Speed: sensor.speed}}}");
    ck_assert_str_eq(sent_in(rig, 10, 512), "00640000 ");
    *can_rig_signal(rig, "sensor.speed") = 1000;
    ck_assert_str_eq(sent_in(rig, 10, 512), "C3500000 ");
    assert_near(*can_rig_signal(rig, "can.car.Speed.Speed"), 500 / 3.6, 1e-12);
}
END_TEST

START_TEST(magnitude_sign_and_named_values)
{
    struct can_rig *rig =
        can_rig_new(dbc, "send:\n  Yaw:\n    units: {Size: deg/s}\n    signals:\n"
                         "      Size: abs(sensor.yaw_rate)\n      Sign: sensor.yaw_rate < 0\n"
                         "      Gear: if(sensor.speed > 0, Drive, 'Not available')");
    *can_rig_signal(rig, "sensor.yaw_rate") = -2.58 * RAD_PER_DEG;
    ck_assert_str_eq(sent_in(rig, 20, 513), "02410F ");
    *can_rig_signal(rig, "sensor.speed") = 1;
    ck_assert_str_eq(sent_in(rig, 20, 513), "024102 ");
}
END_TEST

START_TEST(the_restbus_sends_start_values_until_told_otherwise)
{
    struct can_rig *rig = can_rig_new(dbc, "restbus: {ecu: ESC, period: 20 ms, except: [Speed]}");
    ck_assert_uint_eq(network_link_config(rig->network, 0)->sent_id_count, 2);
    ck_assert_str_eq(sent_in(rig, 20, 513), "000001 ");
    ck_assert(signal_find(&rig->signals, "can.car.Yaw.Gear")->flags & SIGNAL_INPUT);
    *can_rig_signal(rig, "can.car.Yaw.Gear") = 2;
    ck_assert_str_eq(sent_in(rig, 20, 513), "000002 ");
    ck_assert_str_eq(sent_in(rig, 60, 514), "0100 0207 0100 ");
    *can_rig_signal(rig, "can.car.Paged.enabled") = 0;
    ck_assert_str_eq(sent_in(rig, 40, 514), "");
    *can_rig_signal(rig, "can.car.enabled") = 0;
    ck_assert_str_eq(sent_in(rig, 40, 513), "");
    *can_rig_signal(rig, "can.car.enabled") = 1;
    ck_assert_str_eq(sent_in(rig, 20, 513), "000002 ");
}
END_TEST

START_TEST(a_mapped_multiplexer_picks_the_page)
{
    struct can_rig *rig = can_rig_new(dbc, "send: {Paged: {period: 5 ms, signals: {Page: 1 + (sensor.speed > "
                                           "9 m/s), A: sensor.speed, B: 2 * sensor.speed}}}");
    *can_rig_signal(rig, "sensor.speed") = 3;
    ck_assert_str_eq(sent_in(rig, 10, 514), "0103 0103 ");
    *can_rig_signal(rig, "sensor.speed") = 16;
    ck_assert_str_eq(sent_in(rig, 5, 514), "0220 ");
}
END_TEST

START_TEST(fd_frames_are_padded_and_keep_64_bits)
{
    struct can_rig *rig =
        can_rig_new(dbc, "data_bitrate: 2 Mbit/s\nsend: {Long: {period: 10 ms}, Speed: {}}");
    can_rig_run(rig, 10);
    ck_assert_uint_eq(rig->sent[0].frame.flags, 0);
    ck_assert_uint_eq(rig->sent[1].frame.flags, CANFD_FDF | CANFD_BRS);
    ck_assert_str_eq(can_rig_take(rig, 515), "00FDFFFFFFFFFFFFFF000000 ");
}
END_TEST

START_TEST(a_period_between_ticks_keeps_its_mean)
{
    struct can_rig *rig = can_rig_new(dbc, "send: {Speed: {period: 12.5 ms}}");
    can_rig_run(rig, 1000);
    ck_assert_uint_eq(rig->sent_count, 80);
}
END_TEST

START_TEST(two_hundred_messages_on_two_buses_are_spread_evenly)
{
    const char *many = "BU_: ESC\n";
    for (int i = 0; i < 100; i++)
        many = formatted(
            "%sBO_ %d M%d: 8 X\n SG_ S : 0|8@1+ (1,0) [0|0] \"\" ESC\nBA_ \"GenMsgCycleTime\" BO_ %d %d;\n",
            many, i, i, i,
            i < 10   ? 10
            : i < 20 ? 20
                     : 100);
    struct can_rig *rig =
        can_rig_of_section(many, "a: {interface: can0, bitrate: 500 kbit/s, dbc: test.dbc, restbus: ESC}\n"
                                 "b: {interface: can1, bitrate: 1 Mbit/s, dbc: test.dbc, restbus: ESC}\n");
    size_t total = 0;
    for (int tick = 0; tick < 1000; tick++, total += rig->sent_count, rig->sent_count = 0) {
        can_rig_run(rig, 1);
        ck_assert_uint_le(rig->sent_count, 2 * 3); /* the mean is 2.3 a bus */
    }
    ck_assert_uint_eq(total, 2 * 2300);
    ck_assert_uint_eq(link_status(rig->links[0]).refused, 0);
}
END_TEST

START_TEST(after_a_stall_each_message_goes_once_and_the_count_goes_on)
{
    struct can_rig *rig = can_rig_new(dbc, guarded);
    ck_assert_str_eq(sent_in(rig, 5, 512), "00000000 ");
    for (; rig->tick < 45; rig->tick++)
        network_defer(rig->network, rig->tick);
    *can_rig_signal(rig, "sensor.speed") = 0.01 / 3.6;
    ck_assert_str_eq(sent_in(rig, 10, 512), "00010100 00010203 ");
    ck_assert_uint_eq(network_health(rig->network)->unsent_frames, 0);
}
END_TEST

START_TEST(the_count_moves_only_with_accepted_frames_and_signals_ignore_the_link)
{
    struct can_rig *rig = can_rig_new(dbc, guarded), *untroubled = can_rig_new(dbc, guarded);
    sim_bus_set_ack(rig->buses[0], false);
    can_rig_run(rig, 1000);
    sim_bus_set_ack(rig->buses[0], true);
    can_rig_run(rig, 1000);
    can_rig_run(untroubled, 2000);
    ck_assert_uint_gt(network_health(rig->network)->unsent_frames, 50);
    ck_assert_uint_gt(rig->sent_count, 50);
    for (size_t i = 0; i < rig->sent_count; i++)
        ck_assert_uint_eq(rig->sent[i].frame.data[2], i % 15);
    for (size_t i = 0; i < rig->signals.count; i++)
        assert_near(*rig->signals.signals[i]->value, *untroubled->signals.signals[i]->value, 0);
}
END_TEST

START_TEST(a_restored_state_repeats_the_same_frames)
{
    const char *bus = formatted("restbus: {ecu: ESC, period: 7 ms}\n%s", guarded);
    struct can_rig *rig = can_rig_new(dbc, bus), *restored = can_rig_new(dbc, bus);
    void *snapshot = arena_alloc(&rig->load.arena, rig->state.total_bytes, 1);
    sent_in(rig, 55, 512);
    state_save(&rig->state, snapshot);
    state_restore(&restored->state, snapshot);
    restored->tick = rig->tick;
    const char *next = sent_in(rig, 55, 512);
    ck_assert_str_ne(next, "");
    ck_assert_str_eq(sent_in(restored, 55, 512), next);
}
END_TEST

static const struct {
    const char *target;
    struct fault fault;
    const char *frames; /* after 01000001, with the speed then at 0x0200 */
} fault_cases[] = {
    {"", {.kind = FAULT_DROP, .frames = 2}, "02000301 "},
    {"", {.kind = FAULT_DROP, .ticks = 10}, "02000200 02000301 "},
    {"", {.kind = FAULT_FREEZE, .frames = 2}, "01000001 01000001 02000103 "},
    {"", {.kind = FAULT_LENGTH, .amount = 2, .frames = 1}, "0200 02000200 02000301 "},
    {"", {.kind = FAULT_CHECKSUM, .frames = 1}, "020001FC 02000200 02000301 "},
    {"", {.kind = FAULT_COUNTER_FROZEN, .frames = 2}, "02000002 02000002 02000103 "},
    {"", {.kind = FAULT_COUNTER_JUMP, .amount = 3, .frames = 1}, "02000406 02000507 02000604 "},
    {".Speed", {.kind = FAULT_STUCK, .amount = 0, .frames = 1}, "00000101 02000200 02000301 "},
    {".Speed", {.kind = FAULT_OFFSET, .amount = 2.56 / 3.6}, "03000102 03000201 03000300 "},
    {".Speed", {.kind = FAULT_GAIN, .amount = 2, .frames = 2}, "04000105 04000206 02000301 "},
    {".Speed", {.kind = FAULT_DRIFT, .amount = 256 / 3.6}, "02000103 03000201 04000307 "},
    {".Speed", {.kind = FAULT_INVALID, .amount = NAN, .frames = 1}, "FFFF0101 02000200 02000301 "},
    {".Speed", {.kind = FAULT_INVALID, .amount = 0xFFFE, .frames = 1}, "FFFE0100 02000200 02000301 "},
};

static void inject(struct can_rig *rig, const char *target, const struct fault *fault)
{
    struct fault_slot *slot = network_fault_slot(rig->network, target, fault, &rig->load.problem);
    ck_assert_msg(slot, "%s", rig->load.problem.text);
    fault_arm(slot, fault, rig->tick);
}

START_TEST(each_fault_changes_the_frames_as_it_says)
{
    for (size_t i = 0; i < COUNT_OF(fault_cases); i++) {
        struct can_rig *rig = can_rig_new(dbc, guarded);
        *can_rig_signal(rig, "sensor.speed") = 2.56 / 3.6;
        ck_assert_str_eq(sent_in(rig, 10, 512), "01000001 ");
        *can_rig_signal(rig, "sensor.speed") = 5.12 / 3.6;
        inject(rig, formatted("can.car.Speed%s", fault_cases[i].target), &fault_cases[i].fault);
        ck_assert_str_eq(sent_in(rig, 30, 512), fault_cases[i].frames);
    }
}
END_TEST

START_TEST(delayed_frames_keep_their_order_and_their_old_values)
{
    static const int64_t ticks[] = {25, 35, 36, 37, 40};
    struct can_rig *rig = can_rig_new(dbc, guarded);
    inject(rig, "can.car.Speed", &(struct fault){.kind = FAULT_DELAY, .amount = 0.025, .frames = 2});
    can_rig_run(rig, 15);
    *can_rig_signal(rig, "sensor.speed") = 2.56 / 3.6;
    can_rig_run(rig, 30);
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        ck_assert_int_eq(rig->sent[i].tick, ticks[i]);
    ck_assert_str_eq(can_rig_take(rig, 512), "00000000 00000101 01000203 01000302 01000405 ");
}
END_TEST

START_TEST(faults_can_be_cleared)
{
    struct can_rig *rig = can_rig_new(dbc, guarded);
    inject(rig, "can.car.Speed", &(struct fault){.kind = FAULT_DROP});
    inject(rig, "can.car.Speed.Speed", &(struct fault){.kind = FAULT_INVALID, .amount = NAN});
    ck_assert_str_eq(sent_in(rig, 20, 512), "");
    network_clear_faults(rig->network);
    ck_assert_str_eq(sent_in(rig, 10, 512), "00000202 ");
}
END_TEST

START_TEST(a_fault_that_cannot_act_is_refused)
{
    static const struct {
        const char *target;
        struct fault fault;
        const char *why;
    } cases[] = {
        {"can.car.Speed", {.kind = FAULT_CHECKSUM}, "no `checksum`"},
        {"can.car.Speed", {.kind = FAULT_GAIN}, "acts on a signal"},
        {"can.car.Speed", {.kind = FAULT_LENGTH, .amount = 12}, "0 to 8 bytes"},
        {"can.car.Speed", {.kind = FAULT_DELAY, .amount = 9}, "drop it"},
        {"can.car.Speed.Speed", {.kind = FAULT_DROP}, "whole message"},
        {"can.car.Speed.Speed", {.kind = FAULT_INVALID, .amount = 65536}, "0 to 65535"},
        {"can.car.Speed.Count", {.kind = FAULT_STUCK}, "on its message"},
        {"can.car.Yaw", {.kind = FAULT_DROP}, "not sent"},
        {"can.bar.Speed", {.kind = FAULT_DROP}, "one of: car"},
    };
    struct can_rig *rig = can_rig_new(dbc, "send: {Speed: {counter: Count}}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_ptr_null(
            network_fault_slot(rig->network, cases[i].target, &cases[i].fault, &rig->load.problem));
        assert_contains(rig->load.problem.text, cases[i].why);
    }
}
END_TEST

START_TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"send: {Paged: {}}", "no cycle time"},
        {"restbus: ESC", "Paged has no cycle time"},
        {"restbus: ECS", "no node \"ECS\""},
        {"send: {Long: {period: 10 ms}}", "give the bus a `data_bitrate`"},
        {"send: {Speed: {period: 0.5 ms}}", "shorter than the step"},
        {"send: {Speed: {signals: {Speed: sensor.yaw_rate}}}", "converts to m/s"},
        {"send: {Speed: {signals: {Speed: 50}}}", "converts to m/s"},
        {"send: {Speed: {signals: {Speed: 500 km/h}}}", "0 to 400 km/h"},
        {"send: {Speed: {signals: {Count: 1}, counter: Count}}", "overwrites this signal"},
        {"send: {Yaw: {signals: {Size: sensor.yaw_rate}}}", "units: {Size:"},
        {"send: {Yaw: {signals: {Wide: input.pedal}}}", "Wide has no unit"},
        {"send: {Yaw: {signals: {Gear: Reverse}}}", "value table has \"Park\", \"Drive\""},
        {"send: {Yaw: {signals: {Gear: Park, Wide: 1}}}", "shares bits with Gear"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(can_rig_refusal(dbc, cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(bus_load_is_warned_of_and_then_refused)
{
    static const char full[] =
        "BO_ 1 A: 8 X\nBO_ 2 B: 8 X\nBO_ 3 C: 8 X\nBO_ 4 D: 8 X\nBA_DEF_DEF_ \"GenMsgCycleTime\" 1;\n";
    ck_assert_uint_eq(can_rig_new(full, "send: {A: {}, B: {}}")->load.warning_count, 0);
    assert_contains(can_rig_new(full, "send: {A: {}, B: {}}\nreceive: {C: {}}")->load.warnings[0], "81 %");
    assert_contains(can_rig_refusal(full, "send: {A: {}, B: {}, C: {}, D: {}}"), "108 %");
}
END_TEST

START_TEST(pages_past_the_limit_are_refused)
{
    const char *paged = "BO_ 1 A: 8 X\n SG_ P M : 0|16@1+ (1,0) [0|0] \"\" X\n";
    for (int page = 0; page <= 1024; page++)
        paged = formatted("%sSG_ S%d m%d:16|1@1+(1,0)[0|0]\"\"\n", paged, page, page);
    assert_contains(can_rig_refusal(paged, "send: {A: {period: 1 s}}"), "A has more than 1024 pages");
    ck_assert_ptr_nonnull(can_rig_new(paged, "send: {A: {period: 1 s, signals: {P: 7}}}"));
}
END_TEST

SUITE(send)
{
    tcase_add_test(tests, pages_past_the_limit_are_refused);
    tcase_add_test(tests, values_round_and_saturate_and_nan_stays_off_the_bus);
    tcase_add_test(tests, limits_can_be_replaced);
    tcase_add_test(tests, magnitude_sign_and_named_values);
    tcase_add_test(tests, the_restbus_sends_start_values_until_told_otherwise);
    tcase_add_test(tests, a_mapped_multiplexer_picks_the_page);
    tcase_add_test(tests, fd_frames_are_padded_and_keep_64_bits);
    tcase_add_test(tests, a_period_between_ticks_keeps_its_mean);
    tcase_add_test(tests, two_hundred_messages_on_two_buses_are_spread_evenly);
    tcase_add_test(tests, after_a_stall_each_message_goes_once_and_the_count_goes_on);
    tcase_add_test(tests, the_count_moves_only_with_accepted_frames_and_signals_ignore_the_link);
    tcase_add_test(tests, a_restored_state_repeats_the_same_frames);
    tcase_add_test(tests, each_fault_changes_the_frames_as_it_says);
    tcase_add_test(tests, delayed_frames_keep_their_order_and_their_old_values);
    tcase_add_test(tests, faults_can_be_cleared);
    tcase_add_test(tests, a_fault_that_cannot_act_is_refused);
    tcase_add_test(tests, mistakes_are_named);
    tcase_add_test(tests, bus_load_is_warned_of_and_then_refused);
}
