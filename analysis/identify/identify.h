/* Fits a job's unknowns to its recording, and scores a car against it. A function here that fails has set
 * job->load->problem. Results live in job->load. */
#pragma once

#include "analysis/compare/likeness.h"
#include "analysis/fit/least_squares.h"
#include "analysis/identify/job.h"

struct estimate {
    struct fit_variable *variables; /* by unknown; errors allow for residuals that follow each other */
    /* Unknowns with one number here can stand in for each other: it is the index of the first of them. */
    size_t *family;
    size_t drive_count;
    bool converged;
};

bool identify_fit(const struct job *job, size_t thread_count, struct estimate *estimate);

/* Whether the data leave a good part of the unknown's range open. */
bool estimate_is_loose(const struct fit_variable *variable);

enum drive_part { PART_FITTED, PART_HELD_OUT, PART_WHOLE, PART_COUNT };

struct score {
    const double *simulated;
    struct likeness parts[PART_COUNT]; /* simulated minus measured */
};

/* One for each response; nullptr on failure. */
const struct score *identify_score(const struct job *job, const struct plant_params *params);

/* Whether the job has this part: without a hold-out there is only the whole. */
bool job_has_part(const struct job *job, enum drive_part part);
