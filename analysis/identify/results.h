/* What `vplant identify` tells of a car. */
#pragma once

#include "analysis/identify/identify.h"

struct identification {
    const struct job *job;
    const struct estimate *estimate; /* nullptr if the car was only scored */
    const struct score *scores;
};

void identification_print(const struct identification *result, FILE *to);
void identification_write_json(const struct identification *result, FILE *to);
void identification_write_traces(const struct identification *result, FILE *to);
bool identification_plot(const struct identification *result, const char *path);
