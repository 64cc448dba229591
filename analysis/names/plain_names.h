/* A user's names, for places that take only some letters. */
#pragma once

#include "plant/base/arena.h"

/* Letters, digits, dots, dashes and underscores only, and short enough for any file system. */
const char *file_name_from(struct arena *arena, const char *name);

/* A name in C for a file that has an extension. `prefix` goes before one that starts with no letter. */
const char *identifier_from(struct arena *arena, const char *path, const char *prefix);
