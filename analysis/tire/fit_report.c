#include "analysis/tire/fit_report.h"

#include "analysis/tire/fit.h"

static void print_errors(struct arena *arena, const char *margin, const char *what,
                         const struct tire_set *set, const struct tire_data *data, enum slip_kind kind,
                         FILE *to)
{
    const char *cells = "";
    size_t count = 0;
    for (enum tire_channel channel = CHANNEL_FX; channel < CHANNEL_COUNT; channel++) {
        const struct tire_data rows = rows_of_channel(arena, data, channel, kind);
        const struct tire_error error = tire_error_of(set, &rows, channel);
        const double scale = channel == CHANNEL_MZ ? 1e3 : 100;
        cells = error.count
                    ? arena_printf(arena, "%s %8.2f %6.2f", cells, scale * error.rms, scale * error.worst)
                    : arena_printf(arena, "%s %8s %6s", cells, "-", "-");
        count += error.count;
    }
    if (count)
        fprintf(to, "%s%-26s%s\n", margin, what, cells);
}

void fit_report_hold_out(struct load *load, struct fit_report *report)
{
    struct arena *arena = &load->arena;
    struct held_out *held = &report->held;
    const struct load_levels levels = load_levels_of(arena, report->data);
    if (levels.count < 2)
        return;
    const struct load_level level = levels.items[levels.count / 2];
    const struct tire_data others = rows_by_level(arena, report->data, level, false);
    struct tire_params tire;
    held->rows = rows_by_level(arena, report->data, level, true);
    if (tire_fit(load, &others, report->model, &tire) &&
        tire_set_derive_alone(&tire, &held->set, &load->problem))
        held->label = arena_printf(arena, "held out: %.0f N, pure", level.mean_n);
}

void fit_report_print(struct arena *arena, const struct fit_report *report, const char *margin, FILE *to)
{
    const struct held_out *held = &report->held;
    const struct load_levels levels = load_levels_of(arena, report->data);
    const double least_n = levels.items[0].min_n, most_n = levels.items[levels.count - 1].max_n;
    fprintf(to, "%s%s, fitted to %zu rows at %s%.0f N\n", margin, tire_model_names[report->model],
            report->data->count, least_n < most_n ? arena_printf(arena, "loads from %.0f to ", least_n) : "",
            most_n);
    fprintf(to, "%s%-26s %15s %15s %15s\n", margin, "error, RMS and worst", "Fx, % of load", "Fy, % of load",
            "Mz, N*m/kN");
    print_errors(arena, margin, "pure slip", report->set, report->data, SLIP_PURE, to);
    print_errors(arena, margin, "with the other slip", report->set, report->data, SLIP_COMBINED, to);
    if (held->label)
        print_errors(arena, margin, held->label, &held->set, &held->rows, SLIP_PURE, to);
    else
        fprintf(to, "%sthere are too few loads to hold one out\n", margin);
    if (report->model == TIRE_DUGOFF)
        fprintf(to, "%sfriction_decay matches at %.0f km/h; a faster tire slides with less friction\n",
                margin, 3.6 * fabs(report->data->points[0].vx_mps));
}
