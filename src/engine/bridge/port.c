#include "engine/bridge/port.h"

#include "base/memory.h"
#include "value/key.h"

static const tr_binding *binding_of(const tr_site *site) {
    const tr_expr *call = site->kind == TR_SITE_SORTED_SCAN ? site->step->expr : site->call;
    return call ? call->binding : NULL;
}

static tr_worker *add_worker(tr_port *port, bool of_task) {
    tr_worker *worker = tr_alloc(1, sizeof *worker);
    if (!worker) {
        tr_error err;
        tr_database_record(port->database, tr_no_memory(&err), port->site->span, &err);
        return NULL;
    }
    *worker = (tr_worker){port->workers, port, pthread_self(), .of_task = of_task};
    worker->call = (tr_call){binding_of(port->site), &worker->row_arena, .err = &worker->error,
                             .threads = tr_database_threads(port->database), .spill = port->spill};
    while (!atomic_compare_exchange_weak(&port->workers, &worker->next, worker)) continue;
    return worker;
}

static tr_worker *own_worker(tr_port *port) {
    for (tr_worker *worker = port->workers; worker; worker = worker->next)
        if (!worker->of_task && pthread_equal(worker->thread, pthread_self())) return worker;
    return add_worker(port, false);
}

typedef struct job {
    tr_worker *worker;
    tr_port_task *task;
    void *context;
} job;

static tr_status run_task(void *context, tr_error *err) {
    (void)err;
    const job *self = context;
    return self->task(self->worker, self->context);
}

static tr_status guard_rows(void *context, tr_error *err) {
    return tr_arena_guard(&((job *)context)->worker->row_arena, run_task, context, err);
}

static tr_status run(tr_worker *worker, tr_port_task *task, void *context) {
    if (worker->port->database->interrupted)
        return tr_fail(&worker->error, TR_INTERRUPTED, "interrupted");
    tr_status status = tr_arena_guard(&worker->chunk_arena, guard_rows,
                                      &(job){worker, task, context}, &worker->error);
    tr_arena_reset(&worker->chunk_arena);
    tr_arena_reset(&worker->row_arena);
    return status;
}

bool tr_worker_run(tr_worker *worker, tr_port_task *task, void *context) {
    tr_status status = run(worker, task, context);
    if (status == TR_OK) return true;
    const tr_binding *binding = worker->call.binding;
    if (binding && binding->function->names[0])
        tr_error_prefix(&worker->error, "%s: ", binding->name);
    tr_database_record(worker->port->database, status, worker->port->site->span, &worker->error);
    return false;
}

bool tr_port_run(tr_port *port, tr_port_task *task, void *context) {
    tr_worker *worker = own_worker(port);
    return worker && tr_worker_run(worker, task, context);
}

void tr_port_sink(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output,
                  tr_port_task *task) {
    memset(duckdb_vector_get_data(output), 0, duckdb_data_chunk_get_size(input) * sizeof(int32_t));
    if (!tr_port_run(duckdb_scalar_function_get_extra_info(info), task, input))
        duckdb_scalar_function_set_error(info, TR_RECORDED_FAILURE);
}

void tr_number_rows(tr_worker *worker, uint64_t *positions, size_t count) {
    uint64_t first = worker->position;
    for (size_t row = 0; row < count; row++) positions[row] = first + row;
    worker->position += count;
}

tr_vector *tr_open_chunk(tr_arena *arena, duckdb_data_chunk chunk, tr_exprs columns) {
    tr_vector *vectors = TR_NEW_ARRAY(arena, tr_vector, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        vectors[i] =
            tr_vector_open(arena, duckdb_data_chunk_get_vector(chunk, i), columns.items[i]->type);
    return vectors;
}

tr_vector *tr_port_arguments(tr_worker *worker, duckdb_data_chunk chunk) {
    return tr_open_chunk(&worker->chunk_arena, chunk, worker->port->site->args);
}

void tr_seed_for_row(tr_call *call, tr_value identity) {
    tr_text bytes = {(const char *)&identity.integer, sizeof identity.integer};
    if (identity.kind != TR_LONG) {
        tr_buffer key = {.arena = call->arena};
        tr_value_key(&key, identity);
        bytes = tr_buffer_text(&key);
    }
    call->random = tr_random_fork(call->binding->seed, bytes);
}

static tr_status finish_call(tr_worker *worker, void *unused) {
    (void)unused;
    return worker->call.binding->function->finish(&worker->call);
}

tr_status tr_port_finish(tr_port *port, tr_failure *failure) {
    for (tr_worker *worker = port->workers; worker; worker = worker->next) {
        if (!worker->call.state || !worker->call.binding->function->finish) continue;
        tr_status status = run(worker, finish_call, NULL);
        if (status == TR_OK) continue;
        *failure = (tr_failure){port->site->span, .error = worker->error};
        tr_error_prefix(&failure->error, "%s: ", worker->call.binding->name);
        return status;
    }
    return TR_OK;
}

void tr_port_close_stream(tr_port *port) {
    if (port->close_stream) port->close_stream(port);
    port->close_stream = NULL;
}

uint64_t tr_port_close(tr_port *port, tr_error *warning) {
    tr_port_close_stream(port);
    uint64_t warnings = 0;
    for (tr_worker *worker = atomic_exchange(&port->workers, NULL), *next; worker; worker = next) {
        next = worker->next;
        if (worker->call.warning_count) *warning = worker->call.first_warning;
        warnings += worker->call.warning_count;
        if (worker->call.state) worker->call.binding->function->close(worker->call.state);
        tr_reader_close(worker->reader);
        tr_writer_close(worker->writer);
        tr_arena_release(&worker->chunk_arena);
        tr_arena_release(&worker->row_arena);
        tr_free(worker);
    }
    return warnings;
}

tr_status tr_registration_status(const tr_port *port, duckdb_state state, tr_error *err) {
    if (state == DuckDBSuccess) return TR_OK;
    return tr_fail(err, TR_UNSUPPORTED, "internal error: DuckDB refused the function %s",
                   port->site->name);
}

tr_status tr_register_scalar_function(tr_port *port, tr_arena *arena, const tr_type *result,
                                      duckdb_scalar_function_t body, tr_error *err) {
    duckdb_scalar_function function = duckdb_create_scalar_function();
    duckdb_scalar_function_set_name(function, port->site->name);
    TR_EACH (arg, port->site->args) {
        duckdb_logical_type type = tr_logical_type(arena, (*arg)->type);
        duckdb_scalar_function_add_parameter(function, type);
        duckdb_destroy_logical_type(&type);
    }
    duckdb_logical_type type = tr_logical_type(arena, result);
    duckdb_scalar_function_set_return_type(function, type);
    duckdb_destroy_logical_type(&type);
    duckdb_scalar_function_set_special_handling(function); /* it sees nulls */
    if (port->site->kind != TR_SITE_CALL || port->site->call->binding->function->impure)
        duckdb_scalar_function_set_volatile(function);
    duckdb_scalar_function_set_extra_info(function, port, NULL);
    duckdb_scalar_function_set_function(function, body);
    duckdb_state state = duckdb_register_scalar_function(port->database->main.handle, function);
    duckdb_destroy_scalar_function(&function);
    return tr_registration_status(port, state, err);
}

tr_status tr_register_sink(tr_port *port, tr_arena *arena, duckdb_scalar_function_t body,
                           tr_error *err) {
    return tr_register_scalar_function(port, arena, tr_type_of(TR_INT), body, err);
}

static tr_status add_result_columns(tr_worker *worker, void *info) {
    const tr_site *site = worker->port->site;
    TR_EACH (column, site->columns) {
        const tr_variable *variable = &(*column)->variable;
        const char *name = tr_arena_printf(&worker->chunk_arena, "c%zu", variable->number);
        duckdb_logical_type type = tr_logical_type(&worker->chunk_arena, variable->type);
        duckdb_bind_add_result_column(info, name, type);
        duckdb_destroy_logical_type(&type);
    }
    if (worker->port->expected_rows)
        duckdb_bind_set_cardinality(info, worker->port->expected_rows, false);
    return TR_OK;
}

static void bind_table(duckdb_bind_info info) {
    if (!tr_port_run(duckdb_bind_get_extra_info(info), add_result_columns, info))
        duckdb_bind_set_error(info, TR_RECORDED_FAILURE);
}

static void init_table(duckdb_init_info info) {
    const tr_port *port = duckdb_init_get_extra_info(info);
    const tr_step *step = port->site->step;
    size_t threads = step->origin ? tr_input_split_count(step->origin->input)
                                  : tr_database_threads(port->database);
    duckdb_init_set_max_threads(info, step->serial ? 1 : threads);
}

static void init_task(duckdb_init_info info) {
    tr_worker *worker = add_worker(duckdb_init_get_extra_info(info), true);
    if (worker) duckdb_init_set_init_data(info, worker, NULL);
    else duckdb_init_set_error(info, TR_RECORDED_FAILURE);
}

tr_status tr_register_table_function(tr_port *port, uint64_t expected_rows,
                                     duckdb_table_function_t body, tr_error *err) {
    port->expected_rows = expected_rows;
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_table_function_set_name(function, port->site->name);
    duckdb_table_function_set_extra_info(function, port, NULL);
    duckdb_table_function_set_bind(function, bind_table);
    duckdb_table_function_set_init(function, init_table);
    duckdb_table_function_set_local_init(function, init_task);
    duckdb_table_function_set_function(function, body);
    duckdb_state state = duckdb_register_table_function(port->database->main.handle, function);
    duckdb_destroy_table_function(&function);
    return tr_registration_status(port, state, err);
}
