/* When frames go, and how much of the bus they take. */
#include "io/can/messages/loader.h"

#include <stdlib.h>

/* Periods that divide this many ticks are placed exactly; others drift past each other in any case. */
enum { WINDOW_TICKS = 2000 };

struct canfd_frame message_shape(const struct message *message)
{
    const struct dbc_message *dbc = message->dbc;
    struct canfd_frame shape = {.can_id = dbc->id, .len = frame_padded_length(dbc->length)};
    if (message->is_fd && message->bus->config.data_bitrate_bps > 0)
        shape.flags = CANFD_FDF | (dbc->switches_bitrate ? CANFD_BRS : 0);
    return shape;
}

double bus_load_share(const struct bus *bus)
{
    double share = 0;
    for (const struct message *message = bus->messages; message < bus->messages + bus->dbc->message_count;
         message++) {
        const bool is_on_bus = message->sender || message->receiver ||
                               (bus->restbus_ecu && dbc_is_sent_by(message->dbc, bus->restbus_ecu));
        const struct canfd_frame shape = message_shape(message);
        if (is_on_bus && message->period_s > 0)
            share += link_frame_time_s(&bus->config, &shape) / message->period_s;
    }
    return share;
}

/* The earliest of the first ticks whose busiest turn is least busy. */
static int64_t quietest_start(const float *busy_s, int64_t period_ticks)
{
    int64_t best = 0;
    float best_s = INFINITY;
    for (int64_t start = 0; start < period_ticks && start < WINDOW_TICKS && best_s > 0; start++) {
        float busiest_s = 0;
        for (int64_t tick = start; tick < WINDOW_TICKS && busiest_s < best_s; tick += period_ticks)
            busiest_s = busy_s[tick] > busiest_s ? busy_s[tick] : busiest_s;
        if (busiest_s < best_s) {
            best_s = busiest_s;
            best = start;
        }
    }
    return best;
}

static int by_period(const void *first, const void *second)
{
    const struct sender *a = *(const struct sender *const *)first, *b = *(const struct sender *const *)second;
    return a->period_ns != b->period_ns ? (a->period_ns < b->period_ns ? -1 : 1) : (a > b) - (a < b);
}

/* Short periods go first, since they have the least choice. */
void schedule_stagger(struct arena *arena, struct bus *bus, int64_t step_ns)
{
    const struct sender **senders = ARENA_NEW(arena, const struct sender *, bus->sender_count);
    for (size_t i = 0; i < bus->sender_count; i++)
        senders[i] = &bus->senders[i];
    qsort(senders, bus->sender_count, sizeof *senders, by_period);
    float busy_s[WINDOW_TICKS] = {};
    for (size_t i = 0; i < bus->sender_count; i++) {
        const int64_t period_ticks = senders[i]->period_ns / step_ns;
        const int64_t start = quietest_start(busy_s, period_ticks);
        const float frame_s = (float)link_frame_time_s(&bus->config, &senders[i]->shape);
        for (int64_t tick = start; tick < WINDOW_TICKS; tick += period_ticks)
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a period is at least one tick
            busy_s[tick] += frame_s;
        bus->due_ns[senders[i] - bus->senders] = start * step_ns;
    }
}
