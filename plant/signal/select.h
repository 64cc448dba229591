#pragma once

#include "plant/signal/table.h"

/* Selects, in table order, by comma-separated patterns (`body.*,wheel.*.spin`) or the sets `main` and
 * `all`. `all` leaves out SIGNAL_ON_REQUEST. A pattern that matches nothing is an error. */
bool signal_select(const struct signal_table *table, const char *patterns, struct arena *arena,
                   struct signal_list *selected, struct problem *problem);
