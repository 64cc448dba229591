/* Lines from a client of the control socket that change the run, with some ticks after each. */
#include "io/control/server.h"
#include "io/run/change.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { MOST_LINES = 8, TICKS_PER_LINE = 4 };

static bool apply(struct run *run, struct changes *changes, const char *line)
{
    json_t *request = control_parse_request(line, strlen(line), &run->load->problem);
    struct change *change = request ? change_prepare(changes, request, &run->load->problem) : nullptr;
    json_decref(request);
    if (change)
        change_apply(run, change);
    return change;
}

FUZZ_TARGET(control)
{
    struct run *run = fuzz_bench(load);
    offline_new(run);
    struct changes *changes = changes_new(run);
    bool accepted = true;
    char *rest = arena_strndup(&load->arena, bytes, size);
    for (int line = 0; line < MOST_LINES && rest && *rest; line++) {
        accepted &= apply(run, changes, strsep(&rest, "\n"));
        for (int i = 0; i < TICKS_PER_LINE; i++)
            run_tick(run, run->progress->tick * run->step_ns, true);
        enum verdict verdict;
        json_decref(run_case_summary(run, &verdict));
    }
    fuzz_finish(run);
    changes_free(changes);
    return accepted;
}
