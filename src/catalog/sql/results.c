#include "catalog/sql/results.h"

#include "catalog/sql/row.h"

static const tr_value *copy_texts(tr_arena *arena, const tr_results *results) {
    return tr_value_copy(arena, tr_bag(results->texts, results->count)).items;
}

static void to_texts(tr_arena *arena, const tr_results *results, size_t rows, tr_value *out,
                     size_t stride) {
    const tr_value *texts = copy_texts(arena, results);
    for (size_t row = 0; row < rows; row++) {
        uint32_t choice = results->choices ? results->choices[row] : 0;
        out[row * stride] = choice ? texts[choice - 1] : tr_null();
    }
}

static void to_structs(tr_arena *arena, const tr_type *type, const tr_results *results, size_t rows,
                       tr_value *out, size_t stride) {
    size_t width = results->count;
    tr_value *fields = tr_new_values(arena, rows * width);
    for (size_t i = 0; i < width; i++)
        tr_results_to_values(arena, type->fields[i].type, results->parts + i, rows, fields + i,
                             width);
    for (size_t row = 0; row < rows; row++)
        out[row * stride] = tr_tuple(fields + row * width, width);
}

static void to_maps(tr_arena *arena, const tr_type *type, const tr_results *results, size_t rows,
                    tr_value *out, size_t stride) {
    size_t width = 2 * results->count;
    const tr_value *keys = copy_texts(arena, results);
    tr_value *entries = tr_new_values(arena, rows * width);
    for (size_t i = 0; i < results->count; i++) {
        for (size_t row = 0; row < rows; row++) entries[row * width + 2 * i] = keys[i];
        tr_results_to_values(arena, type->element, results->parts + i, rows, entries + 2 * i + 1,
                             width);
    }
    for (size_t row = 0; row < rows; row++)
        out[row * stride] = results->absent && results->absent[row]
                                ? tr_null()
                                : tr_map(entries + row * width, results->count);
}

void tr_results_to_values(tr_arena *arena, const tr_type *type, const tr_results *results,
                          size_t rows, tr_value *out, size_t stride) {
    switch (type->kind) {
    case TR_CHARARRAY: to_texts(arena, results, rows, out, stride); break;
    case TR_TUPLE: to_structs(arena, type, results, rows, out, stride); break;
    case TR_MAP: to_maps(arena, type, results, rows, out, stride); break;
    default:
        for (size_t row = 0; row < rows; row++)
            out[row * stride] = results->reals ? tr_real_or_null(results->reals[row]) : tr_null();
    }
}
