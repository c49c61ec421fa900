#include "results.h"

#include <math.h>

/* Some places of a vector. A map's values for one key lie as many apart as it has keys. */
typedef struct places {
    tr_vector *vector;
    size_t first, count, stride;
} places;

static void write_results(tr_arena *arena, places to, const tr_results *results);

static void set_null(places to, size_t row) {
    tr_vector_set_null(to.vector, to.first + row * to.stride);
}

static void write_nulls(places to) {
    bool by_words = to.stride == 1 && !to.vector->children;
    for (size_t row = 0; row < to.count;) {
        size_t place = to.first + row;
        if (by_words && to.vector->valid && place % 64 == 0 && to.count - row >= 64) {
            to.vector->valid[place / 64] = 0;
            row += 64;
        } else set_null(to, row++);
    }
}

static void write_reals(places to, const double *reals) {
    double *out = (double *)to.vector->data + to.first;
    for (size_t row = 0; row < to.count; row++) {
        double real = out[row * to.stride] = reals[row];
        if (isnan(real)) set_null(to, row);
    }
}

/* Each text is written once. The vector then owns its bytes, so a copy may go anywhere in it. */
static void write_texts(tr_arena *arena, places to, const tr_results *results) {
    duckdb_string_t *out = (duckdb_string_t *)to.vector->data + to.first;
    duckdb_string_t *prepared = TR_NEW_ARRAY(arena, duckdb_string_t, 1 + results->count);
    for (size_t i = 0; i < results->count; i++) {
        tr_vector_write(arena, to.vector, to.first, 1, results->texts + i, 1);
        prepared[1 + i] = *out;
    }
    const uint32_t *choices = results->choices;
    for (size_t row = 0; row < to.count; row++) {
        out[row * to.stride] = prepared[choices[row]];
        if (!choices[row]) set_null(to, row);
    }
}

/* Gives the place of the first new entry. */
static size_t add_entries(tr_arena *arena, tr_vector *maps, size_t count) {
    size_t start = duckdb_list_vector_get_size(maps->handle);
    if (start + count > maps->room) {
        maps->room = 2 * start + count;
        if (duckdb_list_vector_reserve(maps->handle, maps->room) != DuckDBSuccess)
            tr_arena_exhausted(arena);
        *maps->children = tr_vector_open(arena, maps->children->handle, maps->children->type);
    }
    duckdb_list_vector_set_size(maps->handle, start + count);
    return start;
}

static void repeat_strings(duckdb_string_t *strings, size_t filled, size_t total) {
    for (size_t more; filled < total; filled += more) {
        more = filled < total - filled ? filled : total - filled;
        memcpy(strings + filled, strings, more * sizeof *strings);
    }
}

static void write_maps(tr_arena *arena, places to, const tr_results *results) {
    size_t width = results->count, start = add_entries(arena, to.vector, to.count * width);
    duckdb_list_entry *maps = (duckdb_list_entry *)to.vector->data + to.first;
    for (size_t row = 0; row < to.count; row++)
        maps[row * to.stride] = (duckdb_list_entry){start + row * width, width};
    for (size_t row = 0; results->absent && row < to.count; row++)
        if (results->absent[row]) set_null(to, row);

    tr_vector *keys = to.vector->children->children, *values = keys + 1;
    for (size_t i = 0; i < width; i++)
        write_results(arena, (places){values, start + i, to.count, width}, results->parts + i);
    tr_vector_write(arena, keys, start, width, results->texts, 1);
    repeat_strings((duckdb_string_t *)keys->data + start, width, to.count * width);
}

static void write_structs(tr_arena *arena, places to, const tr_results *results) {
    tr_vector *fields = to.vector->children;
    for (size_t i = 0; i < results->count; i++) {
        to.vector = fields + i;
        write_results(arena, to, results->parts + i);
    }
}

static void write_results(tr_arena *arena, places to, const tr_results *results) {
    tr_kind kind = results ? to.vector->type->kind : TR_NULL;
    if (kind == TR_TUPLE) write_structs(arena, to, results);
    else if (kind == TR_MAP) write_maps(arena, to, results);
    else if (kind == TR_DOUBLE && results->reals) write_reals(to, results->reals);
    else if (kind == TR_CHARARRAY && results->choices) write_texts(arena, to, results);
    else write_nulls(to);
}

typedef struct output {
    tr_arena *arena;
    tr_vector *vector;
} output;

static void put(void *target, size_t first, size_t rows, const tr_results *results) {
    const output *to = target;
    write_results(to->arena, (places){to->vector, first, rows, 1}, results);
}

tr_result_sink tr_vector_sink(tr_arena *arena, tr_vector *vector) {
    return (tr_result_sink){put, TR_NEW(arena, output, arena, vector)};
}
