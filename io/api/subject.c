#include "io/api/subject.h"

#include "io/config/plant.h"
#include "io/config/tire.h"
#include "io/run/run.h"

/* Under `file:`, as in a vehicle, any coefficient of any kind of tire file can be overridden. */
static bool read_tire(struct load *load, const char *path, const char *const *overrides,
                      struct subject *subject)
{
    subject->is_tire = true;
    if (!overrides || !*overrides)
        return tire_load(load, path, &subject->tire);
    struct node map = {.kind = NODE_MAP, .text = ""};
    struct node file = {.kind = NODE_SCALAR, .key = "file", .text = path};
    node_add(load, &map, &file);
    return node_override_all(load, &map, overrides) && tire_read(load, &map, &subject->tire);
}

static bool read_run(struct load *load, const struct run_request *request, struct plant_params *params,
                     struct plant_model *model)
{
    const struct node *root = run_read_tree(load, request);
    const char *unused = "";
    for (const char *const *key = NAMES("driver", "lead", "events", "checks", "can", "ecu"); *key; key++)
        if (node_get(root, *key))
            unused = arena_printf(&load->arena, "%s%s%s", unused, *unused ? ", " : "", *key);
    if (*unused)
        load_warn(load, "%s: only the vehicle, the road, the start and the step are taken; left out: %s",
                  request->path, unused);
    return root && plant_read(load, root, params, model);
}

static bool read_subject(struct load *load, const char *path, const char *const *overrides,
                         struct subject *subject)
{
    if (path_has_extension(path, ".tir") || path_has_extension(path, ".csv"))
        return read_tire(load, path, overrides, subject);
    struct node *root = node_load(load, path);
    if (!root)
        return false;
    if (node_is_empty(root))
        return problem_set(&load->problem, "%s is empty; expected a run, a vehicle or a tire", path);
    if (tire_is_described_by(root))
        return read_tire(load, path, overrides, subject);
    struct plant_model *model = ARENA_NEW(&load->arena, struct plant_model, 1);
    if (!describes_vehicle(root))
        return read_run(load, &(struct run_request){path, overrides}, &subject->car, model);

    /* As the run that names only this vehicle, so that keys are spelt as the parameters are. */
    struct node run = {.kind = NODE_MAP, .text = "", .file = path};
    root->key = "vehicle";
    node_add(load, &run, root);
    return node_override_all(load, &run, overrides) &&
           node_expect_keys(load, &run, NAMES("vehicle", "road", "start", "step")) &&
           plant_read(load, &run, &subject->car, model);
}

struct instance *subject_load(struct load *load, const char *path, const char *const *overrides)
{
    struct subject *subject = ARENA_NEW(&load->arena, struct subject, 1);
    return read_subject(load, path, overrides, subject)
               ? instance_create(&load->arena, subject, &load->problem)
               : nullptr;
}
