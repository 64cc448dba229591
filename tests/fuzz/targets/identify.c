/* A job of `vplant identify`, and after `#recording` its CSV file or candump log, which stands in for any
 * that the job names. Nothing is driven: the car is written with the values that the fit would start from. */
#include "analysis/identify/vehicle_file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/parts.h"

FUZZ_TARGET(identify)
{
    struct source text = {.bytes = bytes, .size = size};
    const struct source recording = cut_off_part(&text, "#recording\n");
    const char *recording_path = fuzz_file(recording.bytes, recording.size);
    load_provide(load, recording_path, recording.bytes, recording.size);
    load_provide(load, "job.yaml", text.bytes, text.size);
    const struct job_request request = {
        .path = "job.yaml",
        .overrides = NAMES(arena_printf(&load->arena, "recording.file=%s", recording_path))};
    struct job job;
    if (!job_load(load, &request, &job))
        return false;
    const struct estimate estimate = {.variables =
                                          ARENA_NEW(&load->arena, struct fit_variable, job.unknown_count)};
    for (size_t i = 0; i < job.unknown_count; i++)
        estimate.variables[i].value = job.unknowns[i].start;
    if (!vehicle_file_make(&job, &estimate, ARENA_NEW(&load->arena, struct plant_params, 1)))
        return false;
    vehicle_file_write(&job, fuzz_sink());
    return true;
}
