/* Inputs that `ctl set` holds over their owners. The owners go on writing underneath, so that a release
 * gives the input their latest value. The tick's thread only. */
#pragma once

#include "plant/base/state_list.h"
#include "plant/signal/table.h"

#include <stdint.h>

enum { MOST_OVERRIDES = 64 };

struct overrides {
    const struct signal_table *signals;
    struct override_list {
        uint64_t count;
        struct override {
            uint64_t signal_index;
            double value, owners_value;
        } items[MOST_OVERRIDES];
    } *list;
};

/* Between ticks. Sets all of these distinct inputs, or, if the list has no room for them, none. */
bool overrides_set(const struct overrides *overrides, const struct override *items, size_t count);
void overrides_release(const struct overrides *overrides, size_t signal_index);
void overrides_release_all(const struct overrides *overrides);

/* Before and after the owners write. */
void overrides_lift(const struct overrides *overrides);
void overrides_impose(const struct overrides *overrides);
