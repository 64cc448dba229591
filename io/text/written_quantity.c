#include "io/text/written_quantity.h"

#include "plant/signal/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct shown_unit unit_written_in(const char *quantity)
{
    char *rest;
    const bool has_number = isfinite(strtod(quantity, &rest)) && rest != quantity;
    struct unit unit;
    struct problem ignored;
    rest += strspn(rest, " \t");
    return has_number && unit_parse(rest, &unit, &ignored) ? (struct shown_unit){rest, unit.to_si}
                                                           : (struct shown_unit){};
}

const char *quantity_text(struct arena *arena, double si, struct shown_unit unit)
{
    return arena_printf(arena, "%.*g%s%s", QUANTITY_DIGITS, si / unit.to_si, *unit.text ? " " : "",
                        unit.text);
}
