/* A sorted scan of rows that hold only numbers, which are sorted here, several times faster than
 * DuckDB can. A scalar function takes the rows in, and a table function of the same name gives them
 * out. Its threads each sort a range of them, and take turns only to run the tr_scan over it. */
#include "base/memory.h"
#include "engine/bridge/packing.h"
#include "engine/bridge/port.h"
#include "kernels/sort/sorter.h"

enum { LARGEST_RUN = 8 << 20, SMALLEST_RUN = 64 << 10, RANGES_PER_RUN = 8 };

/* The result of a step that gave null. */
#define NO_RESULT INT64_MIN

typedef struct stream {
    tr_packing packing;
    size_t key_bits;
    tr_sorter sorter;
    atomic_size_t next_range;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t turn_passed;
    size_t turn;
    bool failed;
    void *state;
    uint64_t position;
    uint64_t last_row[TR_MOST_SORTER_WORDS];
} stream;

/* A worker's: the rows that it took in, or else the range that it is giving out. */
typedef struct share {
    tr_sorter taken;
    tr_row_buffer range; /* its scratch space holds each row's result */
    size_t given;
} share;

static void close_stream(tr_port *port) {
    for (tr_worker *worker = port->workers; worker; worker = worker->next) {
        share *own = worker->share;
        if (!own) continue;
        tr_sorter_release(&own->taken);
        tr_row_buffer_release(&own->range);
        tr_free(own);
    }
    tr_sorter_release(&((stream *)port->stream)->sorter);
}

static share *share_of(tr_worker *worker) {
    if (worker->share) return worker->share;
    const tr_sorter *all = &((stream *)worker->port->stream)->sorter;
    share *own = worker->share = tr_alloc(1, sizeof *own);
    if (!own) tr_arena_exhausted(&worker->chunk_arena);
    *own = (share){.taken = {all->width, .run_rows = all->run_rows, .spill = all->spill}};
    return own;
}

static tr_status take_chunk(tr_worker *worker, void *input) {
    const tr_packing *packing = &((stream *)worker->port->stream)->packing;
    size_t count = duckdb_data_chunk_get_size(input);
    const tr_vector *vectors = tr_port_arguments(worker, input);
    uint64_t *rows = TR_NEW_ARRAY(&worker->chunk_arena, uint64_t, count * packing->width);
    for (size_t i = 0; i < worker->port->site->args.count; i++)
        tr_pack(packing->fields[i], &vectors[i], rows, count, packing->width);
    return tr_sorter_add(&share_of(worker)->taken, rows, count, &worker->error);
}

static void take_rows(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    tr_port_sink(info, input, output, take_chunk);
}

static tr_packed_field field_of_output(const tr_port *port, size_t output) {
    const tr_expr *value = port->site->query->outputs.items[output];
    return ((stream *)port->stream)->packing.fields[tr_find_value(port->site->args, value)];
}

static tr_status step_over(tr_worker *worker, const uint64_t *rows, size_t count,
                           int64_t *results) {
    stream *all = worker->port->stream;
    tr_arena *arena = &worker->row_arena;
    size_t width = all->packing.width;
    tr_arena_reset(arena);
    tr_column column =
        tr_new_column(arena, worker->port->site->query->outputs.items[0]->type, NULL, count);
    tr_unpack(field_of_output(worker->port, 0), rows, count, width, &column);
    const tr_vector argument = {column.type, .data = column.values, .valid = column.valid};
    tr_value *values = tr_new_values(arena, 2 * count), *out = values + count;
    tr_vector_read(arena, &argument, 0, count, values, 1);

    bool *starts = tr_arena_alloc(arena, count, sizeof *starts);
    starts[0] = all->position == 0 || tr_rows_differ(all->last_row, rows, all->key_bits);
    for (size_t i = 1, bits = all->key_bits; i < count; i++)
        starts[i] = tr_rows_differ(rows + (i - 1) * width, rows + i * width, bits);
    memcpy(all->last_row, rows + (count - 1) * width, width * sizeof *rows);
    all->position += count;

    TR_TRY(worker->call.binding->function->scan->step(&worker->call, all->state, values, starts,
                                                      count, out));
    for (size_t i = 0; i < count; i++) results[i] = tr_is_null(out[i]) ? NO_RESULT : out[i].integer;
    return TR_OK;
}

static tr_status step_over_range(tr_worker *worker, void *unused) {
    enum { BATCH = 512 };
    (void)unused;
    const stream *all = worker->port->stream;
    const tr_row_buffer *range = &share_of(worker)->range;
    worker->position = all->position;
    for (size_t done = 0; done < range->count; done += BATCH)
        TR_TRY(step_over(worker, range->rows + done * all->packing.width,
                         range->count - done < BATCH ? range->count - done : BATCH,
                         (int64_t *)range->scratch + done));
    return TR_OK;
}

static tr_status read_range(tr_worker *worker, void *range) {
    share *own = share_of(worker);
    own->given = 0;
    return tr_sorter_read(&((stream *)worker->port->stream)->sorter, *(size_t *)range, &own->range,
                          &worker->error);
}

/* The thread with the range before is inside this same function, so the wait ends. */
static bool prepare_range(tr_worker *worker, size_t range) {
    stream *all = worker->port->stream;
    bool ready = tr_worker_run(worker, read_range, &range);
    pthread_mutex_lock(&all->lock);
    while (all->turn != range) pthread_cond_wait(&all->turn_passed, &all->lock);
    ready = ready && !all->failed && tr_worker_run(worker, step_over_range, NULL);
    all->failed = !ready;
    all->turn++;
    pthread_cond_broadcast(&all->turn_passed);
    pthread_mutex_unlock(&all->lock);
    return ready;
}

static void give_results(const int64_t *results, size_t count, const tr_column *column) {
    memcpy(column->values, results, count * sizeof *results);
    for (size_t i = 0; i < count; i++)
        if (results[i] == NO_RESULT) tr_set_invalid(column->valid, i);
}

static tr_status give_chunk(tr_worker *worker, void *output) {
    const tr_site *site = worker->port->site;
    tr_arena *arena = &worker->chunk_arena;
    share *own = share_of(worker);
    size_t width = ((stream *)worker->port->stream)->packing.width;
    size_t count = own->range.count - own->given, passed = 1 + site->step->keys.count;
    if (count > duckdb_vector_size()) count = duckdb_vector_size();
    for (size_t i = 0; count && i < site->columns.count; i++) {
        const tr_slot *slot = site->columns.items[i];
        tr_vector vector =
            tr_vector_open(arena, duckdb_data_chunk_get_vector(output, i), slot->variable.type);
        tr_column column = tr_vector_stage(arena, &vector, count);
        if (slot->origin != site->step)
            tr_unpack(field_of_output(worker->port, passed++), own->range.rows + own->given * width,
                      count, width, &column);
        else if (slot->field == TR_POSITION) tr_number_rows(worker, column.values, count);
        else give_results((const int64_t *)own->range.scratch + own->given, count, &column);
        tr_vector_deliver(arena, &column, &vector, count);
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
    if (!own || own->given == own->range.count) {
        size_t range = all->next_range++;
        if (range < all->sorter.range_count) ready = prepare_range(worker, range);
    }
    if (!ready || !tr_worker_run(worker, give_chunk, output))
        duckdb_function_set_error(info, TR_RECORDED_FAILURE);
}

/* The threads' unsorted rows take at most half of what may be held before runs are spilled. */
static size_t choose_run_rows(const tr_port *port, size_t width) {
    size_t bytes = port->spill->allowance / 4 / tr_database_threads(port->database);
    bytes = bytes > LARGEST_RUN ? LARGEST_RUN : bytes < SMALLEST_RUN ? SMALLEST_RUN : bytes;
    return bytes / width / sizeof(uint64_t);
}

tr_status tr_register_packed_scan(tr_port *port, tr_arena *arena, tr_failure *failure) {
    const tr_site *site = port->site;
    tr_error *err = &failure->error;
    tr_packing packing = tr_packing_of(arena, site->args, site->query->order);
    size_t keys = site->step->keys.count;
    size_t state_size = site->step->expr->binding->function->scan->state_size;
    stream *all = port->stream =
        TR_NEW(arena, stream, packing,
               keys < site->args.count ? packing.fields[keys].offset : packing.bits,
               {packing.width, choose_run_rows(port, packing.width), .spill = port->spill},
               .lock = PTHREAD_MUTEX_INITIALIZER, .turn_passed = PTHREAD_COND_INITIALIZER,
               .state = tr_arena_alloc_zeroed(arena, 1, state_size));
    port->close_stream = close_stream;

    TR_TRY(tr_register_sink(port, arena, take_rows, err));
    TR_TRY(tr_database_execute(port->database, site->query->sql, failure));
    for (tr_worker *worker = port->workers; worker; worker = worker->next)
        if (worker->share)
            TR_TRY(tr_sorter_merge(&all->sorter, &((share *)worker->share)->taken, err));
    TR_TRY(tr_sorter_divide(&all->sorter, all->sorter.run_rows / RANGES_PER_RUN, err));
    return tr_register_table_function(port, all->sorter.count, give_rows, err);
}
