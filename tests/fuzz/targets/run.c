/* A run file, and the first ticks of it. Lines after `#set` are --set arguments. */
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { TICKS = 40, MOST_OVERRIDES_TRIED = 8 };

FUZZ_TARGET(run)
{
    const char *overrides[MOST_OVERRIDES_TRIED + 1] = {}, *mark = strstr(bytes, "#set\n");
    char *rest = mark ? arena_printf(&load->arena, "%s", mark + strlen("#set\n")) : nullptr;
    for (size_t i = 0; i < MOST_OVERRIDES_TRIED && rest && *rest; i++)
        overrides[i] = strsep(&rest, "\n");
    load_provide(load, "run.yaml", bytes, mark ? (size_t)(mark - bytes) : size);
    struct run *run = run_load(load, &(struct run_request){"run.yaml", overrides});
    if (!run)
        return false;
    node_write(run->root, fuzz_sink());
    const struct offline offline = offline_new(run);
    offline_run(&offline, TICKS);
    fuzz_finish(run);
    return true;
}
