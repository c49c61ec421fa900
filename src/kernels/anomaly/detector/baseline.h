/* What a series is expected to do: a level that drifts, and a pattern that repeats. Each is fitted
 * by least squares to the rows that are not set aside. */
#ifndef TR_KERNELS_ANOMALY_DETECTOR_BASELINE_H
#define TR_KERNELS_ANOMALY_DETECTOR_BASELINE_H

#include "kernels/anomaly/detector/series.h"

/** A series' rows by their place in a period. */
typedef struct tr_folding {
    double period; /**< In steps; 1 if there is no period. */
    size_t phases;
    size_t *order;  /**< Rows by phase, and then by time. */
    size_t *starts; /**< Of each phase in `order`, and the end. */
} tr_folding;

/** False if the period is under two steps, or the series holds too few of them. */
bool tr_fold(const tr_series *series, double period, tr_folding *out);

/** All rows in one phase. */
tr_folding tr_no_folding(const tr_series *series);

typedef struct tr_baseline_shape {
    size_t level_rows;   /**< The level is a line through so many nearest rows. */
    size_t pattern_rows; /**< The pattern is the mean of so many nearest rows of the same phase. */
    bool multiplies;     /**< The pattern grows with the level. */
} tr_baseline_shape;

/** Each array has a value a row. */
typedef struct tr_baseline {
    const tr_series *series;
    const tr_folding *folding;
    tr_baseline_shape shape;
    const double *value;
    bool *aside;  /**< Takes no part in the fit. True wherever a value is missing. */
    bool *breaks; /**< The level starts afresh at this row. */
    double *expected;
    double *leverage; /**< The variance of `expected`, over that of the noise. */
    double *level, *pattern;
    size_t *in_time, *kept;
} tr_baseline;

/** One straight line and one pattern for the whole series, with only missing rows aside. */
tr_baseline tr_baseline_start(const tr_series *series, const tr_folding *folding);

/** The rows from `first` to before `end`. */
typedef struct tr_run {
    size_t first, end;
} tr_run;

/** Leaves these rows aside, and of the others only the missing ones. */
void tr_baseline_set_aside(tr_baseline *baseline, tr_run rows);

/** Fits from nothing, as is needed after any change but one to `aside`. */
void tr_baseline_fit(tr_baseline *baseline);

/** Improves the last fit. */
void tr_baseline_refit(tr_baseline *baseline);

/** How far a fit without this row would miss it; NaN if no other row speaks for it. */
double tr_baseline_miss(const tr_baseline *baseline, size_t row);

/** The residual, scaled to vary as the noise does whether or not the row is aside. */
double tr_baseline_residual(const tr_baseline *baseline, size_t row);

#endif
