/* A scalar routine as a function of DuckDB. */
#include "base/memory.h"
#include "files.h"
#include "results.h"

/* What one thread keeps for one call in a query. */
typedef struct worker {
    tr_routine_call call;
    tr_arena arena;
    tr_error error;
    duckdb_client_context context;
    duckdb_data_chunk input;
    duckdb_vector output;
} worker;

static tr_status read_file(tr_routine_call *call, const char *path, tr_text *out) {
    const worker *self = call->host;
    return tr_read_duckdb_file(self->context, call->arena, path, out, call->err);
}

static void close_worker(void *state) {
    worker *self = state;
    tr_routine_close(&self->call);
    tr_arena_release(&self->arena);
    tr_duckdb.destroy_client_context(&self->context);
    tr_free(self);
}

static void open_worker(duckdb_init_info info) {
    worker *self = tr_alloc_zeroed(1, sizeof *self);
    if (!self) {
        tr_duckdb.scalar_function_init_set_error(info, "out of memory");
        return;
    }
    self->call = (tr_routine_call){
        .arena = &self->arena, .err = &self->error, .read_file = read_file, .host = self};
    tr_duckdb.scalar_function_init_get_client_context(info, &self->context);
    tr_duckdb.scalar_function_init_set_state(info, self, close_worker);
}

static tr_status call_on_chunk(void *context, tr_error *err) {
    (void)err;
    worker *self = context;
    tr_arguments args;
    TR_TRY(tr_read_arguments(&self->call, self->input, &args));
    tr_vector output = tr_vector_open(&self->arena, self->output, self->call.overload->result);
    if (self->call.overload->routine->call_columns)
        return tr_routine_invoke_into(&self->call, &args, tr_vector_sink(&self->arena, &output));
    tr_value *results = tr_new_values(&self->arena, args.rows);
    TR_TRY(tr_routine_invoke(&self->call, &args, results));
    tr_vector_write(&self->arena, &output, 0, args.rows, results, 1);
    return TR_OK;
}

static void call(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    worker *self = tr_duckdb.scalar_function_get_state(info);
    self->call.overload = duckdb_scalar_function_get_extra_info(info);
    self->input = input;
    self->output = output;
    tr_arena_reset(&self->arena);
    if (tr_arena_guard(&self->arena, call_on_chunk, self, &self->error) != TR_OK)
        duckdb_scalar_function_set_error(info, tr_message_of(&self->error, &(tr_message){0}));
}

static void add_overload(duckdb_scalar_function_set set, const tr_duckdb_signature *signature) {
    duckdb_scalar_function function = duckdb_create_scalar_function();
    duckdb_scalar_function_set_name(function, signature->overload->routine->name);
    for (size_t i = 0; i < signature->given; i++)
        duckdb_scalar_function_add_parameter(function, signature->parameters[i]);
    duckdb_scalar_function_set_return_type(function, signature->result);
    duckdb_scalar_function_set_extra_info(function, (void *)signature->overload, NULL);
    tr_duckdb.scalar_function_set_init(function, open_worker);
    duckdb_scalar_function_set_function(function, call);
    duckdb_add_scalar_function_to_set(set, function);
    duckdb_destroy_scalar_function(&function);
}

bool tr_register_scalar_routine(duckdb_connection connection, tr_duckdb_signatures signatures) {
    duckdb_scalar_function_set set =
        duckdb_create_scalar_function_set(signatures.items->overload->routine->name);
    TR_EACH (signature, signatures) add_overload(set, signature);
    duckdb_state state = duckdb_register_scalar_function_set(connection, set);
    duckdb_destroy_scalar_function_set(&set);
    return state == DuckDBSuccess;
}
