#include "engine/execute.h"

#include "engine/parquet/parquet.h"

static tr_status open_ports(tr_executor *executor, const tr_query *query);

static tr_status open_port(tr_executor *executor, const tr_site *site) {
    tr_arena *arena = executor->arena;
    tr_error *err = &executor->failure.error;
    if (site->kind == TR_SITE_SORTED_SCAN) TR_TRY(open_ports(executor, site->query));
    tr_port *port = TR_NEW(arena, tr_port, site, executor->database, .spill = &executor->spill);
    TR_PUSH(arena, &executor->ports, port);
    switch (site->kind) {
    case TR_SITE_CALL: return tr_register_call(port, arena, err);
    case TR_SITE_AGGREGATE: return tr_register_aggregate(port, arena, err);
    case TR_SITE_SCAN: return tr_register_scan(port, arena, err);
    case TR_SITE_WRITE: return tr_register_write(port, arena, err);
    case TR_SITE_SORTED_SCAN: break;
    }
    return site->query->packed ? tr_register_packed_scan(port, arena, &executor->failure)
                               : tr_register_sorted_scan(port, arena, &executor->failure);
}

static tr_status open_ports(tr_executor *executor, const tr_query *query) {
    TR_EACH (site, query->sites) TR_TRY(open_port(executor, *site));
    return TR_OK;
}

/* Work that is not shared runs again for each output, and must not count its rows again. */
static void note_warning(tr_executor *executor, tr_warning added) {
    TR_EACH (known, executor->warnings) {
        if (known->span.source != added.span.source || known->span.start != added.span.start ||
            known->span.end != added.span.end)
            continue;
        if (added.count > known->count) *known = added;
        return;
    }
    TR_PUSH(executor->arena, &executor->warnings, added);
}

/* Under a LIMIT a sorted scan's query may still be at work, and has to stop first. */
static tr_status finish_ports(tr_executor *executor) {
    tr_result_cursor_close(&executor->cursor);
    for (size_t i = executor->ports.count; i-- > 0;) tr_port_close_stream(executor->ports.items[i]);
    TR_EACH (port, executor->ports) TR_TRY(tr_port_finish(*port, &executor->failure));
    return TR_OK;
}

static void close_ports(tr_executor *executor, bool keep_warnings) {
    /* Last first: a sorted scan's query still uses the ports that were opened before it. */
    while (executor->ports.count) {
        tr_port *port = executor->ports.items[--executor->ports.count];
        tr_error warning;
        uint64_t count = tr_port_close(port, &warning);
        if (count && keep_warnings)
            note_warning(executor,
                         (tr_warning){port->site->span, count,
                                      tr_arena_printf(executor->arena, "%s", warning.message)});
    }
}

static void end_query(tr_executor *executor, bool keep_warnings) {
    duckdb_destroy_data_chunk(&executor->chunk);
    tr_result_cursor_close(&executor->cursor);
    tr_writer_close(executor->writer);
    executor->writer = NULL;
    tr_arena_release(&executor->chunk_arena);
    tr_arena_release(&executor->row_arena);
    close_ports(executor, keep_warnings);
    tr_spill_close(&executor->spill);
}

void tr_executor_release(tr_executor *executor) { end_query(executor, false); }

typedef struct delivery {
    tr_executor *executor;
    const tr_query *query;
    const tr_type *schema;
    tr_row_taker taker;
} delivery;

static tr_status deliver_chunk(void *context, tr_error *err) {
    const delivery *self = context;
    tr_executor *executor = self->executor;
    const tr_vector *vectors =
        tr_open_chunk(&executor->chunk_arena, executor->chunk, self->query->outputs);
    return tr_vector_take_rows(&executor->row_arena, vectors, self->query->outputs.count,
                               self->schema, duckdb_data_chunk_get_size(executor->chunk),
                               self->taker, err);
}

static tr_status guard_rows(void *context, tr_error *err) {
    return tr_arena_guard(&((delivery *)context)->executor->row_arena, deliver_chunk, context, err);
}

static tr_status fetch_all(tr_executor *executor, const tr_query *query, const tr_type *schema,
                           tr_row_taker taker) {
    delivery each = {executor, query, schema, taker};
    TR_TRY(tr_result_cursor_open(&executor->cursor, executor->database, query->sql,
                                 &executor->failure));
    for (;;) {
        TR_TRY(tr_result_cursor_fetch(&executor->cursor, &executor->chunk, &executor->failure));
        if (!executor->chunk) return TR_OK;
        tr_arena_reset(&executor->chunk_arena);
        TR_TRY(tr_arena_guard(&executor->chunk_arena, guard_rows, &each, &executor->failure.error));
        duckdb_destroy_data_chunk(&executor->chunk);
    }
}

static tr_status write_rows(tr_executor *executor, const tr_query *query) {
    tr_error *err = &executor->failure.error;
    if (tr_writes_in_place(query)) {
        TR_TRY(tr_database_execute(executor->database, query->sql, &executor->failure));
        TR_EACH (port, executor->ports)
            if ((*port)->site->kind == TR_SITE_WRITE) TR_TRY(tr_finish_write(*port, err));
        return TR_OK;
    }
    TR_TRY(tr_writer_open(query->output, 0, &executor->writer, err));
    TR_TRY(fetch_all(executor, query, query->target->schema, tr_writing_taker(executor->writer)));
    return tr_writer_finish(executor->writer, err);
}

typedef struct scalar_taker {
    tr_arena *arena;
    tr_query *query;
} scalar_taker;

static tr_status take_scalar(void *context, tr_arena *scratch, const tr_column *columns,
                             size_t count, size_t rows, tr_error *err) {
    (void)scratch, (void)err;
    const scalar_taker *self = context;
    self->query->row_count += rows;
    self->query->values = tr_new_values(self->arena, count);
    for (size_t i = 0; i < count; i++)
        self->query->values[i] = tr_value_copy(self->arena, tr_column_get(&columns[i], 0));
    return TR_OK;
}

static tr_status run_query(tr_executor *executor, tr_query *query, tr_row_taker taker) {
    TR_TRY(open_ports(executor, query));
    if (query->copied) return tr_parquet_store(executor, query, query->output);
    if (query->target) return write_rows(executor, query);
    if (query->kind == TR_QUERY_FETCH)
        return fetch_all(executor, query, query->relation->type, taker);
    if (query->kind == TR_QUERY_TABLE)
        return tr_database_execute(executor->database, query->sql, &executor->failure);
    const tr_type *schema =
        tr_expr_tuple(executor->arena, query->outputs.items, query->outputs.count)->type;
    return fetch_all(executor, query, schema,
                     (tr_row_taker){take_scalar, &(scalar_taker){executor->arena, query}});
}

static bool relies_on_order(const tr_query *query) {
    TR_EACH (site, query->sites)
        if ((*site)->kind == TR_SITE_SORTED_SCAN && relies_on_order((*site)->query)) return true;
    return query->in_order;
}

tr_status tr_execute(tr_executor *executor, tr_query *query, tr_row_taker taker) {
    executor->failure.span = query->span;
    executor->bags = query->bags;
    TR_TRY(tr_database_prepare(executor->database, &executor->failure.error));
    TR_TRY(tr_database_keep_order(executor->database, query->long_rows || relies_on_order(query),
                                  &executor->failure));
    TR_TRY(tr_spill_open(&executor->spill, executor->database->scratch.folder,
                         tr_database_own_memory(executor->database) / 2, &executor->failure.error));
    tr_status status = run_query(executor, query, taker);
    if (status == TR_OK) status = finish_ports(executor);
    end_query(executor, true);
    return status;
}
