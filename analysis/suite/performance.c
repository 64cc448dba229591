#include "analysis/suite/performance.h"

#include "analysis/names/plain_names.h"
#include "analysis/procedure/run_mark.h"
#include "analysis/suite/report.h"
#include "io/text/json.h"
#include "rt/clock.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 3 };

/* A run waits for the ECU, and minds its silence, only under a check. */
static const char standing_check[] = "checks: [{name: " PROCEDURE_RUN_CHECK ", always: time >= 0}]\n";

struct performance {
    struct conduct conduct;
    struct test_file *file;
    struct load scratch; /* of the latest scenario */
    bool only_loads;
};

static json_t *play_once(const struct test_file *file, const struct playable *playable)
{
    struct load load = {};
    load_provide(&load, playable->request.path, playable->text.bytes, playable->text.size);
    json_t *result = file->executor->play(file->executor, playable, &load);
    if (!result) {
        result = result_new(playable->name);
        result_object(result, VERDICT_INVALID, "%s", load.problem.text);
    }
    json_object_set_new(result, "name", json_text(playable->name));
    load_free(&load);
    return result;
}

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
static struct source scenario_text(struct load *load, struct test_file *file, const char *generated)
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
    const struct source text = {.bytes = arena_strndup(&load->arena, bytes, size), .size = size};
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
    load_share(scratch, &file->load);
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
        result_object(file->result, verdict, "without the ECU, %s", result_first_reason(conduct->rehearsal));
    return verdict == VERDICT_INVALID ? nullptr : conduct->rehearsal;
}

const json_t *performance_of_scenario(struct test_file *file)
{
    struct playable playable = {file->name, {file->path, file->overrides}, .log_stem = file->log_stem};
    load_file(&file->load, file->path, &playable.text);
    return play(file, playable);
}

void performance_of_procedure(struct test_file *file, const struct run *car, bool only_loads)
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
