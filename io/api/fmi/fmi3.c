#include "io/api/fmi/fmi3.h"

#include "io/api/fmi/exports.h"

static void pass_on(const struct fmu_logger *logger, enum fmi_status status, const char *message)
{
    ((fmi3_logger *)logger->callback)(logger->environment, status, FMU_LOG_CATEGORY, message);
}

const char *fmi3GetVersion(void)
{
    return "3.0";
}

struct fmu *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources, bool,
                                        bool, bool event_mode, bool, const unsigned *, size_t,
                                        void *environment, fmi3_logger *logger, void (*)(void))
{
    struct fmu *fmu = fmu_instantiate(
        resources, token, &(struct fmu_logger){pass_on, (void (*)(void))logger, environment, name});
    if (!fmu || !event_mode)
        return fmu;
    fmu_not_offered(fmu, "event mode");
    fmu_free(fmu);
    return nullptr;
}

void fmi3FreeInstance(struct fmu *fmu)
{
    fmu_free(fmu);
}

/* There are only errors to log, and they always are. */
enum fmi_status fmi3SetDebugLogging(struct fmu *, bool, size_t, const char *const *)
{
    return FMI_OK;
}

enum fmi_status fmi3EnterInitializationMode(struct fmu *fmu, bool, double, double start_s, bool, double)
{
    return fmu_set_start_time(fmu, start_s);
}

enum fmi_status fmi3ExitInitializationMode(struct fmu *fmu)
{
    return fmu_start_stepping(fmu);
}

enum fmi_status fmi3Terminate(struct fmu *fmu)
{
    return fmu_terminate(fmu);
}

enum fmi_status fmi3Reset(struct fmu *fmu)
{
    return fmu_reset(fmu);
}

static enum fmi_status refuse_array(struct fmu *fmu)
{
    return fmu_refuse(fmu, "no variable of this FMU is an array; give one value for each reference");
}

enum fmi_status fmi3GetFloat64(struct fmu *fmu, const unsigned *references, size_t count, double *values,
                               size_t value_count)
{
    return value_count == count ? fmu_get(fmu, references, count, values) : refuse_array(fmu);
}

enum fmi_status fmi3SetFloat64(struct fmu *fmu, const unsigned *references, size_t count,
                               const double *values, size_t value_count)
{
    return value_count == count ? fmu_set(fmu, references, count, values) : refuse_array(fmu);
}

enum fmi_status fmi3DoStep(struct fmu *fmu, double from_s, double by_s, bool, bool *has_event, bool *ended,
                           bool *returned_early, double *reached_s)
{
    const enum fmi_status status = fmu_step(fmu, from_s, by_s);
    *has_event = *returned_early = false;
    *ended = status == FMI_DISCARD;
    *reached_s = fmu->instance->state.time_s;
    return status == FMI_DISCARD ? FMI_WARNING : status;
}

FMI_STATE_FUNCTIONS(fmi3GetFMUState, fmi3SetFMUState, fmi3FreeFMUState, fmi3SerializedFMUStateSize,
                    fmi3SerializeFMUState, fmi3DeserializeFMUState)

#define NO_INSTANCE(name) \
    FMI_EXPORT struct fmu *name(void); \
    struct fmu *name(void) \
    { \
        return nullptr; \
    }
NO_INSTANCE(fmi3InstantiateModelExchange)
NO_INSTANCE(fmi3InstantiateScheduledExecution)

#define OTHER_TYPE(type) FMI_OTHER_TYPE(fmi3Get##type) FMI_OTHER_TYPE(fmi3Set##type)
OTHER_TYPE(Float32)
OTHER_TYPE(Int8)
OTHER_TYPE(UInt8)
OTHER_TYPE(Int16)
OTHER_TYPE(UInt16)
OTHER_TYPE(Int32)
OTHER_TYPE(UInt32)
OTHER_TYPE(Int64)
OTHER_TYPE(UInt64)
OTHER_TYPE(Boolean)
OTHER_TYPE(String)
OTHER_TYPE(Binary)
OTHER_TYPE(Clock)

FMI_NOT_OFFERED(fmi3EnterEventMode)
FMI_NOT_OFFERED(fmi3GetNumberOfVariableDependencies)
FMI_NOT_OFFERED(fmi3GetVariableDependencies)
FMI_NOT_OFFERED(fmi3GetDirectionalDerivative)
FMI_NOT_OFFERED(fmi3GetAdjointDerivative)
FMI_NOT_OFFERED(fmi3EnterConfigurationMode)
FMI_NOT_OFFERED(fmi3ExitConfigurationMode)
FMI_NOT_OFFERED(fmi3GetIntervalDecimal)
FMI_NOT_OFFERED(fmi3GetIntervalFraction)
FMI_NOT_OFFERED(fmi3GetShiftDecimal)
FMI_NOT_OFFERED(fmi3GetShiftFraction)
FMI_NOT_OFFERED(fmi3SetIntervalDecimal)
FMI_NOT_OFFERED(fmi3SetIntervalFraction)
FMI_NOT_OFFERED(fmi3SetShiftDecimal)
FMI_NOT_OFFERED(fmi3SetShiftFraction)
FMI_NOT_OFFERED(fmi3EvaluateDiscreteStates)
FMI_NOT_OFFERED(fmi3UpdateDiscreteStates)
FMI_NOT_OFFERED(fmi3EnterContinuousTimeMode)
FMI_NOT_OFFERED(fmi3CompletedIntegratorStep)
FMI_NOT_OFFERED(fmi3SetTime)
FMI_NOT_OFFERED(fmi3SetContinuousStates)
FMI_NOT_OFFERED(fmi3GetContinuousStateDerivatives)
FMI_NOT_OFFERED(fmi3GetEventIndicators)
FMI_NOT_OFFERED(fmi3GetContinuousStates)
FMI_NOT_OFFERED(fmi3GetNominalsOfContinuousStates)
FMI_NOT_OFFERED(fmi3GetNumberOfEventIndicators)
FMI_NOT_OFFERED(fmi3GetNumberOfContinuousStates)
FMI_NOT_OFFERED(fmi3EnterStepMode)
FMI_NOT_OFFERED(fmi3GetOutputDerivatives)
FMI_NOT_OFFERED(fmi3ActivateModelPartition)
