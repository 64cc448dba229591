#include "plant/scenario/signal_faults.h"

#include <string.h>

bool signal_is_actuator_fault(const struct signal *signal)
{
    return strncmp(signal->name, "fault.", strlen("fault.")) == 0;
}

void signal_faults_bind(struct signal_faults *faults, const struct signal_table *signals,
                        struct state_list *state)
{
    *faults = (struct signal_faults){.awake = STATE_NEW(state, int64_t, 1)};
    for (size_t i = 0; i < signals->count; i++)
        if ((signals->signals[i]->flags & SIGNAL_SENSOR) || signal_is_actuator_fault(signals->signals[i]))
            signal_list_include(&faults->targets, signals->arena, signals->signals[i]);
    faults->faults = STATE_NEW(state, struct signal_fault, faults->targets.count);
}

struct fault_slot *signal_faults_slot(const struct signal_faults *faults, const struct signal *signal)
{
    for (size_t i = 0; i < faults->targets.count; i++)
        if (faults->targets.items[i] == signal)
            return &faults->faults[i].slot;
    return nullptr;
}

static void lift(const struct signal *target, struct signal_fault *fault)
{
    if (fault->applied)
        *target->value = fault->healthy_value;
    fault->applied = false;
}

void signal_faults_lift(const struct signal_faults *faults)
{
    for (size_t i = 0; i < faults->targets.count; i++)
        if (faults->targets.items[i]->flags & SIGNAL_SENSOR)
            lift(faults->targets.items[i], &faults->faults[i]);
}

void signal_faults_apply(const struct signal_faults *faults, int64_t tick, double step_s)
{
    *faults->awake = false;
    for (size_t i = 0; i < faults->targets.count; i++) {
        const struct signal *target = faults->targets.items[i];
        struct signal_fault *fault = &faults->faults[i];
        lift(target, fault);
        if (fault->slot.fault.kind == FAULT_NONE || !fault_acts(&fault->slot, tick))
            continue;
        fault->healthy_value = *target->value;
        *target->value = fault_distort(&fault->slot, *target->value, tick, step_s);
        fault->applied = *faults->awake = true;
    }
}

void signal_faults_clear(const struct signal_faults *faults)
{
    for (size_t i = 0; i < faults->targets.count; i++) {
        lift(faults->targets.items[i], &faults->faults[i]);
        faults->faults[i] = (struct signal_fault){};
    }
}
