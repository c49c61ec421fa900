/* The entropy, in nats, of the outcomes that a settled dictionary has counted. */
#ifndef TR_CATALOG_OUTCOMES_H
#define TR_CATALOG_OUTCOMES_H

#include "base/arena.h"

#include <trotter/bags.h>

typedef enum tr_estimator { TR_EMPIRICAL, TR_CHAO_SHEN } tr_estimator;

double tr_entropy_of(tr_arena *arena, tr_estimator estimator, const tr_dictionary *outcomes);

/** What remains of the entropy of pairs once one part of each, counted in `given`, is known. */
double tr_entropy_given(tr_arena *arena, tr_estimator estimator, const tr_dictionary *pairs,
                        const tr_dictionary *given);

#endif
