#pragma once

#include "io/config/load.h"

/* Gives one piece of work the files that `lender` has read, so that an edit on the disk can't change it in
 * mid-course. Any thread, as long as the lender reads no more. The lender must outlive `load`. */
void load_borrow_files(struct load *load, const struct load *lender);
