/* Runs `vplant sim` on a scenario for a shipped car, with the reference ECU on the default bus. */
#pragma once

#include "tests/support/simulation.h"

#define ECU_SAYS "can.chassis.Status."
#define STAYS_IN_CONTROL "checks: [{never: " ECU_SAYS "Mode == Fallback}]\n"
#define SEDAN "vehicle: vplant:vehicles/sedan.yaml\necu: {}\n"
#define SUV "vehicle: vplant:vehicles/suv.yaml\necu: vplant:ecu/suv.yaml\n"

/* `scenario` is a run file without its `can`, and `override` one --set or nullptr. `body.*` is logged every
 * 10 ms. The run must pass. */
struct simulation drive_with_ecu(const char *scenario, const char *override);
