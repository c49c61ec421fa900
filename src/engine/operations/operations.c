#include "engine/operations/operations.h"

#include "engine/lower/program.h"
#include "engine/operations/bodies.h"
#include "engine/operations/stash.h"
#include "value/key.h"

#include <trotter/hash.h>

/* A call with the arguments, type and place of `node`. */
static const tr_expr *operation(tr_arena *arena, const tr_function *function, const char *name,
                                const tr_expr *node, const void *settings) {
    const tr_binding *binding =
        TR_NEW(arena, tr_binding, function, name, .arg_count = node->arg_count,
               .result = {.type = node->type}, .settings = (void *)settings);
    return TR_EXPR(arena, TR_EXPR_CALL, node->type, node->span, node->args, node->arg_count,
                   .binding = binding);
}

static tr_status constant(tr_call *call, const tr_value *args, tr_value *out) {
    (void)args;
    *out = tr_node_of_call(call)->value;
    return TR_OK;
}

static tr_status assertion(tr_call *call, const tr_value *args, tr_value *out) {
    *out = tr_boolean(true);
    if (!tr_is_null(args[0]) && args[0].boolean) return TR_OK;
    if (tr_is_null(args[1])) return tr_fail(call->err, TR_INVALID, "Assertion violated");
    return tr_fail(call->err, TR_INVALID, "Assertion violated: %.*s",
                   TR_TEXT_ARGS(tr_value_text(args[1])));
}

static const tr_function *operator_body(const tr_expr *expr) {
    if (tr_is_comparison(expr->op)) return &tr_true_comparison;
    return tr_is_integer(expr->type->kind) ? &tr_integer_arithmetic : &tr_big_number_arithmetic;
}

const tr_expr *tr_operation_for(tr_arena *arena, const tr_expr *expr) {
    static const tr_function constant_body = {.call = constant};
    static const tr_function assert_body = {.call = assertion, .sees_nulls = true};
    static const struct {
        const char *name;
        const tr_function *body;
    } operations[] = {
        [TR_EXPR_CONSTANT] = {"constant", &constant_body},
        [TR_EXPR_FIELD] = {"field", &tr_open_field},
        [TR_EXPR_CONCAT] = {"concat", &tr_tuple_concat},
        [TR_EXPR_SLICE] = {"slice", &tr_open_slice},
        [TR_EXPR_CAST] = {"cast", &tr_lenient_cast},
        [TR_EXPR_EXACT_CAST] = {"exact_cast", &tr_exact_cast},
        [TR_EXPR_OPERATOR] = {"operator", NULL},
        [TR_EXPR_ASSERT] = {"assert", &assert_body},
        [TR_EXPR_TO_BAG] = {"to_bag", &tr_value_to_bag},
        [TR_EXPR_DISTINCT] = {"distinct", &tr_bag_distinct},
    };
    const tr_function *body = operations[expr->kind].body;
    return operation(arena, body ? body : operator_body(expr), operations[expr->kind].name, expr,
                     expr);
}

static tr_status key(tr_call *call, const tr_value *args, tr_value *out) {
    tr_buffer bytes = {.arena = call->arena};
    tr_value_key(&bytes, args[0]);
    *out = tr_bytearray(tr_buffer_text(&bytes));
    return TR_OK;
}

const tr_expr *tr_key_operation(tr_arena *arena, const tr_expr *value) {
    static const tr_function body = {.call = key, .never_fails = true};
    const tr_expr node = {.type = tr_type_of(TR_BYTEARRAY), .span = value->span, TR_ARGS(value)};
    return operation(arena, &body, "key", &node, NULL);
}

/* Long bytes are cut, and their digest follows. */
static tr_value abridged(tr_arena *arena, tr_value value) {
    enum { KEPT = 200 };
    if ((value.kind != TR_BYTEARRAY && value.kind != TR_CHARARRAY) || value.size <= KEPT)
        return value;
    uint8_t *bytes = memcpy(tr_arena_alloc(arena, 1, KEPT + TR_LONGEST_HASH), value.bytes, KEPT);
    size_t size =
        tr_hash(&(tr_hasher){.algorithm = TR_HASH_SHA256}, value.bytes, value.size, bytes + KEPT);
    return tr_bytes_value(value.kind, (tr_text){(char *)bytes, KEPT + size});
}

static tr_status short_key(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value *fields = tr_new_values(call->arena, args[0].size),
             tuple = tr_tuple(fields, args[0].size);
    for (size_t i = 0; i < tuple.size; i++) fields[i] = abridged(call->arena, args[0].items[i]);
    TR_TRY(key(call, &tuple, out));
    *out = abridged(call->arena, *out);
    return TR_OK;
}

const tr_expr *tr_short_key_operation(tr_arena *arena, const tr_expr *tuple) {
    static const tr_function body = {.call = short_key, .never_fails = true};
    return operation(arena, &body, "short_key", tr_key_operation(arena, tuple), NULL);
}

const tr_expr *tr_sort_operation(tr_arena *arena, const tr_type *bag, const tr_expr *entries,
                                 const bool *descending) {
    const tr_expr *node = TR_EXPR(arena, TR_EXPR_ORDER, bag, entries->span, TR_ARGS(entries),
                                  .descending = descending);
    return operation(arena, &tr_bag_sort, "sort", node, node);
}

const tr_expr *tr_sort_stashed_operation(tr_arena *arena, const tr_type *bag,
                                         const tr_expr *tickets, const bool *descending) {
    const tr_expr *node =
        TR_EXPR(arena, TR_EXPR_ORDER, bag, TR_ARGS(tickets), .descending = descending);
    return operation(arena, &tr_bag_sort_stashed, "redeem", node, node);
}

const tr_expr *tr_collect_operation(tr_arena *arena, const tr_type *bag, const tr_expr *entry,
                                    const bool *descending) {
    const tr_expr *node =
        TR_EXPR(arena, TR_EXPR_ORDER, bag, TR_ARGS(entry), .descending = descending);
    tr_expr call = *operation(arena, &tr_bag_collect, "collect", node, node);
    call.index = TR_AGGREGATE_CALL;
    return tr_expr_new(arena, &call);
}

const tr_expr *tr_stash_operation(tr_arena *arena, tr_exprs values, tr_span span) {
    const tr_expr node = {
        .type = tr_type_of(TR_BYTEARRAY), span, values.items, .arg_count = values.count};
    return operation(arena, &tr_stash, "stash", &node, NULL);
}

static tr_status failure(tr_call *call, const tr_value *args, tr_value *out) {
    (void)args, (void)out;
    *call->err = *(const tr_error *)call->binding->settings;
    return TR_INVALID;
}

const tr_expr *tr_failure_operation(tr_arena *arena, const tr_expr *call, const char *message,
                                    const char *hint) {
    static const tr_function body = {.call = failure};
    tr_error *err = TR_NEW_ARRAY(arena, tr_error, 1);
    tr_error_set(err, "%s: %s", call->binding->name, message);
    tr_error_hint(err, "%s", hint);
    return operation(arena, &body, "fail", &(tr_expr){.type = call->type, .span = call->span}, err);
}

static tr_status label(tr_call *call, const tr_value *args, tr_value *out) {
    const tr_binding *scanned = call->binding->settings;
    tr_call inner = {.binding = scanned, .arena = call->arena, .err = call->err};
    return scanned->function->scan->label(&inner, args, out);
}

static const tr_function label_body = {.call = label, .never_fails = true};

const tr_expr *tr_label_operation(tr_arena *arena, const tr_expr *call, const tr_expr *number) {
    const tr_type *tuple = call->type->element;
    const tr_expr node = {
        .type = tr_field_type(tuple, tuple->field_count - 1), .span = call->span, TR_ARGS(number)};
    return operation(arena, &label_body, "label", &node, call->binding);
}

bool tr_is_label(const tr_expr *expr) {
    return expr->kind == TR_EXPR_CALL && expr->binding->function == &label_body;
}

typedef struct scalar_read {
    tr_query *query;
    size_t output;
} scalar_read;

static tr_status scalar(tr_call *call, const tr_value *args, tr_value *out) {
    (void)args;
    const scalar_read *read = call->binding->settings;
    if (read->query->row_count == 1) *out = read->query->values[read->output];
    if (read->query->row_count <= 1) return TR_OK;
    const char *alias = read->query->relation->alias;
    tr_error_set(call->err, "'%s' is used as a scalar, but it has more than one row", alias);
    tr_error_hint(call->err,
                  "for a field of the current row write just its name, or %s::name after a JOIN",
                  alias);
    return TR_INVALID;
}

/* Whether it fails does not depend on the row, so it needs no guard. */
static const tr_function scalar_body = {.call = scalar, .never_fails = true};

const tr_expr *tr_scalar_operation(tr_arena *arena, tr_span span, const tr_type *type,
                                   tr_query *query, size_t output) {
    return operation(arena, &scalar_body, "scalar", &(tr_expr){.type = type, .span = span},
                     TR_NEW(arena, scalar_read, query, output));
}

tr_query *tr_scalar_query(const tr_expr *expr) {
    if (expr->kind != TR_EXPR_CALL || expr->binding->function != &scalar_body) return NULL;
    return ((const scalar_read *)expr->binding->settings)->query;
}
