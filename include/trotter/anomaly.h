/** Anomalies in seasonal series, and the mathematics beneath: robust PCA, Netflix's RAD, the
 *  augmented Dickey-Fuller test and ridge regression.
 *
 *  A NaN or an infinity in a series is a missing value. Matrices lie one column after another.
 *  Every function works on the calling thread and keeps no state. A series' answer is the same to
 *  the bit with or without SIMD, and whichever other series share the call. */
#ifndef TROTTER_ANOMALY_H
#define TROTTER_ANOMALY_H

#include <trotter/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Ridge regression */

typedef struct tr_ridge_fit {
    double *coefficients;    /**< The caller's room for one value a column. */
    double *standard_errors; /**< The same. */
    double squared_residuals;
    double condition; /**< The design's largest singular value over its smallest. */
} tr_ridge_fit;

/** Minimises |target - design b|^2 + penalty |b|^2; a penalty of 0 is least squares. Where columns
 *  depend on each other, it gives the shortest b. The noise is estimated with `rows - columns`
 *  degrees of freedom. Returns TR_EMPTY unless there are more rows than columns, and TR_INVALID for
 *  a negative penalty or a value that is not finite. */
TR_API tr_status tr_ridge(const double *design, size_t rows, size_t columns, const double *target,
                          double penalty, tr_ridge_fit *fit, tr_error *err);

/* The augmented Dickey-Fuller test */

typedef struct tr_unit_root_test {
    double statistic;
    double critical; /**< At the 5% level (MacKinnon, 2010). Below it, a unit root is rejected. */
    size_t lags;     /**< The cube root of `count - 1`, rounded down. */
    size_t equations;
} tr_unit_root_test;

/** Tests with a constant and a trend, leaving out each equation that needs a missing value.
 *  Returns TR_EMPTY if the test is undefined: the series is too short, constant or fits exactly. */
TR_API tr_status tr_dickey_fuller(const double *series, size_t count, tr_unit_root_test *out,
                                  tr_error *err);

/* Robust PCA */

/** Splits each of `count` matrices, which lie one after another, into a part of low rank, a sparse
 *  part and noise, which is what remains. It follows the rounds and the stopping rule of Surus's
 *  RPCA, which expect values that are standardised. At a missing cell `low_rank` is an estimate
 *  and `sparse` is 0. Pass many matrices at once: SIMD works on several side by side. */
TR_API tr_status tr_robust_pca(const double *matrices, size_t rows, size_t columns, size_t count,
                               double *low_rank, double *sparse, tr_error *err);

/* RAD */

typedef enum tr_differencing {
    TR_DIFFERENCE_IF_NEEDED, /**< When the Dickey-Fuller test cannot reject a unit root. */
    TR_DIFFERENCE_ALWAYS,
    TR_DIFFERENCE_NEVER,
} tr_differencing;

typedef struct tr_rad_options {
    size_t periods;
    size_t length; /**< Of one period. */
    tr_differencing differencing;
} tr_rad_options;

/** The caller's room for one value for each input value. The last three add up to the series, or
 *  to its differences. All four are NaN where that is missing, and throughout a series with fewer
 *  than two periods' worth of values other than zero. */
typedef struct tr_rad_parts {
    double *standardised, *low_rank, *sparse, *noise;
} tr_rad_parts;

/** Surus's RAD on `count` series of `periods * length` values, which lie one after another. */
TR_API tr_status tr_rad(const tr_rad_options *options, const double *series, size_t count,
                        const tr_rad_parts *parts, tr_error *err);

/* The detector */

typedef struct tr_detector_options {
    int64_t period;       /**< In the times' unit; 0 to have it found, or TR_NO_PERIOD. */
    bool period_in_steps; /**< It counts the usual time between rows instead. */
    /** The times are wall-clock milliseconds: hours, days, weeks and years are likely periods. */
    bool calendar;
} tr_detector_options;

/** In milliseconds. A step of a month is a twelfth of it. */
#define TR_MEAN_YEAR INT64_C(31556952000)

enum { TR_NO_PERIOD = -1, TR_FEWEST_VALUES = 20, TR_FEWEST_PERIODS = 3 };

typedef struct tr_detection {
    double *expected; /**< The caller's room for one value a row, missing rows included. */
    /** The same: the row's distance from `expected`, over the distance at which an alarm is due. So
     *  a row is an anomaly above 1, and scores compare between series. NaN for a missing value. */
    double *score;
    int64_t step;   /**< The usual time between rows; 0 if there are not two times. */
    int64_t period; /**< Or TR_NO_PERIOD. */
    int64_t span;   /**< From the first row to one step past the last. */
    size_t distinct_times;
    double noise;  /**< The deviation of the noise at a usual value. */
    double misfit; /**< The mean distance of the values from `expected`. */
} tr_detection;

/** Judges each row of one series against its level and repeating pattern. Times may be in any
 *  order, repeat and have gaps, and must be within 2^61 of zero. Time and memory grow with `count`
 *  alone. Returns TR_EMPTY, with NaN throughout, if the series has values at fewer than
 *  TR_FEWEST_VALUES times, or covers fewer than TR_FEWEST_PERIODS of a period that was given or
 *  that its step suggests: a day for hours, a week for days, and a year for months. */
TR_API tr_status tr_detect_anomalies(const int64_t *times, const double *values, size_t count,
                                     const tr_detector_options *options, tr_detection *out,
                                     tr_error *err);

#endif
