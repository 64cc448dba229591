/* The half of a link that may block: opening, reopening, and telling the user what has changed. */
#include "io/can/transport/link_internal.h"
#include "io/can/transport/socketcan.h"
#include "io/can/transport/udp.h"
#include "rt/clock.h"

#include <string.h>

static bool name_bus(const struct link_config *config, struct problem *problem)
{
    return problem_prefix(problem, "bus \"%s\": ", config->bus_name);
}

static const char *interface_of(const struct link *link)
{
    return link->transport->ops->open ? link->config.interface : "the simulated bus";
}

bool link_config_check(const struct link_config *config, struct problem *problem)
{
    return udp_is_meant(config->interface) ? udp_check(config->interface, problem)
                                           : socketcan_check(config->interface, problem);
}

struct link *link_open(const struct link_config *config, struct arena *arena, struct problem *problem)
{
    if (!link_config_check(config, problem)) {
        name_bus(config, problem);
        return nullptr;
    }
    const bool udp = udp_is_meant(config->interface);
    struct transport *transport = udp ? udp_new(config, arena) : socketcan_new(config, arena);
    const enum link_state state = transport->ops->open(transport, problem);
    if (link_is_broken(state) && !config->may_start_down) {
        name_bus(config, problem);
        return nullptr;
    }
    struct link *link = link_new(config, transport, arena);
    link->state = state;
    link->opened_ns = monotonic_ns();
    return link;
}

static void tell_conflict(const struct link *link, struct problem *news)
{
    const canid_t id = link->conflict_id;
    problem_set(
        news,
        "another node on %s sends id 0x%0*X, which is one of ours; if this is a real car, disconnect at "
        "once; otherwise stop that node, or take the message out of what is sent",
        interface_of(link), id & CAN_EFF_FLAG ? 8 : 3, id & CAN_EFF_MASK);
}

bool link_await_clear(struct link *link, struct problem *problem)
{
    int64_t until_ns = link->opened_ns + LINK_LISTEN_NS;
    const int64_t latest_ns = monotonic_ns() + 2 * LINK_LISTEN_NS;
    bool heard_all = false;
    while (!heard_all && link->state == LINK_LISTENING && !link->conflict) {
        const int64_t now_ns = monotonic_ns();
        const uint64_t dropped = link->receive_dropped;
        struct timed_frame frames[64];
        const size_t count = link_receive(link, 0, frames, COUNT_OF(frames));
        if (link->receive_dropped != dropped) /* one of our ids may have been among them */
            until_ns = now_ns + LINK_LISTEN_NS;
        heard_all = !count && now_ns >= until_ns;
        if (now_ns >= latest_ns) /* a flood: the ticks go on listening */
            break;
        if (!count && !heard_all)
            sleep_until_ns(now_ns + 2 * NS_PER_MS);
    }
    if (link->conflict) {
        tell_conflict(link, problem);
        return name_bus(&link->config, problem);
    }
    link->received = link->receive_dropped = link->error_frames = link->breaks = link->bus_offs = 0;
    if (heard_all && link->state == LINK_LISTENING)
        link->state = LINK_UP;
    return true;
}

static void tell_silence(const struct link *link, struct problem *news)
{
    const struct transport_ops *ops = link->transport->ops;
    problem_set(news, "%s is silent: ", interface_of(link));
    if (ops->explain_silence && ops->explain_silence(link->transport, news))
        return;
    if (link->queue_blocked)
        problem_append(news,
                       "its transmit queue is full and takes no frame; older frames are waiting for an ACK, "
                       "or another program keeps it full; power the ECU, or set the interface down and up");
    else
        problem_append(news, "no ACK for our frames; check that the ECU is powered, and the wiring, the "
                             "termination and the bit rate; sending resumes by itself");
}

static void tell(const struct link *link, enum link_state state, struct problem *news)
{
    const char *interface = interface_of(link);
    switch (state) {
    case LINK_UP:
        problem_set(news, "%s is up; sending has resumed", interface);
        break;
    case LINK_LISTENING:
        problem_set(news, "listening on %s for half a second before sending again", interface);
        break;
    case LINK_NO_ACK:
        tell_silence(link, news);
        break;
    case LINK_BUS_OFF:
        problem_set(
            news,
            "%s went bus-off after too many errors; check the bit rate, the termination and the wiring; "
            "unless restart-ms is set, then set the interface down and up",
            interface);
        break;
    case LINK_DOWN:
    case LINK_MISSING:
        *news = link->outage;
        break;
    case LINK_CONFLICT:
        tell_conflict(link, news);
        problem_append(news, "; we stay silent until a reset");
        break;
    }
}

/* True if it is still broken, for a new reason. */
static bool reopen(struct link *link)
{
    struct transport *transport = link->transport;
    struct problem outage = {};
    transport->ops->close(transport);
    const enum link_state state = transport->ops->open(transport, &outage);
    const bool new_reason = link_is_broken(state) && strcmp(outage.text, link->outage.text) != 0;
    link->outage = outage;
    link->state = state;
    return new_reason;
}

bool link_supervise(struct link *link, struct problem *news)
{
    const bool was_broken = link_is_broken(link->state);
    const bool new_reason = was_broken && reopen(link);
    enum link_state state = link_status(link).state;
    if (link_is_broken(state) && !link->outage.text[0]) /* it broke just now: the next call finds out why */
        return false;

    const uint64_t bus_offs = link->bus_offs;
    if (bus_offs != link->told_bus_offs) /* even if it is over already */
        state = LINK_BUS_OFF;
    link->told_bus_offs = bus_offs;
    if (state == link->told_state && !(new_reason && link_is_broken(state)))
        return false;
    const bool untold_outage = was_broken && state == LINK_LISTENING && !link_is_broken(link->told_state);
    link->told_state = state;
    tell(link, state, news);
    if (untold_outage)
        problem_prefix(news, "%s was down or gone for a moment; ", interface_of(link));
    name_bus(&link->config, news);
    return true;
}

void link_close(struct link *link)
{
    if (link && link->transport->ops->close)
        link->transport->ops->close(link->transport);
}
