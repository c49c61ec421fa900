/* ParquetLoader(columns, by position) as a format. A piece reads the row groups that start in it.
 */
#include "engine/parquet/files.h"
#include "engine/parquet/parquet.h"
#include "engine/vector.h"
#include "value/schema_text.h"

#include <inttypes.h>

typedef struct {
    tr_parquet_query query;
    tr_parquet_columns columns;
    ptrdiff_t *sources; /* each request's column in the file */
} piece_reader;

ptrdiff_t tr_parquet_column_of(const tr_dataset *dataset, size_t field,
                               const tr_parquet_columns *columns) {
    const tr_type *stated = dataset->settings;
    return field < stated->field_count ? tr_find_field(columns->row, stated->fields[field].name)
                                       : TR_NO_FIELD;
}

static bool parse_schema(tr_arena *arena, tr_text text, const tr_type **out, tr_error *err) {
    size_t at = 0;
    if (tr_parse_fields(arena, text, &at, out, err) != TR_OK) return false;
    if (at < text.size)
        tr_error_set(err, "unexpected '%.*s'", (int)(text.size - at), text.data + at);
    return at == text.size;
}

typedef struct {
    tr_arena *arena;
    const tr_file *file;
    tr_parquet_query query;
    const tr_type **schema;
} pig_note;

/* Pig notes its own schema in a file, which has the names within bags that Parquet's may lack. */
static tr_status read_pig_schema(void *context, tr_error *err) {
    pig_note *work = context;
    tr_arena *arena = work->arena;
    const char *sql =
        tr_arena_printf(arena, "SELECT value FROM parquet_kv_metadata(%s) WHERE key = 'pig.schema'",
                        tr_parquet_paths(arena, work->file, 1));
    TR_TRY(tr_parquet_start(&work->query, sql, err));
    TR_TRY(tr_parquet_fetch(&work->query, err));
    if (!work->query.chunk) return TR_OK;
    tr_vector notes = tr_vector_open(arena, duckdb_data_chunk_get_vector(work->query.chunk, 0),
                                     tr_type_of(TR_BYTEARRAY));
    tr_value note;
    tr_vector_read(arena, &notes, 0, 1, &note, 1);
    const tr_type *noted;
    if (parse_schema(arena, tr_value_text(note), &noted, NULL) &&
        tr_type_same(noted, *work->schema))
        *work->schema = noted;
    return TR_OK;
}

static tr_status prefer_pig_schema(tr_arena *arena, const tr_file *file, const tr_type **schema,
                                   tr_error *err) {
    bool has_nesting = false;
    for (size_t i = 0; i < (*schema)->field_count; i++)
        has_nesting |= tr_is_complex((*schema)->fields[i].type->kind);
    pig_note work = {arena, file, .schema = schema};
    tr_status status = has_nesting ? tr_arena_guard(arena, read_pig_schema, &work, err) : TR_OK;
    tr_parquet_close(&work.query);
    return status;
}

/* Narrows the files' columns to those that the first argument asks for, and gives its schema. */
static tr_status choose_columns(tr_dataset *dataset, tr_arena *arena, const tr_type **schema,
                                tr_error *err) {
    static const char *const truths[] = {"false", "true", NULL};
    const tr_type *all = dataset->settings;
    size_t by_position;
    TR_TRY(tr_option_among(dataset, 1, truths, &by_position, err));
    tr_dataset asked = {0};
    if (!parse_schema(arena, tr_text_of(dataset->options[0]), &asked.schema, err)) {
        tr_error_prefix(err, "in ParquetLoader's schema: ");
        return TR_INVALID;
    }
    size_t count = asked.schema->field_count;
    tr_field *fields = TR_NEW_ARRAY(arena, tr_field, count);
    for (size_t i = 0; i < count; i++) {
        fields[i] = tr_with_default_names(arena, asked.schema)->fields[i];
        ptrdiff_t at = by_position ? (ptrdiff_t)i : tr_find_field(all, fields[i].name);
        if (at >= 0 && (size_t)at < all->field_count && !tr_is_complex(fields[i].type->kind))
            fields[i].type = all->fields[at].type;
        if (by_position && i < all->field_count) fields[i] = all->fields[i];
    }
    dataset->settings = (void *)tr_tuple_type(arena, fields, count);
    tr_adopt_schema(&asked, arena, dataset->settings);
    *schema = asked.schema;
    return TR_OK;
}

/* The settings are the rows' type under the names that the files use. */
static tr_status prepare(tr_dataset *dataset, tr_arena *arena, tr_error *err) {
    tr_file_list files = {0};
    tr_parquet_columns columns;
    TR_TRY(tr_list_location(&dataset->paths, arena, dataset->location, &files, err));
    if (files.count == 0)
        return tr_fail(err, TR_EMPTY, "'%s' has no Parquet file to take a schema from",
                       dataset->location);
    TR_TRY(tr_parquet_describe(arena, files.items, files.count, &columns, err));
    const tr_type *schema = dataset->settings = (void *)columns.row;
    if (*tr_option(dataset, 0, "")) TR_TRY(choose_columns(dataset, arena, &schema, err));
    else TR_TRY(prefer_pig_schema(arena, files.items, &schema, err));
    tr_adopt_schema(dataset, arena, schema);
    dataset->untyped_is_bytes = true;
    return TR_OK;
}

/* Each piece has to parse the file's footer, so they are fewer and larger than text's. */
static tr_status cut_later(const tr_dataset *dataset, const tr_file *file, uint64_t from,
                           uint64_t *cut, tr_error *err) {
    (void)dataset, (void)file, (void)err;
    *cut += 3 * (*cut - from);
    return TR_OK;
}

/* The numbers of the piece's first row and of the next piece's. */
static tr_status find_rows(tr_reading *reading, const char *paths, int64_t bounds[2],
                           tr_error *err) {
    piece_reader *state = reading->state;
    const tr_piece *piece = &reading->lines.source.piece;
    const char *sql =
        tr_arena_printf(reading->lasting,
                        "SELECT sum(if(start < %" PRIu64
                        ", count, 0))::BIGINT, sum(if(start < %" PRIu64 ", count, 0))::BIGINT "
                        "FROM (SELECT row_group_num_rows AS count, max(greatest(data_page_offset, "
                        "0)) OVER (ORDER BY row_group_id) AS start "
                        "FROM parquet_metadata(%s) WHERE column_id = 0 UNION ALL SELECT 0, 0)",
                        piece->start, piece->end, paths);
    TR_TRY(tr_parquet_start(&state->query, sql, err));
    TR_TRY(tr_parquet_fetch(&state->query, err));
    for (size_t i = 0; i < 2; i++)
        bounds[i] = *(const int64_t *)duckdb_vector_get_data(
            duckdb_data_chunk_get_vector(state->query.chunk, i));
    return TR_OK;
}

static tr_status start_query(tr_reading *reading, const char *select, tr_error *err) {
    piece_reader *state = reading->state;
    tr_arena *arena = reading->lasting;
    const tr_piece *piece = &reading->lines.source.piece;
    const char *paths = tr_parquet_paths(arena, piece->file, 1),
               *source = tr_parquet_source(arena, paths, "");
    if (piece->start > 0 || piece->end < piece->file->size) {
        int64_t bounds[2];
        TR_TRY(find_rows(reading, paths, bounds, err));
        reading->records = (uint64_t)bounds[0];
        source = tr_arena_printf(
            arena, "%s WHERE file_row_number >= %" PRId64 " AND file_row_number < %" PRId64,
            tr_parquet_source(arena, paths, ", file_row_number = true"), bounds[0], bounds[1]);
    }
    return tr_parquet_start(&state->query,
                            tr_arena_printf(arena, "SELECT %s NULL FROM %s", select, source), err);
}

static tr_status start(tr_reading *reading, tr_error *err) {
    piece_reader *state = reading->state;
    const tr_source *source = &reading->lines.source;
    const tr_file *file = source->piece.file;
    TR_TRY(tr_parquet_describe(reading->lasting, file, 1, &state->columns, err));
    state->sources = TR_NEW_ARRAY(reading->lasting, ptrdiff_t, reading->request_count);
    tr_buffer select = {.arena = reading->lasting};
    for (size_t i = 0; i < reading->request_count; i++) {
        ptrdiff_t at = state->sources[i] =
            tr_parquet_column_of(reading->dataset, reading->requests[i].field, &state->columns);
        tr_buffer_printf(&select, "%s, ", at < 0 ? "NULL" : state->columns.values[at].sql);
    }
    *source->progress +=
        (source->piece.end < file->size ? source->piece.end : file->size) - source->piece.start;
    return start_query(reading, tr_buffer_string(&select), err) == TR_OK
               ? TR_OK
               : tr_parquet_blame(file, err);
}

static void stop(void *state) { tr_parquet_close(&((piece_reader *)state)->query); }

static void copy_numbers(const tr_vector *vector, const tr_column *column, size_t rows) {
    memcpy(column->values, vector->data, rows * tr_fixed_width(column->type->kind));
    for (size_t row = 0; vector->valid && row < rows; row++)
        if (!tr_is_valid(vector->valid, row)) tr_set_invalid(column->valid, row);
}

static void fill_column(tr_reading *reading, size_t request, const tr_column *column, size_t rows) {
    const piece_reader *state = reading->state;
    if (state->sources[request] < 0) {
        for (size_t row = 0; row < rows; row++) tr_column_set(column, row, tr_null());
        return;
    }
    const tr_parquet_value *stored = &state->columns.values[state->sources[request]];
    tr_kind kind = column->type->kind;
    bool as_it_is = !tr_is_complex(kind) && stored->given->kind == kind;
    tr_vector vector = tr_vector_open(
        reading->batch, duckdb_data_chunk_get_vector(state->query.chunk, request), stored->given);
    if (as_it_is && tr_is_fixed_width(kind)) {
        copy_numbers(&vector, column, rows);
        return;
    }
    tr_value *values = tr_new_values(reading->batch, rows);
    tr_vector_read(reading->batch, &vector, 0, rows, values, 1);
    const tr_type *stated =
        tr_field_type(reading->dataset->settings, reading->requests[request].field);
    for (size_t row = 0; row < rows; row++) {
        tr_value value = values[row];
        if (!as_it_is) {
            value = tr_match_by_name(reading->batch, value, stored->type, stated, tr_null());
            value = tr_reading_convert(reading, request, reading->records + row + 1, value);
        }
        tr_column_set(column, row, value);
    }
}

static tr_status read_chunk(tr_reading *reading, const tr_column *columns, size_t capacity,
                            size_t *rows, tr_error *err) {
    (void)capacity;
    piece_reader *state = reading->state;
    if (tr_parquet_fetch(&state->query, err) != TR_OK)
        return tr_parquet_blame(reading->lines.source.piece.file, err);
    *rows = state->query.chunk ? duckdb_data_chunk_get_size(state->query.chunk) : 0;
    for (size_t i = 0; *rows > 0 && i < reading->request_count; i++)
        fill_column(reading, i, &columns[i], *rows);
    reading->records += *rows;
    return TR_OK;
}

const tr_format tr_parquet_loader = {
    .names = {"org.apache.pig.builtin.ParquetLoader", "org.apache.parquet.pig.ParquetLoader",
              "parquet.pig.ParquetLoader"},
    .most_options = 2,
    .binary = true,
    .prepare_load = prepare,
    .find_cut = cut_later,
    .state_size = sizeof(piece_reader),
    .start = start,
    .stop = stop,
    .read_columns = read_chunk,
    .fills_batches = true,
};

void tr_parquet_provide(void) {
    static const tr_format *const formats[] = {&tr_parquet_loader, &tr_parquet_storer, NULL};
    tr_format_provide(formats);
}
