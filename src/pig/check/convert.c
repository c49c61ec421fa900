/* The conversions that the checker writes into a plan. */
#include "pig/check/checker.h"
#include "value/cast.h"

static const tr_type *type_of_literal_bag(tr_arena *arena, tr_value bag) {
    const tr_type *element = tr_type_of(TR_TUPLE);
    for (size_t i = 0; i < bag.size; i++) {
        const tr_type *next = tr_type_of_literal(arena, bag.items[i]);
        element = i ? tr_type_merge(arena, element, next) : next;
    }
    return tr_bag_type(arena, element);
}

const tr_type *tr_type_of_literal(tr_arena *arena, tr_value value) {
    if (value.kind == TR_BAG) return type_of_literal_bag(arena, value);
    if (value.kind != TR_TUPLE) return tr_type_of(value.kind);
    tr_field *fields = TR_NEW_ARRAY(arena, tr_field, value.size);
    for (size_t i = 0; i < value.size; i++)
        fields[i].type = tr_is_null(value.items[i]) ? tr_type_of(TR_BYTEARRAY)
                                                    : tr_type_of_literal(arena, value.items[i]);
    return tr_tuple_type(arena, fields, value.size);
}

const tr_expr *tr_unwrap(tr_checker *checker, const tr_expr *expr) {
    bool wrapped = expr->type->kind == TR_TUPLE && expr->type->field_count == 1;
    return wrapped ? tr_expr_field(checker->arena, expr, 0) : expr;
}

const tr_expr *tr_map_bag(tr_checker *checker, const tr_expr *bag, const tr_variable *element,
                          const tr_expr *tuple) {
    return TR_EXPR(checker->arena, TR_EXPR_MAP, tr_bag_type(checker->arena, tuple->type), bag->span,
                   TR_ARGS(bag, tuple), .variable = element);
}

static bool has_datetime(const tr_type *type) {
    for (size_t i = 0; i < type->field_count; i++)
        if (has_datetime(type->fields[i].type)) return true;
    return type->kind == TR_DATETIME || (type->element && has_datetime(type->element));
}

/* Field by field, so that a planner sees which fields are read. The tuple is not null. */
static const tr_expr *convert_fields(tr_checker *checker, const tr_expr *tuple, const tr_type *to) {
    const tr_expr **fields = TR_NEW_ARRAY(checker->arena, const tr_expr *, to->field_count);
    for (size_t i = 0; i < to->field_count; i++) {
        bool present = tr_is_open_tuple(tuple->type) || i < tuple->type->field_count;
        const tr_type *type = to->fields[i].type;
        fields[i] = present ? tr_convert(checker, tr_expr_field(checker->arena, tuple, i), type)
                            : tr_expr_constant(checker->arena, tr_null(), type);
    }
    return TR_EXPR(checker->arena, TR_EXPR_TUPLE, to, tuple->span, fields, to->field_count);
}

const tr_expr *tr_convert(tr_checker *checker, const tr_expr *expr, const tr_type *type) {
    tr_arena *arena = checker->arena;
    if (tr_is_unknown(expr->type)) return expr;
    if (tr_type_same(expr->type, type)) return tr_expr_relabel(arena, expr, type);
    if (!tr_is_complex(type->kind) && type->kind != TR_ANY && expr->type->field_count == 1)
        return tr_convert(checker, tr_unwrap(checker, expr), type);

    /* A datetime waits for the run, since the script may still set the default zone. */
    bool waits = !tr_is_null(expr->value) && has_datetime(type);
    const tr_expr *folded = waits ? NULL : tr_expr_fold_cast(arena, expr, type);
    if (folded) return folded;
    if (expr->kind == TR_EXPR_TUPLE && type->field_count == expr->arg_count)
        return convert_fields(checker, expr, type);
    if (expr->type->kind == TR_BAG && type->kind == TR_BAG && type->element->field_count) {
        const tr_variable *element = tr_new_variable(checker, expr->type->element);
        const tr_expr *tuple =
            convert_fields(checker, tr_expr_variable(arena, element), type->element);
        return tr_expr_relabel(arena, tr_map_bag(checker, expr, element, tuple), type);
    }
    return TR_EXPR(arena, TR_EXPR_CAST, type, expr->span, TR_ARGS(expr));
}

const tr_expr *tr_promote(tr_checker *checker, const tr_expr *expr, const tr_type *type) {
    bool could_cut = tr_is_untyped(expr->type->kind) && tr_is_integer(type->kind);
    if (!could_cut || tr_is_unknown(expr->type)) return tr_convert(checker, expr, type);
    return TR_EXPR(checker->arena, TR_EXPR_EXACT_CAST, type, expr->span, TR_ARGS(expr));
}

const tr_expr *tr_check_cast(tr_checker *checker, tr_span span, const tr_expr *expr,
                             const tr_type *type) {
    if (tr_is_unknown(expr->type)) return tr_expr_constant(checker->arena, tr_null(), type);
    if (!tr_is_complex(type->kind)) expr = tr_unwrap(checker, expr);
    if (expr->type->kind == TR_ANY && type->kind == TR_BYTEARRAY) return expr;
    if (tr_can_cast(expr->type, type)) return tr_convert(checker, expr, type);
    const char *hint = expr->type->kind == TR_BAG && type->kind != TR_BAG
                           ? "FLATTEN the bag, or reduce it with a function such as MAX"
                           : NULL;
    return tr_reject(checker, span, hint, "%s cannot be cast to %s", tr_a_type(checker, expr->type),
                     tr_a_type(checker, type));
}
