/* Reads all that stands before the records of an MDF file that vplant wrote. */
#pragma once

#include "io/log/mdf/layout.h"

enum { MDF_RECORD_MAX = 4 << 20 };
constexpr uint32_t MDF_VARIABLE_SIZE = UINT32_MAX;

struct mdf_contents {
    struct log_header header;
    uint32_t record_sizes[ID_COUNT]; /* without the id; 0 for an id that is not in use */
    uint64_t data_start, data_end;
    bool whole; /* finalised, and not cut since */
};

bool mdf_parse(struct load *load, int fd, struct mdf_contents *contents);
