/* Serves JSON lines to many clients on one ordinary thread. It knows no commands. A client that is slow,
 * silent or sends nonsense holds up nobody else: each has one request in hand at most, and nothing here
 * blocks. */
#pragma once

#include "plant/base/problem.h"

#include <jansson.h>

enum { CONTROL_MAX_CLIENTS = 32, CONTROL_MAX_REQUEST_BYTES = 4 << 20 };

struct control_handler {
    /* Returns the reply, or nullptr to give it later through `settle`. Only one may be owed at a time. */
    json_t *(*answer)(void *context, json_t *request);
    /* Called before each request and every 10 ms or so, with `last` before the server ends. Returns the
     * reply that is owed once it is ready; else nullptr. */
    json_t *(*settle)(void *context, bool last);
    void *context;
};

/* Until `ended_fd` is readable. */
void control_serve(int listening_fd, int ended_fd, const struct control_handler *handler);

/* The object on one line; nullptr with a problem. */
json_t *control_parse_request(const char *line, size_t size, struct problem *problem);

/* A reply that refuses a request. */
json_t *control_refusal(const char *text);
