#include "analysis/report/thinned.h"

#include <math.h>

enum { EXTREMES = 4 };

struct thinned thinned_new(struct arena *arena, size_t capacity)
{
    return (struct thinned){.stretches = ARENA_NEW(arena, struct stretch, capacity),
                            .capacity = capacity,
                            .samples_per_stretch = 1};
}

static inline void widen(struct stretch *stretch, const struct stretch *by)
{
    if (by->left.x < stretch->left.x)
        stretch->left = by->left;
    if (by->right.x > stretch->right.x)
        stretch->right = by->right;
    if (by->low.y < stretch->low.y)
        stretch->low = by->low;
    if (by->high.y > stretch->high.y)
        stretch->high = by->high;
}

static void join_pairs(struct thinned *curve)
{
    curve->count /= 2;
    curve->samples_per_stretch *= 2;
    for (size_t i = 0; i < curve->count; i++) {
        curve->stretches[i] = curve->stretches[2 * i];
        widen(&curve->stretches[i], &curve->stretches[2 * i + 1]);
    }
}

void thinned_add(struct thinned *curve, double x, double y)
{
    if (!isfinite(x + y))
        return;
    const struct extreme point = {x, y, curve->samples++};
    if (curve->room_in_last) {
        widen(&curve->stretches[curve->count - 1], &(struct stretch){point, point, point, point});
    } else {
        if (curve->count == curve->capacity)
            join_pairs(curve);
        curve->stretches[curve->count++] = (struct stretch){point, point, point, point};
        curve->room_in_last = curve->samples_per_stretch;
    }
    curve->room_in_last--;
}

/* The first of the stretch's extremes from `order` on; nullptr if there is none. */
static const struct extreme *next_extreme(const struct stretch *stretch, uint64_t order)
{
    const struct extreme *const all[EXTREMES] = {&stretch->left, &stretch->right, &stretch->low,
                                                 &stretch->high};
    const struct extreme *next = nullptr;
    for (size_t i = 0; i < EXTREMES; i++)
        if (all[i]->order >= order && (!next || all[i]->order < next->order))
            next = all[i];
    return next;
}

struct points thinned_points(const struct thinned *curve, double x_unit, double y_unit, struct arena *arena)
{
    struct points points = {ARENA_NEW(arena, double, EXTREMES * curve->count),
                            ARENA_NEW(arena, double, EXTREMES * curve->count), 0};
    for (const struct stretch *stretch = curve->stretches; stretch < curve->stretches + curve->count;
         stretch++)
        for (const struct extreme *point = next_extreme(stretch, 0); point;
             point = next_extreme(stretch, point->order + 1)) {
            points.x[points.count] = point->x / x_unit;
            points.y[points.count++] = point->y / y_unit;
        }
    return points;
}
