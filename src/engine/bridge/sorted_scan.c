/* A function's tr_scan as a table function. It reads sorted rows from a second connection, adds a
 * column, and hands the others on with no copy. No group is ever held, however large. */
#include "base/memory.h"
#include "engine/bridge/port.h"
#include "engine/operations/stash.h"
#include "value/key.h"

enum { REDEEMED_BYTES = 1 << 20 };

typedef struct stream {
    pthread_mutex_t lock; /* threads take turns here, and go on side by side with their rows */
    tr_result_cursor cursor;
    void *state;
    uint64_t position;
    bool ended;
    tr_arena key_arena;
    tr_buffer last_key;
} stream;

/* A worker's chunk of the sorted rows. Stashed ones are given out a few at a time. */
typedef struct share {
    duckdb_data_chunk chunk;
    size_t count, given;
    tr_value results[];
} share;

static void close_stream(tr_port *port) {
    stream *all = port->stream;
    for (tr_worker *worker = port->workers; worker; worker = worker->next) {
        if (worker->share) duckdb_destroy_data_chunk(&((share *)worker->share)->chunk);
        tr_free(worker->share);
    }
    tr_result_cursor_close(&all->cursor);
    tr_arena_release(&all->key_arena);
}

static const tr_value *read_output(tr_worker *worker, size_t output, size_t first, size_t count) {
    tr_arena *arena = &worker->chunk_arena;
    tr_vector vector =
        tr_vector_open(arena, duckdb_data_chunk_get_vector(((share *)worker->share)->chunk, output),
                       worker->port->site->query->outputs.items[output]->type);
    tr_value *values = tr_new_values(arena, count);
    tr_vector_read(arena, &vector, first, count, values, 1);
    return values;
}

static inline bool differ(tr_value a, tr_value b) {
    if (a.kind == b.kind && tr_is_integer(a.kind)) return a.integer != b.integer;
    return tr_value_compare(a, b) != 0;
}

typedef struct key_change {
    stream *all;
    tr_text first, last;
    bool *starts;
} key_change;

static tr_status remember_key(void *context, tr_error *err) {
    (void)err;
    const key_change *change = context;
    tr_buffer *kept = &change->all->last_key;
    change->starts[0] =
        change->all->position == 0 || !tr_text_equal(tr_buffer_text(kept), change->first);
    kept->size = 0;
    tr_buffer_add(kept, change->last.data, change->last.size);
    return TR_OK;
}

/* Marks the rows whose keys differ from those of the row before. */
static tr_status find_starts(tr_worker *worker, size_t rows, bool *starts) {
    tr_buffer first = {.arena = &worker->chunk_arena}, last = first;
    for (size_t k = 0; k < worker->port->site->step->keys.count; k++) {
        const tr_value *values = read_output(worker, 1 + k, 0, rows);
        for (size_t row = 1; row < rows; row++) starts[row] |= differ(values[row - 1], values[row]);
        tr_value_key(&first, values[0]);
        tr_value_key(&last, values[rows - 1]);
    }
    stream *all = worker->port->stream;
    key_change change = {all, tr_buffer_text(&first), tr_buffer_text(&last), starts};
    return tr_arena_guard(&all->key_arena, remember_key, &change, &worker->error);
}

static tr_status take_turn(tr_worker *worker, void *unused) {
    (void)unused;
    stream *all = worker->port->stream;
    if (!worker->share)
        worker->share = tr_alloc_zeroed(1, sizeof(share) + duckdb_vector_size() * sizeof(tr_value));
    share *own = worker->share;
    if (!own) return tr_no_memory(&worker->error);
    duckdb_destroy_data_chunk(&own->chunk);
    own->count = own->given = 0;
    tr_failure failure = {.span = worker->port->site->span};
    tr_status status =
        all->ended ? TR_OK : tr_result_cursor_fetch(&all->cursor, &own->chunk, &failure);
    all->ended = !own->chunk;
    if (status != TR_OK) worker->error = failure.error;
    if (!own->chunk) return status;

    own->count = duckdb_data_chunk_get_size(own->chunk);
    bool *starts = TR_NEW_ARRAY(&worker->chunk_arena, bool, own->count);
    TR_TRY(find_starts(worker, own->count, starts));
    worker->position = all->position;
    all->position += own->count;
    return worker->call.binding->function->scan->step(&worker->call, all->state,
                                                      read_output(worker, 0, 0, own->count), starts,
                                                      own->count, own->results);
}

/* Gives the next rows' stashed values, one row after another, and lowers `count` to how many. */
static tr_status redeem_rows(tr_worker *worker, size_t width, size_t *count, tr_value **out) {
    const share *own = worker->share;
    const tr_value *tickets =
        read_output(worker, 1 + worker->port->site->step->keys.count, own->given, *count);
    size_t rows = 0;
    for (size_t bytes = 0; rows < *count && bytes < REDEEMED_BYTES; rows++)
        bytes += tr_stashed_size(tr_value_text(tickets[rows]));
    *count = rows;
    *out = tr_new_values(&worker->chunk_arena, rows * width);
    for (size_t row = 0; row < rows; row++)
        TR_TRY(tr_redeem(&worker->call, tr_value_text(tickets[row]), *out + row * width, width));
    return TR_OK;
}

static tr_status give_chunk(tr_worker *worker, void *output) {
    const tr_site *site = worker->port->site;
    tr_arena *arena = &worker->chunk_arena;
    share *own = worker->share;
    size_t count = own->count - own->given, stashed = site->query->stashed;
    size_t passed = 1 + site->step->keys.count;
    tr_value *redeemed = NULL;
    if (count && stashed) TR_TRY(redeem_rows(worker, stashed, &count, &redeemed));
    for (size_t i = 0; count && i < site->columns.count; i++) {
        const tr_slot *slot = site->columns.items[i];
        duckdb_vector handle = duckdb_data_chunk_get_vector(output, i);
        if (slot->origin != site->step && !stashed) {
            duckdb_vector_reference_vector(handle,
                                           duckdb_data_chunk_get_vector(own->chunk, passed++));
            continue;
        }
        tr_vector vector = tr_vector_open(arena, handle, slot->variable.type);
        if (slot->origin != site->step)
            tr_vector_write(arena, &vector, 0, count, redeemed++, stashed);
        else if (slot->field == TR_POSITION) tr_number_rows(worker, vector.data, count);
        else tr_vector_write(arena, &vector, 0, count, own->results + own->given, 1);
    }
    own->given += count;
    duckdb_data_chunk_set_size(output, count);
    return TR_OK;
}

static void give_rows(duckdb_function_info info, duckdb_data_chunk output) {
    tr_worker *worker = duckdb_function_get_local_init_data(info);
    stream *all = worker->port->stream;
    const share *own = worker->share;
    bool ready = true;
    if (!own || own->given == own->count) {
        pthread_mutex_lock(&all->lock);
        ready = tr_worker_run(worker, take_turn, NULL);
        all->ended |= !ready;
        pthread_mutex_unlock(&all->lock);
    }
    if (!ready || !tr_worker_run(worker, give_chunk, output))
        duckdb_function_set_error(info, TR_RECORDED_FAILURE);
}

tr_status tr_register_sorted_scan(tr_port *port, tr_arena *arena, tr_failure *failure) {
    const tr_scan *function = port->site->step->expr->binding->function->scan;
    stream *all = port->stream =
        TR_NEW(arena, stream, PTHREAD_MUTEX_INITIALIZER,
               .state = tr_arena_alloc_zeroed(arena, 1, function->state_size));
    all->last_key.arena = &all->key_arena;
    port->close_stream = close_stream;
    TR_TRY(tr_register_table_function(port, 0, give_rows, &failure->error));
    /* Started now, the sort has every thread; started from the scan, it would have one. */
    return tr_result_cursor_open(&all->cursor, port->database, port->site->query->sql, failure);
}
