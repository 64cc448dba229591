#include "io/log/writing/spool.h"

#include <errno.h>
#include <liburing.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* Explicit where the file has positions: after a short write, io_uring doesn't keep the file's own. */
static off_t write_position(const struct spool *spool, size_t done_bytes)
{
    return spool->seekable ? (off_t)(spool->flushed_bytes - spool->in_flight_bytes + done_bytes) : -1;
}

static void start_uring(struct spool *spool)
{
    const int result = io_uring_queue_init(2, spool->uring, 0);
    spool->uring_error = result < 0 ? -result : 0;
    cpu_set_t cpus;
    if (result == 0 && sched_getaffinity(0, sizeof cpus, &cpus) == 0)
        io_uring_register_iowq_aff(spool->uring, sizeof cpus, &cpus);
}

void spool_open(struct spool *spool, int fd)
{
    *spool = (struct spool){
        .fd = fd, .memory = malloc(2 * SPOOL_BUFFER_BYTES), .uring = malloc(sizeof *spool->uring)};
    if (!spool->memory || !spool->uring)
        abort();
    spool->next = spool->filling = spool->memory;
    spool->end = spool->next + SPOOL_BUFFER_BYTES;
    spool->seekable = lseek(fd, 0, SEEK_CUR) == 0;
    start_uring(spool);
}

static void give_up_uring(struct spool *spool, int error)
{
    io_uring_queue_exit(spool->uring);
    spool->uring_error = error;
}

/* Bytes written by the submitted request. */
static size_t reap(struct spool *spool)
{
    struct io_uring_cqe *completion;
    int result;
    while ((result = io_uring_wait_cqe(spool->uring, &completion)) == -EINTR) {
    }
    if (result < 0) {
        spool->error = -result;
        return 0;
    }
    result = completion->res;
    io_uring_cqe_seen(spool->uring, completion);
    return result > 0 ? (size_t)result : 0;
}

/* A plain write takes whatever io_uring did not, and so also finds the cause of a failure. */
static void finish_write(struct spool *spool)
{
    size_t done = spool->in_flight_bytes && !spool->uring_error ? reap(spool) : 0;
    while (done < spool->in_flight_bytes && !spool->error) {
        const struct iovec rest = {(char *)spool->in_flight + done, spool->in_flight_bytes - done};
        const ssize_t count = pwritev2(spool->fd, &rest, 1, write_position(spool, done), 0);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            spool->error = errno;
    }
    spool->in_flight_bytes = 0;
}

static void submit(struct spool *spool)
{
    struct io_uring_sqe *request = io_uring_get_sqe(spool->uring);
    io_uring_prep_write(request, spool->fd, spool->in_flight, (unsigned)spool->in_flight_bytes,
                        (uint64_t)write_position(spool, 0));
    io_uring_sqe_set_flags(request, IOSQE_ASYNC);
    const int result = io_uring_submit(spool->uring);
    if (result != 1)
        give_up_uring(spool, result < 0 ? -result : EAGAIN);
}

void spool_flush(struct spool *spool)
{
    finish_write(spool);
    const size_t size = (size_t)(spool->next - spool->filling);
    if (size && !spool->error) {
        spool->in_flight = spool->filling;
        spool->in_flight_bytes = size;
        spool->flushed_bytes += size;
        spool->filling = spool->memory + (spool->filling == spool->memory ? SPOOL_BUFFER_BYTES : 0);
        if (!spool->uring_error)
            submit(spool);
        if (spool->uring_error)
            finish_write(spool);
    }
    spool->next = spool->filling;
    spool->end = spool->next + SPOOL_BUFFER_BYTES;
}

void spool_write(struct spool *spool, const void *bytes, size_t size)
{
    for (const char *from = bytes; size;) {
        char *to = spool_room(spool, 1);
        const size_t part = size < (size_t)(spool->end - to) ? size : (size_t)(spool->end - to);
        spool->next = mempcpy(to, from, part);
        from += part;
        size -= part;
    }
}

void spool_text(struct spool *spool, const char *text)
{
    spool_write(spool, text, strlen(text));
}

void spool_drain(struct spool *spool)
{
    spool_flush(spool);
    finish_write(spool);
}

void spool_patch(struct spool *spool, uint64_t position, const void *bytes, size_t size)
{
    spool_drain(spool);
    errno = EIO;
    if (!spool->error && pwrite(spool->fd, bytes, size, (off_t)position) != (ssize_t)size)
        spool->error = errno;
}

void spool_close(struct spool *spool)
{
    spool_drain(spool);
    if (!spool->uring_error)
        io_uring_queue_exit(spool->uring);
    free(spool->uring);
    free(spool->memory);
    spool->uring = nullptr;
    spool->memory = spool->filling = spool->next = spool->end = nullptr;
}
