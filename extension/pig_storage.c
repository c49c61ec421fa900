/* read_pig_storage: Pig's LOAD as a table function. */
#include "base/memory.h"
#include "engine/vector.h"
#include "pig_table.h"
#include "value/datetime.h"

#include <stdatomic.h>

typedef struct scan {
    const tr_pig_table *table;
    duckdb_init_info info;
    tr_arena arena;
    tr_input *input;
    TR_LIST(tr_request) requests;
    TR_LIST(const tr_type *) types; /* of each column that is asked for; NULL if it is no field */
    atomic_size_t next_split, closed_splits, users;
} scan;

typedef struct worker {
    scan *shared;
    tr_arena arena;
    tr_reader *reader;
    size_t taken; /* the splits that the reader has started */
    bool within_split;
    duckdb_data_chunk output;
} worker;

static const char *message_of(tr_error *error, tr_message *room) {
    tr_error_prefix(error, "read_pig_storage: ");
    return tr_message_of(error, room);
}

/* Binding */

typedef struct binding {
    tr_pig_table *table;
    duckdb_bind_info info;
} binding;

static const char *take_text(tr_arena *arena, duckdb_value value, const char *fallback) {
    char *text = value && !duckdb_is_null_value(value) ? duckdb_get_varchar(value) : NULL;
    duckdb_destroy_value(&value);
    const char *copy = text ? tr_arena_string(arena, text, strlen(text)) : fallback;
    duckdb_free(text);
    return copy;
}

static const char *named_text(const binding *job, const char *name, const char *fallback) {
    return take_text(&job->table->arena, duckdb_bind_get_named_parameter(job->info, name),
                     fallback);
}

static tr_status bind_table(void *context, tr_error *err) {
    const binding *job = context;
    tr_pig_table *table = job->table;
    table->dataset.location = take_text(&table->arena, duckdb_bind_get_parameter(job->info, 0), "");
    if (!*table->dataset.location) return tr_fail(err, TR_INVALID, "the path is empty or NULL");
    table->schema_text = named_text(job, "schema", NULL);
    table->options[0] = named_text(job, "delimiter", "\t");
    table->options[1] = named_text(job, "options", "");
    table->strict = strcmp(named_text(job, "strict", ""), "false") != 0;
    TR_TRY(tr_pig_table_prepare(table, err));
    for (size_t i = 0; i < table->columns->field_count; i++) {
        tr_field column = table->columns->fields[i];
        duckdb_logical_type type =
            tr_sql_type(&table->arena, column.type, DUCKDB_TYPE_TIMESTAMP_TZ);
        duckdb_bind_add_result_column(job->info, column.name, type);
        duckdb_destroy_logical_type(&type);
    }
    return TR_OK;
}

static void close_table(void *state) {
    tr_pig_table *table = state;
    tr_duckdb.destroy_client_context(&table->context);
    tr_arena_release(&table->arena);
    tr_free(table);
}

static void bind(duckdb_bind_info info) {
    tr_error error = {.message = "out of memory"};
    tr_pig_table *table = tr_alloc_zeroed(1, sizeof *table);
    if (table) {
        tr_duckdb.table_function_get_client_context(info, &table->context);
        duckdb_bind_set_bind_data(info, table, close_table);
    }
    if (!table ||
        tr_arena_guard(&table->arena, bind_table, &(binding){table, info}, &error) != TR_OK)
        duckdb_bind_set_error(info, message_of(&error, &(tr_message){0}));
}

/* Starting. A prepared statement starts many times, and finds its files each time. */

static void request_column(scan *self, size_t index) {
    const tr_type *schema = self->table->dataset.schema, *columns = self->table->columns;
    const tr_type *shown = index < columns->field_count ? columns->fields[index].type : NULL;
    TR_PUSH(&self->arena, &self->types, shown);
    if (!shown) return;
    tr_request request = {TR_WHOLE_ROW, schema};
    if (index < schema->field_count) request = (tr_request){index, schema->fields[index].type};
    if (tr_is_untyped(request.type->kind)) request.type = shown;
    TR_PUSH(&self->arena, &self->requests, request);
}

static tr_status start_scan(void *context, tr_error *err) {
    scan *self = context;
    for (size_t i = 0; i < duckdb_init_get_column_count(self->info); i++)
        request_column(self, duckdb_init_get_column_index(self->info, i));
    TR_TRY(tr_pig_table_check_access(self->table, &self->arena, err));
    TR_TRY(tr_input_open(&self->table->dataset, 0, &self->input, err));
    duckdb_init_set_max_threads(self->info, tr_input_split_count(self->input));
    return TR_OK;
}

/* DuckDB may close the scan before its workers, whose readers need the input. */
static void let_go_of_scan(void *state) {
    scan *self = state;
    if (--self->users) return;
    tr_input_close(self->input);
    tr_arena_release(&self->arena);
    tr_free(self);
}

static void start(duckdb_init_info info) {
    tr_error error = {.message = "out of memory"};
    scan *self = tr_alloc(1, sizeof *self);
    if (self) {
        *self = (scan){duckdb_init_get_bind_data(info), info, .users = 1};
        duckdb_init_set_init_data(info, self, let_go_of_scan);
    }
    if (!self || tr_arena_guard(&self->arena, start_scan, self, &error) != TR_OK)
        duckdb_init_set_error(info, message_of(&error, &(tr_message){0}));
}

static void close_worker(void *state) {
    worker *self = state;
    tr_reader_close(self->reader);
    if (self->shared) let_go_of_scan(self->shared);
    tr_arena_release(&self->arena);
    tr_free(self);
}

static void start_worker(duckdb_init_info info) {
    worker *self = tr_alloc_zeroed(1, sizeof *self);
    if (self) duckdb_init_set_init_data(info, self, close_worker);
    else duckdb_init_set_error(info, "out of memory");
}

/* Reading */

static void keep_first(void *context, const tr_error *warning) {
    tr_error *first = context;
    if (!*first->message) *first = *warning;
}

/* SQL has no warnings, so what did not convert is an error. The last reader to close tells it. */
static tr_status finish(worker *self, tr_error *err) {
    scan *shared = self->shared;
    if (!self->reader) return TR_OK;
    tr_reader_close(self->reader);
    self->reader = NULL;
    size_t closed = atomic_fetch_add(&shared->closed_splits, self->taken) + self->taken;
    bool is_last = closed == tr_input_split_count(shared->input);
    tr_error first = {0};
    if (is_last && shared->table->strict) tr_input_report(shared->input, keep_first, &first);
    if (!*first.message) return TR_OK;
    tr_error_set(err, "%s", first.message);
    tr_error_hint(err, "%s%sstrict = false reads the file as Pig does, with NULLs for such text",
                  first.hint, *first.hint ? "; " : "");
    return TR_INVALID;
}

static tr_status start_split(worker *self, size_t split, tr_error *err) {
    scan *shared = self->shared;
    if (!self->reader)
        TR_TRY(tr_reader_open(shared->input, shared->requests.items, shared->requests.count,
                              &self->reader, err));
    self->taken++;
    return tr_reader_start(self->reader, split, err);
}

static tr_status read_rows(worker *self, const tr_column *columns, size_t *rows, tr_error *err) {
    for (*rows = 0; *rows == 0; self->within_split = *rows > 0) {
        if (!self->within_split) {
            size_t split = self->shared->next_split++;
            if (split >= tr_input_split_count(self->shared->input)) return finish(self, err);
            TR_TRY(start_split(self, split, err));
        }
        TR_TRY(tr_reader_read(self->reader, columns, duckdb_vector_size(), rows, err));
    }
    return TR_OK;
}

static void convert_for_sql(const tr_column *column, size_t rows) {
    int64_t *times = column->values;
    tr_value *whole_rows = column->values;
    for (size_t row = 0; row < rows; row++) {
        if (!tr_is_valid(column->valid, row)) continue;
        if (column->type->kind == TR_DATETIME) times[row] = tr_datetime_millis(times[row]) * 1000;
        else whole_rows[row].kind = TR_BAG;
    }
}

static tr_status read_chunk(void *context, tr_error *err) {
    worker *self = context;
    const scan *shared = self->shared;
    tr_vector *vectors = TR_NEW_ARRAY(&self->arena, tr_vector, shared->requests.count);
    tr_column *columns = TR_NEW_ARRAY(&self->arena, tr_column, shared->requests.count);
    size_t count = 0, rows;
    for (size_t i = 0; i < shared->types.count; i++) {
        if (!shared->types.items[i]) continue;
        vectors[count] = tr_vector_open(&self->arena, duckdb_data_chunk_get_vector(self->output, i),
                                        shared->types.items[i]);
        columns[count] = tr_vector_stage(&self->arena, &vectors[count], duckdb_vector_size());
        columns[count].type = shared->requests.items[count].type;
        count++;
    }
    TR_TRY(read_rows(self, columns, &rows, err));
    for (size_t i = 0; i < count; i++) {
        if (columns[i].type->kind == TR_DATETIME || tr_is_open_tuple(columns[i].type))
            convert_for_sql(&columns[i], rows);
        tr_vector_deliver(&self->arena, &columns[i], &vectors[i], rows);
    }
    duckdb_data_chunk_set_size(self->output, rows);
    return TR_OK;
}

static void read_next(duckdb_function_info info, duckdb_data_chunk output) {
    worker *self = duckdb_function_get_local_init_data(info);
    if (!self->shared) {
        self->shared = duckdb_function_get_init_data(info);
        self->shared->users++;
    }
    self->output = output;
    tr_error error;
    tr_arena_reset(&self->arena);
    if (tr_arena_guard(&self->arena, read_chunk, self, &error) != TR_OK)
        duckdb_function_set_error(info, message_of(&error, &(tr_message){0}));
}

bool tr_register_pig_storage(duckdb_connection connection) {
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_logical_type text = duckdb_create_logical_type(DUCKDB_TYPE_VARCHAR);
    duckdb_logical_type flag = duckdb_create_logical_type(DUCKDB_TYPE_BOOLEAN);
    duckdb_table_function_set_name(function, "read_pig_storage");
    duckdb_table_function_add_parameter(function, text);
    duckdb_table_function_add_named_parameter(function, "schema", text);
    duckdb_table_function_add_named_parameter(function, "delimiter", text);
    duckdb_table_function_add_named_parameter(function, "options", text);
    duckdb_table_function_add_named_parameter(function, "strict", flag);
    duckdb_table_function_supports_projection_pushdown(function, true);
    duckdb_table_function_set_bind(function, bind);
    duckdb_table_function_set_init(function, start);
    duckdb_table_function_set_local_init(function, start_worker);
    duckdb_table_function_set_function(function, read_next);
    duckdb_state state = duckdb_register_table_function(connection, function);
    duckdb_destroy_logical_type(&text);
    duckdb_destroy_logical_type(&flag);
    duckdb_destroy_table_function(&function);
    return state == DuckDBSuccess;
}
