#include "io/log/writing/log_file.h"
#include "io/text/csv_quote.h"
#include "io/text/number.h"

#include <string.h>

/* Many signals keep their value for long, and copying its text is quicker than printing it again. */
struct last_cell {
    uint64_t bits;
    char text[NUMBER_TEXT_MAX];
    size_t length;
};

static void begin(struct log_file *file)
{
    spool_text(&file->spool, "time");
    for (size_t i = 0; i < file->header.channel_count; i++) {
        spool_text(&file->spool, ",");
        spool_text(&file->spool, csv_quote(&file->load.arena, file->header.channels[i].name));
    }
    spool_text(&file->spool, "\n");
    file->format_state = ARENA_NEW(&file->load.arena, struct last_cell, file->header.channel_count);
}

static void write_record(struct log_file *file, const struct log_record *record)
{
    if (record->kind != RECORD_ROW)
        return;
    struct spool *spool = &file->spool;
    struct last_cell *cells = file->format_state;
    spool->next = number_write(spool_room(spool, NUMBER_TEXT_MAX), log_time_s(&file->header, record->tick));
    /* All are printed before any is copied: reading text back at once would wait for its stores. */
    for (size_t i = 0; i < file->header.channel_count; i++) {
        uint64_t bits;
        memcpy(&bits, &record->values[i], sizeof bits);
        if (bits != cells[i].bits || !cells[i].length) {
            cells[i].bits = bits;
            cells[i].length = (size_t)(number_write(cells[i].text, record->values[i]) - cells[i].text);
        }
    }
    for (size_t i = 0; i < file->header.channel_count; i++) {
        char *to = spool_room(spool, 1 + NUMBER_TEXT_MAX);
        *to = ',';
        memcpy(to + 1, cells[i].text, NUMBER_TEXT_MAX);
        spool->next = to + 1 + cells[i].length;
    }
    spool_write(spool, "\n", 1);
}

const struct log_format csv_format = {".csv", begin, write_record, nullptr};
