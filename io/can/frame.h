/* A frame is the kernel's struct canfd_frame: CAN_EFF_FLAG and CAN_RTR_FLAG in can_id, CANFD_FDF in flags. */
#pragma once

#include <linux/can.h>
#include <stdint.h>

/* A frame on the run's time axis. */
struct timed_frame {
    int64_t time_ns; /* since the run's time 0: when it arrived, or when it was handed to the link */
    int64_t tick;    /* that consumed or sent it */
    uint8_t bus;     /* index in the run file's order */
    bool sent;       /* by us */
    struct canfd_frame frame;
};

typedef void frame_listener(void *context, const struct timed_frame *frame);

/* The arbitration field as it goes onto the wire: base id, RTR or SRR, IDE, the id's other 18 bits, RTR. */
static inline uint32_t arbitration_rank(canid_t id)
{
    const uint32_t remote = id & CAN_RTR_FLAG ? 1 : 0;
    if (!(id & CAN_EFF_FLAG))
        return (id & CAN_SFF_MASK) << 21 | remote << 20;
    return (id & CAN_EFF_MASK) >> 18 << 21 | 3U << 19 | (id & 0x3FFFF) << 1 | remote;
}

/* The shortest frame that holds this many bytes: CAN FD has only 12, 16, 20, 24, 32, 48 and 64 above 8. */
static inline uint8_t frame_padded_length(uint8_t bytes)
{
    const int multiple = bytes <= 8 ? 1 : bytes <= 24 ? 4 : 16;
    return (uint8_t)((bytes + multiple - 1) / multiple * multiple);
}
