/* A log: read by records and by columns, and replayed if it is short. */
#include "io/log/select.h"
#include "io/replay/replay.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_REPLAYED_TICKS = 200 };

/* Touches every byte that the reader vouches for. Gives the highest tick. */
static int64_t read_records(struct log_reader *reader)
{
    const struct log_header *header = log_header_of(reader);
    int64_t highest_tick = 0;
    for (struct log_record record; log_next(reader, &record);) {
        highest_tick = record.tick > highest_tick ? record.tick : highest_tick;
        if (record.kind == RECORD_ROW)
            fwrite((const void *)record.values, sizeof(double), header->channel_count, fuzz_sink());
        else if (record.kind == RECORD_NOTE)
            fputs(record.text, fuzz_sink());
        else if (record.kind == RECORD_FRAME)
            FUZZ_REQUIRE(record.frame->frame.len <= CANFD_MAX_DLEN && header->bus_names[record.frame->bus]);
    }
    return highest_tick;
}

static void replay(struct load *load, struct log_reader *reader)
{
    log_rewind(reader);
    struct replay *replay = replay_new(load, reader, NAMES(nullptr));
    if (!replay)
        return;
    replay_play(replay, &(struct replay_outcome){});
    fuzz_finish(replay_run(replay));
    replay_free(replay);
}

FUZZ_TARGET(mdf)
{
    struct log_reader *reader = log_open(load, fuzz_file(bytes, size));
    if (!reader)
        return false;
    const struct log_header *header = log_header_of(reader);
    const int64_t highest_tick = read_records(reader);
    const bool accepted = log_check_end(reader);
    struct log_selection selection;
    if (log_select(load, header, nullptr, 0, &selection) && selection.header.channel_count) {
        struct log_columns columns = log_columns_new(load, reader, &selection);
        fwrite(log_column(&columns, 0), sizeof(double), columns.row_count, fuzz_sink());
    }
    if (highest_tick - header->first_tick <= MOST_REPLAYED_TICKS)
        replay(load, reader);
    log_close(reader);
    return accepted;
}
