#include "cli/testing/given.h"

#include "base/decimal.h"
#include "storage/output.h"
#include "value/cast.h"
#include "value/schema_text.h"

/* Of the formats, this one keeps every value as it is, in rows with a schema or without. */
#define FORMAT "BinStorage"

bool tr_states_schema(const tr_test_table *given) {
    TR_EACH (cell, given->heading) {
        tr_text title = tr_span_text(cell->span);
        const char *colon = memchr(title.data, ':', title.size);
        if (colon && colon[1] != ':') return true;
    }
    return false;
}

static const tr_type *stated_schema(tr_diagnostics *diagnostics, tr_test_row heading) {
    tr_field *fields = TR_NEW_ARRAY(diagnostics->arena, tr_field, heading.count);
    for (size_t i = 0; i < heading.count; i++) {
        tr_text title = tr_span_text(heading.items[i].span);
        tr_error error = {.message = "expected one field, as name:type"};
        size_t at = 0;
        if (tr_parse_field(diagnostics->arena, title, &at, &fields[i], &error) == TR_OK &&
            at == title.size)
            continue;
        tr_diagnose_failure(diagnostics, heading.items[i].span, &error);
        return NULL;
    }
    return tr_tuple_type(diagnostics->arena, fields, heading.count);
}

/* A loader would make null of a slip, or cut a fraction, and the test would mislead. */
static tr_value cell_value(tr_diagnostics *diagnostics, tr_test_cell cell, const tr_type *type) {
    if (tr_is_null(cell.value) || tr_is_untyped(type->kind)) return cell.value;
    tr_text text = tr_value_text(cell.value);
    tr_value value = type->kind == TR_CHARARRAY && text.size == 0
                         ? tr_chararray(text)
                         : tr_value_cast(diagnostics->arena, cell.value, type);
    if (tr_is_null(value) || (tr_is_integer(type->kind) && !tr_parse_long(text, &(int64_t){0})))
        tr_diagnose(diagnostics, TR_ERROR, cell.span, "this is not of the type %s",
                    tr_type_name(diagnostics->arena, type))
            ->hint = "an empty cell is null";
    return value;
}

static tr_value *typed_rows(tr_diagnostics *diagnostics, const tr_test_table *given,
                            const tr_type *schema, const size_t *fields) {
    size_t width = schema->field_count;
    for (size_t i = 0; i < given->heading.count; i++)
        if (fields[i] >= width) width = fields[i] + 1;
    tr_value *rows = tr_new_values(diagnostics->arena, given->rows.count);
    for (size_t row = 0; row < given->rows.count; row++) {
        tr_value *values = TR_NEW_ARRAY(diagnostics->arena, tr_value, width);
        for (size_t i = 0; i < given->heading.count; i++)
            values[fields[i]] = cell_value(diagnostics, given->rows.items[row].items[i],
                                           tr_field_type(schema, fields[i]));
        rows[row] = tr_tuple(values, width);
    }
    return rows;
}

static tr_status save(tr_arena *arena, const char *path, tr_value *rows, size_t count,
                      tr_error *err) {
    tr_dataset dataset = {
        .location = path, .format = tr_format_find(FORMAT), .schema = tr_type_of(TR_TUPLE)};
    tr_output *output;
    tr_writer *writer = NULL;
    TR_TRY(tr_dataset_prepare_store(&dataset, arena, err));
    TR_TRY(tr_output_open(&dataset, TR_MAP_PARTS, &output, err));
    tr_status status = tr_writer_open(output, 0, &writer, err);
    if (status == TR_OK)
        status = tr_writer_write(writer, &(tr_column){dataset.schema, .values = rows}, count, err);
    if (status == TR_OK) status = tr_writer_finish(writer, err);
    if (writer) tr_writer_close(writer);
    if (status == TR_OK) status = tr_output_commit(output, err);
    tr_output_close(output);
    return status;
}

tr_ast_statement *tr_load_given(tr_diagnostics *diagnostics, const tr_test_table *given,
                                const tr_type *schema, const char *path) {
    tr_arena *arena = diagnostics->arena;
    size_t *fields = TR_NEW_ARRAY(arena, size_t, given->heading.count);
    for (size_t i = 0; i < given->heading.count; i++) fields[i] = i;
    if (tr_states_schema(given)) schema = stated_schema(diagnostics, given->heading);
    else if (!tr_match_heading(diagnostics, given, schema, fields)) return NULL;
    if (!schema) return NULL;
    tr_error error;
    if (save(arena, path, typed_rows(diagnostics, given, schema, fields), given->rows.count,
             &error) != TR_OK)
        tr_diagnose_failure(diagnostics, given->span, &error);
    if (diagnostics->error_count > 0) return NULL;
    tr_ast_relation *load =
        TR_NEW(arena, tr_ast_relation, TR_AST_LOAD, given->span, .location = path,
               .location_span = given->span, .using = {given->span, .name = FORMAT},
               .as = tr_is_open_tuple(schema) ? NULL : schema);
    return TR_NEW(arena, tr_ast_statement, TR_AST_ASSIGN, given->span, given->alias,
                  .relation = load);
}
