/* The fit starts stiff, with one line and one pattern, and sets aside the rows that are far from
 * it. Only then may it loosen, and only where that predicts the other rows better. So an outage is
 * aside before any fit is supple enough to follow it. */
#include "kernels/anomaly/detector/robust_fit.h"

#include "kernels/anomaly/detector/outage.h"
#include "kernels/anomaly/detector/suspects.h"

#include <math.h>

enum {
    MOST_ROUNDS = 6,
    FEWEST_LEVEL_ROWS = 21,
    LOCAL_PATTERN_PERIODS = 7,
    ONSET_ROWS = 24, /**< Of a lasting shift, which are still judged by the old level. */
};

/** In deviations of the noise. */
static const double far = 3.7;

/** How much of the error may remain for a looser shape to be taken. */
static const double looser_bar = 0.95;

static double median_residual(const tr_baseline *b) {
    for (size_t i = 0; i < b->series->count; i++)
        b->series->scratch[i] = fabs(tr_baseline_residual(b, i));
    return tr_median_of_scratch(b->series);
}

/** Refits to the rows within so many medians of the residual. */
static void keep_closest(tr_baseline *b, double medians) {
    const tr_series *series = b->series;
    const double limit = fmax(TR_ROUNDING_NOISE, medians * median_residual(b));
    for (size_t i = 0; i < series->count; i++)
        b->aside[i] = isnan(series->value[i]) || fabs(tr_baseline_residual(b, i)) > limit;
    tr_baseline_refit(b);
}

/** Refits until the rows that are aside are those that are far. */
static tr_noise refine(tr_baseline *b) {
    for (int round = 0;; round++) {
        const tr_noise noise = tr_measure_noise(b);
        bool changed = false;
        for (size_t i = 0; i < b->series->count && round < MOST_ROUNDS; i++) {
            const double rarity = tr_noise_rarity(&noise, b, i, tr_noise_distance(&noise, b, i));
            const bool aside = isnan(b->value[i]) || rarity > far;
            changed |= aside != b->aside[i];
            b->aside[i] = aside;
        }
        if (!changed) return noise;
        tr_baseline_refit(b);
    }
}

/** It starts from the median, since a far row inflates the deviation that should expose it. */
static tr_noise settle(tr_baseline *b) {
    keep_closest(b, 5);
    return refine(b);
}

/** Follows rows that are mostly aside, on the side of the first. Returns by how many those
 * outnumber the others, up to the row `*last`. */
static size_t follow_shift(const tr_baseline *b, size_t first, size_t *last) {
    const bool rises = b->value[first] > b->expected[first];
    ptrdiff_t lead = 0, best = 0;
    for (size_t i = first; i < b->series->count && lead >= 0 && lead > best - ONSET_ROWS; i++) {
        if (isnan(b->value[i])) continue;
        lead += b->aside[i] && (b->value[i] > b->expected[i]) == rises ? 1 : -1;
        if (lead > best) best = lead, *last = i;
    }
    return (size_t)best;
}

static void accept_lasting_shifts(tr_baseline *b, tr_noise *noise, size_t lasting_rows) {
    const size_t count = b->series->count;
    bool found = false;
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        if (!b->aside[first] || isnan(b->value[first])) continue;
        if (follow_shift(b, first, &last) < lasting_rows) continue;
        if (last + 1 == count && b->value[last] == 0) break; /* still dead is never normal */
        const size_t start = first < ONSET_ROWS ? 0 : first + ONSET_ROWS;
        found = b->breaks[start] = true;
        if (last + 1 < count) b->breaks[last + 1] = true;
        for (size_t i = start; i <= last; i++) b->aside[i] = isnan(b->value[i]);
    }
    if (!found) return;
    tr_baseline_fit(b);
    *noise = settle(b);
}

/** The mean over the rows that are not aside; `weights` may be NULL. */
static double squared_miss(const tr_baseline *b, const double *weights) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < b->series->count; i++) {
        const double miss = b->aside[i] ? NAN : tr_baseline_miss(b, i);
        if (!isnan(miss)) sum += miss * miss / (weights ? weights[i] : 1), count++;
    }
    return sum / count;
}

static void try_shape(tr_baseline *b, tr_noise *noise, tr_baseline_shape shape, double bar) {
    double *weights = b->series->scratch;
    for (size_t i = 0; i < b->series->count; i++)
        weights[i] = tr_noise_weight(noise, b->expected[i]);
    const double to_beat = bar * squared_miss(b, weights) - TR_ROUNDING_NOISE * TR_ROUNDING_NOISE;
    const tr_baseline_shape old = b->shape;
    b->shape = shape;
    tr_baseline_fit(b);
    if (squared_miss(b, weights) < to_beat) {
        *noise = settle(b);
    } else {
        b->shape = old;
        tr_baseline_fit(b);
    }
}

static void loosen(tr_baseline *b, tr_noise *noise) {
    const size_t count = b->series->count, phases = b->folding->phases;
    if (phases > 1 && b->series->nonnegative)
        try_shape(b, noise, (tr_baseline_shape){count, count, .multiplies = true}, 1);
    for (size_t rows = count * 2 / 5; rows >= FEWEST_LEVEL_ROWS && rows >= phases;
         rows = rows * 2 / 5)
        try_shape(b, noise, (tr_baseline_shape){rows, count, b->shape.multiplies}, looser_bar);
    tr_baseline_shape local = b->shape;
    local.pattern_rows = LOCAL_PATTERN_PERIODS;
    if (phases > 1 && count > 10 * phases) try_shape(b, noise, local, looser_bar);
}

/** Tight at first, to shake off what robust PCA took for pattern: a whole period's outage. */
static tr_noise fit_stiffly(tr_baseline *b) {
    tr_baseline_fit(b);
    keep_closest(b, 3);
    keep_closest(b, 3);
    return settle(b);
}

/** A long outage at the end tilts the line towards itself, and hides. A fit that starts without the
 *  last third then leaves far less noise. */
static void try_without_end(tr_baseline *b, tr_noise *noise) {
    const size_t count = b->series->count;
    tr_baseline other = tr_baseline_start(b->series, b->folding);
    for (size_t i = 0; i < count; i++) other.aside[i] = b->aside[i] || i >= count * 2 / 3;
    const tr_noise other_noise = fit_stiffly(&other);
    if (squared_miss(&other, NULL) < 0.3 * squared_miss(b, NULL)) *b = other, *noise = other_noise;
}

/** As settle(), but the outage stays aside until the noise of the other rows is known. */
static tr_noise fit_around(tr_baseline *b, tr_run outage) {
    tr_baseline_set_aside(b, outage);
    tr_baseline_fit(b);
    keep_closest(b, 5);
    for (size_t i = outage.first; i < outage.end; i++) b->aside[i] = true;
    tr_baseline_refit(b);
    return refine(b);
}

static tr_noise fit_without_suspects(tr_baseline *b) {
    tr_set_suspects_aside(b);
    tr_noise noise = fit_stiffly(b);
    try_without_end(b, &noise);
    return noise;
}

tr_noise tr_fit_robustly(tr_baseline *baseline, size_t lasting_rows) {
    const tr_run outage = tr_find_outage(baseline->series, baseline->folding);
    tr_noise noise = outage.end ? fit_around(baseline, outage) : fit_without_suspects(baseline);
    accept_lasting_shifts(baseline, &noise, lasting_rows);
    loosen(baseline, &noise);
    accept_lasting_shifts(baseline, &noise, lasting_rows);
    return noise;
}
