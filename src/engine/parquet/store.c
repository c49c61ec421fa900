/* ParquetStorer. */
#include "engine/parquet/files.h"
#include "engine/parquet/parquet.h"
#include "value/schema_text.h"

/* The type with bytes for whatever has none; NULL if it has a tuple whose fields are unknown. */
static const tr_type *storable(tr_arena *arena, const tr_type *type) {
    if (type->kind == TR_ANY || type->kind == TR_NULL) return tr_type_of(TR_BYTEARRAY);
    if (type->element) {
        const tr_type *element = storable(arena, type->element);
        return element ? TR_NEW(arena, tr_type, .kind = type->kind, .element = element) : NULL;
    }
    if (type->kind != TR_TUPLE) return type;
    tr_field *fields = TR_NEW_ARRAY(arena, tr_field, type->field_count);
    for (size_t i = 0; i < type->field_count; i++) {
        fields[i] = (tr_field){type->fields[i].name, storable(arena, type->fields[i].type)};
        if (!fields[i].type) return NULL;
    }
    return type->field_count ? tr_tuple_type(arena, fields, type->field_count) : NULL;
}

static tr_status prepare(tr_dataset *dataset, tr_arena *arena, tr_error *err) {
    TR_TRY(tr_require_schema(dataset, err));
    dataset->settings = (void *)storable(arena, tr_with_default_names(arena, dataset->schema));
    if (dataset->settings) return TR_OK;
    tr_error_set(err, "ParquetStorer needs to know the fields of every tuple and bag");
    tr_error_hint(err, "declare them with AS, or with a cast");
    return TR_INVALID;
}

const tr_format tr_parquet_storer = {
    .names = {"org.apache.pig.builtin.ParquetStorer", "org.apache.parquet.pig.ParquetStorer",
              "parquet.pig.ParquetStorer"},
    .binary = true,
    .prepare_store = prepare,
    .suffix = ".parquet",
};

const tr_type *tr_parquet_stored_type(const tr_dataset *target) {
    return target && target->format == &tr_parquet_storer ? target->settings : NULL;
}

/* Appends the SQL that turns the engine's form of a value into Parquet's. */
static void put_value(tr_buffer *out, const tr_type *type, const char *value, size_t depth);

static void put_tuple(tr_buffer *out, const tr_type *tuple, const char *value, size_t depth) {
    tr_buffer_printf(out, "CASE WHEN %s IS NOT NULL THEN struct_pack(", value);
    for (size_t i = 0; i < tuple->field_count; i++) {
        if (i > 0) tr_buffer_puts(out, ", ");
        tr_table_database_quote(out, '"', tuple->fields[i].name);
        tr_buffer_puts(out, " := ");
        put_value(out, tuple->fields[i].type, tr_arena_printf(out->arena, "%s['f%zu']", value, i),
                  depth);
    }
    tr_buffer_puts(out, ") END");
}

static void put_value(tr_buffer *out, const tr_type *type, const char *value, size_t depth) {
    const char *item = tr_arena_printf(out->arena, "item%zu", depth);
    switch (type->kind) {
    case TR_TUPLE: put_tuple(out, type, value, depth); break;
    case TR_BAG:
        tr_buffer_printf(out, "list_transform(%s, lambda %s: ", value, item);
        put_value(out, type->element, item, depth + 1);
        tr_buffer_put(out, ')');
        break;
    case TR_MAP:
        tr_buffer_printf(out,
                         "map_from_entries(list_transform(map_entries(%s), lambda %s: (%s['key'], ",
                         value, item, item);
        put_value(out, type->element, tr_arena_printf(out->arena, "%s['value']", item), depth + 1);
        tr_buffer_puts(out, ")))");
        break;
    case TR_DATETIME:
        tr_buffer_printf(out, "make_timestamptz((%s >> %d) * 1000)", value, TR_ZONE_BITS);
        break;
    default: tr_buffer_puts(out, value);
    }
}

/* DuckDB's words name the hidden folder, and may come wrapped in JSON. */
static void reword_write_error(const tr_dataset *target, tr_error *err) {
    const tr_error cause = *err;
    const char *reason = strstr(cause.message, "Could not write file");
    if (!reason) reason = strstr(cause.message, "Cannot open file");
    if (reason) reason = strstr(reason, "\": ");
    if (reason)
        tr_error_set(err, "cannot write %s: %.*s", target->location, (int)strcspn(reason + 3, "\""),
                     reason + 3);
}

tr_status tr_parquet_store(tr_executor *executor, const tr_query *query, tr_output *output) {
    tr_arena *arena = executor->arena;
    const tr_type *row = tr_parquet_stored_type(query->target);
    tr_buffer sql = {.arena = arena}, names = {.arena = arena};
    for (size_t i = 0; i < row->field_count; i++) {
        tr_buffer_puts(&sql, i ? ", " : "COPY (SELECT ");
        put_value(&sql, row->fields[i].type, tr_arena_printf(arena, "field%zu", i), 0);
        tr_buffer_puts(&sql, " AS ");
        tr_table_database_quote(&sql, '"', row->fields[i].name);
        tr_buffer_printf(&names, "%sfield%zu", i ? ", " : "", i);
    }
    tr_buffer_printf(&sql, " FROM (%s) AS stored(%s)) TO ", query->sql, tr_buffer_string(&names));
    tr_table_database_quote(&sql, '\'',
                            tr_path_resolve(arena, tr_output_claim_part(output, arena)));
    tr_buffer_puts(&sql, " (FORMAT parquet, PRESERVE_ORDER true)");
    tr_status status =
        tr_database_execute(executor->database, tr_buffer_string(&sql), &executor->failure);
    if (status == TR_IO) reword_write_error(query->target, &executor->failure.error);
    return status;
}
