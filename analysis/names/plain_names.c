#include "analysis/names/plain_names.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_FILE_NAME = 100 };

static const char *replace_odd_letters(char *text, const char *allowed, char replacement)
{
    for (char *letter = text; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr(allowed, *letter))
            *letter = replacement;
    return text;
}

const char *file_name_from(struct arena *arena, const char *name)
{
    return replace_odd_letters(arena_printf(arena, "%.*s", LONGEST_FILE_NAME, name), "_.", '-');
}

const char *identifier_from(struct arena *arena, const char *path, const char *prefix)
{
    const char *name = basename(path);
    return replace_odd_letters(arena_printf(arena, "%s%.*s", isalpha((unsigned char)*name) ? "" : prefix,
                                            (int)(strrchr(name, '.') - name), name),
                               "", '_');
}
