/* Rows of numbers as strings of bits that sort as the rows should. A field is a bit for null and
 * then its value, and fields follow one another with no gaps. */
#ifndef TR_ENGINE_BRIDGE_PACKING_H
#define TR_ENGINE_BRIDGE_PACKING_H

#include "engine/lower/program.h"
#include "engine/vector.h"

typedef struct tr_packed_field {
    size_t offset; /**< In bits, from the top of the row's first word. */
    unsigned bits; /**< Of the value. */
    bool descending, nulls_last;
} tr_packed_field;

typedef struct tr_packing {
    tr_packed_field *fields;
    size_t bits, width; /**< Of a row; the second in words. */
} tr_packing;

/** The first fields are the keys of `order`. Each is of a fixed width. */
tr_packing tr_packing_of(tr_arena *arena, tr_exprs fields, tr_order order);

/** The rows have zeros where the field goes. */
void tr_pack(tr_packed_field field, const tr_vector *vector, uint64_t *rows, size_t count,
             size_t width);

/** Fills a column whose bits of `valid` are all set. */
void tr_unpack(tr_packed_field field, const uint64_t *rows, size_t count, size_t width,
               const tr_column *column);

static inline bool tr_rows_differ(const uint64_t *a, const uint64_t *b, size_t leading_bits) {
    uint64_t differences = 0;
    for (; leading_bits >= 64; leading_bits -= 64) differences |= *a++ ^ *b++;
    if (leading_bits) differences |= (*a ^ *b) >> (64 - leading_bits);
    return differences != 0;
}

#endif
