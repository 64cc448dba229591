#include "analysis/identify/vehicle_file.h"

#include "io/config/plant.h"
#include "io/config/tire.h"
#include "io/text/json.h"
#include "io/text/written_quantity.h"

#include <stdlib.h>
#include <string.h>

static void make_paths_absolute(struct load *load, struct node *tire)
{
    for (const char *const *key = NAMES("file", "source"); *key; key++)
        if (node_get(tire, *key))
            make_paths_absolute(load, node_get(tire, *key));
    if (tire->kind != NODE_SCALAR)
        return;
    const char *path = load_path_beside(load, tire->file, tire->text);
    char *absolute = realpath(path, nullptr);
    tire->text = arena_printf(&load->arena, "%s", absolute ? absolute : path);
    free(absolute);
}

static bool detach_tire(struct load *load, struct node *node, const struct tire_params *tire)
{
    if (tire->model == TIRE_TABLE) {
        make_paths_absolute(load, node);
        if (node->kind == NODE_SCALAR) {
            struct node *file = ARENA_NEW(&load->arena, struct node, 1);
            *file = (struct node){.key = "file", .text = node->text};
            *node = (struct node){.kind = NODE_MAP, .key = "tire", .text = ""};
            node_add(load, node, file);
        }
        return true;
    }
    if (node->kind == NODE_MAP && !node_get(node, "file"))
        return true;
    char *text = nullptr;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    tire_write(tire, memory);
    fclose(memory);
    const struct node *written = node_parse(load, node->file, text, size);
    free(text);
    if (written)
        *node = *written;
    node->key = "tire";
    return written;
}

bool vehicle_file_make(const struct job *job, const struct estimate *estimate, struct plant_params *params)
{
    struct load *load = job->load;
    *params = *job->params;
    if (!detach_tire(load, node_get(node_get(job->vehicle, "front"), "tire"), &params->vehicle.front.tire) ||
        !detach_tire(load, node_get(node_get(job->vehicle, "rear"), "tire"), &params->vehicle.rear.tire))
        return false;
    for (size_t i = 0; i < job->unknown_count; i++) {
        const struct unknown *unknown = &job->unknowns[i];
        const char *value = quantity_text(&load->arena, estimate->variables[i].value, unknown->unit);
        for (size_t j = 0; j < unknown->name_count; j++)
            if (!node_override(load, job->vehicle,
                               arena_printf(&load->arena, "%s=%s", unknown->names[j], value)))
                return false;
    }
    return vehicle_read(load, job->vehicle, &params->vehicle);
}

/* Of what YAML would refuse, or take for the end of a line; 0 for an ordinary letter. */
static size_t control_length(const char *text)
{
    const unsigned char first = (unsigned char)text[0], second = (unsigned char)text[1];
    for (const char *const *odd = NAMES("\u2028", "\u2029", "\xEF\xBF\xBE", "\xEF\xBF\xBF"); *odd; odd++)
        if (strncmp(text, *odd, strlen(*odd)) == 0)
            return strlen(*odd);
    return first == 0xC2 && second < 0xA0 ? 2 : (first < ' ' && first != '\t') || first == 0x7F;
}

static void write_comment(const char *text, FILE *to)
{
    json_t *valid_utf8 = json_text(text);
    for (text = json_string_value(valid_utf8); *text;) {
        int length = 0;
        while (text[length] && !control_length(text + length))
            length++;
        fprintf(to, "# %.*s\n", length, text);
        text += length;
        text += *text ? control_length(text) : 0;
    }
    json_decref(valid_utf8);
}

void vehicle_file_write(const struct job *job, FILE *to)
{
    struct arena *arena = &job->load->arena;
    write_comment(job->note ? job->note : "", to);
    write_comment(arena_printf(arena, "`vplant identify` fitted these to %s:", basename(job->drive.path)),
                  to);
    for (size_t i = 0; i < job->unknown_count; i++)
        write_comment(arena_printf(arena, "  %s", job->unknowns[i].title), to);
    node_write(job->vehicle, to);
}
