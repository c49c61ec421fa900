/* Doubles as integers in the same order, which compare without branches or special cases. */
#ifndef TR_KERNELS_STATS_KEYS_H
#define TR_KERNELS_STATS_KEYS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TR_SIGN_BIT ((uint64_t)1 << 63)

/** Never UINT64_MAX, so every key has a successor. */
static inline uint64_t tr_key_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (isnan(value)) bits = 0x7ff8000000000000;
    return bits ^ (-(bits >> 63) | TR_SIGN_BIT);
}

static inline double tr_key_value(uint64_t key) {
    uint64_t bits = key & TR_SIGN_BIT ? key ^ TR_SIGN_BIT : ~key;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double tr_key_midpoint(uint64_t low_key, uint64_t high_key) {
    double low = tr_key_value(low_key), high = tr_key_value(high_key), sum = low + high;
    return isinf(sum) ? low / 2 + high / 2 : sum / 2;
}

/** `scratch` has room for `count` keys. */
void tr_sort_keys(uint64_t *keys, size_t count, uint64_t *scratch);

/** How many of the ascending keys are less than `bound`. */
size_t tr_keys_below(const uint64_t *keys, size_t count, uint64_t bound);

#endif
