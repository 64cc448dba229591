/* The requests that only read: each takes a copy in the tick's thread, and words it on the caller's. */
#pragma once

#include "io/live/session.h"

/* Each returns the reply's members, or nullptr with a problem. */
json_t *control_read_status(struct session *session, struct changes *changes, struct problem *problem);
json_t *control_read_values(struct session *session, struct changes *changes, const json_t *names,
                            struct problem *problem);
