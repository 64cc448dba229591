/* A job file of `vplant identify`, with its recording. docs/identify.md describes it. */
#pragma once

#include "analysis/identify/measured.h"
#include "io/text/shown_unit.h"
#include "plant/plant.h"

/* One number to find. It may stand for several parameters, which then stay equal. */
struct unknown {
    const char *title;
    const char **names; /* dotted, within the vehicle */
    size_t name_count;
    struct shown_unit unit; /* as its bounds are written */
    double min, max, start;
};

struct response {
    const char *signal;
    struct measured_channel measured;
    double weight;
};

struct job {
    struct load *load;
    const struct node *root;
    struct node *vehicle;
    struct plant_params *params;
    const char *note;
    struct unknown *unknowns;
    size_t unknown_count;

    struct measured_drive drive;
    struct measured_channel steering, speed;
    struct response *responses;
    size_t response_count;
    size_t held_from, held_to; /* the samples that the fit does not see; equal if there are none */
};

struct job_request {
    const char *path;
    const char *const *overrides;
    const char *scored_vehicle; /* if given, it replaces the job's, and nothing is fitted */
    const char *recording;      /* if given, it replaces the job's file, `from` and `to` */
};

/* Everything lives in `load`. */
bool job_load(struct load *load, const struct job_request *request, struct job *job);

/* Puts a value for each unknown into a copy of job->params. Any thread. */
void job_apply(const struct job *job, const double *values, struct vehicle_params *vehicle);
