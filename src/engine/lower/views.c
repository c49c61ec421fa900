/* A group's bag is a notation, and seldom needs to exist. Nested operators are folded into a view
 * of the group's rows; only what finally reads the view decides what is collected. */
#include "engine/lower/lower.h"
#include "engine/operations/operations.h"

/* Folding copies expressions into each other, so it stops where they grow large. */
enum { LARGEST_FOLDED = 2000 };

/* Up to this many rows of a group are kept in a heap, and the others never stored. */
enum { LARGEST_HEAP = 1000 };

const tr_expr *tr_new_view(tr_program *program, tr_view view) {
    tr_slot *slot = tr_new_slot(program, view.reader ? view.reader : view.grouping->aggregate,
                                tr_bag_type(program->arena, view.element->type));
    view.bag = view.gathered = NULL;
    slot->view = tr_arena_copy(program->arena, &view, sizeof view);
    return tr_expr_variable(program->arena, &slot->variable);
}

const tr_view *tr_view_of(const tr_expr *expr) {
    return expr->kind == TR_EXPR_VARIABLE ? tr_slot_of(expr->variable)->view : NULL;
}

void tr_hold_bag(tr_held_bags *bags, const tr_view *view) {
    const tr_relation *group = view->grouping->relation;
    if (bags->group != group) *bags = (tr_held_bags){.group = group};
    bags->inputs |= (uint64_t)1 << view->grouping->input % 64;
}

static bool has_all_rows_of(const tr_step *step, const tr_step *source) {
    while (step != source && step->kind == TR_STEP_COMPUTE) step = step->inputs.items[0];
    return step == source;
}

bool tr_view_is_complete(const tr_view *view, const tr_flow *flow) {
    if (!view->reader) return has_all_rows_of(flow->step, view->grouping->complete);
    return has_all_rows_of(flow->step, view->reader) &&
           has_all_rows_of(view->reader->table->step->inputs.items[0], view->grouping->complete);
}

const tr_expr *tr_view_export(tr_program *program, const tr_view *view, const tr_expr *value) {
    if (!view->reader) return value;
    return tr_read_stored(program, view->reader,
                          tr_carry(program, view->reader->table->step, &value));
}

typedef struct folding {
    const tr_variable *element;
    const tr_step *rows;
} folding;

static bool is_out_of_reach(const tr_variable *variable, const void *context) {
    const folding *fold = context;
    return variable != fold->element && !tr_step_within(tr_slot_of(variable)->origin, fold->rows);
}

/* A lambda's body as an expression on the group's rows; NULL if it cannot be one. */
static const tr_expr *fold_body(tr_program *program, const tr_flow *flow, const tr_view *view,
                                const tr_expr *lambda, size_t index) {
    const tr_expr *body = lambda->args[index];
    const folding fold = {lambda->variable, view->grouping->rows.step};
    if (body->impure) return NULL; /* each reader of the view would call it again */
    if (body->can_fail && (view->limit || !tr_view_is_complete(view, flow))) return NULL;
    if (tr_expr_reads(body, is_out_of_reach, &fold)) return NULL;
    const tr_expr *folded = tr_replace_variable(program, body, lambda->variable, view->element);
    return folded->size <= LARGEST_FOLDED + body->size ? folded : NULL;
}

static bool fold_filter(tr_program *program, const tr_flow *flow, const tr_expr *filter,
                        tr_view *view) {
    const tr_expr *condition = view->limit ? NULL : fold_body(program, flow, view, filter, 1);
    if (!condition) return false;
    view->condition = view->condition
                          ? tr_expr_test(program->arena, TR_AND, view->condition, condition)
                          : condition;
    return true;
}

static bool fold_order(tr_program *program, const tr_flow *flow, const tr_expr *order,
                       tr_view *view) {
    if (view->limit || view->distinct) return false;
    tr_order keys = {0};
    for (size_t i = 1; i < order->arg_count; i++) {
        const tr_expr *key = fold_body(program, flow, view, order, i);
        if (!key) return false;
        tr_add_sort_key(program, &keys, key, order->descending[i - 1]);
    }
    view->order = tr_order_then(program, keys, view->order);
    return true;
}

static bool fold_operation(tr_program *program, const tr_flow *flow, const tr_expr *expr,
                           tr_view *view) {
    switch (expr->kind) {
    case TR_EXPR_MAP:
        view->element = view->distinct ? NULL : fold_body(program, flow, view, expr, 1);
        return view->element != NULL;
    case TR_EXPR_FILTER: return fold_filter(program, flow, expr, view);
    case TR_EXPR_ORDER: return fold_order(program, flow, expr, view);
    case TR_EXPR_LIMIT:
        if (view->limit || view->distinct || expr->args[1]->kind != TR_EXPR_CONSTANT) return false;
        view->limit = expr->args[1];
        return view->limit->value.integer > 0;
    case TR_EXPR_DISTINCT: view->distinct = true; return !view->limit;
    default: return false;
    }
}

/* See tr_sort_operation(). Values are unboxed, since only C reads them. */
static const tr_expr *entry_of(tr_program *program, const tr_expr *tuple, tr_exprs keys) {
    tr_exprs fields = {0};
    if (tr_is_open_tuple(tuple->type)) TR_PUSH(program->arena, &fields, tr_unboxed(tuple));
    for (size_t i = 0; i < tuple->type->field_count; i++)
        TR_PUSH(program->arena, &fields, tr_unboxed(tr_field_of(program, tuple, i)));
    TR_EACH (key, keys) TR_PUSH(program->arena, &fields, tr_unboxed(*key));
    return tr_expr_tuple(program->arena, fields.items, fields.count);
}

static const tr_expr *sort_bag(tr_program *program, const tr_expr *order) {
    tr_arena *arena = program->arena;
    tr_exprs keys = {0};
    for (size_t i = 1; i < order->arg_count; i++) TR_PUSH(arena, &keys, order->args[i]);
    const tr_expr *entry = entry_of(program, tr_expr_variable(arena, order->variable), keys);
    const tr_expr *entries = TR_EXPR(arena, TR_EXPR_MAP, tr_bag_type(arena, entry->type),
                                     order->span, TR_ARGS(order->args[0], entry),
                                     .variable = order->variable, .counter = order->counter);
    return tr_sort_operation(arena, order->type, entries, order->descending);
}

static const tr_expr *limit_bag(tr_program *program, const tr_expr *bag, const tr_expr *count) {
    return TR_SQL(program, bag->type, "list_slice({0}, 1, greatest({1}, 0))", bag, count);
}

const tr_expr *tr_lower_bag_operation(tr_program *program, const tr_flow *flow,
                                      const tr_expr *expr) {
    const tr_expr *bag = expr->args[0];
    if (tr_view_of(bag)) {
        tr_view view = *tr_view_of(bag);
        if (expr->kind == TR_EXPR_OR_EMPTY) return bag;
        if (!program->literal && fold_operation(program, flow, expr, &view))
            return tr_new_view(program, view);
    }
    switch (expr->kind) {
    case TR_EXPR_OR_EMPTY: return tr_coalesce(program, bag, tr_empty_bag(program, bag->type));
    case TR_EXPR_ORDER: return sort_bag(program, expr);
    case TR_EXPR_LIMIT: return limit_bag(program, bag, expr->args[1]);
    default: return expr;
    }
}

const tr_expr *tr_view_guard(tr_program *program, const tr_view *view, const tr_expr *value) {
    if (!view->condition || !value->can_fail) return value;
    return TR_SQL(program, value->type, "CASE WHEN {0} THEN {1} END", view->condition, value);
}

const tr_expr *tr_view_restrict(tr_program *program, const tr_view *view,
                                const tr_expr *aggregate) {
    if (!view->condition) return aggregate;
    return TR_SQL(program, aggregate->type, "{0} FILTER (WHERE {1})", aggregate, view->condition);
}

static bool holds_real(const tr_type *type) {
    for (size_t i = 0; i < type->field_count; i++)
        if (holds_real(type->fields[i].type)) return true;
    return tr_is_real(type->kind) || (type->element && holds_real(type->element));
}

/* DuckDB keeps each tuple as a sort key, which has no -0.0. So tuples with reals go in as bytes. */
static const tr_expr *collect_least(tr_program *program, const tr_view *view, tr_order order) {
    const tr_expr *tuple = view->element;
    const tr_type *bag = tr_bag_type(program->arena, tuple->type);
    if (holds_real(tuple->type))
        tuple = tr_cast_of(program, tuple, tr_type_of(TR_TUPLE), tuple->span);
    const tr_expr *key = tr_view_guard(program, view, tr_order_key(program, order));
    const tr_expr *least =
        TR_SQL(program, tr_bag_type(program->arena, tuple->type), "arg_min({0}, {1}, {2})",
               tr_view_guard(program, view, tuple), key, view->limit);
    return tr_cast_of(program, tr_view_restrict(program, view, least), bag, tuple->span);
}

static const tr_expr *list_of(tr_program *program, const tr_view *view, const tr_expr *tuple) {
    const tr_type *bag = tr_bag_type(program->arena, tuple->type);
    return tr_view_restrict(program, view, TR_SQL(program, bag, "list({0})", tuple));
}

/* Sorted in C: `list(... ORDER BY ...)` takes several times the time and memory. */
static const tr_expr *collect(tr_program *program, const tr_view *view, tr_order order) {
    tr_arena *arena = program->arena;
    tr_exprs keys = {0};
    TR_LIST(bool) descending = {0};
    TR_EACH (key, order) {
        if (key->nulls_last) {
            TR_PUSH(arena, &keys, tr_expr_test(arena, TR_IS_NULL, key->key, NULL));
            TR_PUSH(arena, &descending, false);
        }
        TR_PUSH(arena, &keys, key->key);
        TR_PUSH(arena, &descending, key->descending);
    }
    const tr_type *bag = tr_bag_type(arena, view->element->type);
    const tr_expr *entry = tr_view_guard(program, view, entry_of(program, view->element, keys));
    if (!program->frugal)
        return tr_view_restrict(program, view,
                                tr_collect_operation(arena, bag, entry, descending.items));
    if (!program->long_rows)
        return tr_sort_operation(arena, bag, list_of(program, view, entry), descending.items);
    const tr_expr *ticket = tr_stash_operation(arena, (tr_exprs){&entry, 1, 1}, entry->span);
    return tr_sort_stashed_operation(
        arena, bag, list_of(program, view, tr_expr_tuple(arena, &ticket, 1)), descending.items);
}

static const tr_expr *collect_bag(tr_program *program, const tr_view *view) {
    tr_order order = tr_order_then(program, view->order, view->tie_break);
    if (view->limit && view->limit->value.integer <= LARGEST_HEAP)
        return collect_least(program, view, order);
    const tr_expr *bag = collect(program, view, view->distinct ? (tr_order){0} : order);
    if (view->distinct) return TR_EXPR(program->arena, TR_EXPR_DISTINCT, bag->type, TR_ARGS(bag));
    return view->limit ? limit_bag(program, bag, view->limit) : bag;
}

const tr_expr *tr_view_bag(tr_program *program, tr_view *view) {
    if (view->bag) return view->bag;
    view->bag = tr_define(program, view->grouping->aggregate, collect_bag(program, view));
    if (view->condition || view->grouping->present)
        view->bag = tr_coalesce(program, view->bag, tr_empty_bag(program, view->bag->type));
    return view->bag = tr_view_export(program, view, view->bag);
}
