#include "io/log/mdf/parse.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Counts all that is read, so it also ends a chain of links that runs in a circle. */
enum { HEADER_BYTES_MAX = 1 << 30, ATTACHMENTS_MAX = 20000 };

struct parser {
    struct load *load;
    int fd;
    uint64_t file_size, allowance;
    struct mdf_contents *contents;
    struct log_bytes manifest;
};

static bool damaged(const struct parser *parser)
{
    return problem_set(&parser->load->problem, "the log is damaged, or was cut before its first record");
}

static bool may_read(const struct parser *parser, uint64_t address, uint64_t size)
{
    return size <= parser->allowance && address <= parser->file_size && size <= parser->file_size - address;
}

static bool get(struct parser *parser, uint64_t address, void *to, size_t size)
{
    if (!may_read(parser, address, size) || pread(parser->fd, to, size, (off_t)address) != (ssize_t)size)
        return damaged(parser);
    parser->allowance -= size;
    return true;
}

static bool get_bytes(struct parser *parser, uint64_t address, uint64_t size, struct log_bytes *part)
{
    if (!may_read(parser, address, size))
        return damaged(parser);
    char *bytes = arena_alloc(&parser->load->arena, size + 1, 1);
    *part = (struct log_bytes){bytes, size};
    return get(parser, address, bytes, size);
}

static bool get_start(struct parser *parser, uint64_t address, const char *id, struct mdf_block *block)
{
    return get(parser, address, block, sizeof *block) &&
           ((memcmp(block->id, id, sizeof block->id) == 0 && block->length >= sizeof *block) ||
            damaged(parser));
}

static bool get_block(struct parser *parser, uint64_t address, const char *id, void *body, size_t size)
{
    struct mdf_block block = {};
    return get_start(parser, address, id, &block) && get(parser, address + sizeof block, body, size);
}

static bool get_text(struct parser *parser, uint64_t address, const char **text)
{
    struct mdf_block block = {};
    struct log_bytes part = {"", 0};
    const bool read =
        !address || (get_start(parser, address, "##TX", &block) &&
                     get_bytes(parser, address + sizeof block, block.length - sizeof block, &part));
    *text = part.bytes;
    return read;
}

static bool get_attachments(struct parser *parser, uint64_t address)
{
    struct log_header *header = &parser->contents->header;
    struct source *sources = nullptr;
    for (int count = 0; address; count++) {
        struct mdf_at at = {};
        const char *name;
        const char *mime_type;
        struct log_bytes content;
        if (count == ATTACHMENTS_MAX || !get_block(parser, address, "##AT", &at, sizeof at) ||
            !get_text(parser, at.name, &name) || !get_text(parser, at.mime_type, &mime_type) ||
            !get_bytes(parser, address + sizeof(struct mdf_block) + sizeof at, at.size, &content))
            return damaged(parser);
        address = at.next;
        if (strcmp(mime_type, MIME_INPUT) == 0) {
            *ARENA_APPEND(&parser->load->arena, sources, header->source_count) =
                (struct source){name, content.bytes, content.size};
            header->sources = sources;
            continue;
        }
#define TAKE_PART(member, part_name) header->member = strcmp(name, part_name) == 0 ? content : header->member;
        ATTACHED_PARTS(TAKE_PART)
        if (strcmp(name, ATTACHED_MANIFEST) == 0)
            parser->manifest = content;
    }
    return true;
}

static bool is_sound(const struct log_header *header)
{
    const int64_t time_max_ns = (int64_t)(LOG_TIME_MAX_S * 1e9);
    return header->start_utc_ns >= 0 && header->step_ns > 0 && header->every_ticks > 0 &&
           header->every_ticks <= time_max_ns / header->step_ns && header->first_tick >= 0 &&
           header->first_tick <= time_max_ns / header->step_ns;
}

static bool take_manifest(struct parser *parser, json_t *manifest)
{
    struct log_header *header = &parser->contents->header;
    const json_int_t format = json_integer_value(json_object_get(manifest, "format"));
    if (format > LOG_FORMAT_VERSION)
        return problem_set(&parser->load->problem,
                           "the log has format %lld, and this vplant reads up to %d; use a newer vplant",
                           format, LOG_FORMAT_VERSION);
    const char *version;
    const char *model;
    json_int_t step_ns;
    json_int_t every_ticks;
    json_int_t first_tick;
    json_int_t checksum;
    int real_time;
    if (json_unpack(manifest, "{ss ss sI sI sI sb sI}", "version", &version, "model", &model, "step_ns",
                    &step_ns, "every_ticks", &every_ticks, "first_tick", &first_tick, "real_time", &real_time,
                    "snapshot_checksum", &checksum) != 0)
        return damaged(parser);
    header->version = arena_printf(&parser->load->arena, "%s", version);
    header->model = arena_printf(&parser->load->arena, "%s", model);
    header->step_ns = step_ns;
    header->every_ticks = every_ticks;
    header->first_tick = first_tick;
    header->real_time = real_time;
    if (checksum != mdf_checksum(header->snapshot))
        header->snapshot = (struct log_bytes){"", 0};
    return is_sound(header) || damaged(parser);
}

static bool get_manifest(struct parser *parser)
{
    json_t *manifest = json_loadb(parser->manifest.bytes, parser->manifest.size, 0, nullptr);
    const bool taken = take_manifest(parser, manifest);
    json_decref(manifest);
    return taken;
}

static bool get_channels(struct parser *parser, const struct mdf_cg *cg)
{
    const size_t count = cg->data_bytes / sizeof(double) - 1;
    struct mdf_cn cn = {};
    if (count > LOG_CHANNELS_MAX || !get_block(parser, cg->channel, "##CN", &cn, sizeof cn))
        return damaged(parser);
    struct log_channel *channels = ARENA_NEW(&parser->load->arena, struct log_channel, count);
    parser->contents->header.channels = channels;
    parser->contents->header.channel_count = count;
    for (struct log_channel *channel = channels; channel < channels + count; channel++)
        if (!get_block(parser, cn.next, "##CN", &cn, sizeof cn) ||
            !get_text(parser, cn.name, &channel->name) || !get_text(parser, cn.unit, &channel->unit) ||
            !get_text(parser, cn.comment, &channel->meaning))
            return false;
    return true;
}

static uint64_t least_size(uint64_t id)
{
    if (id >= ID_FIRST_FRAME && id < ID_END_OF_FRAMES)
        return offsetof(struct mdf_frame, data) +
               mdf_frame_data_bytes((id - ID_FIRST_FRAME) % GROUPS_PER_BUS);
    return id == ID_ROW      ? sizeof(double)
           : id == ID_NOTE   ? sizeof(struct mdf_note)
           : id == ID_HASHES ? sizeof(struct mdf_hashes)
                             : 1;
}

static bool size_group(struct parser *parser, const struct mdf_cg *cg)
{
    const uint64_t id = cg->record_id;
    const bool variable = cg->flags & CG_VLSD;
    const bool fits =
        variable ? least_size(id) == 1
                 : id != ID_NOTE_TEXT && cg->data_bytes >= least_size(id) && cg->data_bytes <= MDF_RECORD_MAX;
    if (id == 0 || id >= ID_COUNT || parser->contents->record_sizes[id] || !fits)
        return damaged(parser);
    parser->contents->record_sizes[id] = variable ? MDF_VARIABLE_SIZE : (uint32_t)cg->data_bytes;
    return true;
}

static bool get_groups(struct parser *parser, uint64_t address)
{
    struct log_header *header = &parser->contents->header;
    const char **bus_names = ARENA_NEW(&parser->load->arena, const char *, LOG_BUSES_MAX);
    header->bus_names = bus_names;
    for (struct mdf_cg cg = {.next = address}; cg.next;) {
        if (!get_block(parser, cg.next, "##CG", &cg, sizeof cg) || !size_group(parser, &cg) ||
            (cg.record_id == ID_ROW && !get_channels(parser, &cg)))
            return false;
        struct mdf_si si = {};
        const bool starts_bus = header->bus_count < LOG_BUSES_MAX &&
                                cg.record_id == ID_FIRST_FRAME + header->bus_count * GROUPS_PER_BUS;
        if (starts_bus && !(get_block(parser, cg.source, "##SI", &si, sizeof si) &&
                            get_text(parser, si.name, &bus_names[header->bus_count++])))
            return false;
    }
    return true;
}

static bool find_data(struct parser *parser, uint64_t address, bool finalised)
{
    struct mdf_contents *contents = parser->contents;
    struct mdf_block block = {};
    if (!get_start(parser, address, "##DT", &block))
        return false;
    contents->whole = finalised && block.length <= parser->file_size - address;
    contents->data_start = address + sizeof block;
    contents->data_end = contents->whole ? address + block.length : parser->file_size;
    return true;
}

bool mdf_parse(struct load *load, int fd, struct mdf_contents *contents)
{
    struct stat status;
    struct parser parser = {.load = load, .fd = fd, .contents = contents, .manifest = {"", 0}};
    parser.file_size = fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0;
    parser.allowance = parser.file_size < HEADER_BYTES_MAX ? parser.file_size : HEADER_BYTES_MAX;
    struct mdf_identification id = {};
    const bool identified = get(&parser, 0, &id, sizeof id);
    const bool finalised = memcmp(id.file, MDF_FINALISED, sizeof id.file) == 0;
    if (!identified || !(finalised || memcmp(id.file, MDF_UNFINALISED, sizeof id.file) == 0))
        return problem_set(
            &load->problem,
            "this is no MDF 4 file; give a log that `vplant run` or `vplant sim` wrote with --log NAME.mf4");
    if (memcmp(id.program, MDF_PROGRAM, sizeof id.program) != 0)
        return problem_set(&load->problem, "another program wrote this MDF file, and vplant reads only its "
                                           "own logs; export CSV or candump from that program");
    struct mdf_hd hd = {};
    struct mdf_dg dg = {};
    if (!get_block(&parser, sizeof id, "##HD", &hd, sizeof hd))
        return false;
    contents->header.start_utc_ns = hd.start_utc_ns;
    return get_attachments(&parser, hd.attachment) && get_manifest(&parser) &&
           get_block(&parser, hd.data_group, "##DG", &dg, sizeof dg) &&
           get_groups(&parser, dg.channel_group) && find_data(&parser, dg.data, finalised);
}
