#include "udf/schema.h"

#include "udf/worker.h"
#include "value/schema_text.h"

static tr_value fields_value(tr_arena *arena, const tr_field *fields, size_t count) {
    tr_value *items = tr_new_values(arena, count);
    for (size_t i = 0; i < count; i++) {
        const tr_type *type = fields[i].type;
        tr_value *parts = tr_new_values(arena, 3);
        parts[0] = tr_string_value(fields[i].name);
        parts[1] = tr_int(type->kind == TR_ANY ? TR_BYTEARRAY : (int32_t)type->kind);
        parts[2] = type->element && type->element->kind != TR_ANY
                       ? fields_value(arena, &(tr_field){type->element_name, type->element}, 1)
                       : fields_value(arena, type->fields, type->field_count);
        items[i] = tr_tuple(parts, 3);
    }
    return tr_tuple(items, count);
}

tr_value tr_schema_value(tr_arena *arena, const tr_type *tuple) {
    return fields_value(arena, tuple->fields, tuple->field_count);
}

static const tr_type *tuple_of_fields(tr_arena *arena, tr_value fields);

static const tr_type *type_of_parts(tr_arena *arena, tr_kind kind, tr_value inner) {
    if (!tr_is_complex(kind) || inner.size == 0) return tr_type_of(kind ? kind : TR_BYTEARRAY);
    const tr_type *tuple = tuple_of_fields(arena, inner);
    const tr_field *first = tuple->fields;
    if (kind == TR_TUPLE) return tuple;
    if (kind == TR_MAP) return tr_map_type(arena, first->type);
    /* Pig lets a bag's schema leave out the tuple. */
    if (inner.size > 1 || first->type->kind != TR_TUPLE) return tr_bag_type(arena, tuple);
    return TR_NEW(arena, tr_type, TR_BAG, .element = first->type, .element_name = first->name);
}

static const tr_type *tuple_of_fields(tr_arena *arena, tr_value fields) {
    tr_field *items = TR_NEW_ARRAY(arena, tr_field, fields.size);
    for (size_t i = 0; i < fields.size; i++) {
        const tr_value *parts = fields.items[i].items;
        if (parts[0].size) items[i].name = tr_arena_string(arena, parts[0].bytes, parts[0].size);
        items[i].type = type_of_parts(arena, (tr_kind)parts[1].integer, parts[2]);
    }
    return fields.size ? tr_tuple_type(arena, items, fields.size) : tr_type_of(TR_TUPLE);
}

tr_status tr_schema_of_value(tr_arena *arena, tr_value schema, const tr_type **tuple,
                             tr_error *err) {
    if (schema.kind != TR_CHARARRAY) {
        *tuple = tuple_of_fields(arena, schema);
        return TR_OK;
    }
    tr_text text = tr_value_text(schema);
    size_t at = 0;
    tr_status status = tr_parse_fields(arena, text, &at, tuple, err);
    if (status == TR_OK && at < text.size)
        status = tr_fail(err, TR_INVALID, "'%c' is unexpected", text.data[at]);
    if (status != TR_OK) tr_error_prefix(err, "in the schema '%.*s': ", TR_TEXT_ARGS(text));
    return status;
}

const tr_type *tr_loosen(tr_arena *arena, const tr_type *type) {
    if (type->kind == TR_BYTEARRAY) return tr_type_of(TR_ANY);
    if (!tr_is_complex(type->kind) || tr_is_open_tuple(type)) return type;
    tr_type *loose = tr_arena_copy(arena, type, sizeof *type);
    if (type->element) {
        loose->element = tr_loosen(arena, type->element);
        return loose;
    }
    tr_field *fields = tr_arena_copy(arena, type->fields, type->field_count * sizeof *fields);
    for (size_t i = 0; i < type->field_count; i++)
        fields[i].type = tr_loosen(arena, fields[i].type);
    loose->fields = fields;
    return loose;
}
