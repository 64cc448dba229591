/* Expressions over signals, checked for units when they are compiled: `abs(body.sideslip) < 10 deg`.
 * docs/scenarios.md has the grammar. Values are SI; truth is 1 or 0. */
#pragma once

#include "plant/signal/expr_op.h"
#include "plant/signal/table.h"
#include "plant/signal/unit.h"

struct expr {
    const double *result;
    struct expr_op *ops;
    size_t op_count;
    struct expr_op comparison; /* the only operator, if that is a `<`, as in most triggers and checks */
    struct dimension dimension;
    bool is_constant;
    bool is_condition;
    struct signal_list reads; /* in order of first mention */
};

/* `expected_unit` is the unit that the result must be convertible to, or nullptr for any. `enumeration`
 * (may be nullptr) holds further constant names, as when the result goes to a signal with a value table.
 * Names with odd characters go in single quotes. */
bool expr_compile(const char *text, const struct signal_table *signals,
                  const struct signal_table *enumeration, const char *expected_unit, struct arena *arena,
                  struct expr *expr, struct problem *problem);

void expr_run(const struct expr *expr);

/* For a limit on figures: it holds, and no figure that it reads lacks a value. */
bool expr_limit_is_kept(const struct expr *limit);

/* One thread at a time. Never allocates; about a nanosecond for each operator. May give NaN or infinity. */
static inline double expr_value(const struct expr *expr)
{
    if (expr->op_count)
        expr_run(expr);
    return *expr->result;
}

/* Whether the value is other than 0. */
static inline bool expr_holds(const struct expr *expr)
{
    return __builtin_expect(expr->comparison.a != nullptr, true) ? expr_op_less(&expr->comparison)
                                                                 : expr_value(expr) != 0;
}
