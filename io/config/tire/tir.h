/* Tire property files (.tir) as suppliers and tools write them. */
#pragma once

#include "io/config/load.h"
#include "plant/tire/tire.h"

/* The file's keys and tables that have no effect, in its order. */
struct tir_ignored {
    struct tir_unused {
        const char *section, *key; /* `key` is nullptr for a table of numbers */
    } *items;
    size_t count;
};

/* Converts to SI, and invents no force coefficient. `ignored` starts zeroed. */
bool tir_load(struct load *load, const char *path, struct tire_params *tire, struct tir_ignored *ignored);
