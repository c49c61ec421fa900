/* Taking tuples apart into named fields, and putting them together. */
#include "pig/check/checker.h"

tr_named tr_field_at(tr_checker *checker, const tr_expr *tuple, size_t index, tr_span span) {
    const tr_type *type = tuple->type;
    return (tr_named){.expr = TR_EXPR(checker->arena, TR_EXPR_FIELD, tr_field_type(type, index),
                                      span, TR_ARGS(tuple), .index = index),
                      .name = index < type->field_count ? type->fields[index].name : NULL};
}

void tr_add_fields(tr_checker *checker, const tr_expr *tuple, const char *prefix,
                   tr_named_list *out) {
    if (tuple->type->field_count == 0)
        TR_PUSH(checker->arena, out, (tr_named){.expr = tuple, .spread = true});
    for (size_t i = 0; i < tuple->type->field_count; i++) {
        tr_named field = tr_field_at(checker, tuple, i, tuple->span);
        if (prefix && field.name)
            field.name = tr_arena_printf(checker->arena, "%s::%s", prefix, field.name);
        TR_PUSH(checker->arena, out, field);
    }
}

static const tr_expr *make_closed_row(tr_checker *checker, const tr_named *fields, size_t count) {
    tr_field *types = TR_NEW_ARRAY(checker->arena, tr_field, count);
    const tr_expr **values = TR_NEW_ARRAY(checker->arena, const tr_expr *, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = fields[i].expr;
        if (values[i]->type->kind == TR_NULL)
            values[i] = tr_expr_constant(checker->arena, tr_null(), tr_type_of(TR_BYTEARRAY));
        types[i] = (tr_field){fields[i].name, values[i]->type};
    }
    return TR_EXPR(checker->arena, TR_EXPR_TUPLE, tr_tuple_type(checker->arena, types, count),
                   .args = values, .arg_count = count);
}

const tr_expr *tr_make_row(tr_checker *checker, tr_named_list fields) {
    tr_exprs parts = {0};
    for (size_t start = 0, end; start < fields.count; start = end) {
        const tr_named *first = &fields.items[start];
        end = start + 1;
        if (first->spread && tr_is_unknown(first->expr->type))
            return tr_expr_constant(checker->arena, tr_null(), &tr_unknown_row);
        while (!first->spread && end < fields.count && !fields.items[end].spread) end++;
        const tr_expr *part =
            first->spread ? first->expr : make_closed_row(checker, first, end - start);
        TR_PUSH(checker->arena, &parts, part);
    }
    if (parts.count == 0)
        return tr_expr_constant(checker->arena, tr_tuple(NULL, 0), tr_type_of(TR_TUPLE));
    if (parts.count == 1 && !fields.items[0].spread) return parts.items[0];
    return TR_EXPR(checker->arena, TR_EXPR_CONCAT, tr_type_of(TR_TUPLE), .args = parts.items,
                   .arg_count = parts.count);
}

const tr_expr *tr_without_last_field(tr_checker *checker, const tr_expr *tuple) {
    tr_named_list fields = {0};
    tr_add_fields(checker, tuple, NULL, &fields);
    fields.count--;
    return tr_make_row(checker, fields);
}
