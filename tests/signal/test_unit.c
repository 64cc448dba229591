#include "plant/signal/unit.h"
#include "tests/support/support.h"

static const struct {
    const char *text, *unit;
    double si;
} conversions[] = {
    {"80 km/h", "m/s", 80 / 3.6},
    {"80 KPH", "m/s", 80 / 3.6},
    {"80 km / h", "m/s", 80 / 3.6},
    {"30deg", "rad", M_PI / 6},
    {"180 °/s", "rad/s", M_PI},
    {"180 \xB0/s", "rad/s", M_PI},
    {"60 rpm", "rad/s", 2 * M_PI},
    {"2500 kg*m^2", "kg*m^2", 2500},
    {"2500 kg·m²", "kg*m^2", 2500},
    {"2 kg m2", "kg*m^2", 2},
    {"5 Nm", "N*m", 5},
    {"5 N.m", "N*m", 5},
    {"1.5 t", "kg", 1500},
    {"1 g", "m/s^2", 9.80665},
    {"2 m/s/s", "m/s^2", 2},
    {"3 N/(m/s)", "N*s/m", 3},
    {"1 N/deg", "N/rad", 180 / M_PI},
    {"100 bar", "Pa", 1e7},
    {"30 %", "%", 0.3},
    {"30 %", "", 0.3},
    {"0", "kg", 0},
    {"500 kbit/s", "bit/s", 5e5},
    {"2 1/s", "Hz", 2},
    {"2 s^-1", "Hz", 2},
    {"50 µs", "s", 5e-5},
    {"1 GB", "B", 8e9},
};

START_TEST(converts_to_si)
{
    struct problem problem = {};
    double si = NAN;
    ck_assert_msg(quantity_parse(conversions[_i].text, conversions[_i].unit, &si, &problem), "%s",
                  problem.text);
    assert_within_share(si, conversions[_i].si, 1e-15);
}
END_TEST

static const struct {
    const char *text, *unit, *cause;
} mistakes[] = {
    {"30", "rad", "has no unit"},          {"30", "%", "has no unit"},
    {"20 kN", "N/rad", "wrong unit"},      {"1,500 kg", "kg", "ambiguous"},
    {"nan kg", "kg", "expected a number"}, {"1e999 m", "m", "expected a number"},
    {"1 kg", "", "plain number"},          {"3 furlong", "m", "unknown unit"},
    {"1 mn", "N", "unknown unit"},         {"20 °C", "K", "unknown unit"},
    {"1e308 km", "m", "too large"},
};

START_TEST(names_the_mistake)
{
    struct problem problem;
    double si;
    ck_assert(!quantity_parse(mistakes[_i].text, mistakes[_i].unit, &si, &problem));
    assert_contains(problem.text, mistakes[_i].cause);
}
END_TEST

SUITE(unit)
{
    tcase_add_loop_test(tests, converts_to_si, 0, COUNT_OF(conversions));
    tcase_add_loop_test(tests, names_the_mistake, 0, COUNT_OF(mistakes));
}
