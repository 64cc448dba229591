/* The compiled form of an expression: each operator reads through pointers and keeps its own result. */
#pragma once

enum expr_operator {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_NEGATE,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_NOT,
    OP_ABS,
    OP_ABS_LESS,
    OP_SIGN,
    OP_MIN,
    OP_MAX,
    OP_CLAMP,
    OP_SQRT,
    OP_HYPOT,
    OP_FLOOR,
    OP_ROUND,
    OP_MOD,
    OP_IF,
};

struct expr_op {
    enum expr_operator kind;
    const double *a, *b, *c;
    double *result;
};

static inline bool expr_op_is_less(const struct expr_op *op)
{
    return op->kind == OP_LESS || op->kind == OP_ABS_LESS;
}

static inline bool expr_op_less(const struct expr_op *op)
{
    return (op->kind == OP_ABS_LESS ? __builtin_fabs(*op->a) : *op->a) < *op->b;
}
