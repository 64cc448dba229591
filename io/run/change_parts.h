/* What preparing and applying a change share. */
#pragma once

#include "io/run/change.h"

enum change_kind { CHANGE_INPUT, CHANGE_RELEASE, CHANGE_PARAMETER, CHANGE_FAULT, CHANGE_PLAY, CHANGE_RESET };
constexpr size_t EVERY_SIGNAL = SIZE_MAX;

struct change {
    struct load load;
    struct changes *owner;
    enum change_kind kind;
    const char *text;
    bool applied;
    size_t signal_index;     /* to release */
    struct override *inputs; /* to set, also along with parameters */
    size_t input_count;
    json_t *parameters; /* all that are set once it is applied */
    struct injection injection;
    const struct plant_model *model;
    struct played_case played; /* a reset has only its `fresh` */
};

struct changes {
    struct run *run;
    const struct plant_model *first_model;
    json_t *parameters; /* by name, the value of each that has been set */
    struct change *last, *model, *play;
};

void changes_settle(struct changes *changes);
void change_free(struct change *change);
