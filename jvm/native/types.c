#include "types.h"

#include "catalog/sql/routine.h"

const tr_type tr_date_type = {.kind = TR_LONG}, tr_foreign_type = {.kind = TR_NULL};

/* A code is a kind, or else stands for one of these, in the order of Java's Kind. */
static const tr_type *const special_types[] = {&tr_timestamp_type, &tr_interval_type, &tr_date_type,
                                               &tr_foreign_type};
enum { FIRST_SPECIAL = TR_ANY + 1, NAME = 0, CODE, INNER };

static int code_of(const tr_type *type) {
    for (size_t i = 0; i < TR_COUNT(special_types); i++)
        if (type == special_types[i]) return FIRST_SPECIAL + (int)i;
    return (int)type->kind;
}

tr_value tr_field_to_value(tr_arena *arena, tr_field field) {
    const tr_type *type = field.type;
    tr_field element = {type->element_name, type->element};
    const tr_field *inner = type->element ? &element : type->fields;
    size_t count = type->element ? 1 : type->field_count;
    tr_value *items = tr_new_values(arena, INNER + count);
    items[NAME] = field.name ? tr_chararray(tr_text_of(field.name)) : tr_null();
    items[CODE] = tr_long(code_of(type));
    for (size_t i = 0; i < count; i++) items[INNER + i] = tr_field_to_value(arena, inner[i]);
    return tr_tuple(items, INNER + count);
}

static const tr_type *type_from_value(tr_arena *arena, tr_value value) {
    int64_t code = value.items[CODE].integer;
    size_t count = value.size - INNER;
    if (code >= FIRST_SPECIAL) return special_types[code - FIRST_SPECIAL];
    if (!count) return tr_type_of((tr_kind)code);
    tr_field *inner = TR_NEW_ARRAY(arena, tr_field, count);
    for (size_t i = 0; i < count; i++)
        inner[i] = tr_field_from_value(arena, value.items[INNER + i]);
    if (code == TR_TUPLE) return tr_tuple_type(arena, inner, count);
    return TR_NEW(arena, tr_type, (tr_kind)code, .element = inner->type,
                  .element_name = inner->name);
}

tr_field tr_field_from_value(tr_arena *arena, tr_value value) {
    return (tr_field){tr_string_from_value(arena, value.items[NAME]),
                      type_from_value(arena, value)};
}

const char *tr_string_from_value(tr_arena *arena, tr_value value) {
    return tr_is_null(value) ? NULL : tr_arena_string(arena, value.bytes, value.size);
}
