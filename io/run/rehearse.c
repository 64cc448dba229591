/* After a sleep the caches are cold, and misses are much of a tick. Spinning time takes them in advance. */
#include "io/run/run.h"
#include "rt/clock.h"

/* Twice what each takes when cold. */
enum { LINK_ROOM_NS = 40000, PIECE_ROOM_NS = 8000 };

void run_rehearse(const struct run *run, struct plant_state *understudy, int64_t deadline_ns)
{
    for (size_t i = 0; i < run->bus_count && monotonic_ns() < deadline_ns - LINK_ROOM_NS; i++)
        link_warm_up(run->buses[i].link);
    const int64_t last_start_ns = deadline_ns - PIECE_ROOM_NS;
    if (monotonic_ns() >= last_start_ns)
        return;
    if (run->recorder)
        recorder_warm_up(run->recorder);
    plant_rehearse(run->model, run->inputs, run->plant, understudy);
    for (size_t i = 0; i < network_message_count(run->network) && monotonic_ns() < last_start_ns; i++)
        network_rehearse(run->network, i, run->progress->tick);
}
