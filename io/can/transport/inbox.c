#include "io/can/transport/inbox.h"

#include "rt/clock.h"

#include <errno.h>
#include <linux/sock_diag.h>
#include <string.h>
#include <unistd.h>

/* Holds a full bus through a stall of 100 ms. Linux cuts the request down to net.core.rmem_max. */
constexpr int RECEIVE_BUFFER_BYTES = 512 * 1024;

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * NS_PER_S + time.tv_nsec;
}

/* The kernel writes the lengths that it used over those on offer. */
static void offer_room(struct inbox *inbox, size_t index)
{
    struct msghdr *header = &inbox->headers[index].msg_hdr;
    header->msg_namelen = header->msg_name ? sizeof inbox->slots[index].sender : 0;
    header->msg_controllen = sizeof inbox->slots[index].stamp;
}

void inbox_init(struct inbox *inbox, size_t datagram_bytes, bool with_senders, struct arena *arena)
{
    char *bytes = arena_alloc(arena, INBOX_CAPACITY, datagram_bytes);
    inbox->socket = -1;
    for (size_t i = 0; i < INBOX_CAPACITY; i++) {
        struct inbox_slot *slot = &inbox->slots[i];
        slot->bytes = (struct iovec){bytes + i * datagram_bytes, datagram_bytes};
        inbox->headers[i].msg_hdr = (struct msghdr){
            .msg_name = with_senders ? &slot->sender : nullptr,
            .msg_iov = &slot->bytes,
            .msg_iovlen = 1,
            .msg_control = slot->stamp,
        };
        offer_room(inbox, i);
    }
}

bool inbox_open(struct inbox *inbox, int family, int type, int protocol)
{
    const int on = 1;
    inbox->drops = 0;
    inbox->socket = socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, protocol);
    /* qemu-user has no time stamps; a frame then arrives when it is read. */
    return inbox->socket >= 0 &&
           (setsockopt(inbox->socket, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on) == 0 ||
            errno == ENOPROTOOPT) &&
           setsockopt(inbox->socket, SOL_SOCKET, SO_RCVBUF, &RECEIVE_BUFFER_BYTES, sizeof(int)) == 0;
}

void inbox_close(struct inbox *inbox)
{
    if (inbox->socket >= 0)
        close(inbox->socket);
    inbox->socket = -1;
}

/* SO_RXQ_OVFL gives the same count, but only with a frame that comes after the drops, if one ever does. */
static uint32_t take_drops(struct inbox *inbox)
{
    uint32_t memory[SK_MEMINFO_VARS];
    socklen_t size = sizeof memory;
    if (getsockopt(inbox->socket, SOL_SOCKET, SO_MEMINFO, memory, &size) != 0)
        return 0;
    const uint32_t fresh = memory[SK_MEMINFO_DROPS] - inbox->drops;
    inbox->drops = memory[SK_MEMINFO_DROPS];
    return fresh;
}

void inbox_read(struct inbox *inbox, int64_t now_ns, size_t most, struct transport_report *report)
{
    for (size_t i = 0; i < inbox->count; i++)
        offer_room(inbox, i);
    struct timespec wall_clock;
    clock_gettime(CLOCK_REALTIME, &wall_clock);
    inbox->now_ns = now_ns;
    inbox->wall_clock_ns = nanoseconds(wall_clock);

    const size_t wanted = most < INBOX_CAPACITY ? most : INBOX_CAPACITY;
    const int count = recvmmsg(inbox->socket, inbox->headers, (unsigned)wanted, MSG_DONTWAIT, nullptr);
    inbox->count = count > 0 ? (size_t)count : 0;
    if (count < 0 && errno != EAGAIN && errno != EINTR && errno != ENOMEM)
        report->last_event = TRANSPORT_BROKEN;
    /* A buffer that overflowed holds more than one read takes, so a quiet tick need not ask. */
    if (inbox->count == wanted) {
        report->backlog = true;
        report->dropped = take_drops(inbox);
    }
}

int64_t inbox_arrival_ns(const struct inbox *inbox, size_t index)
{
    const struct cmsghdr *control = CMSG_FIRSTHDR(&inbox->headers[index].msg_hdr);
    if (!control || control->cmsg_type != SCM_TIMESTAMPNS)
        return inbox->now_ns;
    struct timespec stamp;
    memcpy(&stamp, CMSG_DATA(control), sizeof stamp);
    const int64_t age_ns = inbox->wall_clock_ns - nanoseconds(stamp);
    return age_ns > 0 ? inbox->now_ns - age_ns : inbox->now_ns;
}
