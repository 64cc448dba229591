/* The cases that are done, as a line of JSON each, in one file for each shard. A line is appended whole as
 * soon as its case ends, so a kill loses only the cases that were running. */
#pragma once

#include "analysis/sweep/plan.h"

/* Shard `number` of `count`, from 1, has every count-th case. */
struct shard {
    size_t number, count;
};

struct journal {
    const struct plan *plan;
    const char *path;
    int descriptor;
};

/* Fills `results`, which has an entry for each case, from the journals in the folder: all of them for the one
 * shard of a whole sweep, else only the shard's own. Refuses a folder that holds another sweep. */
bool journals_read(const struct plan *plan, const char *folder, struct shard shard,
                   struct case_result *results);

/* One journal: all of its lines if `whole`, else only the first, which tells whose it is. */
bool journal_take(const struct plan *plan, FILE *file, bool whole, struct case_result *results);

/* Refuses a shard that is already running. Call journal_close in any case. */
bool journal_open(const struct plan *plan, const char *folder, struct shard shard, struct journal *journal);

/* Any thread. Returns 0, or the error's number. */
int journal_add(const struct journal *journal, size_t case_index, const struct case_result *result);

void journal_close(struct journal *journal);
