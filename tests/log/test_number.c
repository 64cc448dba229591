#include "io/text/number.h"
#include "plant/base/problem.h"
#include "plant/base/random.h"
#include "tests/support/support.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

START_TEST(known_numbers_have_their_usual_spelling)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0, "-0"},
        {27, "27"},
        {1500, "1500"},
        {-0.001, "-0.001"},
        {1.5e-7, "1.5e-7"},
        {1e23, "1e23"},
        {0.1 + 0.2, "0.30000000000000004"},
        {5e-324, "5e-324"},
        {DBL_MAX, "1.7976931348623157e308"},
        {1e15, "1000000000000000"},
        {-INFINITY, "-inf"},
        {NAN, "nan"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct number_text got = number_text(cases[i].value);
        ck_assert_str_eq(got.text, cases[i].text);
    }
}
END_TEST

static int significant_digits(const char *text)
{
    int count = 0;
    int zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        zeros = *text == '0' ? zeros + 1 : *text == '.' ? zeros : 0;
    }
    return count - zeros;
}

static void check_against_libc(double value)
{
    const struct number_text got = number_text(value);
    char shorter[320];
    const int digits = significant_digits(got.text);
    snprintf(shorter, sizeof shorter, "%.*g", digits - 1, value);
    if (strtod(got.text, nullptr) != value || (digits > 1 && strtod(shorter, nullptr) == value))
        ck_abort_msg("%a gave %s", value, got.text);
}

START_TEST(doubles_read_back_and_no_shorter_text_does)
{
    for (int exponent = -1074; exponent < 1024; exponent++) {
        check_against_libc(ldexp(1, exponent));
        check_against_libc(nextafter(ldexp(1, exponent), INFINITY));
    }
    uint64_t seed = 1;
    for (int i = 0; i < 40000; i++) {
        check_against_libc(ldexp(random_uniform(&seed, -1, 1), i % 2000 - 1000));
        check_against_libc(round(random_uniform(&seed, 0, 1e6)) * pow(10, i % 30 - 15));
    }
}
END_TEST

START_TEST(integers_match_printf)
{
    uint64_t seed = 2;
    for (int i = 0; i < 640; i++) {
        const uint64_t value = i ? random_bits(&seed) >> i % 64 : 1ULL << 63;
        char text[NUMBER_TEXT_MAX];
        *number_write_unsigned(text, value) = '\0';
        ck_assert_str_eq(text, formatted("%llu", (unsigned long long)value));
        *number_write_signed(text, (int64_t)value) = '\0';
        ck_assert_str_eq(text, formatted("%lld", (long long)value));
    }
}
END_TEST

SUITE(number)
{
    tcase_add_test(tests, known_numbers_have_their_usual_spelling);
    tcase_add_test(tests, doubles_read_back_and_no_shorter_text_does);
    tcase_add_test(tests, integers_match_printf);
}
