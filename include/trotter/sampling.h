/** Random samples, as positions. The same seed gives the same sample. */
#ifndef TROTTER_SAMPLING_H
#define TROTTER_SAMPLING_H

#include <trotter/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Stores `size` of the positions below `count`, ascending. Every such set is as likely. */
TR_API void tr_sample_uniform(uint64_t seed, size_t count, size_t size, uint32_t *positions);

/** Draws `size` of the positions below `count` one by one, each by its weight among those left, as
 *  DataFu does from java.util.Random(seed). A weight below DBL_MIN, or NaN, counts as DBL_MIN. */
TR_API tr_status tr_sample_weighted(uint64_t seed, const double *weights, size_t count, size_t size,
                                    uint32_t *positions, tr_error *err);

struct tr_reservoir_item {
    double priority;
    size_t size;
    union {
        char few[16], *many;
    } held;
};

/** Keeps the items of greatest priority from a stream; mergeable. Start with zeros and a `size`.
 *  It may be moved. */
typedef struct tr_reservoir {
    size_t size, count, room;
    double least; /**< The least priority that is kept: most items are refused on this alone. */
    struct tr_reservoir_item *items; /**< `count` of them, in no useful order. */
} tr_reservoir;

/** Valid until the reservoir changes. */
static inline const char *tr_reservoir_bytes(const struct tr_reservoir_item *item) {
    return item->size <= sizeof item->held.few ? item->held.few : item->held.many;
}

/** The priority, for 64 random bits, that makes a reservoir a sample without replacement by
 *  weight (Efraimidis and Spirakis, 2006). The weight is above 0. */
TR_API double tr_weighted_priority(uint64_t random_bits, double weight);

/** Whether an item of this priority would be kept, and so is worth turning into bytes. */
static inline bool tr_reservoir_wants(const tr_reservoir *reservoir, double priority) {
    return reservoir->count < reservoir->size || (reservoir->count && priority > reservoir->least);
}

/** Copies the bytes if they are wanted. */
TR_API tr_status tr_reservoir_add(tr_reservoir *reservoir, double priority, const void *bytes,
                                  size_t size, tr_error *err);

/** Takes over the items of `other`. */
TR_API tr_status tr_reservoir_merge(tr_reservoir *reservoir, tr_reservoir *other, tr_error *err);

/** Orders the items by ascending priority, and so whatever the order of additions and merges. */
TR_API void tr_reservoir_sort(tr_reservoir *reservoir);
TR_API void tr_reservoir_release(tr_reservoir *reservoir);

/** Sampling `size` with replacement in two rounds (Meng, 2013): each item stands for some places
 *  with a random score, and the lowest score wins each place. This is the chance of standing for a
 *  place that fills all of them with 99.99% confidence, given at least `population` items. */
TR_API double tr_vote_chance(uint64_t size, uint64_t population);

/** For 64 random bits, how many trials fail before one succeeds with `chance`; maybe infinity. */
TR_API double tr_failures_before_success(uint64_t random_bits, double chance);

/** DataFu's consistent sampling: whether a key is in a share of all keys. The salt and the key are
 *  given by their Java hash codes. */
TR_API bool tr_key_is_sampled(uint32_t salt, uint32_t key, double share);

#endif
