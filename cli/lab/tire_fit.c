#include "analysis/plot/plot.h"
#include "analysis/tire/curves.h"
#include "analysis/tire/fit.h"
#include "analysis/tire/fit_report.h"
#include "cli/tire_options.h"
#include "io/config/tire.h"
#include "io/text/output.h"
#include "plant/signal/unit.h"

#include <string.h>

enum { MOST_ROWS_OF_A_FILE = 30000 };

struct job {
    struct load *load;
    const struct arguments *arguments;
    struct tire_data data;
    enum tire_model model;
    struct tire_params tire;
    struct tire_set set;
    int side;
    double relaxation_length_m;
    double speed_mps; /* for whatever states none */
};

/* No rig reaches a slip ratio of 300 %, so such a column is probably in per cent; but the user must say so.
 */
static bool check_slip_ratios(struct load *load, const char *path, const struct tire_data *file)
{
    for (size_t i = 0; i < file->count && !file->states_kappa_unit; i++)
        if (fabs(file->points[i].kappa) > 3)
            return problem_set(&load->problem,
                               "%s:%zu: a slip ratio of %g has no unit and looks like per cent; say so with "
                               "--unit kappa=%% (or kappa=- if it is not)",
                               path, file->lines[i], file->points[i].kappa);
    return true;
}

/* Neither model knows camber, and errors count as a share of load: only upright, loaded rows are of use. */
static bool take_useful_rows(struct job *job, const char *path, const struct tire_data *file)
{
    double greatest_load_n = 0, least_load_n = 0, least_camber_rad = INFINITY;
    for (size_t i = 0; i < file->count; i++) {
        greatest_load_n = fmax(greatest_load_n, file->points[i].fz_n);
        least_load_n = fmin(least_load_n, file->points[i].fz_n);
        least_camber_rad = fmin(least_camber_rad, fabs(file->points[i].camber_rad));
    }
    if (greatest_load_n <= -least_load_n)
        return problem_set(
            &job->load->problem,
            "%s: the load is not positive; if z points down, as in SAE axes, add --negate fz,fy,mz,alpha",
            path);
    const size_t before = job->data.count;
    for (size_t i = 0; i < file->count; i++)
        if (file->points[i].fz_n > 0.03 * greatest_load_n &&
            fabs(file->points[i].camber_rad) < least_camber_rad + 0.4 * RAD_PER_DEG)
            tire_data_append(&job->load->arena, &job->data, file->points[i], file->forces[i]);
    if (job->data.count - before < file->count)
        load_warn(job->load, "%s: %zu of %zu rows are left out for their camber or want of load", path,
                  file->count - (job->data.count - before), file->count);
    if (least_camber_rad > 0.4 * RAD_PER_DEG)
        load_warn(job->load, "%s: no row is upright; the fit is that of the tire at %.1f deg of camber", path,
                  least_camber_rad / RAD_PER_DEG);
    return true;
}

static bool add_measurements(struct job *job, const char *path)
{
    struct tire_data_format format = {.force_gaps = true};
    struct tire_data file = {};
    if (!option_tire_format(job->arguments, &format, job->load) ||
        !tire_data_load(job->load, path, &format, &file))
        return false;
    for (size_t i = 0; i < file.count && !file.has[TIRE_SPEED]; i++)
        file.points[i].vx_mps = job->speed_mps;
    const struct tire_data some = rows_thinned(&job->load->arena, &file, MOST_ROWS_OF_A_FILE);
    return check_slip_ratios(job->load, path, &file) && take_useful_rows(job, path, &some);
}

static bool add_tire(struct job *job, const char *path)
{
    struct tire_params source;
    if (!tire_load(job->load, path, &source) ||
        !tire_set_derive_alone(&source, &job->set, &job->load->problem))
        return false;
    const double nominal_n = tire_nominal_load_n(&source);
    struct param_series loads = {(double[]){0.7 * nominal_n, nominal_n, 1.3 * nominal_n}, 3};
    if (!option_loads(job->arguments, &loads, job->load))
        return false;
    for (size_t i = 0; i < loads.count; i++)
        append_sweeps(
            &job->load->arena, &job->set,
            (struct sweep_plan){
                {.fz_n = loads.values[i], .vx_mps = job->speed_mps, .friction = 1}, true, true, true},
            &job->data);
    job->side = source.side;
    job->relaxation_length_m = source.relaxation_length_m;
    return true;
}

/* Many rigs measure only one direction. */
static bool fill_missing_sweep(struct job *job, const char *path)
{
    struct arena *arena = &job->load->arena;
    struct tire_params source;
    if (!tire_load(job->load, path, &source) ||
        !tire_set_derive_alone(&source, &job->set, &job->load->problem))
        return false;
    struct sweep_plan plan = {.at = {.vx_mps = job->speed_mps, .friction = 1},
                              .longitudinal = !tire_fit_has_sweep(arena, &job->data, CHANNEL_FX),
                              .lateral = !tire_fit_has_sweep(arena, &job->data, CHANNEL_FY)};
    if (plan.longitudinal && plan.lateral)
        return problem_set(&job->load->problem,
                           "the data hold no sweep of Fx against kappa alone, nor of Fy against alpha alone");
    const struct load_levels levels = load_levels_of(arena, &job->data);
    struct tire_data borrowed = {};
    for (size_t i = 0; i < levels.count; i++) {
        plan.at.fz_n = levels.items[i].mean_n;
        append_sweeps(arena, &job->set, plan, &borrowed);
    }
    for (size_t i = 0; i < borrowed.count; i++) {
        const struct tire_point_forces *f = &borrowed.forces[i];
        tire_data_append(arena, &job->data, borrowed.points[i],
                         plan.lateral ? (struct tire_point_forces){NAN, f->fy_n, f->mz_nm, 0, 0}
                                      : (struct tire_point_forces){f->fx_n, NAN, NAN, 0, 0});
    }
    if (borrowed.count)
        load_warn(job->load, "%s is not measured: it is that of %s", plan.lateral ? "Fy" : "Fx", path);
    return true;
}

static bool is_tire_file(const char *path)
{
    return path_has_extension(path, ".tir") || path_has_extension(path, ".yaml") ||
           path_has_extension(path, ".yml");
}

static bool gather(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    const char *model = option_value(arguments, "model"), *fill = option_value(arguments, "fill-from");
    if (model && strcmp(model, "dugoff") != 0 && strcmp(model, "magic_simple") != 0)
        return problem_set(&job->load->problem, "--model %s: expected magic_simple or dugoff", model);
    job->model = (model ? strcmp(model, "dugoff") == 0 : is_tire_file(arguments->operands[0]))
                     ? TIRE_DUGOFF
                     : TIRE_MAGIC_SIMPLE;
    if (option_value(arguments, "load") && !is_tire_file(arguments->operands[0]))
        return problem_set(&job->load->problem,
                           "--load is for sampling a tire file; measurements bring their own loads");
    if (!option_within(arguments, "speed", "m/s", 1, 200, &job->speed_mps, job->load))
        return false;
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!(is_tire_file(arguments->operands[i]) ? add_tire : add_measurements)(job,
                                                                                  arguments->operands[i]))
            return false;
    return !fill || fill_missing_sweep(job, fill);
}

static bool fit_and_write(struct job *job)
{
    struct load *load = job->load;
    const char *path = option_value(job->arguments, "output"), *plot = option_value(job->arguments, "plot");
    if (path && !path_has_extension(path, ".yaml") && !path_has_extension(path, ".yml"))
        return problem_set(&load->problem, "%s: a fitted tire's name must end in .yaml", path);
    if (path && !plot)
        plot = arena_printf(&load->arena, "%.*s.svg", (int)(strrchr(path, '.') - path), path);
    if ((plot && !plot_check_path(load, plot)) || !gather(job))
        return false;
    if (!tire_fit(load, &job->data, job->model, &job->tire) ||
        !tire_set_derive_alone(&job->tire, &job->set, &load->problem))
        return problem_prefix(&load->problem, "%s: ", job->arguments->operands[0]);
    job->tire.side = job->model == TIRE_DUGOFF ? TIRE_LEFT : job->side;
    job->tire.relaxation_length_m = job->relaxation_length_m;
    struct fit_report report = {.data = &job->data, .set = &job->set, .model = job->model};
    fit_report_hold_out(load, &report);

    struct output output;
    const char *title = arena_printf(&load->arena, "%s (lines) fitted to %s (points)",
                                     tire_model_names[job->model], basename(job->arguments->operands[0]));
    if (!output_open(load, path ? path : "-", nullptr, &output))
        return false;
    fit_report_print(&load->arena, &report, "# ", output.file);
    tire_write(&job->tire, output.file);
    if (!output_commit(&output, &load->problem) ||
        (plot && !tire_plot_fit(load, &job->set, &job->data, title, plot)))
        return false;
    if (path) {
        fit_report_print(&load->arena, &report, "", stdout);
        printf("wrote %s and %s\n", path, plot);
    }
    return true;
}

static enum exit_status run(const struct arguments *arguments, struct load *load)
{
    struct job job = {.load = load, .arguments = arguments, .speed_mps = TIRE_USUAL_SPEED_MPS};
    return fit_and_write(&job) ? STATUS_PASS : STATUS_USAGE;
}

const struct command tire_fit_command = {
    .name = "tire fit",
    .operands = "DATA.csv... | TIRE",
    .min_operands = 1,
    .max_operands = OPERANDS_UNLIMITED,
    .summary = "Fits a magic_simple or Dugoff tire to measurements, or to another tire.",
    .details = "The data have the columns fz, kappa, alpha, fx and fy, and may have mz, gamma and vx, each "
               "with its\n"
               "unit: `Fz [kN]`, `alpha_deg`, or a row of units. Sweeps may come in several files.",
    .options =
        (const struct command_option[]){
            {"output", "PATH", "the tire, as .yaml (default: standard output)", 'o'},
            {"model", "NAME", "magic_simple (default for data) or dugoff (default for a tire)", 0},
            {"plot", "PATH", "fit against data, as .svg or .png (default: .svg beside the output)", 0},
            {"load", "FORCE", "at which a tire is sampled; repeatable (default 0.7, 1 and 1.3 times nominal)",
             0},
            {"speed", "SPEED", "of a sampled tire, and of data that state none (default 16.7 m/s)", 0},
            {"fill-from", "TIRE", "take the direction that was not measured from this tire", 0},
            TIRE_FORMAT_OPTIONS,
            {}},
    .examples = "vplant tire fit braking.csv cornering.csv -o measured.yaml\n"
                "vplant tire fit rig.csv -o measured.yaml --negate fy --unit alpha=deg --column kappa=SX\n"
                "vplant tire fit supplier.tir -o dugoff.yaml --load 4.2kN",
    .run = run,
};
