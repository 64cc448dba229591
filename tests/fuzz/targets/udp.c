/* A cannelloni datagram. Each frame must survive being written and read again, and the plant's receivers. */
#include "io/can/transport/cannelloni.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

static void write_and_read(const struct canfd_frame *frame)
{
    struct cannelloni_writer writer = {};
    struct cannelloni_reader reader;
    struct canfd_frame again;
    FUZZ_REQUIRE(frame->len <= (frame->flags & CANFD_FDF ? CANFD_MAX_DLEN : CAN_MAX_DLEN));
    FUZZ_REQUIRE(cannelloni_append(&writer, frame));
    FUZZ_REQUIRE(cannelloni_begin(&reader, writer.bytes, cannelloni_finish(&writer)) &&
                 cannelloni_read(&reader, &again));
    FUZZ_REQUIRE(again.can_id == frame->can_id && again.len == frame->len && again.flags == frame->flags &&
                 memcmp(again.data, frame->data, frame->len) == 0);
}

static void require_sound_inputs(const struct run *run)
{
    for (size_t i = 0; i < run->signals.count; i++) {
        const struct signal *signal = run->signals.signals[i];
        FUZZ_REQUIRE(!(signal->flags & SIGNAL_INPUT) || isfinite(*signal->value));
    }
}

FUZZ_TARGET(udp)
{
    /* Without the NUL, so that a read one byte too far is seen. */
    const uint8_t *datagram = memcpy(arena_alloc(&load->arena, size, 1), bytes, size);
    struct cannelloni_reader reader;
    if (!cannelloni_begin(&reader, datagram, size))
        return problem_set(&load->problem, "malformed header");
    struct run *run = fuzz_bench(load);
    const struct offline offline = offline_new(run);
    for (struct canfd_frame frame; reader.frames_left;) {
        if (!cannelloni_read(&reader, &frame))
            return problem_set(&load->problem, "malformed frame");
        write_and_read(&frame);
        sim_bus_inject(offline.buses[0], run->progress->tick * run->step_ns, &frame);
        offline_run(&offline, run->progress->tick);
    }
    require_sound_inputs(run);
    return true;
}
