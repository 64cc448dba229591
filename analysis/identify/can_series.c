#include "analysis/identify/can_series.h"

#include "io/can/candump.h"
#include "io/can/dbc/codec.h"

#include <string.h>

/* Logs that were merged, or stamped by several receive queues, step back by a little. */
constexpr double MOST_STEP_BACK_S = 0.1;

struct gathered {
    double *time_s, *values;
    size_t count;
    char interface[CANDUMP_NAME_SIZE];
};

static bool gather(const struct candump *log, const struct candump_record *record, double time_s,
                   const struct can_series *wanted, struct gathered *gathered)
{
    struct load *load = log->load;
    const double last_s = gathered->count ? gathered->time_s[gathered->count - 1] : -MOST_STEP_BACK_S;
    if (gathered->count && strcmp(gathered->interface, record->interface) != 0)
        return problem_set(&load->problem,
                           "%s:%zu: the id of %s occurs on both %s and %s; say which is meant, with "
                           "`interface:` under `recording:`",
                           log->path, record->line, wanted->message->name, gathered->interface,
                           record->interface);
    if (time_s < last_s - MOST_STEP_BACK_S)
        return problem_set(&load->problem, "%s:%zu: the time goes back by %g s; split or sort the log",
                           log->path, record->line, last_s - time_s);
    if (time_s <= last_s)
        return true;
    if (!gathered->count)
        memcpy(gathered->interface, record->interface, sizeof record->interface);
    size_t time_count = gathered->count;
    *ARENA_APPEND(&load->arena, gathered->time_s, time_count) = time_s;
    *ARENA_APPEND(&load->arena, gathered->values, gathered->count) =
        codec_decode(wanted->signal, record->frame.data) * wanted->to_si;
    return true;
}

static bool carries(const struct canfd_frame *frame, const struct can_series *wanted)
{
    return frame->can_id == wanted->message->id && frame->len >= wanted->message->length &&
           codec_is_carried(wanted->signal, frame->data);
}

bool can_series_read(struct load *load, const char *path, const char *interface,
                     const struct can_series *wanted, size_t wanted_count)
{
    struct gathered *gathered = ARENA_NEW(&load->arena, struct gathered, wanted_count);
    struct candump log;
    bool sound = candump_open(load, path, &log);
    int64_t first_ns = 0;
    for (struct candump_record record; sound && candump_next(&log, &record);) {
        first_ns = log.frame_count == 1 ? record.time_ns : first_ns;
        for (size_t i = 0; sound && i < wanted_count; i++)
            if (carries(&record.frame, &wanted[i]) &&
                (!interface || strcmp(interface, record.interface) == 0))
                sound = gather(&log, &record, (double)(record.time_ns - first_ns) / 1e9, &wanted[i],
                               &gathered[i]);
    }
    candump_close(&log);
    if (!sound || log.failed)
        return false;
    for (size_t i = 0; i < wanted_count; i++) {
        *wanted[i].series = (struct series){gathered[i].time_s, gathered[i].values, gathered[i].count};
        if (!gathered[i].count)
            return problem_set(
                &load->problem,
                "%s has no whole frame with %s.%s (id %s)%s%s; check the DBC and the interface", path,
                wanted[i].message->name, wanted[i].signal->name, id_text(wanted[i].message->id).text,
                interface ? " on " : "", interface ? interface : "");
    }
    return true;
}
