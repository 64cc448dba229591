#include "analysis/compare/side.h"

#include "io/run/run.h"

#include <ctype.h>
#include <string.h>

static bool open_log(struct side *side)
{
    side->reader = log_open(side->load, side->path);
    if (!side->reader || !log_select(side->load, log_header_of(side->reader), nullptr, 0, &side->selection))
        return false;
    side->columns = log_columns_new(side->load, side->reader, &side->selection);
    side->channels = (struct log_channel *)side->selection.header.channels;
    side->channel_count = side->selection.header.channel_count;
    side->times = (struct series){side->columns.time_s, nullptr, side->columns.row_count};
    for (size_t i = 0; i < side->channel_count; i++)
        if (!unit_parse(side->channels[i].unit, &(struct unit){}, &side->load->problem))
            return problem_set(&side->load->problem,
                               "%s: the unit of %s is none that vplant writes; the log is damaged",
                               side->path, side->channels[i].name);
    return log_check_end(side->reader);
}

const char *si_unit_for(struct arena *arena, struct unit unit)
{
    return dimension_equal(unit.dimension, dimension_of(""))
               ? ""
               : arena_printf(arena, "%s", dimension_name(unit.dimension).text);
}

/* A column named as one of our signals is in SI unless it says otherwise, as our own CSV files are. */
static const char *unit_of_column(struct side *side, const struct csv_column *column)
{
    struct unit unit;
    const struct signal *signal = signal_find(side->usual_signals, column->name);
    if (signal)
        return signal->unit;
    if (column->unit && unit_parse(column->unit, &unit, &side->load->problem))
        return si_unit_for(&side->load->arena, unit);
    /* The end of a name counts as a unit only for the quantities of a car: `wheel_a` is in no amperes. */
    for (const char *const *si = NAMES("m", "m/s", "m/s^2", "rad", "rad/s", "N", "N*m", "Pa"); *si; si++)
        if (!column->unit && csv_unit_in_name(column->name, *si))
            return *si;
    return nullptr;
}

static bool open_table(struct side *side)
{
    struct load *load = side->load;
    if (!csv_table_load(load, side->path, &side->table))
        return false;
    const struct csv_column *time = nullptr;
    for (const char *const *name = NAMES("time", "time_s", "time_ms", "t", "t_s", "timestamp", "timestamps");
         *name && !time; name++)
        time = csv_table_find(&side->table, *name);
    side->times = (struct series){csv_table_si(load, &side->table, time ? time->name : "time", "s", "s"),
                                  nullptr, side->table.row_count};
    const struct run *usual = run_load_default(load, nullptr);
    side->usual_signals = usual ? &usual->signals : nullptr;
    side->channels = ARENA_NEW(&load->arena, struct log_channel, side->table.column_count);
    for (const struct csv_column *column = side->table.columns;
         side->times.time_s && column < side->table.columns + side->table.column_count; column++)
        if (column != time)
            side->channels[side->channel_count++] =
                (struct log_channel){column->name, unit_of_column(side, column), nullptr};
    return side->times.time_s != nullptr;
}

static const char *lower_case(struct arena *arena, const char *name)
{
    char *lower = arena_strndup(arena, name, strlen(name));
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lower;
}

static void index_channels(struct side *side)
{
    struct arena *arena = &side->load->arena;
    for (size_t number = side->channel_count; number > 0; number--) { /* so that the first of a name wins */
        const char *name = side->channels[number - 1].name;
        *name_index_slot(&side->by_name, arena, name) = number;
        *name_index_slot(&side->by_lower_name, arena, lower_case(arena, name)) = number;
    }
}

bool side_open(struct load *load, const char *path, double shift_s, struct side *side)
{
    *side = (struct side){.load = load, .path = path};
    if (!(path_has_extension(path, ".mf4") ? open_log(side) : open_table(side)))
        return false;
    index_channels(side);
    const double *given_s = side->times.time_s;
    double *time_s = ARENA_NEW(&load->arena, double, side->times.count);
    side->times.time_s = time_s;
    for (size_t i = 0; i < side->times.count; i++) {
        time_s[i] = given_s[i] + shift_s;
        if (i && !(time_s[i] > time_s[i - 1]))
            return problem_set(&load->problem, "%s:%zu: the time must rise, but %g s follows %g s", path,
                               side->reader ? i + 1 : side->table.lines[i], given_s[i], given_s[i - 1]);
    }
    return true;
}

void side_close(struct side *side)
{
    log_close(side->reader);
}

long side_find(const struct side *side, const char *name)
{
    const struct csv_column *column = csv_table_find(&side->table, name);
    name = column ? column->name : name;
    const size_t number = name_index_find(&side->by_name, name);
    return (long)(number ? number
                         : name_index_find(&side->by_lower_name, lower_case(&side->load->arena, name))) -
           1;
}

/* By the first word, since other cars and runs have other signals. A DBC's `MESSAGE.SIGNAL` is none. */
static bool is_named_like_ours(const struct side *side, const char *name)
{
    const size_t length = strcspn(name, ".") + 1;
    for (const char *const *start = NAMES("can.", "event.", "measure."); *start; start++)
        if (strncmp(name, *start, length) == 0)
            return true;
    for (size_t i = 0; side->usual_signals && i < side->usual_signals->count; i++)
        if (strncmp(name, side->usual_signals->signals[i]->name, length) == 0)
            return true;
    return false;
}

bool side_series(struct side *side, size_t channel, const char *si_unit, struct series *series)
{
    const struct log_channel *label = &side->channels[channel];
    *series = side->times;
    if (side->reader) {
        series->values = log_column(&side->columns, channel);
        return true;
    }
    series->values = csv_table_si(side->load, &side->table, label->name, si_unit,
                                  is_named_like_ours(side, label->name) ? si_unit : nullptr);
    return series->values != nullptr;
}
