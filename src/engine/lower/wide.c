/* Every operator of DuckDB keeps room for 2,048 rows of each column, which for thousands of columns
 * is more than the data takes. So where a wide row is needed whole, its fields travel together in
 * one encoded column. Those that something else reads remain columns as well. */
#include "engine/lower/lower.h"

enum { SHORTEST_RUN = 256 };

static const tr_step *origin_of(const tr_expr *value) {
    value = tr_unboxed(value);
    if (value->kind != TR_EXPR_VARIABLE || tr_view_of(value)) return NULL;
    const tr_slot *slot = tr_slot_of(value->variable);
    return slot->field < TR_GATHERED ? slot->origin : NULL;
}

/* Only the keys of an aggregate pass it, and a gathered column is none of them. */
static bool can_gather(const tr_step *origin, const tr_step *top) {
    if (!origin) return false;
    for (const tr_step *step = origin; step != top;)
        if ((step = step->parent)->kind == TR_STEP_AGGREGATE) return false;
    if (origin->kind == TR_STEP_SCAN) return !tr_reader_fills_batches(origin->origin->dataset);
    return origin->kind == TR_STEP_UNION || origin->kind == TR_STEP_TABLE;
}

typedef struct tr_gathering {
    tr_slots run;
    const tr_expr *tuple;
} tr_gathering;

static const tr_expr *gather_at_origin(tr_program *program, tr_slots run);

static const tr_expr *gather_from_scan(tr_program *program, tr_step *step, tr_slots run) {
    const tr_expr *column = tr_scan_column(program, step, TR_GATHERED, tr_type_of(TR_TUPLE));
    tr_slot_of(column->variable)->gathered = run;
    return column;
}

static const tr_expr *gather_from_table(tr_program *program, tr_step *step, tr_slots run) {
    tr_slots stored = {TR_NEW_ARRAY(program->arena, tr_slot *, run.count), run.count, run.count};
    for (size_t i = 0; i < run.count; i++) stored.items[i] = run.items[i]->stored;
    return tr_read_stored(program, step, gather_at_origin(program, stored));
}

static const tr_expr *gather_from_union(tr_program *program, tr_step *step, tr_slots run) {
    tr_arena *arena = program->arena;
    const tr_expr **fields = TR_NEW_ARRAY(arena, const tr_expr *, run.count);
    const tr_expr **branches = TR_NEW_ARRAY(arena, const tr_expr *, step->inputs.count);
    for (size_t input = 0; input < step->inputs.count; input++) {
        for (size_t i = 0; i < run.count; i++) fields[i] = run.items[i]->branches.items[input];
        const tr_expr *tuple = tr_expr_tuple(arena, fields, run.count);
        branches[input] = tr_gather(program, step->inputs.items[input], tuple);
        if (!branches[input])
            branches[input] = tr_cast_of(program, tuple, tr_type_of(TR_TUPLE), tuple->span);
    }
    return tr_carry(program, step, branches);
}

/* All who want the same run share a column, or each SPLIT and UNION would double their number. */
static const tr_expr *gather_at_origin(tr_program *program, tr_slots run) {
    tr_step *step = run.items[0]->origin;
    TR_EACH (known, step->gatherings)
        if (known->run.count == run.count &&
            memcmp(known->run.items, run.items, run.count * sizeof *run.items) == 0)
            return known->tuple;
    const tr_expr *tuple = step->kind == TR_STEP_SCAN    ? gather_from_scan(program, step, run)
                           : step->kind == TR_STEP_TABLE ? gather_from_table(program, step, run)
                                                         : gather_from_union(program, step, run);
    TR_PUSH(program->arena, &step->gatherings, (tr_gathering){run, tuple});
    return tuple;
}

static const tr_expr *gather_run(tr_program *program, tr_slots run) {
    const tr_expr *tuple = gather_at_origin(program, run);
    if (run.items[0]->origin->kind != TR_STEP_UNION) return tuple;
    /* An outer join above the union pads with a null, which stands for as many fields. */
    tr_value nulls = tr_tuple(TR_NEW_ARRAY(program->arena, tr_value, run.count), run.count);
    return tr_coalesce(program, tuple, tr_expr_constant(program->arena, nulls, tuple->type));
}

const tr_expr *tr_gather(tr_program *program, const tr_step *top, const tr_expr *row) {
    tr_arena *arena = program->arena;
    if (program->literal || row->kind != TR_EXPR_TUPLE) return NULL;
    tr_exprs pieces = {0};
    size_t done = 0;
    for (size_t start = 0, end; start < row->arg_count; start = end) {
        const tr_step *origin = origin_of(row->args[start]);
        for (end = start + 1; end < row->arg_count && origin_of(row->args[end]) == origin;) end++;
        if (end - start < SHORTEST_RUN || !can_gather(origin, top)) continue;
        if (done < start)
            TR_PUSH(arena, &pieces, tr_expr_tuple(arena, row->args + done, start - done));
        tr_slots run = {0};
        for (done = start; done < end; done++)
            TR_PUSH(arena, &run, tr_slot_of(tr_unboxed(row->args[done])->variable));
        TR_PUSH(arena, &pieces, gather_run(program, run));
    }
    if (pieces.count == 0) return NULL;
    if (done < row->arg_count)
        TR_PUSH(arena, &pieces, tr_expr_tuple(arena, row->args + done, row->arg_count - done));
    return pieces.count == 1
               ? pieces.items[0]
               : tr_concat_of(program, tr_type_of(TR_TUPLE), pieces.items, pieces.count);
}

static const tr_expr *gather_view(tr_program *program, tr_view *view) {
    if (view->gathered) return view->gathered;
    tr_view open = *view;
    open.element = tr_gather(program, view->grouping->rows.step, view->element);
    return view->gathered = open.element ? tr_new_view(program, open) : NULL;
}

const tr_expr *tr_gather_value(tr_program *program, const tr_step *top, const tr_expr *value) {
    const tr_expr *bare = tr_unboxed(value);
    const tr_expr *gathered = tr_view_of(bare)
                                  ? gather_view(program, tr_slot_of(bare->variable)->view)
                                  : tr_gather(program, top, bare);
    return gathered ? gathered : value;
}
