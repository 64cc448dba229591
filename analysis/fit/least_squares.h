/* Least squares within bounds, by cminpack's Levenberg-Marquardt. Any thread. */
#pragma once

#include "plant/base/problem.h"

struct fit_variable {
    double value;          /* the start, and then the result */
    double min, max;       /* finite, and not needlessly wide: they also set the variable's scale */
    double standard_error; /* set with the covariance; infinite if the residuals say nothing of it */
    bool at_bound;
};

struct least_squares {
    /* Fills all residuals for these values, which are within their bounds. To give up, it sets the problem
     * and returns false. */
    bool (*residuals)(void *context, const double *values, double *residuals, struct problem *problem);
    void *context;
    size_t residual_count;
    struct fit_variable *variables;
    size_t variable_count;
    /* The residuals' relative rounding error, which sets the difference step; 0 for a double's. */
    double noise;
    double tolerance;       /* relative, of the sum of squares; 0 for 1e-8 */
    size_t most_iterations; /* 0 for 100 */
    size_t thread_count;    /* above 1, `residuals` is called on that many threads at once; the result is the
                               same */
    /* nullptr, or room for variable_count^2 values. It assumes independent residuals of one variance. */
    double *covariance;

    /* Results: */
    double sum_of_squares;
    size_t evaluations;
    bool converged; /* else the variables hold the best values so far */
};

bool least_squares_solve(struct least_squares *fit, struct problem *problem);
