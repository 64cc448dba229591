#include "io/config/tire.h"
#include "io/config/tire/tir.h"
#include "plant/signal/unit.h"
#include "plant/tire/figures.h"

const char *tire_summary(struct load *load, const struct tire_params *tire)
{
    const struct magic_formula_params *formula = &tire->formula;
    const struct lookup_params *table = &tire->table;
    if (tire->model == TIRE_TABLE)
        return arena_printf(&load->arena, "table of %zu loads, %zu slip ratios and %zu slip angles",
                            table->loads_n.count, table->kappas.count, table->tan_alphas.count);
    if (tire->model != TIRE_MAGIC_FORMULA)
        return tire_model_names[tire->model];
    const char *version = !magic_formula_is_version_6(formula) ? "5.2 or PAC2002"
                          : formula->FITTYP < 62               ? "6.1"
                                                               : "6.2";
    const char *combined = formula->FE_METHOD ? "the friction ellipse, as the file asks"
                           : magic_formula_uses_ellipse(formula)
                               ? "the friction ellipse, for want of coefficients"
                               : "weighting functions";
    return arena_printf(&load->arena, "Magic Formula %s, %s side, combined slip by %s", version,
                        tire_side_names[tire->side], combined);
}

static void print_figures(const struct tire_set *set, double load_n, FILE *to)
{
    const struct tire_figures f = tire_figures_at(
        set, (struct tire_point){.fz_n = load_n, .vx_mps = TIRE_USUAL_SPEED_MPS, .friction = 1});
    fprintf(to, "  at %.0f N and %.0f km/h:\n", load_n, TIRE_USUAL_SPEED_MPS * 3.6);
    fprintf(to, "    braking    stiffness %.1f kN, friction %.3f at slip %.3f, %.3f when locked\n",
            f.slip_stiffness_n / 1e3, f.braking_friction, f.braking_peak_kappa, f.locked_friction);
    fprintf(to, "    cornering  stiffness %.1f kN/rad, friction %.3f at %.1f deg\n",
            f.cornering_stiffness_nprad / 1e3, f.lateral_friction, f.lateral_peak_alpha_rad / RAD_PER_DEG);
    fprintf(to, "    relaxation %.3f m along, %.3f m across\n", set->relaxation_x_m[0],
            set->relaxation_y_m[0]);
    if (set->rolling_radius_m[0] > 0)
        fprintf(to, "    radius     %.4f m rolling, %.4f m loaded; vertical stiffness %.0f kN/m\n",
                set->rolling_radius_m[0], set->loaded_radius_m[0], set->vertical_stiffness_npm[0] / 1e3);
}

static void print_ignored(const struct tir_ignored *ignored, FILE *to)
{
    if (ignored->count)
        fputs("  ignored:", to);
    int column = 0;
    for (size_t i = 0; i < ignored->count; i++) {
        const struct tir_unused *item = &ignored->items[i];
        if (i == 0 || item->section != item[-1].section)
            column = fprintf(to, "\n    [%.40s]", item->section);
        if (column > 90)
            column = fprintf(to, "\n     ");
        column += fprintf(to, " %.40s", item->key ? item->key : "(table)");
    }
    if (ignored->count)
        fputc('\n', to);
}

bool tire_describe_file(struct load *load, const char *path, FILE *to)
{
    struct tire_params tire;
    struct tire_set set;
    struct tir_ignored ignored = {};
    if (!tire_load(load, path, &tire) || !tire_set_derive_alone(&tire, &set, &load->problem))
        return false;
    if (path_has_extension(path, ".tir") && !tir_load(load, path, &tire, &ignored))
        return false;
    fprintf(to, "%s: tire, %s\n", path, tire_summary(load, &tire));
    print_figures(&set, tire_nominal_load_n(&tire), to);
    print_ignored(&ignored, to);
    return true;
}

static void write_rows(const struct param_table *table, const char *params, int indent, FILE *to)
{
    for (const struct param *row = table->rows; row < table->rows + table->count; row++) {
        const void *member = params + row->offset;
        if (row->kind == PARAM_NUMBER && *(const double *)member != row->fallback)
            fprintf(to, "%*s%s: %.7g%s%s\n", indent, "", row->key, *(const double *)member,
                    *row->unit ? " " : "", row->unit);
        if (row->kind == PARAM_CHOICE &&
            (*(const int *)member != (int)row->fallback || row->choices == tire_model_names))
            fprintf(to, "%*s%s: %s\n", indent, "", row->key, row->choices[*(const int *)member]);
        if (row->kind == PARAM_FLAG && *(const bool *)member != (row->fallback != 0))
            fprintf(to, "%*s%s: %s\n", indent, "", row->key, *(const bool *)member ? "true" : "false");
        if (row->table && *(const bool *)member) {
            if (*row->key)
                fprintf(to, "%*s%s:\n", indent, "", row->key);
            write_rows(row->table, member, *row->key ? indent + 2 : indent, to);
        }
    }
}

void tire_write(const struct tire_params *tire, FILE *to)
{
    write_rows(&tire_params_table, (const char *)tire, 0, to);
}
