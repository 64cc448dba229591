/* After ISO 3888-1 and -2. The course begins at x = 0. The result depends on the driver's line, so the driver
 * first practises without the ECU, and keeps the line that passes the cones with the most room. */
#include "analysis/procedure/procedure.h"

#include "plant/base/portable_math.h"

enum { LANE_COUNT = 3, CONES_PER_SIDE = 5, PRACTICE_ROUNDS = 4 };
constexpr double LEAD_IN_S = 1;
constexpr double PREVIEW_S = 0.4;
constexpr double PATH_STEP_M = 1;
constexpr double AMPLE_CLEARANCE_M = 0.15;

/* clang-format off */
#define LANE_CHANGE_PARAMS(P, T) \
    P(T, NUMBER, speed_mps, "speed", "m/s", 80 * MPS_PER_KMPH, 5, 60, "held throughout") \
    P(T, NUMBER, exit_m, "exit_length", "m", 30, 15, 30, "of the last lane") \
    P(T, NUMBER, offset_m, "offset", "m", 3.5, 1, 10, "from the first lane's right edge to the second's")
#define AVOIDANCE_PARAMS(P, T) \
    P(T, NUMBER, speed_mps, "speed", "m/s", 60 * MPS_PER_KMPH, 5, 40, "until the pedal is released, 2 m into the course")
PARAM_STRUCT(lane_change_settings, LANE_CHANGE_PARAMS);
PARAM_STRUCT(avoidance_settings, AVOIDANCE_PARAMS);
PARAM_TABLE(lane_change_settings, LANE_CHANGE_PARAMS);
PARAM_TABLE(avoidance_settings, AVOIDANCE_PARAMS);
/* clang-format on */

enum { CONES_HIT, CLEARANCE, EXIT_SPEED, FIGURE_COUNT };
static const struct procedure_figure figures[FIGURE_COUNT] = {
    {"cones_hit", "", "or passed on the wrong side, or never reached; in both directions together"},
    {"clearance", "m", "the least between the body and a cone; negative for a hit"},
    {"exit_speed", "km/h", "at the last cones; the lower of both directions"},
};

/* For a first swerve to the left. */
struct course {
    struct coned_lane {
        double from_m, to_m, centre_m, width_m;
    } lanes[LANE_COUNT];
    double speed_mps;
    bool coasts;
};

/* How the driver's line departs from the lanes' centres and ends. Each of the two swerves is an S. */
enum {
    FIRST_EARLY,
    FIRST_LATE,
    SECOND_EARLY,
    SECOND_LATE,
    ENTRY_SHIFT,
    MIDDLE_SHIFT,
    EXIT_SHIFT,
    LINE_TERMS
};
struct line {
    double term_m[LINE_TERMS];
};

static double swerved(double x_m, double from_m, double to_m)
{
    return (1 - portable_cos(PI * fmin(1, fmax(0, (x_m - from_m) / (to_m - from_m))))) / 2;
}

static double line_y_m(const struct course *course, const struct line *line, double x_m)
{
    const struct coned_lane *lane = course->lanes;
    const double *term_m = line->term_m;
    const double entry_m = term_m[ENTRY_SHIFT], middle_m = lane[1].centre_m + term_m[MIDDLE_SHIFT];
    const double exit_m = lane[2].centre_m + term_m[EXIT_SHIFT];
    return entry_m +
           (middle_m - entry_m) *
               swerved(x_m, lane[0].to_m - term_m[FIRST_EARLY], lane[1].from_m + term_m[FIRST_LATE]) +
           (exit_m - middle_m) *
               swerved(x_m, lane[1].to_m - term_m[SECOND_EARLY], lane[2].from_m + term_m[SECOND_LATE]);
}

static const char *scenario(const struct conduct *conduct, struct arena *arena, const struct course *course,
                            const struct line *line, double sign)
{
    const struct vehicle_params *car = &conduct->car->params.vehicle;
    const double start_m = -car->length_m - course->speed_mps * LEAD_IN_S,
                 end_m = course->lanes[2].to_m + car->length_m;
    const char *path =
        arena_printf(arena, "[%.3f m, %.6f m]", start_m, sign * line_y_m(course, line, start_m));
    for (int i = 0; i * PATH_STEP_M < end_m; i++)
        path = arena_printf(arena, "%s, [%.3f m, %.6f m]", path, i * PATH_STEP_M,
                            sign * line_y_m(course, line, i * PATH_STEP_M));
    const char *release = !course->coasts ? ""
                          : car->driveline.given
                              ? "events: [{when: body.x > 2 m, set: {input.throttle: 0}}]\n"
                              : "events: [{when: body.x > 2 m, set: {input.*.drive_torque: 0}}]\n";
    return arena_printf(
        arena,
        "start: {speed: %.9g m/s, x: %.3f m, y: %.6f m}\nduration: %.0f s\nuntil: body.x > %.3f m\n"
        "driver: {speed: %.9g m/s, preview: %g s, path: [%s]}\n%s",
        course->speed_mps, start_m, sign * line_y_m(course, line, start_m),
        2 * (end_m - start_m) / course->speed_mps + 1, end_m, course->speed_mps, PREVIEW_S, path, release);
}

/* The room between a cone and the body's side, while they are abreast. `side` is 1 for a cone to the left. */
static double cone_clearance_m(const struct vehicle_params *car, const struct trace *trace, double x_m,
                               double y_m, double side)
{
    const double centre_m = (car->front.distance_m - car->rear.distance_m) / 2;
    double least_m = NAN;
    for (size_t i = 0; i < trace->x_m.count; i++) {
        const double dx_m = x_m - trace->x_m.values[i], dy_m = y_m - trace->y_m.values[i],
                     yaw_rad = trace->yaw_rad.values[i];
        if (fabs(dx_m) > car->length_m)
            continue;
        const double cosine = portable_cos(yaw_rad), sine = portable_sin(yaw_rad);
        if (fabs(dx_m * cosine + dy_m * sine - centre_m) <= car->length_m / 2)
            least_m = fmin(least_m, side * (dy_m * cosine - dx_m * sine) - car->width_m / 2);
    }
    return least_m;
}

struct passage {
    int cones_hit;
    double clearance_m;
    double crowding; /* falls smoothly as the nearest cones get more room */
};

static struct passage pass_cones(const struct conduct *conduct, const struct course *course,
                                 const struct trace *trace, double sign)
{
    struct passage passage = {.clearance_m = NAN};
    for (const struct coned_lane *lane = course->lanes; lane < course->lanes + LANE_COUNT; lane++) {
        for (int cone = 0; cone < 2 * CONES_PER_SIDE; cone++) {
            const int along = cone / 2;
            const double side = cone % 2 ? 1 : -1,
                         x_m = lane->from_m + (lane->to_m - lane->from_m) * along / (CONES_PER_SIDE - 1);
            const double room_m = cone_clearance_m(&conduct->car->params.vehicle, trace, x_m,
                                                   sign * lane->centre_m + side * lane->width_m / 2, side);
            const double lack_m = isnan(room_m) ? lane->width_m : fmax(0, 2 * AMPLE_CLEARANCE_M - room_m);
            passage.cones_hit += !(room_m > 0);
            passage.clearance_m = fmin(passage.clearance_m, room_m);
            passage.crowding += lack_m * lack_m * lack_m * lack_m;
        }
    }
    return passage;
}

/* Keeps the line if it is the best so far. False if the procedure can't go on. */
static bool try_line(struct conduct *conduct, const struct course *course, struct line line,
                     struct line *best, struct passage *best_passage)
{
    struct arena arena = {};
    struct trace trace;
    const bool driven = conduct->rehearse(conduct, scenario(conduct, &arena, course, &line, 1), &trace);
    arena_free(&arena);
    const struct passage passage = driven ? pass_cones(conduct, course, &trace, 1) : *best_passage;
    if (passage.crowding < best_passage->crowding) {
        *best = line;
        *best_passage = passage;
    }
    return driven;
}

/* A search along each term in turn, with steps that halve. */
static bool practise(struct conduct *conduct, const struct course *course, struct line *line)
{
    struct passage best = {.crowding = INFINITY};
    if (!try_line(conduct, course, *line, line, &best))
        return false;
    for (int round = 0; round < PRACTICE_ROUNDS; round++) {
        for (int term = 0; term < LINE_TERMS && !(best.clearance_m >= AMPLE_CLEARANCE_M); term++) {
            const double step_m = (term < ENTRY_SHIFT ? 1.5 : 0.15) / (1 + round),
                         before_m = line->term_m[term];
            for (int sign = 1; sign >= -1 && line->term_m[term] == before_m; sign -= 2) {
                struct line changed = *line;
                changed.term_m[term] += sign * step_m;
                if (!try_line(conduct, course, changed, line, &best))
                    return false;
            }
        }
    }
    return true;
}

static void drive(struct conduct *conduct, const struct course *course, struct line line)
{
    double *found = conduct->figures_si;
    if (!practise(conduct, course, &line))
        return;
    for (const struct direction *direction = directions; direction < directions + DIRECTION_COUNT;
         direction++) {
        struct trace trace;
        json_t *run =
            conduct->play(conduct, direction->name,
                          scenario(conduct, conduct->arena, course, &line, direction->sign), &trace);
        if (!run)
            return;
        const struct passage passage = pass_cones(conduct, course, &trace, direction->sign);
        const double exit_mps =
            samples_at(trace.speed_mps, samples_crossing(trace.x_m, 0, course->lanes[2].to_m, 1));
        const double of_run[FIGURE_COUNT] = {passage.cones_hit, passage.clearance_m, exit_mps};
        for (int i = 0; i < FIGURE_COUNT; i++) {
            result_set_figure(run, figures[i].name, of_run[i], figures[i].unit);
            found[i] = i == CONES_HIT ? fmax(0, found[i]) + of_run[i] : fmin(found[i], of_run[i]);
        }
        if (passage.cones_hit)
            result_object(run, VERDICT_FAIL, "%d cone%s hit", passage.cones_hit,
                          passage.cones_hit == 1 ? " was" : "s were");
    }
}

/* In both courses the first and the last lane share their right edge. */
static void perform_lane_change(struct conduct *conduct, const void *given)
{
    const struct lane_change_settings *settings = given;
    const double car_m = conduct->car->params.vehicle.width_m;
    const double entry_m = 1.1 * car_m + 0.25, middle_m = 1.2 * car_m + 0.25, exit_m = 1.3 * car_m + 0.25;
    const struct course course = {
        .lanes = {{0, 15, 0, entry_m},
                  {45, 70, settings->offset_m + (middle_m - entry_m) / 2, middle_m},
                  {95, 95 + settings->exit_m, (exit_m - entry_m) / 2, exit_m}},
        .speed_mps = settings->speed_mps,
    };
    drive(conduct, &course, (struct line){{2, 2, 3, 3, 0, 0, 0}});
}

static void perform_avoidance(struct conduct *conduct, const void *given)
{
    const double car_m = conduct->car->params.vehicle.width_m;
    const double entry_m = 1.1 * car_m + 0.25, middle_m = car_m + 1, exit_m = fmax(3, 1.3 * car_m + 0.25);
    const struct course course = {
        .lanes = {{0, 12, 0, entry_m},
                  {25.5, 36.5, entry_m / 2 + 1 + middle_m / 2, middle_m},
                  {49, 61, (exit_m - entry_m) / 2, exit_m}},
        .speed_mps = ((const struct avoidance_settings *)given)->speed_mps,
        .coasts = true,
    };
    drive(conduct, &course, (struct line){{4, 4, 6, 5, 0, -0.1, 0}});
}

static bool has_body(const struct plant_model *car, const void *, struct problem *problem)
{
    return (car->params.vehicle.width_m > 0 && car->params.vehicle.length_m > 0) ||
           problem_at_key(problem, "vehicle",
                          "a course between cones needs the car's `width` and `length`; add them");
}

const struct procedure double_lane_change = {
    .name = "double_lane_change",
    .title = "double lane change, after ISO 3888-1",
    .settings = &lane_change_settings_table,
    .figures = figures,
    .figure_count = FIGURE_COUNT,
    .suits = has_body,
    .perform = perform_lane_change,
};

const struct procedure obstacle_avoidance = {
    .name = "obstacle_avoidance",
    .title = "obstacle avoidance, after ISO 3888-2",
    .settings = &avoidance_settings_table,
    .figures = figures,
    .figure_count = FIGURE_COUNT,
    .suits = has_body,
    .perform = perform_avoidance,
};
