/* The tokens of a DBC. Each function skips blanks but not line ends, and moves on only if it succeeds. */
#pragma once

#include "plant/base/arena.h"

#include <stdint.h>

struct scanner {
    const char *at; /* in a text that ends with a NUL */
    struct arena *arena;
};

enum { SCAN_NAME_SIZE = 256 };

bool scan_char(struct scanner *scanner, char wanted);
bool scan_at_line_end(struct scanner *scanner);
bool scan_name(struct scanner *scanner, char name[SCAN_NAME_SIZE]);
bool scan_unsigned(struct scanner *scanner, uint64_t *value);
bool scan_number(struct scanner *scanner, double *value); /* finite */

/* A quoted text on one line, as UTF-8 in the arena. `text` may be nullptr, to skip it. */
bool scan_text(struct scanner *scanner, const char **text);

/* Skips the rest of a statement: to its semicolon or line end, through quoted text of several lines. */
void scan_past_statement(struct scanner *scanner);
