#include "plant/base/problem.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED_NAME = 127 };

[[gnu::format(printf, 3, 0)]] static void write_from(struct problem *problem, size_t start,
                                                     const char *format, va_list arguments)
{
    vsnprintf(problem->text + start, sizeof problem->text - start, format, arguments);
}

bool problem_set(struct problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_from(problem, 0, format, arguments);
    va_end(arguments);
    problem->key[0] = '\0';
    return false;
}

bool problem_at_key(struct problem *problem, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_from(problem, 0, format, arguments);
    va_end(arguments);
    snprintf(problem->key, sizeof problem->key, "%s", key);
    return false;
}

bool problem_append(struct problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_from(problem, strlen(problem->text), format, arguments);
    va_end(arguments);
    return false;
}

bool problem_prefix(struct problem *problem, const char *format, ...)
{
    const struct problem cause = *problem;
    va_list arguments;
    va_start(arguments, format);
    write_from(problem, 0, format, arguments);
    va_end(arguments);
    return problem_append(problem, "%s", cause.text);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein distance, blind to letter case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_COMPARED_NAME + 1];
    const size_t length = smaller(strlen(b), LONGEST_COMPARED_NAME);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED_NAME; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t swap = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(swap, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void nearest_name_offer(struct nearest_name *nearest, const char *candidate)
{
    const size_t length = smaller(strlen(nearest->wanted), LONGEST_COMPARED_NAME);
    const size_t distance = edit_distance(nearest->wanted, candidate);
    const bool near = distance <= (length + 2) / 3 || (length >= 4 && strstr(candidate, nearest->wanted));
    if (near && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

bool problem_suggest(struct problem *problem, const struct nearest_name *nearest)
{
    return nearest->best && problem_append(problem, "; did you mean \"%s\"?", nearest->best);
}
