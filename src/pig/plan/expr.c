#include "pig/plan/expr.h"

#include "value/cast.h"

static const size_t huge_size = (size_t)1 << 40;

static bool arithmetic_can_fail(const tr_expr *expr) {
    if (expr->op > TR_NEGATE || expr->op == TR_MODULO) return false;
    if (expr->type->kind == TR_BIGDECIMAL) return expr->op == TR_DIVIDE;
    if (!tr_is_integer(expr->type->kind)) return false;
    /* Of all quotients, only that of the least integer and -1 overflows. */
    const tr_expr *divisor = expr->op == TR_DIVIDE ? expr->args[1] : NULL;
    return !divisor || divisor->kind != TR_EXPR_CONSTANT || divisor->value.integer == -1;
}

static bool node_can_fail(const tr_expr *expr) {
    switch (expr->kind) {
    case TR_EXPR_EXACT_CAST:
    case TR_EXPR_ASSERT: return true;
    case TR_EXPR_OPERATOR: return arithmetic_can_fail(expr);
    case TR_EXPR_CALL: return !expr->binding->sql && !expr->binding->function->never_fails;
    default: return false;
    }
}

const tr_expr *tr_expr_new(tr_arena *arena, const tr_expr *model) {
    tr_expr *expr = tr_arena_copy(arena, model, sizeof *model);
    expr->args = tr_arena_copy(arena, model->args, model->arg_count * sizeof *model->args);
    expr->can_fail = node_can_fail(expr);
    expr->random = expr->kind == TR_EXPR_CALL && expr->binding->function->random;
    expr->impure = expr->kind == TR_EXPR_CALL && expr->binding->function->impure;
    expr->depth = expr->size = 1;
    for (size_t i = 0; i < expr->arg_count; i++) {
        const tr_expr *arg = expr->args[i];
        expr->can_fail |= arg->can_fail;
        expr->random |= arg->random;
        expr->impure |= arg->impure;
        if (arg->depth >= expr->depth) expr->depth = arg->depth + 1;
        if (expr->size < huge_size) expr->size += arg->size;
    }
    return expr;
}

const tr_expr *tr_expr_with_args(tr_arena *arena, const tr_expr *model, const tr_expr *const *args,
                                 size_t count) {
    tr_expr changed = *model;
    changed.args = args;
    changed.arg_count = count;
    return tr_expr_new(arena, &changed);
}

const tr_expr *tr_expr_constant(tr_arena *arena, tr_value value, const tr_type *type) {
    return TR_EXPR(arena, TR_EXPR_CONSTANT, type, .value = value);
}

const tr_expr *tr_expr_variable(tr_arena *arena, const tr_variable *variable) {
    return TR_EXPR(arena, TR_EXPR_VARIABLE, variable->type, .variable = variable);
}

const tr_expr *tr_expr_field(tr_arena *arena, const tr_expr *tuple, size_t index) {
    const tr_type *type = tr_field_type(tuple->type, index);
    if (tuple->kind == TR_EXPR_TUPLE) return tr_expr_relabel(arena, tuple->args[index], type);
    if (tuple->kind == TR_EXPR_CONSTANT)
        return tr_expr_constant(arena, tr_value_field(tuple->value, index), type);
    return TR_EXPR(arena, TR_EXPR_FIELD, type, tuple->span, TR_ARGS(tuple), .index = index);
}

const tr_expr *tr_expr_tuple(tr_arena *arena, const tr_expr *const *fields, size_t count) {
    tr_field *unnamed = TR_NEW_ARRAY(arena, tr_field, count);
    for (size_t i = 0; i < count; i++) unnamed[i].type = fields[i]->type;
    return TR_EXPR(arena, TR_EXPR_TUPLE, tr_tuple_type(arena, unnamed, count), .args = fields,
                   .arg_count = count);
}

const tr_expr *tr_expr_test(tr_arena *arena, tr_operator op, const tr_expr *a, const tr_expr *b) {
    const tr_expr *args[] = {a, b};
    return TR_EXPR(arena, TR_EXPR_OPERATOR, tr_type_of(TR_BOOLEAN), a->span, args, b ? 2 : 1,
                   .op = op);
}

const tr_expr *tr_expr_fold_cast(tr_arena *arena, const tr_expr *expr, const tr_type *type) {
    if (expr->kind != TR_EXPR_CONSTANT) return NULL;
    tr_value value = tr_value_cast(arena, expr->value, type);
    if (tr_is_null(value) && !tr_is_null(expr->value)) return NULL;
    return TR_EXPR(arena, TR_EXPR_CONSTANT, type, expr->span, .value = value);
}

const tr_expr *tr_expr_relabel(tr_arena *arena, const tr_expr *expr, const tr_type *type) {
    if (expr->type == type) return expr;
    /* Wrapped and not copied, so that a node with several parents stays one node. */
    return TR_EXPR(arena, TR_EXPR_CAST, type, expr->span, TR_ARGS(expr));
}

const char *tr_operator_text(tr_operator op) {
    static const char *const texts[] = {
        [TR_ADD] = "+",     [TR_SUBTRACT] = "-",      [TR_MULTIPLY] = "*",
        [TR_DIVIDE] = "/",  [TR_MODULO] = "%",        [TR_NEGATE] = "-",
        [TR_EQUAL] = "==",  [TR_NOT_EQUAL] = "!=",    [TR_LESS] = "<",
        [TR_GREATER] = ">", [TR_LESS_EQUAL] = "<=",   [TR_GREATER_EQUAL] = ">=",
        [TR_AND] = "AND",   [TR_OR] = "OR",           [TR_NOT] = "NOT",
        [TR_IN] = "IN",     [TR_IS_NULL] = "IS NULL", [TR_MATCHES] = "MATCHES",
    };
    return texts[op];
}
