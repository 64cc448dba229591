#include "io/log/writing/courier.h"

#include "rt/clock.h"
#include "rt/ring.h"
#include "rt/thread.h"

#include <errno.h>
#include <semaphore.h>
#include <string.h>
#include <time.h>

/* The thread polls, since waking it would cost the tick a system call. A crash loses about one pause. */
enum { PAUSE_NS = 20000000, RECORDS_PER_ROUND = 4096 };
constexpr int STALL_S = 2;
constexpr int FRAMES_PER_BUS_S = 5000;
constexpr int USUAL_TICK_BYTES = 2560; /* a car's signals and a few frames */
constexpr int RING_BYTES_MIN = 4 << 20;
constexpr int RING_BYTES_MAX = 1 << 30;

struct parcel {
    enum { PARCEL_RECORD, PARCEL_START, PARCEL_CASE_END, PARCEL_GAP } kind;
    uint16_t record_kind, note_kind;
    int64_t tick;
    char payload[];
};

struct gap {
    int64_t first_tick, last_tick;
    uint64_t records;
};

enum order { ORDER_NONE, ORDER_CLOSE_CASE, ORDER_DRAIN, ORDER_CLOSE };

struct courier {
    struct ring ring;
    struct gap gap; /* not yet marked */
    size_t row_bytes;
    _Atomic uint64_t lost_records;
    _Atomic int64_t start_utc_ns; /* 0 once the scribe has it */

    struct scribe *scribe;
    pthread_t thread;
    sem_t ordered, done;
    /* The semaphores guard the rest. This is stored last, as ThreadSanitizer misses sem_clockwait. */
    _Atomic enum order order;
    const char *const *paths;
    struct load *load;
    const char *summary;
    struct problem *problem;
    bool succeeded;
};

int64_t utc_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static void mark_gap(struct scribe *scribe, const struct gap *gap)
{
    char text[160];
    snprintf(text, sizeof text, "%llu records were lost from %.3f s to %.3f s: the disk did not keep up",
             (unsigned long long)gap->records, log_time_s(&scribe->header, gap->first_tick),
             log_time_s(&scribe->header, gap->last_tick));
    scribe_write(scribe, &(struct log_record){RECORD_NOTE, gap->first_tick, NOTE_GAP, .text = text});
}

static void deliver(struct scribe *scribe, const struct parcel *parcel)
{
    if (parcel->kind == PARCEL_RECORD) {
        scribe_write(scribe, &(struct log_record){parcel->record_kind, parcel->tick, parcel->note_kind,
                                                  .payload = parcel->payload});
    } else if (parcel->kind == PARCEL_GAP) {
        mark_gap(scribe, (const struct gap *)parcel->payload);
    } else if (parcel->kind == PARCEL_START) {
        scribe_start(scribe, (const struct log_start *)parcel->payload);
    } else {
        scribe_end_case(scribe);
    }
}

static void deliver_all(struct courier *courier)
{
    const int64_t start_utc_ns = atomic_exchange(&courier->start_utc_ns, 0);
    if (start_utc_ns)
        scribe_set_start(courier->scribe, start_utc_ns);
    size_t size;
    const struct parcel *parcel;
    for (unsigned count = 1; (parcel = ring_peek(&courier->ring, &size)); count++) {
        deliver(courier->scribe, parcel);
        ring_release(&courier->ring);
        if (count % RECORDS_PER_ROUND == 0)
            scribe_tend(courier->scribe, nullptr);
    }
}

static enum order await_order(struct courier *courier)
{
    const int64_t until_ns = monotonic_ns() + PAUSE_NS;
    const struct timespec until = {until_ns / NS_PER_S, until_ns % NS_PER_S};
    return sem_clockwait(&courier->ordered, CLOCK_MONOTONIC, &until) == 0 ? courier->order : ORDER_NONE;
}

static void *serve(void *argument)
{
    struct courier *courier = argument;
    const bool opened = courier->succeeded = scribe_open(courier->scribe, courier->paths, courier->load);
    sem_post(&courier->done);
    if (!opened)
        return nullptr;
    for (enum order order = ORDER_NONE; order != ORDER_CLOSE;) {
        order = await_order(courier);
        deliver_all(courier);
        if (order >= ORDER_DRAIN && courier->gap.records) {
            mark_gap(courier->scribe, &courier->gap);
            courier->gap.records = 0;
        }
        scribe_tend(courier->scribe, order == ORDER_NONE ? spool_flush : spool_drain);
        if (order == ORDER_CLOSE_CASE)
            courier->succeeded = scribe_close_case(courier->scribe, courier->summary, courier->problem);
        if (order == ORDER_CLOSE_CASE || order == ORDER_DRAIN)
            sem_post(&courier->done);
    }
    courier->succeeded = scribe_close(courier->scribe, courier->summary, courier->problem);
    return nullptr;
}

static void await_done(struct courier *courier)
{
    while (sem_wait(&courier->done) != 0 && errno == EINTR) {
    }
}

static size_t ring_bytes(const struct log_header *header, size_t snapshot_bytes)
{
    const size_t overhead = sizeof(uint64_t) + sizeof(struct parcel);
    const double row_bytes_per_s =
        (double)(overhead + header->channel_count * sizeof(double)) / log_time_s(header, header->every_ticks);
    const size_t frame_bytes_per_s =
        header->bus_count * FRAMES_PER_BUS_S * (overhead + sizeof(struct timed_frame));
    const double needed =
        STALL_S * (row_bytes_per_s + (double)frame_bytes_per_s) + 3 * (double)snapshot_bytes;
    size_t bytes = RING_BYTES_MIN;
    while ((double)bytes < needed && bytes < RING_BYTES_MAX)
        bytes *= 2;
    return bytes;
}

struct courier *courier_start(struct scribe *scribe, const char *const *paths, size_t snapshot_bytes,
                              int tick_cpu, struct load *load)
{
    struct courier *courier = ARENA_NEW(&load->arena, struct courier, 1);
    const size_t capacity = ring_bytes(&scribe->header, snapshot_bytes);
    ring_init(&courier->ring, ARENA_NEW(&load->arena, uint64_t, capacity / sizeof(uint64_t)), capacity);
    courier->row_bytes = scribe->header.channel_count * sizeof(double);
    courier->scribe = scribe;
    courier->paths = paths;
    courier->load = load;
    sem_init(&courier->ordered, 0, 0);
    sem_init(&courier->done, 0, 0);
    const int error = rt_thread_start(
        &courier->thread, &(struct rt_thread_config){"log", RT_CPU_ANY, tick_cpu}, serve, courier);
    if (error) {
        problem_set(&load->problem,
                    "can't start the log thread: %s; raise the limits on locked memory and tasks",
                    strerror(error));
        return nullptr;
    }
    await_done(courier);
    if (courier->succeeded)
        return courier;
    pthread_join(courier->thread, nullptr);
    return nullptr;
}

static bool post(struct courier *courier, const struct parcel *head, const void *payload, size_t size)
{
    struct parcel *parcel = ring_reserve(&courier->ring, sizeof *parcel + size);
    if (!parcel)
        return false;
    *parcel = *head;
    memcpy(parcel->payload, payload, size);
    ring_commit(&courier->ring);
    return true;
}

/* Nothing may follow a gap before its mark, or a reader would take the log for whole. */
static bool close_gap(struct courier *courier)
{
    if (courier->gap.records &&
        post(courier, &(struct parcel){.kind = PARCEL_GAP}, &courier->gap, sizeof courier->gap))
        courier->gap.records = 0;
    return !courier->gap.records;
}

static void lose(struct courier *courier, int64_t tick)
{
    if (!courier->gap.records++)
        courier->gap.first_tick = tick;
    courier->gap.last_tick = tick;
    courier->lost_records++;
}

static size_t payload_bytes(const struct courier *courier, const struct log_record *record)
{
    switch (record->kind) {
    case RECORD_ROW:
        return courier->row_bytes;
    case RECORD_FRAME:
        return sizeof *record->frame;
    case RECORD_NOTE:
        return strlen(record->text) + 1;
    default:
        return sizeof *record->hashes;
    }
}

void courier_send(struct courier *courier, const struct log_record *record)
{
    const struct parcel head = {PARCEL_RECORD, (uint16_t)record->kind, (uint16_t)record->note_kind,
                                record->tick};
    /* A gap goes on until there is ample room again, so that one stall makes one gap. */
    const bool still_full = courier->gap.records && !ring_reserve(&courier->ring, courier->ring.capacity / 8);
    if (still_full || !close_gap(courier) ||
        !post(courier, &head, record->payload, payload_bytes(courier, record)))
        lose(courier, record->tick);
}

bool courier_send_start(struct courier *courier, const struct snapshot_source *source, int64_t tick,
                        const char *case_path)
{
    const size_t size = sizeof(struct parcel) + snapshot_size(source, case_path);
    struct parcel *parcel = close_gap(courier) ? ring_reserve(&courier->ring, size) : nullptr;
    if (!parcel)
        return false;
    *parcel = (struct parcel){.kind = PARCEL_START};
    snapshot_take(source, tick, case_path, parcel->payload);
    ring_commit(&courier->ring);
    return true;
}

bool courier_send_case_end(struct courier *courier)
{
    return close_gap(courier) && post(courier, &(struct parcel){.kind = PARCEL_CASE_END}, "", 0);
}

void courier_mark_start(struct courier *courier)
{
    courier->start_utc_ns = utc_now_ns();
}

void courier_warm_up(const struct courier *courier)
{
    ring_warm_up(&courier->ring, USUAL_TICK_BYTES);
}

uint64_t courier_lost_records(const struct courier *courier)
{
    return courier->lost_records;
}

static void give_order(struct courier *courier, enum order order, const char *summary,
                       struct problem *problem)
{
    courier->summary = summary;
    courier->problem = problem;
    courier->order = order;
    sem_post(&courier->ordered);
}

bool courier_close_case(struct courier *courier, const char *summary, struct problem *problem)
{
    give_order(courier, ORDER_CLOSE_CASE, summary, problem);
    await_done(courier);
    return courier->succeeded;
}

void courier_drain(struct courier *courier)
{
    give_order(courier, ORDER_DRAIN, nullptr, nullptr);
    await_done(courier);
}

bool courier_close(struct courier *courier, const char *summary, struct problem *problem)
{
    give_order(courier, ORDER_CLOSE, summary, problem);
    pthread_join(courier->thread, nullptr);
    return courier->succeeded;
}
