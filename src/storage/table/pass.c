/* One pass over a table: threads take batches in turn, work on them side by side, and write in
 * turn. */
#include "base/threads.h"
#include "storage/descriptor.h"
#include "storage/table/format.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct pass {
    tr_table *table;
    const tr_table_job *job;
    pthread_mutex_t reading, writing;
    pthread_cond_t turn_passed;
    size_t taken, written;
    bool drained;
    _Atomic tr_status status; /**< Of the first batch that ended the pass. */
    tr_error *err;
} pass;

typedef struct worker {
    pass *pass;
    size_t thread, index;
    tr_arena lasting, scratch;
    tr_table_piece piece;
    tr_rows out;
} worker;

static tr_status take(void *context, tr_error *err) {
    worker *self = context;
    self->piece.text.size = self->piece.cells.size = self->piece.places.size = 0;
    return self->pass->table->format->take(self->pass->table, &self->piece, err);
}

static tr_status unpack(void *context, tr_error *err) {
    worker *self = context;
    const tr_table *table = self->pass->table;
    return table->format->unpack ? table->format->unpack(table, &self->piece, err) : TR_OK;
}

static tr_status work(void *context, tr_error *err) {
    worker *self = context;
    const tr_table_job *job = self->pass->job;
    const tr_batch batch = {
        .index = self->index,
        .rows = self->piece.places.size / sizeof(uint64_t),
        .cells = (const tr_text *)self->piece.cells.data,
        .width = self->pass->table->column_count,
        .places = (const uint64_t *)self->piece.places.data,
    };
    return batch.rows ? job->work(job->context, self->thread, &batch, &self->out, err) : TR_OK;
}

static tr_status take_in_turn(worker *self, tr_error *err) {
    pass *shared = self->pass;
    pthread_mutex_lock(&shared->reading);
    self->index = shared->taken++;
    tr_status status = TR_EMPTY;
    if (!shared->drained && shared->status == TR_OK)
        status = tr_arena_guard(&self->lasting, take, self, err);
    shared->drained = status != TR_OK;
    pthread_mutex_unlock(&shared->reading);
    return status;
}

static void write_in_turn(const worker *self, tr_status status, tr_error *err) {
    pass *shared = self->pass;
    const tr_row_sink *sink = shared->job->output;
    pthread_mutex_lock(&shared->writing);
    while (shared->written != self->index)
        pthread_cond_wait(&shared->turn_passed, &shared->writing);
    if (shared->status == TR_OK) {
        if (status == TR_OK && sink)
            status =
                tr_write_all(sink->descriptor, sink->name, tr_buffer_text(&self->out.text), err);
        if (status != TR_OK && status != TR_EMPTY && shared->err) *shared->err = *err;
        shared->status = status;
    }
    shared->written++;
    pthread_cond_broadcast(&shared->turn_passed);
    pthread_mutex_unlock(&shared->writing);
}

static void run_worker(void *context, size_t thread) {
    worker self = {.pass = context, .thread = thread};
    self.piece.text.arena = self.piece.cells.arena = self.piece.places.arena = &self.lasting;
    const tr_row_sink *sink = self.pass->job->output;
    tr_error err = {0};
    for (tr_status status = TR_OK; status == TR_OK;) {
        tr_arena_reset(&self.scratch);
        self.out = (tr_rows){.text.arena = &self.scratch};
        if (sink) self.out.style = sink->style;
        status = take_in_turn(&self, &err);
        if (status == TR_OK) status = tr_arena_guard(&self.lasting, unpack, &self, &err);
        if (status == TR_OK) status = tr_arena_guard(&self.scratch, work, &self, &err);
        write_in_turn(&self, status, &err);
    }
    tr_arena_release(&self.lasting);
    tr_arena_release(&self.scratch);
}

static tr_status run_pass(tr_table *table, const tr_table_job *job, bool peek, tr_error *err) {
    TR_TRY(table->format->rewind(table, peek, err));
    pass shared = {
        .table = table,
        .job = job,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .writing = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .err = err,
    };
    tr_run_threads(job->threads, run_worker, &shared);
    return shared.status == TR_EMPTY ? TR_OK : shared.status;
}

tr_status tr_table_run(tr_table *table, const tr_table_job *job, tr_error *err) {
    return run_pass(table, job, false, err);
}

tr_status tr_table_peek(tr_table *table, const tr_table_job *job, tr_error *err) {
    return run_pass(table, job, true, err);
}

void tr_table_close(tr_table *table) {
    if (table) table->format->close(table);
}
