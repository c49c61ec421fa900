#ifndef TR_KERNELS_STATS_FRACTION_H
#define TR_KERNELS_STATS_FRACTION_H

#include <trotter/quantiles.h>

uint64_t tr_greatest_common_divisor(uint64_t a, uint64_t b);
uint64_t tr_fraction_floor(tr_fraction fraction, uint64_t count);

/** The position, from 0, that TR_QUANTILE_NEAREST picks among `count` values. */
static inline uint64_t tr_nearest_rank(tr_fraction fraction, uint64_t count) {
    uint64_t rank = tr_fraction_ceiling(fraction, count);
    return rank ? rank - 1 : 0;
}

/** The two positions, mostly the same, whose values the rule averages. */
static inline void tr_quantile_ranks(tr_quantile_rule rule, tr_fraction fraction, uint64_t count,
                                     uint64_t ranks[2]) {
    ranks[0] = tr_nearest_rank(fraction, count);
    ranks[1] = rule == TR_QUANTILE_NEAREST ? count : tr_fraction_floor(fraction, count);
    if (ranks[1] >= count) ranks[1] = ranks[0];
}

#endif
