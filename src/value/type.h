/* Pig's static types. A type is immutable, and lives in an arena or for ever. */
#ifndef TR_VALUE_TYPE_H
#define TR_VALUE_TYPE_H

#include "base/buffer.h"

/** The numbers are in the order in which they widen. */
typedef enum tr_kind {
    TR_NULL, /**< The null value, and the type of a bare `null`. */
    TR_BOOLEAN,
    TR_INT,
    TR_LONG,
    TR_FLOAT,
    TR_DOUBLE,
    TR_BIGINTEGER,
    TR_BIGDECIMAL,
    TR_DATETIME,
    TR_CHARARRAY,
    TR_BYTEARRAY, /**< Untyped bytes, as a loader read them. */
    TR_TUPLE,
    TR_BAG,
    TR_MAP,
    TR_ANY, /**< Types only: each value has its own kind. Pig calls this bytearray too. */
} tr_kind;

/** How deep the tuples, bags and maps of a schema or of an input may nest. */
enum { TR_MOST_NESTING = 100 };

typedef struct tr_type tr_type;

typedef struct tr_field {
    const char *name; /**< NULL if it has none. */
    const tr_type *type;
} tr_field;

struct tr_type {
    tr_kind kind;
    size_t field_count; /**< Of a tuple. With 0 it is open: it holds any fields of any kinds. */
    const tr_field *fields;
    const tr_type *element;             /**< A bag's tuple, or a map's value (TR_ANY in `map[]`). */
    const char *element_name;           /**< The name of a bag's tuple, if it has one. */
    const struct tr_field_index *index; /**< Of a wide tuple's names, from tr_tuple_type(). */
};

/** The type of a kind; for TR_TUPLE, TR_BAG and TR_MAP, the one that says nothing of contents. */
const tr_type *tr_type_of(tr_kind kind);

/** Copies the array of fields, but not their names. */
const tr_type *tr_tuple_type(tr_arena *arena, const tr_field *fields, size_t count);
const tr_type *tr_bag_type(tr_arena *arena, const tr_type *tuple);
const tr_type *tr_map_type(tr_arena *arena, const tr_type *value);

static inline bool tr_is_number(tr_kind kind) { return kind >= TR_INT && kind <= TR_BIGDECIMAL; }
static inline bool tr_is_integer(tr_kind kind) { return kind == TR_INT || kind == TR_LONG; }
static inline bool tr_is_real(tr_kind kind) { return kind == TR_FLOAT || kind == TR_DOUBLE; }
static inline bool tr_is_big(tr_kind kind) {
    return kind == TR_BIGINTEGER || kind == TR_BIGDECIMAL;
}
static inline bool tr_is_complex(tr_kind kind) { return kind >= TR_TUPLE && kind <= TR_MAP; }
static inline bool tr_is_untyped(tr_kind kind) { return kind == TR_BYTEARRAY || kind == TR_ANY; }

static inline bool tr_is_open_tuple(const tr_type *type) {
    return type->kind == TR_TUPLE && type->field_count == 0;
}

/** The type of a tuple's field; TR_ANY in an open tuple. */
static inline const tr_type *tr_field_type(const tr_type *tuple, size_t index) {
    return index < tuple->field_count ? tuple->fields[index].type : tr_type_of(TR_ANY);
}

/** Whether the types hold the same values; names count for nothing. */
bool tr_type_same(const tr_type *a, const tr_type *b);

/** The type that holds values of both, as UNION and a bincond widen them, with the names of `a`
 *  where it has them; NULL if there is none. Untyped gives way to any other type. */
const tr_type *tr_type_merge(tr_arena *arena, const tr_type *a, const tr_type *b);

enum { TR_NO_FIELD = -1, TR_AMBIGUOUS_FIELD = -2 };

/** The position of the field with exactly this name, or else of the only one that has it after
 *  a `prefix::`. */
ptrdiff_t tr_find_field(const tr_type *tuple, const char *name);

/** The name without its prefixes. */
const char *tr_unprefixed(const char *name);

/** Whether `full` is `name` after one or more prefixes. */
bool tr_is_prefixed(const char *full, const char *name);

const char *tr_kind_name(tr_kind kind);

/** Appends the type as DESCRIBE prints it. */
void tr_type_print(tr_buffer *out, const tr_type *type);

/** Appends a tuple's fields as DESCRIBE prints them, with no brackets around. */
void tr_fields_print(tr_buffer *out, const tr_type *tuple);

const char *tr_type_name(tr_arena *arena, const tr_type *type);

#endif
