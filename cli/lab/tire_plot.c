#include "analysis/tire/curves.h"
#include "cli/tire_options.h"
#include "io/config/tire.h"
#include "plant/signal/unit.h"
#include "plant/tire/figures.h"

#include <string.h>

enum { MOST_TIRES = 8 };

/* File names alone, unless two are the same. */
static const char *const *short_names(const struct arguments *arguments, struct load *load)
{
    const char **names = ARENA_NEW(&load->arena, const char *, arguments->operand_count);
    for (size_t i = 0; i < arguments->operand_count; i++) {
        names[i] = basename(arguments->operands[i]);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(names[earlier], names[i]) == 0)
                return (const char *const *)arguments->operands;
    }
    return names;
}

static void print_figures(const struct tire_comparison *comparison)
{
    puts("    load   slip stiffness  peak Fx/Fz  at slip  locked  cornering stiffness  peak Fy/Fz  at angle");
    for (size_t tire = 0; tire < comparison->tire_count; tire++) {
        puts(comparison->names[tire]);
        for (size_t i = 0; i < comparison->load_count; i++) {
            struct tire_point at = comparison->at;
            at.fz_n = comparison->loads_n[i];
            const struct tire_figures f = tire_figures_at(&comparison->sets[tire], at);
            printf("%7.0f N %12.1f kN %11.3f %8.3f %7.3f %13.1f kN/rad %11.3f %5.1f deg\n", at.fz_n,
                   f.slip_stiffness_n / 1e3, f.braking_friction, f.braking_peak_kappa, f.locked_friction,
                   f.cornering_stiffness_nprad / 1e3, f.lateral_friction,
                   f.lateral_peak_alpha_rad / RAD_PER_DEG);
        }
    }
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    struct tire_set *sets = ARENA_NEW(&load->arena, struct tire_set, arguments->operand_count);
    double nominal_load_n = 0;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        struct tire_params tire;
        if (!tire_load(load, arguments->operands[i], &tire) ||
            !tire_set_derive_alone(&tire, &sets[i], &load->problem))
            return STATUS_USAGE;
        nominal_load_n = i == 0 ? tire_nominal_load_n(&tire) : nominal_load_n;
    }
    struct param_series loads = {(double[]){0.5 * nominal_load_n, nominal_load_n, 1.5 * nominal_load_n}, 3};
    struct tire_point at = {.vx_mps = TIRE_USUAL_SPEED_MPS, .friction = 1};
    if (!option_loads(arguments, &loads, load) ||
        !option_within(arguments, "camber", "rad", -1.5, 1.5, &at.camber_rad, load) ||
        !option_within(arguments, "speed", "m/s", -200, 200, &at.vx_mps, load) ||
        !option_within(arguments, "friction", "", 0, 10, &at.friction, load))
        return STATUS_USAGE;

    const struct tire_comparison comparison = {
        sets, short_names(arguments, load), arguments->operand_count, loads.values, loads.count, at};
    const char *path =
        option_value(arguments, "output") ? option_value(arguments, "output") : "tire-plot.svg";
    if (!tire_plot_comparison(load, &comparison, path))
        return STATUS_USAGE;
    print_figures(&comparison);
    for (const char **line = tire_differences(&load->arena, &comparison); *line; line++)
        puts(*line);
    printf("wrote %s\n", path);
    return STATUS_PASS;
}

const struct command tire_plot_command = {
    .name = "tire plot",
    .operands = "TIRE...",
    .min_operands = 1,
    .max_operands = MOST_TIRES,
    .summary = "Draws tires' curves and friction ellipses, and states how they differ.",
    .options =
        (const struct command_option[]){
            {"output", "PATH", "the plot, as .svg or .png (default tire-plot.svg)", 'o'},
            {"load", "FORCE", "repeatable (default 0.5, 1 and 1.5 times the first tire's nominal load)", 0},
            {"camber", "ANGLE", "the inclination (default 0)", 0},
            {"speed", "SPEED", "the forward speed (default 16.7 m/s)", 0},
            {"friction", "SCALE", "the road's friction, where 1 is the tire's own surface", 0},
            {}},
    .examples = "vplant tire plot supplier.tir -o supplier.png\n"
                "vplant tire plot vplant:tires/passenger.tir vplant:tires/dugoff.yaml --load 4kN",
    .run = run,
};
