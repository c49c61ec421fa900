#include "kernels/stats/select.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "kernels/stats/fraction.h"
#include "kernels/stats/keys.h"

enum { SMALL_RANGE = 16, LARGE_RANGE = 1024, LARGE_SAMPLE = 63, FEW_REQUESTS = 32 };

typedef struct request {
    uint64_t rank;
    uint64_t *key;
} request;

/* Loose keys from `start` to before `end`, and the requests that fall among them. */
typedef struct range {
    size_t start, end;
    request *requests;
    size_t request_count;
} range;

static inline uint64_t *loose_key(const tr_population *all, size_t index) {
    return &all->chunks[index >> all->chunk_bits][index & (((size_t)1 << all->chunk_bits) - 1)];
}

static uint64_t counted_below(const tr_population *all, uint64_t bound) {
    size_t below = tr_keys_below(all->distinct, all->distinct_count, bound);
    return below ? all->totals[below - 1] : 0;
}

/* The key at a rank that falls in a range whose loose keys are ascending. */
static uint64_t key_at(const tr_population *all, size_t start, size_t end, uint64_t rank) {
    if (!all->distinct_count) return *loose_key(all, rank);
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        uint64_t key = *loose_key(all, middle), its_rank = middle + counted_below(all, key);
        if (its_rank == rank) return key;
        if (its_rank < rank) start = middle + 1;
        else end = middle;
    }
    return all->distinct[tr_keys_below(all->totals, all->distinct_count, rank - start + 1)];
}

static void answer(const tr_population *all, range sorted) {
    for (size_t i = 0; i < sorted.request_count; i++)
        *sorted.requests[i].key = key_at(all, sorted.start, sorted.end, sorted.requests[i].rank);
}

static void sort_small_range(const tr_population *all, range small) {
    uint64_t keys[SMALL_RANGE], scratch[SMALL_RANGE];
    size_t count = small.end - small.start;
    for (size_t i = 0; i < count; i++) keys[i] = *loose_key(all, small.start + i);
    tr_sort_keys(keys, count, scratch);
    for (size_t i = 0; i < count; i++) *loose_key(all, small.start + i) = keys[i];
}

/* The median of a random sample. */
static uint64_t choose_pivot(const tr_population *all, range within) {
    uint64_t sample[LARGE_SAMPLE], scratch[LARGE_SAMPLE];
    size_t size = within.end - within.start, count = size < LARGE_RANGE ? 3 : LARGE_SAMPLE;
    tr_random random = {within.start, within.end};
    for (size_t i = 0; i < count; i++)
        sample[i] = *loose_key(all, within.start + tr_random_next(&random) % size);
    tr_sort_keys(sample, count, scratch);
    return sample[count / 2];
}

static size_t left_in_chunk(const tr_population *all, size_t index) {
    return (~index & (((size_t)1 << all->chunk_bits) - 1)) + 1;
}

/* Lomuto's partition, without branches. Gives the end of the keys below `bound`. */
static size_t partition(const tr_population *all, size_t start, size_t end, uint64_t bound) {
    size_t below = start;
    for (size_t run; start < end; start += run) { /* in which neither pointer leaves its chunk */
        run = end - start;
        if (run > left_in_chunk(all, start)) run = left_in_chunk(all, start);
        if (run > left_in_chunk(all, below)) run = left_in_chunk(all, below);
        uint64_t *from = loose_key(all, start), *to = loose_key(all, below);
        size_t moved = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < run; i++) {
            uint64_t key = from[i];
            from[i] = to[moved];
            to[moved] = key;
            moved += key < bound;
        }
        below += moved;
    }
    return below;
}

/* Takes the keys below `bound`, and their requests, off the front of `rest`. */
static range split_off(const tr_population *all, range *rest, uint64_t bound) {
    range front = {rest->start, partition(all, rest->start, rest->end, bound), rest->requests, 0};
    uint64_t rank_of_bound = front.end + counted_below(all, bound);
    for (size_t i = 0; i < rest->request_count; i++) {
        request each = rest->requests[i];
        if (each.rank >= rank_of_bound) continue;
        rest->requests[i] = rest->requests[front.request_count];
        rest->requests[front.request_count++] = each;
    }
    rest->start = front.end;
    rest->requests += front.request_count;
    rest->request_count -= front.request_count;
    return front;
}

static void select_in(const tr_population *all, range rest) {
    while (rest.request_count && rest.end - rest.start > SMALL_RANGE) {
        uint64_t pivot = choose_pivot(all, rest);
        range front = split_off(all, &rest, pivot);
        select_in(all, front);
        /* With nothing below the pivot, only taking off its equals makes progress. */
        if (front.start == front.end) answer(all, split_off(all, &rest, pivot + 1));
    }
    if (!rest.request_count) return;
    sort_small_range(all, rest);
    answer(all, rest);
}

static void select_pairs(const tr_population *all, tr_quantile_rule rule,
                         const tr_fraction *fractions, size_t count, request *requests,
                         uint64_t *keys) {
    uint64_t total = all->loose + counted_below(all, UINT64_MAX);
    for (size_t i = 0; i < count; i++) {
        uint64_t ranks[2];
        tr_quantile_ranks(rule, fractions[i], total, ranks);
        requests[2 * i] = (request){ranks[0], &keys[2 * i]};
        requests[2 * i + 1] = (request){ranks[1], &keys[2 * i + 1]};
    }
    select_in(all, (range){0, all->loose, requests, 2 * count});
}

tr_status tr_select_quantiles(const tr_population *population, tr_quantile_rule rule,
                              const tr_fraction *fractions, size_t count, double *out,
                              tr_error *err) {
    request few_requests[FEW_REQUESTS];
    uint64_t few_keys[FEW_REQUESTS];
    bool few = count <= FEW_REQUESTS / 2;
    request *requests = few ? few_requests : tr_alloc(count, 2 * sizeof *requests);
    uint64_t *keys = few ? few_keys : tr_alloc(count, 2 * sizeof *keys);
    tr_status status = requests && keys ? TR_OK : tr_no_memory(err);
    if (status == TR_OK) {
        select_pairs(population, rule, fractions, count, requests, keys);
        for (size_t i = 0; i < count; i++) out[i] = tr_key_midpoint(keys[2 * i], keys[2 * i + 1]);
    }
    if (!few) {
        tr_free(requests);
        tr_free(keys);
    }
    return status;
}
