/* A file of `vplant test`, a scenario or a procedure, with the first ticks of its first run and the reports
 * on it. The line after `#set` is a --set argument, and a line `#bench` tests on bench.yaml. The test counts
 * as interrupted, so nothing is rehearsed or played. */
#include "analysis/closed_loop/reference.h"
#include "analysis/suite/report.h"
#include "analysis/suite/result.h"
#include "analysis/suite/test_file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/parts.h"

enum { TICKS = 10 };

static void tick_and_report(struct test_file *file)
{
    if (file->first_run) {
        struct offline offline = offline_new(file->first_run);
        if (!file->executor->is_bench && file->first_run->bus_count)
            FUZZ_REQUIRE(reference_ecu_join(&offline));
        offline_run(&offline, TICKS);
        fuzz_finish(file->first_run);
    }
    test_file_perform(file);
    json_t *report = json_pack("{s[o]}", "tests", file->result);
    FUZZ_REQUIRE(result_verdict(file->result) == VERDICT_INVALID);
    report_junit(fuzz_sink(), report);
    report_table(fuzz_sink(), report);
    json_decref(report);
}

FUZZ_TARGET(test_case)
{
    static const atomic_bool interrupted = true;
    struct source text = {.bytes = bytes, .size = size};
    const char *setting = cut_off_part(&text, "#set\n").bytes;
    setting = *setting ? arena_strndup(&load->arena, setting, strcspn(setting, "\n")) : nullptr;
    load_provide(load, "case.yaml", text.bytes, text.size);
    struct test_file file = {.path = "case.yaml",
                             .name = "case",
                             .log_stem = "case",
                             .executor =
                                 strstr(bytes, "#bench\n")
                                     ? bench_executor_new(load, &(struct run_request){.path = "bench.yaml"})
                                     : offline_executor_new(load, (struct lockstep_program){})};
    FUZZ_REQUIRE(file.executor);
    file.executor->interrupted = &interrupted;
    load_share(&file.load, load);
    const bool valid = test_file_load(&file, NAMES(setting));
    if (valid)
        tick_and_report(&file);
    load->problem = file.load.problem;
    load_free(&file.load);
    return valid;
}
