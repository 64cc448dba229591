/* Blocks are written children first, so that each link is known; only the header is filled in later. */
#include "io/log/mdf/describe.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t put_block(struct spool *spool, const char *id, uint64_t link_count, const void *body,
                          size_t size, struct log_bytes tail)
{
    const uint64_t address = spool_position(spool);
    struct mdf_block block = {.length = sizeof block + size + tail.size, .link_count = link_count};
    memcpy(block.id, id, sizeof block.id);
    spool_write(spool, &block, sizeof block);
    spool_write(spool, body, size);
    spool_write(spool, tail.bytes, tail.size);
    spool_write(spool, (char[8]){}, -block.length % 8);
    return address;
}
#define PUT(spool, id, link_count, body) \
    put_block(spool, id, link_count, &(body), sizeof(body), (struct log_bytes){})

static uint64_t put_string(struct spool *spool, const char *id, const char *text)
{
    if (!text || !*text)
        return 0;
    const size_t length = strlen(text);
    return put_block(spool, id, 0, text, length, (struct log_bytes){(char[8]){}, 8 - length % 8});
}

static uint64_t put_text(struct spool *spool, const char *text)
{
    return put_string(spool, "##TX", text);
}

static uint64_t put_attachment(struct spool *spool, uint64_t next, const char *name, const char *mime_type,
                               struct log_bytes content)
{
    if (!content.bytes)
        return next;
    struct mdf_at at = {
        .next = next, .flags = AT_EMBEDDED, .original_size = content.size, .size = content.size};
    at.name = put_text(spool, name);
    at.mime_type = put_text(spool, mime_type);
    return put_block(spool, "##AT", 4, &at, sizeof at, content);
}

static char *manifest_text(const struct log_header *header)
{
    json_t *manifest =
        json_pack("{si ss ss sI sI sI sb sI}", "format", LOG_FORMAT_VERSION, "version", header->version,
                  "model", header->model, "step_ns", (json_int_t)header->step_ns, "every_ticks",
                  (json_int_t)header->every_ticks, "first_tick", (json_int_t)header->first_tick, "real_time",
                  header->real_time, "snapshot_checksum", (json_int_t)mdf_checksum(header->snapshot));
    char *text = json_dumps(manifest, JSON_INDENT(1));
    json_decref(manifest);
    if (!text)
        abort();
    return text;
}

static uint64_t put_attachments(struct spool *spool, const struct log_header *header)
{
    uint64_t next = 0;
    for (size_t i = header->source_count; i--;) {
        const struct source *source = &header->sources[i];
        next = put_attachment(spool, next, source->path, MIME_INPUT,
                              (struct log_bytes){source->bytes, source->size});
    }
#define PUT_PART(member, name) next = put_attachment(spool, next, name, MIME_OURS, header->member);
    ATTACHED_PARTS(PUT_PART)
    char *manifest = manifest_text(header);
    next = put_attachment(spool, next, ATTACHED_MANIFEST, MIME_OURS,
                          (struct log_bytes){manifest, strlen(manifest)});
    free(manifest);
    return next;
}

struct field {
    struct log_channel label;
    enum mdf_data_type type;
    size_t first_bit, bit_count;
};
#define BITS_OF(tag, member) 8 * offsetof(struct tag, member), 8 * sizeof((struct tag *)0)->member

/* `cn` holds what the field doesn't tell. */
static uint64_t put_channel(struct spool *spool, struct field field, struct mdf_cn cn)
{
    cn.name = put_text(spool, field.label.name);
    cn.unit = put_text(spool, field.label.unit);
    cn.comment = put_text(spool, field.label.meaning);
    cn.data_type = (uint8_t)field.type;
    cn.byte_offset = (uint32_t)(field.first_bit / 8);
    cn.bit_offset = field.first_bit % 8;
    cn.bit_count = (uint32_t)field.bit_count;
    return PUT(spool, "##CN", 8, cn);
}

static uint64_t put_field(struct spool *spool, struct field field, uint64_t next)
{
    return put_channel(spool, field, (struct mdf_cn){.next = next});
}

static uint64_t put_time(struct spool *spool, uint64_t next)
{
    const struct field time = {{"time", "s", nullptr}, MDF_FLOAT, BITS_OF(mdf_stamp, time_s)};
    return put_channel(spool, time,
                       (struct mdf_cn){.next = next, .type = CN_MASTER, .sync_type = CN_SYNC_TIME});
}

static uint64_t put_stamp(struct spool *spool, const char *tick_name, const char *meaning, uint64_t next)
{
    return put_time(
        spool,
        put_field(spool, (struct field){{tick_name, nullptr, meaning}, MDF_SIGNED, BITS_OF(mdf_stamp, tick)},
                  next));
}

struct group_list {
    struct spool *spool;
    struct mdf_addresses *addresses;
    uint64_t first;
};

static void prepend_group(struct group_list *list, const char *name, struct mdf_cg cg)
{
    cg.next = list->first;
    cg.name = put_text(list->spool, name);
    list->first = list->addresses->groups[cg.record_id] = PUT(list->spool, "##CG", 6, cg);
}

/* ASAM's bus logging: one channel for the whole event, made of one for each part. */
static uint64_t put_frame_channels(struct spool *spool, enum frame_group group)
{
    const size_t id_bit = 8 * offsetof(struct mdf_frame, id);
    const size_t flag_bit = 8 * offsetof(struct mdf_frame, flags);
    const size_t data_bit = 8 * offsetof(struct mdf_frame, data);
    const size_t data_bits = 8 * mdf_frame_data_bytes(group);
    const struct field parts[] = {
        {{.name = "BusChannel"}, MDF_UNSIGNED, BITS_OF(mdf_frame, bus_channel)},
        {{.name = "ID"}, MDF_UNSIGNED, id_bit, CAN_EFF_ID_BITS},
        {{.name = "IDE"}, MDF_UNSIGNED, id_bit + 31, 1},
        {{.name = "DLC"}, MDF_UNSIGNED, BITS_OF(mdf_frame, dlc)},
        {{.name = "DataLength"}, MDF_UNSIGNED, BITS_OF(mdf_frame, length)},
        {{.name = "Dir"}, MDF_UNSIGNED, flag_bit + BIT_SENT, 1},
        {{.name = "EDL"}, MDF_UNSIGNED, flag_bit + BIT_EDL, 1},
        {{.name = "BRS"}, MDF_UNSIGNED, flag_bit + BIT_BRS, 1},
        {{.name = "ESI"}, MDF_UNSIGNED, flag_bit + BIT_ESI, 1},
        {{.name = "DataBytes"}, MDF_BYTES, data_bit, data_bits},
    };
    enum { DATA_FRAME_ONLY = 4 };
    const char *event = group == GROUP_REMOTE ? "CAN_RemoteFrame" : "CAN_DataFrame";
    uint64_t first = 0;
    for (size_t i = COUNT_OF(parts) - (group == GROUP_REMOTE ? DATA_FRAME_ONLY : 0); i--;) {
        char name[64];
        snprintf(name, sizeof name, "%s.%s", event, parts[i].label.name);
        struct field part = parts[i];
        part.label.name = name;
        first = put_channel(spool, part, (struct mdf_cn){.next = first, .flags = CN_BUS_EVENT});
    }
    const struct field whole = {{.name = event}, MDF_BYTES, id_bit, data_bit + data_bits - id_bit};
    first = put_channel(spool, whole, (struct mdf_cn){.composition = first, .flags = CN_BUS_EVENT});
    return put_stamp(spool, "frame.tick", "the tick that consumed or sent the frame", first);
}

static void prepend_bus(struct group_list *list, size_t bus, const char *name)
{
    static const char *const titles[GROUPS_PER_BUS] = {"CAN received", "CAN sent", "CAN FD received",
                                                       "CAN FD sent", "CAN remote"};
    struct mdf_si si = {.type = SI_BUS, .bus_type = SI_CAN};
    si.name = si.path = put_text(list->spool, name);
    const uint64_t source = PUT(list->spool, "##SI", 3, si);
    for (enum frame_group group = GROUPS_PER_BUS; group--;)
        prepend_group(
            list, titles[group],
            (struct mdf_cg){.record_id = ID_FIRST_FRAME + bus * GROUPS_PER_BUS + group,
                            .channel = put_frame_channels(list->spool, group),
                            .source = source,
                            .flags = CG_BUS_EVENT | CG_PLAIN_BUS_EVENT,
                            .path_separator = '.',
                            .data_bytes = offsetof(struct mdf_frame, data) + mdf_frame_data_bytes(group)});
}

static void prepend_hashes(struct group_list *list)
{
    struct spool *spool = list->spool;
    uint64_t first = put_field(
        spool, (struct field){{.name = "hash.count"}, MDF_UNSIGNED, BITS_OF(mdf_hashes, hashes.count)}, 0);
    first = put_field(
        spool, (struct field){{.name = "hash.low_bits"}, MDF_BYTES, BITS_OF(mdf_hashes, hashes.low_bits)},
        first);
    first = put_field(
        spool, (struct field){{.name = "hash.last"}, MDF_UNSIGNED, BITS_OF(mdf_hashes, hashes.last)}, first);
    first = put_stamp(spool, "hash.tick", "the last of the hashed ticks", first);
    prepend_group(
        list, "hashes",
        (struct mdf_cg){.record_id = ID_HASHES, .channel = first, .data_bytes = sizeof(struct mdf_hashes)});
}

static void prepend_notes(struct group_list *list)
{
    prepend_group(list, nullptr, (struct mdf_cg){.record_id = ID_NOTE_TEXT, .flags = CG_VLSD});
    const struct field text = {{.name = "note.text"}, MDF_UTF8, BITS_OF(mdf_note, text_offset)};
    const struct field kind = {
        {"note.kind", nullptr, "0 event, 1 fault, 2 bench, 3 live change, 4 gap, 5 summary"},
        MDF_UNSIGNED,
        BITS_OF(mdf_note, kind)};
    uint64_t first = put_channel(list->spool, text, (struct mdf_cn){.type = CN_VLSD, .data = list->first});
    first = put_stamp(list->spool, "note.tick", nullptr, put_field(list->spool, kind, first));
    prepend_group(
        list, "notes",
        (struct mdf_cg){.record_id = ID_NOTE, .channel = first, .data_bytes = sizeof(struct mdf_note)});
}

static void prepend_signals(struct group_list *list, const struct log_header *header)
{
    uint64_t first = 0;
    for (size_t i = header->channel_count; i--;)
        first =
            put_field(list->spool, (struct field){header->channels[i], MDF_FLOAT, 64 * (i + 1), 64}, first);
    prepend_group(list, "signals",
                  (struct mdf_cg){.record_id = ID_ROW,
                                  .channel = put_time(list->spool, first),
                                  .data_bytes = sizeof(double) * (header->channel_count + 1)});
}

struct mdf_identification mdf_identify(bool finalised)
{
    struct mdf_identification id = {.version = 410};
    memcpy(id.file, finalised ? MDF_FINALISED : MDF_UNFINALISED, sizeof id.file);
    memcpy(id.version_text, "4.10    ", sizeof id.version_text);
    memcpy(id.program, MDF_PROGRAM, sizeof id.program);
    id.unfinalised =
        finalised ? 0 : UNFINALISED_CYCLE_COUNTS | UNFINALISED_DATA_LENGTH | UNFINALISED_VLSD_BYTES;
    return id;
}

void mdf_describe(struct spool *spool, const struct log_header *header, struct mdf_addresses *addresses)
{
    const struct mdf_identification id = mdf_identify(false);
    spool_write(spool, &id, sizeof id);
    struct mdf_hd hd = {.start_utc_ns = header->start_utc_ns};
    const uint64_t hd_address = PUT(spool, "##HD", 6, hd);

    struct mdf_fh fh = {.utc_ns = header->start_utc_ns};
    fh.comment = put_string(spool, "##MD",
                            "<FHcomment><TX>Simulated vehicle</TX><tool_id>vplant</tool_id>"
                            "<tool_vendor>vplant</tool_vendor><tool_version>" VPLANT_VERSION
                            "</tool_version></FHcomment>");
    hd.history = PUT(spool, "##FH", 2, fh);
    hd.attachment = put_attachments(spool, header);

    struct group_list groups = {spool, addresses, 0};
    prepend_hashes(&groups);
    prepend_notes(&groups);
    for (size_t bus = header->bus_count; bus--;)
        prepend_bus(&groups, bus, header->bus_names[bus]);
    prepend_signals(&groups, header);

    struct mdf_dg dg = {.channel_group = groups.first, .record_id_bytes = 1};
    dg.data = spool_position(spool) + sizeof(struct mdf_block) + sizeof dg;
    hd.data_group = PUT(spool, "##DG", 4, dg);
    addresses->data = put_block(spool, "##DT", 0, nullptr, 0, (struct log_bytes){});
    spool_patch(spool, hd_address + sizeof(struct mdf_block), &hd, sizeof hd);
}
