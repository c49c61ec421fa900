#include "kernels/anomaly/detector/baseline.h"

#include <math.h>
#include <string.h>

/** Above this, a row is fitted by itself alone. */
static const double most_leverage = 0.9;

static size_t phase_at(double time, const tr_folding *folding) {
    const double periods = time / folding->period;
    const size_t phase = (size_t)((periods - floor(periods)) * (double)folding->phases + 0.5);
    return phase < folding->phases ? phase : 0;
}

static tr_folding sort_by_phase(const tr_series *series, double period) {
    tr_folding folding = {.period = period, .phases = (size_t)lround(period)};
    folding.order = tr_arena_alloc(series->arena, series->count, sizeof(size_t));
    size_t *starts = folding.starts = TR_NEW_ARRAY(series->arena, size_t, folding.phases + 2);
    for (size_t i = 0; i < series->count; i++) starts[phase_at(series->time[i], &folding) + 2]++;
    for (size_t phase = 0; phase < folding.phases; phase++) starts[phase + 2] += starts[phase + 1];
    for (size_t i = 0; i < series->count; i++)
        folding.order[starts[phase_at(series->time[i], &folding) + 1]++] = i;
    return folding;
}

tr_folding tr_no_folding(const tr_series *series) { return sort_by_phase(series, 1); }

bool tr_fold(const tr_series *series, double period, tr_folding *out) {
    const double steps = series->time[series->count - 1] + 1.5;
    if (period < 1.5 || period * TR_FEWEST_PERIODS > steps || period > (double)series->count)
        return false;
    *out = sort_by_phase(series, period);
    size_t used = 0; /* not every phase need be: a shop closes */
    for (size_t phase = 0; phase < out->phases; phase++)
        used += out->starts[phase + 1] > out->starts[phase];
    return (double)series->valued_times >= (TR_FEWEST_PERIODS - 0.5) * (double)used;
}

tr_baseline tr_baseline_start(const tr_series *series, const tr_folding *folding) {
    tr_baseline baseline = {
        .series = series,
        .folding = folding,
        .shape = {series->count, series->count, false},
        .value = series->value,
        .aside = tr_arena_alloc(series->arena, series->count, sizeof(bool)),
        .breaks = TR_NEW_ARRAY(series->arena, bool, series->count),
        .expected = tr_series_array(series),
        .leverage = tr_series_array(series),
        .level = tr_series_array(series),
        .pattern = tr_series_array(series),
        .in_time = tr_arena_alloc(series->arena, series->count, sizeof(size_t)),
        .kept = tr_arena_alloc(series->arena, series->count, sizeof(size_t)),
    };
    for (size_t i = 0; i < series->count; i++) baseline.in_time[i] = i;
    tr_baseline_set_aside(&baseline, (tr_run){0});
    return baseline;
}

void tr_baseline_set_aside(tr_baseline *baseline, tr_run rows) {
    for (size_t i = 0; i < baseline->series->count; i++)
        baseline->aside[i] = isnan(baseline->series->value[i]) || (i >= rows.first && i < rows.end);
}

/** The fit of one part, the level or the pattern, while the other is held. */
typedef struct smoothing {
    const tr_baseline *baseline;
    const double *held;
    double *part, *leverage;
    size_t window;
    bool slopes;
} smoothing;

typedef struct line {
    double time, height, slope;
    double height_variance, slope_variance;
} line;

static line fit_line(const smoothing *s, const size_t *rows, size_t count) {
    const double *time = s->baseline->series->time, *value = s->baseline->value;
    const double origin = time[rows[count / 2]];
    const bool multiplies = s->baseline->shape.multiplies;
    double w = 0, wt = 0, wtt = 0, y = 0, yt = 0;
    for (const size_t *row = rows; row < rows + count; row++) {
        const double t = time[*row] - origin, held = s->held[*row];
        const double weight = multiplies ? held * held : 1;
        const double target = multiplies ? value[*row] * held : value[*row] - held;
        w += weight, wt += weight * t, wtt += weight * t * t, y += target, yt += target * t;
    }
    if (!(w > 0x1p-900)) return (line){0};
    const double centre = wt / w, spread = wtt - wt * centre;
    const double slope_variance = s->slopes && spread > 1e-9 * wtt ? 1 / spread : 0;
    return (line){origin + centre, y / w, (yt - y * centre) * slope_variance, 1 / w,
                  slope_variance};
}

static inline void apply_line(const smoothing *s, const line *fit, size_t row) {
    const double t = s->baseline->series->time[row] - fit->time;
    const double weight = s->baseline->shape.multiplies ? s->held[row] * s->held[row] : 1;
    s->part[row] = fit->height + fit->slope * t;
    s->leverage[row] = weight * (fit->height_variance + fit->slope_variance * t * t);
}

/** Smooths along rows in the order of time; false if all are aside. One line serves the middle
 *  quarter of its window, so the cost does not grow with the window. */
static bool smooth(const smoothing *s, const size_t *rows, size_t count) {
    size_t *kept = s->baseline->kept, kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        kept[kept_count] = rows[i];
        kept_count += !s->baseline->aside[rows[i]];
    }
    const size_t window = s->window < kept_count ? s->window : kept_count;
    const size_t served = window == kept_count ? window : (window + 3) / 4;
    for (size_t first = 0, at = 0; first < kept_count; first += served) {
        size_t start = first > (window - served) / 2 ? first - (window - served) / 2 : 0;
        if (start + window > kept_count) start = kept_count - window;
        const line fit = fit_line(s, kept + start, window);
        const size_t until = first + served < kept_count ? kept[first + served] : SIZE_MAX;
        for (; at < count && rows[at] < until; at++) apply_line(s, &fit, rows[at]);
    }
    return kept_count > 0;
}

static double overall_height(const smoothing *s) {
    const tr_baseline *b = s->baseline;
    size_t kept = 0;
    for (size_t i = 0; i < b->series->count; i++)
        if (!b->aside[i]) b->kept[kept++] = i;
    return kept ? fit_line(s, b->kept, kept).height : 0;
}

/** A phase with no row to go by borrows the mean of the others, and judges nothing by it. */
static void fit_pattern(tr_baseline *b) {
    const tr_folding *folding = b->folding;
    const smoothing s = {b, b->level, b->pattern, b->leverage, b->shape.pattern_rows, false};
    double fallback = NAN;
    for (size_t phase = 0; phase < folding->phases; phase++) {
        const size_t *rows = folding->order + folding->starts[phase];
        const size_t count = folding->starts[phase + 1] - folding->starts[phase];
        if (count == 0 || smooth(&s, rows, count)) continue;
        if (isnan(fallback)) fallback = overall_height(&s);
        for (size_t i = 0; i < count; i++)
            b->pattern[rows[i]] = fallback, b->leverage[rows[i]] = INFINITY;
    }
}

/** A stretch whose rows are all aside is joined to the next. */
static void fit_level(tr_baseline *b, double *leverage) {
    const smoothing s = {b, b->pattern, b->level, leverage, b->shape.level_rows, true};
    const size_t count = b->series->count;
    for (size_t start = 0, end = 0; end < count;) {
        const bool *next = memchr(b->breaks + end + 1, true, count - end - 1);
        end = next ? (size_t)(next - b->breaks) : count;
        if (smooth(&s, b->in_time + start, end - start)) start = end;
        else if (end == count) smooth(&s, b->in_time, count);
    }
}

void tr_baseline_refit(tr_baseline *b) {
    const size_t count = b->series->count;
    double *level_leverage = b->expected;
    fit_pattern(b);
    fit_level(b, level_leverage);
    for (size_t i = 0; i < count; i++) {
        if (b->leverage[i] < 1) b->leverage[i] += level_leverage[i] * (1 - b->leverage[i]);
        b->expected[i] =
            b->shape.multiplies ? b->pattern[i] * b->level[i] : b->pattern[i] + b->level[i];
    }
}

void tr_baseline_fit(tr_baseline *baseline) {
    for (size_t i = 0; i < baseline->series->count; i++)
        baseline->level[i] = baseline->shape.multiplies;
    tr_baseline_refit(baseline);
    if (baseline->folding->phases == 1) return;
    tr_baseline_refit(baseline);
    tr_baseline_refit(baseline);
}

double tr_baseline_miss(const tr_baseline *baseline, size_t row) {
    const double leverage = baseline->leverage[row];
    if (leverage > most_leverage) return NAN;
    return (baseline->value[row] - baseline->expected[row]) / (1 - leverage);
}

double tr_baseline_residual(const tr_baseline *baseline, size_t row) {
    const double residual = baseline->value[row] - baseline->expected[row];
    const double leverage = baseline->leverage[row];
    if (baseline->aside[row]) return residual / sqrt(1 + leverage);
    return leverage > most_leverage ? NAN : residual / sqrt(1 - leverage);
}
