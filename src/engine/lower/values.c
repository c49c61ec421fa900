/* Expressions, simplified as they are made. Here a row with no schema comes apart: a field that is
 * read by position becomes a column of the step that read the row. */
#include "engine/lower/lower.h"

/* Positions past this are looked up in the row, so that `parts` stays small. */
enum { MOST_PARTS = 1 << 16 };

const tr_expr *tr_sql(tr_program *program, const tr_type *type, const char *sql,
                      const tr_expr *const *args, size_t count) {
    static const tr_function fragment = {.never_fails = true};
    const tr_binding *binding =
        TR_NEW(program->arena, tr_binding, .function = &fragment, .sql = sql);
    return TR_EXPR(program->arena, TR_EXPR_CALL, type, .args = args, .arg_count = count,
                   .binding = binding, .index = TR_BARE_SQL);
}

const tr_expr *tr_coalesce(tr_program *program, const tr_expr *value, const tr_expr *otherwise) {
    return TR_SQL(program, value->type, "coalesce({0}, {1})", value, otherwise);
}

const tr_expr *tr_empty_bag(tr_program *program, const tr_type *type) {
    return tr_expr_constant(program->arena, tr_bag(NULL, 0), type);
}

const tr_expr *tr_long_constant(tr_program *program, int64_t number) {
    return tr_expr_constant(program->arena, tr_long(number), tr_type_of(TR_LONG));
}

bool tr_same_value(const tr_expr *a, const tr_expr *b) {
    bool variables = a->kind == TR_EXPR_VARIABLE && b->kind == TR_EXPR_VARIABLE;
    return variables ? a->variable == b->variable : a == b;
}

size_t tr_find_value(tr_exprs values, const tr_expr *value) {
    size_t index = 0;
    while (index < values.count && !tr_same_value(values.items[index], value)) index++;
    return index;
}

static bool only_forgets(const tr_type *from, const tr_type *to) {
    return to->kind == TR_ANY || (tr_is_open_tuple(to) && from->kind == TR_TUPLE);
}

const tr_expr *tr_unboxed(const tr_expr *expr) {
    while (expr->kind == TR_EXPR_CAST && only_forgets(expr->args[0]->type, expr->type))
        expr = expr->args[0];
    return expr;
}

const tr_expr *tr_cast_of(tr_program *program, const tr_expr *value, const tr_type *type,
                          tr_span span) {
    if (tr_type_same(value->type, type)) return value;
    value = tr_unboxed(value);
    if (tr_type_same(value->type, type)) return value;
    const tr_expr *folded =
        only_forgets(value->type, type) ? NULL : tr_expr_fold_cast(program->arena, value, type);
    return folded ? folded : TR_EXPR(program->arena, TR_EXPR_CAST, type, span, TR_ARGS(value));
}

static const tr_expr *as_any(tr_program *program, const tr_expr *value) {
    return tr_cast_of(program, value, tr_type_of(TR_ANY), value->span);
}

static const tr_expr *split_off(tr_program *program, const tr_slot *row, size_t index) {
    tr_step *step = row->origin;
    if (step->kind == TR_STEP_SCAN) {
        tr_kind kind = step->origin->dataset->untyped_is_bytes ? TR_BYTEARRAY : TR_ANY;
        return as_any(program, tr_scan_column(program, step, index, tr_type_of(kind)));
    }
    if (step->kind == TR_STEP_TABLE) {
        const tr_expr *stored = tr_expr_variable(program->arena, &row->stored->variable);
        return tr_read_stored(program, step, tr_field_of(program, stored, index));
    }
    const tr_expr **fields = TR_NEW_ARRAY(program->arena, const tr_expr *, row->branches.count);
    for (size_t i = 0; i < row->branches.count; i++)
        fields[i] = tr_field_of(program, row->branches.items[i], index);
    return tr_carry(program, step, fields);
}

static const tr_expr *part_of_column(tr_program *program, tr_slot *row, size_t index) {
    if (program->literal || !row->origin || index >= MOST_PARTS) return NULL;
    tr_step_kind kind = row->origin->kind;
    bool whole_row = kind == TR_STEP_SCAN && row->field == TR_WHOLE_ROW;
    if (!whole_row && kind != TR_STEP_TABLE && kind != TR_STEP_UNION) return NULL;
    while (row->parts.count <= index) TR_PUSH(program->arena, &row->parts, NULL);
    if (!row->parts.items[index]) row->parts.items[index] = split_off(program, row, index);
    return row->parts.items[index];
}

static size_t width_of(const tr_program *program, const tr_expr *tuple);

static size_t width_of_column(const tr_program *program, const tr_slot *row) {
    if (row->stored) return width_of_column(program, row->stored);
    if (row->origin && row->origin->kind == TR_STEP_SCAN && row->field == TR_WHOLE_ROW) {
        tr_origin *origin = row->origin->origin;
        if (origin->input && !origin->measured)
            origin->width = tr_input_common_width(origin->input, program->threads);
        origin->measured = true;
        return origin->width;
    }
    size_t width = row->branches.count ? width_of(program, row->branches.items[0]) : 0;
    for (size_t i = 1; i < row->branches.count; i++)
        if (width_of(program, row->branches.items[i]) != width) return 0;
    return width;
}

/* The count of fields that the tuple has in every row, or 0. A file with no schema is read through
 * to find out, which costs far less than carrying its whole rows would. */
static size_t width_of(const tr_program *program, const tr_expr *tuple) {
    tuple = tr_unboxed(tuple);
    if (tuple->type->field_count || program->literal) return tuple->type->field_count;
    if (tuple->kind == TR_EXPR_VARIABLE)
        return width_of_column(program, tr_slot_of(tuple->variable));
    size_t width = 0;
    for (size_t i = 0; tuple->kind == TR_EXPR_CONCAT && i < tuple->arg_count; i++) {
        size_t part = width_of(program, tuple->args[i]);
        if (part == 0) return 0;
        width += part;
    }
    return width;
}

/* Tuples of a known width are counted off; past one of unknown width, only the run can tell. */
static const tr_expr *field_of_concat(tr_program *program, const tr_expr *concat, size_t index) {
    size_t part = 0, last = concat->arg_count - 1;
    for (size_t width; part < last && (width = width_of(program, concat->args[part])); part++) {
        if (index < width) return as_any(program, tr_field_of(program, concat->args[part], index));
        index -= width;
    }
    if (part == last) return as_any(program, tr_field_of(program, concat->args[last], index));
    const tr_expr *rest =
        tr_expr_with_args(program->arena, concat, concat->args + part, concat->arg_count - part);
    return tr_expr_field(program->arena, rest, index);
}

const tr_expr *tr_field_of(tr_program *program, const tr_expr *tuple, size_t index) {
    if (tuple->type->field_count && index >= tuple->type->field_count)
        return tr_expr_constant(program->arena, tr_null(), tr_type_of(TR_BYTEARRAY));
    if (tuple->kind == TR_EXPR_TUPLE) return tuple->args[index];
    if (tuple->kind == TR_EXPR_CONCAT) return field_of_concat(program, tuple, index);
    if (tuple->kind == TR_EXPR_SLICE)
        return as_any(program, tr_field_of(program, tuple->args[0], tuple->index + index));
    if (tr_unboxed(tuple) != tuple)
        return as_any(program, tr_field_of(program, tr_unboxed(tuple), index));
    const tr_expr *part = tuple->kind == TR_EXPR_VARIABLE && tr_is_open_tuple(tuple->type)
                              ? part_of_column(program, tr_slot_of(tuple->variable), index)
                              : NULL;
    return part ? part : tr_expr_field(program->arena, tuple, index);
}

const tr_expr *tr_concat_of(tr_program *program, const tr_type *type, const tr_expr *const *tuples,
                            size_t count) {
    tr_exprs parts = {0};
    for (size_t i = 0; i < count; i++) {
        const tr_expr *tuple = tr_unboxed(tuples[i]);
        if (type->field_count)
            for (size_t field = 0; field < tuple->type->field_count; field++)
                TR_PUSH(program->arena, &parts, tr_field_of(program, tuple, field));
        else if (tuple->kind == TR_EXPR_CONCAT)
            for (size_t part = 0; part < tuple->arg_count; part++)
                TR_PUSH(program->arena, &parts, tuple->args[part]);
        else TR_PUSH(program->arena, &parts, tuple);
    }
    if (type->field_count) return tr_expr_tuple(program->arena, parts.items, parts.count);
    return TR_EXPR(program->arena, TR_EXPR_CONCAT, type, .args = parts.items,
                   .arg_count = parts.count);
}
