#include "io/log/frame_text.h"
#include "io/log/writing/log_file.h"

static void begin(struct log_file *)
{
}

static void write_record(struct log_file *file, const struct log_record *record)
{
    if (record->kind == RECORD_FRAME)
        file->spool.next = candump_write(spool_room(&file->spool, FRAME_TEXT_MAX),
                                         file->header.bus_names[record->frame->bus], record->frame);
}

const struct log_format candump_format = {".log", begin, write_record, nullptr};
