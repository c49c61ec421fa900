/* Calls on a group's bag that become aggregates of its rows. */
#include "catalog/catalog.h"
#include "engine/lower/lower.h"
#include "engine/operations/operations.h"

static bool is_named(const tr_function *function, const char *sql_aggregate) {
    return function->sql_aggregate && strcmp(function->sql_aggregate, sql_aggregate) == 0;
}

static const tr_expr *add_aggregate(tr_program *program, const tr_view *view, const tr_expr *call) {
    return tr_define(program, view->grouping->aggregate, tr_view_restrict(program, view, call));
}

/* Equal for equal tuples, and never null. */
static const tr_expr *tuple_key(tr_program *program, const tr_expr *tuple) {
    size_t width = tuple->type->field_count;
    if (width == 0) return tr_key_of(program, tuple);
    const tr_expr **keys = TR_NEW_ARRAY(program->arena, const tr_expr *, width);
    for (size_t i = 0; i < width; i++)
        keys[i] = tr_key_of(program, tr_beneath_label(tr_unboxed(tr_field_of(program, tuple, i))));
    return tr_expr_tuple(program->arena, keys, width);
}

static const tr_expr *count_rows(tr_program *program, const tr_view *view, const tr_expr *call) {
    const tr_expr *first = tr_beneath_label(tr_unboxed(tr_field_of(program, view->element, 0)));
    bool skips_nulls = is_named(call->binding->function, "count");
    if (!view->distinct)
        return skips_nulls
                   ? TR_SQL(program, call->type, "count({0})", tr_view_guard(program, view, first))
                   : tr_sql(program, call->type, "count(*)", NULL, 0);
    const tr_expr *key = tuple_key(program, view->element);
    if (skips_nulls && view->element->type->field_count == 1) key = key->args[0];
    else if (skips_nulls)
        key = TR_SQL(program, key->type, "CASE WHEN {0} IS NOT NULL THEN {1} END", first, key);
    return TR_SQL(program, call->type, "count(DISTINCT {0})", tr_view_guard(program, view, key));
}

/* DuckDB sums integers in 128 bits. */
static const tr_expr *sum_integers(tr_program *program, const tr_view *view, const tr_expr *call,
                                   const tr_expr *sum) {
    tr_step *step = view->grouping->aggregate;
    const tr_expr *wide = tr_view_restrict(program, view, sum);
    /* Ints would need over four billion rows to overflow, and the cast would then fail. */
    if (sum->args[0]->type->kind == TR_INT)
        return tr_define(program, step, TR_SQL(program, call->type, "CAST({0} AS BIGINT)", wide));
    const tr_expr *overflows =
        TR_SQL(program, tr_type_of(TR_BOOLEAN),
               "({0} NOT BETWEEN -9223372036854775808 AND 9223372036854775807)", wide);
    const tr_expr *total = TR_SQL(program, call->type, "TRY_CAST({0} AS BIGINT)", wide);
    const tr_expr *args[] = {tr_define(program, step, overflows),
                             tr_failure_operation(program->arena, call, "the sum overflows a long",
                                                  "sum a double or a biginteger instead"),
                             tr_define(program, step, total)};
    return tr_sql(program, call->type, "CASE WHEN {0} THEN {1} ELSE {2} END", args, 3);
}

static const tr_expr *as_sql_aggregate(tr_program *program, const tr_view *view,
                                       const tr_expr *call) {
    const tr_function *function = call->binding->function;
    if (is_named(function, "count") || is_named(function, "count_star"))
        return add_aggregate(program, view, count_rows(program, view, call));
    const tr_expr *value = tr_field_of(program, view->element, 0);
    if (view->distinct || !(tr_is_native(value->type) || value->type->kind == TR_DATETIME))
        return NULL;
    const char *sql = tr_arena_printf(program->arena, "%s({0})", function->sql_aggregate);
    const tr_expr *aggregate =
        TR_SQL(program, call->type, sql, tr_view_guard(program, view, value));
    if (is_named(function, "sum") && tr_is_integer(value->type->kind))
        return sum_integers(program, view, call, aggregate);
    return add_aggregate(program, view, aggregate);
}

/* A sketch's answer repeats only if each split's rows reach one state, in order. That holds for a
 * single group; a hash table may start a group's state afresh at any row. */
static bool sketch_repeats(const tr_grouping *grouping) {
    return grouping->rows.split_count && grouping->aggregate->keys.count == 0;
}

static const tr_expr *as_kernel_aggregate(tr_program *program, const tr_flow *flow,
                                          const tr_view *view, const tr_expr *call) {
    const tr_function *function = call->binding->function;
    const tr_flow *rows = &view->grouping->rows;
    tr_expr aggregate = *call;
    const tr_expr *args[2] = {0};
    if (function->random) {
        aggregate.index = TR_SAMPLE_CALL;
        args[1] = tr_identity_of(program, rows, (tr_exprs){0});
    } else if (function->sketch && sketch_repeats(view->grouping)) {
        aggregate.index = TR_SKETCH_CALL;
        args[1] = rows->order.items[0].key;
    } else {
        aggregate.index = TR_AGGREGATE_CALL;
    }
    if (!(args[1] ? function->sketch : function->aggregate) || view->distinct) return NULL;
    if (!function->never_fails && !tr_view_is_complete(view, flow)) return NULL;
    bool first_only = call->binding->reads_first_field;
    args[0] = tr_view_guard(program, view,
                            first_only ? tr_field_of(program, view->element, 0) : view->element);
    return add_aggregate(program, view,
                         tr_expr_with_args(program->arena, &aggregate, args, args[1] ? 2 : 1));
}

static const tr_expr *as_aggregate(tr_program *program, const tr_flow *flow, const tr_expr *call) {
    const tr_view *view = call->arg_count ? tr_view_of(call->args[0]) : NULL;
    if (!view || view->limit) return NULL;
    for (size_t i = 1; i < call->arg_count; i++)
        if (call->args[i]->kind != TR_EXPR_CONSTANT) return NULL;
    const tr_expr *value = call->binding->function->sql_aggregate
                               ? as_sql_aggregate(program, view, call)
                               : as_kernel_aggregate(program, flow, view, call);
    if (!value) return NULL;
    if (!view->grouping->present) return tr_view_export(program, view, value);

    /* An input of a COGROUP that lacks the key has no aggregate; its bag is empty. */
    const tr_expr **args =
        tr_arena_copy(program->arena, call->args, call->arg_count * sizeof *call->args);
    args[0] = tr_empty_bag(program, args[0]->type);
    value =
        TR_SQL(program, call->type, "CASE WHEN {0} THEN {1} ELSE {2} END", view->grouping->present,
               value, tr_expr_with_args(program->arena, call, args, call->arg_count));
    return tr_view_export(program, view, value);
}

static const tr_expr *in_any_order(tr_program *program, const tr_expr *bag) {
    if (!tr_view_of(bag) || tr_view_of(bag)->limit) return bag;
    tr_view view = *tr_view_of(bag);
    view.order = view.tie_break = (tr_order){0};
    return tr_new_view(program, view);
}

const tr_expr *tr_lower_call(tr_program *program, const tr_flow *flow, const tr_expr *call) {
    if (program->literal) return call;
    const tr_expr *aggregate = as_aggregate(program, flow, call);
    if (aggregate) return aggregate;
    const tr_function *function = call->binding->function;
    bool any_order = function->ignores_order || function->aggregate || function->sql_aggregate;
    const tr_expr **args = TR_NEW_ARRAY(program->arena, const tr_expr *, call->arg_count);
    for (size_t i = 0; i < call->arg_count; i++) {
        args[i] = any_order ? in_any_order(program, call->args[i]) : call->args[i];
        if (!call->binding->sql) args[i] = tr_gather_value(program, flow->step, args[i]);
    }
    return tr_expr_with_args(program->arena, call, args, call->arg_count);
}
