/* Relations to flows: those that read, and those that keep their input's rows. */
#include "engine/lower/lower.h"

static tr_flow scan(tr_program *program, tr_origin *origin) {
    tr_step *step = tr_new_step(program, TR_STEP_SCAN, NULL);
    step->origin = origin;
    const tr_type *schema = origin->dataset->schema;
    const tr_expr **fields = TR_NEW_ARRAY(program->arena, const tr_expr *, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++)
        fields[i] = tr_scan_column(program, step, i, schema->fields[i].type);
    tr_flow flow = {.step = step, .split_count = origin->split_count, .reader = step};
    flow.row = schema->field_count ? tr_expr_tuple(program->arena, fields, schema->field_count)
                                   : tr_scan_column(program, step, TR_WHOLE_ROW, schema);
    tr_add_sort_key(program, &flow.order,
                    tr_scan_column(program, step, TR_POSITION, tr_type_of(TR_LONG)), false);
    return flow;
}

static tr_flow read_table(tr_program *program, const tr_node *node) {
    tr_flow flow = node->stored;
    flow.step = tr_new_step(program, TR_STEP_TABLE, NULL);
    flow.step->table = node->table;
    flow.row = tr_read_stored(program, flow.step, flow.row);
    flow.order = tr_order_then(program, flow.order, (tr_order){0});
    TR_EACH (key, flow.order) key->key = tr_read_stored(program, flow.step, key->key);
    return flow;
}

/* Each part of a conjunction is a filter of its own, so that it sees only the rows that the
 * earlier parts pass, and so that those which cannot fail are free to move. */
static void filter(tr_program *program, tr_flow *flow, const tr_variable *row,
                   const tr_expr *condition) {
    enum { MOST_STEPS = 8 };
    bool splits = condition->kind == TR_EXPR_OPERATOR && condition->op == TR_AND &&
                  condition->arg_count <= MOST_STEPS;
    if (!splits) tr_add_filter(program, flow, tr_lower_expr(program, flow, row, condition));
    for (size_t i = 0; splits && i < condition->arg_count; i++)
        tr_add_filter(program, flow, tr_lower_expr(program, flow, row, condition->args[i]));
}

static void limit(tr_program *program, tr_flow *flow, const tr_relation *relation) {
    const tr_expr *count = tr_lower_expr(program, &(tr_flow){.step = flow->step, .row = flow->row},
                                         relation->inputs.items[0].row, relation->expr);
    /* DuckDB's heap would hold batches of the rows. */
    if (program->long_rows) tr_bring_in_order(program, flow, relation->span);
    tr_step *step = tr_new_step(program, TR_STEP_LIMIT, flow->step);
    step->expr = count;
    /* Rows that come in order need no sort, and the rest of the input is never read. */
    if (flow->reader) flow->reader->serial = true;
    else step->order = flow->order;
    *flow = (tr_flow){step, flow->row, flow->order, .shuffled = true};
}

static tr_order sort_keys(tr_program *program, tr_flow *flow, const tr_relation *relation) {
    const tr_plan_input *input = &relation->inputs.items[0];
    tr_order order = {0};
    for (size_t i = 0; i < input->keys.count; i++) {
        const tr_expr *key = tr_lower_expr(program, flow, input->row, input->keys.items[i]);
        tr_add_sort_key(program, &order, tr_settle(program, flow, key), relation->descending[i]);
    }
    return order;
}

static void order(tr_program *program, tr_flow *flow, const tr_relation *relation) {
    tr_order keys = sort_keys(program, flow, relation);
    *flow = (tr_flow){flow->step, flow->row, tr_order_then(program, keys, flow->order),
                      .shuffled = true};
}

static void rank(tr_program *program, tr_flow *flow, const tr_relation *relation) {
    bool by_keys = relation->inputs.items[0].keys.count > 0;
    tr_order keys = by_keys ? sort_keys(program, flow, relation) : flow->order, ranked = {0};
    tr_ranking ranking = !by_keys          ? TR_ROW_NUMBER
                         : relation->dense ? TR_DENSE_RANK
                                           : TR_SPARSE_RANK;
    const tr_expr *place = tr_add_rank(program, flow, ranking, (tr_exprs){0}, keys, relation->span);
    tr_add_sort_key(program, &ranked, place, false);
    flow->order = by_keys ? tr_order_then(program, ranked, flow->order) : ranked;
    flow->shuffled |= by_keys;
    flow->loose = false;
    const tr_expr *parts[] = {tr_expr_tuple(program->arena, &place, 1), flow->row};
    flow->row = tr_concat_of(program, relation->type, parts, 2);
}

tr_flow tr_lower(tr_program *program, const tr_relation *relation) {
    const tr_node *node = tr_node_of(program, relation);
    if (node->table) return read_table(program, node);
    if (node->origin) return scan(program, node->origin);
    switch (relation->kind) {
    case TR_FOREACH: return tr_lower_foreach(program, relation);
    case TR_GROUP: return tr_lower_group(program, relation);
    case TR_JOIN: return tr_lower_join(program, relation);
    case TR_DISTINCT: return tr_lower_distinct(program, relation);
    case TR_UNION: return tr_lower_union(program, relation);
    default: break;
    }
    const tr_plan_input *input = &relation->inputs.items[0];
    tr_flow flow = tr_lower(program, input->relation);
    if (relation->kind == TR_FILTER) tr_order_for_impure(program, &flow, relation);
    if (relation->kind == TR_FILTER) filter(program, &flow, input->row, relation->expr);
    else if (relation->kind == TR_LIMIT) limit(program, &flow, relation);
    else if (relation->kind == TR_ORDER) order(program, &flow, relation);
    else rank(program, &flow, relation);
    return flow;
}
