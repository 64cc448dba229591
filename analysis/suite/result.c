#include "analysis/suite/result.h"

#include "io/text/json.h"
#include "plant/signal/unit.h"

#include <math.h>
#include <string.h>

json_t *result_new(const char *name)
{
    return json_pack("{so ss s[] s{}}", "name", json_text(name), "verdict", verdict_name(VERDICT_PASS),
                     "reasons", "measures");
}

const char *result_text(const json_t *result, const char *key)
{
    const char *text = json_string_value(json_object_get(result, key));
    return text ? text : "";
}

const char *result_first_reason(const json_t *result)
{
    const char *text = json_string_value(json_array_get(json_object_get(result, "reasons"), 0));
    return text ? text : "";
}

enum verdict result_verdict(const json_t *result)
{
    enum verdict verdict = VERDICT_PASS;
    while (verdict < VERDICT_INVALID && strcmp(result_text(result, "verdict"), verdict_name(verdict)) != 0)
        verdict++;
    return verdict;
}

void result_object(json_t *result, enum verdict verdict, const char *format, ...)
{
    struct problem reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);

    json_t *reasons = json_object_get(result, "reasons");
    const bool outranks = verdict > result_verdict(result);
    json_array_insert_new(reasons, outranks ? 0 : json_array_size(reasons), json_text(reason.text));
    if (outranks)
        json_object_set_new(result, "verdict", json_string(verdict_name(verdict)));
}

void result_set_figure(json_t *result, const char *name, double si, const char *unit)
{
    if (!json_object_get(result, "measures"))
        json_object_set_new(result, "measures", json_object());
    json_object_set_new(json_object_get(result, "measures"), name, json_figure(si, unit));
}

double result_figure(const json_t *result, const char *name)
{
    const json_t *figure = json_object_get(json_object_get(result, "measures"), name);
    const json_t *value = json_object_get(figure, "value");
    struct unit unit;
    struct problem ignored;
    return json_is_number(value) && unit_parse(result_text(figure, "unit"), &unit, &ignored)
               ? json_number_value(value) * unit.to_si
               : NAN;
}
