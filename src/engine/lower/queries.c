/* The ends of flows: tables, scalars, commands and the goals themselves. */
#include "engine/lower/lower.h"
#include "engine/operations/operations.h"
#include "engine/parquet/parquet.h"

static tr_query *add_query(tr_program *program, tr_query_kind kind, const tr_relation *relation,
                           tr_step *step) {
    tr_query *query = TR_NEW(program->arena, tr_query, kind, ++*program->names, relation,
                             relation->span, .step = step, .long_rows = program->long_rows);
    TR_PUSH(program->arena, &program->queries, query);
    return query;
}

static tr_exprs row_outputs(tr_program *program, const tr_step *top, const tr_expr *row) {
    tr_exprs outputs = {0};
    const tr_expr *whole = tr_is_open_tuple(row->type) ? row : tr_gather(program, top, row);
    if (whole) TR_PUSH(program->arena, &outputs, whole);
    for (size_t i = 0; !whole && i < row->type->field_count; i++)
        TR_PUSH(program->arena, &outputs,
                tr_gather_value(program, top, tr_field_of(program, row, i)));
    return outputs;
}

/* The outputs of a query whose rows DuckDB writes, as the types that it writes. */
static tr_exprs copied_outputs(tr_program *program, const tr_expr *row, const tr_type *type,
                               tr_span span) {
    tr_exprs outputs = {0};
    for (size_t i = 0; i < type->field_count; i++)
        TR_PUSH(program->arena, &outputs,
                tr_cast_of(program, tr_field_of(program, row, i), type->fields[i].type, span));
    return outputs;
}

static void write_by_split(tr_query *query, const tr_flow *flow) {
    query->position = flow->order.items[0].key;
    query->split_count = flow->split_count;
    query->in_order = true;
}

/* A query that gives the relation's rows in their order. */
static tr_query *add_output(tr_program *program, tr_query_kind kind, const tr_relation *relation,
                            const tr_dataset *target) {
    tr_flow flow = tr_lower(program, relation);
    tr_query *query = add_query(program, kind, relation, flow.step);
    const tr_type *copied = tr_parquet_stored_type(target);
    query->outputs = copied ? copied_outputs(program, flow.row, copied, relation->span)
                            : row_outputs(program, flow.step, flow.row);
    query->copied = copied;
    query->target = target;
    query->shuffled = flow.shuffled;
    bool needs_order = kind != TR_QUERY_STORE || !flow.loose;
    if (kind == TR_QUERY_STORE && flow.split_count && !copied) {
        write_by_split(query, &flow);
    } else if ((target && flow.reader) ||
               (needs_order && tr_may_be_long(program, query->outputs))) {
        tr_bring_in_order(program, &flow, relation->span);
        query->step = flow.step;
    } else if (needs_order) {
        query->order = flow.order;
    }
    return query;
}

const tr_expr *tr_scalar_of(tr_program *program, const tr_expr *scalar, size_t field) {
    tr_node *node = tr_node_of(program, scalar->relation);
    tr_query *query = node->scalar_query;
    bool whole = field == TR_WHOLE_ROW;
    const tr_expr *value = whole ? node->scalar_row : tr_field_of(program, node->scalar_row, field);
    size_t index = tr_find_value(query->outputs, value);
    if (index == query->outputs.count) TR_PUSH(program->arena, &query->outputs, value);
    return tr_scalar_operation(program->arena, scalar->span,
                               whole ? scalar->type : tr_field_type(scalar->type, field), query,
                               index);
}

static void lower_node(tr_program *program, const tr_relation *relation, tr_node *node) {
    if (relation->kind == TR_STREAM) {
        node->origin->feed = add_output(program, TR_QUERY_FEED, relation->inputs.items[0].relation,
                                        relation->stream.feed);
        node->origin->feed->fed = node->origin;
        node->origin->feed->span = relation->span;
    }
    if (node->kept) {
        node->stored = (relation->kind == TR_GROUP ? tr_seal_groups
                                                   : tr_seal)(program, tr_lower(program, relation));
        node->table = add_query(program, TR_QUERY_TABLE, relation, node->stored.step);
    }
    if (node->scalar) {
        tr_flow flow = tr_lower(program, relation);
        node->scalar_row = flow.row;
        node->scalar_query = add_query(program, TR_QUERY_SCALAR, relation, flow.step);
    }
}

/* False if the trunk has lost its file order, by being kept in a table for some other reader. */
static bool add_bundle(tr_program *program, tr_goal *leader) {
    tr_flow flow = tr_lower(program, leader->trunk);
    if (!flow.split_count) return false;
    leader->query = add_query(program, TR_QUERY_STORE, leader->relation, NULL);
    for (tr_goal *goal = leader, *last = NULL; goal < program->goals.items + program->goals.count;
         goal++) {
        if (goal->leader != leader) continue;
        if (last)
            goal->query = last->query->companion =
                TR_NEW(program->arena, tr_query, TR_QUERY_STORE, .relation = goal->relation);
        last = goal;
        tr_branch branch = tr_lower_branch(program, &flow, leader->trunk, goal->relation);
        goal->query->outputs = row_outputs(program, flow.step, branch.row);
        goal->query->target = goal->target;
        goal->query->condition = branch.condition;
        write_by_split(goal->query, &flow);
    }
    leader->query->step = flow.step;
    return true;
}

void tr_program_lower(tr_program *program) {
    tr_find_bundles(program);
    tr_choose_tables(program);
    for (size_t i = 0; i < program->relations.count; i++)
        lower_node(program, program->relations.items[i], &program->nodes[i]);
    TR_EACH (goal, program->goals) {
        if (!goal->query && !(goal->leader == goal && add_bundle(program, goal)))
            goal->query = add_output(program, goal->target ? TR_QUERY_STORE : TR_QUERY_FETCH,
                                     goal->relation, goal->target);
        goal->query->span = goal->span;
        goal->query->wanted = true;
    }
}
