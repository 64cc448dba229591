/* Reads a socket's waiting datagrams with one system call, each with its time of arrival. */
#pragma once

#include "io/can/transport/transport.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <time.h>

enum { INBOX_CAPACITY = 64 };

struct inbox {
    int socket;                    /* -1 while closed */
    size_t count;                  /* of the last read */
    uint32_t drops;                /* the kernel's running count */
    int64_t now_ns, wall_clock_ns; /* one instant, on the run's axis and on that of the stamps */
    struct mmsghdr headers[INBOX_CAPACITY];
    struct inbox_slot {
        struct iovec bytes;
        struct sockaddr_in sender;
        alignas(struct cmsghdr) char stamp[CMSG_SPACE(sizeof(struct timespec))];
    } slots[INBOX_CAPACITY];
};

void inbox_init(struct inbox *inbox, size_t datagram_bytes, bool with_senders, struct arena *arena);

/* Makes the non-blocking socket, still unbound. False with errno set. */
bool inbox_open(struct inbox *inbox, int family, int type, int protocol);
void inbox_close(struct inbox *inbox);

/* Never blocks. Sets `count`, and reports drops, a backlog and a socket that has failed. */
void inbox_read(struct inbox *inbox, int64_t now_ns, size_t most, struct transport_report *report);

/* On the run's time axis, and no later than the read's `now_ns`. */
int64_t inbox_arrival_ns(const struct inbox *inbox, size_t index);
