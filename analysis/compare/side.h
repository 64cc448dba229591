/* One side of a comparison: a log, or a CSV file with a time column. */
#pragma once

#include "analysis/compare/likeness.h"
#include "io/log/select.h"
#include "io/text/csv_table.h"
#include "plant/base/name_index.h"
#include "plant/signal/unit.h"

struct side {
    struct load *load;
    const char *path;
    /* A name for each column but the time; `unit` is SI, or nullptr where a CSV file doesn't tell it. */
    struct log_channel *channels;
    size_t channel_count;
    struct name_index by_name, by_lower_name;
    struct series times; /* without values */
    /* A log, or else a table. */
    struct log_reader *reader;
    struct log_selection selection;
    struct log_columns columns;
    struct csv_table table;
    const struct signal_table *usual_signals; /* of the default run; may be nullptr */
};

/* As a channel or a signal spells it: "" for a plain number. */
const char *si_unit_for(struct arena *arena, struct unit unit);

/* `shift_s` is added to its times. Call side_close in any case. */
bool side_open(struct load *load, const char *path, double shift_s, struct side *side);
void side_close(struct side *side);

/* The index of the channel with this name, in any letter case; -1 if there is none. */
long side_find(const struct side *side, const char *name);

/* A channel in SI, valid until the next call. False with a problem if it can't be had in `si_unit`. */
bool side_series(struct side *side, size_t channel, const char *si_unit, struct series *series);
