/* Carries records from a real-time tick to a scribe, through a ring and a thread of its own. What the ring
 * can't take is dropped, counted, and marked in the log as a gap. */
#pragma once

#include "io/log/writing/scribe.h"
#include "io/log/writing/snapshot.h"

struct courier;

/* Opens the scribe in the new thread, which then owns it. The ring outlasts a disk that stalls for 2 s. */
struct courier *courier_start(struct scribe *scribe, const char *const *paths, size_t snapshot_bytes,
                              int tick_cpu, struct load *load);

/* The tick's thread; none of these blocks, locks or allocates. False means no room: try again later. */
void courier_send(struct courier *courier, const struct log_record *record);
bool courier_send_start(struct courier *courier, const struct snapshot_source *source, int64_t tick,
                        const char *case_path);
bool courier_send_case_end(struct courier *courier);
void courier_mark_start(struct courier *courier); /* now is the run's time 0 */
void courier_warm_up(const struct courier *courier);

/* Any thread. */
uint64_t courier_lost_records(const struct courier *courier);

/* One ordinary thread at a time; each waits for the disk. The last two come after the last tick. */
bool courier_close_case(struct courier *courier, const char *summary, struct problem *problem);
void courier_drain(struct courier *courier);
bool courier_close(struct courier *courier, const char *summary, struct problem *problem);

int64_t utc_now_ns(void);
