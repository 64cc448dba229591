/* Importers look up every function of their standard, whether or not the model description offers it.
 * These macros define those that are alike in both versions. In every C calling convention that FMI uses, the
 * caller clears the arguments away, so a function need not name those that it ignores. */
#pragma once

#include "io/api/fmi/fmu.h"

#define FMI_FUNCTION(name, parameters, result) \
    FMI_EXPORT enum fmi_status name parameters; \
    enum fmi_status name parameters \
    { \
        return result; \
    }

#define FMI_NOT_OFFERED(name) FMI_FUNCTION(name, (struct fmu * fmu), fmu_not_offered(fmu, #name))

#define FMI_OTHER_TYPE(name) \
    FMI_FUNCTION(name, (struct fmu * fmu, const unsigned *, size_t count), fmu_other_type(fmu, count))

/* clang-format off */
#define FMI_STATE_FUNCTIONS(get, set, release, size_of, serialize, deserialize) \
    FMI_FUNCTION(get, (struct fmu *fmu, void **state), fmu_get_state(fmu, state)) \
    FMI_FUNCTION(set, (struct fmu *fmu, void *state), fmu_set_state(fmu, state)) \
    FMI_FUNCTION(release, (struct fmu *, void **state), fmu_free_state(state)) \
    FMI_FUNCTION(size_of, (struct fmu *fmu, void *, size_t *size), fmu_state_size(fmu, size)) \
    FMI_FUNCTION(serialize, (struct fmu *fmu, void *state, void *bytes, size_t size), fmu_serialize(fmu, state, bytes, size)) \
    FMI_FUNCTION(deserialize, (struct fmu *fmu, const void *bytes, size_t size, void **state), fmu_deserialize(fmu, bytes, size, state))
/* clang-format on */
