#include "rt/voice.h"

#include "rt/clock.h"
#include "rt/thread.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CLOSING_PATIENCE_MS = 1000 };

static void *speak(void *argument)
{
    const int queue = (int)(intptr_t)argument;
    char line[PIPE_BUF];
    for (ssize_t size; (size = read(queue, line, sizeof line)) > 0;)
        if (write(STDERR_FILENO, line, (size_t)size) < 0)
            continue; /* nobody listens, and the queue must still empty */
    close(queue);
    return nullptr;
}

int voice_open(struct voice *voice, int avoid_cpu)
{
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, voice->queue) != 0)
        return errno;
    const struct rt_thread_config thread = {.name = "voice", .cpu = RT_CPU_ANY, .avoid_cpu = avoid_cpu};
    /* By value, since a blocked thread outlives the voice. */
    void *queue = (void *)(intptr_t)voice->queue[0]; // NOLINT(performance-no-int-to-ptr)
    const int error = rt_thread_start(&voice->thread, &thread, speak, queue);
    if (error) {
        close(voice->queue[0]);
        close(voice->queue[1]);
    }
    return error;
}

void voice_say(struct voice *voice, const char *format, ...)
{
    char line[PIPE_BUF];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const size_t length = strlen(line);
    line[length] = '\n';
    send(voice->queue[1], line, length + 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

bool voice_close(struct voice *voice)
{
    close(voice->queue[1]);
    /* Polled: a timed join counts on the wall clock, and TSan does not follow the monotonic one. */
    for (int waited_ms = 0; waited_ms < CLOSING_PATIENCE_MS; waited_ms++) {
        if (pthread_tryjoin_np(voice->thread, nullptr) == 0)
            return true;
        sleep_until_ns(monotonic_ns() + NS_PER_MS);
    }
    pthread_detach(voice->thread);
    return false;
}
