/* The results of many rows as arrays, for a routine whose kernel is so quick that a tr_value for
 * each field of each row would cost more than it does. */
#ifndef TR_CATALOG_SQL_RESULTS_H
#define TR_CATALOG_SQL_RESULTS_H

#include "value/value.h"

/** The result's type says which members count: DOUBLE, VARCHAR, or a STRUCT or a MAP of those. */
typedef struct tr_results {
    /** DOUBLE. NaN is null, and so is every row if there is no array. */
    const double *reals;
    /** VARCHAR: 1 + a position in `texts`. 0 is null, and so is every row if there is no array. */
    const uint32_t *choices;
    /** MAP: a row is null where this is not 0, if there is an array. */
    const uint32_t *absent;
    /** The texts to choose from, or the keys that all the maps share. */
    const tr_value *texts;
    /** The fields of a STRUCT, or the values for each key. */
    const struct tr_results *parts;
    size_t count; /**< Of texts or parts. */
} tr_results;

/** Where a host wants them. `put` copies what it keeps. With no `results` it makes the rows null,
 *  even those that it has been given before. */
typedef struct tr_result_sink {
    void (*put)(void *target, size_t first, size_t rows, const tr_results *results);
    void *target;
} tr_result_sink;

/** Stores a value for each row, `stride` apart, that shares nothing with the results. */
void tr_results_to_values(tr_arena *arena, const tr_type *type, const tr_results *results,
                          size_t rows, tr_value *out, size_t stride);

#endif
