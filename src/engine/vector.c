#include "engine/vector.h"

#include "value/cast.h"
#include "value/encoding.h"

static bool is_encoded(const tr_type *type) {
    return type->kind == TR_ANY || type->kind == TR_NULL || tr_is_open_tuple(type);
}

static duckdb_logical_type struct_type(tr_arena *arena, const tr_type *tuple) {
    size_t count = tuple->field_count;
    duckdb_logical_type *types = TR_NEW_ARRAY(arena, duckdb_logical_type, count);
    const char **names = TR_NEW_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) names[i] = tr_arena_printf(arena, "f%zu", i);
    for (size_t i = 0; i < count; i++) types[i] = tr_logical_type(arena, tuple->fields[i].type);
    duckdb_logical_type type = duckdb_create_struct_type(types, names, count);
    for (size_t i = 0; i < count; i++) duckdb_destroy_logical_type(&types[i]);
    return type;
}

duckdb_logical_type tr_logical_type(tr_arena *arena, const tr_type *type) {
    static const duckdb_type plain[] = {
        [TR_BOOLEAN] = DUCKDB_TYPE_BOOLEAN,    [TR_INT] = DUCKDB_TYPE_INTEGER,
        [TR_LONG] = DUCKDB_TYPE_BIGINT,        [TR_FLOAT] = DUCKDB_TYPE_FLOAT,
        [TR_DOUBLE] = DUCKDB_TYPE_DOUBLE,      [TR_BIGINTEGER] = DUCKDB_TYPE_VARCHAR,
        [TR_BIGDECIMAL] = DUCKDB_TYPE_VARCHAR, [TR_DATETIME] = DUCKDB_TYPE_BIGINT,
        [TR_CHARARRAY] = DUCKDB_TYPE_VARCHAR,  [TR_BYTEARRAY] = DUCKDB_TYPE_BLOB,
    };
    if (is_encoded(type)) return duckdb_create_logical_type(DUCKDB_TYPE_BLOB);
    if (type->kind == TR_TUPLE) return struct_type(arena, type);
    if (!type->element) return duckdb_create_logical_type(plain[type->kind]);
    return tr_collection_type(type->kind, tr_logical_type(arena, type->element));
}

duckdb_logical_type tr_collection_type(tr_kind kind, duckdb_logical_type element) {
    duckdb_logical_type key = duckdb_create_logical_type(DUCKDB_TYPE_VARCHAR);
    duckdb_logical_type whole =
        kind == TR_BAG ? duckdb_create_list_type(element) : duckdb_create_map_type(key, element);
    duckdb_destroy_logical_type(&key);
    duckdb_destroy_logical_type(&element);
    return whole;
}

tr_vector tr_vector_open(tr_arena *arena, duckdb_vector handle, const tr_type *type) {
    tr_vector vector = {type, handle, .valid = duckdb_vector_get_validity(handle)};
    if (type->field_count == 0) vector.data = duckdb_vector_get_data(handle);
    if (!tr_is_complex(type->kind) || is_encoded(type)) return vector;

    vector.children = TR_NEW_ARRAY(arena, tr_vector, type->element ? 1 : type->field_count);
    for (size_t i = 0; i < type->field_count; i++)
        vector.children[i] =
            tr_vector_open(arena, duckdb_struct_vector_get_child(handle, i), type->fields[i].type);
    if (!type->element) return vector;
    const tr_field entry[] = {{.type = tr_type_of(TR_CHARARRAY)}, {.type = type->element}};
    const tr_type *item = type->kind == TR_BAG ? type->element : tr_tuple_type(arena, entry, 2);
    vector.children[0] = tr_vector_open(arena, duckdb_list_vector_get_child(handle), item);
    return vector;
}

static inline tr_text string_at(const tr_vector *vector, size_t row) {
    const duckdb_string_t *string = (const duckdb_string_t *)vector->data + row;
    size_t size = string->value.inlined.length;
    bool inlined = size <= sizeof string->value.inlined.inlined;
    return (tr_text){inlined ? string->value.inlined.inlined : string->value.pointer.ptr, size};
}

/* The fields of `count` tuples, one tuple after another. */
static tr_value *read_fields(tr_arena *arena, const tr_vector *tuples, size_t first, size_t count) {
    size_t width = tuples->type->field_count;
    tr_value *fields = tr_new_values(arena, count * width);
    for (size_t i = 0; i < width; i++)
        tr_vector_read(arena, &tuples->children[i], first, count, fields + i, width);
    return fields;
}

static tr_value read_list(tr_arena *arena, const tr_vector *vector, size_t row) {
    duckdb_list_entry list = ((const duckdb_list_entry *)vector->data)[row];
    if (vector->type->kind == TR_MAP)
        return tr_map(read_fields(arena, vector->children, list.offset, list.length), list.length);
    tr_value *tuples = tr_new_values(arena, list.length);
    tr_vector_read(arena, vector->children, list.offset, list.length, tuples, 1);
    return tr_bag(tuples, list.length);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a statement */
#define READ_EACH(value)                                                  \
    for (size_t row = first; row < first + count; row++, out += stride) { \
        *out = tr_is_valid(vector->valid, row) ? (value) : tr_null();     \
    }

void tr_vector_read(tr_arena *arena, const tr_vector *vector, size_t first, size_t count,
                    tr_value *out, size_t stride) {
    const tr_kind kind = vector->type->kind;
    const size_t width = vector->type->field_count;
    const void *data = vector->data;
    const tr_value *fields = width ? read_fields(arena, vector, first, count) : NULL;
    switch (is_encoded(vector->type) ? TR_ANY : kind) {
    case TR_BOOLEAN: READ_EACH(tr_boolean(((const bool *)data)[row])); break;
    case TR_INT: READ_EACH(tr_int(((const int32_t *)data)[row])); break;
    case TR_LONG:
    case TR_DATETIME: READ_EACH(((tr_value){kind, .integer = ((const int64_t *)data)[row]})); break;
    case TR_FLOAT: READ_EACH(tr_float(((const float *)data)[row])); break;
    case TR_DOUBLE: READ_EACH(tr_double(((const double *)data)[row])); break;
    case TR_TUPLE: READ_EACH(tr_tuple(fields + (row - first) * width, width)); break;
    case TR_BAG:
    case TR_MAP: READ_EACH(read_list(arena, vector, row)); break;
    case TR_ANY: READ_EACH(tr_value_decode(arena, string_at(vector, row))); break;
    default: READ_EACH(tr_bytes_value(kind, string_at(vector, row)));
    }
}

/* A column for each field of these tuples. */
static tr_column *spread(tr_arena *arena, const tr_value *tuples, const tr_type *schema,
                         size_t rows) {
    tr_column *columns = TR_NEW_ARRAY(arena, tr_column, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        columns[i] = tr_new_column(arena, schema->fields[i].type, NULL, rows);
        for (size_t row = 0; row < rows; row++)
            tr_column_set(&columns[i], row, tr_value_field(tuples[row], i));
    }
    return columns;
}

/* `first` is a multiple of the bits in a word of the mask. */
static tr_column *row_columns(tr_arena *arena, const tr_vector *vectors, size_t count,
                              const tr_type *schema, size_t first, size_t rows) {
    bool whole = count != schema->field_count;
    tr_column *columns = TR_NEW_ARRAY(arena, tr_column, count);
    for (size_t i = 0; i < count; i++) {
        const tr_type *type = whole ? schema : schema->fields[i].type;
        columns[i] =
            (tr_column){type, .valid = vectors[i].valid ? vectors[i].valid + first / 64 : NULL};
        if (tr_is_fixed_width(type->kind)) {
            columns[i].values = (char *)vectors[i].data + first * tr_fixed_width(type->kind);
            continue;
        }
        columns[i].values = tr_new_values(arena, rows);
        tr_vector_read(arena, &vectors[i], first, rows, columns[i].values, 1);
    }
    return whole && schema->field_count ? spread(arena, columns->values, schema, rows) : columns;
}

tr_status tr_vector_take_rows(tr_arena *scratch, const tr_vector *vectors, size_t count,
                              const tr_type *schema, size_t rows, tr_row_taker taker,
                              tr_error *err) {
    size_t batch = rows;
    for (size_t i = 0; i < count; i++)
        if (tr_is_complex(vectors[i].type->kind)) batch = 64; /* as values, they may be large */
    for (size_t first = 0; first < rows; first += batch) {
        size_t size = rows - first < batch ? rows - first : batch;
        tr_arena_reset(scratch);
        TR_TRY(taker.take(taker.context, scratch,
                          row_columns(scratch, vectors, count, schema, first, size),
                          schema->field_count ? schema->field_count : 1, size, err));
    }
    return TR_OK;
}

void tr_vector_set_null(tr_vector *vector, size_t row) {
    /* Made only now: DuckDB has faster paths for a vector with no mask. */
    if (!vector->valid) {
        duckdb_vector_ensure_validity_writable(vector->handle);
        vector->valid = duckdb_vector_get_validity(vector->handle);
    }
    tr_set_invalid(vector->valid, row);
    for (size_t i = 0; i < vector->type->field_count; i++)
        tr_vector_set_null(&vector->children[i], row);
    if (vector->type->element) ((duckdb_list_entry *)vector->data)[row] = (duckdb_list_entry){0};
}

static inline void write_string(const tr_vector *vector, size_t row, tr_text text) {
    duckdb_string_t *string = (duckdb_string_t *)vector->data + row;
    char *inlined = string->value.inlined.inlined;
    if (text.size > sizeof string->value.inlined.inlined) {
        duckdb_vector_assign_string_element_len(vector->handle, row, text.data, text.size);
        return;
    }
    /* Copies of a fixed size that overlap are much faster than one of the exact size. */
    *string = (duckdb_string_t){.value.inlined.length = (uint32_t)text.size};
    if (text.size >= 4) {
        size_t middle = text.size / 2 - 2, last = text.size - 4;
        memcpy(inlined, text.data, 4);
        memcpy(inlined + middle, text.data + middle, 4);
        memcpy(inlined + last, text.data + last, 4);
    } else if (text.size) {
        inlined[0] = text.data[0];
        inlined[text.size / 2] = text.data[text.size / 2];
        inlined[text.size - 1] = text.data[text.size - 1];
    }
}

static bool is_long(tr_value value, tr_kind kind) {
    return value.kind == kind && value.size > sizeof(((duckdb_string_t *)0)->value.inlined.inlined);
}

/* DuckDB takes several times as long to be given a string as to copy it. So it is given all the
 * long ones as one, and each row then points at its own part. */
static bool write_long_strings(tr_arena *arena, const tr_vector *vector, size_t first, size_t count,
                               const tr_value *values, size_t stride) {
    enum { MOST_JOINED = 1 << 20 };
    const tr_kind kind = vector->type->kind;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        if (is_long(values[i * stride], kind)) total += values[i * stride].size;
    if (total == 0 || count == 1 || total > MOST_JOINED) return false;
    char *joined = tr_arena_alloc(arena, total, 1), *end = joined;
    for (size_t i = 0; i < count; i++)
        if (is_long(values[i * stride], kind))
            end = mempcpy(end, values[i * stride].bytes, values[i * stride].size);

    duckdb_string_t *strings = (duckdb_string_t *)vector->data + first;
    strings->value.pointer.length = 0;
    duckdb_vector_assign_string_element_len(vector->handle, first, joined, total);
    if (strings->value.pointer.length != total) return false;
    char *next = strings->value.pointer.ptr;
    for (size_t i = 0; i < count; i++) {
        if (!is_long(values[i * stride], kind)) continue;
        strings[i].value.pointer.length = values[i * stride].size;
        strings[i].value.pointer.ptr = next;
        memcpy(strings[i].value.pointer.prefix, next, sizeof strings->value.pointer.prefix);
        next += values[i * stride].size;
    }
    return true;
}

/* Growing a list's child moves it, and all that is laid out beside it. */
static void follow_move(tr_vector *vector) {
    vector->valid = duckdb_vector_get_validity(vector->handle);
    if (vector->type->field_count == 0) vector->data = duckdb_vector_get_data(vector->handle);
    for (size_t i = 0; i < vector->type->field_count; i++) follow_move(&vector->children[i]);
}

/* Each call of DuckDB costs as much as many items do, so short lists are written together. */
typedef struct list_writer {
    tr_arena *arena;
    tr_vector *vector;
    size_t written, listed; /* entries; those between are held */
    size_t held_count;
    tr_value held[128];
} list_writer;

static void write_unwritten(list_writer *lists, const tr_value *values) {
    tr_vector *vector = lists->vector, *items = vector->children;
    size_t first = lists->written, count = lists->listed - first;
    if (count == 0) return;
    if (lists->listed > vector->room) {
        vector->room = lists->listed + lists->listed / 2;
        duckdb_list_vector_reserve(vector->handle, vector->room);
        follow_move(items);
    }
    duckdb_list_vector_set_size(vector->handle, lists->listed);
    if (vector->type->kind == TR_BAG) tr_vector_write(lists->arena, items, first, count, values, 1);
    else
        for (size_t i = 0; i < 2; i++)
            tr_vector_write(lists->arena, &items->children[i], first, count, values + i, 2);
    lists->written = lists->listed;
    lists->held_count = 0;
}

static inline void add_list(list_writer *lists, size_t row, tr_value list) {
    size_t count = tr_item_count(list);
    if (lists->held_count + count > TR_COUNT(lists->held)) write_unwritten(lists, lists->held);
    ((duckdb_list_entry *)lists->vector->data)[row] = (duckdb_list_entry){lists->listed, list.size};
    lists->listed += list.size;
    if (count > TR_COUNT(lists->held)) write_unwritten(lists, list.items);
    else
        for (size_t i = 0; i < count; i++) lists->held[lists->held_count++] = list.items[i];
}

static void write_tuples(tr_arena *arena, tr_vector *vector, size_t first, size_t count,
                         const tr_value *tuples, size_t stride) {
    enum { BATCH = 128 };
    tr_value *column = tr_new_values(arena, count < BATCH ? count : BATCH);
    for (size_t done = 0; done < count; done += BATCH) {
        size_t size = count - done < BATCH ? count - done : BATCH;
        for (size_t field = 0; field < vector->type->field_count; field++) {
            for (size_t i = 0; i < size; i++)
                column[i] = tr_value_field(tuples[(done + i) * stride], field);
            tr_vector_write(arena, &vector->children[field], first + done, size, column, 1);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (tuples[i * stride].kind != TR_TUPLE) tr_vector_set_null(vector, first + i);
}

static void write_encoded(tr_arena *arena, tr_vector *vector, size_t first, size_t count,
                          const tr_value *values, size_t stride) {
    tr_buffer bytes = {.arena = arena};
    for (size_t row = first; row < first + count; row++, values += stride) {
        bytes.size = 0;
        tr_value_encode(&bytes, *values);
        if (tr_is_null(*values)) tr_vector_set_null(vector, row);
        else write_string(vector, row, tr_buffer_text(&bytes));
    }
}

/* A value of another kind than the vector's is cast, so that no bytes are ever misread. */
#define WRITE_EACH(statement)                                                                    \
    for (size_t row = first; row < first + count; row++, values += stride) {                     \
        tr_value value = *values;                                                                \
        if (value.kind != kind && !tr_is_null(value)) value = tr_value_cast(arena, value, type); \
        if (value.kind == kind) (statement);                                                     \
        else tr_vector_set_null(vector, row);                                                    \
    }

static void write_lists(tr_arena *arena, tr_vector *vector, size_t first, size_t count,
                        const tr_value *values, size_t stride) {
    const tr_type *type = vector->type;
    const tr_kind kind = type->kind;
    size_t size = duckdb_list_vector_get_size(vector->handle);
    list_writer lists = {arena, vector, .written = size, .listed = size};
    WRITE_EACH(add_list(&lists, row, value));
    write_unwritten(&lists, lists.held);
}

void tr_vector_write(tr_arena *arena, tr_vector *vector, size_t first, size_t count,
                     const tr_value *values, size_t stride) {
    const tr_type *type = vector->type;
    const tr_kind kind = type->kind;
    void *data = vector->data;
    switch (is_encoded(type) ? TR_ANY : kind) {
    case TR_BOOLEAN: WRITE_EACH(((bool *)data)[row] = value.boolean); break;
    case TR_INT: WRITE_EACH(((int32_t *)data)[row] = (int32_t)value.integer); break;
    case TR_LONG:
    case TR_DATETIME: WRITE_EACH(((int64_t *)data)[row] = value.integer); break;
    case TR_FLOAT: WRITE_EACH(((float *)data)[row] = (float)value.real); break;
    case TR_DOUBLE: WRITE_EACH(((double *)data)[row] = value.real); break;
    case TR_TUPLE: write_tuples(arena, vector, first, count, values, stride); break;
    case TR_BAG:
    case TR_MAP: write_lists(arena, vector, first, count, values, stride); break;
    case TR_ANY: write_encoded(arena, vector, first, count, values, stride); break;
    default: {
        bool written = write_long_strings(arena, vector, first, count, values, stride);
        WRITE_EACH(written && is_long(*values, kind)
                       ? (void)0
                       : write_string(vector, row, tr_value_text(value)));
    }
    }
}

tr_column tr_new_column(tr_arena *arena, const tr_type *type, void *numbers, size_t capacity) {
    size_t words = (capacity + 63) / 64;
    uint64_t *valid =
        memset(tr_arena_alloc(arena, words, sizeof *valid), 0xff, words * sizeof *valid);
    if (!tr_is_fixed_width(type->kind))
        return (tr_column){type, tr_new_values(arena, capacity), valid};
    if (!numbers) numbers = tr_arena_alloc(arena, capacity, tr_fixed_width(type->kind));
    return (tr_column){type, numbers, valid};
}

void tr_vector_deliver(tr_arena *arena, const tr_column *column, tr_vector *vector, size_t rows) {
    tr_value *values = tr_is_fixed_width(column->type->kind) ? NULL : column->values;
    for (size_t word = 0; word * 64 < rows; word++)
        for (uint64_t nulls = ~column->valid[word]; nulls; nulls &= nulls - 1) {
            size_t row = word * 64 + (size_t)__builtin_ctzll(nulls);
            if (values) values[row] = tr_null();
            else tr_vector_set_null(vector, row);
        }
    if (values) tr_vector_write(arena, vector, 0, rows, values, 1);
}
