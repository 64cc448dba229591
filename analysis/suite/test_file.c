#include "analysis/suite/test_file.h"

#include "analysis/suite/performance.h"
#include "analysis/suite/report.h"
#include "analysis/suite/result.h"
#include "io/config/params.h"
#include "io/text/json.h"
#include "rt/clock.h"

#include <string.h>

bool describes_test(const struct node *root)
{
    return node_get(root, "procedure") || node_get(root, "checks") || node_get(root, "duration");
}

static bool read_limits(struct test_file *file)
{
    struct load *load = &file->load;
    const struct node *list = node_get(file->root, "limits");
    struct signal_table figures = {.arena = &load->arena};
    for (size_t i = 0; i < file->procedure->figure_count; i++) {
        const struct procedure_figure *figure = &file->procedure->figures[i];
        signal_add(&figures, (struct signal){
                                 .name = figure->name, .unit = figure->unit, .value = &file->figures_si[i]});
    }
    file->limits = ARENA_NEW(&load->arena, struct expr, node_count_of_one_or_list(list));
    for (size_t i = 0; i < node_count_of_one_or_list(list); i++) {
        const struct node *node = node_one_or_list(list, i);
        const char *text = nullptr;
        if (!node_text(load, node, &text))
            return false;
        if (!expr_compile(text, &figures, nullptr, "", &load->arena, &file->limits[i], &load->problem))
            return node_blame(load, node);
        if (!file->limits[i].is_condition || file->limits[i].is_constant)
            return node_fail(load, node, "expected a comparison of a figure, such as %s > 0",
                             file->procedure->figures[0].name);
    }
    return true;
}

static bool load_procedure(struct test_file *file)
{
    struct load *load = &file->load;
    if (!(file->procedure = procedure_find(load, node_get(file->root, "procedure"))))
        return false;
    file->settings = arena_alloc(&load->arena, 1, file->procedure->settings->struct_size);
    file->figures_si = ARENA_NEW(&load->arena, double, file->procedure->figure_count);
    if (!params_read(load, file->root, file->procedure->settings, file->settings,
                     NAMES("procedure", "name", "limits", SETTING_KEYS, ADDED_KEYS)) ||
        !read_limits(file))
        return false;
    const struct run *car = file->executor->load(
        file->executor, load, node_combine(load, &(struct node){}, file->root, NAMES(SETTING_KEYS)));
    if (!car)
        return false;
    if (file->procedure->suits && !file->procedure->suits(car->model, file->settings, &load->problem))
        return node_blame(load,
                          node_nearest(file->root, *load->problem.key ? load->problem.key : "procedure"));

    file->result = result_new("");
    performance_of_procedure(file, car, true);
    if (result_verdict(file->result) != VERDICT_PASS)
        node_fail(load, node_get(file->root, "procedure"), "%s", result_first_reason(file->result));
    json_decref(file->result);
    file->result = nullptr;
    return file->first_run || *file->executor->interrupted;
}

static bool load_scenario(struct test_file *file)
{
    struct load *load = &file->load;
    struct node *root = run_read_tree(load, &(struct run_request){file->path, file->overrides});
    file->first_run = root ? file->executor->load(file->executor, load, root) : nullptr;
    if (!file->first_run || !node_require(load, root, "duration"))
        return false;
    return file->first_run->own_scenario->checks.count ||
           node_fail(load, root,
                     "a test needs `checks`, or it could only pass; `vplant sim` runs a file without");
}

/* Defaults come first, so that the user's overrides can reach into them. */
static const char *const *with_defaults(struct test_file *file, const char *const *overrides)
{
    struct arena *arena = &file->load.arena;
    if (file->executor->is_bench)
        return overrides_choose(arena, overrides, NAMES(BENCH_KEYS), false);
    const char **all = nullptr;
    size_t count = 0;
    if (!node_get(file->root, "vehicle"))
        *ARENA_APPEND(arena, all, count) = "vehicle=" SHIPPED_PREFIX "vehicles/sedan.yaml";
    if (!node_get(file->root, "can"))
        *ARENA_APPEND(arena, all, count) = "can=" SHIPPED_PREFIX "bus/default.yaml";
    if (!node_get(file->root, "ecu"))
        *ARENA_APPEND(arena, all, count) = "ecu={}";
    for (; overrides && *overrides; overrides++)
        *ARENA_APPEND(arena, all, count) = *overrides;
    *ARENA_APPEND(arena, all, count) = nullptr;
    return all;
}

bool test_file_load(struct test_file *file, const char *const *overrides)
{
    struct load *load = &file->load;
    file->root = node_load(load, file->path);
    if (!file->root || !node_expect(load, file->root, NODE_MAP))
        return false;
    if (node_is_empty(file->root))
        return node_fail(load, file->root, "the file is empty");
    const bool has_default_bus = !file->executor->is_bench && !node_get(file->root, "can");
    const char *title = nullptr;
    if (file->executor->is_bench && node_get(file->root, "vehicle"))
        load_warn(load, "%s names a vehicle, but is played with the bench's car", file->path);
    file->overrides = with_defaults(file, overrides);
    if (node_override_all(load, file->root, file->overrides) &&
        node_text(load, node_get(file->root, "name"), &title) &&
        (node_get(file->root, "procedure") ? load_procedure(file) : load_scenario(file)))
        return true;
    if (has_default_bus &&
        strncmp(load->problem.text, SHIPPED_PREFIX "bus/", strlen(SHIPPED_PREFIX "bus/")) == 0)
        problem_append(&load->problem, "\nA test without `can` gets this default bus; name another, or write "
                                       "`can: {}` to test the car alone.");
    return strstr(load->problem.text, file->path) ? false
                                                  : problem_prefix(&load->problem, "%s: ", file->path);
}

static void judge_limits(struct test_file *file)
{
    const struct node *list = node_get(file->root, "limits");
    for (size_t i = 0; i < node_count_of_one_or_list(list); i++) {
        const struct expr *limit = &file->limits[i];
        if (expr_limit_is_kept(limit))
            continue;
        struct problem reason;
        problem_set(&reason, "failed %s", node_one_or_list(list, i)->text);
        for (size_t j = 0; j < limit->reads.count; j++) {
            const char *name = limit->reads.items[j]->name;
            problem_append(
                &reason, "; %s = %s", name,
                figure_text(json_object_get(json_object_get(file->result, "measures"), name)).text);
        }
        result_object(file->result, VERDICT_FAIL, "%s", reason.text);
    }
}

static void perform_procedure(struct test_file *file)
{
    const struct procedure *procedure = file->procedure;
    for (size_t i = 0; i < procedure->figure_count; i++)
        file->figures_si[i] = NAN;
    json_object_set_new(file->result, "procedure", json_string(procedure->title));
    performance_of_procedure(file, file->first_run, false);
    for (size_t i = 0; i < procedure->figure_count; i++)
        result_set_figure(file->result, procedure->figures[i].name, file->figures_si[i],
                          procedure->figures[i].unit);
}

static void gather_runs(struct test_file *file)
{
    size_t index, reason_index;
    json_t *run, *reason;
    json_array_foreach(json_object_get(file->result, "runs"), index, run)
    {
        json_array_foreach(json_object_get(run, "reasons"), reason_index, reason)
        {
            result_object(file->result, result_verdict(run), "%s%s%s",
                          file->procedure ? result_text(run, "name") : "", file->procedure ? ": " : "",
                          json_string_value(reason));
        }
        if (result_verdict(run) > result_verdict(file->result))
            result_object(file->result, result_verdict(run), "the plant gave no reason");
    }
}

void test_file_perform(struct test_file *file)
{
    const int64_t start_ns = monotonic_ns();
    const struct node *title = node_get(file->root, "name");
    file->result = result_new(file->name);
    json_object_update_new(file->result, json_pack("{so so s[]}", "file", json_text(file->path), "title",
                                                   json_text(title ? title->text : ""), "runs"));
    if (*file->executor->interrupted) {
        result_object(file->result, VERDICT_INVALID, "not run: the test was interrupted");
    } else if (file->procedure) {
        perform_procedure(file);
    } else {
        const json_t *run = performance_of_scenario(file);
        json_object_update(json_object_get(file->result, "measures"), json_object_get(run, "measures"));
    }
    gather_runs(file);
    if (*file->executor->interrupted && result_verdict(file->result) == VERDICT_INVALID)
        json_object_set_new(file->result, "interrupted", json_true());
    if (file->procedure && result_verdict(file->result) != VERDICT_INVALID)
        judge_limits(file);
    json_object_set_new(file->result, "wall_s", json_real((double)(monotonic_ns() - start_ns) / NS_PER_S));
}

bool procedure_file_describe(struct load *load, const struct run_request *request, FILE *to)
{
    struct test_file file = {.path = request->path,
                             .executor = offline_executor_new(load, (struct lockstep_program){})};
    static const atomic_bool never = false;
    file.executor->interrupted = &never;
    const bool valid = test_file_load(&file, request->overrides);
    if (valid) {
        fprintf(to, "%s: a valid procedure: %s\n", request->path, file.procedure->title);
        for (const struct procedure_figure *figure = file.procedure->figures;
             figure < file.procedure->figures + file.procedure->figure_count; figure++)
            fprintf(to, "  %-30s %-8s %s\n", figure->name, figure->unit, figure->meaning);
    }
    for (size_t i = 0; i < file.load.warning_count; i++)
        load_warn(load, "%s", file.load.warnings[i]);
    load->problem = file.load.problem;
    load_free(&file.load);
    return valid;
}
