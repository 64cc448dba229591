#include "io/api/fmi/fmi2.h"

#include "io/api/fmi/exports.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void pass_on(const struct fmu_logger *logger, enum fmi_status status, const char *message)
{
    /* The message is a format, and some importers print it without its arguments. */
    char format[2 * sizeof(struct problem)], *to = format;
    for (; *message && to < format + sizeof format - 2; *to++ = *message++)
        if (*message == '%' || *message == '#')
            *to++ = *message;
    *to = '\0';
    ((fmi2_logger *)logger->callback)(logger->environment, logger->instance_name, status, FMU_LOG_CATEGORY,
                                      format);
}

/* file:/PATH, file:///PATH or file://localhost/PATH, with percent escapes. */
static const char *path_of(struct arena *arena, const char *uri)
{
    static const char *const starts[] = {"file://localhost/", "file:///", "file:/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(uri, starts[i], strlen(starts[i])) == 0)
            uri += strlen(starts[i]) - 1;
    if (uri[0] == '/' && isalpha((unsigned char)uri[1]) && uri[2] == ':')
        uri++; /* a drive of Windows */
    char *path = ARENA_NEW(arena, char, strlen(uri) + 1);
    for (char *to = path; *uri; to++, uri++) {
        *to = *uri;
        if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *to = (char)strtol((char[]){uri[1], uri[2], '\0'}, nullptr, 16);
            uri += 2;
        }
    }
    return path;
}

const char *fmi2GetTypesPlatform(void)
{
    return "default";
}

const char *fmi2GetVersion(void)
{
    return "2.0";
}

struct fmu *fmi2Instantiate(const char *name, enum fmi2_type type, const char *guid,
                            const char *resources_uri, const struct fmi2_callbacks *callbacks, int, int)
{
    const struct fmu_logger logger = {pass_on, callbacks ? (void (*)(void))callbacks->logger : nullptr,
                                      callbacks ? callbacks->environment : nullptr, name};
    struct arena arena = {};
    struct fmu *fmu =
        fmu_instantiate(resources_uri ? path_of(&arena, resources_uri) : nullptr, guid, &logger);
    arena_free(&arena);
    if (!fmu || type == FMI2_CO_SIMULATION)
        return fmu;
    fmu_not_offered(fmu, "model exchange; import it for co-simulation");
    fmu_free(fmu);
    return nullptr;
}

void fmi2FreeInstance(struct fmu *fmu)
{
    fmu_free(fmu);
}

/* There are only errors to log, and they always are. */
enum fmi_status fmi2SetDebugLogging(struct fmu *, int, size_t, const char *const *)
{
    return FMI_OK;
}

enum fmi_status fmi2SetupExperiment(struct fmu *fmu, int, double, double start_s, int, double)
{
    return fmu_set_start_time(fmu, start_s);
}

enum fmi_status fmi2EnterInitializationMode(struct fmu *fmu)
{
    return fmu_set_start_time(fmu, fmu->instance->state.start_time_s);
}

enum fmi_status fmi2ExitInitializationMode(struct fmu *fmu)
{
    return fmu_start_stepping(fmu);
}

enum fmi_status fmi2Terminate(struct fmu *fmu)
{
    return fmu_terminate(fmu);
}

enum fmi_status fmi2Reset(struct fmu *fmu)
{
    return fmu_reset(fmu);
}

enum fmi_status fmi2GetReal(struct fmu *fmu, const unsigned *references, size_t count, double *values)
{
    return fmu_get(fmu, references, count, values);
}

enum fmi_status fmi2SetReal(struct fmu *fmu, const unsigned *references, size_t count, const double *values)
{
    return fmu_set(fmu, references, count, values);
}

enum fmi_status fmi2DoStep(struct fmu *fmu, double from_s, double by_s, int)
{
    return fmu_step(fmu, from_s, by_s);
}

/* FMI_DISCARD is the standard's answer to a question that doesn't apply. */
enum fmi_status fmi2GetRealStatus(struct fmu *fmu, enum fmi2_question question, double *answer)
{
    *answer = fmu->instance->state.time_s;
    return question == FMI2_LAST_SUCCESSFUL_TIME ? FMI_OK : FMI_DISCARD;
}

enum fmi_status fmi2GetBooleanStatus(struct fmu *fmu, enum fmi2_question question, int *answer)
{
    *answer = fmu->instance->state.plant.condition != PLANT_SOUND;
    return question == FMI2_TERMINATED ? FMI_OK : FMI_DISCARD;
}

FMI_FUNCTION(fmi2GetStatus, (void), FMI_DISCARD)
FMI_FUNCTION(fmi2GetIntegerStatus, (void), FMI_DISCARD)
FMI_FUNCTION(fmi2GetStringStatus, (void), FMI_DISCARD)

FMI_STATE_FUNCTIONS(fmi2GetFMUstate, fmi2SetFMUstate, fmi2FreeFMUstate, fmi2SerializedFMUstateSize,
                    fmi2SerializeFMUstate, fmi2DeSerializeFMUstate)

#define OTHER_TYPE(type) FMI_OTHER_TYPE(fmi2Get##type) FMI_OTHER_TYPE(fmi2Set##type)
OTHER_TYPE(Integer)
OTHER_TYPE(Boolean)
OTHER_TYPE(String)

FMI_NOT_OFFERED(fmi2GetDirectionalDerivative)
FMI_NOT_OFFERED(fmi2SetRealInputDerivatives)
FMI_NOT_OFFERED(fmi2GetRealOutputDerivatives)
FMI_NOT_OFFERED(fmi2CancelStep)
