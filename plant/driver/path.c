#include "plant/driver/path.h"

#include "plant/base/portable_math.h"
#include "plant/signal/unit.h"

#include <math.h>

constexpr int CIRCLE_SEGMENTS = 3600;

static double distance_m(struct path_point a, struct path_point b)
{
    return sqrt((b.x_m - a.x_m) * (b.x_m - a.x_m) + (b.y_m - a.y_m) * (b.y_m - a.y_m));
}

void path_add(struct path *path, struct arena *arena, double x_m, double y_m)
{
    struct path_point point = {x_m, y_m, 0};
    if (path->count) {
        const struct path_point last = path->points[path->count - 1];
        point.along_m = last.along_m + distance_m(last, point);
        if (point.along_m == last.along_m)
            return;
    }
    *ARENA_APPEND(arena, path->points, path->count) = point;
}

struct path path_circle(struct arena *arena, double radius_m)
{
    struct path path = {.closed = true};
    for (int i = 0; i <= CIRCLE_SEGMENTS; i++) {
        const double angle_rad = 2 * PI * i / CIRCLE_SEGMENTS;
        path_add(&path, arena, fabs(radius_m) * portable_sin(angle_rad),
                 radius_m * (1 - portable_cos(angle_rad)));
    }
    return path;
}

struct path_point path_at(const struct path *path, double along_m)
{
    const double length_m = path->points[path->count - 1].along_m;
    if (path->closed)
        along_m -= length_m * floor(along_m / length_m);
    size_t low = 0, high = path->count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(path->points[middle].along_m <= along_m ? &low : &high) = middle;
    }
    const struct path_point a = path->points[low], b = path->points[high];
    const double share = (along_m - a.along_m) / (b.along_m - a.along_m);
    return (struct path_point){a.x_m + share * (b.x_m - a.x_m), a.y_m + share * (b.y_m - a.y_m), along_m};
}

struct path_bend path_bend_at(const struct path *path, double along_m, double span_m)
{
    const struct path_point a = path_at(path, along_m - span_m), b = path_at(path, along_m),
                            c = path_at(path, along_m + span_m);
    const double chord_m = distance_m(a, c), sides_m3 = distance_m(a, b) * distance_m(b, c) * chord_m;
    if (sides_m3 == 0) /* the path doubles back on itself */
        return (struct path_bend){1, 0, 0};
    const double twice_area_m2 = (b.x_m - a.x_m) * (c.y_m - b.y_m) - (b.y_m - a.y_m) * (c.x_m - b.x_m);
    return (struct path_bend){(c.x_m - a.x_m) / chord_m, (c.y_m - a.y_m) / chord_m,
                              2 * twice_area_m2 / sides_m3};
}
