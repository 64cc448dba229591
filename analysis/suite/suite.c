#include "analysis/suite/suite.h"

#include "analysis/names/plain_names.h"
#include "analysis/parallel/parallel.h"
#include "analysis/suite/report.h"
#include "analysis/suite/result.h"
#include "io/text/json.h"
#include "rt/clock.h"

#include <ctype.h>
#include <errno.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>

/* Runs and retries add `.WORD` to a stem, so `stop.left` could take a log of `stop`. */
static bool could_extend(const char *stem, const char *longer)
{
    const size_t length = strlen(stem);
    return strncasecmp(stem, longer, length) == 0 &&
           (!longer[length] || (longer[length] == '.' && isalpha((unsigned char)longer[length + 1])));
}

static bool is_taken(const struct suite *suite, const char *log_stem)
{
    for (size_t i = 0; i < suite->file_count; i++)
        if (could_extend(suite->files[i]->log_stem, log_stem) ||
            could_extend(log_stem, suite->files[i]->log_stem))
            return true;
    return false;
}

static bool has_name(const struct suite *suite, const char *name)
{
    for (size_t i = 0; i < suite->file_count; i++)
        if (strcmp(suite->files[i]->name, name) == 0)
            return true;
    return false;
}

static void add_file(struct suite *suite, const char *path, const char *relative_path)
{
    struct arena *arena = &suite->load->arena;
    const char *dot = strrchr(relative_path, '.');
    const char *name =
        arena_strndup(arena, relative_path, dot ? (size_t)(dot - relative_path) : strlen(relative_path));
    struct test_file *file = ARENA_NEW(arena, struct test_file, 1);
    *file = (struct test_file){.path = arena_printf(arena, "%s", path),
                               .name = name,
                               .log_stem = file_name_from(arena, name),
                               .executor = suite->executor};
    for (int twin = 2; has_name(suite, file->name); twin++)
        file->name = arena_printf(arena, "%s (%d)", name, twin);
    const char *stem = file->log_stem;
    const int first_word = (int)strcspn(stem, ".");
    for (int twin = 2; is_taken(suite, file->log_stem); twin++)
        file->log_stem = arena_printf(arena, "%.*s-%d%s", first_word, stem, twin, stem + first_word);
    *ARENA_APPEND(arena, suite->files, suite->file_count) = file;
}

/* Cars, tires and buses may lie beside the tests. A file that is empty or unreadable is taken, to be refused
 * later. */
static void add_found_file(struct suite *suite, const char *path, const char *relative_path)
{
    if (!path_has_extension(path, ".yaml") && !path_has_extension(path, ".yml"))
        return;
    struct load load = {};
    const struct node *root = node_load(&load, path);
    if (!root || node_is_empty(root) || describes_test(root))
        add_file(suite, path, relative_path);
    else
        load_warn(suite->load,
                  "%s is no test, and is left out: it has no `procedure`, `checks` or `duration`", path);
    load_free(&load);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool suite_add(struct suite *suite, const char *path)
{
    struct load *load = suite->load;
    char *roots[] = {arena_printf(&load->arena, "%s", load_disk_path(load, path)), nullptr};
    const size_t earlier_count = suite->file_count;
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    bool readable = tree || problem_set(&load->problem, "can't read \"%s\": %s", path, strerror(errno));
    for (FTSENT *entry; readable && (entry = fts_read(tree));) {
        const bool is_operand = entry->fts_level == FTS_ROOTLEVEL;
        const char *below = entry->fts_path + strlen(roots[0]);
        if (!is_operand && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            readable = problem_set(&load->problem, "can't read %s: %s; check its name and permissions",
                                   entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_info != FTS_F && entry->fts_info != FTS_SLNONE)
            continue;
        else if (is_operand)
            add_file(suite, path, basename(path));
        else
            add_found_file(suite, entry->fts_path, below + (*below == '/'));
    }
    if (tree)
        fts_close(tree);
    return readable &&
           (suite->file_count > earlier_count ||
            problem_set(&load->problem,
                        "%s holds no test; expected .yaml files with `checks` or a `procedure`", path));
}

bool suite_load(struct suite *suite, const char *const *overrides)
{
    size_t invalid_count = 0;
    bool any_bus = false;
    for (size_t i = 0; i < suite->file_count; i++) {
        struct test_file *file = suite->files[i];
        if (!test_file_load(file, overrides)) {
            fprintf(suite->executor->progress, "%s\n", file->load.problem.text);
            invalid_count++;
        }
        any_bus |= !file->first_run || file->first_run->bus_count;
        for (size_t j = 0; j < file->load.warning_count; j++)
            load_warn(suite->load, "%s", file->load.warnings[j]);
        load_share(suite->load, &file->load); /* so that no output can replace one of them */
    }
    if (!any_bus)
        suite->executor->against = "no ECU, offline";
    return invalid_count == 0 ||
           problem_set(&suite->load->problem, "nothing was run: %zu of %zu files must be mended",
                       invalid_count, suite->file_count);
}

static void perform_file(void *context, size_t index)
{
    struct suite *suite = context;
    const bool skipped = *suite->executor->interrupted;
    test_file_perform(suite->files[index]);
    if (!skipped)
        report_progress(suite->executor->progress, suite->files[index]->result, ++suite->finished,
                        suite->file_count);
}

json_t *suite_perform(struct suite *suite)
{
    const int64_t start_ns = monotonic_ns();
    parallel_for(suite->file_count, suite->executor->is_bench ? 1 : parallel_core_count(), perform_file,
                 suite);
    enum verdict verdict = VERDICT_PASS;
    json_t *tests = json_array();
    for (size_t i = 0; i < suite->file_count; i++) {
        json_t *result = suite->files[i]->result;
        verdict = result_verdict(result) > verdict ? result_verdict(result) : verdict;
        json_array_append_new(tests, result);
    }
    return json_pack(
        "{ss so sf ss so}", "verdict", verdict_name(verdict), "against", json_text(suite->executor->against),
        "wall_s", (double)(monotonic_ns() - start_ns) / NS_PER_S, "version", VPLANT_VERSION, "tests", tests);
}

void suite_discard_passed_logs(json_t *report)
{
    size_t test_index, run_index;
    json_t *test, *run;
    json_array_foreach(json_object_get(report, "tests"), test_index, test)
    {
        json_array_foreach(json_object_get(test, "runs"), run_index, run)
        {
            if (result_verdict(test) == VERDICT_PASS && unlink(result_text(run, "log")) == 0)
                json_object_del(run, "log");
        }
    }
}

void suite_free(struct suite *suite)
{
    for (size_t i = 0; i < suite->file_count; i++)
        load_free(&suite->files[i]->load);
}
