#pragma once

#include "plant/base/arena.h"

/* A user's text for HTML or XML, between tags or in a quoted attribute. nullptr gives "". */
const char *markup_text(struct arena *arena, const char *text);
