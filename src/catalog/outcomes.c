#include "catalog/outcomes.h"

#include "catalog/datafu/keys.h"

#include <trotter/statistics.h>

double tr_entropy_of(tr_arena *arena, tr_estimator estimator, const tr_dictionary *outcomes) {
    const uint64_t *counts = tr_counts_of(arena, outcomes);
    if (estimator == TR_CHAO_SHEN) return tr_chao_shen_entropy(counts, outcomes->count);
    tr_entropy entropy = {0};
    for (size_t i = 0; i < outcomes->count; i++) tr_entropy_add(&entropy, counts[i]);
    return tr_entropy_get(&entropy);
}

double tr_entropy_given(tr_arena *arena, tr_estimator estimator, const tr_dictionary *pairs,
                        const tr_dictionary *given) {
    if (pairs->count == given->count) return 0; /* exactly, whatever the order of the sums */
    return tr_entropy_of(arena, estimator, pairs) - tr_entropy_of(arena, estimator, given);
}
