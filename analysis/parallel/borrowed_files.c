#include "analysis/parallel/borrowed_files.h"

void load_borrow_files(struct load *load, const struct load *lender)
{
    for (size_t i = 0; i < lender->source_count; i++)
        *ARENA_APPEND(&load->arena, load->sources, load->source_count) = lender->sources[i];
    load->sources_only = lender->sources_only;
}
