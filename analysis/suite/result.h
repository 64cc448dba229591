/* A result is a JSON object with `name`, `verdict`, `reasons` and `measures`, as in a run's summary. */
#pragma once

#include "io/run/verdict.h"
#include "plant/base/problem.h"

#include <jansson.h>

/* A pass, until something is held against it. */
json_t *result_new(const char *name);

enum verdict result_verdict(const json_t *result);

/* "" if the key is absent. */
const char *result_text(const json_t *result, const char *key);

/* "" if there is none. */
const char *result_first_reason(const json_t *result);

/* Adds a reason, and worsens the verdict to at least this one. */
void result_object(json_t *result, enum verdict verdict, const char *format, ...) PRINTF_LIKE(3);

/* The value goes in and comes out in SI; NaN stands for none. */
void result_set_figure(json_t *result, const char *name, double si, const char *unit);
double result_figure(const json_t *result, const char *name);
