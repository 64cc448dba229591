/* Runs the cases of a sweep that its folder doesn't hold yet. */
#pragma once

#include "analysis/sweep/journal.h"

/* Makes the folder if need be. False, with plan->load->problem, unless all of the shard's cases are then in
 * its journal. */
bool sweep_perform(const struct plan *plan, const char *folder, struct shard shard, size_t thread_count,
                   FILE *progress);

/* One result for each case; nullptr, with a problem, if any is missing. */
const struct case_result *sweep_collect(const struct plan *plan, const char *folder);
