#include "analysis/fmu/archive.h"

#include "analysis/fmu/description.h"
#include "analysis/names/plain_names.h"
#include "io/api/core/packing.h"
#include "io/api/fmi/fmu.h"
#include "io/text/output.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#ifdef __aarch64__
#define FMI3_PLATFORM "aarch64-linux"
#else
#define FMI3_PLATFORM "x86_64-linux"
#endif
#define FMI2_PLATFORM "linux64"

enum { DEFLATE_LEVEL = 6, FIRST_DOS_DATE = 1 << 5 | 1 };

static const char *find_kit(struct load *load)
{
    /* A build folder, and an installation. */
    static const char *const places[] = {"fmu-kit", "../lib/vplant/fmu-kit"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (access(load_program_path(load, places[i]), R_OK) == 0)
            return load_program_path(load, places[i]);
    problem_set(&load->problem, "can't find %s; build or install vplant again",
                load_program_path(load, places[1]));
    return nullptr;
}

static bool add(zip_t *zip, const char *name, zip_source_t *source)
{
    const zip_int64_t added = source ? zip_file_add(zip, name, source, 0) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    const zip_uint64_t index = (zip_uint64_t)added;
    return zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, DEFLATE_LEVEL) == 0 &&
           zip_file_set_dostime(zip, index, 0, FIRST_DOS_DATE, 0) == 0 &&
           zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, (S_IFREG | 0644U) << 16) == 0;
}

static bool add_file(zip_t *zip, const char *name, const char *path)
{
    return add(zip, name, zip_source_file(zip, path, 0, 0));
}

static bool add_xml(zip_t *zip, const char *name, struct arena *arena, const struct fmu_contents *fmu,
                    void (*write_xml)(struct arena *, const struct fmu_contents *, FILE *))
{
    char *text = nullptr;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    write_xml(arena, fmu, memory);
    fclose(memory);
    return add(zip, name, zip_source_buffer(zip, text, size, true));
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_sources(zip_t *zip, struct arena *arena, const char *kit, struct fmu_contents *fmu)
{
    FTS *tree = fts_open((char *[]){arena_printf(arena, "%s/sources", kit), nullptr}, FTS_LOGICAL, by_name);
    bool added = tree;
    for (const FTSENT *entry; added && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
            continue;
        added = add_file(zip, entry->fts_path + strlen(kit) + 1, entry->fts_path);
        if (path_has_extension(entry->fts_name, ".c"))
            *ARENA_APPEND(arena, fmu->c_files, fmu->c_file_count) =
                arena_printf(arena, "%s", entry->fts_name);
    }
    if (tree)
        fts_close(tree);
    return added;
}

static bool add_all(zip_t *zip, struct arena *arena, const char *kit, struct fmu_contents *fmu)
{
    const struct packed packed = subject_pack(arena, &fmu->instance->subject);
    const char *binary = arena_printf(arena, "binaries/%s/%s.so",
                                      fmu->version == 2 ? FMI2_PLATFORM : FMI3_PLATFORM, fmu->identifier);
    return add_file(zip, binary, arena_printf(arena, "%s/fmu.so", kit)) &&
           add_file(zip, "documentation/licenses/license.txt",
                    arena_printf(arena, "%s/sources/LICENSE", kit)) &&
           add(zip, "resources/" FMU_PARAMETERS_FILE,
               zip_source_buffer(zip, packed.numbers, packed.count * sizeof *packed.numbers, false)) &&
           add_sources(zip, arena, kit, fmu) &&
           (fmu->version == 2 ||
            add_xml(zip, "sources/buildDescription.xml", arena, fmu, fmu_write_build_description)) &&
           add_xml(zip, "modelDescription.xml", arena, fmu, fmu_write_model_description);
}

static bool write_zip(struct load *load, const char *path, const char *kit, struct fmu_contents *fmu)
{
    zip_t *zip = path ? zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, nullptr) : nullptr;
    if (!zip)
        return problem_set(&load->problem, "an FMU must be an ordinary file");
    if (add_all(zip, &load->arena, kit, fmu) && zip_close(zip) == 0)
        return true;
    problem_set(&load->problem, "%s, while zipping the files of %s", zip_strerror(zip), kit);
    zip_discard(zip);
    return false;
}

bool fmu_write(struct load *load, struct instance *instance, const struct fmu_request *request)
{
    if (!path_has_extension(request->path, ".fmu"))
        return problem_set(&load->problem, "%s: an FMU's name must end in .fmu", request->path);
    struct fmu_contents fmu = {.instance = instance,
                               .version = request->version,
                               .identifier = identifier_from(&load->arena, request->path, "fmu_"),
                               .made_from = request->made_from};
    const char *kit = find_kit(load);
    struct output output;
    if (!kit || !output_open(load, request->path, nullptr, &output))
        return false;
    if (write_zip(load, output.temporary_path, kit, &fmu))
        return output_commit(&output, &load->problem);
    output_abandon(&output);
    return problem_prefix(&load->problem, "can't write %s: ", request->path);
}
