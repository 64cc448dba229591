/* A candump log: decoded, verified, and played to a run. */
#include "io/can/dbc/decode_log.h"
#include "io/can/verify.h"
#include "io/offline/recording.h"
#include "tests/fuzz/fuzz.h"

enum { TICKS = 20 };

FUZZ_TARGET(candump)
{
    const char *path = fuzz_file(bytes, size);
    if (!dbc_decode_log(load, dbc_load(load, "bench.dbc"), path, nullptr, fuzz_sink()))
        return false;
    struct run *run = fuzz_bench(load);
    bool all_right;
    network_verify(load, run->network, path, fuzz_sink(), &all_right);
    struct offline offline = offline_new(run);
    struct recording recording;
    if (recording_open(&recording, &offline, path))
        offline_run(&offline, TICKS);
    recording_close(&recording);
    fuzz_finish(run);
    return true;
}
