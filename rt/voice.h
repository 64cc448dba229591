/* Lines for standard error from threads that must not wait for it, as when it is a full pipe or a stopped
 * terminal. A thread of its own does the writing. */
#pragma once

#include <pthread.h>

struct voice {
    int queue[2];
    pthread_t thread;
};

/* Returns 0 or an error number. */
int voice_open(struct voice *voice, int avoid_cpu);

/* Any ordinary thread. Adds the line's end. Drops the line if some hundred are already waiting. */
[[gnu::format(printf, 2, 3)]] void voice_say(struct voice *voice, const char *format, ...);

/* Gives the waiting lines a second to leave. False if they didn't: a write to standard error would hang. */
bool voice_close(struct voice *voice);
