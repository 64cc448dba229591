#include "io/can/verify.h"
#include "tests/support/can_rig.h"
#include "tests/support/simulation.h"

#include <stdlib.h>
#include <string.h>

static const char dbc[] = "BU_: ESC GATEWAY\n"
                          "BO_ 256 WheelSpeeds: 4 GATEWAY\n"
                          " SG_ FrontLeft : 0|16@1+ (0.25,-1) [0|0] \"km/h\" ESC\n"
                          " SG_ AliveCounter : 16|4@1+ (1,0) [0|0] \"=1+1\" ESC\n"
                          " SG_ Checksum : 24|8@1- (1,0) [0|0] \"a,\\\"b\" ESC\n"
                          "BO_ 257 Serial: 8 ESC\n"
                          " SG_ Number : 0|64@1+ (1,0) [0|0] \"-\" GATEWAY\n"
                          "BO_ 258 Motion: 2 GATEWAY\n"
                          " SG_ YawRate : 0|16@1- (0.01,0) [0|0] \"\" GATEWAY\n";

START_TEST(decode_prints_exact_rows_and_counts_what_it_skips)
{
    const char *log =
        scratch_file("in.log", "(1.000100) can0 100#0A0003FF\n(1.1) can0 7FF#\n(1.2) can0 100#00\n"
                               "(1.3) can0 100#R\n(1.400000001) can1 101#FDFFFFFFFFFFFFFF\n");
    const struct outcome all = VPLANT("can", "decode", scratch_file("car.dbc", dbc), log);
    assert_status(all, 0);
    ck_assert_str_eq(all.out, "time,frame,message,signal,raw,value,unit\n"
                              "1.000100,1,WheelSpeeds,FrontLeft,10,1.5,km/h\n"
                              "1.000100,1,WheelSpeeds,AliveCounter,3,3,'=1+1\n"
                              "1.000100,1,WheelSpeeds,Checksum,-1,-1,\"a,\"\"b\"\n"
                              "1.400000001,5,Serial,Number,18446744073709551613,18446744073709551613,-\n");
    assert_contains(all.err, "1 unknown to the DBC, 1 too short, 1 remote");
    assert_contains(all.err, "several interfaces");
    ck_assert_ptr_null(
        strstr(VPLANT("can", "decode", scratch_path("car.dbc"), log, "-i", "can1").out, "WheelSpeeds"));
    assert_status(VPLANT("can", "decode", scratch_path("car.dbc"), log, "-i", "can2"), 2);
}
END_TEST

START_TEST(decode_loses_no_file)
{
    const char *database = scratch_file("car.dbc", dbc), *out = scratch_file("out.csv", "old");
    const char *log = scratch_file("in.log", "(1.0) can0 100#0A0003FF\nnonsense\n");
    assert_status(VPLANT("can", "decode", database, log, "-o", out), 2);
    assert_status(VPLANT("can", "decode", database, log, "-o", log), 2);
    ck_assert_str_eq(read_file(out), "old");
    assert_contains(read_file(log), "nonsense");
}
END_TEST

/* The exit status that it stands for, and what it says. */
static struct outcome verified(const char *log)
{
    struct can_rig *rig = can_rig_new(dbc, "send: {WheelSpeeds: {period: 10 ms, counter: AliveCounter, "
                                           "checksum: {scheme: xor, signal: Checksum}}}");
    char *text = nullptr;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    bool all_right = false;
    const bool judged = network_verify(&rig->load, rig->network, scratch_file("in.log", log), to, &all_right);
    fclose(to);
    const struct outcome outcome = {!judged ? 2 : !all_right, formatted("%s", text), rig->load.problem.text};
    free(text);
    return outcome;
}

START_TEST(verify_names_the_first_wrong_frame)
{
    assert_status(verified("(1) x 100#01000F0E\n(2) x 100#01000001\n"), 0);
    const struct outcome wrong = verified("(1) x 100#01000001\n(2) x 100#01000155\n");
    assert_status(wrong, 1);
    assert_contains(wrong.out, "in.log:2: WheelSpeeds has the checksum 0x55, where xor gives 0x00");
    assert_contains(verified("(1) x 100#01000001\n(2) x 100#01000001\n").out, "frozen");
    assert_contains(verified("(1) x 100#01\n").out, "1 too short");
}
END_TEST

START_TEST(verify_keeps_interfaces_apart_and_needs_something_to_verify)
{
    assert_status(verified("(1) x 100#01000001\n(1) y 100#01000001\n"), 0);
    assert_status(verified("(1) vcan0 100#01000001\n(1) body 100#FFFFFF00\n"), 0);
    assert_status(verified("(1) x 101#00\n"), 2);
}
END_TEST

START_TEST(verify_lets_only_frames_of_one_instant_swap)
{
    assert_status(
        verified("(1) x 100#00000000\n(2) x 100#00000202\n(2) x 100#00000101\n(3) x 100#00000303\n"), 0);
    assert_status(
        verified("(1) x 100#00000000\n(2) x 100#00000202\n(3) x 100#00000101\n(4) x 100#00000303\n"), 1);
    assert_status(verified("(1) x 100#00000000\n(2) x 100#00000202\n(2) x 100#00000303\n"), 1);
}
END_TEST

START_TEST(init_needs_a_node_of_the_dbc)
{
    const struct outcome outcome = VPLANT("can", "init", scratch_file("car.dbc", dbc));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "ESC, GATEWAY");
    assert_contains(VPLANT("can", "init", scratch_path("car.dbc"), "--ecu", "ESP").err,
                    "did you mean \"ESC\"?");
}
END_TEST

START_TEST(a_draft_runs_as_it_is_and_suggests_what_is_likely)
{
    const struct outcome draft =
        VPLANT("can", "init", scratch_file("it's \"a\" car.dbc", dbc), "--ecu", "ESC");
    assert_contains(draft.out, "#   FrontLeft: sensor.fl.wheel_speed");
    assert_contains(draft.out, "#   YawRate: deg/s");
    assert_contains(draft.out, "# counter: AliveCounter");
    assert_contains(draft.out, "signal: Checksum}");
    const char *bench = scratch_file("bench.yaml", draft.out);
    const struct outcome checked = VPLANT("check", bench);
    assert_status(checked, 0);
    assert_contains(checked.out, "unmapped, at their start values: FrontLeft, AliveCounter, Checksum");
    assert_contains(checked.out, "bus load 0.2 %"); /* 95 bits in 100 ms */
    assert_status(VPLANT("can", "verify", bench, scratch_file("in.log", "(1) can0 100#00000000\n")), 2);
}
END_TEST

START_TEST(events_switch_set_and_fault_frames_and_checks_see_the_bus)
{
    const char *database =
        scratch_file("car.dbc", formatted("%sVAL_ 256 FrontLeft 65535 \"Not available\";\n", dbc));
    const char *in = scratch_file("in.log", "(7.0) can0 102#0500\n"), *out = scratch_path("out.log");
    const char *scenario = formatted(
        "duration: 0.1 s\n"
        "can:\n  car: {interface: can0, bitrate: 500 kbit/s, dbc: %s, restbus: ESC, enabled: false,\n"
        "        send: {WheelSpeeds: {period: 10 ms, checksum: {scheme: xor, signal: Checksum}}}}\n"
        "events:\n"
        "  - {at: 55 ms, set: {can.car.enabled: 1, can.car.WheelSpeeds.FrontLeft: 3 km/h}}\n"
        "  - {at: 65 ms, fault: {target: can.car.WheelSpeeds, kind: checksum, frames: 1}}\n"
        "  - {at: 75 ms, fault: {target: can.car.WheelSpeeds.FrontLeft, kind: offset, amount: 4 km/h, "
        "frames: 1}}\n"
        "  - {at: 85 ms, set: {can.car.WheelSpeeds.FrontLeft: \"'Not available'\"}}\n"
        "checks:\n  - finally: can.car.Motion.YawRate > 0.04 and can.car.Motion.age > 90 ms\n",
        database);
    assert_status(simulate(scenario, NAMES("--can-in", in, "--log", out)).outcome, 0);
    assert_contains(read_file(out), "102#0500\n(0.060000) car 100#10000010\n(0.070000) car 100#100000EF\n"
                                    "(0.080000) car 100#20000020\n(0.090000) car 100#FFFF0000\n");
}
END_TEST

START_TEST(a_name_that_two_messages_share_names_no_signal)
{
    scratch_file("twins.dbc", "BO_ 1 M: 1 A\n SG_ S : 0|8@1+ (1,0) [0|0] \"\" B\n"
                              "BO_ 2 M: 1 A\n SG_ S : 0|8@1+ (1,0) [0|0] \"\" B\n");
    const char *bench =
        scratch_file("bench.yaml", "can: {a: {interface: can0, bitrate: 1 Mbit/s, dbc: twins.dbc}}");
    assert_status(VPLANT("check", bench), 0);
    const struct outcome outcome = VPLANT("check", bench, "--set", "checks=[{never: can.a.M.S > 0}]");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "several messages named \"M\"");
}
END_TEST

SUITE(can_commands)
{
    tcase_add_test(tests, decode_prints_exact_rows_and_counts_what_it_skips);
    tcase_add_test(tests, decode_loses_no_file);
    tcase_add_test(tests, verify_names_the_first_wrong_frame);
    tcase_add_test(tests, verify_keeps_interfaces_apart_and_needs_something_to_verify);
    tcase_add_test(tests, verify_lets_only_frames_of_one_instant_swap);
    tcase_add_test(tests, init_needs_a_node_of_the_dbc);
    tcase_add_test(tests, a_draft_runs_as_it_is_and_suggests_what_is_likely);
    tcase_add_test(tests, events_switch_set_and_fault_frames_and_checks_see_the_bus);
    tcase_add_test(tests, a_name_that_two_messages_share_names_no_signal);
}
