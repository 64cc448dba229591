/* A recursive-descent compiler that checks dimensions and folds constants. */
#include "plant/signal/expr.h"

#include "plant/signal/expr_op.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 64, MOST_OPERATORS = 1024, MOST_ARGUMENTS = 3, LARGEST_POWER = 20 };

struct parser {
    const char *at;
    const struct signal_table *signals, *enumeration;
    const struct signal_table *last_enumeration; /* of the last signal read, for `gear == Reverse` */
    struct arena *arena;
    struct expr *expr;
    struct problem *problem;
    int depth;
};

struct term {
    const double *value;
    struct dimension dimension;
    bool is_constant, is_condition;
    bool is_bare_zero;   /* fits any unit */
    bool angle_is_loose; /* a product such as spin times radius, where radians may come or go */
};

static bool parse_or(struct parser *parser, struct term *term);

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.';
}

static void skip_space(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool take(struct parser *parser, const char *token)
{
    skip_space(parser);
    const size_t length = strlen(token);
    if (strncmp(parser->at, token, length) != 0 ||
        (isalpha((unsigned char)*token) && is_name_letter(parser->at[length])))
        return false;
    parser->at += length;
    return true;
}

static bool expected(struct parser *parser, const char *what)
{
    if (!*parser->at)
        return problem_set(parser->problem, "expected %s at the end", what);
    return problem_set(parser->problem, "expected %s at \"%.40s\"", what, parser->at);
}

static bool is_plain(const struct term *term)
{
    return dimension_equal(term->dimension, (struct dimension){});
}

/* Gives `a` the dimension that the two have in common. */
static bool agree(struct parser *parser, struct term *a, struct term b)
{
    if (a->is_bare_zero || a->angle_is_loose)
        a->dimension.power[BASE_RADIAN] = b.dimension.power[BASE_RADIAN];
    else if (b.angle_is_loose)
        b.dimension.power[BASE_RADIAN] = a->dimension.power[BASE_RADIAN];
    if (a->is_bare_zero)
        a->dimension = b.dimension;
    if (!b.is_bare_zero && !dimension_equal(a->dimension, b.dimension))
        return problem_set(parser->problem, "units differ: %s against %s%s",
                           dimension_name(a->dimension).text, dimension_name(b.dimension).text,
                           (is_plain(a) && a->is_constant) || (is_plain(&b) && b.is_constant)
                               ? "; give the number its unit"
                               : "");
    a->angle_is_loose = (a->angle_is_loose || a->is_bare_zero) && (b.angle_is_loose || b.is_bare_zero);
    a->is_bare_zero = a->is_bare_zero && b.is_bare_zero;
    return true;
}

static bool need_plain(struct parser *parser, const struct term *term, const char *what)
{
    return is_plain(term) || problem_set(parser->problem, "%s takes a plain number or a condition, not %s",
                                         what, dimension_name(term->dimension).text);
}

/* Makes `result` the operator's value. It keeps the dimension that it has. */
static bool emit(struct parser *parser, enum expr_operator kind, const struct term *operands, size_t count,
                 struct term *result)
{
    struct expr *expr = parser->expr;
    struct expr_op op = {kind, operands[0].value, operands[count > 1].value, operands[count - 1].value,
                         ARENA_NEW(parser->arena, double, 1)};
    result->is_constant =
        operands[0].is_constant && operands[count > 1].is_constant && operands[count - 1].is_constant;
    result->is_condition = kind >= OP_LESS && kind <= OP_NOT;
    result->value = op.result;
    if (result->is_constant) {
        expr_run(&(struct expr){.ops = &op, .op_count = 1});
        return isfinite(*op.result) || problem_set(parser->problem, "a constant part is not a finite number");
    }
    /* `abs(x) < limit` is the commonest check, and it runs every tick. */
    struct expr_op *last = expr->op_count ? &expr->ops[expr->op_count - 1] : nullptr;
    if (kind == OP_LESS && last && last->kind == OP_ABS && last->result == op.a && operands[1].is_constant) {
        *last = (struct expr_op){OP_ABS_LESS, last->a, op.b, op.b, op.result};
        return true;
    }
    *ARENA_APPEND(parser->arena, expr->ops, expr->op_count) = op;
    return expr->op_count <= MOST_OPERATORS ||
           problem_set(parser->problem, "more than %d operators", MOST_OPERATORS);
}

static bool emit_unary(struct parser *parser, enum expr_operator kind, struct term *term)
{
    return emit(parser, kind, (struct term[]){*term}, 1, term);
}

static bool emit_binary(struct parser *parser, enum expr_operator kind, struct term a, struct term b,
                        struct term *result)
{
    return emit(parser, kind, (struct term[]){a, b}, 2, result);
}

static struct term constant(struct parser *parser, double number, struct dimension dimension)
{
    double *value = ARENA_NEW(parser->arena, double, 1);
    *value = number;
    return (struct term){.value = value, .dimension = dimension, .is_constant = true};
}

static bool parse_number(struct parser *parser, struct term *term)
{
    char *end;
    const double number = strtod(parser->at, &end);
    if (end == parser->at || !isfinite(number))
        return expected(parser, "a finite number");
    const char *unit_start = end + strspn(end, " ");
    struct unit unit = {.to_si = 1};
    const char *unit_end =
        *unit_start == '/' || *unit_start == '(' ? unit_start : unit_scan(unit_start, &unit);
    parser->at = unit_end;
    *term = constant(parser, number * unit.to_si, unit.dimension);
    term->is_bare_zero = number == 0 && unit_end == unit_start;
    return true;
}

static const struct function {
    const char *name;
    enum expr_operator kind;
    size_t argument_count;
} functions[] = {
    {"abs", OP_ABS, 1},     {"sign", OP_SIGN, 1}, {"min", OP_MIN, 2},     {"max", OP_MAX, 2},
    {"clamp", OP_CLAMP, 3}, {"sqrt", OP_SQRT, 1}, {"hypot", OP_HYPOT, 2}, {"floor", OP_FLOOR, 1},
    {"round", OP_ROUND, 1}, {"mod", OP_MOD, 2},   {"if", OP_IF, 3},
};

static bool halve_dimension(struct parser *parser, struct term *term)
{
    const struct dimension whole = term->dimension;
    for (int base = 0; base < BASE_COUNT; base++) {
        if (whole.power[base] % 2 != 0 && !(base == BASE_RADIAN && term->angle_is_loose))
            return problem_set(parser->problem, "%s has no square root", dimension_name(whole).text);
        term->dimension.power[base] /= 2;
    }
    return true;
}

static bool type_call(struct parser *parser, const struct function *function, const struct term *arguments,
                      struct term *result)
{
    const size_t first = function->kind == OP_IF;
    *result = arguments[first];
    for (size_t i = first + 1; i < function->argument_count; i++)
        if (!agree(parser, result, arguments[i]))
            return false;
    if (function->kind == OP_SIGN)
        *result = (struct term){};
    if (function->kind == OP_IF || function->kind == OP_FLOOR || function->kind == OP_ROUND)
        return need_plain(parser, &arguments[0], function->name);
    return function->kind != OP_SQRT || halve_dimension(parser, result);
}

static bool parse_call(struct parser *parser, const char *name, struct term *term)
{
    const struct function *function = nullptr;
    struct nearest_name nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        nearest_name_offer(&nearest, functions[i].name);
        if (strcmp(name, functions[i].name) == 0)
            function = &functions[i];
    }
    if (!function) {
        problem_set(parser->problem, "unknown function \"%.80s\"", name);
        problem_suggest(parser->problem, &nearest);
        return false;
    }
    struct term arguments[MOST_ARGUMENTS] = {};
    for (size_t i = 0; i < function->argument_count; i++) {
        if (!parse_or(parser, &arguments[i]))
            return false;
        const bool is_last = i + 1 == function->argument_count;
        if (!take(parser, is_last ? ")" : ","))
            return expected(parser, is_last ? "\")\"" : "\",\" and a further argument");
    }
    return type_call(parser, function, arguments, term) &&
           emit(parser, function->kind, arguments, function->argument_count, term);
}

static bool resolve_name(struct parser *parser, const char *name, struct term *term)
{
    struct signal *signal = signal_find(parser->last_enumeration, name);
    if (!signal)
        signal = signal_find(parser->signals, name);
    if (!signal)
        signal = signal_find(parser->enumeration, name);
    if (!signal && (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)) {
        *term = constant(parser, *name == 't', (struct dimension){});
        term->is_condition = true;
        return true;
    }
    if (!signal) {
        signal_require(parser->signals, name, parser->problem);
        return false;
    }
    *term = (struct term){.value = signal->value,
                          .dimension = dimension_of(signal->unit),
                          .is_constant = signal->flags & SIGNAL_CONSTANT};
    if (!term->is_constant) {
        parser->last_enumeration = signal->enumeration;
        signal_list_include(&parser->expr->reads, parser->arena, signal);
    }
    return true;
}

static bool parse_primary(struct parser *parser, struct term *term)
{
    if (take(parser, "("))
        return parse_or(parser, term) && (take(parser, ")") || expected(parser, "\")\""));
    if (isdigit((unsigned char)*parser->at) || *parser->at == '.')
        return parse_number(parser, term);

    const bool quoted = take(parser, "'");
    const char *start = parser->at;
    while (quoted ? *parser->at && *parser->at != '\'' : is_name_letter(*parser->at))
        parser->at++;
    const char *name = arena_strndup(parser->arena, start, (size_t)(parser->at - start));
    if (!*name || (quoted && !take(parser, "'"))) {
        expected(parser, quoted ? "a closing quote" : "a number, a signal or \"(\"");
        return false;
    }
    return !quoted && take(parser, "(") ? parse_call(parser, name, term) : resolve_name(parser, name, term);
}

static bool parse_signed(struct parser *parser, struct term *term)
{
    const bool negative = take(parser, "-");
    if (!negative)
        take(parser, "+");
    return parse_primary(parser, term) && (!negative || emit_unary(parser, OP_NEGATE, term));
}

static bool parse_product(struct parser *parser, struct term *term)
{
    if (!parse_signed(parser, term))
        return false;
    for (bool divides; (divides = take(parser, "/")) || take(parser, "*");) {
        struct term factor = {};
        if (!parse_signed(parser, &factor))
            return false;
        term->angle_is_loose =
            term->angle_is_loose || factor.angle_is_loose || (!is_plain(term) && !is_plain(&factor));
        term->is_bare_zero = false;
        for (int base = 0; base < BASE_COUNT; base++) {
            const int power = term->dimension.power[base] + (divides ? -1 : 1) * factor.dimension.power[base];
            if (abs(power) > LARGEST_POWER)
                return problem_set(parser->problem, "a unit's power is beyond %d", LARGEST_POWER);
            term->dimension.power[base] = (int8_t)power;
        }
        if (!emit_binary(parser, divides ? OP_DIVIDE : OP_MULTIPLY, *term, factor, term))
            return false;
    }
    return true;
}

static bool parse_sum(struct parser *parser, struct term *term)
{
    if (!parse_product(parser, term))
        return false;
    for (bool subtracts; (subtracts = take(parser, "-")) || take(parser, "+");) {
        struct term addend = {};
        if (!parse_product(parser, &addend) || !agree(parser, term, addend) ||
            !emit_binary(parser, subtracts ? OP_SUBTRACT : OP_ADD, *term, addend, term))
            return false;
    }
    return true;
}

static const struct comparison {
    const char *token;
    enum expr_operator kind;
    bool swapped;
} comparisons[] = {{"<=", OP_LESS_EQUAL, false}, {">=", OP_LESS_EQUAL, true}, {"<", OP_LESS, false},
                   {">", OP_LESS, true},         {"==", OP_EQUAL, false},     {"!=", OP_UNEQUAL, false}};

static bool parse_comparison(struct parser *parser, struct term *term)
{
    if (!parse_sum(parser, term))
        return false;
    for (const struct comparison *comparison = comparisons; comparison < comparisons + COUNT_OF(comparisons);
         comparison++) {
        if (!take(parser, comparison->token))
            continue;
        struct term left = *term, right = {};
        *term = (struct term){};
        return parse_sum(parser, &right) && agree(parser, &left, right) &&
               emit_binary(parser, comparison->kind, comparison->swapped ? right : left,
                           comparison->swapped ? left : right, term);
    }
    return true;
}

static bool parse_not(struct parser *parser, struct term *term)
{
    const bool negated = take(parser, "not");
    return parse_comparison(parser, term) &&
           (!negated || (need_plain(parser, term, "not") && emit_unary(parser, OP_NOT, term)));
}

static bool parse_chain(struct parser *parser, const char *word, enum expr_operator kind,
                        bool (*parse_operand)(struct parser *, struct term *), struct term *term)
{
    if (!parse_operand(parser, term))
        return false;
    while (take(parser, word)) {
        struct term right = {};
        if (!parse_operand(parser, &right) || !need_plain(parser, term, word) ||
            !need_plain(parser, &right, word) || !emit_binary(parser, kind, *term, right, term))
            return false;
    }
    return true;
}

static bool parse_and(struct parser *parser, struct term *term)
{
    return parse_chain(parser, "and", OP_AND, parse_not, term);
}

static bool parse_or(struct parser *parser, struct term *term)
{
    if (++parser->depth > DEEPEST_NESTING)
        return problem_set(parser->problem, "brackets nest more than %d deep", DEEPEST_NESTING);
    const bool parsed = parse_chain(parser, "or", OP_OR, parse_and, term);
    parser->depth--;
    return parsed;
}

static bool refuse_rest(struct parser *parser)
{
    if (*parser->at == ',' && isdigit((unsigned char)parser->at[1]))
        return expected(parser, "a decimal point");
    if (*parser->at == '=')
        return expected(parser, "\"==\"");
    if (strchr("<>&|", *parser->at))
        return expected(parser, "\"and\" or \"or\" between two conditions");
    return expected(parser, "an operator or a known unit");
}

bool expr_compile(const char *text, const struct signal_table *signals,
                  const struct signal_table *enumeration, const char *expected_unit, struct arena *arena,
                  struct expr *expr, struct problem *problem)
{
    struct parser parser = {.at = text,
                            .signals = signals,
                            .enumeration = enumeration,
                            .arena = arena,
                            .expr = expr,
                            .problem = problem};
    struct term term = {};
    *expr = (struct expr){};
    if (!parse_or(&parser, &term))
        return false;
    skip_space(&parser);
    if (*parser.at)
        return refuse_rest(&parser);
    if (expected_unit && !agree(&parser, &term, (struct term){.dimension = dimension_of(expected_unit)}))
        return problem_set(problem, "\"%.200s\" is %s%s; expected %s%s", text, is_plain(&term) ? "" : "in ",
                           dimension_name(term.dimension).text,
                           *expected_unit ? "a unit that converts to " : "a plain number", expected_unit);
    expr->result = term.value;
    if (expr->op_count == 1 && expr_op_is_less(expr->ops))
        expr->comparison = *expr->ops;
    expr->dimension = term.dimension;
    expr->is_constant = term.is_constant;
    expr->is_condition = term.is_condition;
    return true;
}
