#include "io/api/vplant.h"

#include "io/api/core/snapshot.h"
#include "io/api/subject.h"

#include <dlfcn.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

struct vplant {
    struct instance *instance;
    struct load load;
};

static thread_local struct problem last_problem;
static char library_path[PATH_MAX]; /* shipped files lie near it, not near the caller's program */

/* At once, since the path may be relative to a folder that the program later leaves. */
[[gnu::constructor]] static void locate_library(void)
{
    Dl_info library;
    if (!dladdr(library_path, &library) || !strchr(library.dli_fname, '/') ||
        !realpath(library.dli_fname, library_path))
        library_path[0] = '\0';
}

static enum vplant_status status_of(const vplant *plant, bool done)
{
    if (done)
        return VPLANT_OK;
    last_problem = plant->instance->problem;
    return VPLANT_ERROR;
}

static enum vplant_status refuse(const char *reason)
{
    problem_set(&last_problem, "%s", reason);
    return VPLANT_ERROR;
}

const char *vplant_version(void)
{
    return VPLANT_VERSION;
}

const char *vplant_error(void)
{
    return last_problem.text;
}

vplant *vplant_load(const char *path, const char *const *overrides)
{
    struct load load = {.program = *library_path ? library_path : nullptr};
    /* The caller's locale may have a decimal comma; our files don't. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
    struct instance *instance = subject_load(&load, arena_printf(&load.arena, "%s", path), overrides);
    uselocale(callers);
    freelocale(plain);
    if (!instance) {
        last_problem = load.problem;
        load_free(&load);
        return nullptr;
    }
    vplant *plant = ARENA_NEW(&load.arena, vplant, 1);
    *plant = (vplant){instance, load};
    instance->variables.arena = &plant->load.arena;
    return plant;
}

void vplant_free(vplant *plant)
{
    struct load load = plant ? plant->load : (struct load){}; /* the handle lies in its own arena */
    load_free(&load);
}

const char *vplant_warning(const vplant *plant, int index)
{
    return (size_t)index < plant->load.warning_count ? plant->load.warnings[index] : nullptr;
}

int vplant_find(const vplant *plant, const char *name)
{
    const struct signal_table *table = &plant->instance->variables;
    const struct signal *wanted = signal_find(table, name);
    struct nearest_name nearest = {.wanted = name};
    for (size_t i = 0; i < table->count; i++) {
        if (table->signals[i] == wanted)
            return (int)i;
        if (!wanted)
            nearest_name_offer(&nearest, table->signals[i]->name);
    }
    problem_set(&last_problem, "this model has no variable \"%.200s\"", name);
    problem_suggest(&last_problem, &nearest);
    return VPLANT_ERROR;
}

int vplant_count(const vplant *plant)
{
    return (int)plant->instance->variables.count;
}

enum vplant_status vplant_describe(const vplant *plant, int variable, struct vplant_variable *description)
{
    const struct signal *signal = instance_variable(plant->instance, (size_t)variable);
    if (signal)
        *description =
            (struct vplant_variable){.name = signal->name,
                                     .unit = signal->unit,
                                     .meaning = signal->meaning,
                                     .role = signal->flags & SIGNAL_INPUT         ? VPLANT_INPUT
                                             : signal->flags & VARIABLE_PARAMETER ? VPLANT_PARAMETER
                                                                                  : VPLANT_OUTPUT,
                                     .min = signal->min,
                                     .max = signal->max};
    return status_of(plant, signal);
}

enum vplant_status vplant_set(vplant *plant, int variable, double value)
{
    return status_of(plant, instance_set(plant->instance, (size_t)variable, value));
}

double vplant_get(vplant *plant, int variable)
{
    double value = NAN;
    status_of(plant, instance_get(plant->instance, (size_t)variable, &value));
    return value;
}

enum vplant_status vplant_step(vplant *plant, int count)
{
    struct instance *instance = plant->instance;
    if (instance->subject.is_tire)
        return refuse("a tire has no motion to step; its outputs follow its inputs at once");
    if (count < 0)
        return refuse("a car can't step backwards; restore a snapshot");
    if (status_of(plant, instance_step(instance, count)) == VPLANT_OK)
        return VPLANT_OK;
    if (instance->parameters_changed)
        return VPLANT_ERROR;
    return instance->state.plant.condition == PLANT_ROLLED_OVER ? VPLANT_ROLLED_OVER : VPLANT_DIVERGED;
}

double vplant_step_size(const vplant *plant)
{
    return plant->instance->step_s;
}

enum vplant_status vplant_reset(vplant *plant)
{
    return status_of(plant, instance_restart(plant->instance));
}

size_t vplant_snapshot_size(const vplant *plant)
{
    return instance_snapshot_size(plant->instance);
}

enum vplant_status vplant_save(vplant *plant, void *snapshot, size_t size)
{
    return status_of(plant, instance_save(plant->instance, snapshot, size));
}

enum vplant_status vplant_restore(vplant *plant, const void *snapshot, size_t size)
{
    return status_of(plant, instance_restore(plant->instance, snapshot, size));
}

/* The public structs are copied member by member, so that the inner ones are free to change. */
static void evaluate_four(const struct tire_set *set, const struct vplant_tire_point *points, size_t count,
                          struct vplant_tire_forces *forces, struct vplant_tire_derivatives *derivatives)
{
    struct tire_point in[WHEEL_COUNT] = {};
    struct tire_point_forces out[WHEEL_COUNT];
    struct tire_point_slopes slopes[WHEEL_COUNT];
    for (size_t i = 0; i < count; i++)
        in[i] = (struct tire_point){points[i].fz_n,       points[i].slip_ratio, points[i].slip_angle_rad,
                                    points[i].camber_rad, points[i].vx_mps,     points[i].friction};
    tire_evaluate(set, in, count, out, derivatives ? slopes : nullptr);
    for (size_t i = 0; i < count; i++) {
        forces[i] =
            (struct vplant_tire_forces){out[i].fx_n, out[i].fy_n, out[i].mz_nm, out[i].mx_nm, out[i].my_nm};
        if (derivatives)
            derivatives[i] =
                (struct vplant_tire_derivatives){slopes[i].dfx_dkappa_n, slopes[i].dfx_dalpha_nprad,
                                                 slopes[i].dfy_dkappa_n, slopes[i].dfy_dalpha_nprad};
    }
}

enum vplant_status vplant_tire_evaluate(vplant *tire, const struct vplant_tire_point *points, size_t count,
                                        struct vplant_tire_forces *forces,
                                        struct vplant_tire_derivatives *derivatives)
{
    struct instance *instance = tire->instance;
    if (!instance->subject.is_tire)
        return refuse("this handle is a car's; load the tire's own file");
    for (const struct vplant_tire_point *point = points; point < points + count; point++)
        if (!isfinite(point->fz_n + point->slip_ratio + point->camber_rad + point->vx_mps +
                      point->friction) ||
            !(fabs(point->slip_angle_rad) <= M_PI_2))
            return refuse("a tire's point needs finite numbers, and a slip angle in radians within +-pi/2");
    if (instance->parameters_changed && !instance_derive(instance))
        return status_of(tire, false);
    instance->tire.set.mirror = lanes_all(1);
    for (size_t done = 0; done < count; done += WHEEL_COUNT)
        evaluate_four(&instance->tire.set, points + done,
                      count - done < WHEEL_COUNT ? count - done : WHEEL_COUNT, forces + done,
                      derivatives ? derivatives + done : nullptr);
    return VPLANT_OK;
}
