#include "base/calendar.h"
#include "base/wire.h"
#include "catalog/sql/row.h"
#include "catalog/sql/spans.h"
#include "catalog/sql/words.h"

#include <trotter/anomaly.h>

#include <stdlib.h>

/* The detector */

enum { VERDICT_WIDTH = 3 };

/* A series that is too short has no verdicts, which is no error. */
static tr_status detect(tr_routine_call *call, const int64_t *times, const double *values,
                        size_t count, const tr_detector_options *options, tr_detection *out) {
    *out = (tr_detection){.expected = tr_arena_alloc(call->arena, count, sizeof(double)),
                          .score = tr_arena_alloc(call->arena, count, sizeof(double))};
    tr_status status = tr_detect_anomalies(times, values, count, options, out, call->err);
    return status == TR_EMPTY ? TR_OK : status;
}

static tr_value *put_verdict(tr_value *fields, const tr_detection *found, size_t i) {
    fields[0] = tr_real_or_null(found->expected[i]);
    fields[1] = tr_real_or_null(found->score[i]);
    fields[2] = isnan(found->score[i]) ? tr_null() : tr_boolean(found->score[i] > 1);
    return fields + VERDICT_WIDTH;
}

static tr_status detect_in_list(tr_routine_call *call, const tr_value *args, tr_value *out) {
    size_t count = args[0].size;
    TR_TRY(tr_expect_between(call, "period", args[1], 0, INT32_MAX));
    int64_t *times = tr_arena_alloc(call->arena, count, sizeof *times);
    double *values = tr_arena_alloc(call->arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++) times[i] = (int64_t)i;
    tr_list_reals(args[0], values);
    tr_detection found;
    TR_TRY(detect(call, times, values, count, &(tr_detector_options){.period = args[1].integer},
                  &found));
    tr_value *fields = tr_new_struct_list(call->arena, count, VERDICT_WIDTH, out);
    for (size_t i = 0; i < count; i++) fields = put_verdict(fields, &found, i);
    return TR_OK;
}

/* Two words of the group's state. */
typedef struct point {
    int64_t time, value_bits;
} point;

static const int64_t farthest_time = (int64_t)1 << 61;

static int64_t units_per_tick(const tr_routine_call *call) {
    return tr_takes_timestamps(call->overload) ? TR_MICROS_PER_MILLI : 1;
}

static tr_status read_period(tr_routine_call *call, const tr_value *settings, int64_t *out) {
    uint64_t period;
    TR_TRY(tr_span_read(call, settings[0], &period));
    if (period > (uint64_t)farthest_time)
        return tr_fail(call->err, TR_INVALID, "the period is too long");
    *out = (int64_t)period / units_per_tick(call);
    return TR_OK;
}

static tr_status start(tr_routine_call *call, void *state, const tr_value *settings) {
    (void)state;
    return read_period(call, settings, &(int64_t){0});
}

static tr_status add(tr_routine_call *call, void *state, const tr_arguments *args, size_t first,
                     size_t count) {
    tr_words *kept = state;
    const tr_column *times = &args->columns[0], *values = &args->columns[1];
    TR_TRY(tr_words_reserve(kept, 2 * count, call->err));
    for (size_t row = first; row < first + count; row++) {
        if (!tr_is_valid(times->valid, row)) continue;
        double value = tr_is_valid(values->valid, row) ? ((double *)values->values)[row] : NAN;
        kept->items[kept->count++] = ((int64_t *)times->values)[row];
        kept->items[kept->count++] = (int64_t)tr_bits_of(value);
    }
    return TR_OK;
}

static int by_time(const void *first, const void *second) {
    const point *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return (a->value_bits > b->value_bits) - (a->value_bits < b->value_bits);
}

static void sort_points(point *points, size_t count) {
    size_t ordered = 1;
    while (ordered < count && by_time(points + ordered - 1, points + ordered) <= 0) ordered++;
    if (ordered < count) qsort(points, count, sizeof *points, by_time);
}

static tr_status finish(tr_routine_call *call, void *state, const tr_value *settings,
                        tr_value *out) {
    const tr_words *kept = state;
    point *points = (point *)kept->items;
    size_t count = kept->count / 2;
    if (!count) return TR_OK;
    sort_points(points, count);
    if (points[0].time < -farthest_time || points[count - 1].time > farthest_time)
        return tr_fail(call->err, TR_INVALID, "a time is infinite, or further than 2^61 from zero");
    tr_detector_options options = {.calendar = tr_takes_timestamps(call->overload)};
    TR_TRY(read_period(call, settings, &options.period));
    int64_t *times = tr_arena_alloc(call->arena, count, sizeof *times);
    double *values = tr_arena_alloc(call->arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        times[i] =
            options.calendar ? tr_floor_div(points[i].time, TR_MICROS_PER_MILLI) : points[i].time;
        values[i] = tr_real_of((uint64_t)points[i].value_bits);
    }
    tr_detection found;
    TR_TRY(detect(call, times, values, count, &options, &found));
    tr_value *fields = tr_new_struct_list(call->arena, count, 2 + VERDICT_WIDTH, out);
    for (size_t i = 0; i < count; i++) {
        fields[0] = tr_long(points[i].time);
        fields[1] = tr_real_or_null(values[i]);
        fields = put_verdict(fields + 2, &found, i);
    }
    return TR_OK;
}

static const tr_reducer of_points = {TR_WORDS_REDUCER, .inputs = 2, .start = start, .add = add,
                                     .finish = finish};

/* RAD */

enum { PART_COUNT = 4 };

static tr_value rad_result(tr_arena *arena, const tr_rad_parts *parts, size_t start, size_t size) {
    tr_value list, *fields = tr_new_struct_list(arena, size, PART_COUNT, &list);
    for (size_t at = start; at < start + size; at++) {
        *fields++ = tr_real_or_null(parts->standardised[at]);
        *fields++ = tr_real_or_null(parts->low_rank[at]);
        *fields++ = tr_real_or_null(parts->sparse[at]);
        *fields++ = tr_real_or_null(parts->noise[at]);
    }
    return list;
}

/* The kernel takes the series together, since SIMD works on several side by side. */
static tr_status decompose(tr_routine_call *call, const tr_rad_options *options,
                           const tr_value *lists, size_t rows, tr_value *out) {
    size_t size = options->periods * options->length, count = 0;
    for (size_t row = 0; row < rows; row++) count += lists[row].size == size;
    size_t values = count * size, at = 0;
    double *series = tr_arena_alloc(call->arena, values, (1 + PART_COUNT) * sizeof *series);
    tr_rad_parts parts = {series + values, series + 2 * values, series + 3 * values,
                          series + 4 * values};
    for (size_t row = 0; row < rows; row++)
        if (lists[row].size == size) tr_list_reals(lists[row], series + at++ * size);
    if (count) TR_TRY(tr_rad(options, series, count, &parts, call->err));
    for (size_t row = rows; row--;)
        if (lists[row].size == size) out[row] = rad_result(call->arena, &parts, --at * size, size);
    return TR_OK;
}

static tr_status rad(tr_routine_call *call, const tr_arguments *args, tr_value *out) {
    tr_value given[TR_MOST_PARAMETERS];
    const tr_value *lists = args->columns->values;
    for (size_t row = 0, end; row < args->rows; row = end) {
        end = tr_end_of_run(args, row, 1, args->count);
        if (!tr_row_arguments(call, args, row, 1, given)) continue;
        TR_TRY(tr_expect_between(call, "periods", given[1], 1, INT32_MAX));
        TR_TRY(tr_expect_between(call, "length", given[2], 1, INT32_MAX));
        tr_rad_options options = {(size_t)given[1].integer, (size_t)given[2].integer,
                                  tr_is_null(given[3]) ? TR_DIFFERENCE_IF_NEEDED
                                  : given[3].boolean   ? TR_DIFFERENCE_ALWAYS
                                                       : TR_DIFFERENCE_NEVER};
        TR_TRY(decompose(call, &options, lists + row, end - row, out + row));
    }
    return TR_OK;
}

#define VERDICT "expected DOUBLE, score DOUBLE, is_anomaly BOOLEAN)[]"
#define POINTS(TIME) ") -> STRUCT(time " TIME ", value DOUBLE, " VERDICT

static const tr_routine rows[] = {
    {.name = "detect_anomalies",
     .summary = "Judges each row of a series against its level and repeating pattern, as `trotter "
                "anomalies` does, and lists them by time. A score above 1 is an anomaly. With a "
                "period of 0 it finds one. A series of under 20 values or 3 given periods gets "
                "NULLs.",
     .signatures = {"(time TIMESTAMP, value DOUBLE, period INTERVAL = 0" POINTS("TIMESTAMP"),
                    "(time TIMESTAMP, value DOUBLE, period VARCHAR" POINTS("TIMESTAMP"),
                    "(time BIGINT, value DOUBLE, period BIGINT = 0" POINTS("BIGINT")},
     .example = {"SELECT [p.time FOR p IN detect_anomalies(x, if(x = 40, 99, x % 7)) IF "
                 "p.is_anomaly] FROM range(70) t(x)",
                 "[40]"},
     .reducer = &of_points},
    {.name = "list_anomalies",
     .summary = "The same for values at even steps, by position. The period counts values.",
     .signatures = {"(series DOUBLE[], period BIGINT = 0) -> STRUCT(" VERDICT},
     .example = {"SELECT list_anomalies([if(x = 40, 99, x % 7) FOR x IN range(70)])[41].is_anomaly",
                 "true"},
     .call = detect_in_list},
    {.name = "rad",
     .summary = "Surus's RAD: splits a series into a repeating pattern, spikes and noise, by "
                "position. A value is an anomaly where rsvd_s is not 0. A list that does not hold "
                "periods * length values gives NULL, so pad its gaps with NULLs.",
     .signatures =
         {"(series DOUBLE[], periods BIGINT, length BIGINT, force_diff BOOLEAN = NULL) -> "
          "STRUCT(x_transform DOUBLE, rsvd_l DOUBLE, rsvd_s DOUBLE, rsvd_e DOUBLE)[]"},
     .example = {"SELECT rad([if(x = 40, 99, x % 7) FOR x IN range(63)], 9, 7)[41].rsvd_s > 50",
                 "true"},
     .call_batch = rad},
};

const tr_routine_family tr_anomaly_routines = {"SQL: anomalies", rows, TR_COUNT(rows)};
