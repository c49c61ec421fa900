/* What other kernels may know of a tr_quantiles. */
#ifndef TR_KERNELS_STATS_QUANTILES_H
#define TR_KERNELS_STATS_QUANTILES_H

#include <trotter/quantiles.h>

enum { TR_QUANTILES_CHUNK = 1024 };

typedef tr_status tr_key_taker(void *context, const uint64_t *keys, size_t count, tr_error *err);

/** Gives all the values as keys, in no useful order, and at most a chunk at a time. */
tr_status tr_quantiles_visit(const tr_quantiles *set, tr_key_taker *take, void *context,
                             tr_error *err);

#endif
