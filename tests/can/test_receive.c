#include "plant/signal/unit.h"
#include "tests/support/can_rig.h"
#include "tests/support/support.h"

static const char dbc[] = "BO_ 256 Brake: 4 ECU\n"
                          " SG_ Torque : 0|16@1+ (1,0) [0|0] \"Nm\" X\n"
                          " SG_ Count : 16|4@1+ (1,0) [0|15] \"\" X\n"
                          " SG_ Mode : 20|2@1+ (1,0) [0|3] \"\" X\n"
                          " SG_ Sum : 24|8@1+ (1,0) [0|255] \"\" X\n"
                          "BO_ 257 Steer: 3 ECU\n"
                          " SG_ Coarse : 0|8@1+ (1.5,0) [0|0] \"deg\" X\n"
                          " SG_ Fine : 8|4@1- (0.1,0) [0|0] \"deg\" X\n"
                          " SG_ Right : 12|1@1+ (1,0) [0|1] \"\" X\n"
                          " SG_ Pedal : 16|8@1+ (0.5,0) [0|0] \"\" X\n"
                          "BO_ 258 Paged: 5 ECU\n"
                          " SG_ Page M : 0|8@1+ (1,0) [0|0] \"\" X\n"
                          " SG_ Torque m1 : 8|32@1- (1,0) [0|0] \"Nm\" X\n"
                          " SG_ 2nd m2 : 8|8@1+ (1,0) [0|0] \"%\" X\n"
                          "BO_ 259 Odd: 1 ECU\n"
                          " SG_ Angle : 0|8@1+ (1,0) [0|0] \"Unit_Grad\" X\n"
                          "BA_ \"GenMsgCycleTime\" BO_ 256 2;\n"
                          "VAL_ 256 Mode 0 \"Off\" 1 \"Active\" 2 \"Not available\";\n"
                          "SIG_VALTYPE_ 258 Torque : 1;\n";

static double value(const struct can_rig *rig, const char *name)
{
    return *can_rig_signal(rig, name);
}

START_TEST(a_command_acts_in_its_tick_within_the_inputs_limits)
{
    struct can_rig *rig = can_rig_new(dbc, "receive: {Brake: {signals: {Torque: input.torque}}}");
    ck_assert_str_eq(signal_find(&rig->signals, "input.torque")->can_owner, "car.Brake");
    ck_assert_uint_eq(network_health(rig->network)->unheard_messages, 1);
    can_rig_feed(rig, "100#90010000");
    assert_near(value(rig, "input.torque"), 400, 0);
    ck_assert_uint_eq(network_health(rig->network)->unheard_messages, 0);
    can_rig_feed(rig, "100#FFFF0000");
    assert_near(value(rig, "input.torque"), 5000, 0);
}
END_TEST

START_TEST(short_remote_and_extended_frames_change_nothing)
{
    struct can_rig *rig = can_rig_new(dbc, "receive: {Brake: {signals: {Torque: input.torque}}}");
    can_rig_feed(rig, "100#900100");
    can_rig_feed(rig, "100#R4");
    can_rig_feed(rig, "00000100#90010000");
    assert_near(value(rig, "input.torque"), 0, 0);
    ck_assert_uint_eq(network_reception(rig->network, "car", "Brake")->short_frames, 1);
    ck_assert_uint_eq(network_health(rig->network)->unheard_messages, 1);
}
END_TEST

START_TEST(expressions_join_sign_coarse_and_fine)
{
    struct can_rig *rig = can_rig_new(dbc, "receive:\n  Steer:\n    units: {Pedal: '%'}\n    signals:\n"
                                           "      input.steering_angle: if(Right, -1, 1) * (Coarse + Fine)\n"
                                           "      Pedal: input.pedal");
    can_rig_feed(rig, "101#0A1D64");
    assert_near(value(rig, "input.steering_angle"), -(15 - 0.3) * RAD_PER_DEG, 1e-15);
    assert_near(value(rig, "input.pedal"), 0.5, 1e-15);
}
END_TEST

START_TEST(a_command_counts_only_while_enabled)
{
    struct can_rig *rig =
        can_rig_new(dbc, "receive: {Brake: {enable: Mode == Active, signals: {Torque: input.torque}}}");
    can_rig_feed(rig, "100#64001000");
    assert_near(value(rig, "input.torque"), 100, 0);
    can_rig_feed(rig, "100#C8002000");
    assert_near(value(rig, "input.torque"), 0, 0);
    assert_near(value(rig, "can.car.Brake.Torque"), 200, 0);
}
END_TEST

START_TEST(a_timeout_resets_brakes_and_holds_steering)
{
    struct can_rig *rig =
        can_rig_new(dbc, "receive:\n  Brake: {signals: {Torque: input.torque}}\n"
                         "  Steer: {on_timeout: stop, signals: {Coarse: input.steering_angle}}");
    const struct network_health *health = network_health(rig->network);
    can_rig_run(rig, 500);
    ck_assert_uint_eq(health->timed_out_messages, 0);
    can_rig_feed(rig, "101#0A0000");
    can_rig_feed(rig, "100#64000000");
    can_rig_run(rig, 20); /* ten cycle times */
    assert_near(value(rig, "input.torque"), 100, 0);
    can_rig_run(rig, 1);
    assert_near(value(rig, "input.torque"), 0, 0);
    ck_assert(!health->stop_requested);
    can_rig_run(rig, 79);
    ck_assert(health->stop_requested);
    ck_assert_uint_eq(health->timed_out_messages, 2);
    assert_near(value(rig, "input.steering_angle"), 15 * RAD_PER_DEG, 1e-15);
    can_rig_feed(rig, "101#0A0000");
    ck_assert(!health->stop_requested);
    ck_assert_uint_eq(health->timed_out_messages, 1);
}
END_TEST

static const char guarded[] = "receive: {Brake: {counter: Count, checksum: {scheme: xor, signal: Sum}, "
                              "signals: {Torque: input.torque}}}";

static void feed_counted(struct can_rig *rig, unsigned torque, unsigned count)
{
    can_rig_feed(rig, formatted("100#%02X00%02X%02X", torque, count, torque ^ count));
}

START_TEST(one_bad_frame_costs_one_frame)
{
    struct can_rig *rig = can_rig_new(dbc, guarded);
    const struct reception *reception = network_reception(rig->network, nullptr, "Brake");
    feed_counted(rig, 1, 15);
    can_rig_feed(rig, "100#02000000");
    ck_assert(reception->rejected);
    assert_near(value(rig, "input.torque"), 1, 0);
    feed_counted(rig, 3, 1);
    assert_near(value(rig, "input.torque"), 3, 0);
    feed_counted(rig, 4, 7);
    assert_near(value(rig, "input.torque"), 3, 0);
    feed_counted(rig, 5, 8);
    assert_near(value(rig, "input.torque"), 5, 0);
    ck_assert(reception->checksum_errors == 1 && reception->counter_errors == 1 && !reception->rejected);
}
END_TEST

START_TEST(a_frozen_counter_is_a_timeout)
{
    struct can_rig *rig = can_rig_new(dbc, guarded);
    for (int i = 0; i < 40; i++)
        feed_counted(rig, 9, 3);
    ck_assert(network_reception(rig->network, nullptr, "Brake")->timed_out);
    assert_near(value(rig, "input.torque"), 0, 0);
    feed_counted(rig, 9, 0); /* the ECU has restarted */
    assert_near(value(rig, "input.torque"), 9, 0);
}
END_TEST

START_TEST(a_frozen_counter_is_no_full_turn_after_bad_frames)
{
    struct can_rig *rig = can_rig_new(dbc, guarded);
    feed_counted(rig, 1, 3);
    for (int i = 0; i < 17; i++)
        can_rig_feed(rig, "100#02000000");
    feed_counted(rig, 9, 3);
    assert_near(value(rig, "input.torque"), 1, 0);
}
END_TEST

START_TEST(pages_command_only_their_own_inputs_and_never_with_nan)
{
    struct can_rig *rig =
        can_rig_new(dbc, "receive: {Paged: {signals: {Torque: input.torque, 2nd: input.pedal}}}");
    can_rig_feed(rig, "102#010000C842");
    can_rig_feed(rig, "102#0219000000");
    can_rig_feed(rig, "102#010000C07F");
    assert_near(value(rig, "input.torque"), 100, 0);
    assert_near(value(rig, "input.pedal"), 0.25, 0);
    ck_assert_uint_eq(network_reception(rig->network, nullptr, "Paged")->non_finite_frames, 1);
}
END_TEST

START_TEST(any_message_of_the_dbc_can_be_watched)
{
    struct can_rig *rig = can_rig_new(dbc, "");
    can_rig_run(rig, 8);
    assert_near(value(rig, "can.car.Steer.age"), 0.007, 1e-15);
    can_rig_feed(rig, "101#020000");
    can_rig_run(rig, 3);
    assert_near(value(rig, "can.car.Steer.Coarse"), 3 * RAD_PER_DEG, 1e-15);
    assert_near(value(rig, "can.car.Steer.age"), 0.003, 1e-15);
}
END_TEST

START_TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"receive: {Brak: {}}", "bench.yaml:5:13: test.dbc has no message \"Brak\"; did you mean \"Brake\"?"},
        {"receive: {Brake: {signals: {Torqe: input.torque}}}", "did you mean \"Torque\"?"},
        {"receive: {Brake: {signals: {Torque: input.torqe}}}", "did you mean \"input.torque\"?"},
        {"receive: {Brake: {signals: {Torque: sensor.speed}}}", "is no input"},
        {"receive: {Brake: {signals: {Torque: input.steering_angle}}}", "converts to rad"},
        {"receive: {Brake: {signals: {Torque: -input.torque}}}", "put the input first"},
        {"receive: {Steer: {signals: {Pedal: input.pedal}}}", "Pedal has no unit in the DBC; state it"},
        {"receive: {Steer: {signals: {input.steering_angle: Coarse + Pedal}}}", "Pedal has no unit"},
        {"receive: {Odd: {signals: {Angle: input.steering_angle}}}", "\"Unit_Grad\", is not known"},
        {"receive: {Brake: {signals: {Torque: input.torque}}, Paged: {signals: {Torque: input.torque}}}",
         "already commanded by car.Brake"},
        {"receive: {Brake: {timeout: 100}}", "has no unit"},
        {"receive: {Brake: {}}\nsend: {Brake: {}}", "named twice"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(can_rig_refusal(dbc, cases[i][0]), cases[i][1]);
}
END_TEST

SUITE(receive)
{
    tcase_add_test(tests, a_command_acts_in_its_tick_within_the_inputs_limits);
    tcase_add_test(tests, short_remote_and_extended_frames_change_nothing);
    tcase_add_test(tests, expressions_join_sign_coarse_and_fine);
    tcase_add_test(tests, a_command_counts_only_while_enabled);
    tcase_add_test(tests, a_timeout_resets_brakes_and_holds_steering);
    tcase_add_test(tests, one_bad_frame_costs_one_frame);
    tcase_add_test(tests, a_frozen_counter_is_a_timeout);
    tcase_add_test(tests, a_frozen_counter_is_no_full_turn_after_bad_frames);
    tcase_add_test(tests, pages_command_only_their_own_inputs_and_never_with_nan);
    tcase_add_test(tests, any_message_of_the_dbc_can_be_watched);
    tcase_add_test(tests, mistakes_are_named);
}
