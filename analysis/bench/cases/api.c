/* A step through libvplant and through each FMI version, with one input set and one output read, against the
 * same bare step. The cheapest car shows the overhead most. */
#include "analysis/bench/bench.h"
#include "io/api/fmi/fmi2.h"
#include "io/api/fmi/fmi3.h"
#include "io/api/subject.h"
#include "io/api/vplant.h"

constexpr double MOST_RATIO = 1.2;
constexpr int STEPS = 4000;
constexpr int TURNS = 5;

struct drive {
    vplant *plant;
    struct fmu fmu;
    struct instance_state start;
    void *snapshot;
    unsigned input, output;
    double steering_rad[STEPS], yaw_rate_radps[STEPS];
};

static void step_bare(void *context)
{
    struct drive *drive = context;
    struct instance *instance = drive->fmu.instance;
    instance->state = drive->start;
    for (int i = 0; i < STEPS; i++) {
        instance->state.in.steering_angle_rad = drive->steering_rad[i];
        plant_step(&instance->car, &instance->state.in, &instance->state.plant);
        drive->yaw_rate_radps[i] = instance->state.plant.body.yaw_rate_radps;
    }
}

static void step_library(void *context)
{
    struct drive *drive = context;
    vplant_restore(drive->plant, drive->snapshot, vplant_snapshot_size(drive->plant));
    for (int i = 0; i < STEPS; i++) {
        vplant_set(drive->plant, (int)drive->input, drive->steering_rad[i]);
        vplant_step(drive->plant, 1);
        drive->yaw_rate_radps[i] = vplant_get(drive->plant, (int)drive->output);
    }
}

static void step_fmi2(void *context)
{
    struct drive *drive = context;
    const double step_s = drive->fmu.instance->step_s;
    drive->fmu.instance->state = drive->start;
    for (int i = 0; i < STEPS; i++) {
        fmi2SetReal(&drive->fmu, &drive->input, 1, &drive->steering_rad[i]);
        fmi2DoStep(&drive->fmu, i * step_s, step_s, true);
        fmi2GetReal(&drive->fmu, &drive->output, 1, &drive->yaw_rate_radps[i]);
    }
}

static void step_fmi3(void *context)
{
    struct drive *drive = context;
    const double step_s = drive->fmu.instance->step_s;
    bool has_event, ended, early;
    double time_s = 0;
    drive->fmu.instance->state = drive->start;
    for (int i = 0; i < STEPS; i++) {
        fmi3SetFloat64(&drive->fmu, &drive->input, 1, &drive->steering_rad[i], 1);
        fmi3DoStep(&drive->fmu, i * step_s, step_s, true, &has_event, &ended, &early, &time_s);
        fmi3GetFloat64(&drive->fmu, &drive->output, 1, &drive->yaw_rate_radps[i], 1);
    }
}

/* The ways take turns, so that a slow moment of the machine touches all alike. */
static bool compare_ways(struct bench *bench, const char *car, struct drive *drive)
{
    struct way {
        const char *name;
        void (*work)(void *);
        double ns, result;
    } ways[] = {{"bare", step_bare, INFINITY, 0},
                {"libvplant", step_library, INFINITY, 0},
                {"FMI 2.0", step_fmi2, INFINITY, 0},
                {"FMI 3.0", step_fmi3, INFINITY, 0}};
    for (int turn = 0; turn < TURNS; turn++) {
        for (struct way *way = ways; way < ways + COUNT_OF(ways); way++) {
            way->ns = fmin(way->ns, bench_best_ns(way->work, drive) / STEPS);
            way->result = drive->yaw_rate_radps[STEPS - 1];
        }
    }
    for (const struct way *way = ways; way < ways + COUNT_OF(ways); way++) {
        if (way->result != ways->result)
            return problem_set(&bench->load->problem, "%s: %s ends in another state", car, way->name);
        bench_report(bench,
                     arena_printf(&bench->load->arena, "%s: set, step and get, %s (%.2f x)", car, way->name,
                                  way->ns / ways->ns),
                     way->ns, way == ways ? 0 : MOST_RATIO * ways->ns / bench->yardstick_ns);
    }
    return true;
}

static bool time_car(struct bench *bench, const char *car)
{
    struct load *load = bench->load;
    const char *const overrides[] = {"start.speed=100km/h", nullptr};
    const char *path = arena_printf(&load->arena, "vplant:vehicles/%s.yaml", car);
    struct drive *drive = ARENA_NEW(&load->arena, struct drive, 1);
    struct instance *instance = subject_load(load, path, overrides);
    if (!instance)
        return false;
    drive->plant = vplant_load(path, overrides);
    if (!drive->plant)
        return problem_set(&load->problem, "%s", vplant_error());
    drive->fmu =
        (struct fmu){.instance = instance, .steps_per_s = 1 / instance->step_s, .mode = FMU_STEPPING};
    drive->start = instance->state;
    drive->snapshot = arena_alloc(&load->arena, vplant_snapshot_size(drive->plant), 1);
    vplant_save(drive->plant, drive->snapshot, vplant_snapshot_size(drive->plant));
    drive->input = (unsigned)vplant_find(drive->plant, "input.steering_angle");
    drive->output = (unsigned)vplant_find(drive->plant, "body.yaw_rate");
    for (int i = 0; i < STEPS; i++)
        drive->steering_rad[i] = 0.4 * sin(i * 3e-3);
    const bool agreed = compare_ways(bench, car, drive);
    vplant_free(drive->plant);
    return agreed;
}

bool api_bench(struct bench *bench);
bool api_bench(struct bench *bench)
{
    return time_car(bench, "sedan-7dof") && time_car(bench, "sedan");
}
