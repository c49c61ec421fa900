/* DuckDB's vectors as the columns that routines take. Numbers are not copied. */
#include "base/calendar.h"
#include "columns.h"
#include "engine/vector.h"

/* The rows of a constant all name the same items, which are then read once. */
static void read_lists(tr_arena *arena, const tr_vector *vector, size_t rows, tr_value *out) {
    const duckdb_list_entry *lists = vector->data;
    for (size_t row = 0; row < rows; row++) {
        bool repeats = row && !tr_is_null(out[row - 1]) && tr_is_valid(vector->valid, row) &&
                       memcmp(&lists[row], &lists[row - 1], sizeof *lists) == 0;
        if (repeats) out[row] = out[row - 1];
        else tr_vector_read(arena, vector, row, 1, out + row, 1);
    }
}

/* A constant's rows get one value, by which the routine sees at once that they are alike. */
static void read_strings(tr_arena *arena, const tr_vector *vector, size_t rows, tr_value *out) {
    const duckdb_string_t *strings = vector->data;
    bool repeats = rows > 1 && !vector->valid &&
                   memcmp(strings, strings + 1, (rows - 1) * sizeof *strings) == 0;
    tr_vector_read(arena, vector, 0, repeats ? 1 : rows, out, 1);
    if (!repeats) return;
    const tr_value constant = *out;
    for (size_t row = 1; row < rows; row++) out[row] = constant;
}

/* Months and years are as long as DuckDB's epoch() makes them. */
static int64_t *read_intervals(tr_arena *arena, const tr_vector *vector, size_t rows) {
    int64_t *micros = TR_NEW_ARRAY(arena, int64_t, rows);
    for (size_t row = 0; row < rows; row++) {
        if (!tr_is_valid(vector->valid, row)) continue;
        duckdb_interval span = ((const duckdb_interval *)vector->data)[row];
        int years = span.months / 12;
        double days = 365.25 * years + 30.0 * (span.months % 12) + span.days;
        double total = days * TR_DAY * 1000 + (double)span.micros;
        micros[row] = total < 0 ? -1 : total < 0x1p63 ? (int64_t)total : INT64_MAX;
    }
    return micros;
}

tr_column tr_read_column(tr_arena *arena, duckdb_vector vector, const tr_type *type, size_t rows) {
    tr_vector opened = tr_vector_open(arena, vector, type);
    tr_column column = {type, opened.data, opened.valid};
    if (type == &tr_interval_type) column.values = read_intervals(arena, &opened, rows);
    if (tr_is_fixed_width(type->kind)) return column;
    column.values = tr_new_values(arena, rows);
    if (type->kind == TR_BAG) read_lists(arena, &opened, rows, column.values);
    else read_strings(arena, &opened, rows, column.values);
    return column;
}

static tr_status read_record(tr_routine_call *call, const char *name, duckdb_vector vector,
                             size_t rows, tr_column *out) {
    duckdb_type id = tr_type_id_of(vector);
    *out = (tr_column){.type = tr_type_of(TR_TUPLE)};
    if (id == DUCKDB_TYPE_STRUCT) *out = tr_read_fields(call->arena, vector, rows);
    if (id == DUCKDB_TYPE_STRUCT || id == DUCKDB_TYPE_SQLNULL) return TR_OK;
    tr_error_set(call->err, "%s: '%s' must be a struct", call->overload->routine->name, name);
    tr_error_hint(call->err, "pass a table's alias for its whole row, or write {name: value, ...}");
    return TR_INVALID;
}

static tr_status read_argument(tr_routine_call *call, tr_field parameter, duckdb_vector vector,
                               size_t rows, tr_column *out) {
    if (tr_is_open_tuple(parameter.type))
        return read_record(call, parameter.name, vector, rows, out);
    *out = parameter.type->kind == TR_ANY
               ? tr_read_any_column(call->arena, vector, rows)
               : tr_read_column(call->arena, vector, parameter.type, rows);
    if (out->type->kind != TR_NULL) return TR_OK;
    tr_error_set(call->err, "%s: '%s' must be a number, text, bytes, a time or a struct of those",
                 call->overload->routine->name, parameter.name);
    tr_error_hint(call->err, "cast it to VARCHAR");
    return TR_INVALID;
}

tr_status tr_read_arguments(tr_routine_call *call, duckdb_data_chunk chunk, tr_arguments *out) {
    size_t count = duckdb_data_chunk_get_column_count(chunk);
    tr_column *columns = TR_NEW_ARRAY(call->arena, tr_column, count);
    *out = (tr_arguments){columns, count, duckdb_data_chunk_get_size(chunk)};
    for (size_t i = 0; i < count; i++)
        TR_TRY(read_argument(call, call->overload->parameters[i],
                             duckdb_data_chunk_get_vector(chunk, i), out->rows, columns + i));
    return TR_OK;
}
