#include "catalog/sql/row.h"

#include <inttypes.h>

bool tr_row_arguments(const tr_routine_call *call, const tr_arguments *args, size_t row,
                      size_t first, tr_value *out) {
    for (size_t i = first; i < call->overload->count; i++) {
        out[i] = tr_argument_at(call, args, i, row);
        if (i < args->count && tr_is_null(out[i])) return false;
    }
    return true;
}

/* A constant's rows share their bytes or items, which then need not be read. */
static bool are_alike(tr_value a, tr_value b) {
    if (a.kind != b.kind || a.size != b.size) return false;
    if (tr_holds_bytes(a.kind))
        return a.bytes == b.bytes || tr_text_equal(tr_value_text(a), tr_value_text(b));
    if (a.kind == TR_BOOLEAN) return a.boolean == b.boolean;
    if (!tr_is_complex(a.kind)) return tr_is_null(a) || a.integer == b.integer;
    for (size_t i = 0; a.items != b.items && i < tr_item_count(a); i++)
        if (!are_alike(a.items[i], b.items[i])) return false;
    return true;
}

/* The usual case, a constant, which one comparison of the column with itself finds. */
static bool is_uniform(const tr_column *column, size_t rows) {
    tr_kind kind = column->type->kind;
    size_t size = !tr_is_fixed_width(kind)             ? sizeof(tr_value)
                  : kind == TR_BOOLEAN                 ? sizeof(bool)
                  : kind == TR_INT || kind == TR_FLOAT ? sizeof(int32_t)
                                                       : sizeof(int64_t);
    return !column->valid &&
           memcmp(column->values, (const char *)column->values + size, (rows - 1) * size) == 0;
}

size_t tr_end_of_run(const tr_arguments *args, size_t row, size_t first, size_t end) {
    if (end > args->count) end = args->count;
    while (row == 0 && first < end && is_uniform(&args->columns[first], args->rows)) first++;
    for (size_t next = row + 1; first < end && next < args->rows; next++)
        for (size_t i = first; i < end; i++)
            if (!are_alike(tr_column_get(&args->columns[i], row),
                           tr_column_get(&args->columns[i], next)))
                return next;
    return args->rows;
}

void tr_list_reals(tr_value list, double *out) {
    for (size_t i = 0; i < list.size; i++)
        out[i] = tr_is_null(list.items[i]) ? NAN : list.items[i].real;
}

tr_value tr_real_list(tr_arena *arena, const double *reals, size_t count) {
    tr_value *items = tr_new_values(arena, count);
    for (size_t i = 0; i < count; i++) items[i] = tr_double(reals[i]);
    return tr_bag(items, count);
}

tr_value *tr_new_struct_list(tr_arena *arena, size_t count, size_t width, tr_value *list) {
    tr_value *structs = tr_new_values(arena, count), *fields = tr_new_values(arena, count * width);
    for (size_t i = 0; i < count; i++) structs[i] = tr_tuple(fields + i * width, width);
    *list = tr_bag(structs, count);
    return fields;
}

tr_status tr_expect_between(tr_routine_call *call, const char *name, tr_value number, int64_t least,
                            int64_t most) {
    if (number.integer >= least && number.integer <= most) return TR_OK;
    return tr_fail(call->err, TR_INVALID,
                   "'%s' must be from %" PRId64 " to %" PRId64 ", not %" PRId64, name, least, most,
                   number.integer);
}

tr_status tr_expect_weight(tr_routine_call *call, double weight) {
    if (weight >= 0 && isfinite(weight)) return TR_OK;
    return tr_fail(call->err, TR_INVALID, "a weight must be finite and not negative, not %g",
                   weight);
}

tr_status tr_refuse_saved(tr_routine_call *call) {
    return tr_fail(call->err, TR_CORRUPT,
                   "a partial result is damaged, or comes from another version of Trotter");
}

tr_status tr_with_routine_name(const tr_routine_call *call, tr_status status) {
    if (status != TR_OK) tr_error_prefix(call->err, "%s: ", call->overload->routine->name);
    return status;
}
