/* A function's tr_scan as a table function. It reads sorted rows from a second connection, adds a
 * column, and hands the others on with no copy. No group is ever held, however large. */
#include "engine/bridge/port.h"
#include "value/key.h"

typedef struct sorted_stream {
    pthread_mutex_t lock; /* threads take turns here, and go on side by side with their rows */
    tr_cursor cursor;
    void *state;
    uint64_t position;
    bool ended;
    tr_arena key_arena;
    tr_buffer last_key;
} sorted_stream;

static inline bool differ(tr_value a, tr_value b) {
    if (a.kind == b.kind && tr_is_integer(a.kind)) return a.integer != b.integer;
    return tr_value_compare(a, b) != 0;
}

typedef struct key_change {
    sorted_stream *stream;
    tr_text first, last;
    bool *starts;
} key_change;

static tr_status remember_key(void *context, tr_error *err) {
    (void)err;
    const key_change *change = context;
    tr_buffer *kept = &change->stream->last_key;
    change->starts[0] =
        change->stream->position == 0 || !tr_text_equal(tr_buffer_text(kept), change->first);
    kept->size = 0;
    tr_buffer_add(kept, change->last.data, change->last.size);
    return TR_OK;
}

/* Marks the rows whose keys differ from those of the row before. */
static tr_status find_starts(tr_worker *worker, duckdb_data_chunk chunk, size_t rows,
                             bool *starts) {
    tr_arena *arena = &worker->chunk_arena;
    const tr_exprs *keys = &worker->port->site->step->keys;
    tr_buffer first = {.arena = arena}, last = first;
    tr_value *values = tr_new_values(arena, rows);
    for (size_t k = 0; k < keys->count; k++) {
        tr_vector key =
            tr_vector_open(arena, duckdb_data_chunk_get_vector(chunk, 1 + k), keys->items[k]->type);
        tr_vector_read(arena, &key, 0, rows, values, 1);
        for (size_t row = 1; row < rows; row++) starts[row] |= differ(values[row - 1], values[row]);
        tr_value_key(&first, values[0]);
        tr_value_key(&last, values[rows - 1]);
    }
    sorted_stream *stream = worker->port->stream;
    key_change change = {stream, tr_buffer_text(&first), tr_buffer_text(&last), starts};
    return tr_arena_guard(&stream->key_arena, remember_key, &change, &worker->error);
}

typedef struct turn {
    duckdb_data_chunk input, output;
    uint64_t position;
    tr_value *results;
} turn;

static tr_status take_turn(tr_worker *worker, void *context) {
    turn *self = context;
    sorted_stream *stream = worker->port->stream;
    tr_failure failure = {worker->port->site->span, {{0}, {0}}};
    tr_status status =
        stream->ended ? TR_OK : tr_cursor_fetch(&stream->cursor, &self->input, &failure);
    stream->ended = !self->input;
    if (status != TR_OK) worker->error = failure.error;
    if (!self->input) return status;

    tr_arena *arena = &worker->chunk_arena;
    size_t rows = duckdb_data_chunk_get_size(self->input);
    bool *starts = TR_NEW_ARRAY(arena, bool, rows);
    TR_TRY(find_starts(worker, self->input, rows, starts));
    tr_vector argument = tr_vector_open(arena, duckdb_data_chunk_get_vector(self->input, 0),
                                        worker->port->site->query->outputs.items[0]->type);
    tr_value *firsts = tr_new_values(arena, rows), *results = tr_new_values(arena, rows);
    tr_vector_read(arena, &argument, 0, rows, firsts, 1);
    self->position = stream->position;
    stream->position += rows;
    TR_TRY(worker->call.binding->function->scan->step(&worker->call, stream->state, firsts, starts,
                                                      rows, results));
    self->results = results;
    return TR_OK;
}

/* It uses no arena, since the results are still in the worker's. */
static void hand_on(const tr_site *site, const turn *self) {
    size_t rows = duckdb_data_chunk_get_size(self->input), passed = 1 + site->step->keys.count;
    for (size_t i = 0; i < site->columns.count; i++) {
        const tr_slot *column = site->columns.items[i];
        duckdb_vector handle = duckdb_data_chunk_get_vector(self->output, i);
        if (column->origin != site->step) {
            duckdb_vector_reference_vector(handle,
                                           duckdb_data_chunk_get_vector(self->input, passed++));
            continue;
        }
        tr_vector vector = {column->variable.type, handle, .data = duckdb_vector_get_data(handle)};
        int64_t *numbers = vector.data;
        for (size_t row = 0; row < rows; row++) {
            if (column->field == TR_POSITION) numbers[row] = (int64_t)(self->position + row);
            else if (tr_is_null(self->results[row])) tr_vector_set_null(&vector, row);
            else numbers[row] = self->results[row].integer;
        }
    }
    duckdb_data_chunk_set_size(self->output, rows);
}

static void scan(duckdb_function_info info, duckdb_data_chunk output) {
    tr_worker *worker = duckdb_function_get_local_init_data(info);
    sorted_stream *stream = worker->port->stream;
    turn self = {.output = output};
    pthread_mutex_lock(&stream->lock);
    bool done = tr_worker_run(worker, take_turn, &self);
    stream->ended |= !done;
    pthread_mutex_unlock(&stream->lock);
    if (!done) duckdb_function_set_error(info, TR_RECORDED_FAILURE);
    else if (self.input) hand_on(worker->port->site, &self);
    duckdb_destroy_data_chunk(&self.input);
}

static void close_stream(tr_port *port) {
    sorted_stream *stream = port->stream;
    tr_cursor_close(&stream->cursor);
    tr_arena_release(&stream->key_arena);
}

tr_status tr_register_sorted_scan(tr_port *port, tr_arena *arena, tr_failure *failure) {
    const tr_scan *function = port->site->step->expr->binding->function->scan;
    sorted_stream *stream = TR_NEW(arena, sorted_stream, PTHREAD_MUTEX_INITIALIZER,
                                   .state = tr_arena_alloc_zeroed(arena, 1, function->state_size));
    stream->last_key.arena = &stream->key_arena;
    port->stream = stream;
    port->close_stream = close_stream;
    TR_TRY(tr_register_table_function(port, 0, scan, &failure->error));
    /* Started now, the sort has every thread; started from the scan, it would have one. */
    return tr_cursor_open(&stream->cursor, port->database, port->site->query->sql, failure);
}
