#include "cli/command.h"
#include "ecu/calibration.h"
#include "io/config/params.h"
#include "plant/plant.h"

static enum exit_status list_parameters(const struct arguments *, struct load *)
{
    static const struct {
        const char *title;
        const struct param_table *table;
    } sections[] = {
        {"Run: road, start and step", &plant_params_table},
        {"Vehicle", &vehicle_params_table},
        {"Reference ECU", &ecu_params_table},
        {"Tire: `dugoff`", &dugoff_params_table},
        {"Tire: `dugoff_exponential`", &exponential_params_table},
        {"Tire: `magic_simple`", &magic_simple_params_table},
    };
    puts("# Parameters\n\n"
         "The output of `vplant parameters`. Limits and defaults are in the unit shown; a file may use any "
         "unit that\n"
         "converts to it. `N` is an item's number in a list. The keys of `.tir` and table tires are in "
         "[tires](tires.md).");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        printf("\n## %s\n\n", sections[i].title);
        params_describe(sections[i].table, stdout);
    }
    return STATUS_PASS;
}

const struct command parameters_command = {
    .name = "parameters",
    .summary = "Lists every key of vehicles, roads and tires, with its unit, limits and meaning.",
    .examples = "vplant parameters | grep brake",
    .run = list_parameters,
};
