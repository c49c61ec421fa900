/* Values to and from DuckDB's vectors.
 *
 * Numbers, booleans and chararrays are DuckDB's own. A datetime is its packed BIGINT, a big number
 * its text and a bytearray a BLOB. Tuples are STRUCTs with fields f0, f1..., bags are LISTs and
 * maps are MAPs. A value with no static type, or a tuple with no schema, is a BLOB of encoding.h.
 */
#ifndef TR_ENGINE_VECTOR_H
#define TR_ENGINE_VECTOR_H

#include "value/column.h"

#include <duckdb.h>

/** The caller destroys it. The arena is for scratch. */
duckdb_logical_type tr_logical_type(tr_arena *arena, const tr_type *type);

/** The type of a bag or a map of these elements, which it destroys. */
duckdb_logical_type tr_collection_type(tr_kind kind, duckdb_logical_type element);

/** A flat vector and those inside it, for reading or for writing. */
typedef struct tr_vector {
    const tr_type *type;
    duckdb_vector handle;
    void *data;
    uint64_t *valid;
    struct tr_vector *children; /**< A tuple's fields; a bag's tuples; a map's entries. */
    size_t room;                /**< For children, as far as it is known. */
} tr_vector;

tr_vector tr_vector_open(tr_arena *arena, duckdb_vector handle, const tr_type *type);

/** Puts `count` values `stride` apart. They may point into the vector and into the arena. */
void tr_vector_read(tr_arena *arena, const tr_vector *vector, size_t first, size_t count,
                    tr_value *out, size_t stride);

/** Takes a batch of rows: one column for each field, or with no schema one of whole tuples. The
 *  arena is guarded, and is reset afterwards. */
typedef struct tr_row_taker {
    tr_status (*take)(void *context, tr_arena *scratch, const tr_column *columns, size_t count,
                      size_t rows, tr_error *err);
    void *context;
} tr_row_taker;

/** Gives the taker the rows, from a vector for each field of `schema` or from one of whole tuples.
 *  A vector may have a static type where the schema has none. `scratch` does not hold them. */
tr_status tr_vector_take_rows(tr_arena *scratch, const tr_vector *vectors, size_t count,
                              const tr_type *schema, size_t rows, tr_row_taker taker,
                              tr_error *err);

/** Copies values into the vector. The arena is for scratch. */
void tr_vector_write(tr_arena *arena, tr_vector *vector, size_t first, size_t count,
                     const tr_value *values, size_t stride);

void tr_vector_set_null(tr_vector *vector, size_t row);

/** A column to fill. Numbers go to the array that is given, if one is. */
tr_column tr_new_column(tr_arena *arena, const tr_type *type, void *numbers, size_t capacity);

/** A column that stands for the vector until it is delivered. */
static inline tr_column tr_vector_stage(tr_arena *arena, const tr_vector *vector, size_t capacity) {
    return tr_new_column(arena, vector->type, vector->data, capacity);
}

/** Completes the vector from its staged column. */
void tr_vector_deliver(tr_arena *arena, const tr_column *column, tr_vector *vector, size_t rows);

#endif
