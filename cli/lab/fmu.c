#include "analysis/fmu/archive.h"
#include "cli/run_options.h"
#include "io/api/subject.h"

#include <string.h>

static bool option_fmi_version(const struct arguments *arguments, int *version, struct load *load)
{
    const char *text = option_value(arguments, "fmi");
    if (!text || strcmp(text, "2") == 0 || strcmp(text, "2.0") == 0)
        *version = 2;
    else if (strcmp(text, "3") == 0 || strcmp(text, "3.0") == 0)
        *version = 3;
    else
        return problem_set(&load->problem, "--fmi: expected 2 or 3, not \"%s\"", text);
    return true;
}

/* The input's name, without its folder and its extension. */
static const char *usual_output(const char *input, struct arena *arena)
{
    const char *name = basename(input), *dot = strrchr(name, '.');
    if (strncmp(name, SHIPPED_PREFIX, strlen(SHIPPED_PREFIX)) == 0)
        name += strlen(SHIPPED_PREFIX);
    return arena_printf(arena, "%.*s.fmu", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

static size_t count_flagged(const struct signal_table *variables, unsigned flags)
{
    size_t count = 0;
    for (size_t i = 0; i < variables->count; i++)
        count += (variables->signals[i]->flags & flags) != 0;
    return count;
}

static enum exit_status make_fmu(const struct arguments *arguments, struct load *load)
{
    const char *input = arguments->operands[0], *output = option_value(arguments, "output");
    const char **overrides = option_values(arguments, "set", load);
    struct fmu_request request = {.path = output ? output : usual_output(input, &load->arena),
                                  .made_from = basename(input)};
    for (const char **override = overrides; *override; override++)
        request.made_from = arena_printf(&load->arena, "%s, %s", request.made_from, *override);
    if (!option_fmi_version(arguments, &request.version, load))
        return STATUS_USAGE;
    struct instance *instance = subject_load(load, input, overrides);
    if (!instance || !fmu_write(load, instance, &request))
        return STATUS_USAGE;

    const struct signal_table *variables = &instance->variables;
    printf("%s: FMI %d.0, %zu inputs, %zu outputs, %zu parameters, ", request.path, request.version,
           count_flagged(variables, SIGNAL_INPUT), variables->count - count_flagged(variables, NOT_AN_OUTPUT),
           count_flagged(variables, VARIABLE_PARAMETER));
    if (instance->subject.is_tire)
        puts("any communication step");
    else
        printf("communication steps in multiples of %g ms\n", instance->step_s * 1e3);
    return STATUS_PASS;
}

const struct command fmu_command = {
    .name = "fmu",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Makes a co-simulation FMU of a car on its road, or of a tire.",
    .details =
        "FILE is a run (its vehicle, road, start and step), a vehicle or a tire. The FMU holds a binary\n"
        "for Linux, and C sources for other systems. Making it needs no compiler.",
    .options =
        (const struct command_option[]){
            {.name = "output",
             .letter = 'o',
             .value_name = "PATH",
             .help = "the FMU (default: FILE's name with .fmu)"},
            {.name = "fmi", .value_name = "VERSION", .help = "2 (default) or 3"},
            SET_OPTION,
            {},
        },
    .examples = "vplant fmu vplant:vehicles/sedan.yaml --set start.speed=80km/h -o car.fmu\n"
                "vplant fmu tire.tir --fmi 3",
    .run = make_fmu,
};
