#include "catalog/outcomes.h"
#include "catalog/sql/row.h"
#include "value/key.h"

#include <trotter/statistics.h>

enum { SHORT_KEY = 256 };

static tr_status check_base(tr_routine_call *call, void *state, const tr_value *settings) {
    (void)state;
    if (settings[0].real > 1 && isfinite(settings[0].real)) return TR_OK;
    return tr_fail(call->err, TR_INVALID, "the base must be above 1, not %g", settings[0].real);
}

/* How often each value occurs, or each pair and the value that it is conditional on. Plain
 * values have no conditions, whose entropy is then 0. */
typedef struct outcomes {
    tr_dictionary all, conditions;
} outcomes;

static tr_status count_key(tr_routine_call *call, tr_dictionary *counts, const tr_buffer *key) {
    return tr_dictionary_add(counts, (tr_bytes){key->data, key->size}, &(uint32_t){0}, call->err);
}

static tr_status add_outcomes(tr_routine_call *call, void *state, const tr_arguments *args,
                              size_t first, size_t count) {
    outcomes *seen = state;
    const tr_column *values = args->columns;
    const tr_column *given = call->overload->routine->reducer->inputs == 2 ? values + 1 : NULL;
    char room[SHORT_KEY];
    tr_buffer key = {call->arena, room, 0, sizeof room};
    for (size_t row = first; row < first + count; row++, key.size = 0) {
        if (!tr_is_valid(values->valid, row) || (given && !tr_is_valid(given->valid, row)))
            continue;
        if (given) {
            tr_value_key(&key, tr_column_get(given, row));
            TR_TRY(count_key(call, &seen->conditions, &key));
        }
        tr_value_key(&key, tr_column_get(values, row));
        TR_TRY(count_key(call, &seen->all, &key));
    }
    return TR_OK;
}

static tr_status finish_outcomes(tr_routine_call *call, void *state, const tr_value *settings,
                                 tr_value *out) {
    const outcomes *seen = state;
    if (!seen->all.count) return TR_OK;
    double nats = tr_entropy_given(call->arena, (tr_estimator)call->overload->routine->variant,
                                   &seen->all, &seen->conditions);
    *out = tr_double(nats / log(settings[0].real));
    return TR_OK;
}

static void release_outcomes(void *state) {
    outcomes *seen = state;
    tr_dictionary_release(&seen->all);
    tr_dictionary_release(&seen->conditions);
}

static tr_value save_counts(tr_arena *arena, const tr_dictionary *counts) {
    tr_value list, *fields = tr_new_struct_list(arena, counts->count, 2, &list);
    for (uint32_t i = 0; i < counts->count; i++) {
        tr_bytes key = tr_dictionary_key(counts, i);
        *fields++ = tr_bytearray((tr_text){key.data, key.size});
        *fields++ = tr_long((int64_t)counts->entries[i].count);
    }
    return list;
}

static tr_value save_outcomes(tr_arena *arena, const void *state) {
    const outcomes *seen = state;
    tr_value fields[] = {save_counts(arena, &seen->all), save_counts(arena, &seen->conditions)};
    return tr_struct_of(arena, fields, TR_COUNT(fields));
}

static tr_status load_counts(tr_routine_call *call, tr_dictionary *counts, tr_value saved) {
    for (size_t i = 0; i < saved.size; i++) {
        tr_value key = saved.items[i].items[0], count = saved.items[i].items[1];
        uint32_t number;
        if (count.integer < 1) return tr_refuse_saved(call);
        TR_TRY(tr_dictionary_add(counts, (tr_bytes){key.bytes, key.size}, &number, call->err));
        counts->entries[number].count += (uint64_t)count.integer - 1;
    }
    return TR_OK;
}

static tr_status load_outcomes(tr_routine_call *call, void *state, tr_value saved) {
    outcomes *seen = state;
    TR_TRY(load_counts(call, &seen->all, saved.items[0]));
    return load_counts(call, &seen->conditions, saved.items[1]);
}

#define COUNTS "STRUCT(key BLOB, count BIGINT)[]"
#define OUTCOME_REDUCER                                                              \
    .state_size = sizeof(outcomes), .start = check_base, .add = add_outcomes,        \
    .finish = finish_outcomes, .release = release_outcomes,                          \
    .saved = "STRUCT(all " COUNTS ", conditions " COUNTS ")", .save = save_outcomes, \
    .load = load_outcomes

static const tr_reducer of_values = {OUTCOME_REDUCER, .inputs = 1};
static const tr_reducer of_pairs = {OUTCOME_REDUCER, .inputs = 2};

static tr_status add_counted(tr_routine_call *call, void *entropy, const tr_arguments *args,
                             size_t first, size_t count) {
    for (size_t row = first; row < first + count; row++) {
        double times = tr_column_get(args->columns, row).real;
        if (!tr_is_count(times)) return tr_fail(call->err, TR_INVALID, "%g is not a count", times);
        tr_entropy_add(entropy, (uint64_t)times);
    }
    return TR_OK;
}

static tr_status finish_counted(tr_routine_call *call, void *state, const tr_value *settings,
                                tr_value *out) {
    (void)call;
    const tr_entropy *entropy = state;
    if (entropy->outcomes) *out = tr_double(tr_entropy_get(entropy) / log(settings[0].real));
    return TR_OK;
}

static tr_value save_counted(tr_arena *arena, const void *state) {
    const tr_entropy *entropy = state;
    tr_value fields[] = {tr_long((int64_t)entropy->outcomes), tr_double(entropy->total),
                         tr_double(entropy->weighted_logs)};
    return tr_struct_of(arena, fields, TR_COUNT(fields));
}

static tr_status load_counted(tr_routine_call *call, void *entropy, tr_value saved) {
    const tr_value *fields = saved.items;
    if (fields[0].integer < 0 || !(fields[1].real >= 0)) return tr_refuse_saved(call);
    tr_entropy_merge(entropy,
                     &(tr_entropy){(uint64_t)fields[0].integer, fields[1].real, fields[2].real});
    return TR_OK;
}

static const tr_reducer of_counts = {
    .inputs = 1,
    .state_size = sizeof(tr_entropy),
    .start = check_base,
    .add = add_counted,
    .finish = finish_counted,
    .saved = "STRUCT(outcomes BIGINT, total DOUBLE, weighted_logs DOUBLE)",
    .save = save_counted,
    .load = load_counted};

#define BASE "base DOUBLE = 2.718281828459045"

static const tr_routine rows[] = {
    {.name = "empirical_entropy",
     .summary = "The entropy of the values' frequencies: in nats, or with the base 2 in bits.",
     .signatures = {"(value ANY, " BASE ") -> DOUBLE"},
     .example = {"SELECT empirical_entropy(x, 2) FROM range(4) t(x)", "2.0"},
     .reducer = &of_values},
    {.name = "chao_shen_entropy",
     .summary = "Chao and Shen's estimate of entropy, which allows for values that were not seen.",
     .signatures = {"(value ANY, " BASE ") -> DOUBLE"},
     .example = {"SELECT round(chao_shen_entropy(x), 3) FROM unnest([1, 1, 2, 3]) t(x)", "1.763"},
     .reducer = &of_values,
     .variant = TR_CHAO_SHEN},
    {.name = "conditional_entropy",
     .summary = "The entropy of a value that remains once another is known.",
     .signatures = {"(value ANY, given ANY, " BASE ") -> DOUBLE"},
     .example = {"SELECT conditional_entropy(x, x % 2, 2) FROM range(4) t(x)", "1.0"},
     .reducer = &of_pairs},
    {.name = "count_entropy",
     .summary = "The entropy of outcomes that are already counted, one a row.",
     .signatures = {"(count DOUBLE, " BASE ") -> DOUBLE"},
     .example = {"SELECT count_entropy(n, 2) FROM unnest([1, 1]) t(n)", "1.0"},
     .reducer = &of_counts},
};

const tr_routine_family tr_entropy_routines = {"SQL: entropy", rows, TR_COUNT(rows)};
