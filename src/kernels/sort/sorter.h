/* Sorts any number of rows of words, in bounded memory and on many threads.
 *
 * Each thread gathers rows in a sorter of its own, which sorts them in runs and spills those when
 * memory is short. The sorters are merged into one, which cuts the whole order into ranges of even
 * size, however many rows are equal. Any thread may then read any range. */
#ifndef TR_KERNELS_SORT_SORTER_H
#define TR_KERNELS_SORT_SORTER_H

#include "base/spill.h"
#include "kernels/sort/rows.h"

enum { TR_MOST_SORTER_WORDS = TR_MOST_ROW_WORDS - 1 };

/** Some rows, and as much room again to sort them in. All zeros is none. */
typedef struct tr_row_buffer {
    uint64_t *rows, *scratch;
    size_t count, room;
} tr_row_buffer;

void tr_row_buffer_release(tr_row_buffer *buffer);

/** Set the first three members, and the others to zero. After a failure it can only be released. */
typedef struct tr_sorter {
    size_t width;    /**< In words. */
    size_t run_rows; /**< Below 2^32. */
    tr_spill *spill; /**< NULL to keep all in memory. */

    uint64_t count;
    size_t range_count; /**< Once it is divided. */

    tr_row_buffer pending;
    struct tr_run *runs;
    size_t run_count, run_room;
    uint64_t *bounds;
} tr_sorter;

tr_status tr_sorter_add(tr_sorter *sorter, const uint64_t *rows, size_t count, tr_error *err);

/** Takes over the rows of `other`, which has the same width and spill. */
tr_status tr_sorter_merge(tr_sorter *sorter, tr_sorter *other, tr_error *err);

/** Ends the input, and makes ranges of about `range_rows`, or more if the runs are very many. */
tr_status tr_sorter_divide(tr_sorter *sorter, size_t range_rows, tr_error *err);

/** Stores how many rows come before a range; `range_count` gives the count of all. */
tr_status tr_sorter_locate(const tr_sorter *sorter, size_t range, uint64_t *out, tr_error *err);

/** Replaces the buffer's rows by those of a range, in order. It has at least one. */
tr_status tr_sorter_read(const tr_sorter *sorter, size_t range, tr_row_buffer *out, tr_error *err);

void tr_sorter_release(tr_sorter *sorter);

#endif
