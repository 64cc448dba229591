/* What a controller in lockstep writes. `cat` says it, and so ends once all is said. */
#include "io/offline/lockstep.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <unistd.h>

enum { TICKS = 20 };

FUZZ_TARGET(lockstep)
{
    const char *command =
        arena_printf(&load->arena, "exec cat </proc/%d/fd/%s", getpid(), basename(fuzz_file(bytes, size)));
    struct run *run = fuzz_bench(load);
    struct offline offline = offline_new(run);
    struct lockstep *lockstep = lockstep_open(&offline, (struct lockstep_program){command, .patience_s = 10});
    FUZZ_REQUIRE(lockstep);
    const bool accepted = offline_run(&offline, TICKS);
    lockstep_close(lockstep);
    fuzz_finish(run);
    return accepted;
}
