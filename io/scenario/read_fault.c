#include "io/scenario/reader.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *const kind_names[FAULT_KIND_COUNT + 1] = {
    [FAULT_NONE] = "none",
    [FAULT_STUCK] = "stuck",
    [FAULT_OFFSET] = "offset",
    [FAULT_GAIN] = "gain",
    [FAULT_DRIFT] = "drift",
    [FAULT_NOISE] = "noise",
    [FAULT_INVALID] = "invalid",
    [FAULT_DROP] = "drop",
    [FAULT_DELAY] = "delay",
    [FAULT_FREEZE] = "freeze",
    [FAULT_LENGTH] = "length",
    [FAULT_CHECKSUM] = "checksum",
    [FAULT_COUNTER_FROZEN] = "counter_frozen",
    [FAULT_COUNTER_JUMP] = "counter_jump",
};

static bool read_count(struct load *load, const struct node *node, int64_t min, int64_t max, double *amount)
{
    int64_t count = 0;
    if (!node_integer(load, node, min, max, &count))
        return false;
    *amount = node ? (double)count : *amount;
    return true;
}

static bool read_amount(struct load *load, const struct node *map, const char *unit, struct fault *fault)
{
    const struct node *node = node_get(map, "amount");
    const double most = 1e12;
    fault->amount = fault->kind == FAULT_COUNTER_JUMP ? 1 : NAN;
    switch (fault->kind) {
    case FAULT_STUCK:
        return node_quantity(load, node, unit, -most, most, &fault->amount);
    case FAULT_OFFSET:
    case FAULT_NOISE:
    case FAULT_GAIN:
    case FAULT_DRIFT:
        unit = fault->kind == FAULT_GAIN    ? ""
               : fault->kind == FAULT_DRIFT ? arena_printf(&load->arena, "%s/s", *unit ? unit : "1")
                                            : unit;
        return node_require(load, map, "amount") &&
               node_quantity(load, node, unit, fault->kind == FAULT_NOISE ? 0 : -most, most, &fault->amount);
    case FAULT_DELAY:
        return node_require(load, map, "amount") && node_quantity(load, node, "s", 0, most, &fault->amount);
    case FAULT_LENGTH:
        return node_require(load, map, "amount") && read_count(load, node, 0, CANFD_MAX_DLEN, &fault->amount);
    case FAULT_INVALID:
    case FAULT_COUNTER_JUMP:
        return read_count(load, node, fault->kind == FAULT_COUNTER_JUMP, INT64_C(1) << DBL_MANT_DIG,
                          &fault->amount);
    default:
        return !node || node_fail(load, node, "a fault of kind %s takes no amount", kind_names[fault->kind]);
    }
}

static bool place_on_plant(struct load *load, const struct node *map, const struct scenario_setting *setting,
                           const struct signal *signal, struct injection *injection)
{
    struct fault *fault = &injection->fault;
    injection->slot = signal_faults_slot(&setting->stage->faults, signal);
    if (!injection->slot)
        return node_fail(load, node_get(map, "target"),
                         "%s takes no fault; expected a sensor.*, a fault.*, or a can.BUS.MESSAGE that is "
                         "sent or one of its signals",
                         signal->name);
    if (fault->frames)
        return node_fail(load, node_get(map, "frames"), "only a CAN message or signal has frames; use `for`");
    if (fault->kind > (signal_is_actuator_fault(signal) ? FAULT_STUCK : FAULT_NOISE))
        return node_fail(load, node_get(map, "kind"), "%s does not suit %s; expected %s",
                         kind_names[fault->kind], signal->name,
                         signal_is_actuator_fault(signal) ? "no kind"
                                                          : "stuck, offset, gain, drift or noise");
    if (signal_is_actuator_fault(signal))
        fault->amount = 1;
    return true;
}

bool injection_read(struct load *load, const struct node *node, const struct scenario_setting *setting,
                    struct injection *injection)
{
    const char *target = "";
    int kind = FAULT_STUCK;
    struct fault *fault = &injection->fault;
    *injection = (struct injection){};
    if (!node_expect_keys(load, node, NAMES("target", "kind", "amount", "for", "frames")) ||
        !node_require(load, node, "target") || !node_text(load, node_get(node, "target"), &target))
        return false;
    const bool on_bus = strncmp(target, "can.", strlen("can.")) == 0;
    const struct signal *signal = signal_find(setting->signals, target);
    if (!signal && !on_bus) {
        signal_require(setting->signals, target, &load->problem);
        return node_blame(load, node_get(node, "target"));
    }
    if (!(signal && signal_is_actuator_fault(signal)) && !node_require(load, node, "kind"))
        return false;
    if (!node_choice(load, node_get(node, "kind"), kind_names, &kind) ||
        !read_ticks(load, node_get(node, "for"), setting->stage->step_s, &fault->ticks) ||
        !node_integer(load, node_get(node, "frames"), 1, INT32_MAX, &fault->frames))
        return false;
    if (node_get(node, "for") && fault->ticks == 0)
        return node_fail(load, node_get(node, "for"),
                         "expected at least one step; leave it out for a lasting fault");

    fault->kind = (enum fault_kind)kind;
    for (const char *letter = target; *letter; letter++)
        fault->seed = fault->seed * 131 + (unsigned char)*letter;
    if (!read_amount(load, node, signal ? signal->unit : "", fault))
        return false;
    injection->text = with_values(&load->arena, target, node, NAMES("kind", "amount", "for", "frames"));
    if (!on_bus)
        return place_on_plant(load, node, setting, signal, injection);
    injection->slot = network_fault_slot(setting->network, target, fault, &load->problem);
    return injection->slot || node_blame(load, node);
}
