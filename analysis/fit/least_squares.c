/* A bounded value is the sine of a free angle, as in MINUIT. */
#include "analysis/fit/least_squares.h"

#include "analysis/parallel/parallel.h"
#include "plant/base/arena.h"

#include <cminpack-1/cminpack.h>
#include <float.h>
#include <limits.h>
#include <math.h>

/* One variable moved a little, for its column of the Jacobian. */
struct probe {
    double value, step;
    double *values;
    bool failed;
    struct problem problem;
};

struct solver {
    struct least_squares *fit;
    struct problem *problem;
    struct arena arena;
    double *values, *residuals, *jacobian;
    int *pivots;
    struct probe *probes;
};

/* The full turn keeps the relative difference step away from zero. At a bound the sine has no slope,
 * so a start there is moved inside. */
static double angle_of(const struct fit_variable *variable)
{
    const double share = (variable->value - variable->min) / (variable->max - variable->min);
    return 2 * M_PI + asin(2 * fmin(fmax(share, 1e-4), 1 - 1e-4) - 1);
}

static double value_of(const struct fit_variable *variable, double angle)
{
    return fmin(variable->min + (variable->max - variable->min) * (1 + sin(angle)) / 2, variable->max);
}

static bool evaluate(const struct least_squares *fit, const double *values, double *residuals,
                     struct problem *problem)
{
    if (!fit->residuals(fit->context, values, residuals, problem))
        return false;
    for (size_t i = 0; i < fit->residual_count; i++)
        if (!isfinite(residuals[i]))
            return problem_set(problem, "the fit met a value that is not finite; narrow its bounds");
    return true;
}

static void find_column(void *context, size_t j)
{
    const struct solver *solver = context;
    const struct least_squares *fit = solver->fit;
    struct probe *probe = &solver->probes[j];
    double *column = solver->jacobian + j * fit->residual_count;
    for (size_t i = 0; i < fit->variable_count; i++)
        probe->values[i] = i == j ? probe->value : solver->values[i];
    probe->failed = !evaluate(fit, probe->values, column, &probe->problem);
    for (size_t i = 0; !probe->failed && i < fit->residual_count; i++)
        column[i] = (column[i] - solver->residuals[i]) / probe->step;
}

/* By forward differences from `values` and `residuals` to each probe. */
static bool find_columns(struct solver *solver)
{
    struct least_squares *fit = solver->fit;
    parallel_for(fit->variable_count, fit->thread_count, find_column, solver);
    fit->evaluations += fit->variable_count;
    for (size_t j = 0; j < fit->variable_count; j++) {
        if (solver->probes[j].failed) {
            *solver->problem = solver->probes[j].problem;
            return false;
        }
    }
    return true;
}

static double difference_share(const struct least_squares *fit)
{
    return sqrt(fmax(fit->noise, DBL_EPSILON));
}

/* When it wants the Jacobian, cminpack passes the solver's own arrays. It also sets the signature. */
// NOLINTBEGIN(readability-non-const-parameter)
static int evaluate_angles(void *context, int, int variable_count, const double *angles, double *residuals,
                           double *, int, int purpose)
{
    enum { WANTS_JACOBIAN = 2 };
    struct solver *solver = context;
    struct least_squares *fit = solver->fit;
    for (int i = 0; i < variable_count; i++) {
        solver->values[i] = value_of(&fit->variables[i], angles[i]);
        solver->probes[i].step = difference_share(fit) * fmax(fabs(angles[i]), 1);
        solver->probes[i].value = value_of(&fit->variables[i], angles[i] + solver->probes[i].step);
    }
    if (purpose == WANTS_JACOBIAN)
        return find_columns(solver) ? 0 : -1;
    fit->evaluations++;
    return evaluate(fit, solver->values, residuals, solver->problem) ? 0 : -1;
}
// NOLINTEND(readability-non-const-parameter)

static double *doubles(struct solver *solver, size_t count)
{
    return ARENA_NEW(&solver->arena, double, count);
}

static bool minimise(struct solver *solver)
{
    enum { SCALES_ARE_GIVEN = 2, TOO_MANY_EVALUATIONS = 5, TRIALS_PER_ITERATION = 2 };
    struct least_squares *fit = solver->fit;
    const size_t m = fit->residual_count, n = fit->variable_count;
    const double tolerance = fit->tolerance > 0 ? fit->tolerance : 1e-8, first_step_share = 0.02;
    const size_t most_evaluations =
        TRIALS_PER_ITERATION * (fit->most_iterations ? fit->most_iterations : 100);
    double *angles = doubles(solver, n), *scales = doubles(solver, n);
    for (size_t i = 0; i < n; i++) {
        angles[i] = angle_of(&fit->variables[i]);
        scales[i] = 1;
    }
    int evaluations, jacobians;
    const int reason =
        lmder(evaluate_angles, solver, (int)m, (int)n, angles, solver->residuals, solver->jacobian, (int)m,
              tolerance, tolerance / 100, 0, (int)most_evaluations, scales, SCALES_ARE_GIVEN,
              first_step_share, 0, &evaluations, &jacobians, solver->pivots, doubles(solver, n),
              doubles(solver, n), doubles(solver, n), doubles(solver, n), doubles(solver, m));
    if (reason < 0)
        return false;
    fit->converged = reason != TOO_MANY_EVALUATIONS;
    fit->sum_of_squares = pow(enorm((int)m, solver->residuals), 2);
    for (size_t i = 0; i < n; i++) {
        fit->variables[i].value = solver->values[i] = value_of(&fit->variables[i], angles[i]);
        fit->variables[i].at_bound = fabs(sin(angles[i])) > 1 - 1e-4;
    }
    return true;
}

/* Against each variable's share of its range, stepping towards the middle. */
static bool find_jacobian(struct solver *solver)
{
    const struct least_squares *fit = solver->fit;
    for (size_t j = 0; j < fit->variable_count; j++) {
        const struct fit_variable *variable = &fit->variables[j];
        struct probe *probe = &solver->probes[j];
        probe->step = copysign(difference_share(fit), variable->min + variable->max - 2 * variable->value);
        probe->value = variable->value + probe->step * (variable->max - variable->min);
    }
    return find_columns(solver);
}

static void find_covariance(struct solver *solver)
{
    struct least_squares *fit = solver->fit;
    const size_t m = fit->residual_count, n = fit->variable_count;
    double *r = solver->jacobian, *diagonal = doubles(solver, n);
    qrfac((int)m, (int)n, r, (int)m, 1, solver->pivots, (int)n, diagonal, doubles(solver, n),
          doubles(solver, n));
    for (size_t j = 0; j < n; j++)
        r[j * m + j] = diagonal[j];
    covar((int)n, r, (int)m, solver->pivots, DBL_EPSILON, doubles(solver, n));
    const double variance = fit->sum_of_squares / fmax((double)(m - n), 1);
    for (size_t j = 0; j < n; j++) {
        struct fit_variable *variable = &fit->variables[j];
        for (size_t i = 0; i < n; i++)
            fit->covariance[j * n + i] = variance * r[j * m + i] * (variable->max - variable->min) *
                                         (fit->variables[i].max - fit->variables[i].min);
        variable->standard_error = r[j * m + j] > 0 ? sqrt(fit->covariance[j * n + j]) : INFINITY;
    }
}

bool least_squares_solve(struct least_squares *fit, struct problem *problem)
{
    const size_t m = fit->residual_count, n = fit->variable_count;
    if (n == 0 || m < n || m > INT_MAX / n)
        return problem_set(problem, "cannot fit %zu values to %zu data points", n, m);
    for (size_t i = 0; i < n; i++)
        if (!(fit->variables[i].min < fit->variables[i].max) ||
            !isfinite(fit->variables[i].max - fit->variables[i].min))
            return problem_set(problem, "the bounds %g and %g leave nothing to fit", fit->variables[i].min,
                               fit->variables[i].max);
    struct solver solver = {.fit = fit, .problem = problem};
    solver.values = doubles(&solver, n);
    solver.residuals = doubles(&solver, m);
    solver.jacobian = doubles(&solver, m * n);
    solver.pivots = ARENA_NEW(&solver.arena, int, n);
    solver.probes = ARENA_NEW(&solver.arena, struct probe, n);
    for (size_t j = 0; j < n; j++)
        solver.probes[j].values = doubles(&solver, n);
    fit->evaluations = 0;
    const bool ok = minimise(&solver) && (!fit->covariance || find_jacobian(&solver));
    if (ok && fit->covariance)
        find_covariance(&solver);
    arena_free(&solver.arena);
    return ok;
}
