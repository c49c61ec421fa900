/* A block of sorted rows in few bytes. Neighbours in an order are alike, so each word is kept as
 * its distance from the block's least. The bytes never leave the process. */
#ifndef TR_KERNELS_SORT_BLOCKS_H
#define TR_KERNELS_SORT_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

enum { TR_BLOCK_ROWS = 256, TR_BLOCK_HEADER = 10 };

/** The room for the blocks of so many rows, with a word more, since whole words are moved. */
#define TR_MOST_BLOCK_BYTES(rows, width)                                                        \
    ((width) *                                                                                  \
         (((rows) / TR_BLOCK_ROWS + 1) * (size_t)TR_BLOCK_HEADER + (rows) * sizeof(uint64_t)) + \
     sizeof(uint64_t))

/** Takes at least one row, and gives the block's size. */
size_t tr_block_shrink(const uint64_t *rows, size_t count, size_t width, char *out);

/** Restores the rows from `first` up to `end`, of the `count` that the block has. */
void tr_block_expand(const char *block, size_t count, size_t width, size_t first, size_t end,
                     uint64_t *out);

#endif
