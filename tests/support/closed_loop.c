#include "tests/support/closed_loop.h"

struct simulation drive_with_ecu(const char *scenario, const char *override)
{
    const struct simulation simulation = simulate_file(
        formatted("%s\ncan: vplant:bus/default.yaml\n", scenario),
        NAMES("--signals", "body.*", "--every", "10ms", override ? "--set" : nullptr, override));
    assert_status(simulation.outcome, 0);
    return simulation;
}
