/* Why something could not be loaded or done, in words for the user: place, cause and remedy. */
#pragma once

#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct problem {
    char text[2048];
    char key[128]; /* the dotted parameter to blame, from code that knows no files; else empty */
};

/* These return false, so that a loader can end with `return problem_set(...)`. */
bool problem_set(struct problem *problem, const char *format, ...) PRINTF_LIKE(2);
bool problem_at_key(struct problem *problem, const char *key, const char *format, ...) PRINTF_LIKE(3);
bool problem_prefix(struct problem *problem, const char *format, ...) PRINTF_LIKE(2);
bool problem_append(struct problem *problem, const char *format, ...) PRINTF_LIKE(2);

/* Finds the known name nearest to a misspelt one: set `wanted`, offer each candidate, then suggest. */
struct nearest_name {
    const char *wanted;
    const char *best; /* nullptr while nothing is near enough */
    size_t distance;
};

void nearest_name_offer(struct nearest_name *nearest, const char *candidate);

/* Appends `; did you mean "best"?` if there is a best. Returns false. */
bool problem_suggest(struct problem *problem, const struct nearest_name *nearest);
