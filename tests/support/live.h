/* `vplant run` in the background, on tests/live/bench.yaml, with its files in the test's scratch folder. */
#pragma once

#include "tests/support/support.h"

#include <jansson.h>
#include <stdint.h>
#include <sys/types.h>

#define LIVE_BENCH "tests/live/bench.yaml"

/* The other end of the bench's bus. */
struct live_peer {
    int socket;
    uint16_t plant_port;
    const char *override; /* for --set */
};
struct live_peer live_peer_open(void);
void live_peer_send(const struct live_peer *peer, uint32_t id, uint16_t value);

/* Runs in the scratch folder, on control.sock, and writes summary.json; standard error goes to `error_path`.
 * Returns once the plant ticks. It does not outlive the test. */
pid_t live_start(const char *error_path, const char *const *words);
#define LIVE_START(...) live_start(scratch_path("said"), (const char *const[]){__VA_ARGS__, nullptr})

/* The exit status. */
int live_wait(pid_t plant);
json_t *live_summary(void);

/* The reply to one request, which is JSON with single quotes. nullptr if it was refused. */
json_t *live_ask(const char *request);
double live_value(const char *name);
void live_await_state(const char *state);

/* A member by its dotted path; a number in it picks a list's item. */
json_t *json_at(const json_t *json, const char *path);

/* For this process and its children: no SCHED_FIFO and no locked memory. */
void live_drop_rights(void);
