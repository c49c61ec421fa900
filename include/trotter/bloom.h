/** Bloom filters (Bloom, 1970) in the byte layout of Hadoop's BloomFilter, so that either can read
 *  the other's. A filter is its serialised bytes, and belongs to the caller. */
#ifndef TROTTER_BLOOM_H
#define TROTTER_BLOOM_H

#include <trotter/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum tr_bloom_hash { TR_BLOOM_JENKINS, TR_BLOOM_MURMUR } tr_bloom_hash;

enum { TR_BLOOM_MOST_HASHES = 1000 };

typedef struct tr_bloom_shape {
    tr_bloom_hash hash;
    int32_t bits;   /**< At least 1. */
    int32_t hashes; /**< From 1 to TR_BLOOM_MOST_HASHES. */
} tr_bloom_shape;

/** The size of a filter in bytes. */
TR_API size_t tr_bloom_size(tr_bloom_shape shape);

/** Makes `filter`, of tr_bloom_size() bytes, an empty one. */
TR_API void tr_bloom_clear(tr_bloom_shape shape, uint8_t *filter);

/** Reads the shape of a filter, after which other bytes may follow. Returns TR_CORRUPT if the bytes
 *  are no whole filter. */
TR_API tr_status tr_bloom_read_shape(const uint8_t *filter, size_t size, tr_bloom_shape *out,
                                     tr_error *err);

TR_API void tr_bloom_add(tr_bloom_shape shape, uint8_t *filter, const void *key, size_t size);

/** Adds all the keys of another filter of the same shape. */
TR_API void tr_bloom_merge(tr_bloom_shape shape, uint8_t *filter, const uint8_t *other);

/** True for every key that was added, and for a few others. */
TR_API bool tr_bloom_contains(tr_bloom_shape shape, const uint8_t *filter, const void *key,
                              size_t size);

#endif
