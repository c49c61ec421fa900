/* Sketches that are built, stored as BLOBs, merged and queried later. */
#include "base/memory.h"
#include "catalog/sql/any_sketch.h"
#include "catalog/sql/fractions.h"
#include "catalog/sql/row.h"
#include "catalog/sql/stable_hash.h"

enum { WIDEST = 1 << 26, MOST_PRECISE = 26 };

static tr_status start_quantiles(tr_routine_call *call, void *sketch, const tr_value *settings) {
    TR_TRY(tr_expect_between(call, "width", settings[0], TR_STORED_LEAST_WIDTH, WIDEST));
    *(tr_any_sketch *)sketch = tr_quantile_sketch_of((uint64_t)settings[0].integer);
    return TR_OK;
}

static tr_status start_distinct(tr_routine_call *call, void *sketch, const tr_value *settings) {
    TR_TRY(tr_expect_between(call, "precision", settings[0], TR_HLL_LEAST_PRECISION, MOST_PRECISE));
    *(tr_any_sketch *)sketch =
        (tr_any_sketch){TR_STORED_DISTINCT, .distinct.precision = (unsigned)settings[0].integer};
    return TR_OK;
}

static tr_status add_distinct(tr_routine_call *call, void *state, const tr_arguments *args,
                              size_t first, size_t count) {
    tr_any_sketch *sketch = state;
    for (size_t row = first; row < first + count; row++) {
        tr_value value = tr_column_get(args->columns, row);
        if (!tr_is_null(value))
            TR_TRY(tr_hll_add(&sketch->distinct, tr_stable_hash(value), call->err));
    }
    return TR_OK;
}

static tr_status add_stored(tr_routine_call *call, void *sketch, const tr_arguments *args,
                            size_t first, size_t count) {
    for (size_t row = first; row < first + count; row++) {
        tr_value stored = tr_column_get(args->columns, row);
        if (!tr_is_null(stored)) TR_TRY(tr_any_sketch_add_stored(call, sketch, stored));
    }
    return TR_OK;
}

static tr_status finish(tr_routine_call *call, void *state, const tr_value *settings,
                        tr_value *out) {
    (void)settings;
    const tr_any_sketch *sketch = state;
    if (call->overload->routine->counts) *out = tr_long((int64_t)tr_any_sketch_count(sketch));
    else if (sketch->kind) *out = tr_any_sketch_save(call->arena, sketch);
    return TR_OK;
}

static const tr_reducer of_quantiles = {TR_SKETCH_REDUCER, .start = start_quantiles,
                                        .add = tr_any_sketch_add_reals, .finish = finish};
static const tr_reducer of_distinct = {TR_SKETCH_REDUCER, .start = start_distinct,
                                       .add = add_distinct, .finish = finish};
static const tr_reducer of_stored = {TR_SKETCH_REDUCER, .add = add_stored, .finish = finish};

/* The call's cache holds the sketch that is being read, so that no failure leaks it. */
static tr_status open_sketch(tr_routine_call *call, tr_value stored, tr_any_sketch **out) {
    if (!call->cache) call->cache = tr_alloc_zeroed(1, sizeof **out);
    if (!call->cache) return tr_no_memory(call->err);
    *out = call->cache;
    tr_any_sketch_release(*out);
    return tr_any_sketch_add_stored(call, *out, stored);
}

static void close_sketch(void *sketch) {
    tr_any_sketch_release(sketch);
    tr_free(sketch);
}

static tr_status count_of(tr_routine_call *call, const tr_value *args, tr_value *out) {
    tr_any_sketch *sketch;
    TR_TRY(open_sketch(call, args[0], &sketch));
    *out = tr_long((int64_t)tr_any_sketch_count(sketch));
    return TR_OK;
}

static tr_status unite(tr_routine_call *call, const tr_value *args, tr_value *out) {
    tr_any_sketch *sketch;
    TR_TRY(open_sketch(call, args[0], &sketch));
    TR_TRY(tr_any_sketch_add_stored(call, sketch, args[1]));
    *out = tr_any_sketch_save(call->arena, sketch);
    return TR_OK;
}

static tr_status find_quantiles(tr_routine_call *call, tr_sketch *sketch, const tr_column *asked,
                                size_t first, size_t end, tr_value *out) {
    for (size_t row = first; row < end; row++) {
        tr_fractions wanted;
        if (!tr_is_valid(asked->valid, row)) continue;
        TR_TRY(tr_fractions_read(call, tr_column_get(asked, row), &wanted));
        TR_TRY(tr_sketch_get(sketch, wanted.items, wanted.count, wanted.answers, call->err));
        out[row] = tr_fractions_result(call->arena, &wanted);
    }
    return TR_OK;
}

static tr_status find_ranks(tr_routine_call *call, tr_sketch *sketch, const tr_column *asked,
                            size_t first, size_t end, tr_value *out) {
    double *ranks = tr_arena_alloc(call->arena, end - first, sizeof *ranks);
    const double *values = asked->values;
    TR_TRY(tr_sketch_ranks(sketch, values + first, end - first, ranks, call->err));
    for (size_t row = first; row < end; row++)
        if (tr_is_valid(asked->valid, row)) out[row] = tr_double(ranks[row - first]);
    return TR_OK;
}

enum { QUANTILES, RANKS };

/* One sketch is often joined to many rows, and is then read once for all of them. */
static tr_status query(tr_routine_call *call, const tr_arguments *args, tr_value *out) {
    for (size_t row = 0, end; row < args->rows; row = end) {
        end = tr_end_of_run(args, row, 0, 1);
        tr_value stored = tr_column_get(args->columns, row);
        tr_any_sketch *sketch;
        if (tr_is_null(stored)) continue;
        TR_TRY(open_sketch(call, stored, &sketch));
        if (sketch->kind != TR_STORED_QUANTILES)
            return tr_fail(call->err, TR_INVALID,
                           "this is a sketch of distinct values, not of quantiles");
        if (!sketch->quantiles.count) continue;
        TR_TRY((call->overload->routine->variant == RANKS ? find_ranks : find_quantiles)(
            call, &sketch->quantiles, &args->columns[1], row, end, out));
    }
    return TR_OK;
}

static const tr_routine rows[] = {
    {.name = "quantile_sketch",
     .summary = "A sketch of the values, to store, merge and query later. It is exact up to width "
                "values, and then within 32 / width in rank; it takes up to 16 * width bytes.",
     .signatures = {"(value DOUBLE, width BIGINT = 16384) -> BLOB"},
     .example = {"SELECT sketch_count(quantile_sketch(x)) FROM range(100) t(x)", "100"},
     .reducer = &of_quantiles},
    {.name = "distinct_sketch",
     .summary = "A sketch of the distinct values, to store, merge and count later. It is exact "
                "while small, and then takes 2^precision bytes, with a standard error of "
                "1.04 / sqrt(2^precision).",
     .signatures = {"(value ANY, precision BIGINT = 16) -> BLOB"},
     .example = {"SELECT sketch_count(distinct_sketch(x % 7)) FROM range(100) t(x)", "7"},
     .reducer = &of_distinct},
    {.name = "distinct_count",
     .summary = "The count that distinct_sketch would give, in one step.",
     .signatures = {"(value ANY, precision BIGINT = 16) -> BIGINT"},
     .example = {"SELECT distinct_count(x) FROM unnest(['a', 'b', 'a']) t(x)", "2"},
     .reducer = &of_distinct,
     .counts = true},
    {.name = "sketch_merge",
     .summary = "One sketch of all that the sketches have seen. They must be of one kind, and of "
                "one width or precision.",
     .signatures = {"(sketch BLOB) -> BLOB"},
     .example = {"SELECT sketch_count(sketch_merge(s)) FROM (SELECT quantile_sketch(x) s FROM "
                 "range(9) t(x) GROUP BY x % 3)",
                 "9"},
     .reducer = &of_stored},
    {.name = "sketch_union",
     .summary = "The same for two sketches in one row.",
     .signatures = {"(first BLOB, second BLOB) -> BLOB"},
     .example = {"SELECT sketch_count(sketch_union(distinct_sketch(1), distinct_sketch(2)))", "2"},
     .call = unite,
     .close = close_sketch},
    {.name = "sketch_count",
     .summary = "How many values a quantile sketch has seen, or how many distinct ones a distinct "
                "sketch has.",
     .signatures = {"(sketch BLOB) -> BIGINT"},
     .example = {"SELECT sketch_count(distinct_sketch('a'))", "1"},
     .call = count_of,
     .close = close_sketch},
    {.name = "sketch_quantile",
     .summary = "The values at the nearest ranks. The fractions 0 and 1 give the exact extremes.",
     .signatures = {"(sketch BLOB, fraction DOUBLE) -> DOUBLE",
                    "(sketch BLOB, fractions DOUBLE[]) -> DOUBLE[]"},
     .example = {"SELECT sketch_quantile(quantile_sketch(x), [0.5, 0.99]) FROM range(1, 101) t(x)",
                 "[50.0, 99.0]"},
     .call_batch = query,
     .close = close_sketch},
    {.name = "sketch_rank",
     .summary = "The share of a quantile sketch's values that are no greater than this one.",
     .signatures = {"(sketch BLOB, value DOUBLE) -> DOUBLE"},
     .example = {"SELECT sketch_rank(quantile_sketch(x), 25) FROM range(1, 101) t(x)", "0.25"},
     .call_batch = query,
     .close = close_sketch,
     .variant = RANKS},
};

const tr_routine_family tr_sketch_routines = {"SQL: stored sketches", rows, TR_COUNT(rows)};
