/* The XML files of an FMU. */
#pragma once

#include "io/api/core/instance.h"

#include <stdio.h>

struct fmu_contents {
    struct instance *instance; /* as created */
    int version;               /* of FMI: 2 or 3 */
    const char *identifier;    /* of the binary; importers expect the FMU's own name, in C */
    const char *made_from;     /* for people */
    const char **c_files;
    size_t c_file_count;
};

void fmu_write_model_description(struct arena *arena, const struct fmu_contents *fmu, FILE *to);

/* FMI 3 only; FMI 2 lists the sources in the model description. */
void fmu_write_build_description(struct arena *arena, const struct fmu_contents *fmu, FILE *to);
