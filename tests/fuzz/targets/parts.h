/* For targets whose input stands for several files. */
#pragma once

#include "io/config/load.h"

#include <string.h>

/* Cuts `text` at its first `mark`, and gives what followed that; nothing without one. */
static inline struct source cut_off_part(struct source *text, const char *mark)
{
    const char *found = memmem(text->bytes, text->size, mark, strlen(mark));
    if (!found)
        return (struct source){.bytes = ""};
    const size_t rest_size = text->size - (size_t)(found - text->bytes) - strlen(mark);
    text->size = (size_t)(found - text->bytes);
    return (struct source){.bytes = found + strlen(mark), .size = rest_size};
}
