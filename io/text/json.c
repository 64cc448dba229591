#include "io/text/json.h"

#include "plant/signal/unit.h"

#include <math.h>
#include <string.h>

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    char *plain = string ? nullptr : strdup(text);
    for (char *letter = plain; letter && *letter; letter++)
        *letter = (char)((unsigned char)*letter < 0x80 ? *letter : '?');
    string = plain ? json_string(plain) : string;
    free(plain);
    return string;
}

json_t *json_finite(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_figure(double si, const char *unit)
{
    struct unit shown;
    struct problem never;
    unit_parse(unit, &shown, &never);
    return json_pack("{so so}", "value", json_finite(si / shown.to_si), "unit", json_text(unit));
}

void json_write_summary(const json_t *summary, FILE *to)
{
    json_dumpf(summary, to, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', to);
}
