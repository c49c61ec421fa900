/* For each word of the rows in turn: the least (8 bytes), how many low bits all share (1), the
 * bytes of a distance without those (1), and the distances. */
#include "kernels/sort/blocks.h"

#include "base/wire.h"

static char *shrink_word(const uint64_t *words, size_t count, size_t width, char *out) {
    uint64_t least = UINT64_MAX, greatest = 0, varying = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = words[i * width];
        least = word < least ? word : least;
        greatest = word > greatest ? word : greatest;
        varying |= word ^ words[0];
    }
    unsigned shift = 0, size = 0;
    if (varying) {
        shift = (unsigned)__builtin_ctzll(varying);
        size = 8 - (unsigned)__builtin_clzll((greatest - least) >> shift) / 8;
    }
    out = tr_wire_put(tr_wire_put(tr_wire_put(out, least, 8), shift, 1), size, 1);
    for (size_t i = 0; size && i < count; i++, out += size)
        tr_wire_put(out, (words[i * width] - least) >> shift, 8);
    return out;
}

size_t tr_block_shrink(const uint64_t *rows, size_t count, size_t width, char *out) {
    char *end = out;
    for (size_t word = 0; word < width; word++) end = shrink_word(rows + word, count, width, end);
    return (size_t)(end - out);
}

void tr_block_expand(const char *block, size_t count, size_t width, size_t first, size_t end,
                     uint64_t *out) {
    for (size_t word = 0; word < width; word++) {
        uint64_t least = tr_wire_get(block, 8);
        size_t shift = tr_wire_get(block + 8, 1), size = tr_wire_get(block + 9, 1);
        uint64_t mask = size ? UINT64_MAX >> (64 - 8 * size) : 0;
        block += TR_BLOCK_HEADER;
        for (size_t i = first; i < end; i++)
            out[(i - first) * width + word] =
                least + ((tr_wire_get(block + i * size, 8) & mask) << shift);
        block += count * size;
    }
}
