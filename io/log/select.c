#include "io/log/select.h"

#include "plant/signal/select.h"

#include <math.h>

enum { BATCH_BYTES = 128 << 20 };

static bool select_rate(struct load *load, double every_s, struct log_header *header)
{
    const double logged_s = log_time_s(header, header->every_ticks);
    const double rows = every_s != 0 ? round(every_s / logged_s) : 1;
    if (every_s != 0 &&
        (rows < 1 || every_s > LOG_TIME_MAX_S || fabs(rows * logged_s - every_s) > 1e-6 * logged_s))
        return problem_set(&load->problem,
                           "--every must be a whole multiple of the log's %g ms; `vplant replay --log` "
                           "recomputes a run at any rate",
                           logged_s * 1e3);
    header->every_ticks *= (int64_t)rows;
    return true;
}

bool log_select(struct load *load, const struct log_header *header, const char *signals, double every_s,
                struct log_selection *selection)
{
    /* Each signal points at its own place here, which gives back its column. */
    double *places = ARENA_NEW(&load->arena, double, header->channel_count);
    struct signal_table table = {.arena = &load->arena};
    for (size_t i = 0; i < header->channel_count; i++)
        if (!signal_find(&table, header->channels[i].name))
            signal_add(&table, (struct signal){.name = header->channels[i].name,
                                               .unit = header->channels[i].unit,
                                               .value = &places[i]});
    struct signal_list list = {table.signals, table.count};
    if (signals && !signal_select(&table, signals, &load->arena, &list, &load->problem))
        return problem_append(&load->problem,
                              " (`vplant replay --log` recovers signals that were not logged)");

    struct log_channel *channels = ARENA_NEW(&load->arena, struct log_channel, list.count);
    *selection = (struct log_selection){*header, ARENA_NEW(&load->arena, size_t, list.count)};
    selection->header.channels = channels;
    selection->header.channel_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        selection->columns[i] = (size_t)(list.items[i]->value - places);
        channels[i] = header->channels[selection->columns[i]];
    }
    return select_rate(load, every_s, &selection->header);
}

static void read_batch(struct log_columns *columns, size_t first)
{
    const struct log_selection *selection = columns->selection;
    const size_t left = selection->header.channel_count - first;
    const size_t count = left < columns->batch_capacity ? left : columns->batch_capacity;
    columns->batch_first = first;
    log_rewind(columns->reader);
    struct log_record record;
    for (size_t row = 0; row < columns->row_count && log_next(columns->reader, &record);) {
        if (!log_selects_row(selection, &record))
            continue;
        columns->time_s[row] = log_time_s(&selection->header, record.tick);
        for (size_t i = 0; i < count; i++)
            columns->batch[i * columns->row_count + row] = record.values[selection->columns[first + i]];
        row++;
    }
}

struct log_columns log_columns_new(struct load *load, struct log_reader *reader,
                                   const struct log_selection *selection)
{
    struct log_columns columns = {.reader = reader, .selection = selection};
    for (struct log_record record; log_next(reader, &record);)
        columns.row_count += log_selects_row(selection, &record);
    const size_t fitting = 1 + BATCH_BYTES / sizeof(double) / (columns.row_count + 1);
    columns.batch_capacity =
        fitting < selection->header.channel_count ? fitting : selection->header.channel_count;
    columns.time_s = ARENA_NEW(&load->arena, double, columns.row_count);
    columns.batch = ARENA_NEW(&load->arena, double, columns.row_count *columns.batch_capacity);
    read_batch(&columns, 0);
    return columns;
}

const double *log_column(struct log_columns *columns, size_t index)
{
    if (index - columns->batch_first >= columns->batch_capacity)
        read_batch(columns, index);
    return columns->batch + (index - columns->batch_first) * columns->row_count;
}
