#include "analysis/tire/curves.h"

#include "analysis/plot/plot.h"
#include "plant/signal/unit.h"

enum { CURVE_POINTS = 401, PANEL_COUNT = 4, MOST_DOTS = 1500, MOST_LEVELS = 8 };

struct sheet {
    struct arena *arena;
    struct plot_panel panels[PANEL_COUNT];
    struct plot_series *series[PANEL_COUNT];
};

static struct sheet sheet_of(struct arena *arena)
{
    return (struct sheet){
        .arena = arena,
        .panels = {{.x_label = "slip ratio κ", .y_label = "Fx [kN]", .legend_left = true},
                   {.x_label = "slip angle α [deg]", .y_label = "Fy [kN]"},
                   {.x_label = "slip angle α [deg]", .y_label = "Mz [N·m]", .legend_left = true}},
    };
}

/* Adds `look` to a panel with room for `count` points; the y values follow the x values that it returns. */
static double *add_series(struct sheet *sheet, size_t panel, struct plot_series look, size_t count)
{
    double *x = ARENA_NEW(sheet->arena, double, 2 * count);
    look.x = x;
    look.y = x + count;
    look.count = count;
    *ARENA_APPEND(sheet->arena, sheet->series[panel], sheet->panels[panel].series_count) = look;
    sheet->panels[panel].series = sheet->series[panel];
    return x;
}

static bool write_sheet(struct load *load, const struct sheet *sheet, const char *title,
                        const char *const *notes, const char *path)
{
    const struct plot_figure figure = {
        title, notes, sheet->panels, PANEL_COUNT, .columns = 2, .width_px = 1200, .panel_height_px = 420};
    return plot_write(load, &figure, path);
}

static void add_rows(struct sheet *sheet, enum tire_channel channel, struct plot_series look,
                     const struct tire_data *rows)
{
    double *x = add_series(sheet, channel, look, rows->count), *y = x + rows->count;
    for (size_t i = 0; i < rows->count; i++) {
        x[i] = channel_slip(channel, &rows->points[i]) / (channel == CHANNEL_FX ? 1 : RAD_PER_DEG);
        y[i] = channel_value(channel, &rows->forces[i]) / (channel == CHANNEL_MZ ? 1 : 1e3);
    }
}

/* The tire's forces while the channel's slip goes from `from` to `to`. */
static struct tire_data sweep(struct arena *arena, const struct tire_set *alone, struct tire_point at,
                              enum tire_channel channel, double from, double to)
{
    struct tire_data rows = {.points = ARENA_NEW(arena, struct tire_point, CURVE_POINTS),
                             .forces = ARENA_NEW(arena, struct tire_point_forces, CURVE_POINTS),
                             .count = CURVE_POINTS};
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        *(channel == CHANNEL_FX ? &at.kappa : &at.alpha_rad) =
            from + (to - from) * (double)i / (CURVE_POINTS - 1);
        rows.points[i] = at;
    }
    tire_evaluate(alone, rows.points, rows.count, rows.forces, nullptr);
    return rows;
}

static const char *load_label(struct arena *arena, double load_n)
{
    return arena_printf(arena, "%.3g kN", load_n / 1e3);
}

/* One tire's curves differ in colour. With several tires, the tires do, and their curves in dashes. */
static struct plot_series look_of(struct arena *arena, const struct tire_comparison *comparison, size_t tire,
                                  size_t curve, size_t solid_curve, const char *label)
{
    if (comparison->tire_count == 1)
        return (struct plot_series){.label = label, .colour = curve + 1};
    const bool is_solid = curve == solid_curve;
    return (struct plot_series){
        .label = is_solid    ? arena_printf(arena, "%s, %s", comparison->names[tire], label)
                 : tire == 0 ? label
                             : nullptr,
        .colour = tire + 1,
        .dash = is_solid ? 0 : curve + (curve < solid_curve),
    };
}

static void add_ellipse(struct sheet *sheet, const struct tire_comparison *comparison, size_t tire)
{
    static const double angles_deg[] = {2, 5, 10};
    struct tire_point at = comparison->at;
    at.fz_n = comparison->loads_n[comparison->load_count / 2];
    sheet->panels[CHANNEL_COUNT].title = arena_printf(sheet->arena, "Friction ellipse at %s, κ from -1 to 1",
                                                      load_label(sheet->arena, at.fz_n));
    for (size_t i = 0; i < 2 * COUNT_OF(angles_deg); i++) {
        struct plot_series look = look_of(sheet->arena, comparison, tire, i / 2, 1,
                                          arena_printf(sheet->arena, "±%g°", angles_deg[i / 2]));
        look.label = i % 2 ? nullptr : look.label;
        at.alpha_rad = angles_deg[i / 2] * (i % 2 ? RAD_PER_DEG : -RAD_PER_DEG);
        const struct tire_data rows = sweep(sheet->arena, &comparison->sets[tire], at, CHANNEL_FX, -1, 1);
        double *x = add_series(sheet, CHANNEL_COUNT, look, rows.count), *y = x + rows.count;
        for (size_t k = 0; k < rows.count; k++) {
            x[k] = rows.forces[k].fx_n / 1e3;
            y[k] = rows.forces[k].fy_n / 1e3;
        }
    }
}

const char **tire_differences(struct arena *arena, const struct tire_comparison *comparison)
{
    const char **lines = ARENA_NEW(arena, const char *, comparison->tire_count);
    struct tire_data first = {};
    for (size_t i = 0; i < comparison->load_count; i++) {
        struct sweep_plan plan = {comparison->at, true, true, true};
        plan.at.fz_n = comparison->loads_n[i];
        append_sweeps(arena, &comparison->sets[0], plan, &first);
    }
    for (size_t tire = 1; tire < comparison->tire_count; tire++) {
        const struct tire_set *set = &comparison->sets[tire];
        const struct tire_error x = tire_error_of(set, &first, CHANNEL_FX),
                                y = tire_error_of(set, &first, CHANNEL_FY),
                                z = tire_error_of(set, &first, CHANNEL_MZ);
        lines[tire - 1] = arena_printf(arena,
                                       "%s against %s, RMS (worst): Fx %.1f (%.1f) %% of load, Fy %.1f "
                                       "(%.1f) %% of load, Mz %.1f (%.1f) N·m per kN",
                                       comparison->names[tire], comparison->names[0], 100 * x.rms,
                                       100 * x.worst, 100 * y.rms, 100 * y.worst, 1e3 * z.rms, 1e3 * z.worst);
    }
    return lines;
}

bool tire_plot_comparison(struct load *load, const struct tire_comparison *comparison, const char *path)
{
    struct arena *arena = &load->arena;
    struct sheet sheet = sheet_of(arena);
    sheet.panels[CHANNEL_COUNT] = (struct plot_panel){
        .x_label = "Fx [kN]", .y_label = "Fy [kN]", .equal_scales = true, .legend_centre = true};
    for (size_t tire = 0; tire < comparison->tire_count; tire++) {
        for (size_t i = 0; i < comparison->load_count; i++) {
            struct tire_point at = comparison->at;
            at.fz_n = comparison->loads_n[i];
            const struct plot_series look =
                look_of(arena, comparison, tire, i, comparison->load_count / 2, load_label(arena, at.fz_n));
            for (enum tire_channel channel = CHANNEL_FX; channel < CHANNEL_COUNT; channel++) {
                const double reach = channel == CHANNEL_FX ? 1 : 20 * RAD_PER_DEG;
                const struct tire_data rows =
                    sweep(arena, &comparison->sets[tire], at, channel, -reach, reach);
                add_rows(&sheet, channel, look, &rows);
            }
        }
        add_ellipse(&sheet, comparison, tire);
    }
    const char *title = arena_printf(arena, "%s at %.0f km/h, camber %.3g°, road friction %g",
                                     comparison->tire_count == 1 ? comparison->names[0] : "Tires",
                                     comparison->at.vx_mps * 3.6, comparison->at.camber_rad / RAD_PER_DEG,
                                     comparison->at.friction);
    return write_sheet(load, &sheet, title, tire_differences(arena, comparison), path);
}

static void add_fitted_level(struct sheet *sheet, const struct tire_set *alone,
                             const struct tire_data *level_rows, enum tire_channel channel, double load_n,
                             size_t colour)
{
    const struct tire_data pure = rows_of_channel(sheet->arena, level_rows, channel, SLIP_PURE);
    const struct tire_data dots = rows_thinned(sheet->arena, &pure, MOST_DOTS);
    if (dots.count == 0)
        return;
    double from = 0, to = 0;
    for (size_t i = 0; i < dots.count; i++) {
        from = fmin(from, channel_slip(channel, &dots.points[i]));
        to = fmax(to, channel_slip(channel, &dots.points[i]));
    }
    const struct tire_point at = {.fz_n = load_n, .vx_mps = dots.points[0].vx_mps, .friction = 1};
    const struct tire_data curve = sweep(sheet->arena, alone, at, channel, from, to);
    add_rows(sheet, channel, (struct plot_series){.style = PLOT_POINTS, .colour = colour}, &dots);
    add_rows(sheet, channel,
             (struct plot_series){.label = load_label(sheet->arena, load_n), .colour = colour}, &curve);
}

static void add_errors(struct sheet *sheet, const struct tire_set *alone, const struct tire_data *data,
                       enum tire_channel channel)
{
    const struct tire_data dots = rows_thinned(sheet->arena, data, MOST_DOTS);
    const struct plot_series look = {.style = PLOT_POINTS, .label = tire_channel_names[channel]};
    double *x = add_series(sheet, CHANNEL_COUNT, look, dots.count), *y = x + dots.count;
    for (size_t i = 0; i < dots.count; i++) {
        struct tire_point_forces fitted;
        tire_evaluate(alone, &dots.points[i], 1, &fitted, nullptr);
        x[i] = channel_value(channel, &dots.forces[i]) / dots.points[i].fz_n;
        y[i] = 100 * (channel_value(channel, &fitted) / dots.points[i].fz_n - x[i]);
    }
}

bool tire_plot_fit(struct load *load, const struct tire_set *alone, const struct tire_data *data,
                   const char *title, const char *path)
{
    struct sheet sheet = sheet_of(&load->arena);
    const struct load_levels levels = load_levels_of(&load->arena, data);
    for (size_t i = 0, colour = 1; i < levels.count; i += 1 + (levels.count - 1) / MOST_LEVELS, colour++) {
        const struct tire_data rows = rows_by_level(&load->arena, data, levels.items[i], true);
        for (enum tire_channel channel = CHANNEL_FX; channel < CHANNEL_COUNT; channel++)
            add_fitted_level(&sheet, alone, &rows, channel, levels.items[i].mean_n, colour);
    }
    sheet.panels[CHANNEL_COUNT] = (struct plot_panel){.title = "All rows, combined slip too",
                                                      .x_label = "force / load, in the data",
                                                      .y_label = "fit less data [% of load]"};
    add_errors(&sheet, alone, data, CHANNEL_FX);
    add_errors(&sheet, alone, data, CHANNEL_FY);
    return write_sheet(load, &sheet, title, nullptr, path);
}
