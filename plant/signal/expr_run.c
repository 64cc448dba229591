#include "plant/signal/expr.h"
#include "plant/signal/expr_op.h"

#include <math.h>
#include <stddef.h>

/* floor, round and sqrt are exact, so libm gives the same bits everywhere. */
static inline double apply(const struct expr_op *op)
{
    const double a = *op->a, b = *op->b;
    switch (op->kind) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_NEGATE:
        return -a;
    case OP_LESS:
    case OP_ABS_LESS:
        return expr_op_less(op);
    case OP_LESS_EQUAL:
        return a <= b;
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_AND:
        return a != 0 && b != 0;
    case OP_OR:
        return a != 0 || b != 0;
    case OP_NOT:
        return a == 0;
    case OP_ABS:
        return fabs(a);
    case OP_SIGN:
        return (a > 0) - (a < 0);
    case OP_MIN:
        return b < a ? b : a;
    case OP_MAX:
        return b > a ? b : a;
    case OP_CLAMP:
        return clamp(a, b, *op->c);
    case OP_SQRT:
        return sqrt(a);
    case OP_HYPOT:
        return sqrt(a * a + b * b);
    case OP_FLOOR:
        return floor(a);
    case OP_ROUND:
        return round(a);
    case OP_MOD:
        return a - b * floor(a / b);
    case OP_IF:
        return a != 0 ? b : *op->c;
    }
    unreachable();
}

void expr_run(const struct expr *expr)
{
    for (const struct expr_op *op = expr->ops, *end = op + expr->op_count; op < end; op++)
        *op->result = apply(op);
}

bool expr_limit_is_kept(const struct expr *limit)
{
    for (size_t i = 0; i < limit->reads.count; i++)
        if (isnan(*limit->reads.items[i]->value))
            return false;
    return expr_holds(limit);
}
