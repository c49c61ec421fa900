/* Keys: values that DuckDB matches and sorts as Pig would the originals. */
#include "engine/lower/lower.h"
#include "engine/operations/operations.h"

bool tr_is_native(const tr_type *type) {
    return (type->kind >= TR_BOOLEAN && type->kind <= TR_DOUBLE) || type->kind == TR_CHARARRAY ||
           type->kind == TR_BYTEARRAY;
}

void tr_unbox_alike(const tr_expr **values, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (!tr_type_same(tr_unboxed(values[0])->type, tr_unboxed(values[i])->type)) return;
    for (size_t i = 0; i < count; i++) values[i] = tr_unboxed(values[i]);
}

const tr_expr *tr_key_of(tr_program *program, const tr_expr *value) {
    _Static_assert(TR_ZONE_BITS == 12, "the SQL below shifts the zone out");
    if (tr_is_native(value->type)) return value;
    if (value->type->kind == TR_DATETIME)
        return TR_SQL(program, tr_type_of(TR_LONG), "({0} >> 12)", value);
    return tr_key_operation(program->arena, value);
}

bool tr_spells_instant(const tr_expr *value) {
    return value->kind == TR_EXPR_CALL && value->binding->function->spells_instant &&
           !value->binding->sql;
}

const tr_expr *tr_beneath_label(const tr_expr *value) {
    return tr_spells_instant(value) || tr_is_label(value) ? value->args[0] : value;
}

void tr_add_sort_key(tr_program *program, tr_order *order, const tr_expr *value, bool descending) {
    value = tr_unboxed(value);
    if (value->kind == TR_EXPR_CONSTANT) return;
    if (value->kind == TR_EXPR_TUPLE) {
        for (size_t i = 0; i < value->arg_count; i++)
            tr_add_sort_key(program, order, value->args[i], descending);
        return;
    }
    const tr_expr *key = tr_key_of(program, tr_spells_instant(value) ? value->args[0] : value);
    TR_PUSH(program->arena, order, (tr_sort_key){key, .descending = descending});
}

static bool has_key(tr_order order, const tr_expr *key) {
    TR_EACH (earlier, order)
        if (tr_same_value(earlier->key, key)) return true;
    return false;
}

tr_order tr_order_then(tr_program *program, tr_order first, tr_order second) {
    tr_order both = {0};
    TR_EACH (key, first) TR_PUSH(program->arena, &both, *key);
    TR_EACH (key, second)
        if (!has_key(first, key->key)) TR_PUSH(program->arena, &both, *key);
    return both;
}

tr_order tr_shuffle_order(tr_program *program, tr_exprs keys) {
    tr_order order = {0};
    TR_EACH (key, keys)
        TR_PUSH(program->arena, &order,
                (tr_sort_key){tr_key_of(program, *key), .nulls_last = true});
    return order;
}

const tr_expr *tr_identity_of(tr_program *program, const tr_flow *flow, tr_exprs indexes) {
    tr_exprs parts = {0};
    TR_EACH (key, flow->order) TR_PUSH(program->arena, &parts, key->key);
    TR_EACH (index, indexes) TR_PUSH(program->arena, &parts, *index);
    if (parts.count == 0) return tr_long_constant(program, 0);
    return parts.count == 1 ? parts.items[0]
                            : tr_expr_tuple(program->arena, parts.items, parts.count);
}

const char *tr_direction_sql(const tr_sort_key *key) {
    if (key->descending) return "DESC NULLS LAST";
    return key->nulls_last ? "ASC NULLS LAST" : "ASC NULLS FIRST";
}

const tr_expr *tr_order_key(tr_program *program, tr_order order) {
    const tr_type *bytes = tr_type_of(TR_BYTEARRAY);
    if (order.count == 0)
        return tr_expr_constant(program->arena, tr_bytearray(tr_text_of("")), bytes);
    tr_buffer sql = {.arena = program->arena};
    tr_exprs args = {0};
    TR_EACH (key, order) {
        tr_buffer_printf(&sql, "%s{%zu}, '%s'", args.count ? ", " : "create_sort_key(", args.count,
                         tr_direction_sql(key));
        TR_PUSH(program->arena, &args, key->key);
    }
    tr_buffer_put(&sql, ')');
    return tr_sql(program, bytes, tr_buffer_string(&sql), args.items, args.count);
}
