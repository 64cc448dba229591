#include "io/api/core/packing.h"

#include "plant/base/random.h"

#include <string.h>

/* One walk serves both ways: it appends if there is an arena, and else reads. */
struct walk {
    struct arena *arena;
    struct packed packed;
    size_t read_count;
    bool failed;
};

static double carry(struct walk *walk, double value)
{
    if (walk->arena)
        return *ARENA_APPEND(walk->arena, walk->packed.numbers, walk->packed.count) = value;
    walk->failed |= walk->read_count >= walk->packed.count;
    return walk->failed ? 0 : walk->packed.numbers[walk->read_count++];
}

static size_t carry_count(struct walk *walk, size_t count, size_t most)
{
    const double carried = carry(walk, (double)count);
    walk->failed |= !(carried >= 0 && carried <= (double)most);
    return walk->failed ? 0 : (size_t)carried;
}

static void carry_curve(struct walk *walk, struct param_curve *curve)
{
    curve->count = carry_count(walk, curve->count, PARAM_CURVE_POINTS);
    for (size_t i = 0; i < curve->count; i++) {
        curve->x[i] = carry(walk, curve->x[i]);
        curve->y[i] = carry(walk, curve->y[i]);
    }
}

static void carry_series(struct walk *walk, struct param_series *series)
{
    series->count = carry_count(walk, series->count, walk->arena ? series->count : walk->packed.count);
    if (walk->arena) {
        for (size_t i = 0; i < series->count; i++)
            carry(walk, series->values[i]);
    } else if (series->count) {
        series->values = walk->packed.numbers + walk->read_count;
        walk->read_count += series->count;
    }
}

/* Groups that are not given are carried too, since the model reads their defaults. */
static void carry_group(struct walk *walk, const struct param_table *table, char *params)
{
    *(bool *)params = carry_count(walk, *(bool *)params, 1);
    for (const struct param *row = table->rows; row < table->rows + table->count; row++) {
        void *member = params + row->offset;
        if (row->kind == PARAM_NUMBER) {
            *(double *)member = carry(walk, *(double *)member);
        } else if (row->kind == PARAM_CHOICE) {
            *(int *)member = (int)carry_count(walk, (size_t)*(int *)member, INT8_MAX);
        } else if (row->kind == PARAM_FLAG) {
            *(bool *)member = carry_count(walk, *(bool *)member, 1);
        } else if (row->kind == PARAM_CURVE) {
            carry_curve(walk, member);
        } else if (row->kind == PARAM_SERIES) {
            carry_series(walk, member);
        } else if (row->kind == PARAM_LIST) {
            size_t *count = (size_t *)(params + row->count_offset);
            *count = carry_count(walk, *count, row->capacity);
            for (size_t i = 0; i < *count; i++)
                carry_group(walk, row->table, (char *)member + i * row->table->struct_size);
        } else {
            carry_group(walk, row->table, member);
        }
    }
}

static void carry_subject(struct walk *walk, struct subject *subject)
{
    subject->is_tire = carry_count(walk, subject->is_tire, 1);
    if (subject->is_tire)
        carry_group(walk, &tire_params_table, (char *)&subject->tire);
    else
        carry_group(walk, &plant_params_table, (char *)&subject->car);
}

struct packed subject_pack(struct arena *arena, const struct subject *subject)
{
    struct walk walk = {.arena = arena};
    struct subject copy = *subject;
    carry_subject(&walk, &copy);
    return walk.packed;
}

bool subject_unpack(struct packed packed, struct subject *subject)
{
    struct walk walk = {.packed = packed};
    memset(subject, 0, sizeof *subject);
    carry_subject(&walk, subject);
    return !walk.failed && walk.read_count == packed.count;
}

uint64_t checksum_of(const void *bytes, size_t size)
{
    return hash_words(size, bytes, size / sizeof(uint64_t));
}
