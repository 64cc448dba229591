/* Each line as a unit, as a quantity, as a list of patterns and as an expression. */
#include "plant/signal/select.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

static struct signal_table some_signals(struct arena *arena)
{
    static double values[] = {27.5, -0.1, 0, 90, NAN, 2};
    static const char *const names[][2] = {{"body.vx", "m/s"},    {"body.yaw", "rad"},
                                           {"time", "s"},         {"wheel.fl.spin", "rad/s"},
                                           {"measure.stop", "m"}, {"can.a.B.Mode", ""}};
    static double fallback = 2;
    struct signal_table table = {.arena = arena};
    struct signal *last = nullptr;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        last = signal_add(&table,
                          (struct signal){.name = names[i][0], .unit = names[i][1], .value = &values[i]});
    last->enumeration = ARENA_NEW(arena, struct signal_table, 1);
    last->enumeration->arena = arena;
    signal_add(
        last->enumeration,
        (struct signal){.name = "Fall back", .unit = "", .value = &fallback, .flags = SIGNAL_CONSTANT});
    return table;
}

static bool read_line(struct load *load, const struct signal_table *signals, const char *line)
{
    static const char *const units[] = {"", "m/s", "rad", "N*m"};
    bool accepted = false;
    struct unit unit;
    if (unit_parse(line, &unit, &load->problem)) {
        FUZZ_REQUIRE(isfinite(unit.to_si) && unit.to_si > 0 && dimension_name(unit.dimension).text[0]);
        accepted = true;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double si = 0;
        accepted |= quantity_parse(line, units[i], &si, &load->problem);
        FUZZ_REQUIRE(isfinite(si));
    }
    accepted |= signal_select(signals, line, &load->arena, &(struct signal_list){}, &load->problem);
    struct expr expr;
    if (!expr_compile(line, signals, nullptr, nullptr, &load->arena, &expr, &load->problem))
        return accepted;
    const double value = expr_value(&expr);
    FUZZ_REQUIRE(!expr.is_condition || value == 0 || value == 1);
    expr_compile(line, nullptr, nullptr, "m/s", &load->arena, &expr, &load->problem);
    return true;
}

FUZZ_TARGET(expression)
{
    const struct signal_table signals = some_signals(&load->arena);
    bool accepted = true;
    for (char *rest = arena_strndup(&load->arena, bytes, size), *line; (line = strsep(&rest, "\n"));)
        accepted &= read_line(load, &signals, arena_strndup(&load->arena, line, strlen(line)));
    return accepted;
}
