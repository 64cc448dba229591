#include "tests/support/wire.h"

#include <arpa/inet.h>
#include <check.h>
#include <string.h>

struct canfd_frame numbered_frame(canid_t id, uint32_t value)
{
    struct canfd_frame frame = {.can_id = id, .len = 8};
    memcpy(frame.data, &value, sizeof value);
    return frame;
}

uint32_t frame_number(const struct canfd_frame *frame)
{
    uint32_t value;
    memcpy(&value, frame->data, sizeof value);
    return value;
}

int loopback_socket(const char *address, uint16_t *port)
{
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr.s_addr = inet_addr(address)};
    socklen_t size = sizeof local;
    const struct timeval patience = {.tv_sec = 2};
    const int peer = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert(peer >= 0 && bind(peer, (struct sockaddr *)&local, size) == 0 &&
              getsockname(peer, (struct sockaddr *)&local, &size) == 0 &&
              setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0);
    *port = ntohs(local.sin_port);
    return peer;
}

void loopback_send(int socket, uint16_t port, const void *bytes, size_t size)
{
    const struct sockaddr_in to = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (sendto(socket, bytes, size, 0, (const struct sockaddr *)&to, sizeof to) != (ssize_t)size)
        ck_abort_msg("cannot send to port %d", port);
}
