/* A co-simulation unit, as far as FMI 2.0 and 3.0 agree. A value reference is a variable's number.
 * Whatever fails is told to the importer's logger before it returns. */
#pragma once

#include "io/api/core/instance.h"

#define FMU_PARAMETERS_FILE "parameters.bin" /* in resources/ */
#define FMU_TOKEN_FORMAT "vplant-%016llx"    /* of the instance's fingerprint */
#define FMU_LOG_CATEGORY "logStatusError"

/* The standards fix the names and the binary form of the functions, so we need none of their headers. */
#ifdef _WIN32
#define FMI_EXPORT __declspec(dllexport)
#else
#define FMI_EXPORT __attribute__((visibility("default")))
#endif

enum fmi_status { FMI_OK, FMI_WARNING, FMI_DISCARD, FMI_ERROR };

struct fmu_logger {
    /* Each version's layer passes a message on to the importer's `callback`, in that version's form. */
    void (*pass_on)(const struct fmu_logger *logger, enum fmi_status status, const char *message);
    void (*callback)(void);
    void *environment;
    const char *instance_name;
};

struct fmu {
    struct instance *instance;
    double steps_per_s;
    enum { FMU_STARTING, FMU_STEPPING, FMU_TERMINATED } mode;
    struct fmu_logger logger;
    void *first_snapshot;
    struct arena arena;
};

/* `resources` is a folder's path. nullptr on failure. */
struct fmu *fmu_instantiate(const char *resources, const char *token, const struct fmu_logger *logger);
void fmu_free(struct fmu *fmu);

/* Logs the instance's problem, and returns FMI_ERROR. */
enum fmi_status fmu_fail(struct fmu *fmu);
enum fmi_status fmu_refuse(struct fmu *fmu, const char *reason);

/* For the types of which we have no variable, and for functions that the model description doesn't offer. */
enum fmi_status fmu_other_type(struct fmu *fmu, size_t count);
enum fmi_status fmu_not_offered(struct fmu *fmu, const char *function);

enum fmi_status fmu_set_start_time(struct fmu *fmu, double time_s);
enum fmi_status fmu_start_stepping(struct fmu *fmu);
enum fmi_status fmu_terminate(struct fmu *fmu);
enum fmi_status fmu_reset(struct fmu *fmu);

static inline enum fmi_status fmu_set(struct fmu *fmu, const unsigned *references, size_t count,
                                      const double *values)
{
    for (size_t i = 0; i < count; i++)
        if (!instance_set(fmu->instance, references[i], values[i]))
            return fmu_fail(fmu);
    return FMI_OK;
}

static inline enum fmi_status fmu_get(struct fmu *fmu, const unsigned *references, size_t count,
                                      double *values)
{
    for (size_t i = 0; i < count; i++)
        if (!instance_get(fmu->instance, references[i], &values[i]))
            return fmu_fail(fmu);
    return FMI_OK;
}

/* FMI_DISCARD says that the car has rolled over, which ends the simulation. */
enum fmi_status fmu_step(struct fmu *fmu, double from_s, double by_s);

/* A state is a snapshot on the heap, and serialises as it is. */
enum fmi_status fmu_get_state(struct fmu *fmu, void **state);
enum fmi_status fmu_set_state(struct fmu *fmu, const void *state);
enum fmi_status fmu_free_state(void **state);
enum fmi_status fmu_state_size(struct fmu *fmu, size_t *size);
enum fmi_status fmu_serialize(struct fmu *fmu, const void *state, void *bytes, size_t size);
enum fmi_status fmu_deserialize(struct fmu *fmu, const void *bytes, size_t size, void **state);
