#include "analysis/identify/job.h"

#include "analysis/identify/rig.h"
#include "io/config/plant.h"
#include "io/text/written_quantity.h"

#include <stdlib.h>
#include <string.h>

constexpr double USUAL_HELD_SHARE = 0.25;
enum { MOST_UNKNOWNS = 100, FEWEST_SAMPLES = 10 };

/* A file need not mention `sensors` to have a bias fitted. */
static void open_groups(const struct param_table *table, char *params, const char *name)
{
    for (const struct param *row = table->rows; row < table->rows + table->count; row++) {
        const size_t length = strlen(row->key);
        if (!row->table || row->kind == PARAM_LIST)
            continue;
        /* Of the groups without a key, a tire has the one of its model. */
        bool *given = (bool *)(params + row->offset);
        if (length ? strncmp(name, row->key, length) == 0 && name[length] == '.' : *given) {
            *given = true;
            open_groups(row->table, params + row->offset, name + length + (length > 0));
        }
    }
}

/* nullptr unless the parameter is one number. A curve of one point counts as that. */
static double *find_number(struct vehicle_params *vehicle, const char *name, const struct param **row)
{
    void *member = params_find(&vehicle_params_table, vehicle, name, row);
    struct param_curve *curve = member && (*row)->kind == PARAM_CURVE ? member : nullptr;
    if (curve && curve->count <= 1) {
        curve->count = 1;
        return &curve->y[0];
    }
    return member && (*row)->kind == PARAM_NUMBER ? member : nullptr;
}

struct name_search {
    struct nearest_name nearest;
    struct arena *arena;
};

static bool offer_name(void *context, const char *path, const struct param *, void *)
{
    struct name_search *search = context;
    nearest_name_offer(&search->nearest, arena_printf(search->arena, "%s", path));
    return true;
}

static bool refuse_name(struct job *job, const struct node *node, const char *name, bool exists)
{
    struct load *load = job->load;
    if (exists)
        return node_fail(load, node,
                         "only single numbers can be fitted, and this is a choice, a list or a curve");
    struct name_search search = {{.wanted = name}, &load->arena};
    params_visit(&vehicle_params_table, &job->params->vehicle, offer_name, &search);
    node_fail(load, node,
              "this car has no such parameter; name it as in its file, such as front.tire.friction");
    return problem_suggest(&load->problem, &search.nearest);
}

static bool is_taken(const struct job *job, const char *name)
{
    for (const struct unknown *unknown = job->unknowns; unknown < job->unknowns + job->unknown_count;
         unknown++)
        for (size_t i = 0; i < unknown->name_count; i++)
            if (strcmp(unknown->names[i], name) == 0)
                return true;
    return false;
}

static bool add_name(struct job *job, const struct node *node, const char *name, struct unknown *unknown)
{
    struct load *load = job->load;
    const struct param *row;
    open_groups(&vehicle_params_table, (char *)&job->params->vehicle, name);
    const double *value = find_number(&job->params->vehicle, name, &row);
    if (!value)
        return refuse_name(job, node, name, row != nullptr);
    if (is_taken(job, name))
        return node_fail(load, node, "%s is fitted twice; remove one", name);
    const double least = row->kind == PARAM_CURVE ? -1e12 : row->min,
                 most = row->kind == PARAM_CURVE ? 1e12 : row->max;
    if (!node_quantity(load, node->items[0], row->unit, least, most, &unknown->min) ||
        !node_quantity(load, node->items[1], row->unit, least, most, &unknown->max))
        return false;
    if (!(unknown->min < unknown->max))
        return node_fail(load, node, "the lower bound must come first, and differ from the upper");
    if (!unknown->name_count)
        unknown->start =
            *value >= unknown->min && *value <= unknown->max ? *value : (unknown->min + unknown->max) / 2;
    *ARENA_APPEND(&load->arena, unknown->names, unknown->name_count) = name;
    return true;
}

static bool read_unknown(struct job *job, const struct node *node)
{
    struct load *load = job->load;
    if (node->kind != NODE_LIST || node->count != 2)
        return node_fail(load, node, "expected its bounds, like [40 kN/rad, 120 kN/rad]");
    if (job->unknown_count == MOST_UNKNOWNS)
        return node_fail(load, node, "at most %d values can be fitted at once", MOST_UNKNOWNS);
    struct unknown *unknown = ARENA_APPEND(&load->arena, job->unknowns, job->unknown_count);
    char *rest = arena_printf(&load->arena, "%s", node->key);
    for (const char *name; (name = strtok_r(rest, ", ", &rest));)
        if (!add_name(job, node, name, unknown))
            return false;
    if (!unknown->name_count)
        return node_fail(load, node, "the parameter's name is missing");
    unknown->title = node->key;
    /* A bound of 0 may come without a unit. */
    unknown->unit = unit_written_in(node->items[unknown->max == 0 ? 0 : 1]->text);
    return true;
}

static bool read_unknowns(struct job *job)
{
    const struct node *fit = node_require(job->load, job->root, "fit");
    if (!fit || !node_expect(job->load, fit, NODE_MAP))
        return false;
    for (size_t i = 0; i < fit->count; i++)
        if (!read_unknown(job, fit->items[i]))
            return false;
    return fit->count ||
           node_fail(job->load, fit, "name a parameter with its bounds, or use --score to fit nothing");
}

void job_apply(const struct job *job, const double *values, struct vehicle_params *vehicle)
{
    const struct param *row;
    for (size_t i = 0; i < job->unknown_count; i++)
        for (size_t j = 0; j < job->unknowns[i].name_count; j++)
            *find_number(vehicle, job->unknowns[i].names[j], &row) = values[i];
}

static bool read_response(struct job *job, const struct node *node, const struct signal_table *signals)
{
    struct load *load = job->load;
    const struct signal *signal = signal_require(signals, node->key, &load->problem);
    if (!signal)
        return node_blame(load, node);
    struct response *response = ARENA_APPEND(&load->arena, job->responses, job->response_count);
    *response = (struct response){node->key, {.expression = node, .unit = signal->unit}, 1};
    return node->kind != NODE_MAP ||
           (node_expect_keys(load, node, NAMES("measured", "weight")) &&
            (response->measured.expression = node_require(load, node, "measured")) &&
            node_quantity(load, node_get(node, "weight"), "", 0, 1e3, &response->weight));
}

static bool read_recording(struct job *job, const struct plant_model *model)
{
    struct load *load = job->load;
    const struct node *recording = node_require(load, job->root, "recording"), *match = nullptr;
    job->steering.unit = "rad";
    job->speed.unit = "m/s";
    if (!recording || !(job->steering.expression = node_require(load, job->root, "steering")) ||
        !(job->speed.expression = node_require(load, job->root, "speed")) ||
        !(match = node_require(load, job->root, "match")) || !node_expect(load, match, NODE_MAP))
        return false;
    if (!match->count)
        return node_fail(load, match,
                         "name a signal and its measurement, like `sensor.yaw_rate: yaw_rate_dps`");
    const struct signal_table *signals = rig_signals(model, &load->arena);
    for (size_t i = 0; i < match->count; i++)
        if (!read_response(job, match->items[i], signals))
            return false;
    struct measured_channel **channels = ARENA_NEW(&load->arena, struct measured_channel *, match->count + 2);
    channels[0] = &job->steering;
    channels[1] = &job->speed;
    for (size_t i = 0; i < job->response_count; i++)
        channels[i + 2] = &job->responses[i].measured;
    return measured_read(load, recording, channels, match->count + 2, &job->drive) &&
           (rig_suits(job, &load->problem) || node_blame(load, job->root));
}

static size_t sample_at(const struct measured_drive *drive, double time_s)
{
    return (size_t)fmin(fmax(round((time_s - drive->time_s[0]) / drive->every_s), 0), (double)drive->count);
}

static bool read_hold_out(struct job *job)
{
    struct load *load = job->load;
    const struct node *node = node_get(job->root, "hold_out");
    double share = USUAL_HELD_SHARE, from_s = -INFINITY, to_s = INFINITY;
    if (node && node->kind == NODE_MAP) {
        if (!node_expect_keys(load, node, NAMES("from", "to")) ||
            !node_quantity(load, node_get(node, "from"), "s", -1e12, 1e12, &from_s) ||
            !node_quantity(load, node_get(node, "to"), "s", from_s, 1e12, &to_s))
            return false;
        job->held_from = sample_at(&job->drive, from_s);
        job->held_to = sample_at(&job->drive, to_s);
    } else {
        if (!node_quantity(load, node, "%", 0, 1, &share))
            return false;
        job->held_from = (size_t)round((double)job->drive.count * (1 - share));
        job->held_to = job->drive.count;
    }
    const size_t held_count = job->held_to - job->held_from;
    if (job->drive.count - held_count < FEWEST_SAMPLES + job->unknown_count || (share > 0 && held_count < 2))
        return node_fail(load, node ? node : job->root,
                         "this leaves too little to %s; the drive lasts from %.12g s to %.12g s",
                         held_count < 2 ? "hold out" : "fit", job->drive.time_s[0],
                         job->drive.time_s[job->drive.count - 1]);
    return true;
}

/* A path from the command line, which is not YAML, and is relative to the working folder. */
static void set_path(struct load *load, struct node *map, const char *key, const char *path)
{
    struct node *node = node_get(map, key);
    if (!node)
        node_add(load, map, node = ARENA_NEW(&load->arena, struct node, 1));
    *node = (struct node){.key = key, .text = path};
}

static struct node *read_tree(struct load *load, const struct job_request *request)
{
    struct node *root = node_load(load, request->path), *recording = node_get(root, "recording");
    if (!root || !node_expect(load, root, NODE_MAP) || !node_expect(load, recording, NODE_MAP))
        return nullptr;
    if (request->scored_vehicle)
        set_path(load, root, "vehicle", request->scored_vehicle);
    if (request->recording && recording && recording->kind == NODE_MAP) {
        const struct node place = {
            .file = recording->file, .line = recording->line, .column = recording->column};
        *recording = *node_combine(load, recording, &place, NAMES("from", "to"));
        recording->key = "recording";
        set_path(load, recording, "file", request->recording);
    }
    return node_override_all(load, root, request->overrides) &&
                   node_expect_keys(load, root,
                                    NAMES("vehicle", "road", "step", "note", "recording", "steering", "speed",
                                          "match", "fit", "hold_out"))
               ? root
               : nullptr;
}

bool job_load(struct load *load, const struct job_request *request, struct job *job)
{
    *job = (struct job){.load = load,
                        .root = read_tree(load, request),
                        .params = ARENA_NEW(&load->arena, struct plant_params, 1)};
    struct plant_model *model = ARENA_NEW(&load->arena, struct plant_model, 1);
    const struct node *vehicle = job->root ? node_require(load, job->root, "vehicle") : nullptr;
    if (!vehicle || !plant_read(load, job->root, job->params, model) ||
        !node_text(load, node_get(job->root, "note"), &job->note) ||
        !(job->vehicle = (struct node *)node_mapping_or_file(load, vehicle)))
        return false;
    if (request->scored_vehicle)
        return read_recording(job, model);
    return read_unknowns(job) && read_recording(job, model) && read_hold_out(job);
}
