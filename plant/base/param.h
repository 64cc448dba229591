/* A parameter is declared once, as a row. The rows give the struct, the YAML keys with their units and
 * limits, the reference page, and the dotted names that fits, sweeps and FMUs use.
 *
 *     #define STEERING_PARAMS(P, T) \
 *         P(T, NUMBER, ratio, "ratio", "", PARAM_REQUIRED, 1, 100, "hand-wheel angle per road-wheel angle") \
 *         P(T, GROUP, column, "column", column_params, PARAM_OPTIONAL, "a torque-driven column")
 *     PARAM_STRUCT(steering_params, STEERING_PARAMS);    in the header
 *     PARAM_TABLE(steering_params, STEERING_PARAMS);     in one source file; defines steering_params_table
 *
 * After its member and key, and before its meaning, each kind of row takes:
 *     NUMBER  unit, default, min, max    a double in SI; the unit is SI too, or "%" for a ratio
 *     CHOICE  names, default             an int index into a nullptr-terminated array of names
 *     FLAG    default                    a bool
 *     CURVE   x unit, y unit             struct param_curve; in YAML one value, or [[x, y], ...]
 *     SERIES  unit                       struct param_series; in YAML a list
 *     GROUP   struct tag, need           a nested struct, whose `given` says whether the file has it
 *     CUSTOM  struct tag, need           a GROUP that the caller of params_read reads itself
 *     LIST    struct tag, capacity       `member[capacity]` and `size_t member_count`
 */
#pragma once

#include "plant/base/problem.h"

#include <math.h>
#include <stddef.h>

#define PARAM_REQUIRED NAN /* as a default, or as a group's need */
#define PARAM_OPTIONAL 0

enum param_kind {
    PARAM_NUMBER,
    PARAM_CHOICE,
    PARAM_FLAG,
    PARAM_CURVE,
    PARAM_SERIES,
    PARAM_GROUP,
    PARAM_CUSTOM,
    PARAM_LIST
};
enum { PARAM_CURVE_POINTS = 32 };

/* Points with rising x. None if the key is absent; one, at x = 0, if it is a single value. */
struct param_curve {
    size_t count;
    double x[PARAM_CURVE_POINTS], y[PARAM_CURVE_POINTS];
};

/* The only pointer in a parameter struct. The values outlive every copy. */
struct param_series {
    const double *values;
    size_t count;
};

struct param {
    enum param_kind kind;
    const char *key, *meaning;
    size_t offset;
    const char *unit, *x_unit;
    double fallback, min, max;
    const char *const *choices;
    const struct param_table *table;
    size_t capacity, count_offset;
};

struct param_table {
    const struct param *rows;
    size_t count, struct_size;
};

/* Sets every member to its default, nested groups too. */
void params_default(const struct param_table *table, void *params);

/* Calls `visit` for each NUMBER, CHOICE, FLAG, CURVE and SERIES of the groups that are given, with its
 * dotted path (`front.tire.friction`, `bumps.0.height`). Stops, and returns false, when `visit` does. */
typedef bool param_visitor(void *context, const char *path, const struct param *row, void *member);
bool params_visit(const struct param_table *table, void *params, param_visitor *visit, void *context);

/* The member at a dotted path, and its row; nullptr if there is none. */
void *params_find(const struct param_table *table, void *params, const char *path, const struct param **row);

/* Checks every number against its limits, for callers that set members directly. */
bool params_check(const struct param_table *table, void *params, struct problem *problem);

/* Linear between the points, constant outside them; 0 for a curve without points. */
double param_curve_at(const struct param_curve *curve, double x);

#define PARAM_STRUCT(tag, ROWS) \
    struct tag { \
        bool given; \
        ROWS(PARAM_MEMBER, tag) \
    }; \
    extern const struct param_table tag##_table

#define PARAM_TABLE(tag, ROWS) \
    static const struct param tag##_rows[] = {ROWS(PARAM_ROW, tag)}; \
    const struct param_table tag##_table = {tag##_rows, COUNT_OF(tag##_rows), sizeof(struct tag)}

#define PARAM_MEMBER(tag, KIND, member, name, ...) PARAM_MEMBER_##KIND(member, __VA_ARGS__)
#define PARAM_MEMBER_NUMBER(member, ...) double member;
#define PARAM_MEMBER_CHOICE(member, ...) int member;
#define PARAM_MEMBER_FLAG(member, ...) bool member;
#define PARAM_MEMBER_CURVE(member, ...) struct param_curve member;
#define PARAM_MEMBER_SERIES(member, ...) struct param_series member;
#define PARAM_MEMBER_GROUP(member, inner, ...) struct inner member;
#define PARAM_MEMBER_CUSTOM PARAM_MEMBER_GROUP
#define PARAM_MEMBER_LIST(member, inner, most, text) \
    struct inner member[most]; \
    size_t member##_count;

#define PARAM_ROW(tag, KIND, member, name, ...) \
    {.kind = PARAM_##KIND, \
     .key = name, \
     .offset = offsetof(struct tag, member), \
     PARAM_ROW_##KIND(tag, member, __VA_ARGS__)},
#define PARAM_ROW_NUMBER(tag, member, si, usual, low, high, text) \
    .unit = si, .fallback = usual, .min = low, .max = high, .meaning = text
#define PARAM_ROW_CHOICE(tag, member, names, usual, text) .choices = names, .fallback = usual, .meaning = text
#define PARAM_ROW_FLAG(tag, member, usual, text) .fallback = usual, .meaning = text
#define PARAM_ROW_CURVE(tag, member, x_si, y_si, text) .x_unit = x_si, .unit = y_si, .meaning = text
#define PARAM_ROW_SERIES(tag, member, si, text) .unit = si, .meaning = text
#define PARAM_ROW_GROUP(tag, member, inner, need, text) \
    .table = &inner##_table, .fallback = need, .meaning = text
#define PARAM_ROW_CUSTOM PARAM_ROW_GROUP
#define PARAM_ROW_LIST(tag, member, inner, most, text) \
    .table = &inner##_table, .capacity = most, .count_offset = offsetof(struct tag, member##_count), \
    .meaning = text
