/* Runs `vplant sim` on a scenario for a small planar car, as a user would. */
#pragma once

#include "io/config/node.h"
#include "io/text/csv_table.h"
#include "tests/support/support.h"

#include <jansson.h>

/* 1500 kg on Dugoff tires of friction 0.9, with a steering ratio of 16. */
extern const char small_car[];

struct simulation {
    struct outcome outcome;
    json_t *summary; /* nullptr after exit 2 */
    struct csv_table log;
};

/* `scenario` is a run file without its `vehicle`. `words` are further arguments, or nullptr. */
struct simulation simulate(const char *scenario, const char *const *words);

/* As simulate, for the text of a whole run file. */
struct simulation simulate_file(const char *run_file, const char *const *words);

double logged_at(const struct simulation *simulation, const char *signal, double time_s);
double measured(const struct simulation *simulation, const char *measure);
