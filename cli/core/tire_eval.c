#include "cli/command.h"
#include "cli/tire_options.h"
#include "io/config/tire.h"
#include "io/text/number.h"

static void print_row(const double *values, size_t count)
{
    char line[16 * NUMBER_TEXT_MAX], *end = line;
    for (size_t i = 0; i < count; i++) {
        end = number_write(end, values[i] + 0.0); /* the sum turns -0 into 0 */
        *end++ = i + 1 < count ? ',' : '\n';
    }
    fwrite(line, 1, (size_t)(end - line), stdout);
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    struct tire_params tire;
    struct tire_set set;
    struct tire_data data = {};
    struct tire_data_format format = {.points_only = true};
    double friction = 1;
    if (!option_within(arguments, "friction", "", 0, 10, &friction, load) ||
        !option_tire_format(arguments, &format, load) || !tire_load(load, arguments->operands[0], &tire) ||
        !tire_set_derive_alone(&tire, &set, &load->problem) ||
        !tire_data_load(load, arguments->operands[1], &format, &data))
        return STATUS_USAGE;

    const bool all = option_value(arguments, "all");
    struct tire_point_slopes *slopes =
        all ? ARENA_NEW(&load->arena, struct tire_point_slopes, data.count) : nullptr;
    for (size_t i = 0; i < data.count; i++)
        data.points[i].friction = friction;
    tire_evaluate(&set, data.points, data.count, data.forces, slopes);
    printf("fz_n,kappa,alpha_rad,gamma_rad,vx_mps,fx_n,fy_n,mz_nm%s\n",
           all ? ",mx_nm,my_nm,dfx_dkappa,dfx_dalpha,dfy_dkappa,dfy_dalpha" : "");
    for (size_t i = 0; i < data.count; i++) {
        const struct tire_point p = data.points[i];
        const struct tire_point_forces f = data.forces[i];
        const struct tire_point_slopes s = slopes ? slopes[i] : (struct tire_point_slopes){};
        const double row[] = {
            p.fz_n,         p.kappa,           p.alpha_rad, p.camber_rad, p.vx_mps,       f.fx_n,
            f.fy_n,         f.mz_nm,           f.mx_nm,     f.my_nm,      s.dfx_dkappa_n, s.dfx_dalpha_nprad,
            s.dfy_dkappa_n, s.dfy_dalpha_nprad};
        print_row(row, all ? COUNT_OF(row) : TIRE_COLUMN_COUNT);
    }
    return STATUS_PASS;
}

const struct command tire_eval_command = {
    .name = "tire eval",
    .operands = "TIRE POINTS.csv",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Prints a tire's steady-state forces at given operating points.",
    .details = "POINTS.csv has the columns fz_n, kappa, alpha_rad, gamma_rad and vx_mps, or others that "
               "state their\n"
               "units. The tire is not mirrored. Signs are ISO: a positive slip angle gives a negative Fy.",
    .options =
        (const struct command_option[]){
            {"friction", "SCALE", "the road's friction, where 1 is the tire's own surface", 0},
            {"all", nullptr, "also print Mx, My and the derivatives of Fx and Fy", 0},
            TIRE_FORMAT_OPTIONS,
            {}},
    .examples = "vplant tire eval supplier.tir points.csv > forces.csv\n"
                "vplant tire eval vplant:tires/passenger.tir points.csv --friction 0.3 --all",
    .run = run,
};
