/* LOAD as a table function. Each task takes the next split and reads it to its end. */
#include "engine/bridge/port.h"

static tr_status read_rows(tr_worker *worker, const tr_column *columns, size_t capacity,
                           size_t *rows) {
    tr_port *port = worker->port;
    tr_input *input = port->site->step->origin->input;
    tr_error *err = &worker->error;
    if (!worker->reader)
        TR_TRY(tr_reader_open(input, port->requests, port->request_count, &worker->reader, err));
    for (*rows = 0; *rows == 0; worker->within_split = *rows > 0) {
        if (!worker->within_split) {
            size_t split = atomic_fetch_add_explicit(&port->next_split, 1, memory_order_relaxed);
            if (split >= tr_input_split_count(input)) break;
            TR_TRY(tr_reader_start(worker->reader, split, err));
            worker->position = (uint64_t)split << TR_ROW_BITS;
        }
        TR_TRY(tr_reader_read(worker->reader, columns, capacity, rows, err));
    }
    return TR_OK;
}

/* One tuple for each row of the columns. */
static void deliver_gathered(tr_arena *arena, const tr_column *columns, size_t width,
                             tr_vector *vector, size_t rows) {
    tr_value *fields = tr_new_values(arena, width), tuple = tr_tuple(fields, width);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < width; i++) fields[i] = tr_column_get(&columns[i], row);
        tr_vector_write(arena, vector, row, 1, &tuple, 1);
    }
}

/* Gathered fields need room of their own, so the more there are, the fewer rows are read. */
static size_t batch_rows(const tr_port *port) {
    enum { MOST_GATHERED_VALUES = 1 << 17 };
    size_t most = duckdb_vector_size();
    TR_EACH (slot, port->site->columns)
        if ((*slot)->gathered.count && most * port->request_count > MOST_GATHERED_VALUES)
            return MOST_GATHERED_VALUES / port->request_count + 1;
    return most;
}

static tr_status read_chunk(tr_worker *worker, void *output) {
    const tr_slots *slots = &worker->port->site->columns;
    tr_arena *arena = &worker->chunk_arena;
    size_t capacity = batch_rows(worker->port), rows;
    tr_vector *vectors = TR_NEW_ARRAY(arena, tr_vector, slots->count);
    tr_column *columns = TR_NEW_ARRAY(arena, tr_column, worker->port->request_count),
              *next = columns;
    for (size_t i = 0; i < slots->count; i++) {
        const tr_slot *slot = slots->items[i];
        vectors[i] =
            tr_vector_open(arena, duckdb_data_chunk_get_vector(output, i), slot->variable.type);
        if (slot->field != TR_POSITION && slot->field != TR_GATHERED)
            *next++ = tr_vector_stage(arena, &vectors[i], capacity);
        TR_EACH (field, slot->gathered)
            *next++ = tr_new_column(arena, (*field)->variable.type, NULL, capacity);
    }
    TR_TRY(read_rows(worker, columns, capacity, &rows));
    for (size_t i = 0; i < slots->count; i++) {
        const tr_slot *slot = slots->items[i];
        if (slot->field == TR_POSITION) tr_number_rows(worker, vectors[i].data, rows);
        else if (slot->field != TR_GATHERED) tr_vector_deliver(arena, columns++, &vectors[i], rows);
        else deliver_gathered(arena, columns, slot->gathered.count, &vectors[i], rows);
        columns += slot->gathered.count;
    }
    duckdb_data_chunk_set_size(output, rows);
    if (rows > 0) return TR_OK;
    tr_reader_close(worker->reader); /* later operators may need its memory */
    worker->reader = NULL;
    return TR_OK;
}

static void scan(duckdb_function_info info, duckdb_data_chunk output) {
    if (!tr_worker_run(duckdb_function_get_local_init_data(info), read_chunk, output))
        duckdb_function_set_error(info, TR_RECORDED_FAILURE);
}

static tr_request request_for(const tr_slot *column) {
    return (tr_request){column->field, column->variable.type};
}

tr_status tr_register_scan(tr_port *port, tr_arena *arena, tr_error *err) {
    TR_LIST(tr_request) requests = {0};
    TR_EACH (column, port->site->columns) {
        if ((*column)->field != TR_POSITION && (*column)->field != TR_GATHERED)
            TR_PUSH(arena, &requests, request_for(*column));
        TR_EACH (field, (*column)->gathered) TR_PUSH(arena, &requests, request_for(*field));
    }
    port->requests = requests.items;
    port->request_count = requests.count;
    return tr_register_table_function(port, tr_input_estimate_rows(port->site->step->origin->input),
                                      scan, err);
}
