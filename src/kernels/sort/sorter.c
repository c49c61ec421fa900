/* The first row of each block of a run is a fence, and stays in memory. Every so many of all the
 * fences, in order, bound a range: it then holds that many blocks, give or take one for each run.
 * A range's slices of the runs are sorted again, which is faster than merging them. */
#include "kernels/sort/sorter.h"

#include "base/memory.h"
#include "kernels/sort/blocks.h"

#include <string.h>

enum { BLOCK = TR_BLOCK_ROWS, LEAST_BLOCKS_PER_RUN = 2, BLOCK_BITS = 32 };

typedef struct tr_run {
    size_t count;
    uint64_t *rows; /* NULL if they were spilled */
    uint64_t *fences;
    uint64_t *offsets; /* in the spill: where each block starts, and where the last ends */
} run;

static size_t blocks_in(const run *each) { return (each->count + BLOCK - 1) / BLOCK; }

static size_t row_bytes(const tr_sorter *sorter) { return sorter->width * sizeof(uint64_t); }

void tr_row_buffer_release(tr_row_buffer *buffer) {
    tr_free(buffer->rows);
    tr_free(buffer->scratch);
    *buffer = (tr_row_buffer){0};
}

/* Forgets the buffer's rows if it has to grow. */
static tr_status reserve(const tr_sorter *sorter, tr_row_buffer *buffer, size_t count,
                         tr_error *err) {
    if (count > buffer->room) {
        tr_row_buffer_release(buffer);
        buffer->room = count;
    }
    if (!buffer->rows) buffer->rows = tr_alloc_dense(buffer->room, row_bytes(sorter));
    /* It also holds the rows' blocks on their way to and from the spill, with those at both ends.
     */
    size_t bytes = TR_MOST_BLOCK_BYTES(buffer->room + 2 * (size_t)BLOCK, sorter->width);
    if (!buffer->scratch) buffer->scratch = tr_alloc_dense(bytes, 1);
    return buffer->rows && buffer->scratch ? TR_OK : tr_no_memory(err);
}

static tr_status reserve_runs(tr_sorter *sorter, size_t extra, tr_error *err) {
    size_t needed = sorter->run_count + extra;
    if (needed <= sorter->run_room) return TR_OK;
    run *runs = tr_realloc(sorter->runs, 2 * needed, sizeof *runs);
    if (!runs) return tr_no_memory(err);
    sorter->runs = runs;
    sorter->run_room = 2 * needed;
    return TR_OK;
}

static size_t rows_in_block(const run *each, size_t block) {
    size_t left = each->count - block * BLOCK;
    return left < BLOCK ? left : BLOCK;
}

static tr_status spill_run(tr_sorter *sorter, run *added, tr_error *err) {
    size_t blocks = blocks_in(added), size = 0;
    uint64_t *offsets = added->offsets = tr_alloc(blocks + 1, sizeof *offsets);
    if (!offsets) return tr_no_memory(err);
    char *bytes = (char *)sorter->pending.scratch;
    for (size_t block = 0; block < blocks; block++) {
        offsets[block] = size;
        size += tr_block_shrink(sorter->pending.rows + block * BLOCK * sorter->width,
                                rows_in_block(added, block), sorter->width, bytes + size);
    }
    offsets[blocks] = size;
    uint64_t start;
    TR_TRY(tr_spill_write(sorter->spill, bytes, size, &start, err));
    for (size_t block = 0; block <= blocks; block++) offsets[block] += start;
    return TR_OK;
}

static tr_status end_run(tr_sorter *sorter, tr_error *err) {
    tr_row_buffer *pending = &sorter->pending;
    size_t width = sorter->width;
    if (pending->count == 0) return TR_OK;
    TR_TRY(reserve_runs(sorter, 1, err));
    tr_sort_rows(pending->rows, pending->count, width, pending->scratch);
    run *added = &sorter->runs[sorter->run_count++];
    *added = (run){.count = pending->count};
    pending->count = 0;

    added->fences = tr_alloc(blocks_in(added), row_bytes(sorter));
    if (!added->fences) return tr_no_memory(err);
    for (size_t block = 0; block < blocks_in(added); block++)
        memcpy(added->fences + block * width, pending->rows + block * BLOCK * width,
               row_bytes(sorter));
    if (tr_spill_is_due(sorter->spill)) return spill_run(sorter, added, err);
    added->rows = pending->rows;
    pending->rows = NULL;
    return TR_OK;
}

tr_status tr_sorter_add(tr_sorter *sorter, const uint64_t *rows, size_t count, tr_error *err) {
    tr_row_buffer *pending = &sorter->pending;
    sorter->count += count;
    for (size_t taken; count; count -= taken, rows += taken * sorter->width) {
        TR_TRY(reserve(sorter, pending, sorter->run_rows, err));
        taken = count < pending->room - pending->count ? count : pending->room - pending->count;
        memcpy(pending->rows + pending->count * sorter->width, rows, taken * row_bytes(sorter));
        pending->count += taken;
        if (pending->count == pending->room) TR_TRY(end_run(sorter, err));
    }
    return TR_OK;
}

static tr_status end_input(tr_sorter *sorter, tr_error *err) {
    TR_TRY(end_run(sorter, err));
    tr_row_buffer_release(&sorter->pending);
    return TR_OK;
}

tr_status tr_sorter_merge(tr_sorter *sorter, tr_sorter *other, tr_error *err) {
    TR_TRY(end_input(other, err));
    TR_TRY(reserve_runs(sorter, other->run_count, err));
    for (size_t i = 0; i < other->run_count; i++)
        sorter->runs[sorter->run_count++] = other->runs[i];
    sorter->count += other->count;
    other->count = other->run_count = 0;
    return TR_OK;
}

/* Each is followed by a word for its run and block, which orders those that are equal. */
static void list_fences(const tr_sorter *sorter, uint64_t *out) {
    for (size_t i = 0; i < sorter->run_count; i++)
        for (size_t block = 0; block < blocks_in(&sorter->runs[i]); block++) {
            out = mempcpy(out, sorter->runs[i].fences + block * sorter->width, row_bytes(sorter));
            *out++ = (uint64_t)i << BLOCK_BITS | block;
        }
}

tr_status tr_sorter_divide(tr_sorter *sorter, size_t range_rows, tr_error *err) {
    TR_TRY(end_input(sorter, err));
    size_t width = sorter->width + 1, count = 0, step = range_rows / BLOCK;
    if (step < LEAST_BLOCKS_PER_RUN * sorter->run_count)
        step = LEAST_BLOCKS_PER_RUN * sorter->run_count;
    if (step == 0) return TR_OK; /* there are no rows */
    for (size_t i = 0; i < sorter->run_count; i++) count += blocks_in(&sorter->runs[i]);
    sorter->range_count = (count + step - 1) / step;
    sorter->bounds = tr_alloc(sorter->range_count, width * sizeof(uint64_t));
    uint64_t *fences = sorter->bounds ? tr_alloc(2 * count, width * sizeof *fences) : NULL;
    if (!fences) return tr_no_memory(err);
    list_fences(sorter, fences);
    tr_sort_rows(fences, count, width, fences + count * width);
    for (size_t range = 0; range < sorter->range_count; range++)
        memcpy(sorter->bounds + range * width, fences + range * step * width,
               width * sizeof *fences);
    tr_free(fences);
    return TR_OK;
}

typedef struct slice {
    size_t start, end;
} slice;

/* `bytes` has room for the blocks that hold the rows. */
static tr_status copy_rows(const tr_sorter *sorter, const run *from, slice wanted, char *bytes,
                           uint64_t *out, tr_error *err) {
    size_t width = sorter->width, count = wanted.end - wanted.start;
    if (count == 0) return TR_OK;
    if (from->rows) {
        memcpy(out, from->rows + wanted.start * width, count * row_bytes(sorter));
        return TR_OK;
    }
    size_t first = wanted.start / BLOCK, last = (wanted.end - 1) / BLOCK;
    uint64_t offset = from->offsets[first];
    TR_TRY(tr_spill_read(sorter->spill, offset, bytes, from->offsets[last + 1] - offset, err));
    for (size_t block = first; block <= last; block++) {
        size_t start = block == first ? wanted.start % BLOCK : 0;
        size_t end = block == last ? wanted.end - last * BLOCK : BLOCK;
        tr_block_expand(bytes + (from->offsets[block] - offset), rows_in_block(from, block), width,
                        start, end, out);
        out += (end - start) * width;
    }
    return TR_OK;
}

static size_t count_before(const uint64_t *rows, size_t count, size_t width, const uint64_t *bound,
                           bool with_equals) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        const uint64_t *row = rows + middle * width;
        if (with_equals ? !tr_row_less(bound, row, width) : tr_row_less(row, bound, width))
            low = middle + 1;
        else count = middle;
    }
    return low;
}

/* Where in a run the range starts. */
static tr_status find_cut(const tr_sorter *sorter, size_t index, size_t range, size_t *cut,
                          tr_error *err) {
    const run *each = &sorter->runs[index];
    size_t width = sorter->width;
    *cut = each->count;
    if (range == sorter->range_count) return TR_OK;
    const uint64_t *bound = sorter->bounds + range * (width + 1);
    size_t home = bound[width] >> BLOCK_BITS;
    *cut = index == home ? (size_t)(uint32_t)bound[width] * BLOCK : 0;
    size_t blocks = count_before(each->fences, blocks_in(each), width, bound, index < home);
    if (index == home || blocks == 0) return TR_OK;

    uint64_t block[BLOCK * TR_MOST_SORTER_WORDS];
    char bytes[TR_MOST_BLOCK_BYTES(BLOCK, TR_MOST_SORTER_WORDS)];
    size_t first = (blocks - 1) * BLOCK, count = rows_in_block(each, blocks - 1);
    TR_TRY(copy_rows(sorter, each, (slice){first, first + count}, bytes, block, err));
    *cut = first + count_before(block, count, width, bound, index < home);
    return TR_OK;
}

tr_status tr_sorter_locate(const tr_sorter *sorter, size_t range, uint64_t *out, tr_error *err) {
    *out = 0;
    for (size_t i = 0, cut; i < sorter->run_count; i++) {
        TR_TRY(find_cut(sorter, i, range, &cut, err));
        *out += cut;
    }
    return TR_OK;
}

static tr_status gather(const tr_sorter *sorter, size_t range, slice *slices, tr_row_buffer *out,
                        tr_error *err) {
    size_t total = 0;
    for (size_t i = 0; i < sorter->run_count; i++) {
        TR_TRY(find_cut(sorter, i, range, &slices[i].start, err));
        TR_TRY(find_cut(sorter, i, range + 1, &slices[i].end, err));
        total += slices[i].end - slices[i].start;
    }
    TR_TRY(reserve(sorter, out, total > out->room ? total + total / 8 : total, err));
    out->count = 0;
    for (size_t i = 0; i < sorter->run_count; i++) {
        TR_TRY(copy_rows(sorter, &sorter->runs[i], slices[i], (char *)out->scratch,
                         out->rows + out->count * sorter->width, err));
        out->count += slices[i].end - slices[i].start;
    }
    return TR_OK;
}

tr_status tr_sorter_read(const tr_sorter *sorter, size_t range, tr_row_buffer *out, tr_error *err) {
    slice *slices = tr_alloc(sorter->run_count, sizeof *slices);
    tr_status status = slices ? gather(sorter, range, slices, out, err) : tr_no_memory(err);
    tr_free(slices);
    if (status == TR_OK) tr_sort_rows(out->rows, out->count, sorter->width, out->scratch);
    return status;
}

void tr_sorter_release(tr_sorter *sorter) {
    for (size_t i = 0; i < sorter->run_count; i++) {
        tr_free(sorter->runs[i].rows);
        tr_free(sorter->runs[i].fences);
        tr_free(sorter->runs[i].offsets);
    }
    tr_free(sorter->runs);
    tr_free(sorter->bounds);
    tr_row_buffer_release(&sorter->pending);
    *sorter = (tr_sorter){0};
}
