#include "io/can/transport/playback.h"

#include "io/can/transport/transport.h"

struct playback {
    struct transport transport;
    struct link *link;
    size_t bus;
    int64_t step_ns;
    const struct timed_frame *next;
    size_t left;
};

static size_t playback_receive(struct transport *transport, int64_t now_ns, struct timed_frame *frames,
                               size_t capacity, struct transport_report *)
{
    struct playback *playback = (struct playback *)transport;
    size_t count = 0;
    while (count < capacity && playback->left && playback->next->tick * playback->step_ns <= now_ns) {
        if (!playback->next->sent && playback->next->bus == playback->bus)
            frames[count++] = *playback->next;
        playback->next++;
        playback->left--;
    }
    return count;
}

static enum link_send_result playback_send(struct transport *, int64_t, const struct canfd_frame *)
{
    return LINK_ACCEPTED;
}

struct playback *playback_new(const struct link_config *config, size_t bus, int64_t step_ns,
                              struct arena *arena)
{
    static const struct transport_ops ops = {.receive = playback_receive, .send = playback_send};
    struct link_config without_conflicts = *config;
    without_conflicts.sent_id_count = 0;
    struct playback *playback = ARENA_NEW(arena, struct playback, 1);
    *playback = (struct playback){.transport.ops = &ops, .bus = bus, .step_ns = step_ns};
    playback->link = link_new(&without_conflicts, &playback->transport, arena);
    return playback;
}

struct link *playback_link(const struct playback *playback)
{
    return playback->link;
}

void playback_feed(struct playback *playback, const struct timed_frame *frames, size_t count)
{
    playback->next = frames;
    playback->left = count;
}
