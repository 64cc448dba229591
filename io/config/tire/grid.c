#include "io/config/tire/grid.h"

#include "io/config/tire/data.h"
#include "plant/base/portable_math.h"

#include <string.h>

static bool fill_grid(struct load *load, const char *path, const struct tire_data *data,
                      const struct param_series *alphas, struct lookup_params *grid)
{
    double *fx = ARENA_NEW(&load->arena, double, 3 * data->count), *fy = fx + data->count,
           *mz = fy + data->count;
    size_t *line_of = ARENA_NEW(&load->arena, size_t, data->count);
    for (size_t i = 0; i < data->count; i++) {
        const struct tire_point *point = &data->points[i];
        const size_t index = lookup_index(grid, tire_data_place(&grid->loads_n, point->fz_n),
                                          tire_data_place(&grid->kappas, point->kappa),
                                          tire_data_place(alphas, point->alpha_rad));
        if (line_of[index])
            return problem_set(&load->problem,
                               "%s:%zu: the same load and slips as on line %zu; a table has one row for "
                               "each, at one camber and speed",
                               path, data->lines[i], line_of[index]);
        line_of[index] = data->lines[i];
        fx[index] = data->forces[i].fx_n;
        fy[index] = data->forces[i].fy_n;
        mz[index] = data->forces[i].mz_nm;
    }
    grid->fx_n = (struct param_series){fx, data->count};
    grid->fy_n = (struct param_series){fy, data->count};
    grid->mz_nm = (struct param_series){mz, data->has[TIRE_MZ] ? data->count : 0};
    return true;
}

bool tire_grid_load(struct load *load, const char *path, struct tire_params *tire)
{
    struct lookup_params *grid = &tire->table;
    struct tire_data data = {};
    struct source source;
    if (!load_file(load, path, &source) || !tire_data_load(load, path, &(struct tire_data_format){}, &data))
        return false;
    tire_params_start(tire, TIRE_TABLE);
    tire->side = strstr(source.bytes, TIRE_GRID_TITLE "right") ? TIRE_RIGHT : TIRE_LEFT;
    if (!data.has[TIRE_FX] || !data.has[TIRE_FY] || data.count == 0)
        return problem_set(&load->problem,
                           "%s:1: a table needs the columns fz_n, kappa, alpha_rad, fx_n and fy_n", path);
    const struct param_series alphas =
        tire_data_distinct(&load->arena, &data, offsetof(struct tire_point, alpha_rad));
    double *tangents = ARENA_NEW(&load->arena, double, alphas.count);
    for (size_t i = 0; i < alphas.count; i++)
        tangents[i] = portable_tan(fmax(-1.5707, fmin(alphas.values[i], 1.5707)));
    *grid = (struct lookup_params){
        .given = true,
        .loads_n = tire_data_distinct(&load->arena, &data, offsetof(struct tire_point, fz_n)),
        .kappas = tire_data_distinct(&load->arena, &data, offsetof(struct tire_point, kappa)),
        .tan_alphas = {tangents, alphas.count},
    };
    if ((double)grid->loads_n.count * (double)grid->kappas.count * (double)alphas.count > (double)data.count)
        return problem_set(&load->problem,
                           "%s:1: %zu rows do not fill a grid of %zu loads, %zu slip ratios and %zu slip "
                           "angles; for sweeps or scattered points use `vplant tire fit`",
                           path, data.count, grid->loads_n.count, grid->kappas.count, alphas.count);
    return fill_grid(load, path, &data, &alphas, grid);
}
