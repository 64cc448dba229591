/* A curve of any length in constant memory. Each stretch of samples is kept as its extremes in x and in y, so
 * no peak is lost; when the room is used up, stretches are joined in pairs. */
#pragma once

#include "plant/base/arena.h"

#include <stdint.h>

struct thinned {
    struct stretch {
        struct extreme {
            double x, y;
            uint64_t order;
        } left, right, low, high;
    } *stretches;
    size_t capacity, count;
    uint64_t samples, samples_per_stretch, room_in_last;
};

/* `capacity` is even. */
struct thinned thinned_new(struct arena *arena, size_t capacity);

/* Passes over points that aren't finite. */
void thinned_add(struct thinned *curve, double x, double y);

struct points {
    double *x, *y;
    size_t count;
};

/* In the order in which they were added, each coordinate divided by its unit. */
struct points thinned_points(const struct thinned *curve, double x_unit, double y_unit, struct arena *arena);
