#include "catalog/datafu/keys.h"
#include "catalog/datafu/saving.h"
#include "catalog/datafu/shapes.h"
#include "catalog/outcomes.h"
#include "value/key.h"

#include <trotter/statistics.h>

#include <math.h>

typedef struct method {
    tr_estimator estimator;
    double nats_per_unit;
} method;

/* The base is the last option, after the estimator if that is one. */
static tr_status bind_method(tr_binding *binding, size_t base_at, tr_error *err) {
    static const char *const estimators[] = {"empirical", "chaosh", NULL};
    static const char *const bases[] = {"log", "log2", "log10", NULL};
    static const double nats[] = {1, M_LN2, M_LN10};
    size_t estimator = TR_EMPIRICAL, base = 0;
    TR_TRY(tr_expect_options(binding, 0, base_at + 1, err));
    if (base_at) TR_TRY(tr_option_choice(binding, 0, "the estimator", estimators, &estimator, err));
    TR_TRY(tr_option_choice(binding, base_at, "the base", bases, &base, err));
    binding->settings = TR_NEW(binding->arena, method, (tr_estimator)estimator, nats[base]);
    return TR_OK;
}

static tr_status bind_entropy(tr_binding *binding, tr_error *err) {
    return bind_method(binding, 1, err);
}

static tr_status bind_counts(tr_binding *binding, tr_error *err) {
    return bind_method(binding, 0, err);
}

static tr_value in_base(const tr_call *call, double nats) {
    const method *chosen = call->binding->settings;
    return tr_double(nats / chosen->nats_per_unit);
}

static tr_status add_tuples(tr_call *call, void *seen, const tr_value *tuples, size_t count) {
    return tr_count_values(call, seen, tr_value_key, tuples, count);
}

static tr_status finish_tuples(tr_call *call, void *seen, tr_value *out) {
    TR_TRY(tr_dictionary_settle(seen, call->err));
    const method *chosen = call->binding->settings;
    *out = in_base(call, tr_entropy_of(call->arena, chosen->estimator, seen));
    tr_dictionary_release(seen); /* so that the next group reuses its memory */
    return TR_OK;
}

static const tr_aggregate of_tuples = {sizeof(tr_dictionary), add_tuples, tr_merge_dictionary,
                                       finish_tuples, tr_release_dictionary};

typedef struct pair_counts {
    tr_dictionary pairs, firsts;
} pair_counts;

static tr_status add_pairs(tr_call *call, void *state, const tr_value *tuples, size_t count) {
    pair_counts *seen = state;
    for (size_t i = 0; i < count; i++) {
        tr_value first = tr_value_field(tuples[i], 0);
        TR_TRY(add_tuples(call, &seen->firsts, &first, 1));
    }
    return add_tuples(call, &seen->pairs, tuples, count);
}

static tr_status merge_pairs(tr_call *call, void *state, void *other) {
    pair_counts *into = state, *from = other;
    TR_TRY(tr_merge_dictionary(call, &into->pairs, &from->pairs));
    return tr_merge_dictionary(call, &into->firsts, &from->firsts);
}

static tr_status finish_pairs(tr_call *call, void *state, tr_value *out) {
    pair_counts *seen = state;
    TR_TRY(tr_dictionary_settle(&seen->pairs, call->err));
    TR_TRY(tr_dictionary_settle(&seen->firsts, call->err));
    const method *chosen = call->binding->settings;
    *out = in_base(call,
                   tr_entropy_given(call->arena, chosen->estimator, &seen->pairs, &seen->firsts));
    return TR_OK;
}

static void release_pairs(void *state) {
    pair_counts *seen = state;
    tr_dictionary_release(&seen->pairs);
    tr_dictionary_release(&seen->firsts);
}

static const tr_aggregate of_pairs = {sizeof(pair_counts), add_pairs, merge_pairs, finish_pairs,
                                      release_pairs};

static tr_status bind_conditional(tr_binding *binding, tr_error *err) {
    TR_TRY(tr_expect_schema(binding, 0, err));
    size_t count = tr_row_type(binding, 0)->field_count;
    if (count == 2) return bind_entropy(binding, err);
    tr_error_set(err, "%s takes tuples of two fields, not of %zu", binding->name, count);
    tr_error_hint(err, "pick them with bag.(x, y)");
    return TR_INVALID;
}

static tr_status add_counts(tr_call *call, void *entropy, const tr_value *counts, size_t count) {
    (void)call;
    for (size_t i = 0; i < count; i++)
        if (!tr_is_null(counts[i]) && counts[i].integer > 0)
            tr_entropy_add(entropy, (uint64_t)counts[i].integer);
    return TR_OK;
}

static tr_status merge_counts(tr_call *call, void *entropy, void *other) {
    (void)call;
    tr_entropy_merge(entropy, other);
    return TR_OK;
}

static tr_status finish_counts(tr_call *call, void *entropy, tr_value *out) {
    *out = in_base(call, tr_entropy_get(entropy));
    return TR_OK;
}

static const tr_aggregate of_counts = {sizeof(tr_entropy), add_counts, merge_counts, finish_counts,
                                       NULL};

#define METHOD "['empirical' or 'chaosh' [, 'log', 'log2' or 'log10']]"

static const tr_function rows[] = {
    {.names = {"datafu.pig.stats.entropy.Entropy", "datafu.pig.stats.entropy.StreamingEntropy",
               TR_JAR "Entropy"},
     .summary = "The entropy of the bag's tuples.",
     .options = METHOD,
     .signatures = {"(items:bag) -> double"},
     .example = {"'empirical', 'log2'", "F({('a'), ('b'), ('c'), ('d')})", "2.0"},
     .bind = bind_entropy,
     .aggregate = &of_tuples,
     .never_fails = true},
    {.names = {"datafu.pig.stats.entropy.CondEntropy",
               "datafu.pig.stats.entropy.StreamingCondEntropy", TR_JAR "CondEntropy"},
     .summary = "The entropy of the second of two fields, given the first.",
     .options = METHOD,
     .signatures = {"(pairs:bag) -> double"},
     .example = {"'empirical', 'log2'", "F({('sun', 'bike'), ('sun', 'walk')})", "1.0"},
     .bind = bind_conditional,
     .aggregate = &of_pairs,
     .never_fails = true},
    {.names = {"datafu.pig.stats.entropy.EmpiricalCountEntropy", TR_JAR "EmpiricalCountEntropy"},
     .summary = "The entropy of outcomes that are already counted.",
     .options = "['log', 'log2' or 'log10']",
     .signatures = {"(counts:{(long)}) -> double"},
     .example = {"'log2'", "F({(1), (1)})", "1.0"},
     .bind = bind_counts,
     .aggregate = &of_counts,
     .saving = &tr_flat_saving,
     .never_fails = true},
};

const tr_family tr_entropy_family = {"DataFu: entropy", rows, TR_COUNT(rows)};
