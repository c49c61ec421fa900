#include "udf/values.h"

#include "base/utf8.h"
#include "value/cast.h"
#include "value/datetime.h"
#include "value/text_form.h"

static tr_status refuse(tr_arena *arena, tr_value value, const tr_type *type, tr_error *err) {
    tr_buffer shown = {.arena = arena};
    tr_value_print(&shown, value);
    tr_text excerpt = tr_excerpt(tr_utf8_repair(arena, tr_buffer_text(&shown)));
    tr_error_set(err, "it returned the %s %.*s where its schema has %s", tr_kind_name(value.kind),
                 TR_TEXT_ARGS(excerpt), tr_type_name(arena, type));
    tr_error_hint(err, "make the function and its output schema agree");
    return TR_INVALID;
}

static tr_status conform_tuple(tr_arena *arena, tr_value *value, const tr_type *type,
                               tr_error *err) {
    if (tr_is_open_tuple(type)) return TR_OK;
    if (value->size > type->field_count) return refuse(arena, *value, type, err);
    tr_value *fields = tr_new_values(arena, type->field_count);
    for (size_t i = 0; i < type->field_count; i++) {
        fields[i] = tr_value_field(*value, i);
        TR_TRY(tr_conform(arena, &fields[i], type->fields[i].type, err));
    }
    *value = tr_tuple(fields, type->field_count);
    return TR_OK;
}

static tr_status conform_elements(tr_arena *arena, tr_value *value, const tr_type *type,
                                  tr_error *err) {
    size_t count = tr_item_count(*value), step = value->kind == TR_MAP ? 2 : 1;
    tr_value *items = tr_arena_copy(arena, value->items, count * sizeof *items);
    for (size_t i = step - 1; i < count; i += step)
        TR_TRY(tr_conform(arena, &items[i], type->element, err));
    value->items = items;
    return TR_OK;
}

static tr_status conform_scalar(tr_arena *arena, tr_value *value, const tr_type *type,
                                tr_error *err) {
    tr_value cast = tr_is_complex(value->kind) ? tr_null() : tr_value_cast(arena, *value, type);
    bool changed =
        tr_is_integer(type->kind) &&
        (tr_is_real(value->kind) ? (double)cast.integer != value->real
                                 : tr_is_integer(value->kind) && cast.integer != value->integer);
    if (tr_is_null(cast) || changed) return refuse(arena, *value, type, err);
    *value = cast;
    return TR_OK;
}

tr_status tr_conform(tr_arena *arena, tr_value *value, const tr_type *type, tr_error *err) {
    if (tr_is_null(*value) || type->kind == TR_ANY) return TR_OK;
    if (value->kind == type->kind) {
        if (type->kind == TR_TUPLE) return conform_tuple(arena, value, type, err);
        return type->element ? conform_elements(arena, value, type, err) : TR_OK;
    }
    /* A one-field tuple and its field stand for each other. */
    if (type->kind == TR_TUPLE && type->field_count <= 1)
        *value = tr_tuple(tr_arena_copy(arena, value, sizeof *value), 1);
    else if (value->kind == TR_TUPLE && value->size == 1) *value = value->items[0];
    else return conform_scalar(arena, value, type, err);
    return tr_conform(arena, value, type, err);
}

tr_value tr_with_offsets(tr_arena *arena, tr_value value) {
    if (value.kind == TR_DATETIME) {
        int64_t millis = tr_datetime_millis(value.datetime);
        int32_t offset = tr_zone_offset(tr_datetime_zone(value.datetime), millis);
        value.datetime = tr_datetime_of(millis, tr_fixed_zone(offset / TR_MINUTE));
    } else if (tr_is_complex(value.kind)) {
        tr_value *items = tr_new_values(arena, tr_item_count(value));
        for (size_t i = 0; i < tr_item_count(value); i++)
            items[i] = tr_with_offsets(arena, value.items[i]);
        value.items = items;
    }
    return value;
}

bool tr_may_hold_datetime(const tr_type *type) {
    if (type->element) return tr_may_hold_datetime(type->element);
    for (size_t i = 0; i < type->field_count; i++)
        if (tr_may_hold_datetime(type->fields[i].type)) return true;
    return type->kind == TR_DATETIME || type->kind == TR_ANY || tr_is_open_tuple(type);
}
