/* Evidence of a fault, which gathers while it shows and drains while it doesn't. Start with zeros. */
#pragma once

#include "plant/base/clamp.h"

struct debounce {
    double level;
    bool tripped; /* from when the level reaches 1 until it is back at 0 */
};

static inline bool debounce_add(struct debounce *debounce, double evidence)
{
    const double level = debounce->level + evidence;
    debounce->level = clamp(level, 0, 1);
    debounce->tripped = level >= 1 || (debounce->tripped && level > 0);
    return debounce->tripped;
}
