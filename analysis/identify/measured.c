#include "analysis/identify/measured.h"

#include "analysis/compare/side.h"
#include "analysis/identify/can_series.h"
#include "plant/signal/expr.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

constexpr double USUAL_EVERY_S = 0.01;
constexpr double LONGEST_GAP_S = 1.0; /* unless the signal is always that slow */
constexpr double ROUNDING_S = 1e-6;
constexpr int MOST_SAMPLES = 10000000;
constexpr int GAP_PERIODS = 10;

/* A column, or a signal of the DBC. Its value comes first, so that a signal's pointer leads to it. */
struct recorded {
    double value;
    const char *name, *unit;
    bool is_read;
    size_t column, cursor;
    struct can_series in_frames;
    struct series series;
};

struct reader {
    struct load *load;
    const struct node *recording;
    const char *path;
    const struct dbc *dbc; /* or else a side */
    struct side side;
    struct signal_table names;
    struct recorded **read;
    size_t read_count;
};

static void offer(struct reader *reader, const char *name, struct recorded *recorded)
{
    if (!signal_find(&reader->names, name))
        signal_add(&reader->names, (struct signal){name, "", recorded->unit, .value = &recorded->value});
}

static const char *plain_name(struct arena *arena, const char *heading)
{
    char *name = arena_printf(arena, "%s", heading);
    for (char *letter = name; *letter; letter++)
        *letter = (char)(strchr(" -", *letter) ? '_' : tolower((unsigned char)*letter));
    return name;
}

static void offer_columns(struct reader *reader)
{
    struct arena *arena = &reader->load->arena;
    struct recorded *columns = ARENA_NEW(arena, struct recorded, reader->side.channel_count);
    for (size_t i = 0; i < reader->side.channel_count; i++) {
        const struct log_channel *channel = &reader->side.channels[i];
        columns[i] =
            (struct recorded){.name = channel->name, .unit = channel->unit ? channel->unit : "", .column = i};
        offer(reader, channel->name, &columns[i]);
    }
    for (size_t i = 0; i < reader->side.channel_count; i++)
        offer(reader, plain_name(arena, columns[i].name), &columns[i]);
}

static void offer_message(struct reader *reader, const struct dbc_message *message)
{
    struct arena *arena = &reader->load->arena;
    for (size_t i = 0; i < message->signal_count; i++) {
        struct recorded *recorded = ARENA_NEW(arena, struct recorded, 1);
        struct unit unit;
        if (!unit_parse(message->signals[i].unit, &unit, &reader->load->problem))
            unit = (struct unit){.to_si = 1};
        recorded->name = arena_printf(arena, "%s.%s", message->name, message->signals[i].name);
        recorded->unit = si_unit_for(arena, unit);
        recorded->in_frames =
            (struct can_series){message, &message->signals[i], unit.to_si, &recorded->series};
        offer(reader, recorded->name, recorded);
    }
}

static bool open_recording(struct reader *reader)
{
    struct load *load = reader->load;
    const struct node *file = node_require(load, reader->recording, "file"),
                      *dbc = node_get(reader->recording, "dbc");
    const char *dbc_path = nullptr;
    if (!file || !node_text(load, file, &reader->path) || !node_path(load, dbc, &dbc_path))
        return false;
    reader->path = load_path_beside(load, file->file, reader->path);
    if (!dbc && path_has_extension(reader->path, ".log"))
        return node_fail(load, file, "a CAN log needs its DBC; add `dbc:` beside `file:`");
    if (!dbc) {
        if (!side_open(load, reader->path, 0, &reader->side))
            return false;
        offer_columns(reader);
        return true;
    }
    reader->dbc = dbc_load(load, dbc_path);
    for (size_t i = 0; reader->dbc && i < reader->dbc->message_count; i++)
        if (!dbc_is_replaced(reader->dbc, &reader->dbc->messages[i]))
            offer_message(reader, &reader->dbc->messages[i]);
    return reader->dbc;
}

static bool compile(struct reader *reader, const struct measured_channel *channel, struct expr *expr)
{
    struct load *load = reader->load;
    const char *text = nullptr;
    if (!node_text(load, channel->expression, &text))
        return false;
    if (!expr_compile(text, &reader->names, nullptr, nullptr, &load->arena, expr, &load->problem)) {
        problem_prefix(&load->problem, "in %s: ", reader->path);
        return node_blame(load, channel->expression);
    }
    if (dimension_equal(expr->dimension, dimension_of("")) && *channel->unit)
        return node_fail(
            load, channel->expression,
            "this has no unit in %s; multiply it by the one that it is in, as in `(%.80s) * 1 %s`",
            reader->path, text, channel->unit);
    if (!expr_compile(text, &reader->names, nullptr, channel->unit, &load->arena, expr, &load->problem))
        return node_blame(load, channel->expression);
    for (size_t i = 0; i < expr->reads.count; i++) {
        struct recorded *recorded = (struct recorded *)expr->reads.items[i]->value;
        if (!recorded->is_read)
            *ARENA_APPEND(&load->arena, reader->read, reader->read_count) = recorded;
        recorded->is_read = true;
    }
    return true;
}

static bool read_series(struct reader *reader)
{
    struct load *load = reader->load;
    if (!reader->read_count)
        return node_fail(load, reader->recording, "no expression names a signal of %s", reader->path);
    if (reader->dbc) {
        const char *interface = nullptr;
        struct can_series *wanted = ARENA_NEW(&load->arena, struct can_series, reader->read_count);
        for (size_t i = 0; i < reader->read_count; i++)
            wanted[i] = reader->read[i]->in_frames;
        return node_text(load, node_get(reader->recording, "interface"), &interface) &&
               can_series_read(load, reader->path, interface, wanted, reader->read_count);
    }
    for (size_t i = 0; i < reader->read_count; i++) {
        struct recorded *recorded = reader->read[i];
        if (!side_series(&reader->side, recorded->column, recorded->unit, &recorded->series))
            return false;
        double *kept = ARENA_NEW(&load->arena, double, recorded->series.count);
        recorded->series.values =
            memcpy(kept, recorded->series.values, recorded->series.count * sizeof *kept);
    }
    return true;
}

/* A straight line across lost data would be fitted as if the car had driven it. */
static bool check_gaps(const struct reader *reader, const struct recorded *recorded, double from_s,
                       double to_s)
{
    const double *time_s = recorded->series.time_s;
    const size_t count = recorded->series.count;
    const double longest_s =
        fmax(LONGEST_GAP_S, GAP_PERIODS * (time_s[count - 1] - time_s[0]) / (double)count);
    for (size_t i = 1; i < count; i++)
        if (time_s[i] - time_s[i - 1] > longest_s && time_s[i] > from_s + ROUNDING_S &&
            time_s[i - 1] < to_s - ROUNDING_S)
            return problem_set(
                &reader->load->problem,
                "%s has no %s from %.12g s to %.12g s; keep to one side of that gap, with `from:` or "
                "`to:` under `recording:`",
                reader->path, recorded->name, time_s[i - 1], time_s[i]);
    return true;
}

static bool choose_times(const struct reader *reader, struct measured_drive *drive)
{
    struct load *load = reader->load;
    double from_s = -INFINITY, to_s = INFINITY, first_s = -INFINITY, last_s = INFINITY;
    *drive = (struct measured_drive){.path = reader->path, .every_s = USUAL_EVERY_S};
    if (!node_quantity(load, node_get(reader->recording, "from"), "s", -1e12, 1e12, &from_s) ||
        !node_quantity(load, node_get(reader->recording, "to"), "s", -1e12, 1e12, &to_s) ||
        !node_quantity(load, node_get(reader->recording, "every"), "s", 1e-3, 1, &drive->every_s))
        return false;
    for (size_t i = 0; i < reader->read_count; i++) {
        const struct series *series = &reader->read[i]->series;
        if (!series->count)
            return problem_set(&load->problem, "%s holds no data", reader->path);
        first_s = fmax(first_s, series->time_s[0]);
        last_s = fmin(last_s, series->time_s[series->count - 1]);
    }
    from_s = fmax(from_s, first_s);
    to_s = fmin(to_s, last_s);
    const double count = floor((to_s - from_s + ROUNDING_S) / drive->every_s) + 1;
    if (to_s - from_s < 1 || count > MOST_SAMPLES)
        return node_fail(
            load, reader->recording,
            "expected from 1 s to %g s of driving; %s has its signals from %.12g s to %.12g s, so "
            "check `from:`, `to:` and the unit of its time",
            MOST_SAMPLES * drive->every_s, reader->path, first_s, last_s);
    for (size_t i = 0; i < reader->read_count; i++)
        if (!check_gaps(reader, reader->read[i], from_s, to_s))
            return false;
    drive->count = (size_t)count;
    drive->time_s = ARENA_NEW(&load->arena, double, drive->count);
    for (size_t i = 0; i < drive->count; i++)
        drive->time_s[i] = from_s + (double)i * drive->every_s;
    return true;
}

static bool sample(const struct reader *reader, const struct measured_drive *drive, const struct expr *expr,
                   struct measured_channel *channel)
{
    channel->values = ARENA_NEW(&reader->load->arena, double, drive->count);
    for (size_t i = 0; i < drive->count; i++) {
        for (size_t j = 0; j < expr->reads.count; j++) {
            struct recorded *recorded = (struct recorded *)expr->reads.items[j]->value;
            recorded->cursor = i ? recorded->cursor : 0;
            recorded->value = series_at(&recorded->series, &recorded->cursor, drive->time_s[i]);
        }
        channel->values[i] = expr_value(expr);
        if (!isfinite(channel->values[i]))
            return node_fail(
                reader->load, channel->expression,
                "this has no finite value at %.12g s of %s; guard a division with max(), or leave "
                "that time out with `from:` or `to:`",
                drive->time_s[i], reader->path);
    }
    return true;
}

bool measured_read(struct load *load, const struct node *recording, struct measured_channel *const *channels,
                   size_t channel_count, struct measured_drive *drive)
{
    struct reader reader = {
        .load = load,
        .recording = recording,
        .names = {.arena = &load->arena, .hint = "expected a CSV column's name, or a log's MESSAGE.SIGNAL"}};
    struct expr *exprs = ARENA_NEW(&load->arena, struct expr, channel_count);
    bool read = node_expect_keys(load, recording, NAMES("file", "dbc", "interface", "from", "to", "every")) &&
                open_recording(&reader);
    for (size_t i = 0; read && i < channel_count; i++)
        read = compile(&reader, channels[i], &exprs[i]);
    read = read && read_series(&reader) && choose_times(&reader, drive);
    for (size_t i = 0; read && i < channel_count; i++)
        read = sample(&reader, drive, &exprs[i], channels[i]);
    side_close(&reader.side);
    return read;
}
