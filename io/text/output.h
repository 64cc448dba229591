/* An output file that replaces an older one only once it is whole, and never replaces an input. */
#pragma once

#include "io/config/load.h"

#include <stdio.h>

struct output {
    FILE *file;
    const char *path;
    const char
        *temporary_path; /* for libraries that open files by name; nullptr for standard output or a device */
};

/* "-" is standard output. Refuses a path that is one of load->sources or `also_input` (may be nullptr),
 * or that another output of this process has open. */
bool output_open(struct load *load, const char *path, const char *also_input, struct output *output);

/* Closes and puts the file in place. Reports any write error since it was opened. */
bool output_commit(struct output *output, struct problem *problem);

/* Closes and leaves the older file alone. Harmless after a commit or a failed open. */
void output_abandon(struct output *output);

/* Whether the two are spelt alike, or lead to one existing file. */
bool paths_are_same_file(const char *a, const char *b);
