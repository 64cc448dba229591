#include "io/can/transport/udp.h"

#include "io/can/transport/cannelloni.h"
#include "io/can/transport/inbox.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DATAGRAM_BYTES = 2048, MIRROR_HOST = 0x7F7F7F7F };

struct endpoints {
    uint16_t local_port, peer_port;
    char host[256];
};

struct udp {
    struct transport transport;
    struct endpoints endpoints;
    struct sockaddr_in peer;
    size_t next_datagram; /* in the inbox; those from here on are unread */
    struct cannelloni_reader reader;
    int64_t arrival_ns; /* of the reader's datagram */
    struct cannelloni_writer writer;
    struct inbox inbox;
    int mirror; /* a socket on loopback that hears only itself; -1 if there is none */
    struct sockaddr_in mirror_address;
};

bool udp_is_meant(const char *interface)
{
    return strncasecmp(interface, "udp:", 4) == 0;
}

static bool parse_port(const char *digits, uint16_t *port)
{
    const unsigned long number = strtoul(digits, nullptr, 10);
    *port = (uint16_t)number;
    return number >= 1 && number <= UINT16_MAX;
}

static bool parse(const char *interface, struct endpoints *endpoints)
{
    char local_port[8], peer_port[8];
    int end = 0;
    const char *fields = interface + strlen("udp:");
    return sscanf(fields, "%7[0-9]:%255[^: ]:%7[0-9]%n", local_port, endpoints->host, peer_port, &end) == 3 &&
           !fields[end] && parse_port(local_port, &endpoints->local_port) &&
           parse_port(peer_port, &endpoints->peer_port);
}

bool udp_check(const char *interface, struct problem *problem)
{
    struct endpoints endpoints;
    return parse(interface, &endpoints) ||
           problem_set(
               problem,
               "interface \"%s\" should be udp:LOCAL_PORT:HOST:PORT with ports from 1 to 65535, such as "
               "udp:20000:127.0.0.1:20001",
               interface);
}

/* False when the inbox has no more. */
static bool begin_datagram(struct udp *udp, struct transport_report *report)
{
    const struct inbox *inbox = &udp->inbox;
    if (udp->next_datagram >= inbox->count)
        return false;
    const size_t i = udp->next_datagram++;
    udp->arrival_ns = inbox_arrival_ns(inbox, i);
    if (inbox->slots[i].sender.sin_addr.s_addr != udp->peer.sin_addr.s_addr ||
        !cannelloni_begin(&udp->reader, inbox->slots[i].bytes.iov_base, inbox->headers[i].msg_len))
        report->error_frames++;
    return true;
}

/* Error frames take no room in `frames`, but count against the tick's share of work. */
static size_t unpack(struct udp *udp, struct timed_frame *frames, size_t capacity,
                     struct transport_report *report)
{
    size_t count = 0;
    for (size_t work = 0; work < capacity; work++) {
        while (!udp->reader.frames_left)
            if (!begin_datagram(udp, report))
                return count;
        if (!cannelloni_read(&udp->reader, &frames[count].frame) || frames[count].frame.can_id & CAN_ERR_FLAG)
            report->error_frames++;
        else
            frames[count++].time_ns = udp->arrival_ns;
    }
    report->backlog = true;
    return count;
}

static size_t udp_receive(struct transport *transport, int64_t now_ns, struct timed_frame *frames,
                          size_t capacity, struct transport_report *report)
{
    struct udp *udp = (struct udp *)transport;
    const size_t left_over = unpack(udp, frames, capacity, report);
    if (report->backlog)
        return left_over;
    inbox_read(&udp->inbox, now_ns, INBOX_CAPACITY, report);
    udp->next_datagram = 0;
    return left_over + unpack(udp, frames + left_over, capacity - left_over, report);
}

static enum link_send_result udp_send(struct transport *transport, int64_t, const struct canfd_frame *frame)
{
    return cannelloni_append(&((struct udp *)transport)->writer, frame) ? LINK_ACCEPTED : LINK_BUSY;
}

static enum link_send_result udp_flush(struct transport *transport)
{
    struct udp *udp = (struct udp *)transport;
    const size_t size = cannelloni_finish(&udp->writer);
    if (sendto(udp->inbox.socket, udp->writer.bytes, size, 0, (struct sockaddr *)&udp->peer,
               sizeof udp->peer) >= 0)
        return LINK_ACCEPTED;
    return errno == EAGAIN || errno == ENOBUFS || errno == ENOMEM ? LINK_BUSY : LINK_UNAVAILABLE;
}

/* After a sleep, cache misses in the kernel's UDP code are most of a tick. One byte through the mirror takes
 * them in advance. */
static void udp_warm_up(struct transport *transport)
{
    struct udp *udp = (struct udp *)transport;
    char byte = 0;
    struct mmsghdr message = {.msg_hdr = {.msg_iov = &(struct iovec){&byte, 1}, .msg_iovlen = 1}};
    if (udp->mirror < 0)
        return;
    sendto(udp->mirror, &byte, 1, 0, (struct sockaddr *)&udp->mirror_address, sizeof udp->mirror_address);
    recvmmsg(udp->mirror, &message, 1, MSG_DONTWAIT, nullptr);
    recvmmsg(udp->inbox.socket, &message, 1, MSG_DONTWAIT | MSG_PEEK, nullptr);
}

static void close_mirror(struct udp *udp)
{
    if (udp->mirror >= 0)
        close(udp->mirror);
    udp->mirror = -1;
}

/* It has the link's own port number, so it takes none that a peer may want. The link works without it. */
static void open_mirror(struct udp *udp)
{
    udp->mirror_address = (struct sockaddr_in){.sin_family = AF_INET,
                                               .sin_port = htons(udp->endpoints.local_port),
                                               .sin_addr = {htonl(MIRROR_HOST)}};
    const struct sockaddr *address = (const struct sockaddr *)&udp->mirror_address;
    udp->mirror = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (udp->mirror >= 0 && (bind(udp->mirror, address, sizeof udp->mirror_address) != 0 ||
                             connect(udp->mirror, address, sizeof udp->mirror_address) != 0))
        close_mirror(udp);
}

static bool resolve_peer(struct udp *udp, struct problem *problem)
{
    const struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    struct addrinfo *found;
    const int error = getaddrinfo(udp->endpoints.host, nullptr, &wanted, &found);
    if (error)
        return problem_set(problem, "cannot find host \"%s\": %s; give its IPv4 address", udp->endpoints.host,
                           gai_strerror(error));
    memcpy(&udp->peer, found->ai_addr, sizeof udp->peer);
    freeaddrinfo(found);
    udp->peer.sin_port = htons(udp->endpoints.peer_port);
    return udp->peer.sin_addr.s_addr != htonl(INADDR_ANY) ||
           problem_set(problem, "%s names no peer; give the peer's own address, such as 127.0.0.1",
                       udp->endpoints.host);
}

/* The one local address that leads to the peer: loopback for a peer on loopback. Connecting sends nothing. */
static bool find_local_address(const struct udp *udp, struct sockaddr_in *local, struct problem *problem)
{
    socklen_t size = sizeof *local;
    const int scout = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool found = scout >= 0 &&
                       connect(scout, (const struct sockaddr *)&udp->peer, sizeof udp->peer) == 0 &&
                       getsockname(scout, (struct sockaddr *)local, &size) == 0;
    if (!found)
        problem_set(problem, "cannot reach %s: %m; check the address and the network", udp->endpoints.host);
    if (scout >= 0)
        close(scout);
    local->sin_port = htons(udp->endpoints.local_port);
    return found;
}

static bool bind_to(struct udp *udp, const struct sockaddr_in *local, struct problem *problem)
{
    const unsigned port = udp->endpoints.local_port;
    if (local->sin_addr.s_addr == udp->peer.sin_addr.s_addr && local->sin_port == udp->peer.sin_port)
        return problem_set(problem, "UDP port %u would send to itself; give the two ends different ports",
                           port);
    if (inbox_open(&udp->inbox, AF_INET, SOCK_DGRAM, 0) &&
        bind(udp->inbox.socket, (const struct sockaddr *)local, sizeof *local) == 0)
        return true;
    problem_set(problem, "cannot listen on UDP port %u: %m; %s", port,
                errno == EADDRINUSE ? "stop the program that holds it, or choose another port"
                                    : "choose a port above 1023");
    inbox_close(&udp->inbox);
    return false;
}

static enum link_state udp_open(struct transport *transport, struct problem *problem)
{
    struct udp *udp = (struct udp *)transport;
    struct sockaddr_in local = {};
    udp->reader.frames_left = 0;
    udp->next_datagram = INBOX_CAPACITY;
    const bool open = resolve_peer(udp, problem) && find_local_address(udp, &local, problem) &&
                      bind_to(udp, &local, problem);
    if (open)
        open_mirror(udp);
    return open ? LINK_LISTENING : LINK_DOWN;
}

static void udp_close(struct transport *transport)
{
    struct udp *udp = (struct udp *)transport;
    inbox_close(&udp->inbox);
    close_mirror(udp);
}

struct transport *udp_new(const struct link_config *config, struct arena *arena)
{
    static const struct transport_ops ops = {.receive = udp_receive,
                                             .send = udp_send,
                                             .flush = udp_flush,
                                             .warm_up = udp_warm_up,
                                             .open = udp_open,
                                             .close = udp_close};
    struct udp *udp = ARENA_NEW(arena, struct udp, 1);
    udp->transport.ops = &ops;
    udp->mirror = -1;
    parse(config->interface, &udp->endpoints);
    inbox_init(&udp->inbox, DATAGRAM_BYTES, true, arena);
    return &udp->transport;
}
