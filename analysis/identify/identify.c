#include "analysis/identify/identify.h"

#include "analysis/identify/rig.h"

constexpr double HOPELESS = 100.0; /* standard deviations: the residual of a trial car that can't be driven */
/* gives steps that stand clear of the rounding in a long simulation */
constexpr double DIFFERENCE_NOISE = 1e-11;
constexpr double TOLERANCE = 1e-5;
constexpr double BLOCK_S = 3.0; /* errors further apart than this count as independent */
constexpr double INSEPARABLE_CORRELATION = 0.95;
constexpr double LOOSE_SHARE = 0.25;

struct fitting {
    const struct job *job;
    double *scales; /* by response */
    size_t driven_count, fitted_count, residual_count;
};

static bool is_held_out(const struct job *job, size_t sample)
{
    return sample >= job->held_from && sample < job->held_to;
}

static bool drive_with(const struct fitting *fitting, const double *values, double *residuals,
                       struct problem *problem)
{
    const struct job *job = fitting->job;
    struct arena arena = {};
    struct plant_params *params = ARENA_NEW(&arena, struct plant_params, 1);
    double *simulated = ARENA_NEW(&arena, double, job->response_count * fitting->driven_count);
    *params = *job->params;
    job_apply(job, values, &params->vehicle);
    const bool driven = rig_drive(job, params, fitting->driven_count, simulated, problem);
    for (size_t j = 0; j < job->response_count; j++)
        for (size_t i = 0; fitting->scales[j] > 0 && i < fitting->driven_count; i++)
            if (!is_held_out(job, i))
                *residuals++ = driven ? fitting->scales[j] * (simulated[j * fitting->driven_count + i] -
                                                              job->responses[j].measured.values[i])
                                      : HOPELESS * job->responses[j].weight;
    arena_free(&arena);
    return driven;
}

/* A trial that fails only sends the search back. */
static bool find_residuals(void *fitting, const double *values, double *residuals, struct problem *problem)
{
    drive_with(fitting, values, residuals, problem);
    return true;
}

static double fitted_deviation(const struct fitting *fitting, const double *values)
{
    const struct job *job = fitting->job;
    const double first = values[job->held_from ? 0 : job->held_to], count = (double)fitting->fitted_count;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < fitting->driven_count; i++) {
        const double offset = is_held_out(job, i) ? 0 : values[i] - first;
        sum += offset;
        squares += offset * offset;
    }
    return sqrt(fmax(squares / count - sum * sum / (count * count), 0));
}

static bool prepare(const struct job *job, struct fitting *fitting)
{
    *fitting =
        (struct fitting){.job = job,
                         .scales = ARENA_NEW(&job->load->arena, double, job->response_count),
                         .driven_count = job->held_to == job->drive.count ? job->held_from : job->drive.count,
                         .fitted_count = job->drive.count - (job->held_to - job->held_from)};
    for (size_t j = 0; j < job->response_count; j++) {
        const struct response *response = &job->responses[j];
        if (response->weight == 0)
            continue;
        const double deviation = fitted_deviation(fitting, response->measured.values);
        if (deviation == 0)
            return node_fail(
                job->load, response->measured.expression,
                "this never changes in the fitted part of the drive; check the mapping, or remove it");
        fitting->scales[j] = response->weight / deviation;
        fitting->residual_count += fitting->fitted_count;
    }
    return fitting->residual_count || node_fail(job->load, node_get(job->root, "match"),
                                                "every weight is 0, so there is nothing to fit to");
}

/* A model's errors last for seconds, so a drive holds far fewer independent ones than samples. This is the
 * factor by which that widens a standard error, by the method of batch means. */
static double error_widening(const struct fitting *fitting, const double *residuals)
{
    const size_t block = (size_t)ceil(BLOCK_S / fitting->job->drive.every_s);
    double squares = 0, block_squares = 0, block_sum = 0;
    for (size_t i = 0; i < fitting->residual_count; i++) {
        squares += residuals[i] * residuals[i];
        block_sum += residuals[i];
        if ((i + 1) % block == 0 || i + 1 == fitting->residual_count) {
            block_squares += block_sum * block_sum;
            block_sum = 0;
        }
    }
    return block_squares > squares ? sqrt(block_squares / squares) : 1;
}

static void find_families(const double *covariance, size_t count, size_t *family)
{
    for (size_t i = 0; i < count; i++)
        family[i] = i;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            const double correlation =
                covariance[i * count + j] / sqrt(covariance[i * count + i] * covariance[j * count + j]);
            const size_t kept = family[i] < family[j] ? family[i] : family[j],
                         merged = family[i] + family[j] - kept;
            for (size_t k = 0; fabs(correlation) > INSEPARABLE_CORRELATION && k < count; k++)
                family[k] = family[k] == merged ? kept : family[k];
        }
    }
}

bool estimate_is_loose(const struct fit_variable *variable)
{
    return variable->standard_error > LOOSE_SHARE * (variable->max - variable->min);
}

bool identify_fit(const struct job *job, size_t thread_count, struct estimate *estimate)
{
    struct load *load = job->load;
    const size_t count = job->unknown_count;
    struct fitting fitting;
    if (!prepare(job, &fitting))
        return false;
    struct least_squares fit = {.residuals = find_residuals,
                                .context = &fitting,
                                .residual_count = fitting.residual_count,
                                .variables = ARENA_NEW(&load->arena, struct fit_variable, count),
                                .variable_count = count,
                                .noise = DIFFERENCE_NOISE,
                                .tolerance = TOLERANCE,
                                .thread_count = thread_count,
                                .covariance = ARENA_NEW(&load->arena, double, count *count)};
    double *values = ARENA_NEW(&load->arena, double, count);
    double *residuals = ARENA_NEW(&load->arena, double, fitting.residual_count);
    for (size_t i = 0; i < count; i++) {
        const struct unknown *unknown = &job->unknowns[i];
        fit.variables[i] =
            (struct fit_variable){.value = unknown->start, .min = unknown->min, .max = unknown->max};
        values[i] = unknown->start;
    }
    if (!drive_with(&fitting, values, residuals, &load->problem)) {
        if (*load->problem.key)
            problem_prefix(&load->problem, "%s: ", load->problem.key);
        else
            problem_append(&load->problem,
                           "; check the steering's unit and ratio, or start nearer to the car");
        problem_prefix(&load->problem, "with the values that the fit starts from, ");
        return node_blame(load, node_get(job->root, "fit"));
    }
    if (!least_squares_solve(&fit, &load->problem))
        return false;

    for (size_t i = 0; i < count; i++)
        values[i] = fit.variables[i].value;
    drive_with(&fitting, values, residuals, &load->problem);
    const double widening = error_widening(&fitting, residuals);
    for (size_t i = 0; i < count; i++)
        fit.variables[i].standard_error *= widening;
    *estimate = (struct estimate){fit.variables, ARENA_NEW(&load->arena, size_t, count), fit.evaluations,
                                  fit.converged};
    find_families(fit.covariance, count, estimate->family);
    return true;
}

bool job_has_part(const struct job *job, enum drive_part part)
{
    return part == PART_WHOLE || job->held_from < job->held_to;
}

static struct likeness score_part(const struct job *job, const double *simulated, const double *measured,
                                  enum drive_part part)
{
    struct arena arena = {};
    const size_t count = job->drive.count;
    struct paired_samples samples = {ARENA_NEW(&arena, double, count), ARENA_NEW(&arena, double, count),
                                     ARENA_NEW(&arena, double, count), 0};
    for (size_t i = 0; i < count; i++) {
        if (part == PART_WHOLE || is_held_out(job, i) == (part == PART_HELD_OUT)) {
            samples.time_s[samples.count] = job->drive.time_s[i];
            samples.a[samples.count] = simulated[i];
            samples.b[samples.count++] = measured[i];
        }
    }
    const struct likeness likeness = measure_likeness(&samples, &arena);
    arena_free(&arena);
    return likeness;
}

const struct score *identify_score(const struct job *job, const struct plant_params *params)
{
    struct arena *arena = &job->load->arena;
    double *simulated = ARENA_NEW(arena, double, job->response_count * job->drive.count);
    if (!rig_drive(job, params, job->drive.count, simulated, &job->load->problem))
        return nullptr;
    struct score *scores = ARENA_NEW(arena, struct score, job->response_count);
    for (size_t j = 0; j < job->response_count; j++) {
        scores[j].simulated = simulated + j * job->drive.count;
        for (enum drive_part part = 0; part < PART_COUNT; part++)
            if (job_has_part(job, part))
                scores[j].parts[part] =
                    score_part(job, scores[j].simulated, job->responses[j].measured.values, part);
    }
    return scores;
}
