/* GROUP, COGROUP and DISTINCT. A COGROUP is a full join of its inputs' groups, in which null keys
 * match nothing, just as Pig keeps them apart. */
#include "engine/lower/lower.h"

const tr_expr **tr_lower_keyed_inputs(tr_program *program, const tr_relation *relation,
                                      tr_flow *flows) {
    size_t count = relation->inputs.count, key_count = relation->inputs.items[0].keys.count;
    const tr_expr **keys = TR_NEW_ARRAY(program->arena, const tr_expr *, count *key_count);
    for (size_t i = 0; i < count; i++) {
        const tr_plan_input *input = &relation->inputs.items[i];
        flows[i] = tr_lower(program, input->relation);
        for (size_t k = 0; k < key_count; k++)
            keys[k * count + i] =
                tr_settle(program, &flows[i],
                          tr_lower_expr(program, &flows[i], input->row, input->keys.items[k]));
    }
    for (size_t k = 0; k < key_count; k++) tr_unbox_alike(&keys[k * count], count);
    return keys;
}

/* Rows that hold nothing but bytes are equal just when their encodings are. */
static bool is_line_of_text(const tr_expr *value) {
    const tr_slot *slot = value->kind == TR_EXPR_VARIABLE ? tr_slot_of(value->variable) : NULL;
    return slot && slot->origin->kind == TR_STEP_SCAN && slot->field == TR_WHOLE_ROW &&
           slot->origin->origin->dataset->untyped_is_bytes;
}

/* Adds the columns that group by `value`, and gives it again as an expression on those alone; or
 * NULL if the columns do not tell it. */
static const tr_expr *add_key(tr_program *program, tr_flow *rows, tr_exprs *keys,
                              const tr_expr *value, bool alone) {
    /* With other inputs to match, the keys must have one form in all of them. */
    bool see_through = tr_beneath_label(value) != value || tr_unboxed(value) != value ||
                       value->kind == TR_EXPR_TUPLE;
    if (alone && see_through) {
        const tr_expr **args = TR_NEW_ARRAY(program->arena, const tr_expr *, value->arg_count);
        bool told = true;
        for (size_t i = 0; i < value->arg_count; i++)
            told &= (args[i] = add_key(program, rows, keys, value->args[i], true)) != NULL;
        return told ? tr_expr_with_args(program->arena, value, args, value->arg_count) : NULL;
    }
    bool as_it_is = tr_is_native(value->type) || (alone && is_line_of_text(value));
    const tr_expr *key = tr_pin(program, rows, as_it_is ? value : tr_key_of(program, value));
    TR_PUSH(program->arena, keys, key);
    return as_it_is ? key : NULL;
}

/* Groups `rows` by the values, and replaces each by its value for a group. */
static tr_step *aggregate_by(tr_program *program, tr_flow *rows, const tr_expr **values,
                             size_t count, bool alone) {
    tr_exprs keys = {0};
    const tr_expr **told = TR_NEW_ARRAY(program->arena, const tr_expr *, count);
    for (size_t i = 0; i < count; i++) told[i] = add_key(program, rows, &keys, values[i], alone);
    tr_step *step = tr_new_step(program, TR_STEP_AGGREGATE, rows->step);
    step->keys = keys;
    for (size_t i = 0; i < count; i++) {
        const char *pick = values[i]->type->kind == TR_DATETIME ? "min({0})" : "any_value({0})";
        values[i] =
            told[i] ? told[i]
                    : tr_define(program, step, TR_SQL(program, values[i]->type, pick, values[i]));
    }
    return step;
}

tr_flow tr_lower_distinct(tr_program *program, const tr_relation *relation) {
    tr_flow rows = tr_lower(program, relation->inputs.items[0].relation);
    const tr_expr *gathered = tr_gather(program, rows.step, rows.row);
    if (gathered || program->long_rows)
        return tr_sort_distinct(program, rows, gathered ? gathered : rows.row, relation->span);

    size_t width = rows.row->type->field_count, count = width ? width : 1;
    const tr_expr **values = TR_NEW_ARRAY(program->arena, const tr_expr *, count);
    for (size_t i = 0; i < count; i++)
        values[i] = width ? tr_field_of(program, rows.row, i) : rows.row;
    tr_flow flow = {aggregate_by(program, &rows, values, count, true), .shuffled = true};
    TR_EACH (key, flow.step->keys) tr_add_sort_key(program, &flow.order, *key, false);
    flow.row = width ? tr_expr_tuple(program->arena, values, width) : values[0];
    return flow;
}

/* The field `group`, from the values of the keys. */
static const tr_expr *group_field(tr_program *program, const tr_type *type,
                                  const tr_expr *const *values, size_t count) {
    if (count == 0) return tr_expr_constant(program->arena, tr_chararray(tr_text_of("all")), type);
    if (count == 1) return tr_cast_of(program, values[0], type, values[0]->span);
    const tr_expr **fields = TR_NEW_ARRAY(program->arena, const tr_expr *, count);
    for (size_t i = 0; i < count; i++)
        fields[i] = tr_cast_of(program, values[i], type->fields[i].type, values[i]->span);
    return tr_expr_tuple(program->arena, fields, count);
}

tr_flow tr_regroup(tr_program *program, const tr_view *view, tr_flow rows, const tr_expr *call,
                   const tr_expr **key) {
    size_t count = call->binding->group_field_count;
    const tr_expr **values = TR_NEW_ARRAY(program->arena, const tr_expr *, 1 + count);
    values[0] = *key;
    for (size_t i = 0; i < count; i++)
        values[1 + i] = tr_field_of(program, rows.row, call->binding->group_fields[i]);
    tr_grouping *grouping = TR_NEW(program->arena, tr_grouping, view->grouping->relation,
                                   view->grouping->input, .rows = rows);
    tr_step *aggregate = aggregate_by(program, &grouping->rows, values, 1 + count, true);
    grouping->aggregate = grouping->complete = aggregate;
    *key = values[0];

    const tr_expr *fields[] = {
        group_field(program, call->type->element->fields[0].type, values + 1, count),
        tr_new_view(program, (tr_view){grouping, rows.row, .order = view->order,
                                       .tie_break = view->tie_break})};
    return (tr_flow){aggregate, tr_expr_tuple(program->arena, fields, 2),
                     tr_shuffle_order(program, aggregate->keys), .shuffled = true};
}

/* The groups of the inputs so far. */
typedef struct cogroup {
    tr_step *step;
    tr_exprs keys, values;
} cogroup;

static void join_groups(tr_program *program, cogroup *all, tr_step *aggregate,
                        const tr_expr *const *values) {
    all->step =
        tr_join_steps(program, all->step, aggregate, TR_FULL_JOIN, all->keys, aggregate->keys);
    tr_exprs keys = {0};
    for (size_t k = 0; k < all->keys.count; k++) {
        TR_PUSH(program->arena, &keys,
                tr_coalesce(program, all->keys.items[k], aggregate->keys.items[k]));
        all->values.items[k] = tr_coalesce(program, all->values.items[k], values[k]);
    }
    all->keys = keys;
}

static void group_input(tr_program *program, const tr_relation *relation, size_t input,
                        const tr_expr *const *keys, tr_grouping *grouping, cogroup *all) {
    size_t count = relation->inputs.count, key_count = relation->inputs.items[0].keys.count;
    const tr_expr **values = TR_NEW_ARRAY(program->arena, const tr_expr *, key_count);
    for (size_t k = 0; k < key_count; k++) values[k] = keys[k * count + input];
    grouping->key = group_field(program, relation->type->fields[0].type, values, key_count);
    grouping->aggregate = aggregate_by(program, &grouping->rows, values, key_count, count == 1);
    if (count > 1)
        grouping->present =
            tr_define(program, grouping->aggregate,
                      tr_sql(program, tr_type_of(TR_BOOLEAN), "count(*) > 0", NULL, 0));
    if (input > 0) join_groups(program, all, grouping->aggregate, values);
    else
        *all = (cogroup){
            grouping->aggregate, grouping->aggregate->keys, {values, key_count, key_count}};
}

tr_flow tr_lower_group(tr_program *program, const tr_relation *relation) {
    tr_arena *arena = program->arena;
    size_t count = relation->inputs.count;
    tr_flow *inputs = TR_NEW_ARRAY(arena, tr_flow, count);
    const tr_expr **keys = tr_lower_keyed_inputs(program, relation, inputs);
    tr_grouping *groupings = TR_NEW_ARRAY(arena, tr_grouping, count);
    cogroup all = {0};
    for (size_t i = 0; i < count; i++) {
        groupings[i] = (tr_grouping){relation, i, .rows = inputs[i]};
        group_input(program, relation, i, keys, &groupings[i], &all);
    }

    tr_flow flow = {all.step, .order = tr_shuffle_order(program, all.keys), .shuffled = true};
    const tr_expr **fields = TR_NEW_ARRAY(arena, const tr_expr *, count + 1);
    for (size_t i = 0; i < count; i++) {
        tr_grouping *grouping = &groupings[i];
        grouping->complete = all.step;
        fields[i + 1] = tr_new_view(
            program, (tr_view){grouping, grouping->rows.row, .tie_break = grouping->rows.order});
        if (count == 1) continue;
        tr_add_sort_key(program, &flow.order, grouping->present, true); /* null keys tie */
        if (relation->inputs.items[i].inner) tr_add_filter(program, &flow, grouping->present);
    }
    fields[0] =
        group_field(program, relation->type->fields[0].type, all.values.items, all.values.count);
    flow.row = tr_settle(program, &flow, tr_expr_tuple(arena, fields, count + 1));
    return flow;
}
