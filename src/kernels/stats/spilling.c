/* A set's spilled keys are a chain of blocks in the file, so that it keeps nothing in memory for
 * them. At the end they pass through a sorter. */
#include "kernels/stats/spilling.h"

#include "base/memory.h"
#include "kernels/sort/sorter.h"
#include "kernels/stats/fraction.h"
#include "kernels/stats/keys.h"
#include "kernels/stats/quantiles.h"

enum { WORTH_A_WRITE = 256, COUNT_BITS = 16, RUN_ROWS = 1 << 18 };

/* A link is a block's offset above its count of keys, or 0 for none. */
typedef struct block {
    uint64_t earlier, merged;
    uint64_t keys[TR_QUANTILES_CHUNK];
} block;

static size_t block_bytes(size_t count) { return offsetof(block, keys) + count * sizeof(uint64_t); }

typedef struct writing {
    tr_spilling_set *set;
    tr_spill *spill;
    uint64_t merged;
} writing;

static tr_status write_block(void *context, const uint64_t *keys, size_t count, tr_error *err) {
    const writing *to = context;
    block added;
    added.earlier = to->set->last_block;
    added.merged = to->merged;
    for (size_t i = 0; i < count; i++) added.keys[i] = keys[i];
    uint64_t offset;
    TR_TRY(tr_spill_write(to->spill, &added, block_bytes(count), &offset, err));
    to->set->last_block = offset << COUNT_BITS | count;
    to->set->spilled += count;
    return TR_OK;
}

tr_status tr_spilling_relieve(tr_spilling_set *set, tr_spill *spill, tr_error *err) {
    if (set->held.count <= TR_COUNT(set->held.few) || !tr_spill_is_due(spill)) return TR_OK;
    if (set->held.count < WORTH_A_WRITE && !tr_spill_is_overdue(spill)) return TR_OK;
    TR_TRY(tr_quantiles_visit(&set->held, write_block, &(writing){set, .spill = spill}, err));
    tr_quantiles_release(&set->held);
    return TR_OK;
}

tr_status tr_spilling_merge(tr_spilling_set *set, tr_spilling_set *other, tr_spill *spill,
                            tr_error *err) {
    if (set->spilled && other->spilled)
        TR_TRY(write_block(&(writing){set, spill, other->last_block}, NULL, 0, err));
    else if (other->spilled) set->last_block = other->last_block;
    set->spilled += other->spilled;
    TR_TRY(tr_quantiles_merge(&set->held, &other->held, err));
    tr_quantiles_release(&other->held);
    return tr_spilling_relieve(set, spill, err);
}

static tr_status sort_keys(void *sorter, const uint64_t *keys, size_t count, tr_error *err) {
    return tr_sorter_add(sorter, keys, count, err);
}

static tr_status sort_chain(tr_sorter *sorter, uint64_t link, tr_error *err) {
    for (block each; link; link = each.earlier) {
        size_t count = link & ((1 << COUNT_BITS) - 1);
        TR_TRY(tr_spill_read(sorter->spill, link >> COUNT_BITS, &each, block_bytes(count), err));
        TR_TRY(tr_sorter_add(sorter, each.keys, count, err));
        TR_TRY(sort_chain(sorter, each.merged, err));
    }
    return TR_OK;
}

/* Only the ranges that hold a wanted rank are read. */
static tr_status look_up(const tr_sorter *sorter, tr_row_buffer *range, const uint64_t *ranks,
                         size_t count, uint64_t *keys, tr_error *err) {
    uint64_t first = 0, end;
    for (size_t at = 0; at < sorter->range_count; at++, first = end) {
        TR_TRY(tr_sorter_locate(sorter, at + 1, &end, err));
        range->count = 0;
        for (size_t i = 0; i < count; i++) {
            if (ranks[i] < first || ranks[i] >= end) continue;
            if (range->count == 0) TR_TRY(tr_sorter_read(sorter, at, range, err));
            keys[i] = range->rows[ranks[i] - first];
        }
    }
    return TR_OK;
}

static tr_status sort_all(tr_spilling_set *set, tr_sorter *sorter, tr_error *err) {
    TR_TRY(tr_quantiles_visit(&set->held, sort_keys, sorter, err));
    TR_TRY(sort_chain(sorter, set->last_block, err));
    return tr_sorter_divide(sorter, RUN_ROWS, err);
}

tr_status tr_spilling_get(tr_spilling_set *set, tr_spill *spill, tr_quantile_rule rule,
                          const tr_fraction *fractions, size_t count, double *out, tr_error *err) {
    if (!set->spilled) return tr_quantiles_get(&set->held, rule, fractions, count, out, err);
    uint64_t total = set->held.count + set->spilled;
    uint64_t *ranks = tr_alloc_zeroed(4 * count, sizeof *ranks);
    if (!ranks) return tr_no_memory(err);
    uint64_t *keys = ranks + 2 * count;
    for (size_t i = 0; i < count; i++) tr_quantile_ranks(rule, fractions[i], total, &ranks[2 * i]);

    tr_sorter sorter = {1, total < RUN_ROWS ? total + 1 : RUN_ROWS, .spill = spill};
    tr_status status = sort_all(set, &sorter, err);
    tr_row_buffer range = {0};
    if (status == TR_OK) status = look_up(&sorter, &range, ranks, 2 * count, keys, err);
    for (size_t i = 0; status == TR_OK && i < count; i++)
        out[i] = tr_key_midpoint(keys[2 * i], keys[2 * i + 1]);
    tr_row_buffer_release(&range);
    tr_sorter_release(&sorter);
    tr_free(ranks);
    return status;
}
