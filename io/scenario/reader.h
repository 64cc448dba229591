/* What the files that read a scenario share. */
#pragma once

#include "io/scenario/read.h"

struct scenario_reader {
    struct load *load;
    const struct scenario_setting *setting;
    struct scenario *scenario;
    struct name_index commanded, taken, channels; /* of the scenario's lists of inputs */
    struct name_index latest_actions;             /* of each input */
};

/* As signal_list_include, for a list that may be long. */
size_t include_input(struct arena *arena, struct signal_list *list, struct name_index *index,
                     struct signal *input);

enum { NO_WHEEL = -1 };

/* `text` with that wheel's name for each `.*.`. */
const char *with_wheel(struct arena *arena, const char *text, int wheel);

/* `text`, then ", KEY VALUE" for each of these keys that the mapping has. */
const char *with_values(struct arena *arena, const char *text, const struct node *map,
                        const char *const *keys);

/* As those of node.h, these leave the result alone when the node is nullptr. */
bool read_ticks(struct load *load, const struct node *node, double step_s, int64_t *ticks);
bool read_expr(struct scenario_reader *reader, const struct node *node, const char *text, const char *unit,
               struct expr *expr);
bool read_condition(struct scenario_reader *reader, const struct node *node, const char *text,
                    struct expr *expr);
bool read_trigger(struct scenario_reader *reader, const struct node *node, struct trigger *trigger);

/* A signal of the scenario's own, `prefix` and the node's name. */
bool add_named_signal(struct scenario_reader *reader, const struct node *node, const char *prefix,
                      const char *name, const char *unit, double *value);

/* Lets the scenario command an input, unless CAN does and `takes` doesn't list it. */
bool claim_input(struct scenario_reader *reader, const struct node *node, struct signal *input);

/* From CAN, if that commands it. */
void take_input(struct scenario_reader *reader, struct signal *input);

/* A list of pairs, or a mapping with `csv` and the two column keys. */
struct series {
    const double *x, *y;
    size_t count;
};
struct series_column {
    const char *key, *usual_name, *unit;
};
bool read_series(struct load *load, const struct node *node, struct series_column x, struct series_column y,
                 bool x_rises, struct series *series);

bool read_waveform(struct scenario_reader *reader, const struct node *node, const struct signal *input,
                   int wheel, struct waveform *waveform);

/* `driver_speed` (may be nullptr) becomes an event at time 0. Name events before reading expressions. */
bool name_events(struct scenario_reader *reader, const struct node *list, struct event_state **states);
bool read_events(struct scenario_reader *reader, const struct node *list, struct event_state *states,
                 const struct node *driver_speed);
bool read_measures(struct scenario_reader *reader, const struct node *map);
bool read_checks(struct scenario_reader *reader, const struct node *list);
