#include "analysis/suite/test_file.h"

#include "analysis/parallel/borrowed_files.h"
#include "analysis/suite/report.h"
#include "analysis/suite/result.h"
#include "io/config/params.h"
#include "io/text/json.h"
#include "rt/clock.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 3 };

/* A procedure file hands these on to each scenario: the first as they are, the second after its own. */
#define SETTING_KEYS BENCH_KEYS, "road"
#define ADDED_KEYS "takes", "events", "measures", "checks"

/* A run waits for the ECU, and minds its silence, only under a check. */
static const char standing_check[] = "checks: [{name: the ECU is heard throughout, always: time >= 0}]\n";

struct performance {
    struct conduct conduct;
    struct test_file *file;
    struct load scratch; /* of the latest scenario */
    bool only_loads;
};

bool describes_test(const struct node *root)
{
    return node_get(root, "procedure") || node_get(root, "checks") || node_get(root, "duration");
}

static struct node *keeping(struct load *load, const struct node *root, const char *const *keys)
{
    return node_combine(load, &(struct node){}, root, keys);
}

static json_t *play_once(const struct test_file *file, const struct playable *playable)
{
    struct load load = {};
    if (playable->text)
        load_provide(&load, playable->request.path, playable->text, strlen(playable->text));
    json_t *result = file->executor->play(file->executor, playable, &load);
    if (!result) {
        result = result_new(playable->name);
        result_object(result, VERDICT_INVALID, "%s", load.problem.text);
    }
    json_object_set_new(result, "name", json_text(playable->name));
    load_free(&load);
    return result;
}

/* The result is borrowed from the file's `runs`. */
static json_t *play(struct test_file *file, struct playable playable)
{
    const char *stem = playable.log_stem;
    json_t *retried = json_array(), *result;
    const int64_t start_ns = monotonic_ns();
    for (int attempt = 1;; attempt++) {
        result = play_once(file, &playable);
        if (result_verdict(result) != VERDICT_INVALID || attempt == MOST_ATTEMPTS ||
            !file->executor->retry_may_differ || *file->executor->interrupted)
            break;
        report_retry(file->executor->progress, file->name, file->procedure ? playable.name : nullptr, result,
                     attempt + 1, MOST_ATTEMPTS);
        json_array_append_new(retried, result);
        playable.log_stem = arena_printf(&file->load.arena, "%s.try%d", stem, attempt + 1);
    }
    json_object_set_new(result, "invalid_attempts", retried);
    json_object_set_new(result, "wall_s", json_real((double)(monotonic_ns() - start_ns) / NS_PER_S));
    json_array_append_new(json_object_get(file->result, "runs"), result);
    return result;
}

/* The generated keys, what the user adds to them, and the settings that `base` has. */
static struct node *scenario_tree(struct load *load, const struct test_file *file, const struct node *base,
                                  const char *generated)
{
    const char *text = arena_printf(&load->arena, "%s%s", standing_check, generated);
    struct node *scenario =
        node_parse(load, arena_printf(&load->arena, "%s (generated)", file->path), text, strlen(text));
    for (const char *const *key = NAMES(ADDED_KEYS); scenario && *key; key++) {
        struct node *added = node_get(file->root, *key), *own = node_get(scenario, *key);
        if (added && !own)
            node_add(load, scenario, added);
        if (own && !node_expect(load, added, own->kind))
            return nullptr;
        for (size_t i = 0; added && own && i < added->count; i++)
            node_add(load, own, added->items[i]);
    }
    return scenario ? node_combine(load, scenario, base, NAMES(SETTING_KEYS)) : nullptr;
}

/* It stands beside the procedure's file, so that the same paths and overrides hold, also in a replay. */
static const char *scenario_text(struct load *load, struct test_file *file, const char *generated)
{
    const struct node *base = node_load(&file->load, file->path);
    const struct node *tree = base ? scenario_tree(load, file, base, generated) : nullptr;
    char *bytes = nullptr;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    if (!memory)
        abort();
    if (tree)
        node_write(tree, memory);
    fclose(memory);
    const char *text = arena_strndup(&load->arena, bytes, size);
    free(bytes);
    return text;
}

static json_t *play_generated(struct conduct *conduct, const char *name, const char *generated,
                              struct trace *trace)
{
    struct performance *performance = (struct performance *)conduct;
    struct test_file *file = performance->file;
    struct load *scratch = &performance->scratch;
    if (performance->only_loads) {
        struct node *tree = scenario_tree(&file->load, file, file->root, generated);
        file->first_run = tree ? file->executor->load(file->executor, &file->load, tree) : nullptr;
        return nullptr;
    }
    load_free(scratch);
    const char *tag = file_name_from(&scratch->arena, name);
    json_t *result = play(
        file, (struct playable){
                  .name = name,
                  .request = {arena_printf(&scratch->arena, "%s.%s.yaml", file->path, tag),
                              overrides_choose(&scratch->arena, file->overrides, NAMES(SETTING_KEYS), true)},
                  .text = scenario_text(scratch, file, generated),
                  .log_stem = arena_printf(&scratch->arena, "%s.%s", file->log_stem, tag),
              });
    if (trace && result_verdict(result) != VERDICT_INVALID &&
        !trace_read(scratch, result_text(result, "log"),
                    json_number_value(json_object_get(result, "start_s")), trace))
        result_object(result, VERDICT_INVALID, "%s", scratch->problem.text);
    if (file->executor->is_bench)
        report_played(file->executor->progress, file->name, name);
    return result_verdict(result) == VERDICT_INVALID ? nullptr : result;
}

static json_t *rehearse(struct conduct *conduct, const char *generated, struct trace *trace)
{
    struct performance *performance = (struct performance *)conduct;
    struct test_file *file = performance->file;
    struct load *scratch = &performance->scratch;
    if (*file->executor->interrupted) {
        result_object(file->result, VERDICT_INVALID, "the test was interrupted");
        return nullptr;
    }
    load_free(scratch);
    load_borrow_files(scratch, &file->load);
    struct node *tree = node_parse(scratch, file->path, generated, strlen(generated));
    if (tree)
        tree = node_combine(scratch, tree, conduct->car_tree, NAMES("vehicle", "step", "road"));
    struct run *run =
        tree ? run_load_tree(scratch, &(struct run_request){.path = file->path}, tree) : nullptr;
    if (!run) {
        result_object(file->result, VERDICT_INVALID, "%s", scratch->problem.text);
        return nullptr;
    }
    trace_record(run, trace);
    enum verdict verdict;
    json_decref(conduct->rehearsal);
    conduct->rehearsal = run_finish(run, nullptr, &verdict);
    if (verdict == VERDICT_INVALID)
        result_object(file->result, verdict, "without the ECU, %s",
                      json_string_value(json_array_get(json_object_get(conduct->rehearsal, "reasons"), 0)));
    return verdict == VERDICT_INVALID ? nullptr : conduct->rehearsal;
}

static void conduct_procedure(struct test_file *file, const struct run *car, bool only_loads)
{
    struct performance performance = {
        .conduct = {.play = play_generated,
                    .rehearse = rehearse,
                    .arena = &file->load.arena,
                    .car = car->model,
                    .car_tree = car->root,
                    .result = file->result,
                    .figures_si = file->figures_si},
        .file = file,
        .only_loads = only_loads,
    };
    file->procedure->perform(&performance.conduct, file->settings);
    json_decref(performance.conduct.rehearsal);
    load_free(&performance.scratch);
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

/* The procedure is gone through as far as its first scenario, which is only loaded. */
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
    const struct run *car =
        file->executor->load(file->executor, load, keeping(load, file->root, NAMES(SETTING_KEYS)));
    if (!car)
        return false;
    if (file->procedure->suits && !file->procedure->suits(car->model, file->settings, &load->problem))
        return node_blame(load,
                          node_nearest(file->root, *load->problem.key ? load->problem.key : "procedure"));

    file->result = result_new("");
    conduct_procedure(file, car, true);
    if (result_verdict(file->result) != VERDICT_PASS)
        node_fail(load, node_get(file->root, "procedure"), "%s",
                  json_string_value(json_array_get(json_object_get(file->result, "reasons"), 0)));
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
    conduct_procedure(file, file->first_run, false);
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
        const json_t *run =
            play(file, (struct playable){file->name, {file->path, file->overrides}, nullptr, file->log_stem});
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
