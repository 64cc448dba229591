/* Summaries in JSON, and values that jansson would otherwise refuse, and so drop. */
#pragma once

#include <jansson.h>

/* A string; if it isn't UTF-8, its bytes beyond ASCII become question marks. */
json_t *json_text(const char *text);

/* A number, or null if it isn't finite. */
json_t *json_finite(double value);

/* {"value": ..., "unit": ...}: an SI value in a known unit. */
json_t *json_figure(double si, const char *unit);

/* Indented, to 12 digits, with a final line end. */
void json_write_summary(const json_t *summary, FILE *to);
