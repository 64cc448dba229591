#include "analysis/tire/table_export.h"

/* `@` stands for the prefix. This is lookup_forces for one forward-rolling tire, in single precision. */
static const char lookup_source[] = {
#embed "lookup.h.in" suffix(, 0)
};

void table_write_csv(const struct lookup_params *grid, const char *remark, FILE *to)
{
    fprintf(to, "# %s\nfz_n,kappa,alpha_rad,fx_n,fy_n,mz_nm\n", remark);
    const size_t kappas = grid->kappas.count, alphas = grid->tan_alphas.count;
    for (size_t i = 0; i < grid->fx_n.count; i++)
        fprintf(to, "%.9g,%.9g,%.9g,%.7g,%.7g,%.7g\n", grid->loads_n.values[i / alphas / kappas],
                grid->kappas.values[i / alphas % kappas], atan(grid->tan_alphas.values[i % alphas]),
                grid->fx_n.values[i], grid->fy_n.values[i], grid->mz_nm.values[i]);
}

static void write_array(const char *prefix, const char *name, const struct param_series *series, FILE *to)
{
    fprintf(to, "static const float %s_%s[%zu] = {", prefix, name, series->count);
    for (size_t i = 0; i < series->count; i++)
        fprintf(to, "%s%.6ef,", i % 7 ? " " : "\n    ", (double)(float)series->values[i]);
    fputs("\n};\n\n", to);
}

void table_write_header(const struct lookup_params *grid, const char *prefix, const char *remark, FILE *to)
{
    fprintf(to, "/* %s */\n#ifndef %s_included\n#define %s_included\n\n", remark, prefix, prefix);
    fprintf(to, "enum { %s_load_count = %zu, %s_kappa_count = %zu, %s_alpha_count = %zu };\n\n", prefix,
            grid->loads_n.count, prefix, grid->kappas.count, prefix, grid->tan_alphas.count);
    write_array(prefix, "loads_n", &grid->loads_n, to);
    write_array(prefix, "kappas", &grid->kappas, to);
    write_array(prefix, "tan_alphas", &grid->tan_alphas, to);
    write_array(prefix, "fx_n", &grid->fx_n, to);
    write_array(prefix, "fy_n", &grid->fy_n, to);
    write_array(prefix, "mz_nm", &grid->mz_nm, to);
    for (const char *at = lookup_source; *at; at++) {
        if (*at == '@')
            fputs(prefix, to);
        else
            fputc(*at, to);
    }
}
