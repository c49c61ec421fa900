/** Counting, grouping, joining and set operations on items of any type. An item is known by a key:
 *  bytes that are equal when the items are, or the number of those bytes. Results are positions. */
#ifndef TROTTER_BAGS_H
#define TROTTER_BAGS_H

#include <trotter/status.h>

#include <stddef.h>
#include <stdint.h>

typedef struct tr_bytes {
    const char *data;
    size_t size;
} tr_bytes;

typedef struct tr_dictionary_entry {
    uint64_t count; /**< How often the key was added. */
    uint64_t offset;
    uint32_t key_size, hash;
} tr_dictionary_entry;

/** Numbers distinct keys from 0, in the order of their first appearance, and counts them. All zeros
 *  is an empty one, and it may be moved. Read `count` and the entries' counts; the rest is private.
 *  It holds up to 2^30 keys; more give TR_UNSUPPORTED. After a failure it can only be released. */
typedef struct tr_dictionary {
    tr_dictionary_entry *entries;
    uint32_t count, room;
    char *bytes;
    size_t size, deferred, capacity;
} tr_dictionary;

/** Counts the key once more and stores its number. */
TR_API tr_status tr_dictionary_add(tr_dictionary *dictionary, tr_bytes key, uint32_t *number,
                                   tr_error *err);

/** The same for many keys, and much faster in a large dictionary. */
TR_API tr_status tr_dictionary_add_all(tr_dictionary *dictionary, const tr_bytes *keys,
                                       size_t count, uint32_t *numbers, tr_error *err);

/** Notes a key that will be counted later, at the latest by tr_dictionary_settle(). Where keys come
 *  for many dictionaries in turn, that saves memory and most cache misses. */
TR_API tr_status tr_dictionary_defer(tr_dictionary *dictionary, tr_bytes key, tr_error *err);
TR_API tr_status tr_dictionary_settle(tr_dictionary *dictionary, tr_error *err);

/** Valid until the dictionary next changes. */
TR_API tr_bytes tr_dictionary_key(const tr_dictionary *dictionary, uint32_t number);

/** Adds the keys and counts of `other`; deferred ones may stay so. Unless `numbers` is NULL, it
 *  receives the number that each of its counted keys has now. */
TR_API tr_status tr_dictionary_merge(tr_dictionary *dictionary, const tr_dictionary *other,
                                     uint32_t *numbers, tr_error *err);

TR_API void tr_dictionary_release(tr_dictionary *dictionary);

/** The items of some bags, one bag after another, each as its key's number. */
typedef struct tr_numbered_bags {
    const uint32_t *numbers;
    size_t key_count;   /**< The numbers are below it. */
    const size_t *ends; /**< The position after each bag's last item; below 2^32 - 1. */
    size_t bag_count;   /**< At least 1. */
} tr_numbered_bags;

/** Stores all positions, ordered by key number and then by position. Those of key k end before
 *  `group_ends[k]`. */
TR_API void tr_bags_group(const tr_numbered_bags *bags, uint32_t *positions, uint32_t *group_ends);

typedef enum tr_set_operation {
    TR_SET_UNION,
    TR_SET_INTERSECTION,
    TR_SET_DIFFERENCE, /**< In the first bag and in no other. */
} tr_set_operation;

/** Stores the first position of each key in the result, by ascending number. `positions` has room
 *  for all the keys. */
TR_API tr_status tr_bags_combine(const tr_numbered_bags *bags, tr_set_operation operation,
                                 uint32_t *positions, size_t *count, tr_error *err);

typedef enum tr_bag_join { TR_BAG_JOIN_INNER, TR_BAG_JOIN_LEFT, TR_BAG_JOIN_FULL } tr_bag_join;

/** In a joined row, for a bag that has no match. */
#define TR_NO_POSITION UINT32_MAX

/** Joins the bags on equal keys. Stores the number of rows, or SIZE_MAX if that overflows, and
 *  unless `rows` is NULL the rows too: for each, one position for each bag. */
TR_API tr_status tr_bags_join(const tr_numbered_bags *bags, tr_bag_join type, uint32_t *rows,
                              size_t *count, tr_error *err);

#endif
