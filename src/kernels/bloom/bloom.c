#include <trotter/bloom.h>

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* The header is big-endian: a version of -1, the count of hashes, their kind, the count of bits. */
enum { HASHES_AT = 4, KIND_AT = 8, BITS_AT = 9, HEADER_SIZE = 13 };

static uint32_t little_endian(const uint8_t *bytes, size_t size) {
    uint32_t word = 0;
    for (size_t i = 0; i < size && i < 4; i++) word |= (uint32_t)bytes[i] << 8 * i;
    return word;
}

static uint32_t rotate(uint32_t word, int by) { return word << by | word >> (32 - by); }

/* Bob Jenkins's lookup3 (2006), on little-endian words. */
static uint32_t jenkins(const uint8_t *key, size_t size, uint32_t seed) {
    static const int mixing[] = {4, 6, 8, 16, 19, 4}, finishing[] = {14, 11, 25, 16, 4, 14, 24};
    uint32_t start = 0xdeadbeef + (uint32_t)size + seed, word[3] = {start, start, start};
    if (size == 0) return start;
    for (;; key += 12, size -= 12) {
        for (size_t i = 0; i < 3 && 4 * i < size; i++)
            word[i] += little_endian(key + 4 * i, size - 4 * i);
        if (size <= 12) break;
        for (size_t i = 0; i < TR_COUNT(mixing); i++) {
            uint32_t *before = &word[(i + 2) % 3];
            word[i % 3] = (word[i % 3] - *before) ^ rotate(*before, mixing[i]);
            *before += word[(i + 1) % 3];
        }
    }
    for (size_t i = 0; i < TR_COUNT(finishing); i++) {
        uint32_t before = word[(i + 1) % 3];
        word[(i + 2) % 3] = (word[(i + 2) % 3] ^ before) - rotate(before, finishing[i]);
    }
    return word[2];
}

/* Austin Appleby's MurmurHash2. Hadoop takes the last bytes as signed, and in reverse. */
static uint32_t murmur(const uint8_t *key, size_t size, uint32_t seed) {
    const uint32_t factor = 0x5bd1e995;
    uint32_t hash = seed ^ (uint32_t)size;
    for (; size >= 4; key += 4, size -= 4) {
        uint32_t word = little_endian(key, 4) * factor;
        hash = hash * factor ^ (word ^ word >> 24) * factor;
    }
    for (size_t i = 0; i < size; i++) hash ^= (uint32_t)(int8_t)key[size - 1 - i] << 8 * i;
    if (size) hash *= factor;
    hash = (hash ^ hash >> 13) * factor;
    return hash ^ hash >> 15;
}

/* Each hash of a key seeds the next. */
static uint32_t next_bit(tr_bloom_shape shape, const uint8_t *key, size_t size, uint32_t *hash) {
    *hash = (shape.hash == TR_BLOOM_JENKINS ? jenkins : murmur)(key, size, *hash);
    return (uint32_t)abs((int32_t)*hash % shape.bits);
}

size_t tr_bloom_size(tr_bloom_shape shape) { return HEADER_SIZE + ((size_t)shape.bits + 7) / 8; }

static void put_number(uint8_t *bytes, int32_t number) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)((uint32_t)number >> (24 - 8 * i));
}

static int32_t number_at(const uint8_t *bytes) {
    return (int32_t)__builtin_bswap32(little_endian(bytes, 4));
}

void tr_bloom_clear(tr_bloom_shape shape, uint8_t *filter) {
    memset(filter, 0, tr_bloom_size(shape));
    put_number(filter, -1);
    put_number(filter + HASHES_AT, shape.hashes);
    filter[KIND_AT] = (uint8_t)shape.hash;
    put_number(filter + BITS_AT, shape.bits);
}

tr_status tr_bloom_read_shape(const uint8_t *filter, size_t size, tr_bloom_shape *out,
                              tr_error *err) {
    if (size < HEADER_SIZE || number_at(filter) != -1 || filter[KIND_AT] > TR_BLOOM_MURMUR)
        return tr_fail(err, TR_CORRUPT, "the bytes are no Bloom filter");
    tr_bloom_shape shape = {filter[KIND_AT], number_at(filter + BITS_AT),
                            number_at(filter + HASHES_AT)};
    if (shape.bits < 1 || shape.hashes < 1 || shape.hashes > TR_BLOOM_MOST_HASHES ||
        size < tr_bloom_size(shape))
        return tr_fail(err, TR_CORRUPT, "the Bloom filter is cut short or damaged");
    *out = shape;
    return TR_OK;
}

void tr_bloom_add(tr_bloom_shape shape, uint8_t *filter, const void *key, size_t size) {
    uint32_t hash = 0;
    for (int32_t i = 0; i < shape.hashes; i++) {
        uint32_t bit = next_bit(shape, key, size, &hash);
        filter[HEADER_SIZE + bit / 8] |= (uint8_t)(1 << bit % 8);
    }
}

void tr_bloom_merge(tr_bloom_shape shape, uint8_t *filter, const uint8_t *other) {
    for (size_t i = HEADER_SIZE, end = tr_bloom_size(shape); i < end; i++) filter[i] |= other[i];
}

bool tr_bloom_contains(tr_bloom_shape shape, const uint8_t *filter, const void *key, size_t size) {
    uint32_t hash = 0;
    for (int32_t i = 0; i < shape.hashes; i++) {
        uint32_t bit = next_bit(shape, key, size, &hash);
        if (!(filter[HEADER_SIZE + bit / 8] >> bit % 8 & 1)) return false;
    }
    return true;
}
