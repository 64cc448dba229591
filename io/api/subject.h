#pragma once

#include "io/api/core/instance.h"
#include "io/config/load.h"

/* An instance of a run file's car and road, of a vehicle file, or of a tire file. `overrides` is nullptr, or
 * each --set and then nullptr. It lives in `load`. nullptr on failure, with load->problem set. */
struct instance *subject_load(struct load *load, const char *path, const char *const *overrides);
