#include "analysis/names/plain_names.h"
#include "analysis/tire/table_export.h"
#include "cli/tire_options.h"
#include "io/config/tire.h"
#include "io/config/tire/grid.h"
#include "io/text/output.h"
#include "plant/signal/unit.h"
#include "plant/tire/sample.h"

#include <string.h>

/* Each option is a row of the sampling table, with a dash for its underscore. */
static bool read_sampling(const struct arguments *arguments, struct sampling_params *sampling,
                          struct load *load)
{
    const struct param_table *table = &sampling_params_table;
    params_default(table, sampling);
    for (const struct param *row = table->rows; row < table->rows + table->count; row++) {
        char *option = arena_printf(&load->arena, "%s", row->key), *underscore = strchr(option, '_');
        if (underscore)
            *underscore = '-';
        if (!option_within(arguments, option, row->unit, row->min, row->max,
                           (double *)((char *)sampling + row->offset), load))
            return false;
    }
    return true;
}

static bool write_table(struct load *load, const struct lookup_params *grid, const char *remark,
                        const char *path)
{
    struct output output;
    if (!output_open(load, path, nullptr, &output))
        return false;
    if (path_has_extension(path, ".h"))
        table_write_header(grid, identifier_from(&load->arena, path, "tire_"), remark, output.file);
    else
        table_write_csv(grid, remark, output.file);
    return output_commit(&output, &load->problem);
}

static bool tabulate(const struct arguments *arguments, struct load *load)
{
    const char **paths = option_values(arguments, "output", load);
    for (const char **path = paths; *path; path++)
        if (!path_has_extension(*path, ".csv") && !path_has_extension(*path, ".h"))
            return problem_set(&load->problem, "%s: a table's name must end in .csv or .h", *path);
    struct sampling_params sampling;
    struct tire_params source, table;
    struct tire_set source_set, table_set;
    if (!read_sampling(arguments, &sampling, load) || !tire_load(load, arguments->operands[0], &source) ||
        !tire_set_derive_alone(&source, &source_set, &load->problem))
        return false;
    tire_params_start(&table, TIRE_TABLE);
    tire_sample(&load->arena, &source_set, tire_nominal_load_n(&source), &sampling, &table.table);
    if (!tire_set_derive_alone(&table, &table_set, &load->problem))
        return false;

    const struct param_series *loads = &table.table.loads_n;
    const struct sampling_error error =
        tire_sampling_error(&source_set, &table_set, &table.table, sampling.speed_mps);
    const char *remark = arena_printf(
        &load->arena, TIRE_GRID_TITLE "%s tire. Worst error against its source: %.2f %% of load and %.2f N*m",
        tire_side_names[source.side], 100 * error.force_share, error.mz_nm);
    for (const char **path = paths; *path; path++)
        if (!write_table(load, &table.table, remark, *path))
            return false;
    printf("%s, from %.0f to %.0f N; %zu kB as floats\n", tire_summary(load, &table), loads->values[0],
           loads->values[loads->count - 1], 3 * table.table.fx_n.count * sizeof(float) / 1000 + 1);
    printf("worst error: %.2f %% of load (at %.0f N, slip ratio %.3f, slip angle %.2f deg); Mz %.2f N*m\n",
           100 * error.force_share, error.where.fz_n, error.where.kappa, error.where.alpha_rad / RAD_PER_DEG,
           error.mz_nm);
    for (const char **path = paths; *path; path++)
        printf("wrote %s\n", *path);
    if (!*paths)
        puts("nothing written; add -o NAME.csv or -o NAME.h");
    return true;
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    return tabulate(arguments, load) ? STATUS_PASS : STATUS_USAGE;
}

const struct command tire_table_command = {
    .name = "tire table",
    .operands = "TIRE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Samples a tire into a lookup table, and states its worst error.",
    .details = "A .csv table is a tire file. A .h table is a C99 header with the grid and a function that\n"
               "interpolates it, for an embedded target.",
    .options =
        (const struct command_option[]){
            {"output", "PATH", "write the table, as .csv or .h; repeatable", 'o'},
            {"slip-points", "N", "points along each slip (default 61)", 0},
            {"load-points", "N", "points along the load (default 12)", 0},
            {"max-load", "FORCE", "the greatest load (default 2.5 times the nominal one)", 0},
            {"speed", "SPEED", "at which the tire is sampled (default 16.7 m/s)", 0},
            {}},
    .examples = "vplant tire table supplier.tir -o front.csv\n"
                "vplant tire table supplier.tir -o front_tire.h --slip-points 21 --load-points 5",
    .run = run,
};
