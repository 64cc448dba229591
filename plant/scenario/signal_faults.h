/* Faults on the plant's own signals: a sensor reads wrongly, or an actuator's `fault.*` input is on. */
#pragma once

#include "plant/base/state_list.h"
#include "plant/scenario/fault.h"
#include "plant/signal/table.h"

struct signal_faults {
    struct signal_list targets;
    struct signal_fault {
        struct fault_slot slot;
        double healthy_value;
        int64_t applied;
    } *faults;
    int64_t *awake; /* 0 while no slot is armed, so that a tick can skip them all */
};

void signal_faults_bind(struct signal_faults *faults, const struct signal_table *signals,
                        struct state_list *state);
bool signal_is_actuator_fault(const struct signal *signal);

/* nullptr if the signal takes no fault. After arming a slot, set *awake. */
struct fault_slot *signal_faults_slot(const struct signal_faults *faults, const struct signal *signal);

/* Around each step: sensors get their healthy values back before it, and their faults after it. */
void signal_faults_lift(const struct signal_faults *faults);
void signal_faults_apply(const struct signal_faults *faults, int64_t tick, double step_s);

/* Ends every fault. */
void signal_faults_clear(const struct signal_faults *faults);
