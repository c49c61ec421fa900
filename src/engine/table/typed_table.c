#include "engine/table/typed_table.h"

#include "base/memory.h"
#include "engine/table/database.h"
#include "storage/descriptor.h"
#include "storage/table/format.h"
#include "value/column.h"

typedef struct typed_table {
    tr_table table;
    tr_typed_format format;
    tr_decimal_mark mark;
    tr_byte_source *source;
    tr_descriptor_path path;
    tr_arena arena;
    tr_table_database database;
    duckdb_result result;
    duckdb_data_chunk chunk; /**< Held here so that it is freed if an allocation fails. */
    uint64_t rows_taken;
} typed_table;

static tr_status in_this_file(const typed_table *self, tr_status status, tr_error *err) {
    if (status == TR_OK) return TR_OK;
    tr_error_prefix(err, "cannot read %s as %s: ", self->table.name,
                    self->format == TR_JSON_TABLE ? "JSON" : "Parquet");
    return status;
}

static tr_status start_query(typed_table *self, const char *sql, tr_error *err) {
    duckdb_destroy_data_chunk(&self->chunk);
    duckdb_destroy_result(&self->result);
    return in_this_file(self, tr_table_database_query(&self->database, sql, &self->result, err),
                        err);
}

static tr_status next_chunk(typed_table *self, tr_error *err) {
    duckdb_destroy_data_chunk(&self->chunk);
    self->chunk = duckdb_fetch_chunk(self->result);
    if (self->chunk) return TR_OK;
    const char *message = duckdb_result_error(&self->result);
    return message ? in_this_file(self, tr_table_database_fail(message, err), err) : TR_EMPTY;
}

/** Copies a column of the chunk to every `stride`th cell. */
static void copy_column(duckdb_data_chunk chunk, size_t column, bool as_doubles, tr_buffer *text,
                        tr_text *cells, size_t stride) {
    duckdb_vector vector = duckdb_data_chunk_get_vector(chunk, column);
    duckdb_string_t *strings = duckdb_vector_get_data(vector);
    const double *doubles = duckdb_vector_get_data(vector);
    const uint64_t *valid = duckdb_vector_get_validity(vector);
    for (size_t row = 0, rows = duckdb_data_chunk_get_size(chunk); row < rows; row++) {
        tr_text *cell = &cells[row * stride];
        *cell = (tr_text){0};
        if (!tr_is_valid(valid, row)) continue;
        cell->size = as_doubles ? sizeof *doubles : strings[row].value.inlined.length;
        cell->data = tr_buffer_room(text, cell->size); /* an arena keeps what a buffer outgrows */
        tr_buffer_add(
            text, as_doubles ? (const void *)&doubles[row] : duckdb_string_t_data(&strings[row]),
            cell->size);
    }
}

static const char *query_for_cells(typed_table *self) {
    bool is_parquet = self->format == TR_PARQUET_TABLE;
    tr_buffer list = {.arena = &self->arena};
    for (size_t i = 0; i < self->table.column_count; i++) {
        const tr_table_column *column = &self->table.columns[i];
        tr_table_database_quote(&list, is_parquet ? '"' : '\'', column->name);
        tr_buffer_printf(&list, is_parquet ? "::%s, " : ": '%s', ",
                         column->as_doubles ? "DOUBLE" : "VARCHAR");
    }
    const char *columns = tr_buffer_string(&list), *path = self->path.text;
    if (is_parquet)
        return tr_arena_printf(&self->arena, "SELECT %s FROM read_parquet('%s')", columns, path);
    return tr_arena_printf(&self->arena, "FROM read_json('%s', records = true, columns = {%s})",
                           path, columns);
}

static tr_status start_rows(void *context, tr_error *err) {
    return start_query(context, query_for_cells(context), err);
}

static tr_status rewind_typed(tr_table *table, bool peek, tr_error *err) {
    (void)peek;
    typed_table *self = (typed_table *)table;
    self->rows_taken = 0;
    return tr_arena_guard(&self->arena, start_rows, self, err);
}

static tr_status take_typed(tr_table *table, tr_table_piece *piece, tr_error *err) {
    typed_table *self = (typed_table *)table;
    TR_TRY(next_chunk(self, err));
    size_t rows = duckdb_data_chunk_get_size(self->chunk), width = table->column_count;
    tr_text *cells = (tr_text *)tr_buffer_room(&piece->cells, rows * width * sizeof *cells);
    for (size_t column = 0; column < width; column++)
        copy_column(self->chunk, column, table->columns[column].as_doubles, &piece->text,
                    cells + column, width);
    for (size_t row = 0; row < rows; row++) {
        self->rows_taken++;
        tr_buffer_add(&piece->places, &self->rows_taken, sizeof self->rows_taken);
    }
    return TR_OK;
}

static void close_typed(tr_table *table) {
    typed_table *self = (typed_table *)table;
    duckdb_destroy_data_chunk(&self->chunk);
    duckdb_destroy_result(&self->result);
    tr_table_database_close(&self->database);
    tr_byte_source_close(self->source);
    tr_arena_release(&self->arena);
    tr_free(self);
}

static const tr_table_format typed_format = {rewind_typed, take_typed, NULL, close_typed};

static const char *chunk_string(typed_table *self, size_t column, size_t row) {
    duckdb_vector vector = duckdb_data_chunk_get_vector(self->chunk, column);
    duckdb_string_t *string = (duckdb_string_t *)duckdb_vector_get_data(vector) + row;
    return tr_arena_string(&self->arena, duckdb_string_t_data(string),
                           duckdb_string_t_length(*string));
}

/** JSON's strings stay text, though DuckDB sees dates in some, and what is nested stays JSON. */
static const char *type_in_json(const char *detected) {
    static const char *const kept[] = {"BOOLEAN", "BIGINT", "UBIGINT", "HUGEINT", "DOUBLE"};
    for (size_t i = 0; i < TR_COUNT(kept); i++)
        if (strcmp(detected, kept[i]) == 0) return kept[i];
    return strpbrk(detected, "([") ? "JSON" : NULL;
}

static tr_table_column describe_column(typed_table *self, size_t row) {
    const char *type = chunk_string(self, 1, row);
    if (self->format == TR_JSON_TABLE) type = type_in_json(type);
    else if (strcmp(type, "VARCHAR") == 0) type = NULL;
    return (tr_table_column){chunk_string(self, 0, row), type,
                             .mark = type ? TR_MARK_POINT : self->mark};
}

static tr_status describe_columns(typed_table *self, tr_error *err) {
    /* All of a JSON file is sampled, or a key that first appears late would be lost. */
    const char *sql =
        self->format == TR_JSON_TABLE
            ? tr_arena_printf(&self->arena,
                              "DESCRIBE FROM read_json('%s', records = true, sample_size = -1, "
                              "maximum_depth = 2, map_inference_threshold = -1, "
                              "field_appearance_threshold = 0)",
                              self->path.text)
            : tr_arena_printf(&self->arena, "DESCRIBE FROM read_parquet('%s')", self->path.text);
    TR_LIST(tr_table_column) columns = {0};
    tr_status status = start_query(self, sql, err);
    while (status == TR_OK && (status = next_chunk(self, err)) == TR_OK)
        for (size_t row = 0; row < duckdb_data_chunk_get_size(self->chunk); row++)
            TR_PUSH(&self->arena, &columns, describe_column(self, row));
    self->table.columns = columns.items;
    self->table.column_count = columns.count;
    return status == TR_EMPTY ? TR_OK : status;
}

/** DuckDB describes the keys `v` and `V` as `v` and `V_1`, and would find no values for that. */
static tr_status refuse_case_twins(const tr_table *table, tr_error *err) {
    for (size_t i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i].name, *suffix = strrchr(name, '_');
        if (!suffix || strcmp(suffix, "_1") != 0) continue;
        tr_text stem = {name, (size_t)(suffix - name)};
        for (size_t j = 0; j < i; j++) {
            tr_text other = tr_text_of(table->columns[j].name);
            if (!tr_cell_alike(stem, other) || tr_text_equal(stem, other)) continue;
            tr_error_set(err, "%s has the keys '%s' and '%.*s', which differ only by letter case",
                         table->name, other.data, TR_TEXT_ARGS(stem));
            tr_error_hint(err, "spell each key in one way");
            return TR_UNSUPPORTED;
        }
    }
    return TR_OK;
}

static tr_status read_header(void *context, tr_error *err) {
    typed_table *self = context;
    int descriptor;
    TR_TRY(tr_byte_source_file(self->source, &descriptor, err));
    self->path = tr_path_of_descriptor(descriptor);
    TR_TRY(tr_table_database_open(&self->database, err));
    TR_TRY(describe_columns(self, err));
    if (self->format == TR_JSON_TABLE) TR_TRY(refuse_case_twins(&self->table, err));
    return TR_OK;
}

tr_status tr_typed_table_open(tr_byte_source *source, tr_typed_format format,
                              const tr_table_options *options, tr_table **out, tr_error *err) {
    typed_table *self = tr_alloc(1, sizeof *self);
    if (!self) {
        tr_byte_source_close(source);
        return tr_no_memory(err);
    }
    *self = (typed_table){.format = format, .mark = options->mark, .source = source};
    self->table = (tr_table){.name = tr_byte_source_name(source),
                             .unit = "row",
                             .leans_to_point = true,
                             .format = &typed_format};
    tr_status status = tr_arena_guard(&self->arena, read_header, self, err);
    if (status == TR_OK) *out = &self->table;
    else close_typed(&self->table);
    return status;
}
