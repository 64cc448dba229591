#include "plant/signal/expr.h"
#include "plant/signal/select.h"
#include "tests/support/support.h"

#include <fnmatch.h>

static struct arena arena;
static struct signal_table signals = {.arena = &arena}, gears = {.arena = &arena};
static double speed_mps, spin_radps, yaw_rad, gear, reverse = 7;
static struct problem problem;

static bool compile(const char *text, const char *unit, struct expr *expr)
{
    signal_add(&gears, (struct signal){
                           .name = "In reverse", .unit = "", .value = &reverse, .flags = SIGNAL_CONSTANT});
    signal_add(&signals, (struct signal){.name = "body.vx", .unit = "m/s", .value = &speed_mps});
    signal_add(&signals, (struct signal){.name = "wheel.fl.spin", .unit = "rad/s", .value = &spin_radps});
    signal_add(&signals,
               (struct signal){.name = "body.yaw", .unit = "rad", .value = &yaw_rad, .flags = SIGNAL_MAIN});
    signal_add(
        &signals,
        (struct signal){
            .name = "gear", .unit = "", .value = &gear, .enumeration = &gears, .flags = SIGNAL_ON_REQUEST});
    return expr_compile(text, &signals, nullptr, unit, &arena, expr, &problem);
}

static const struct {
    const char *text, *unit;
    double value;
} values[] = {
    {"1 + 2 * 3 - 4 / 8", "", 6.5},
    {"-body.vx + 36 km/h", "m/s", -10},
    {"0.3 m*wheel.fl.spin / body.vx - 1", "", -0.25},
    {"wheel.fl.spin * 0.3 m < body.vx", "", 1},
    {"abs(body.yaw) < 30 deg and not body.vx <= 0", "", 1},
    {"abs(body.yaw) < 28 deg or body.vx > 72.1 km/h", "", 0},
    {"if(body.yaw >= 0, 0, clamp(body.vx, 1 m/s, 5 m/s))", "m/s", 5},
    {"sign(body.yaw) * max(hypot(3 m, 4 m), min(sqrt(4 m^2), 1 m))", "m", -5},
    {"mod(floor(gear + 0.7), 4) + round(2.5)", "", 6},
    {"gear == 'In reverse'", "", 1},
    {"gear != 0x7", "", 0},
    {"0", "N", 0},
};

START_TEST(reads_the_signals_when_it_runs)
{
    struct expr expr;
    ck_assert_msg(compile(values[_i].text, values[_i].unit, &expr), "%s", problem.text);
    speed_mps = 20, spin_radps = 50, yaw_rad = -0.5, gear = 7;
    assert_near(expr_value(&expr), values[_i].value, 1e-12);
}
END_TEST

static const struct {
    const char *text, *unit, *cause;
} mistakes[] = {
    {"body.yaw > 15", nullptr, "give the number its unit"},
    {"2 * body.yaw > 15", nullptr, "give the number its unit"},
    {"body.vx + 1 m", nullptr, "m/s against m"},
    {"body.vz > 0", nullptr, "did you mean \"body.vx\""},
    {"abz(gear)", nullptr, "did you mean \"abs\""},
    {"body.vx", "N", "converts to N"},
    {"body.vx > 1,5 m/s", nullptr, "units differ"},
    {"gear = 1", nullptr, "\"==\""},
    {"0 < gear < 3", nullptr, "\"and\""},
    {"(gear", nullptr, "at the end"},
    {"body.vx and gear", nullptr, "plain number"},
    {"1 / 0", nullptr, "finite"},
};

START_TEST(names_the_mistake)
{
    struct expr expr;
    ck_assert(!compile(mistakes[_i].text, mistakes[_i].unit, &expr));
    assert_contains(problem.text, mistakes[_i].cause);
}
END_TEST

START_TEST(refuses_deep_nesting)
{
    struct expr expr;
    char text[1000] = "";
    memset(text, '(', sizeof text - 1);
    ck_assert(!compile(text, nullptr, &expr));
    assert_contains(problem.text, "nest");
}
END_TEST

START_TEST(selects_by_pattern_and_set)
{
    struct expr expr;
    struct signal_list list;
    compile("0", nullptr, &expr);
    ck_assert(signal_select(&signals, "all", &arena, &list, &problem) && list.count == 3);
    ck_assert(signal_select(&signals, "main, wheel.*.spin", &arena, &list, &problem) && list.count == 2);
    ck_assert_str_eq(list.items[1]->name, "body.yaw");
    ck_assert(!signal_select(&signals, "body.*,tyre.*", &arena, &list, &problem));
    assert_contains(problem.text, "tyre.*");
}
END_TEST

static const char *word_of(unsigned number, const char *letters)
{
    const unsigned base = (unsigned)strlen(letters);
    char *word = arena_alloc(&arena, 8, 1);
    for (char *at = word; number; number = (number - 1) / base)
        *at++ = letters[(number - 1) % base];
    return word;
}

/* Every pattern of up to five letters, on every name of up to four. */
START_TEST(patterns_match_as_in_a_shell)
{
    struct signal_table table = {.arena = &arena};
    for (unsigned i = 1; i < 31; i++)
        signal_add(&table, (struct signal){.name = word_of(i, "ba")});
    for (unsigned i = 1; i < 364; i++) {
        const char *pattern = word_of(i, "ab*");
        struct signal_list list = {};
        signal_select(&table, pattern, &arena, &list, &problem);
        for (size_t k = 0; k < table.count; k++)
            ck_assert_msg(signal_list_has(list, table.signals[k]) ==
                              !fnmatch(pattern, table.signals[k]->name, 0),
                          "%s on %s", pattern, table.signals[k]->name);
    }
}
END_TEST

SUITE(expr)
{
    tcase_add_loop_test(tests, reads_the_signals_when_it_runs, 0, COUNT_OF(values));
    tcase_add_loop_test(tests, names_the_mistake, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, refuses_deep_nesting);
    tcase_add_test(tests, selects_by_pattern_and_set);
    tcase_add_test(tests, patterns_match_as_in_a_shell);
}
