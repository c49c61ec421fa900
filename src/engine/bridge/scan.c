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
            size_t split = port->next_split++;
            if (split >= tr_input_split_count(input)) break;
            TR_TRY(tr_reader_start(worker->reader, split, err));
            worker->position = (uint64_t)split << TR_ROW_BITS;
        }
        TR_TRY(tr_reader_read(worker->reader, columns, capacity, rows, err));
    }
    return TR_OK;
}

static tr_status read_chunk(tr_worker *worker, void *output) {
    const tr_slots *slots = &worker->port->site->columns;
    tr_arena *arena = &worker->chunk_arena;
    size_t capacity = duckdb_vector_size(), count = 0, rows;
    tr_vector *vectors = TR_NEW_ARRAY(arena, tr_vector, slots->count);
    tr_column *columns = TR_NEW_ARRAY(arena, tr_column, slots->count);
    uint64_t *positions = NULL;
    for (size_t i = 0; i < slots->count; i++) {
        vectors[count] = tr_vector_open(arena, duckdb_data_chunk_get_vector(output, i),
                                        slots->items[i]->variable.type);
        if (slots->items[i]->field == TR_POSITION) positions = vectors[count].data;
        else columns[count] = tr_vector_stage(arena, &vectors[count], capacity), count++;
    }
    TR_TRY(read_rows(worker, columns, capacity, &rows));
    for (size_t i = 0; i < count; i++) tr_vector_deliver(arena, &columns[i], &vectors[i], rows);
    if (positions) tr_number_rows(worker, positions, rows);
    duckdb_data_chunk_set_size(output, rows);
    return TR_OK;
}

static void scan(duckdb_function_info info, duckdb_data_chunk output) {
    if (!tr_worker_run(duckdb_function_get_local_init_data(info), read_chunk, output))
        duckdb_function_set_error(info, TR_RECORDED_FAILURE);
}

tr_status tr_register_scan(tr_port *port, tr_arena *arena, tr_error *err) {
    TR_LIST(tr_request) requests = {0};
    TR_EACH (column, port->site->columns)
        if ((*column)->field != TR_POSITION)
            TR_PUSH(arena, &requests, (tr_request){(*column)->field, (*column)->variable.type});
    port->requests = requests.items;
    port->request_count = requests.count;
    return tr_register_table_function(port, tr_input_estimate_rows(port->site->step->origin->input),
                                      scan, err);
}
