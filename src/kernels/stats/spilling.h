/* Exact quantiles whose values move to a file when memory is short, however many sets there are and
 * however large. All zeros is an empty set, and it may be moved. A NULL spill keeps all in memory.
 */
#ifndef TR_KERNELS_STATS_SPILLING_H
#define TR_KERNELS_STATS_SPILLING_H

#include "base/spill.h"

#include <trotter/quantiles.h>

typedef struct tr_spilling_set {
    tr_quantiles held; /**< Add values here, and then call tr_spilling_relieve(). */
    uint64_t spilled, last_block;
} tr_spilling_set;

tr_status tr_spilling_relieve(tr_spilling_set *set, tr_spill *spill, tr_error *err);

/* These are as for tr_quantiles. */

tr_status tr_spilling_merge(tr_spilling_set *set, tr_spilling_set *other, tr_spill *spill,
                            tr_error *err);
tr_status tr_spilling_get(tr_spilling_set *set, tr_spill *spill, tr_quantile_rule rule,
                          const tr_fraction *fractions, size_t count, double *out, tr_error *err);

#endif
