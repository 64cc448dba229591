#include "io/api/fmi/fmu.h"

#include "io/api/core/packing.h"
#include "io/api/core/snapshot.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr double MOST_STEPS = 1e15;
constexpr double STEP_TOLERANCE = 1e-4; /* of one step: importers take differences of rounded times */

static bool read_parameters(struct arena *arena, const char *path, struct packed *packed,
                            struct problem *problem)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return problem_set(problem, "can't read %s: %s; the importer must unpack the FMU's resources", path,
                           strerror(errno));
    for (double number; fread(&number, sizeof number, 1, file) == 1;)
        *ARENA_APPEND(arena, packed->numbers, packed->count) = number;
    fclose(file);
    return true;
}

static struct instance *load_instance(struct arena *arena, const char *resources, const char *token,
                                      struct problem *problem)
{
    const char *path = arena_printf(arena, "%s/" FMU_PARAMETERS_FILE, resources ? resources : ".");
    struct subject *subject = ARENA_NEW(arena, struct subject, 1);
    struct packed packed = {};
    if (!read_parameters(arena, path, &packed, problem))
        return nullptr;
    const unsigned long long fingerprint = checksum_of(packed.numbers, packed.count * sizeof *packed.numbers);
    if (token && strcmp(token, arena_printf(arena, FMU_TOKEN_FORMAT, fingerprint)) == 0 &&
        subject_unpack(packed, subject))
        return instance_create(arena, subject, problem);
    problem_set(problem, "%s does not belong to this model description; import the FMU again", path);
    return nullptr;
}

static void tell(const struct fmu_logger *logger, enum fmi_status status, const char *message)
{
    if (logger->callback)
        logger->pass_on(logger, status, message);
}

struct fmu *fmu_instantiate(const char *resources, const char *token, const struct fmu_logger *logger)
{
    struct arena first = {};
    struct fmu *fmu = ARENA_NEW(&first, struct fmu, 1);
    struct problem problem;
    fmu->arena = first;
    fmu->logger = *logger;
    fmu->logger.instance_name =
        arena_printf(&fmu->arena, "%s", logger->instance_name ? logger->instance_name : "");
    fmu->instance = load_instance(&fmu->arena, resources, token, &problem);
    if (!fmu->instance) {
        tell(&fmu->logger, FMI_ERROR, problem.text);
        fmu_free(fmu);
        return nullptr;
    }
    const size_t size = instance_snapshot_size(fmu->instance);
    fmu->steps_per_s = fmu->instance->subject.is_tire ? 0 : 1 / fmu->instance->step_s;
    fmu->first_snapshot = arena_alloc(&fmu->arena, size, 1);
    instance_save(fmu->instance, fmu->first_snapshot, size);
    return fmu;
}

void fmu_free(struct fmu *fmu)
{
    struct arena arena = fmu ? fmu->arena : (struct arena){}; /* the unit lies in its own arena */
    arena_free(&arena);
}

enum fmi_status fmu_fail(struct fmu *fmu)
{
    tell(&fmu->logger, FMI_ERROR, fmu->instance->problem.text);
    return FMI_ERROR;
}

enum fmi_status fmu_refuse(struct fmu *fmu, const char *reason)
{
    tell(&fmu->logger, FMI_ERROR, reason);
    return FMI_ERROR;
}

enum fmi_status fmu_other_type(struct fmu *fmu, size_t count)
{
    return count ? fmu_refuse(fmu, "all variables of this FMU are 64-bit reals") : FMI_OK;
}

enum fmi_status fmu_not_offered(struct fmu *fmu, const char *function)
{
    if (!fmu)
        return FMI_ERROR;
    problem_set(&fmu->instance->problem, "this FMU does not offer %s", function);
    return fmu_fail(fmu);
}

enum fmi_status fmu_set_start_time(struct fmu *fmu, double time_s)
{
    if (fmu->mode != FMU_STARTING)
        return fmu_refuse(fmu, "the simulation has already started; reset the FMU first");
    fmu->instance->state.start_time_s = fmu->instance->state.time_s = time_s;
    return FMI_OK;
}

enum fmi_status fmu_start_stepping(struct fmu *fmu)
{
    if (fmu->instance->parameters_changed && !instance_derive(fmu->instance))
        return fmu_fail(fmu);
    fmu->mode = FMU_STEPPING;
    return FMI_OK;
}

enum fmi_status fmu_terminate(struct fmu *fmu)
{
    fmu->mode = FMU_TERMINATED;
    return FMI_OK;
}

enum fmi_status fmu_reset(struct fmu *fmu)
{
    fmu->mode = FMU_STARTING;
    return instance_restore(fmu->instance, fmu->first_snapshot, instance_snapshot_size(fmu->instance))
               ? FMI_OK
               : fmu_fail(fmu);
}

enum fmi_status fmu_step(struct fmu *fmu, double from_s, double by_s)
{
    struct instance *instance = fmu->instance;
    if (fmu->mode != FMU_STEPPING)
        return fmu_refuse(fmu, "a step must come after the initialization, and before the termination");
    if (instance->subject.is_tire) {
        instance->state.time_s = from_s + by_s;
        return FMI_OK;
    }
    const double exact_count = by_s * fmu->steps_per_s;
    const int64_t count = exact_count > 0 && exact_count < MOST_STEPS ? (int64_t)(exact_count + 0.5) : 0;
    if (!(fabs(exact_count - (double)count) < STEP_TOLERANCE)) {
        problem_set(
            &instance->problem,
            "the communication step is %.9g s, which is no multiple of the plant's %g s; change it, or "
            "make the FMU with `--set step=...`",
            by_s, instance->step_s);
        return fmu_fail(fmu);
    }
    if (!(fabs(from_s - instance->state.time_s) < instance->step_s / 2) &&
        instance->state.plant.condition == PLANT_SOUND) {
        problem_set(&instance->problem,
                    "the step starts at %.9g s, but the car is at %.9g s; to go back, set a saved state",
                    from_s, instance->state.time_s);
        return fmu_fail(fmu);
    }
    if (instance_step(instance, count))
        return FMI_OK;
    if (instance->parameters_changed || instance->state.plant.condition != PLANT_ROLLED_OVER)
        return fmu_fail(fmu);
    tell(&fmu->logger, FMI_DISCARD, instance->problem.text);
    return FMI_DISCARD;
}

/* The mode follows the snapshot, in one byte. */
static size_t state_size(const struct fmu *fmu)
{
    return instance_snapshot_size(fmu->instance) + 1;
}

enum fmi_status fmu_get_state(struct fmu *fmu, void **state)
{
    const size_t size = state_size(fmu);
    if (!*state && !(*state = calloc(size, 1)))
        return fmu_refuse(fmu, "out of memory");
    ((unsigned char *)*state)[size - 1] = (unsigned char)fmu->mode;
    return instance_save(fmu->instance, *state, size) ? FMI_OK : fmu_fail(fmu);
}

enum fmi_status fmu_set_state(struct fmu *fmu, const void *state)
{
    if (!state)
        return fmu_refuse(fmu, "the state is NULL");
    if (!instance_restore(fmu->instance, state, state_size(fmu)))
        return fmu_fail(fmu);
    fmu->mode = ((const unsigned char *)state)[state_size(fmu) - 1];
    return FMI_OK;
}

enum fmi_status fmu_free_state(void **state)
{
    if (state) {
        free(*state);
        *state = nullptr;
    }
    return FMI_OK;
}

enum fmi_status fmu_state_size(struct fmu *fmu, size_t *size)
{
    *size = state_size(fmu);
    return FMI_OK;
}

enum fmi_status fmu_serialize(struct fmu *fmu, const void *state, void *bytes, size_t size)
{
    if (!state || size < state_size(fmu))
        return fmu_refuse(fmu, "there is no state, or too little room for it");
    memcpy(bytes, state, state_size(fmu));
    return FMI_OK;
}

enum fmi_status fmu_deserialize(struct fmu *fmu, const void *bytes, size_t size, void **state)
{
    if (size != state_size(fmu))
        return fmu_refuse(fmu, "these bytes are no state of this FMU");
    *state = malloc(size);
    if (!*state)
        return fmu_refuse(fmu, "out of memory");
    memcpy(*state, bytes, size);
    return FMI_OK;
}
