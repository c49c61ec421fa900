#include "catalog/sql/any_sketch.h"
#include "catalog/sql/fractions.h"
#include "catalog/sql/row.h"
#include "catalog/sql/words.h"

static tr_status start_exact(tr_routine_call *call, void *set, const tr_value *settings) {
    (void)set;
    return tr_fractions_read(call, settings[0], &(tr_fractions){0});
}

static tr_status take_reals(void *set, const double *reals, size_t count, tr_error *err) {
    return tr_quantiles_add(set, reals, count, err);
}

static tr_status add_exact(tr_routine_call *call, void *set, const tr_arguments *args, size_t first,
                           size_t count) {
    return tr_feed_reals(call, args->columns, first, count, take_reals, set);
}

static tr_status finish_exact(tr_routine_call *call, void *state, const tr_value *settings,
                              tr_value *out) {
    tr_quantiles *set = state;
    tr_fractions wanted;
    if (!set->count) return TR_OK;
    TR_TRY(tr_fractions_read(call, settings[0], &wanted));
    TR_TRY(tr_quantiles_get(set, TR_QUANTILE_AVERAGED, wanted.items, wanted.count, wanted.answers,
                            call->err));
    *out = tr_fractions_result(call->arena, &wanted);
    return TR_OK;
}

static void release_exact(void *set) { tr_quantiles_release(set); }

static double *values_of(tr_arena *arena, const tr_quantiles *set) {
    double *values = tr_arena_alloc(arena, set->count, sizeof *values);
    tr_quantiles_copy(set, values);
    return values;
}

static tr_value save_exact(tr_arena *arena, const void *state) {
    const tr_quantiles *set = state;
    return tr_words_blob(arena, values_of(arena, set), set->count);
}

static tr_status load_exact(tr_routine_call *call, void *set, tr_value saved) {
    if (saved.size % sizeof(double)) return tr_refuse_saved(call);
    double *values = tr_arena_alloc(call->arena, saved.size, 1);
    tr_words_of_blob(saved, values);
    return tr_quantiles_add(set, values, saved.size / sizeof *values, call->err);
}

static tr_status merge_exact(tr_routine_call *call, void *set, const void *other) {
    const tr_quantiles *more = other;
    return tr_quantiles_add(set, values_of(call->arena, more), more->count, call->err);
}

static const tr_reducer exact = {.inputs = 1,
                                 .state_size = sizeof(tr_quantiles),
                                 .start = start_exact,
                                 .add = add_exact,
                                 .finish = finish_exact,
                                 .release = release_exact,
                                 .saved = "BLOB",
                                 .save = save_exact,
                                 .load = load_exact,
                                 .merge = merge_exact};

static tr_status start_streaming(tr_routine_call *call, void *sketch, const tr_value *settings) {
    tr_fractions wanted;
    TR_TRY(tr_fractions_read(call, settings[0], &wanted));
    *(tr_any_sketch *)sketch =
        tr_quantile_sketch_of(tr_sketch_width_for(wanted.items, wanted.count));
    return TR_OK;
}

static tr_status finish_streaming(tr_routine_call *call, void *state, const tr_value *settings,
                                  tr_value *out) {
    tr_sketch *sketch = &((tr_any_sketch *)state)->quantiles;
    tr_fractions wanted;
    if (!sketch->count) return TR_OK;
    TR_TRY(tr_fractions_read(call, settings[0], &wanted));
    TR_TRY(tr_sketch_get(sketch, wanted.items, wanted.count, wanted.answers, call->err));
    *out = tr_fractions_result(call->arena, &wanted);
    return TR_OK;
}

static const tr_reducer streaming = {TR_SKETCH_REDUCER, .start = start_streaming,
                                     .add = tr_any_sketch_add_reals, .finish = finish_streaming};

#define SIGNATURES                                           \
    {                                                        \
        "(value DOUBLE, fraction DOUBLE) -> DOUBLE",         \
            "(value DOUBLE, fractions DOUBLE[]) -> DOUBLE[]" \
    }

static const tr_routine rows[] = {
    {.name = "exact_quantile",
     .summary = "Exact quantiles, as DataFu's Quantile gives them. Between two values the answer "
                "is their mean (rule R-2).",
     .signatures = SIGNATURES,
     .example = {"SELECT exact_quantile(x, [0.25, 0.5]) FROM unnest([4, 1, 9, 2]) t(x)",
                 "[1.5, 3.0]"},
     .reducer = &exact},
    {.name = "streaming_quantile",
     .summary = "The values at the nearest ranks, in bounded memory. Exact up to 16,384 values, "
                "and then within 0.2% in rank, or within the finest step between the fractions.",
     .signatures = SIGNATURES,
     .example = {"SELECT streaming_quantile(x, 0.5) FROM unnest([4, 1, 9, 2]) t(x)", "2.0"},
     .reducer = &streaming},
};

const tr_routine_family tr_quantile_routines = {"SQL: quantiles", rows, TR_COUNT(rows)};
