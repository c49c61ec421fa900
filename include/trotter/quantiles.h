/** Exact and estimated quantiles of doubles. -0.0 sorts before 0.0, and NaN after all others.
 *
 *  The members of the structs are private; they show so that millions of tiny groups need no
 *  allocation. A struct may be moved. Calls on one of them must not overlap. */
#ifndef TROTTER_QUANTILES_H
#define TROTTER_QUANTILES_H

#include <trotter/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** An exact number in 0..1, so that 0.55 of 100 is 55 and no more. */
typedef struct tr_fraction {
    uint64_t numerator, denominator;
} tr_fraction;

/** Reads a decimal such as "0.25", ".9" or "1e-3", in lowest terms. Digits past the 18th place
 *  count only as being there. Returns false for other text, and for a number outside 0..1. */
TR_API bool tr_fraction_parse(const char *text, tr_fraction *out);

/** The least whole number that is at least `fraction` of `count`. */
TR_API uint64_t tr_fraction_ceiling(tr_fraction fraction, uint64_t count);

/** With the values ascending as x[1..n], h = n * fraction, and indexes clamped to 1..n: */
typedef enum tr_quantile_rule {
    TR_QUANTILE_AVERAGED, /**< (x[ceil(h)] + x[floor(h) + 1]) / 2, Hyndman and Fan's R-2 */
    TR_QUANTILE_NEAREST,  /**< x[ceil(h)], their R-1 */
} tr_quantile_rule;

/** All the values, in about 8 bytes each, but for frequent ones, which are only counted.
 *  All zeros is an empty set. After TR_NO_MEMORY it can only be released. */
typedef struct tr_quantiles {
    uint64_t count;
    union {
        uint64_t few[3];
        struct {
            uint64_t *tail;
            size_t tail_size;
            struct tr_quantile_bulk *bulk;
        };
    };
} tr_quantiles;

TR_API tr_status tr_quantiles_add(tr_quantiles *set, const double *values, size_t count,
                                  tr_error *err);

/** Takes over the values of `other`, which can then only be released. */
TR_API tr_status tr_quantiles_merge(tr_quantiles *set, tr_quantiles *other, tr_error *err);

/** Stores one value for each fraction, found by selection in place. TR_EMPTY without values. */
TR_API tr_status tr_quantiles_get(tr_quantiles *set, tr_quantile_rule rule,
                                  const tr_fraction *fractions, size_t count, double *out,
                                  tr_error *err);

/** Stores all `set->count` values, in no useful order. */
TR_API void tr_quantiles_copy(const tr_quantiles *set, double *out);

TR_API void tr_quantiles_release(tr_quantiles *set);

enum { TR_SKETCH_DEFAULT_WIDTH = 16384, TR_SKETCH_ERROR_FACTOR = 32 };

typedef struct tr_sketch_level {
    uint64_t *keys;
    size_t size, room;
} tr_sketch_level;

/** A mergeable sketch (KLL: Karnin, Lang and Liberty, 2016) of about 2 * width values. It is exact
 *  up to `width` values. Beyond that, with 99% confidence, an answer's rank is off by at most
 *  TR_SKETCH_ERROR_FACTOR / width of the count: 0.2% at the default width. The least and greatest
 *  values stay exact. The same seed and the same sequence of calls give the same answers.
 *  After TR_NO_MEMORY it can only be released. */
typedef struct tr_sketch {
    uint64_t count, width, coin, least, greatest;
    tr_sketch_level input, *upper;
    size_t height;
} tr_sketch;

/** The default width, or more if the rank error could exceed the step of the coarsest even grid
 *  that holds the fractions: 0.01% for 0.9999. */
TR_API uint64_t tr_sketch_width_for(const tr_fraction *fractions, size_t count);

/** An empty sketch, which holds no memory yet. */
TR_API tr_sketch tr_sketch_start(uint64_t width, uint64_t seed);

TR_API tr_status tr_sketch_add(tr_sketch *sketch, const double *values, size_t count,
                               tr_error *err);

/** Adds what `other` has seen. TR_INVALID if their widths differ. */
TR_API tr_status tr_sketch_merge(tr_sketch *sketch, const tr_sketch *other, tr_error *err);

/** Stores an input value for each fraction, by TR_QUANTILE_NEAREST. TR_EMPTY without values. */
TR_API tr_status tr_sketch_get(tr_sketch *sketch, const tr_fraction *fractions, size_t count,
                               double *out, tr_error *err);

/** Stores for each value the share of the input that is no greater. TR_EMPTY without values. */
TR_API tr_status tr_sketch_ranks(tr_sketch *sketch, const double *values, size_t count, double *out,
                                 tr_error *err);

TR_API void tr_sketch_release(tr_sketch *sketch);

#endif
