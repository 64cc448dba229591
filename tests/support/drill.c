#include "tests/support/drill.h"

#include <glob.h>
#include <stdlib.h>

long drill_setting(const char *name, long usual)
{
    const char *text = getenv(name);
    return text ? strtol(text, nullptr, 10) : usual;
}

const char *drill_segment(const char *pattern, size_t back)
{
    glob_t found = {};
    glob(scratch_path(pattern), 0, nullptr, &found);
    const char *path =
        back < found.gl_pathc ? formatted("%s", found.gl_pathv[found.gl_pathc - 1 - back]) : nullptr;
    globfree(&found);
    return path;
}

int64_t drill_last_row(const char *path)
{
    struct load load = {};
    struct log_reader *reader = path ? log_open(&load, path) : nullptr;
    int64_t tick = -1;
    for (struct log_record record; reader && log_next(reader, &record);)
        tick = record.kind == RECORD_ROW ? record.tick : tick;
    log_close(reader);
    load_free(&load);
    return tick;
}
