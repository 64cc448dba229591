/* What scenarios act on. It outlives them: a bench plays one after another on the same stage. */
#pragma once

#include "plant/driver/driver.h"
#include "plant/driver/lead.h"
#include "plant/scenario/signal_faults.h"
#include "plant/signal/expr.h"

enum remark { REMARK_EVENT, REMARK_FAULT };

struct stage {
    double step_s;
    struct driver driver;
    struct lead lead;
    struct signal_faults faults;
    void (*remark)(void *context, enum remark kind, const char *text); /* for the log, in the tick's thread */
    void *context;
};

/* A moment in a scenario: a time, or the first tick at which a condition holds. */
struct trigger {
    const char *text; /* nullptr if there is none */
    int64_t tick;     /* negative for a condition */
    struct expr condition;
};

static inline bool trigger_holds(const struct trigger *trigger, int64_t tick)
{
    return trigger->tick >= 0 ? tick >= trigger->tick : expr_holds(&trigger->condition);
}

/* A fault and the place where it acts. */
struct injection {
    struct fault_slot *slot;
    struct fault fault;
    const char *text;
};

/* `run_tick` counts from the run's start, as fault slots do. */
static inline void stage_inject(const struct stage *stage, const struct injection *injection,
                                int64_t run_tick)
{
    fault_arm(injection->slot, &injection->fault, run_tick);
    *stage->faults.awake = true;
    stage->remark(stage->context, REMARK_FAULT, injection->text);
}
