/* Rows are usually sorted last, by the query's ORDER BY. These sort them earlier. */
#include "engine/lower/lower.h"
#include "engine/operations/operations.h"

tr_step *tr_new_sorted_scan(tr_program *program, tr_step *input, const tr_expr *call,
                            tr_order order, size_t key_count) {
    tr_step *step = tr_new_step(program, TR_STEP_SORTED_SCAN, input);
    step->expr = call;
    step->order = order;
    tr_scan_column(program, step, TR_POSITION, tr_type_of(TR_LONG));
    for (size_t k = 0; k < key_count; k++) TR_PUSH(program->arena, &step->keys, order.items[k].key);
    return step;
}

const tr_expr *tr_call_on_zero(tr_program *program, const tr_binding *binding, tr_span span) {
    return TR_EXPR(program->arena, TR_EXPR_CALL, tr_type_of(TR_LONG), span,
                   TR_ARGS(tr_long_constant(program, 0)), .binding = binding);
}

tr_flow tr_sorted_flow(tr_program *program, tr_step *scan, const tr_expr *row) {
    tr_order order = {0};
    tr_add_sort_key(program, &order, tr_expr_variable(program->arena, &scan->counter->variable),
                    false);
    return (tr_flow){scan, row, order, .shuffled = true, .reader = scan};
}

/* Gives a number for the first row of each key, and null for the others. */
static tr_status mark_starts(tr_call *call, void *state, const tr_value *firsts, const bool *starts,
                             size_t count, tr_value *out) {
    (void)call, (void)state;
    for (size_t i = 0; i < count; i++) out[i] = starts[i] ? firsts[i] : tr_null();
    return TR_OK;
}

static tr_flow sort_by(tr_program *program, tr_flow flow, tr_order order, size_t key_count,
                       tr_span span) {
    static const tr_scan scan = {.step = mark_starts};
    static const tr_function function = {.scan = &scan};
    static const tr_binding binding = {.function = &function, .name = "in_order"};
    const tr_expr *call = tr_call_on_zero(program, &binding, span);
    return tr_sorted_flow(program, tr_new_sorted_scan(program, flow.step, call, order, key_count),
                          flow.row);
}

bool tr_may_be_long(const tr_program *program, tr_exprs columns) {
    TR_EACH (column, columns) {
        tr_kind kind = (*column)->type->kind;
        if (program->long_rows ? !tr_is_fixed_width(kind) : program->frugal && kind == TR_BAG)
            return true;
    }
    return false;
}

void tr_bring_in_order(tr_program *program, tr_flow *flow, tr_span span) {
    tr_flow ordered = flow->reader ? *flow : sort_by(program, *flow, flow->order, 0, span);
    ordered.reader->serial = true;
    *flow = ordered;
}

static bool is_impure(const tr_relation *relation) {
    TR_EACH (generator, relation->generators)
        if (generator->bag->impure) return true;
    return relation->expr->impure;
}

static bool follows_order(const tr_relation *relation) {
    while (relation->kind == TR_FOREACH || relation->kind == TR_FILTER ||
           relation->kind == TR_LIMIT)
        relation = relation->inputs.items[0].relation;
    return relation->kind == TR_ORDER || relation->kind == TR_RANK;
}

void tr_order_for_impure(tr_program *program, tr_flow *flow, const tr_relation *relation) {
    if (is_impure(relation) && follows_order(relation))
        tr_bring_in_order(program, flow, relation->span);
}

/* Of equal instants the hash table keeps the one with the least zone, so that one sorts first. */
static void add_zone_keys(tr_program *program, tr_order *order, const tr_expr *row) {
    enum { MOST_KEYS = 16 }; /* each takes a column */
    for (size_t i = 0; i < row->type->field_count && order->count < MOST_KEYS; i++)
        if (row->type->fields[i].type->kind == TR_DATETIME)
            TR_PUSH(program->arena, order, (tr_sort_key){.key = tr_field_of(program, row, i)});
}

tr_flow tr_sort_distinct(tr_program *program, tr_flow rows, const tr_expr *whole, tr_span span) {
    const tr_expr *key = program->long_rows ? tr_short_key_operation(program->arena, whole)
                                            : tr_key_of(program, whole);
    tr_order order = {0};
    tr_add_sort_key(program, &order, tr_pin(program, &rows, key), false);
    add_zone_keys(program, &order, rows.row);
    tr_flow flow = sort_by(program, rows, order, 1, span);
    const tr_expr *mark = tr_scan_column(program, flow.step, 0, tr_type_of(TR_LONG));
    tr_add_filter(program, &flow,
                  TR_SQL(program, tr_type_of(TR_BOOLEAN), "({0} IS NOT NULL)", mark));
    return flow;
}
