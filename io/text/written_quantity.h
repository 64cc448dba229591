/* Quantities that we work out, written back in the unit that the user chose. */
#pragma once

#include "io/text/shown_unit.h"
#include "plant/base/arena.h"

/* The unit that follows the number in `80 km/h`, pointing into that text. Its text is nullptr for no
 * quantity. */
struct shown_unit unit_written_in(const char *quantity);

enum { QUANTITY_DIGITS = 7 };

/* To that many digits: `22.5 kN/rad`. */
const char *quantity_text(struct arena *arena, double si, struct shown_unit unit);
