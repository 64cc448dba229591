/* A run in real time. The session has its own threads; the one that opened it is free to serve ctl or to play
 * cases, and reaches the run only through session_call.
 *
 *     session_open -> run_open_log (with session_cpu) -> session_start -> ... -> session_close -> run_finish
 */
#pragma once

#include "io/can/supervisor.h"
#include "io/run/change.h"

struct session {
    struct run *run;
    struct supervisor *supervisor;
    struct plant_state *understudy; /* for rehearsals */
    bool stays_up;

    _Atomic(struct session_request *) request;
    atomic_bool faulted; /* the run has ended, and the session stays up */
    /* Why it ended. The tick's thread fills it while `has_ending` is false; the supervisor says it. */
    struct findings ending;
    atomic_bool has_ending;
    enum link_state *logged_states; /* of each bus */
    /* What the user has been told. */
    bool said_faulted;
    uint64_t said_stalls;
    int64_t said_stall_at_ns;
};

/* Opens and attaches the links. With `stays_up` the session outlives the run's end, silent, until a reset.
 * These two set run->load->problem when they fail, and leave nothing of the session open. */
struct session *session_open(struct run *run, bool stays_up);
bool session_start(struct session *session);

/* Instead of session_start. */
void session_abandon(struct session *session);

int session_cpu(const struct session *session);

/* Readable once the ticks have ended. */
int session_ended_fd(const struct session *session);

/* Runs `function` in the tick's thread, just after a tick, and waits for that. It must not block, lock or
 * allocate. False, and it has not run, if the ticks have ended or stood still for two seconds.
 * One calling thread at a time. */
bool session_call(struct session *session, void (*function)(struct run *run, void *context), void *context,
                  struct problem *problem);

/* Prepares a request of io/run/change.h, and applies it by session_call. */
bool session_change(struct session *session, struct changes *changes, const json_t *request,
                    struct problem *problem);

/* Any thread. */
void session_stop(struct session *session);

/* Waits for the ticks to end (by the run's end, a signal or session_stop), closes the links, and returns the
 * `timing` for run_finish. */
json_t *session_close(struct session *session);
