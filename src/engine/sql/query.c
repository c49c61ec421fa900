#include "engine/sql/emitter.h"
#include "kernels/sort/sorter.h"

#include <ctype.h>

tr_select tr_new_select(tr_program *program, tr_query *query) {
    return (tr_select){program, query, {.arena = program->arena}, .mark = ++program->select_count};
}

void tr_need(tr_select *select, tr_slot *column) {
    if (column->mark != select->mark) TR_PUSH(select->program->arena, &select->needs, column);
    column->mark = select->mark;
}

tr_site *tr_add_site(tr_select *select, const char *label, tr_site model) {
    tr_arena *arena = select->program->arena;
    const char *dot = strrchr(label, '.');
    char *name = tr_arena_printf(arena, "%s_%zu", dot ? dot + 1 : label, ++*select->program->names);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)tolower((unsigned char)*at) : '_';
    model.name = name;
    tr_site *site = tr_arena_copy(arena, &model, sizeof model);
    TR_PUSH(arena, &select->query->sites, site);
    return site;
}

void tr_emit_order(tr_select *select, tr_order order) {
    TR_EACH (key, order) {
        tr_buffer_puts(&select->sql, key == order.items ? " ORDER BY " : ", ");
        tr_emit_expr(select, key->key);
        tr_buffer_printf(&select->sql, " %s", tr_direction_sql(key));
    }
}

/* A volatile function writes the rows on the threads that make them; the sum keeps it alive. */
static void emit_write(tr_select *select, tr_query *query) {
    tr_site site = {TR_SITE_WRITE, .span = query->span, .query = query};
    TR_EACH (output, query->outputs)
        TR_PUSH(select->program->arena, &site.args, tr_unboxed(*output));
    if (query->position) TR_PUSH(select->program->arena, &site.args, query->position);
    tr_buffer_puts(&select->sql, "sum(");
    if (query->condition) {
        tr_buffer_puts(&select->sql, "CASE WHEN ");
        tr_emit_condition(select, query->condition);
        tr_buffer_puts(&select->sql, " THEN ");
    }
    tr_buffer_printf(&select->sql, "%s(", tr_add_site(select, "store", site)->name);
    tr_emit_list(select, site.args.items, site.args.count);
    tr_buffer_puts(&select->sql, query->condition ? ") END)" : "))");
}

static void emit_writes(tr_select *select) {
    for (tr_query *store = select->query; store; store = store->companion) {
        emit_write(select, store);
        if (store->companion) tr_buffer_puts(&select->sql, ",\n       ");
    }
}

/* Completes the query around a select list. */
static void finish_query(tr_select *select, tr_order keys) {
    tr_program *program = select->program;
    tr_query *query = select->query;
    tr_select order = *select;
    order.sql = (tr_buffer){.arena = program->arena};
    tr_emit_order(&order, keys);

    tr_buffer with = {.arena = program->arena}, sql = with;
    const char *last = tr_emit_step(program, query, &with, query->step, order.needs);
    if (query->kind == TR_QUERY_TABLE)
        tr_buffer_printf(&sql, "CREATE TABLE t%zu AS\n", query->number);
    tr_buffer_printf(&sql, "%s\nSELECT %s FROM %s%s%s", tr_buffer_string(&with),
                     tr_buffer_string(&select->sql), last, tr_buffer_string(&order.sql),
                     query->kind == TR_QUERY_SCALAR ? " LIMIT 2" : "");
    query->sql = tr_buffer_string(&sql);
}

static void emit_query(tr_program *program, tr_query *query) {
    tr_select select = tr_new_select(program, query);
    TR_EACH (output, query->outputs) *output = tr_unboxed(*output);
    if (tr_writes_in_place(query)) emit_writes(&select);
    else if (query->outputs.count)
        tr_emit_list(&select, query->outputs.items, query->outputs.count);
    else tr_buffer_puts(&select.sql, "true AS present");
    finish_query(&select, query->order);
}

/* The query's sort keys and other outputs, if the sorter in C can take them; otherwise none. */
static tr_exprs packed_fields(tr_arena *arena, tr_query *query) {
    tr_exprs fields = {0};
    TR_EACH (key, query->order) {
        if (tr_is_real(key->key->type->kind)) return (tr_exprs){0}; /* -0.0 ties with 0.0 */
        TR_PUSH(arena, &fields, key->key);
    }
    TR_EACH (output, query->outputs) {
        *output = tr_unboxed(*output);
        if (tr_find_value(fields, *output) == fields.count) TR_PUSH(arena, &fields, *output);
    }
    size_t bits = 0;
    TR_EACH (field, fields) {
        if (!tr_is_fixed_width((*field)->type->kind)) return (tr_exprs){0};
        bits += 1 + 8 * tr_fixed_width((*field)->type->kind);
    }
    return bits <= (size_t)64 * TR_MOST_SORTER_WORDS ? fields : (tr_exprs){0};
}

void tr_emit_sorted_query(tr_program *program, tr_site *site) {
    site->args = packed_fields(program->arena, site->query);
    site->query->packed = site->args.count > 0;
    if (!site->query->packed) {
        emit_query(program, site->query);
        return;
    }
    tr_select select = tr_new_select(program, site->query);
    tr_buffer_printf(&select.sql, "sum(%s(", site->name);
    tr_emit_list(&select, site->args.items, site->args.count);
    tr_buffer_puts(&select.sql, "))");
    finish_query(&select, (tr_order){0});
}

void tr_program_emit(tr_program *program) {
    /* Last to first, so that a table knows by its turn which of its columns are read. */
    for (size_t i = program->queries.count; i-- > 0;)
        if (program->queries.items[i]->wanted) emit_query(program, program->queries.items[i]);
}

static void print_query(tr_buffer *out, const tr_query *query) {
    static const char *const purposes[] = {
        [TR_QUERY_TABLE] = "keep",        [TR_QUERY_SCALAR] = "the only row of",
        [TR_QUERY_FEED] = "stream",       [TR_QUERY_STORE] = "store",
        [TR_QUERY_FETCH] = "the rows of",
    };
    TR_EACH (site, query->sites) {
        if ((*site)->kind != TR_SITE_SORTED_SCAN) continue;
        print_query(out, (*site)->query);
        tr_buffer_printf(out, "-- %s() %s these rows\n\n", (*site)->name,
                         (*site)->query->packed ? "sorts" : "reads");
    }
    if (query->relation)
        tr_buffer_printf(out, "-- %s %s#%zu\n", purposes[query->kind],
                         query->relation->alias ? query->relation->alias : "",
                         query->relation->number);
    tr_buffer_printf(out, "%s;\n", query->sql);
}

void tr_program_print(tr_buffer *out, const tr_program *program) {
    TR_EACH (query, program->queries) {
        if (!(*query)->wanted) continue;
        tr_buffer_put(out, '\n');
        print_query(out, *query);
    }
}
