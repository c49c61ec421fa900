/** Summaries of numbers and of counts. */
#ifndef TROTTER_STATISTICS_H
#define TROTTER_STATISTICS_H

#include <trotter/status.h>

#include <stddef.h>
#include <stdint.h>

/** A mergeable variance (Chan, Golub and LeVeque, 1979). All zeros is an empty one. */
typedef struct tr_variance {
    uint64_t count;
    double origin;  /**< The first value. Measuring from it keeps the digits of close values. */
    double mean;    /**< From the origin. */
    double squares; /**< Of the deviations from the mean. */
} tr_variance;

TR_API void tr_variance_add(tr_variance *variance, const double *values, size_t count);
TR_API void tr_variance_merge(tr_variance *variance, const tr_variance *other);

/** The population variance: never negative, exactly 0 for equal values, and NaN for none. */
TR_API double tr_variance_get(const tr_variance *variance);

/** The z for which a standard normal variable lies outside -z..z with probability `alpha`. */
TR_API double tr_normal_critical_value(double alpha);

typedef struct tr_interval {
    double lower, upper;
} tr_interval;

/** Wilson's score interval for a proportion, with the Poisson bound for one success or one failure.
 *  `z` is the critical value of `alpha`. No trials give 0..0. TR_INVALID for impossible counts. */
TR_API tr_status tr_wilson_interval(int64_t successes, int64_t trials, double alpha, double z,
                                    tr_interval *out, tr_error *err);

/** The plain entropy of the frequencies of some outcomes; mergeable. All zeros has no outcomes. */
typedef struct tr_entropy {
    uint64_t outcomes;
    double total, weighted_logs;
} tr_entropy;

/** Adds an outcome that was seen `count` times; 0 adds nothing. */
TR_API void tr_entropy_add(tr_entropy *entropy, uint64_t count);
TR_API void tr_entropy_merge(tr_entropy *entropy, const tr_entropy *other);

/** In nats. Exactly 0 for one outcome or none. */
TR_API double tr_entropy_get(const tr_entropy *entropy);

/** Chao and Shen's (2003) estimate in nats, which allows for unseen outcomes. No count is 0. */
TR_API double tr_chao_shen_entropy(const uint64_t *counts, size_t count);

enum { TR_HLL_LEAST_PRECISION = 4, TR_HLL_MOST_PRECISION = 32, TR_HLL_EXACT = 256 };

/** A mergeable count of distinct 64-bit hashes (HyperLogLog, with Ertl's 2017 estimator). It is
 *  exact up to TR_HLL_EXACT or 2^precision / 32, whichever is more. Beyond that it takes
 *  2^precision bytes, and its standard error is 1.04 / sqrt(2^precision). Order counts for nothing.
 *  Start with zeros and a `precision`; the other members are private. */
typedef struct tr_hll {
    unsigned precision;
    struct tr_tally *seen;
    uint8_t *registers;
} tr_hll;

TR_API tr_status tr_hll_add(tr_hll *hll, uint64_t hash, tr_error *err);

/** TR_INVALID if their precisions differ. */
TR_API tr_status tr_hll_merge(tr_hll *hll, const tr_hll *other, tr_error *err);
TR_API uint64_t tr_hll_get(const tr_hll *hll);
TR_API void tr_hll_release(tr_hll *hll);

#endif
