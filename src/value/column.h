/* A batch of one field's values, as file formats and the engine exchange them. */
#ifndef TR_VALUE_COLUMN_H
#define TR_VALUE_COLUMN_H

#include "value/value.h"

/** `values` is an array whose element follows from the type: bool, int32_t, int64_t (long and
 *  datetime), float or double, and tr_value for all others. The numbers are laid out as DuckDB
 *  lays them out, so that they pass between it and a file with no copy. */
typedef struct tr_column {
    const tr_type *type;
    void *values;
    uint64_t *valid; /**< A cleared bit marks a null. NULL, when read, means that there is none. */
} tr_column;

/** Whether a column of this kind holds plain C numbers and not tr_values. */
static inline bool tr_is_fixed_width(tr_kind kind) {
    return (kind >= TR_BOOLEAN && kind <= TR_DOUBLE) || kind == TR_DATETIME;
}

/** The bytes of such a number. */
static inline size_t tr_fixed_width(tr_kind kind) {
    return kind == TR_BOOLEAN ? 1 : kind == TR_INT || kind == TR_FLOAT ? 4 : 8;
}

static inline bool tr_is_valid(const uint64_t *valid, size_t row) {
    return !valid || (valid[row / 64] >> row % 64 & 1);
}

static inline void tr_set_invalid(uint64_t *valid, size_t row) {
    valid[row / 64] &= ~((uint64_t)1 << row % 64);
}

static inline tr_value tr_column_get(const tr_column *column, size_t row) {
    if (!tr_is_valid(column->valid, row)) return tr_null();
    switch (column->type->kind) {
    case TR_BOOLEAN: return tr_boolean(((const bool *)column->values)[row]);
    case TR_INT: return tr_int(((const int32_t *)column->values)[row]);
    case TR_LONG: return tr_long(((const int64_t *)column->values)[row]);
    case TR_FLOAT: return tr_float(((const float *)column->values)[row]);
    case TR_DOUBLE: return tr_double(((const double *)column->values)[row]);
    case TR_DATETIME:
        return (tr_value){TR_DATETIME, .datetime = ((const int64_t *)column->values)[row]};
    default: return ((const tr_value *)column->values)[row];
    }
}

/** `value` is null or of the column's type, and the row's bit in `valid` is still set. */
static inline void tr_column_set(const tr_column *column, size_t row, tr_value value) {
    if (tr_is_null(value)) tr_set_invalid(column->valid, row);
    switch (column->type->kind) {
    case TR_BOOLEAN: ((bool *)column->values)[row] = value.boolean; break;
    case TR_INT: ((int32_t *)column->values)[row] = (int32_t)value.integer; break;
    case TR_LONG:
    case TR_DATETIME: ((int64_t *)column->values)[row] = value.integer; break;
    case TR_FLOAT: ((float *)column->values)[row] = (float)value.real; break;
    case TR_DOUBLE: ((double *)column->values)[row] = value.real; break;
    default: ((tr_value *)column->values)[row] = value;
    }
}

#endif
