/* Steps as common table expressions. Each is written before its inputs are, and so tells them
 * which columns it needs: no other column is read, converted or computed. */
#include "engine/operations/operations.h"
#include "engine/parquet/parquet.h"
#include "engine/sql/emitter.h"

typedef struct step_writer {
    tr_select select;
    tr_buffer *with;
    const tr_step *step;
    tr_slots columns;
} step_writer;

static void put(step_writer *writer, const char *sql) { tr_buffer_puts(&writer->select.sql, sql); }

static const tr_expr *variable(const step_writer *writer, tr_slot *slot) {
    return tr_expr_variable(writer->select.program->arena, &slot->variable);
}

static void emit_column(step_writer *writer, tr_slot *column, size_t branch) {
    const tr_expr *definition =
        column->branches.count ? column->branches.items[branch] : column->definition;
    if (column->origin == writer->step) {
        if (column->stored) tr_emit_name(&writer->select, column->stored);
        else tr_emit_expr(&writer->select, definition);
        put(writer, " AS ");
    } else {
        tr_need(&writer->select, column);
    }
    tr_emit_name(&writer->select, column);
}

static void emit_columns(step_writer *writer, size_t branch) {
    put(writer, writer->columns.count ? "SELECT " : "SELECT true AS present");
    TR_EACH (column, writer->columns) {
        if (column != writer->columns.items) put(writer, ", ");
        emit_column(writer, *column, branch);
    }
}

static bool is_computed(const tr_variable *variable, const void *unused) {
    (void)unused;
    return tr_slot_of(variable)->computed;
}

/* DuckDB moves a filter down by copying into it the definitions of the columns that it reads. That
 * would show an expression rows that Pig keeps from it, and along a chain of definitions it takes
 * exponential time. No filter passes an OFFSET. */
static const char *input_name(step_writer *writer, size_t index, tr_slots needs, bool barrier) {
    tr_select *select = &writer->select;
    const char *name = tr_emit_step(select->program, select->query, writer->with,
                                    writer->step->inputs.items[index], needs);
    return barrier ? tr_arena_printf(select->program->arena, "(FROM %s OFFSET 0)", name) : name;
}

/* Moves what has been written since `start` behind the FROM clause, which could not come first. */
static void insert_from(step_writer *writer, size_t start, const char *from) {
    tr_buffer *sql = &writer->select.sql;
    const char *clauses = tr_arena_string(sql->arena, sql->data + start, sql->size - start);
    sql->size = start;
    tr_buffer_printf(sql, " FROM %s%s", from, clauses);
}

static void emit_clauses(step_writer *writer) {
    const tr_step *step = writer->step;
    tr_select *select = &writer->select;
    if (step->kind == TR_STEP_FILTER) {
        put(writer, " WHERE ");
        tr_emit_condition(select, step->expr);
    } else if (step->kind == TR_STEP_AGGREGATE) {
        /* With no rows there is no group, not even `all`. */
        put(writer, step->keys.count ? " GROUP BY " : " HAVING count(*) > 0");
        tr_emit_list(select, step->keys.items, step->keys.count);
    } else if (step->kind == TR_STEP_LIMIT) {
        tr_emit_order(select, step->order);
        put(writer, " LIMIT greatest(");
        tr_emit_expr(select, step->expr);
        put(writer, ", 0)");
    }
}

static bool defines_a_column(const step_writer *writer) {
    TR_EACH (column, writer->columns)
        if ((*column)->origin == writer->step) return true;
    return false;
}

static void emit_unary(step_writer *writer) {
    const tr_step *step = writer->step;
    /* Rows are multiplied whether or not anything reads what was flattened. */
    if (step->kind == TR_STEP_UNNEST && !defines_a_column(writer))
        TR_PUSH(writer->select.program->arena, &writer->columns, step->counter);
    emit_columns(writer, 0);
    size_t start = writer->select.sql.size;
    emit_clauses(writer);
    bool barrier = step->kind == TR_STEP_FILTER &&
                   (step->expr->can_fail || tr_expr_reads(step->expr, is_computed, NULL));
    insert_from(writer, start, input_name(writer, 0, writer->select.needs, barrier));
}

static const char *join_input(step_writer *writer, size_t side) {
    const tr_step *step = writer->step;
    tr_slots needs = {0};
    TR_EACH (column, writer->select.needs)
        if (tr_step_within((*column)->origin, step->inputs.items[side]))
            TR_PUSH(writer->select.program->arena, &needs, *column);
    bool barrier = false; /* a filter on one side's key is also applied to the other's */
    for (size_t k = side; k < step->keys.count; k += 2)
        barrier |= tr_expr_reads(step->keys.items[k], is_computed, NULL);
    return input_name(writer, side, needs, barrier);
}

static void emit_join(step_writer *writer) {
    static const char *const kinds[] = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
    const tr_step *step = writer->step;
    emit_columns(writer, 0);
    size_t start = writer->select.sql.size;
    put(writer, step->keys.count ? " ON " : " ON true");
    for (size_t k = 0; k < step->keys.count; k++) {
        if (k) put(writer, k % 2 ? " = " : " AND ");
        tr_emit_expr(&writer->select, step->keys.items[k]);
    }
    const char *left = join_input(writer, 0), *right = join_input(writer, 1);
    insert_from(writer, start,
                tr_arena_printf(writer->select.program->arena, "%s AS l %s %s AS r", left,
                                kinds[step->join], right));
}

static void emit_union(step_writer *writer) {
    for (size_t i = 0; i < writer->step->inputs.count; i++) {
        tr_select branch = tr_new_select(writer->select.program, writer->select.query);
        branch.sql = writer->select.sql;
        writer->select = branch;
        if (i) put(writer, " UNION ALL ");
        emit_columns(writer, i);
        insert_from(writer, writer->select.sql.size,
                    input_name(writer, i, writer->select.needs, false));
    }
}

static void emit_table(step_writer *writer) {
    tr_query *table = writer->step->table;
    table->wanted = true;
    TR_EACH (column, writer->columns) {
        tr_slot *stored = (*column)->stored;
        if (!stored->wanted)
            TR_PUSH(writer->select.program->arena, &table->outputs, variable(writer, stored));
        stored->wanted = true;
    }
    emit_columns(writer, 0);
    tr_buffer_printf(&writer->select.sql, " FROM t%zu", table->number);
}

static tr_site *emit_reader(step_writer *writer, const char *label, tr_site site) {
    site.step = writer->step;
    site.columns = writer->columns;
    if (site.columns.count == 0)
        TR_PUSH(writer->select.program->arena, &site.columns, site.step->counter);
    writer->select.query->in_order |= writer->step->serial;
    tr_site *added = tr_add_site(&writer->select, label, site);
    tr_buffer_printf(&writer->select.sql, "FROM %s()", added->name);
    return added;
}

static void emit_scan(step_writer *writer) {
    const tr_origin *origin = writer->step->origin;
    if (origin->feed) origin->feed->wanted = true;
    if (tr_parquet_emit_scan(&writer->select, writer->step, writer->columns)) return;
    emit_reader(writer, "load", (tr_site){TR_SITE_SCAN, .span = origin->relation->span});
}

/* Whether rows that tie in this order are sure to have the same value. -0.0 ties with 0.0. */
static bool is_decided_by(tr_order order, const tr_expr *value) {
    TR_EACH (key, order)
        if (tr_same_value(key->key, value)) return !tr_is_real(value->type->kind);
    return false;
}

/* Ties are broken only if that can change what the scan is given, or what it passes on. */
static tr_order scan_order(tr_arena *arena, const tr_step *step, tr_exprs passed) {
    tr_order order = {0};
    TR_EACH (key, step->order) TR_PUSH(arena, &order, *key);
    bool ties_differ = !is_decided_by(order, step->expr->args[0]);
    TR_EACH (column, passed) ties_differ |= !is_decided_by(order, *column);
    if (ties_differ)
        TR_EACH (key, step->tie_break) TR_PUSH(arena, &order, *key);
    return order;
}

static void emit_sorted_scan(step_writer *writer) {
    const tr_step *step = writer->step;
    tr_program *program = writer->select.program;
    tr_arena *arena = program->arena;
    tr_exprs passed = {0};
    TR_EACH (column, writer->columns)
        if ((*column)->origin != step) TR_PUSH(arena, &passed, variable(writer, *column));

    tr_query *sorted =
        TR_NEW(arena, tr_query, TR_QUERY_SORTED, ++*program->names, .step = step->inputs.items[0],
               .order = scan_order(arena, step, passed));
    TR_PUSH(arena, &sorted->outputs, step->expr->args[0]);
    TR_EACH (key, step->keys) TR_PUSH(arena, &sorted->outputs, *key);
    if (tr_may_be_long(program, passed)) {
        sorted->stashed = passed.count;
        TR_PUSH(arena, &sorted->outputs, tr_stash_operation(arena, passed, step->expr->span));
    } else {
        TR_EACH (column, passed) TR_PUSH(arena, &sorted->outputs, *column);
    }
    const tr_site model = {TR_SITE_SORTED_SCAN, .span = step->expr->span, .query = sorted};
    tr_emit_sorted_query(program, emit_reader(writer, step->expr->binding->name, model));
    if (sorted->bags.group) writer->select.query->bags = sorted->bags;
}

const char *tr_emit_step(tr_program *program, tr_query *query, tr_buffer *with, const tr_step *step,
                         tr_slots columns) {
    step_writer writer = {tr_new_select(program, query), with, step, columns};
    if (step->kind == TR_STEP_COMPUTE && !defines_a_column(&writer))
        return tr_emit_step(program, query, with, step->inputs.items[0], columns);
    switch (step->kind) {
    case TR_STEP_SCAN: emit_scan(&writer); break;
    case TR_STEP_SORTED_SCAN: emit_sorted_scan(&writer); break;
    case TR_STEP_TABLE: emit_table(&writer); break;
    case TR_STEP_JOIN: emit_join(&writer); break;
    case TR_STEP_UNION: emit_union(&writer); break;
    default: emit_unary(&writer);
    }
    const char *name = tr_arena_printf(program->arena, "s%zu", ++query->step_count);
    tr_buffer_printf(with, "%s%s AS (%s)", with->size ? ",\n     " : "WITH ", name,
                     tr_buffer_string(&writer.select.sql));
    return name;
}
