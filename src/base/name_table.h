#ifndef TR_BASE_NAME_TABLE_H
#define TR_BASE_NAME_TABLE_H

#include "base/buffer.h"

#include <stdint.h>

/** A hash table from names to pointers, in an arena. All zeros is an empty one. */
typedef struct tr_name_table {
    struct tr_name_slot *slots;
    size_t count, capacity;
} tr_name_table;

uint64_t tr_name_hash(tr_text name);

/** NULL if the name is absent. */
void *tr_name_find(const tr_name_table *table, tr_text name);

/** Adds or replaces an entry. The name must outlive the table. */
void tr_name_put(tr_arena *arena, tr_name_table *table, const char *name, void *value);

/** Of a huge table it offers only a part, so that many searches stay cheap. */
void tr_name_offer_all(const tr_name_table *table, tr_near_miss *search);

#endif
