/* A radix sort from the top, on only the bits that vary. Each pass keeps the order of ties, so
 * rows that came in the order of their later words, as a log's do, need no pass for those. */
#include "kernels/sort/rows.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { FEW_ROWS = 40, MOST_DIGIT_BITS = 11 };

typedef struct part {
    uint64_t *rows, *spare;
    size_t count;
    size_t word; /* the rows agree in all words before this one */
    bool moves;  /* the result belongs in `spare` */
} part;

static void sort_part(part all, size_t width);

/* `to` may be `from`. */
INLINE void insert_all(const uint64_t *from, size_t count, uint64_t *to, size_t width) {
    uint64_t row[TR_MOST_ROW_WORDS];
    for (size_t i = 0; i < count; i++) {
        memcpy(row, from + i * width, width * sizeof *row);
        uint64_t *hole = to + i * width;
        for (; hole > to && tr_row_less(row, hole - width, width); hole -= width)
            memcpy(hole, hole - width, width * sizeof *row);
        memcpy(hole, row, width * sizeof *row);
    }
}

INLINE bool is_sorted(const uint64_t *rows, size_t count, size_t width) {
    for (size_t i = 1; i < count; i++)
        if (tr_row_less(rows + i * width, rows + (i - 1) * width, width)) return false;
    return true;
}

static unsigned bits_in(uint64_t number) { return 64 - (unsigned)__builtin_clzll(number); }

typedef struct digit {
    uint64_t least;
    unsigned shift;
    size_t values;
} digit;

/* Moves on to the first word that varies, which there is in rows that are out of order. */
INLINE digit choose_digit(part *all, size_t width) {
    for (;; all->word++) {
        uint64_t least = UINT64_MAX, greatest = 0;
        for (size_t i = 0; i < all->count; i++) {
            uint64_t word = all->rows[i * width + all->word];
            least = word < least ? word : least;
            greatest = word > greatest ? word : greatest;
        }
        if (least == greatest) continue;
        unsigned bits = bits_in(all->count) - 1, varying = bits_in(greatest - least);
        if (bits > MOST_DIGIT_BITS) bits = MOST_DIGIT_BITS;
        unsigned shift = varying > bits ? varying - bits : 0;
        return (digit){least, shift, ((greatest - least) >> shift) + 1};
    }
}

/* Leaves in `ends` where each digit's rows end among the spare ones. */
INLINE void distribute(part all, digit by, uint32_t *ends, size_t width) {
    const uint64_t *words = all.rows + all.word;
    memset(ends, 0, by.values * sizeof *ends);
    for (size_t i = 0; i < all.count; i++) ends[(words[i * width] - by.least) >> by.shift]++;
    for (uint32_t value = 0, start = 0; value < by.values; value++) {
        uint32_t count = ends[value];
        ends[value] = start;
        start += count;
    }
    for (size_t i = 0; i < all.count; i++) {
        size_t place = ends[(words[i * width] - by.least) >> by.shift]++;
        memcpy(all.spare + place * width, all.rows + i * width, width * sizeof *words);
    }
}

INLINE void sort_many(part all, size_t width) {
    if (is_sorted(all.rows, all.count, width)) {
        if (all.moves) memcpy(all.spare, all.rows, all.count * width * sizeof *all.rows);
        return;
    }
    uint32_t ends[1 << MOST_DIGIT_BITS];
    digit by = choose_digit(&all, width);
    distribute(all, by, ends, width);

    /* Neighbouring small buckets are finished together, which spares a branch for each. */
    uint64_t *result = all.moves ? all.spare : all.rows;
    size_t done = 0;
    for (size_t value = 0, start = 0; value < by.values; start = ends[value++]) {
        size_t count = ends[value] - start, at = start * width;
        if (count <= FEW_ROWS) continue;
        insert_all(all.spare + done * width, start - done, result + done * width, width);
        sort_part((part){all.spare + at, all.rows + at, count, all.word, !all.moves}, width);
        done = ends[value];
    }
    insert_all(all.spare + done * width, all.count - done, result + done * width, width);
}

static void sort_part(part all, size_t width) {
    switch (width) {
    case 1: sort_many(all, 1); break;
    case 2: sort_many(all, 2); break;
    case 3: sort_many(all, 3); break;
    case 4: sort_many(all, 4); break;
    default: sort_many(all, width);
    }
}

void tr_sort_rows(uint64_t *rows, size_t count, size_t width, uint64_t *scratch) {
    sort_part((part){rows, scratch, .count = count}, width);
}
