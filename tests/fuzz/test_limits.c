/* docs/limits.md: inputs that are built to be quadratic or to multiply, under a cap on time and memory. */
#include "io/config/load.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { CPU_CAP_S = 20, MEMORY_CAP_MB = 1000 };

#define RUN "duration: 1 ms\n"
#define SIGNAL " SG_ S# : 0|1@1+ (1,0) [0|1] \"\" B\n"

/* A file is its parts, each written so many times, with # standing for the count. */
static const struct excess {
    const char *name;
    struct part {
        const char *text;
        int times;
    } parts[4]; /* the last stays empty */
    const char *message;
} excesses[] = {
    {"empty.yaml", {{" \n", 1}}, "empty.yaml:1: the file is empty"},
    {"deep.yaml", {{"[", 100000}}, "nests more than 32 deep"},
    {"keys.yaml", {{"k#: 1\n", 10001}}, "at most 10000 keys"},
    {"merged.yaml", {{"<<: [", 1}, {"{k#: 1},", 10001}, {"]", 1}}, "at most 10000 keys"},
    {"aliases.yaml", {{"- &a ", 1}, {"xxxxxxxxxx", 10000}, {"\n- *a", 1000}}, "more than 8 MB of text"},
    {"checks.yaml", {{RUN "checks: [&a {never: time < 0}", 1}, {", *a", 10000}, {"]", 1}}, "more than 10000"},
    {"events.yaml", {{RUN "events: [&a {}", 1}, {", *a", 100000}, {"]", 1}}, "more than 100000"},
    {"patterns.yaml", {{RUN "log:\n signals:\n", 1}, {" - body.*\n", 30000}}, "at most 4096 patterns"},
    {"operators.yaml", {{RUN "until: time", 1}, {" + time", 1025}}, "1024"},
    {"brackets.yaml", {{RUN "until: ", 1}, {"(", 100000}}, "64"},
    {"lines.csv", {{"\n\n\n\n\n\n\n\n\n\n", 500001}}, "more than 5000000 lines"},
    {"columns.csv", {{"c#,", 25001}}, "25000 columns"},
    {"cells.csv", {{"c#,", 9000}, {"\n1", 3000}}, "25000000 cells"},
    {"keys.tir", {{"K# = 1\n", 5001}}, "more than 5000 keys"},
    {"messages.dbc", {{"BO_ # M#: 8 A\n", 8193}}, "messages.dbc:8193: the file has more than 8192 messages"},
    {"signals.dbc", {{"BO_ 1 M: 8 A\n", 1}, {"SG_ S\n", 200001}}, "more than 200000 signals"},
    {"values.dbc", {{"BO_ 1 M: 8 A\n" SIGNAL "VAL_ 1 S0 ", 1}, {"1\"\"", 5000000}}, "more than 5000000"},
};

static const char *write_parts(const struct excess *excess)
{
    const char *path = scratch_path(excess->name);
    FILE *file = fopen(path, "w");
    for (const struct part *part = excess->parts; part->text; part++)
        for (int count = 0; count < part->times; count++)
            for (const char *at = part->text; *at; at++)
                *at == '#' ? fprintf(file, "%d", count) : putc_unlocked(*at, file);
    fclose(file);
    return path;
}

static void set_caps(void)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_CAP_S, CPU_CAP_S});
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)MEMORY_CAP_MB << 20, (rlim_t)MEMORY_CAP_MB << 20});
#endif
}

START_TEST(past_a_limit_comes_a_refusal)
{
    const char *path = write_parts(&excesses[_i]);
    set_caps();
    const struct outcome outcome = strstr(path, ".csv")
                                       ? VPLANT("tire", "eval", "vplant:tires/dugoff.yaml", path)
                                       : VPLANT("check", path);
    assert_status(outcome, 2);
    assert_contains(outcome.err, excesses[_i].name);
    assert_contains(outcome.err, excesses[_i].message);
}
END_TEST

/* Each of these would outlast the cap if its cost grew with the square of its size. */
static const struct excess large_inputs[] = {
    {"quotes.dbc", {{"BO_ 1 M: 8 A\n", 1}, {"CM_ \\\"\n", 400000}}, "1 messages"},
    {"defaults.dbc",
     {{"BO_ # M#: 8 A\n", 8192}, {"BA_DEF_DEF_ \"GenMsgCycleTime\" \"#\";\n", 100000}},
     "8192 with a cycle time"},
    {"nodes.dbc",
     {{"BO_ # M#: 8 A\n" SIGNAL, 8192}, {"BA_ \"SystemNodeLongSymbol\" BU_ N# \"Long#\";\n", 200000}},
     "8192 signals"},
    {"ranges.dbc",
     {{"BO_ 1 M: 8 A\n" SIGNAL "SG_MUL_VAL_ 1 S0 S0 ", 1}, {"#-#,", 4097}},
     "too many multiplexer ranges"},
    {"anchors.yaml",
     {{RUN "takes:\n", 1}, {"- &a# input.throttle\n", 100000}, {"- *a0\n", 200000}},
     "a valid run"},
};

START_TEST(a_large_input_costs_only_its_size)
{
    const char *path = write_parts(&large_inputs[_i]);
    set_caps();
    const struct outcome outcome = VPLANT("check", path);
    assert_status(outcome, 0);
    assert_contains(outcome.out, large_inputs[_i].message);
}
END_TEST

START_TEST(what_is_no_file_is_refused)
{
    static const char *const paths[] = {"/dev/zero", "tests"};
    set_caps();
    assert_status(VPLANT("can", "decode", "vplant:bus/default.dbc", paths[_i]), 2);
    assert_status(VPLANT("replay", paths[_i]), 2);
    assert_contains(VPLANT("sim", "tests").err, "Is a directory");
}
END_TEST

/* Parsed for each use, this table would take 2 GB. */
START_TEST(a_table_is_parsed_once)
{
    write_parts(&(struct excess){
        "wide.csv", {{"time,input.steering_angle", 1}, {",c#", 100}, {"\n#,0,1,1,1", 2000}}, ""});
    const char *path = write_parts(&(struct excess){
        "uses.yaml",
        {{RUN "events:\n", 1}, {"- {at: # s, set: {input.steering_angle: {csv: wide.csv}}}\n", 1000}},
        ""});
    set_caps();
    assert_status(VPLANT("sim", path), 0);
}
END_TEST

START_TEST(a_load_bounds_its_memory_and_warnings)
{
    struct load load = {};
    for (int i = 0; i < 100000; i++)
        load_warn(&load, "warning %d", i);
    ck_assert_uint_eq(load.warning_count, 101);
    load.arena.total_bytes += (size_t)2 << 30;
    ck_assert(!load_file(&load, "Makefile", &(struct source){}));
    assert_contains(load.problem.text, "2 GB");
    load_free(&load);
}
END_TEST

SUITE(limits)
{
    tcase_add_loop_test(tests, past_a_limit_comes_a_refusal, 0, COUNT_OF(excesses));
    tcase_add_loop_test(tests, a_large_input_costs_only_its_size, 0, COUNT_OF(large_inputs));
    tcase_add_loop_test(tests, what_is_no_file_is_refused, 0, 2);
    tcase_add_test(tests, a_table_is_parsed_once);
    tcase_add_test(tests, a_load_bounds_its_memory_and_warnings);
}
