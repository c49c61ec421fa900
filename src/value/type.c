#include "value/type.h"

#include "base/name_table.h"

enum { FEWEST_INDEXED = 32 };

#define SCALAR(name) [name] = {.kind = (name)}

static const tr_type plain_types[] = {
    SCALAR(TR_NULL),
    SCALAR(TR_BOOLEAN),
    SCALAR(TR_INT),
    SCALAR(TR_LONG),
    SCALAR(TR_FLOAT),
    SCALAR(TR_DOUBLE),
    SCALAR(TR_BIGINTEGER),
    SCALAR(TR_BIGDECIMAL),
    SCALAR(TR_DATETIME),
    SCALAR(TR_CHARARRAY),
    SCALAR(TR_BYTEARRAY),
    SCALAR(TR_ANY),
    [TR_TUPLE] = {.kind = TR_TUPLE},
    [TR_BAG] = {.kind = TR_BAG, .element = &plain_types[TR_TUPLE]},
    [TR_MAP] = {.kind = TR_MAP, .element = &plain_types[TR_ANY]},
};

const tr_type *tr_type_of(tr_kind kind) { return &plain_types[kind]; }

const char *tr_unprefixed(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

bool tr_is_prefixed(const char *full, const char *name) {
    size_t full_size = strlen(full), size = strlen(name);
    return full_size > size + 2 && strcmp(full + full_size - size, name) == 0 &&
           memcmp(full + full_size - size - 2, "::", 2) == 0;
}

/* A hash table that chains the fields by their unprefixed names. Positions count from 1. */
typedef struct tr_field_index {
    uint32_t *first, *next;
} field_index;

static size_t bucket_of(const char *name, size_t count) {
    return tr_name_hash(tr_text_of(tr_unprefixed(name))) % count;
}

static const field_index *index_fields(tr_arena *arena, const tr_field *fields, size_t count) {
    uint32_t *first = TR_NEW_ARRAY(arena, uint32_t, 2 * count), *next = first + count;
    for (size_t i = 0; i < count; i++) {
        if (!fields[i].name) continue;
        uint32_t *head = &first[bucket_of(fields[i].name, count)];
        next[i] = *head;
        *head = (uint32_t)i + 1;
    }
    return TR_NEW(arena, field_index, first, next);
}

ptrdiff_t tr_find_field(const tr_type *tuple, const char *name) {
    const field_index *index = tuple->index;
    ptrdiff_t exact = TR_NO_FIELD, prefixed = TR_NO_FIELD;
    size_t at = index ? index->first[bucket_of(name, tuple->field_count)] : tuple->field_count;
    for (; at > 0; at = index ? index->next[at - 1] : at - 1) {
        const char *full = tuple->fields[at - 1].name;
        if (!full) continue;
        if (strcmp(full, name) == 0)
            exact = exact == TR_NO_FIELD ? (ptrdiff_t)at - 1 : TR_AMBIGUOUS_FIELD;
        else if (tr_is_prefixed(full, name))
            prefixed = prefixed == TR_NO_FIELD ? (ptrdiff_t)at - 1 : TR_AMBIGUOUS_FIELD;
    }
    return exact != TR_NO_FIELD ? exact : prefixed;
}

const tr_type *tr_tuple_type(tr_arena *arena, const tr_field *fields, size_t count) {
    return TR_NEW(arena, tr_type, .kind = TR_TUPLE, .field_count = count,
                  .fields = tr_arena_copy(arena, fields, count * sizeof *fields),
                  .index = count >= FEWEST_INDEXED ? index_fields(arena, fields, count) : NULL);
}

const tr_type *tr_bag_type(tr_arena *arena, const tr_type *tuple) {
    return TR_NEW(arena, tr_type, .kind = TR_BAG, .element = tuple);
}

const tr_type *tr_map_type(tr_arena *arena, const tr_type *value) {
    return TR_NEW(arena, tr_type, .kind = TR_MAP, .element = value);
}

bool tr_type_same(const tr_type *a, const tr_type *b) {
    if (a == b) return true;
    if (a->kind != b->kind || a->field_count != b->field_count) return false;
    for (size_t i = 0; i < a->field_count; i++)
        if (!tr_type_same(a->fields[i].type, b->fields[i].type)) return false;
    return !a->element || tr_type_same(a->element, b->element);
}

static const tr_type *merge_tuples(tr_arena *arena, const tr_type *a, const tr_type *b) {
    if (a->field_count != b->field_count) return tr_type_of(TR_TUPLE);
    tr_field *fields = TR_NEW_ARRAY(arena, tr_field, a->field_count);
    for (size_t i = 0; i < a->field_count; i++) {
        const tr_type *merged = tr_type_merge(arena, a->fields[i].type, b->fields[i].type);
        fields[i].name = a->fields[i].name ? a->fields[i].name : b->fields[i].name;
        fields[i].type = merged ? merged : tr_type_of(TR_ANY);
    }
    return tr_tuple_type(arena, fields, a->field_count);
}

const tr_type *tr_type_merge(tr_arena *arena, const tr_type *a, const tr_type *b) {
    if (a->kind == TR_NULL || b->kind == TR_NULL) return a->kind == TR_NULL ? b : a;
    if (tr_is_untyped(a->kind) && tr_is_untyped(b->kind)) return a->kind == TR_ANY ? a : b;
    if (tr_is_untyped(a->kind) || tr_is_untyped(b->kind)) return tr_is_untyped(a->kind) ? b : a;
    if (tr_is_number(a->kind) && tr_is_number(b->kind)) {
        const tr_type *wide = a->kind > b->kind ? a : b;
        bool has_fraction = tr_is_real(a->kind) || tr_is_real(b->kind);
        return wide->kind == TR_BIGINTEGER && has_fraction ? tr_type_of(TR_BIGDECIMAL) : wide;
    }
    if (a->kind != b->kind) return NULL;
    if (a->kind == TR_TUPLE) return merge_tuples(arena, a, b);
    if (!a->element) return a;
    const tr_type *element = tr_type_merge(arena, a->element, b->element);
    if (!element || a->element->kind == TR_ANY || b->element->kind == TR_ANY)
        element = tr_type_of(TR_ANY);
    return TR_NEW(arena, tr_type, .kind = a->kind, .element = element,
                  .element_name = a->element_name);
}

const char *tr_kind_name(tr_kind kind) {
    static const char *const names[] = {
        [TR_NULL] = "bytearray",
        [TR_BOOLEAN] = "boolean",
        [TR_INT] = "int",
        [TR_LONG] = "long",
        [TR_FLOAT] = "float",
        [TR_DOUBLE] = "double",
        [TR_BIGINTEGER] = "biginteger",
        [TR_BIGDECIMAL] = "bigdecimal",
        [TR_DATETIME] = "datetime",
        [TR_CHARARRAY] = "chararray",
        [TR_BYTEARRAY] = "bytearray",
        [TR_TUPLE] = "tuple",
        [TR_BAG] = "bag",
        [TR_MAP] = "map",
        [TR_ANY] = "bytearray",
    };
    return names[kind];
}

static void print_field(tr_buffer *out, const char *name, const tr_type *type) {
    if (name) tr_buffer_printf(out, "%s: ", name);
    tr_type_print(out, type);
}

void tr_fields_print(tr_buffer *out, const tr_type *tuple) {
    for (size_t i = 0; i < tuple->field_count; i++) {
        if (i) tr_buffer_put(out, ',');
        print_field(out, tuple->fields[i].name, tuple->fields[i].type);
    }
}

void tr_type_print(tr_buffer *out, const tr_type *type) {
    switch (type->kind) {
    case TR_TUPLE:
        tr_buffer_put(out, '(');
        tr_fields_print(out, type);
        tr_buffer_put(out, ')');
        break;
    case TR_BAG:
        tr_buffer_put(out, '{');
        print_field(out, type->element_name, type->element);
        tr_buffer_put(out, '}');
        break;
    case TR_MAP:
        tr_buffer_puts(out, "map[");
        if (type->element->kind != TR_ANY) tr_type_print(out, type->element);
        tr_buffer_put(out, ']');
        break;
    default: tr_buffer_puts(out, tr_kind_name(type->kind));
    }
}

const char *tr_type_name(tr_arena *arena, const tr_type *type) {
    tr_buffer out = {.arena = arena};
    tr_type_print(&out, type);
    return tr_buffer_string(&out);
}
