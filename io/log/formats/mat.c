#include "io/log/formats/mat.h"

#include "io/text/output.h"

#include <ctype.h>
#include <matio.h>

#include <string.h>
#include <sys/stat.h>

enum { NAME_LENGTH_MAX = 63, ROWS_MAX = (INT32_MAX - 1024) / sizeof(double) };

struct table {
    struct log_columns *columns;
    const char **names; /* column 0 is the time */
    size_t column_count, row_count;
};

/* MATLAB cuts long names, which could make two alike. */
static void name_columns(struct table *table, struct arena *arena)
{
    table->names = ARENA_NEW(arena, const char *, table->column_count);
    table->names[0] = "time";
    struct name_index uses = {};
    *name_index_slot(&uses, arena, table->names[0]) = 1;
    for (size_t i = 1; i < table->column_count; i++) {
        char *name = arena_printf(arena, "%.*s", NAME_LENGTH_MAX,
                                  table->columns->selection->header.channels[i - 1].name);
        for (char *letter = name; *letter; letter++)
            if (!isalnum((unsigned char)*letter))
                *letter = '_';
        const bool usable = isalpha((unsigned char)*name) && ++*name_index_slot(&uses, arena, name) == 1;
        table->names[i] = usable ? name : arena_printf(arena, "s%zu_%.*s", i, NAME_LENGTH_MAX - 7, name);
    }
}

static bool write_columns(const struct table *table, mat_t *mat)
{
    bool written = true;
    for (size_t i = 0; written && i < table->column_count; i++) {
        const double *values = i ? log_column(table->columns, i - 1) : table->columns->time_s;
        matvar_t *variable =
            Mat_VarCreate(table->names[i], MAT_C_DOUBLE, MAT_T_DOUBLE, 2, (size_t[]){table->row_count, 1},
                          (double *)values, MAT_F_DONT_COPY_DATA);
        written = variable && Mat_VarWrite(mat, variable, MAT_COMPRESSION_NONE) == 0;
        Mat_VarFree(variable);
    }

    return written;
}

/* matio doesn't report failed writes, so the file must be long enough and read back to its last variable. */
static bool is_whole(const struct table *table, const char *path)
{
    mat_t *mat = Mat_Open(path, MAT_ACC_RDONLY);
    matvar_t *last = mat ? Mat_VarReadInfo(mat, table->names[table->column_count - 1]) : nullptr;
    double value;
    const bool whole =
        last && last->dims[0] == table->row_count &&
        (!table->row_count || Mat_VarReadDataLinear(mat, last, &value, (int)table->row_count - 1, 1, 1) == 0);
    Mat_VarFree(last);
    if (mat)
        Mat_Close(mat);
    struct stat status;
    return whole && stat(path, &status) == 0 &&
           (size_t)status.st_size > table->column_count * (table->row_count + 6) * sizeof value;
}

bool mat_export(struct load *load, struct log_reader *reader, const struct log_selection *selection,
                const char *path, const char *log_path)
{
    struct log_columns columns = log_columns_new(load, reader, selection);
    struct table table = {&columns, nullptr, selection->header.channel_count + 1, columns.row_count};
    if (table.row_count > ROWS_MAX)
        return problem_set(&load->problem, "%s: a MAT variable holds at most %d rows; thin them with --every",
                           path, ROWS_MAX);
    struct output output;
    if (!log_check_end(reader) || !output_open(load, path, log_path, &output))
        return false;
    name_columns(&table, &load->arena);
    mat_t *mat = output.temporary_path ? Mat_CreateVer(output.temporary_path, nullptr, MAT_FT_MAT5) : nullptr;
    const bool written = mat && write_columns(&table, mat);
    if (mat && Mat_Close(mat) == 0 && written && is_whole(&table, output.temporary_path))
        return output_commit(&output, &load->problem);
    output_abandon(&output);
    return problem_set(&load->problem,
                       "can't write %s; it must be an ordinary file, on a disk with room for it", path);
}
