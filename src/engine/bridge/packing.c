#include "engine/bridge/packing.h"

#define INLINE static inline __attribute__((always_inline))

#define TOP_BIT ((uint64_t)1 << 63)

tr_packing tr_packing_of(tr_arena *arena, tr_exprs fields, tr_order order) {
    tr_packing packing = {.fields = TR_NEW_ARRAY(arena, tr_packed_field, fields.count)};
    for (size_t i = 0; i < fields.count; i++) {
        tr_sort_key key = i < order.count ? order.items[i] : (tr_sort_key){0};
        unsigned bits = 8 * (unsigned)tr_fixed_width(fields.items[i]->type->kind);
        packing.fields[i] =
            (tr_packed_field){packing.bits, bits, key.descending, key.descending || key.nulls_last};
        packing.bits += 1 + bits;
    }
    packing.width = (packing.bits + 63) / 64;
    return packing;
}

/* What turns a signed value, at the top of a word, into its code and back. */
static uint64_t flip_of(tr_packed_field field) {
    return field.descending ? ~TOP_BIT & UINT64_MAX << (64 - field.bits) : TOP_BIT;
}

INLINE void pack(tr_packed_field field, unsigned bits, const tr_vector *vector, uint64_t *rows,
                 size_t count, size_t width) {
    const uint64_t flip = flip_of(field), *mask = vector->valid;
    const char *values = vector->data;
    const size_t flag_word = field.offset / 64, word = (field.offset + 1) / 64;
    const unsigned flag_shift = 63 - field.offset % 64, shift = (field.offset + 1) % 64;
    for (size_t i = 0; i < count; i++, rows += width) {
        uint64_t value = 0;
        memcpy(&value, values + i * (bits / 8), bits / 8);
        bool valid = tr_is_valid(mask, i);
        uint64_t code = valid ? value << (64 - bits) ^ flip : 0;
        rows[flag_word] |= (uint64_t)(valid != field.nulls_last) << flag_shift;
        rows[word] |= code >> shift;
        if (shift + bits > 64) rows[word + 1] |= code << (64 - shift);
    }
}

void tr_pack(tr_packed_field field, const tr_vector *vector, uint64_t *rows, size_t count,
             size_t width) {
    switch (field.bits) {
    case 8: pack(field, 8, vector, rows, count, width); break;
    case 32: pack(field, 32, vector, rows, count, width); break;
    default: pack(field, 64, vector, rows, count, width);
    }
}

INLINE void unpack(tr_packed_field field, unsigned bits, const uint64_t *rows, size_t count,
                   size_t width, const tr_column *column) {
    const uint64_t flip = flip_of(field);
    char *values = column->values;
    const size_t flag_word = field.offset / 64, word = (field.offset + 1) / 64;
    const unsigned flag_shift = 63 - field.offset % 64, shift = (field.offset + 1) % 64;
    for (size_t i = 0; i < count; i++, rows += width) {
        uint64_t code = rows[word] << shift;
        if (shift + bits > 64) code |= rows[word + 1] >> (64 - shift);
        uint64_t value = (code ^ flip) >> (64 - bits);
        if ((rows[flag_word] >> flag_shift & 1) == field.nulls_last) {
            tr_set_invalid(column->valid, i);
            value = 0;
        }
        memcpy(values + i * (bits / 8), &value, bits / 8);
    }
}

void tr_unpack(tr_packed_field field, const uint64_t *rows, size_t count, size_t width,
               const tr_column *column) {
    switch (field.bits) {
    case 8: unpack(field, 8, rows, count, width, column); break;
    case 32: unpack(field, 32, rows, count, width, column); break;
    default: unpack(field, 64, rows, count, width, column);
    }
}
