#include "tests/support/can_rig.h"

#include "io/can/candump.h"
#include "tests/support/support.h"

#include <string.h>

constexpr int TICK_NS = 1000000;

static struct can_rig rigs[48];
static size_t rig_count;

static void keep_sent(void *context, const struct timed_frame *frame)
{
    struct can_rig *rig = context;
    if (frame->sent && rig->sent_count < RIG_MOST_FRAMES)
        rig->sent[rig->sent_count++] = *frame;
}

static struct can_rig *try_section(const char *dbc, const char *section)
{
    static const struct signal stand_ins[] = {
        {.name = "input.steering_angle",
         .unit = "rad",
         .flags = SIGNAL_INPUT | SIGNAL_HOLDS,
         .min = -20,
         .max = 20},
        {.name = "input.torque", .unit = "N*m", .flags = SIGNAL_INPUT, .max = 5000},
        {.name = "input.pedal", .unit = "", .flags = SIGNAL_INPUT, .max = 1},
        {.name = "sensor.speed", .unit = "m/s"},
        {.name = "sensor.yaw_rate", .unit = "rad/s"},
    };
    ck_assert_uint_lt(rig_count, COUNT_OF(rigs));
    struct can_rig *rig = &rigs[rig_count++];
    rig->signals.arena = rig->state.arena = &rig->load.arena;
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        signal_add(&rig->signals, stand_ins[i])->value = STATE_NEW(&rig->state, double, 1);
    load_provide(&rig->load, "test.dbc", dbc, strlen(dbc));
    const struct node *can = node_parse(&rig->load, "bench.yaml", section, strlen(section));
    rig->network = can ? network_load(&rig->load, can, TICK_NS * 1e-9, &rig->signals, &rig->state) : nullptr;
    return rig;
}

static const char *section_of(const char *bus)
{
    const char *section = "car:\n  interface: vcan0\n  bitrate: 500 kbit/s\n  dbc: test.dbc\n";
    for (size_t length; *bus; bus += length + (bus[length] == '\n')) {
        length = strcspn(bus, "\n");
        section = formatted("%s  %.*s\n", section, (int)length, bus);
    }
    return section;
}

struct can_rig *can_rig_of_section(const char *dbc, const char *section)
{
    struct can_rig *rig = try_section(dbc, section);
    ck_assert_msg(rig->network, "%s", rig->load.problem.text);
    for (size_t i = 0; i < network_bus_count(rig->network); i++) {
        const struct link_config *config = network_link_config(rig->network, i);
        rig->buses[i] = sim_bus_new(config, &rig->load.arena);
        rig->links[i] = sim_bus_attach(rig->buses[i], config);
        network_attach(rig->network, i, rig->links[i]);
    }
    network_listen(rig->network, keep_sent, rig);
    return rig;
}

struct can_rig *can_rig_new(const char *dbc, const char *bus)
{
    return can_rig_of_section(dbc, section_of(bus));
}

const char *can_rig_refusal(const char *dbc, const char *bus)
{
    const struct can_rig *rig = try_section(dbc, section_of(bus));
    return rig->network ? "it loads" : rig->load.problem.text;
}

double *can_rig_signal(const struct can_rig *rig, const char *name)
{
    const struct signal *signal = signal_find(&rig->signals, name);
    ck_assert_msg(signal, "no signal %s", name);
    return signal->value;
}

void can_rig_run(struct can_rig *rig, int ticks)
{
    for (; ticks > 0; ticks--, rig->tick++) {
        network_receive(rig->network, rig->tick, rig->tick * TICK_NS);
        network_send(rig->network, rig->tick, rig->tick * TICK_NS);
    }
}

void can_rig_feed(struct can_rig *rig, const char *frame)
{
    struct candump log;
    struct candump_record record;
    ck_assert(candump_open(&rig->load, scratch_file("feed.log", formatted("(0) can0 %s\n", frame)), &log));
    ck_assert(candump_next(&log, &record));
    candump_close(&log);
    ck_assert(sim_bus_inject(rig->buses[0], rig->tick * TICK_NS, &record.frame));
    can_rig_run(rig, 1);
}

const char *can_rig_take(struct can_rig *rig, canid_t id)
{
    char *text = arena_alloc(&rig->load.arena, rig->sent_count + 1, 2 * CANFD_MAX_DLEN + 1), *end = text;
    for (const struct timed_frame *sent = rig->sent; sent < rig->sent + rig->sent_count; sent++) {
        if (sent->frame.can_id != id)
            continue;
        for (size_t i = 0; i < sent->frame.len; i++)
            end += sprintf(end, "%02X", sent->frame.data[i]);
        *end++ = ' ';
    }
    rig->sent_count = 0;
    return text;
}
