/* STORE as a scalar function, so that every thread formats and writes the rows that it made.
 *
 * With positions, each split goes to a part of its own, which keeps the file's order with no sort.
 * DuckDB does keep a split on one thread and in order, but does not promise to: so it is checked.
 */
#include "engine/bridge/port.h"

static tr_status take_for_writer(void *writer, tr_arena *scratch, const tr_column *columns,
                                 size_t count, size_t rows, tr_error *err) {
    (void)scratch, (void)count;
    return tr_writer_write(writer, columns, rows, err);
}

tr_row_taker tr_writing_taker(tr_writer *writer) { return (tr_row_taker){take_for_writer, writer}; }

static tr_status close_part(tr_worker *worker, tr_error *err) {
    tr_status status = worker->writer ? tr_writer_finish(worker->writer, err) : TR_OK;
    tr_writer_close(worker->writer);
    worker->writer = NULL;
    return status;
}

static tr_status out_of_order(tr_error *err) {
    return tr_fail(err, TR_UNSUPPORTED, "internal error: DuckDB changed the order of the rows");
}

static tr_status move_to_split(tr_worker *worker, uint64_t position) {
    size_t split = position >> TR_ROW_BITS;
    if (worker->writer && split == worker->position >> TR_ROW_BITS) return TR_OK;
    TR_TRY(close_part(worker, &worker->error));
    if (atomic_exchange(&worker->port->started[split], true)) return out_of_order(&worker->error);
    worker->position = position;
    return tr_writer_open(worker->port->site->query->output, split, &worker->writer,
                          &worker->error);
}

static tr_status write_chunk(tr_worker *worker, void *input) {
    const tr_query *query = worker->port->site->query;
    size_t rows = duckdb_data_chunk_get_size(input), width = query->outputs.count;
    const tr_vector *vectors = tr_port_arguments(worker, input);
    if (rows == 0) return TR_OK;
    if (query->position) {
        const uint64_t *positions = vectors[width].data;
        TR_TRY(move_to_split(worker, positions[0]));
        bool ordered = positions[0] >= worker->position &&
                       positions[rows - 1] >> TR_ROW_BITS == positions[0] >> TR_ROW_BITS;
        for (size_t row = 1; row < rows; row++) ordered &= positions[row] >= positions[row - 1];
        if (!ordered) return out_of_order(&worker->error);
        worker->position = positions[rows - 1];
    } else if (!worker->writer) {
        TR_TRY(
            tr_writer_open(worker->port->site->query->output, 0, &worker->writer, &worker->error));
    }
    return tr_vector_take_rows(&worker->row_arena, vectors, width, query->target->schema, rows,
                               tr_writing_taker(worker->writer), &worker->error);
}

static void write_rows(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    tr_port_sink(info, input, output, write_chunk);
}

tr_status tr_register_write(tr_port *port, tr_arena *arena, tr_error *err) {
    port->started = TR_NEW_ARRAY(arena, atomic_bool, port->site->query->split_count);
    return tr_register_sink(port, arena, write_rows, err);
}

tr_status tr_finish_write(tr_port *port, tr_error *err) {
    for (tr_worker *worker = port->workers; worker; worker = worker->next)
        TR_TRY(close_part(worker, err));
    for (size_t split = 0; split < port->site->query->split_count; split++) {
        if (port->started[split]) continue;
        tr_worker idle = {0};
        TR_TRY(tr_writer_open(port->site->query->output, split, &idle.writer, err));
        TR_TRY(close_part(&idle, err));
    }
    return TR_OK;
}
