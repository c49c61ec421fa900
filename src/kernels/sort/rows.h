/* Rows of a few unsigned words, which compare as their first words that differ do. */
#ifndef TR_KERNELS_SORT_ROWS_H
#define TR_KERNELS_SORT_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TR_MOST_ROW_WORDS = 9 };

static inline bool tr_row_less(const uint64_t *a, const uint64_t *b, size_t width) {
    size_t word = 0;
    while (word + 1 < width && a[word] == b[word]) word++;
    return a[word] < b[word];
}

/** Sorts fewer than 2^32 rows. `scratch` has room for as many. */
void tr_sort_rows(uint64_t *rows, size_t count, size_t width, uint64_t *scratch);

#endif
