#include "io/can/transport/socketcan.h"

#include "io/can/transport/inbox.h"

#include <errno.h>
#include <libsocketcan.h>
#include <linux/can/error.h>
#include <linux/can/raw.h>
#include <math.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct socketcan {
    struct transport transport;
    char name[IFNAMSIZ];
    double bitrate_bps, data_bitrate_bps;
    bool has_existed;
    struct inbox inbox;
};

bool socketcan_check(const char *interface, struct problem *problem)
{
    const size_t length = strlen(interface);
    return (length > 0 && length < IFNAMSIZ && !strpbrk(interface, ":/ \t\r\n")) ||
           problem_set(
               problem,
               "interface \"%s\" should name a SocketCAN interface, such as can0 or vcan0 (at most %d "
               "characters), or be udp:LOCAL_PORT:HOST:PORT",
               interface, IFNAMSIZ - 1);
}

static void take_error_frame(const struct canfd_frame *frame, struct transport_report *report)
{
    report->error_frames++;
    if (frame->can_id & CAN_ERR_BUSOFF) {
        report->went_bus_off = true;
        report->last_event = TRANSPORT_BUS_OFF;
    } else if (frame->can_id & CAN_ERR_RESTARTED) {
        report->last_event = TRANSPORT_RESTARTED;
    }
}

static size_t socketcan_receive(struct transport *transport, int64_t now_ns, struct timed_frame *frames,
                                size_t capacity, struct transport_report *report)
{
    struct inbox *inbox = &((struct socketcan *)transport)->inbox;
    size_t count = 0;
    inbox_read(inbox, now_ns, capacity, report);
    for (size_t i = 0; i < inbox->count; i++) {
        const struct canfd_frame *frame = inbox->slots[i].bytes.iov_base;
        if (frame->can_id & CAN_ERR_FLAG) {
            take_error_frame(frame, report);
        } else if (inbox->headers[i].msg_hdr.msg_flags &
                   MSG_CONFIRM) { /* this socket's, not just this host's */
            transport_confirm(report, frame);
        } else {
            const bool fd = inbox->headers[i].msg_len == CANFD_MTU;
            struct timed_frame *to = &frames[count++];
            to->time_ns = inbox_arrival_ns(inbox, i);
            to->frame = (struct canfd_frame){
                .can_id = frame->can_id, .len = frame->len, .flags = fd ? frame->flags | CANFD_FDF : 0};
            if (!(frame->can_id & CAN_RTR_FLAG))
                memcpy(to->frame.data, frame->data, frame->len);
        }
    }
    return count;
}

/* A write for each frame, since its counter may advance only if the kernel takes it. */
static enum link_send_result socketcan_send(struct transport *transport, int64_t,
                                            const struct canfd_frame *frame)
{
    const struct socketcan *can = (struct socketcan *)transport;
    if (send(can->inbox.socket, frame, frame->flags & CANFD_FDF ? CANFD_MTU : CAN_MTU, 0) >= 0)
        return LINK_ACCEPTED;
    return errno == ENETDOWN || errno == ENODEV || errno == ENXIO ? LINK_UNAVAILABLE : LINK_BUSY;
}

static bool ask(const struct socketcan *can, const char *name, unsigned long question, struct ifreq *answer)
{
    *answer = (struct ifreq){};
    snprintf(answer->ifr_name, sizeof answer->ifr_name, "%s", name);
    return ioctl(can->inbox.socket, question, answer) == 0;
}

static bool is_can(const struct socketcan *can, const char *name)
{
    struct ifreq answer;
    return ask(can, name, SIOCGIFHWADDR, &answer) && answer.ifr_hwaddr.sa_family == ARPHRD_CAN;
}

/* From the list, because asking for an unknown name makes the kernel run modprobe and wait for it. */
static int find_index(const struct socketcan *can)
{
    struct if_nameindex *all = if_nameindex();
    int index = 0;
    for (const struct if_nameindex *each = all; each && each->if_name; each++)
        if (strcmp(each->if_name, can->name) == 0 && is_can(can, can->name))
            index = (int)each->if_index;
    if (all)
        if_freenameindex(all);
    return index;
}

/* Virtual interfaces have no bit timing, and libsocketcan prints a complaint when asked for it. */
static bool has_controller(const struct socketcan *can)
{
    char path[64];
    snprintf(path, sizeof path, "/sys/class/net/%s/device", can->name);
    return access(path, F_OK) == 0;
}

static void list_interfaces(const struct socketcan *can, struct problem *problem)
{
    struct if_nameindex *all = if_nameindex();
    struct nearest_name nearest = {.wanted = can->name};
    size_t count = 0;
    problem_set(problem, "there is no CAN interface \"%s\"", can->name);
    for (const struct if_nameindex *each = all; each && each->if_name; each++) {
        if (!is_can(can, each->if_name))
            continue;
        problem_append(problem, "%s%s", count++ ? ", " : "; this host has ", each->if_name);
        nearest_name_offer(&nearest, each->if_name);
    }
    if (nearest.best)
        problem_suggest(problem, &nearest);
    else
        problem_append(
            problem,
            "; plug the adapter in, or make a virtual bus with `sudo ip link add vcan0 up type vcan`");
    if (all)
        if_freenameindex(all);
}

/* Ends a message with the commands that set the interface up as the run needs it. */
static bool advise_setup(const struct socketcan *can, bool is_up, struct problem *problem)
{
    problem_append(problem, "; run `");
    if (is_up)
        problem_append(problem, "sudo ip link set %s down && ", can->name);
    problem_append(problem, "sudo ip link set %s", can->name);
    if (!has_controller(can))
        return problem_append(problem, "%s up`", can->data_bitrate_bps > 0 ? " mtu 72" : "");
    problem_append(problem, " up type can bitrate %.0f", can->bitrate_bps);
    if (can->data_bitrate_bps > 0)
        problem_append(problem, " dbitrate %.0f fd on", can->data_bitrate_bps);
    return problem_append(problem, "`");
}

static bool check_settings(const struct socketcan *can, struct problem *problem)
{
    struct ifreq answer;
    if (!ask(can, can->name, SIOCGIFFLAGS, &answer) || !(answer.ifr_flags & IFF_UP)) {
        problem_set(problem, "%s is down", can->name);
        return advise_setup(can, false, problem);
    }
    if (can->data_bitrate_bps > 0 && ask(can, can->name, SIOCGIFMTU, &answer) &&
        answer.ifr_mtu < (int)CANFD_MTU) {
        problem_set(problem, "the bus has a data_bitrate and so is CAN FD, but %s is classic CAN (MTU %d)",
                    can->name, answer.ifr_mtu);
        advise_setup(can, true, problem);
        return problem_append(problem, " if the adapter can do FD, or remove data_bitrate");
    }
    /* A controller's clock seldom divides exactly; a bus tolerates about 1 %. */
    struct can_bittiming timing = {};
    if (has_controller(can) && can_get_bittiming(can->name, &timing) == 0 && timing.bitrate &&
        fabs(timing.bitrate - can->bitrate_bps) > 0.01 * can->bitrate_bps) {
        problem_set(problem, "%s runs at %g kbit/s, but the bus's bitrate is %g kbit/s", can->name,
                    timing.bitrate / 1e3, can->bitrate_bps / 1e3);
        advise_setup(can, true, problem);
        return problem_append(problem, ", or change bitrate");
    }
    return true;
}

static bool bind_to(const struct socketcan *can, int index)
{
    const int on = 1, socket = can->inbox.socket;
    const can_err_mask_t errors = CAN_ERR_MASK;
    const struct sockaddr_can address = {.can_family = AF_CAN, .can_ifindex = index};
    /* FD frames are read on a classic bus too: they could carry one of our ids. */
    return setsockopt(socket, SOL_CAN_RAW, CAN_RAW_FD_FRAMES, &on, sizeof on) == 0 &&
           setsockopt(socket, SOL_CAN_RAW, CAN_RAW_RECV_OWN_MSGS, &on, sizeof on) == 0 &&
           setsockopt(socket, SOL_CAN_RAW, CAN_RAW_ERR_FILTER, &errors, sizeof errors) == 0 &&
           bind(socket, (const struct sockaddr *)&address, sizeof address) == 0;
}

static enum link_state attach(struct socketcan *can, struct problem *problem)
{
    if (!inbox_open(&can->inbox, PF_CAN, SOCK_RAW, CAN_RAW)) {
        problem_set(
            problem,
            "cannot use SocketCAN for \"%s\": %m; load it with `sudo modprobe can_raw`, or, on a host "
            "without CAN, use an interface such as udp:20000:127.0.0.1:20001",
            can->name);
        return LINK_MISSING;
    }
    const int index = find_index(can);
    if (!index) { /* 0 would bind to every bus */
        if (can->has_existed)
            problem_set(problem, "%s is gone; plug the adapter back in, and sending resumes by itself",
                        can->name);
        else
            list_interfaces(can, problem);
        return LINK_MISSING;
    }
    can->has_existed = true;
    if (!check_settings(can, problem))
        return LINK_DOWN;
    if (!bind_to(can, index)) {
        problem_set(problem, "cannot bind to %s: %m; see `ip -details link show %s`", can->name, can->name);
        return LINK_DOWN;
    }
    return LINK_LISTENING;
}

static void socketcan_close(struct transport *transport)
{
    inbox_close(&((struct socketcan *)transport)->inbox);
}

static enum link_state socketcan_open(struct transport *transport, struct problem *problem)
{
    const enum link_state state = attach((struct socketcan *)transport, problem);
    if (state != LINK_LISTENING)
        socketcan_close(transport);
    return state;
}

static bool explain_silence(const struct transport *transport, struct problem *news)
{
    const struct socketcan *can = (const struct socketcan *)transport;
    struct can_ctrlmode mode = {};
    int state = CAN_STATE_ERROR_ACTIVE;
    if (!has_controller(can))
        return false;
    if (can_get_ctrlmode(can->name, &mode) == 0 && mode.flags & CAN_CTRLMODE_LISTENONLY) {
        problem_append(
            news,
            "its controller is listen-only; run `sudo ip link set %s down && sudo ip link set %s up type "
            "can listen-only off`",
            can->name, can->name);
        return true;
    }
    if (can_get_state(can->name, &state) != 0 || state != CAN_STATE_BUS_OFF)
        return false;
    problem_append(news, "its controller is bus-off; check the bit rate, the termination and the wiring");
    advise_setup(can, true, news);
    return true;
}

struct transport *socketcan_new(const struct link_config *config, struct arena *arena)
{
    static const struct transport_ops ops = {
        .receive = socketcan_receive,
        .send = socketcan_send,
        .open = socketcan_open,
        .close = socketcan_close,
        .explain_silence = explain_silence,
        .confirms = true,
    };
    struct socketcan *can = ARENA_NEW(arena, struct socketcan, 1);
    can->transport.ops = &ops;
    snprintf(can->name, sizeof can->name, "%s", config->interface);
    can->bitrate_bps = config->bitrate_bps;
    can->data_bitrate_bps = config->data_bitrate_bps;
    inbox_init(&can->inbox, CANFD_MTU, false, arena);
    return &can->transport;
}
