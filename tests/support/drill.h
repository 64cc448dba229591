/* What the fault drills share. */
#pragma once

#include "io/log/reader.h"
#include "tests/support/live.h"

/* The environment variable's number, for a longer drill than the usual one. */
long drill_setting(const char *name, long usual);

/* The path of the last file in the scratch folder that matches a pattern, or of the one `back` before it.
 * nullptr if there is none. */
const char *drill_segment(const char *pattern, size_t back);

/* The tick of the log's last row; -1 if it has none, or doesn't open. */
int64_t drill_last_row(const char *path);
