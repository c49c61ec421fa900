/* Candidates come from the calendar and from autocorrelation. Each must predict rows that it has
 * not seen better than the shorter ones do. */
#include "kernels/anomaly/detector/period.h"

#include "kernels/anomaly/detector/outage.h"
#include "kernels/anomaly/vector.h"

#include <math.h>
#include <string.h>

enum { CORRELATED_STEPS = 6144, LEAST_LEVEL_ROWS = 24 };

/** How much of the error may remain for a period to be taken: one that nobody would expect must
 *  prove more, and against a level that is as supple as the shorter period allows. */
static const double likely_bar = 0.95, unlikely_bar = 0.85;

typedef struct search {
    const tr_series *series;
    tr_baseline baseline;
    double *clipped;
    tr_folding best;
} search;

/** Pulls in the few most extreme values, but fewer than a peak that comes in every period. */
static void clip(search *s, double period) {
    const tr_series *series = s->series;
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++)
        if (!isnan(series->value[i])) series->scratch[count++] = series->value[i];
    const size_t extremes = (size_t)fmax(1, (double)count / fmax(2 * period, 16));
    const double low = tr_value_at_rank(series->scratch, count, extremes);
    const double high = tr_value_at_rank(series->scratch, count, count - 1 - extremes);
    for (size_t i = 0; i < series->count; i++) {
        const double value = series->value[i];
        s->clipped[i] = value < low ? low : value > high ? high : value;
    }
}

static void fit(search *s, const tr_folding *folding, double level_rows) {
    s->baseline.folding = folding;
    s->baseline.shape.level_rows = (size_t)fmax(level_rows, LEAST_LEVEL_ROWS);
    tr_baseline_fit(&s->baseline);
}

/** A row that the folding cannot predict keeps the miss that it has in `scratch` from the last.
 *  Rows that are aside do not count. */
static double total_miss(search *s, const tr_folding *folding, double level_rows) {
    fit(s, folding, level_rows);
    double sum = 0, *misses = s->series->scratch;
    for (size_t i = 0; i < s->series->count; i++) {
        const double miss = tr_baseline_miss(&s->baseline, i);
        if (!isnan(miss) && !s->baseline.aside[i]) misses[i] = fabs(miss);
        sum += misses[i];
    }
    return sum;
}

static bool try_period(search *s, double period, bool likely) {
    tr_folding folding;
    if (period == s->best.period || !tr_fold(s->series, period, &folding)) return false;
    const double longer = fmax(period, s->best.period);
    clip(s, longer);
    tr_baseline_set_aside(&s->baseline, tr_find_outage(s->series, &folding));
    memset(s->series->scratch, 0, s->series->count * sizeof(double));
    const double to_beat =
        likely ? likely_bar * total_miss(s, &s->best, 3 * longer)
               : unlikely_bar *
                     total_miss(s, &s->best, 3 * (s->best.phases > 1 ? s->best.period : longer));
    if (!(total_miss(s, &folding, 3 * longer) < to_beat - TR_ROUNDING_NOISE)) return false;
    s->best = folding;
    return true;
}

/** The latest steps, less their trend, with zeros in the gaps. */
static double *latest_steps(search *s, const tr_folding *unfolded, size_t count) {
    const tr_series *series = s->series;
    clip(s, 0);
    tr_baseline_set_aside(&s->baseline, (tr_run){0});
    fit(s, unfolded, (double)count * 2 / 3);
    double *grid = TR_NEW_ARRAY(series->arena, double, count);
    for (size_t i = 0; i < series->count; i++) {
        const double age = series->time[series->count - 1] - series->time[i] + 0.5;
        if (age < (double)count && !isnan(series->value[i]))
            grid[(size_t)age] = s->clipped[i] - s->baseline.expected[i];
    }
    return grid;
}

/** The lag of autocorrelation's first peak that is nearly the highest; 0 if none stands out. */
static size_t correlated_lag(search *s, const tr_folding *unfolded) {
    const tr_series *series = s->series;
    const double steps = fmin(series->time[series->count - 1] + 1.5, 4 * (double)series->count);
    const size_t count = (size_t)fmin(steps, CORRELATED_STEPS),
                 lags = count / TR_FEWEST_PERIODS + 1;
    const double *grid = latest_steps(s, unfolded, count);
    double *correlation = tr_arena_alloc(series->arena, lags + 1, sizeof *correlation), highest = 0;
    size_t first = 0; /* past the fall that any smooth series starts with */
    for (size_t lag = 0; lag <= lags; lag++) {
        correlation[lag] = tr_dot(grid, grid + lag, count - lag);
        if (!first && correlation[lag] < 0) first = lag;
        if (first && correlation[lag] > highest) highest = correlation[lag];
    }
    if (highest <= correlation[0] * 2 / sqrt((double)count)) return 0;
    size_t best = first;
    while (correlation[best] < 0.85 * highest) best++;
    for (size_t lag = best; lag < lags && correlation[lag] > highest / 2; lag++)
        if (correlation[lag] > correlation[best]) best = lag;
    return best;
}

bool tr_is_too_young(const tr_series *series) {
    const int64_t step = series->step;
    const int64_t cycle = 2 * step <= TR_DAY    ? TR_DAY
                          : 2 * step <= TR_WEEK ? TR_WEEK
                                                : TR_MEAN_YEAR;
    return cycle / step <= 2 * LEAST_LEVEL_ROWS &&
           series->span + step / 2 < TR_FEWEST_PERIODS * cycle;
}

tr_folding tr_find_period(const tr_series *series, bool calendar) {
    static const int64_t cycles[] = {TR_HOUR, TR_DAY, TR_WEEK};
    const tr_folding unfolded = tr_no_folding(series);
    search s = {series, tr_baseline_start(series, &unfolded), tr_series_array(series), unfolded};
    s.baseline.value = s.clipped;
    for (size_t i = 0; calendar && i < TR_COUNT(cycles); i++)
        try_period(&s, (double)cycles[i] / (double)series->step, true);
    if (calendar) try_period(&s, (double)TR_MEAN_YEAR / (double)series->step, s.best.phases == 1);
    const double lag = (double)correlated_lag(&s, &unfolded);
    if (lag && try_period(&s, lag, !calendar)) {
        for (int by = -1; by <= 1; by += 2) /* a broad peak is easily missed by a few steps */
            while (try_period(&s, s.best.period + by, true)) continue;
    }
    if (!calendar) try_period(&s, 7 * s.best.period, true);
    return s.best;
}
