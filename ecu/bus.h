/* The ECU's end of the default bus: frames to readings, and commands to frames. */
#pragma once

#include "ecu/frames.h"
#include "io/can/network.h"

extern const char *const source_names[SOURCE_COUNT];

struct ecu_bus {
    struct network *network;
    const struct reception *receptions[SOURCE_COUNT];
    struct wire *inputs, *outputs;
};

/* `wiring` is nullptr for vcan0, or a mapping with `interface`, `bitrate` and perhaps `data_bitrate`. */
bool ecu_bus_load(struct load *load, const struct node *wiring, double step_s, double timeout_s,
                  struct ecu_bus *bus);

/* These are safe in a tick. A signal that says "Invalid" keeps its reading, and marks its message. */
void ecu_bus_read(const struct ecu_bus *bus, struct readings *readings, bool invalid[SOURCE_COUNT]);
void ecu_bus_write(const struct ecu_bus *bus, const struct commands *commands);
