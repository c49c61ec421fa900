/* FOREACH. FLATTEN is an unnest, except that flattening a group's own rows needs no group. */
#include "engine/lower/lower.h"
#include "engine/operations/operations.h"

static bool is_generated(const tr_variable *variable, const void *context) {
    const tr_relation *foreach = context;
    TR_EACH (generator, foreach->generators)
        if (generator->variable == variable) return true;
    return false;
}

/* Pig works out the other items once for each input row, before it multiplies the row. */
static void settle_before_unnest(tr_rewriter *rewriter, const tr_relation *foreach,
                                 const tr_expr *expr) {
    if (!tr_expr_reads(expr, is_generated, foreach))
        tr_let(rewriter, expr,
               tr_settle(rewriter->program, rewriter->flow, tr_rewrite(rewriter, expr)));
    else if (expr->kind == TR_EXPR_TUPLE || expr->kind == TR_EXPR_CONCAT)
        for (size_t i = 0; i < expr->arg_count; i++)
            settle_before_unnest(rewriter, foreach, expr->args[i]);
}

static const tr_expr *unnest(tr_program *program, tr_flow *flow, const tr_expr *bag) {
    tr_step *step = tr_new_step(program, TR_STEP_UNNEST, flow->step);
    const tr_expr *tuple = tr_define(
        program, step, TR_SQL(program, bag->type->element, "unnest(coalesce({0}, [NULL]))", bag));
    const tr_expr *index = tr_define(
        program, step,
        TR_SQL(program, tr_type_of(TR_LONG), "unnest(range(coalesce(len({0}), 1)))", bag));
    step->counter = tr_slot_of(index->variable);
    flow->step = step;
    flow->order =
        tr_order_then(program, flow->order, (tr_order){&(tr_sort_key){.key = index}, 1, 1});
    return tuple;
}

static void unnest_all(tr_rewriter *rewriter, const tr_relation *foreach) {
    tr_program *program = rewriter->program;
    tr_exprs bags = {0};
    TR_EACH (generator, foreach->generators)
        TR_PUSH(program->arena, &bags,
                tr_pin(program, rewriter->flow, tr_rewrite(rewriter, generator->bag)));
    settle_before_unnest(rewriter, foreach, foreach->expr);
    /* One step each: side by side they would zip, and Pig crosses them. */
    for (size_t i = 0; i < bags.count; i++)
        tr_let(rewriter, foreach->generators.items[i].variable,
               unnest(program, rewriter->flow, bags.items[i]));
}

static bool reads_a_bag(const tr_expr *expr, const tr_variable *group) {
    if (expr->kind == TR_EXPR_VARIABLE) return expr->variable == group;
    if (expr->kind == TR_EXPR_FIELD && expr->index == 0 && expr->args[0]->kind == TR_EXPR_VARIABLE)
        return false;
    for (size_t i = 0; i < expr->arg_count; i++)
        if (reads_a_bag(expr->args[i], group)) return true;
    return false;
}

/* The view's rows, in the order that flattening would give them. */
static tr_flow rows_of(tr_program *program, const tr_view *view) {
    const tr_step *aggregate = view->grouping->aggregate;
    tr_flow flow = {.step = view->grouping->rows.step, .shuffled = true};
    if (view->condition) tr_add_filter(program, &flow, view->condition);
    tr_order within = tr_order_then(program, view->order, view->tie_break);
    if (view->limit) {
        const tr_expr *place = tr_add_rank(program, &flow, TR_ROW_NUMBER, aggregate->keys, within,
                                           view->grouping->relation->span);
        tr_add_filter(program, &flow,
                      tr_expr_test(program->arena, TR_LESS_EQUAL, place, view->limit));
    }
    flow.row = tr_settle(program, &flow, view->element);
    flow.order = tr_order_then(program, tr_shuffle_order(program, aggregate->keys), within);
    return flow;
}

/* Passes the rows, sorted, through the function that would have been given each bag. */
static void scan_rows(tr_program *program, tr_flow *flow, const tr_view *view,
                      const tr_expr *call) {
    const tr_scan *scan = call->binding->function->scan;
    const tr_expr *first = tr_unboxed(tr_field_of(program, flow->row, 0));
    if (scan->reads_instant && tr_spells_instant(first)) first = first->args[0];

    tr_exprs keys = view->grouping->aggregate->keys;
    tr_order order = tr_order_then(program, tr_shuffle_order(program, keys),
                                   view->order.count ? view->order : view->tie_break);
    tr_step *step = tr_new_sorted_scan(
        program, flow->step, tr_expr_with_args(program->arena, call, &first, 1), order, keys.count);
    if (view->order.count) step->tie_break = view->tie_break;

    const tr_expr *added = tr_scan_column(program, step, 0, tr_type_of(TR_LONG));
    if (scan->label) added = tr_label_operation(program->arena, call, added);
    const tr_expr *parts[] = {flow->row, tr_expr_tuple(program->arena, &added, 1)};
    *flow = tr_sorted_flow(program, step, tr_concat_of(program, call->type->element, parts, 2));
}

bool tr_only_flattens_group(const tr_relation *foreach) {
    if (foreach->kind != TR_FOREACH) return false;
    const tr_plan_input *input = &foreach->inputs.items[0];
    return input->relation->kind == TR_GROUP && input->relation->inputs.count == 1 &&
           foreach->generators.count == 1 && !foreach->expr->random && !foreach->expr->impure &&
           !reads_a_bag(foreach->expr, input->row);
}

static bool works_on_rows(const tr_expr *bag) {
    return bag->kind == TR_EXPR_CALL && bag->arg_count == 1 &&
           (bag->binding->function->scan || bag->binding->group_fields);
}

static bool ungroup(tr_program *program, const tr_relation *foreach, tr_flow groups, tr_flow *out) {
    const tr_generator *generator = &foreach->generators.items[0];
    const tr_variable *group = foreach->inputs.items[0].row;
    const tr_expr *call = works_on_rows(generator->bag) ? generator->bag : NULL;
    const tr_view *view =
        tr_view_of(tr_lower_expr(program, &groups, group, call ? call->args[0] : generator->bag));
    if (!view || view->distinct) return false;

    const tr_expr *key = view->grouping->key;
    *out = rows_of(program, view);
    if (call && call->binding->group_fields) *out = tr_regroup(program, view, *out, call, &key);
    else if (call) scan_rows(program, out, view, call);
    tr_rewriter rewriter = {.program = program, .flow = out};
    tr_let(&rewriter, group, tr_expr_tuple(program->arena, &key, 1));
    tr_let(&rewriter, generator->variable, out->row);
    tr_count_parents(&rewriter, foreach->expr);
    out->row = tr_settle(program, out, tr_rewrite(&rewriter, foreach->expr));
    return true;
}

tr_flow tr_lower_foreach(tr_program *program, const tr_relation *relation) {
    const tr_plan_input *input = &relation->inputs.items[0];
    bool flattens = tr_only_flattens_group(relation);
    tr_flow flow = (flattens ? tr_lower_group : tr_lower)(program, input->relation), rows;
    if (flattens && !program->literal && ungroup(program, relation, flow, &rows)) return rows;
    tr_order_for_impure(program, &flow, relation);

    tr_rewriter rewriter = {.program = program, .flow = &flow};
    tr_let(&rewriter, input->row, flow.row);
    tr_count_parents(&rewriter, relation->expr);
    TR_EACH (generator, relation->generators) tr_count_parents(&rewriter, generator->bag);
    if (relation->generators.count) unnest_all(&rewriter, relation);
    flow.row = tr_settle(program, &flow, tr_rewrite(&rewriter, relation->expr));
    return flow;
}
