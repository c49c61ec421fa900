/* Each run of rows is tried as one more term of the least-squares fit of a line and a pattern. With
 * times and values measured from their phase's mean, what it would explain has a closed form. */
#include "kernels/anomaly/detector/outage.h"

#include "kernels/anomaly/vector.h"

#include <math.h>

/** Beyond this many rows, an outage is too small a part of its series to hide. */
enum { SHORT_SERIES = 128 };

/** In standard errors of the shift. */
static const double plain_shift = 6;

/** A missing row has zeros. */
typedef struct fit {
    size_t phase[SHORT_SERIES];
    double leverage[SHORT_SERIES]; /**< That the phase's mean gives it. */
    double time[SHORT_SERIES], residual[SHORT_SERIES];
    double squared_times, squared_residuals, freedom;
} fit;

static void centre_phase(fit *f, const tr_series *series, const tr_folding *folding, size_t phase) {
    const size_t *first = folding->order + folding->starts[phase];
    const size_t *end = folding->order + folding->starts[phase + 1];
    double present = 0, times = 0, values = 0;
    for (const size_t *row = first; row < end; row++)
        if (!isnan(series->value[*row]))
            present++, times += series->time[*row], values += series->value[*row];
    for (const size_t *row = first; row < end; row++) {
        if (isnan(series->value[*row])) continue;
        f->phase[*row] = phase;
        f->leverage[*row] = 1 / present;
        f->time[*row] = series->time[*row] - times / present;
        f->residual[*row] = series->value[*row] - values / present;
    }
    f->freedom += fmax(present - 1, 0);
}

static fit fit_plainly(const tr_series *series, const tr_folding *folding) {
    fit f = {.freedom = -1};
    for (size_t phase = 0; phase < folding->phases; phase++)
        centre_phase(&f, series, folding, phase);
    f.squared_times = tr_dot(f.time, f.time, series->count);
    const double slope = tr_dot(f.time, f.residual, series->count) / f.squared_times;
    tr_add_multiple(f.residual, -slope, f.time, series->count);
    f.squared_residuals = tr_dot(f.residual, f.residual, series->count);
    return f;
}

/** Of the runs from `first` to at most `limit`, notes one that explains more than `*explained`. A
 *  run's term counts by the squared length of what the fit cannot already express of it. */
static void try_runs(const fit *f, size_t first, size_t limit, tr_run *best, double *explained) {
    unsigned char in_phase[SHORT_SERIES] = {0};
    double residuals = 0, times = 0, beyond_pattern = 0;
    for (size_t i = first; i < limit; i++) {
        if (f->leverage[i] == 0) continue;
        residuals += f->residual[i], times += f->time[i];
        beyond_pattern += 1 - (2 * in_phase[f->phase[i]]++ + 1) * f->leverage[i];
        const double beyond_fit = beyond_pattern - times * times / f->squared_times;
        if (beyond_fit > 0.1 && residuals * residuals > *explained * beyond_fit) {
            *explained = residuals * residuals / beyond_fit;
            *best = (tr_run){first, i + 1};
        }
    }
}

tr_run tr_find_outage(const tr_series *series, const tr_folding *folding) {
    const size_t count = series->count, longest = count / 3;
    if (count > SHORT_SERIES) return (tr_run){0};
    const fit f = fit_plainly(series, folding);
    tr_run best = {0};
    double explained = 0;
    for (size_t first = 0; first < count; first++)
        if (!isnan(series->value[first]))
            try_runs(&f, first, first + longest < count ? first + longest : count, &best,
                     &explained);
    const double variance = fmax(f.squared_residuals - explained, 0) / (f.freedom - 1);
    const bool is_plain = sqrt(explained) > plain_shift * sqrt(variance) + TR_ROUNDING_NOISE;
    return is_plain && best.end - best.first > 1 ? best : (tr_run){0};
}
