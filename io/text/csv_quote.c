#include "io/text/csv_quote.h"

#include <csv.h>
#include <string.h>

const char *csv_quote(struct arena *arena, const char *text)
{
    const char *start = text + strspn(text, " \t\r\n");
    if (*start && start[1] && strchr("=+-@", *start))
        text = arena_printf(arena, "'%s", text);
    if (!strpbrk(text, ",\";\t\r\n"))
        return text;
    const size_t size = csv_write(nullptr, 0, text, strlen(text));
    char *quoted = arena_alloc(arena, size + 1, 1);
    csv_write(quoted, size, text, strlen(text));
    return quoted;
}
